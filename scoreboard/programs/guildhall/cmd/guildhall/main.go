// Command guildhall runs one zone of the game server against simulated players.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"

	"example.com/guildhall/internal/zone"
)

func main() {
	runtime.MemProfileRate = 1

	z := zone.New(384)
	for i := 0; i < 48; i++ {
		z.Join(fmt.Sprintf("adventurer-%02d", i))
	}
	for tick := 0; tick < 240; tick++ {
		if tick == 30 {
			for id := 0; id < 48; id += 6 {
				z.LinkDead(id)
			}
		}
		z.Tick()
	}

	if err := writeHeap(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	fmt.Println(z.Stats())
}

func writeHeap(path string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	defer f.Close()
	runtime.GC()
	return pprof.Lookup("heap").WriteTo(f, 0)
}
