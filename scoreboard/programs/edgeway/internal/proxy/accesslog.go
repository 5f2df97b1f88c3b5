package proxy

import (
	"fmt"
	"sync"
)

type AccessLog struct {
	mu    sync.Mutex
	Lines []string
}

func (l *AccessLog) Wrap(next Handler) Handler {
	return func(path string) ([]byte, error) {
		body, err := next(path)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.Lines = append(l.Lines, fmt.Sprintf("GET %s bytes=%d ok=%t", path, len(body), err == nil))
		return body, err
	}
}
