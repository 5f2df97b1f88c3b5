// Package slab carves small byte slices out of large pages.
package slab

const pageSize = 64 << 10

type Slab struct {
	pages [][]byte
	free  []byte
}

func (s *Slab) Take(size int) []byte {
	if len(s.free) < size {
		s.refill()
	}
	block := s.free[:size:size]
	s.free = s.free[size:]
	return block
}

func (s *Slab) refill() {
	s.free = make([]byte, pageSize)
	s.pages = append(s.pages, s.free)
}
