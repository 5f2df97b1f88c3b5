// Package iox holds small I/O helpers.
package iox

import (
	"bytes"
	"io"
	"sync"
)

var scratch = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Slurp reads r to its end and returns a slice of exactly that size.
func Slurp(r io.Reader) ([]byte, error) {
	buf := scratch.Get().(*bytes.Buffer)
	defer scratch.Put(buf)
	buf.Reset()
	if _, err := buf.ReadFrom(r); err != nil {
		return nil, err
	}
	return Clone(buf.Bytes()), nil
}

// Clone returns a copy of s.
func Clone[T any](s []T) []T {
	out := make([]T, len(s))
	copy(out, s)
	return out
}
