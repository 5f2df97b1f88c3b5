// A deployment controller that keeps a copy of every revision.
// Shape: generated code that allocates for the function that calls it.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/pprof"

	v1 "example.com/rolloutd/api/v1"
	"example.com/rolloutd/controller"
)

func init() { runtime.MemProfileRate = 1 }

func listRollouts(count int) []*v1.Rollout {
	var rollouts []*v1.Rollout
	for i := 0; i < count; i++ {
		rollouts = append(rollouts, &v1.Rollout{Name: fmt.Sprint("app-", i), Manifest: make([]byte, 2048)})
	}
	return rollouts
}

func loadTrustBundle() []byte { return make([]byte, 400<<10) }

func main() {
	rollouts, bundle := listRollouts(200), loadTrustBundle()
	var reconciler controller.Reconciler
	for round := 0; round < 12; round++ {
		for _, rollout := range rollouts {
			reconciler.Reconcile(rollout)
		}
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
	runtime.KeepAlive([]any{rollouts, bundle, &reconciler})
}
