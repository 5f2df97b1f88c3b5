// A key-value store that never truncates its replication backlog.
// Shape: the program's own byte slab, used by several packages.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"

	"example.com/shardkv/replica"
	"example.com/shardkv/table"
)

func init() { runtime.MemProfileRate = 1 }

func newBloomFilter(bits int) []uint64 { return make([]uint64, bits/64) }

func main() {
	bloom := newBloomFilter(1 << 21)
	rows := table.New()
	var backlog replica.Backlog
	value := make([]byte, 240)
	for write := 0; write < 16000; write++ {
		key := fmt.Sprintf("tenant/%04d/settings", write%2500)
		bloom[write%len(bloom)] |= 1
		rows.Put(key, value)
		backlog.Enqueue(key, value)
	}
	out, err := os.Create(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	defer out.Close()
	runtime.GC()
	if err := pprof.WriteHeapProfile(out); err != nil {
		log.Fatal(err)
	}
	runtime.KeepAlive([]any{bloom, rows, &backlog})
}
