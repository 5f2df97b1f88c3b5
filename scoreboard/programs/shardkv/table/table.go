package table

import "example.com/shardkv/slab"

type Table struct {
	values slab.Slab
	rows   map[string][]byte
}

func New() *Table { return &Table{rows: make(map[string][]byte, 4096)} }

func (t *Table) Put(key string, value []byte) {
	if len(t.rows[key]) != len(value) {
		t.rows[key] = t.values.Take(len(value))
	}
	copy(t.rows[key], value)
}
