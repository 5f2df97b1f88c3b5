// Package delivery sends jobs and keeps failed ones for another attempt.
package delivery

import (
	"fmt"
	"sync"

	"example.com/jobspool/internal/bufpool"
)

type Transport func(id int, frame []byte) error

type retry struct {
	id     int
	reason string
	body   []byte
}

type Dispatcher struct {
	Send Transport

	mu      sync.Mutex
	retries []*retry
	history []string
}

func (d *Dispatcher) Dispatch(id int, body []byte) {
	frame := bufpool.Get(len(body) + 1)
	defer bufpool.Put(frame)
	frame[copy(frame, body)] = '\n'
	err := d.Send(id, frame)

	d.mu.Lock()
	defer d.mu.Unlock()
	d.history = append(d.history, fmt.Sprintf("job %d: %d bytes, err=%v", id, len(body), err))
	if err != nil {
		d.scheduleRetry(id, body, err)
	}
}

func (d *Dispatcher) scheduleRetry(id int, body []byte, cause error) {
	r := &retry{id: id, reason: cause.Error()}
	r.body = bufpool.Clone(body) // HOLDER: Dispatcher.scheduleRetry
	d.retries = append(d.retries, r)
}

// Drain drops the waiting retries and reports the totals.
func (d *Dispatcher) Drain() (attempted, dropped int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, r := range d.retries {
		bufpool.Put(r.body)
	}
	dropped, d.retries = len(d.retries), nil
	return len(d.history), dropped
}
