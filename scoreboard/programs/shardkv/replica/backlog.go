package replica

import "example.com/shardkv/slab"

type Backlog struct{ records slab.Slab }

func (b *Backlog) Enqueue(key string, value []byte) {
	record := b.records.Take(len(key) + len(value)) // HOLDER: Backlog.Enqueue
	copy(record[copy(record, key):], value)
}
