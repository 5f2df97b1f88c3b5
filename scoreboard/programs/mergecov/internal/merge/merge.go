// Package merge sums coverage over shards.
package merge

import (
	"fmt"
	"io"

	"example.com/devtools/mergecov/internal/collections"
	"example.com/devtools/mergecov/internal/profile"
)

type blockKey struct{ file, span string }

type sample struct {
	shard        string
	stmts, count int
	unique       bool
}

// Merger accumulates blocks.
type Merger struct {
	blocks  collections.MultiMap[string, blockKey]
	samples collections.MultiMap[blockKey, sample]
	known   map[blockKey]blockKey
}

// New returns an empty Merger.
func New() *Merger {
	return &Merger{known: make(map[blockKey]blockKey)}
}

func (m *Merger) keyFor(b profile.Block) (key blockKey, first bool) {
	key = blockKey{b.File, b.Span}
	if canonical, ok := m.known[key]; ok {
		return canonical, false
	}
	m.known[key] = key
	m.blocks.Put(key.file, key)
	return key, true
}

// Add records what one shard saw of one block.
func (m *Merger) Add(shard string, b profile.Block) {
	key, first := m.keyFor(b)
	m.samples.Put(key, sample{shard, b.NumStmt, b.Count, first}) // HOLDER: Merger.Add
}

// WriteSummary prints the statement coverage of each file.
func (m *Merger) WriteSummary(w io.Writer) {
	for _, file := range m.blocks.Keys() {
		var covered, total int
		for _, key := range m.blocks.Get(file) {
			var hits, stmts int
			for _, s := range m.samples.Get(key) {
				hits += s.count
				if s.unique {
					stmts = s.stmts
				}
			}
			total += stmts
			if hits > 0 {
				covered += stmts
			}
		}
		fmt.Fprintf(w, "%s\t%.1f%%\n", file, 100*float64(covered)/float64(total))
	}
}
