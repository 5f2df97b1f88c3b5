// A spam filter that keeps the full fingerprint of every message that it learns from.
// Shape: a library under vendor that allocates for the program.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
)

func init() { runtime.MemProfileRate = 1 }

func readMailbox(count int) []string {
	bodies := make([]string, count)
	for i := range bodies {
		bodies[i] = strings.Repeat(fmt.Sprintf("Claim prize %04d today. ", i), 30)
	}
	return bodies
}

func main() {
	var filter Filter
	filter.LoadBlocklist(6000)
	mailbox := readMailbox(800)
	for _, body := range mailbox {
		filter.NoteSubject(body[:48])
		filter.Learn(body)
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
	runtime.KeepAlive([]any{&filter, mailbox})
}
