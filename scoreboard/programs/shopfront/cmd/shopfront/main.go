// A web shop whose sessions never expire.
// Shape: a plain module of several packages, with cmd and internal.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"

	"example.com/shopfront/internal/catalog"
	"example.com/shopfront/internal/session"
)

func init() { runtime.MemProfileRate = 1 }

func main() {
	products := catalog.Load(4000)
	prices := catalog.PriceHistory(products)
	sessions := session.NewManager()
	var accessLog []string
	for visit := 0; visit < 3000; visit++ {
		token := fmt.Sprintf("%032x", visit)
		sessions.Open(token).Viewed[0] = int64(visit % len(products))
		accessLog = append(accessLog, "GET /products?session="+token+" 200 text/html")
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
	runtime.KeepAlive([]any{products, prices, sessions, accessLog})
}
