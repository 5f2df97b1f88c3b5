package main

import (
	"fmt"

	"example.org/textkit/shingle"
)

type Filter struct {
	known    []*shingle.Set
	blocked  map[string]bool
	subjects []*shingle.Set
}

func (f *Filter) LoadBlocklist(count int) {
	f.blocked = make(map[string]bool, count)
	for i := 0; i < count; i++ {
		f.blocked[fmt.Sprintf("offers-%d@bulk.example.test", i)] = true
	}
}

func (f *Filter) NoteSubject(subject string) {
	f.subjects = append(f.subjects, shingle.Of(subject, 3))
}

//go:noinline
func (f *Filter) Learn(body string) {
	fingerprint := shingle.Of(body, 5) // HOLDER: Filter.Learn
	f.known = append(f.known, fingerprint)
}
