// Command mergecov combines the coverage profiles of a sharded test run.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"

	"example.com/devtools/mergecov/internal/merge"
	"example.com/devtools/mergecov/internal/profile"
)

func shardOutput(shard int) io.Reader {
	var b strings.Builder
	b.WriteString("mode: count\n")
	for file := 0; file < 30; file++ {
		for block := 0; block < 40; block++ {
			hits := (shard*7 + file*3 + block) % 5 * (block % 6)
			fmt.Fprintf(&b, "example.com/shop/svc%d/handler.go:%d.2,%d.16 %d %d\n",
				file, block*5+1, block*5+4, 1+block%3, hits)
		}
	}
	return strings.NewReader(b.String())
}

func writeHeapProfile(path string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	defer f.Close()
	runtime.GC()
	return pprof.Lookup("heap").WriteTo(f, 0)
}

func main() {
	runtime.MemProfileRate = 1
	if len(os.Args) != 2 {
		log.Fatal("usage: mergecov HEAP-PROFILE")
	}

	m := merge.New()
	for shard := 0; shard < 60; shard++ {
		name := fmt.Sprintf("shard-%03d", shard)
		err := profile.Parse(shardOutput(shard), func(b profile.Block) { m.Add(name, b) })
		if err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
	if err := writeHeapProfile(os.Args[1]); err != nil {
		log.Fatal(err)
	}
	m.WriteSummary(os.Stdout)
}
