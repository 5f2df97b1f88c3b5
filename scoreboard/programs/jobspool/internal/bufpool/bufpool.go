// Package bufpool recycles byte slices in power-of-two size classes.
package bufpool

import (
	"math/bits"
	"sync"
)

var classes [32]sync.Pool

// Get returns a slice of length n.
func Get(n int) []byte {
	c := bits.Len(uint(n))
	if b, ok := classes[c].Get().(*[]byte); ok {
		return (*b)[:n]
	}
	return make([]byte, n, 1<<c)
}

// Clone returns a pooled copy of b.
func Clone(b []byte) []byte {
	out := Get(len(b))
	copy(out, b)
	return out
}

// Put takes back a slice that came from Get or Clone.
func Put(b []byte) {
	classes[bits.Len(uint(cap(b)))-1].Put(&b)
}
