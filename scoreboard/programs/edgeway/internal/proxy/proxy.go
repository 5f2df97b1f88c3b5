// Package proxy serves an origin's responses from memory.
package proxy

import (
	"io"
	"sync"

	"example.com/edgeway/internal/iox"
)

type Origin interface {
	Open(path string) (io.Reader, error)
}

type Handler func(path string) ([]byte, error)

type Proxy struct {
	origin Origin
	mu     sync.RWMutex
	bodies map[string][]byte
}

func New(origin Origin) *Proxy {
	return &Proxy{origin: origin, bodies: map[string][]byte{}}
}

func (p *Proxy) Serve(path string) ([]byte, error) {
	p.mu.RLock()
	body, ok := p.bodies[path]
	p.mu.RUnlock()
	if ok {
		return body, nil
	}
	return p.fill(path)
}

func (p *Proxy) fill(path string) ([]byte, error) {
	r, err := p.origin.Open(path)
	if err != nil {
		return nil, err
	}
	body, err := iox.Slurp(r) // HOLDER: Proxy.fill
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.bodies[path] = body
	return body, nil
}
