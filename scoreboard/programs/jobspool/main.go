package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"

	"example.com/jobspool/internal/delivery"
)

var errBusy = errors.New("receiver busy")

func flaky(id int, _ []byte) error {
	if id%3 == 0 {
		return errBusy
	}
	return nil
}

func writeProfile(path string) {
	f, err := os.Create(path)
	if err != nil {
		log.Fatal(err)
	}
	defer f.Close()
	runtime.GC()
	if err := pprof.WriteHeapProfile(f); err != nil {
		log.Fatal(err)
	}
}

func main() {
	runtime.MemProfileRate = 4096
	d := &delivery.Dispatcher{Send: flaky}
	var wg sync.WaitGroup
	for w := 0; w < 4; w++ {
		wg.Add(1)
		go func(first int) {
			defer wg.Done()
			var body bytes.Buffer
			for id := first; id < 15000; id += 4 {
				body.Reset()
				for n := 0; n < 15+id%50; n++ {
					fmt.Fprintf(&body, "{\"order\":%d,\"line\":%d}\n", id, n)
				}
				d.Dispatch(id, body.Bytes())
			}
		}(w)
	}
	wg.Wait()
	if len(os.Args) > 1 {
		writeProfile(os.Args[1])
	}
	fmt.Println(d.Drain())
}
