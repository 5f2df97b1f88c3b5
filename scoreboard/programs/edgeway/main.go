package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"

	"example.com/edgeway/internal/proxy"
)

type sampleOrigin struct{}

func (sampleOrigin) Open(path string) (io.Reader, error) {
	return strings.NewReader(strings.Repeat("<li>"+path+"</li>\n", 350)), nil
}

func main() {
	runtime.MemProfileRate = 4096
	if len(os.Args) < 2 {
		log.Fatal("usage: edgeway PROFILE")
	}
	p := proxy.New(sampleOrigin{})
	access := &proxy.AccessLog{}
	serve := access.Wrap(p.Serve)

	var clients sync.WaitGroup
	for c := 0; c < 4; c++ {
		clients.Add(1)
		go func(c int) {
			defer clients.Done()
			for i := 0; i < 2500; i++ {
				if _, err := serve(fmt.Sprintf("/shop/%d/item/%d", c, i%200)); err != nil {
					log.Fatal(err)
				}
			}
		}(c)
	}
	clients.Wait()

	out, err := os.Create(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	defer out.Close()
	runtime.GC()
	if err := pprof.WriteHeapProfile(out); err != nil {
		log.Fatal(err)
	}
	runtime.KeepAlive(p)
	fmt.Println(len(access.Lines), "requests")
}
