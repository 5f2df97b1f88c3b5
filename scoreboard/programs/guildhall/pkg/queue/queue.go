// Package queue has an unbounded first-in, first-out queue.
package queue

// Queue is ready to use as its zero value.
type Queue[T any] struct {
	items []T
}

// Push adds v at the back.
func (q *Queue[T]) Push(v T) { q.items = append(q.items, v) }

// Len returns the number of values waiting.
func (q *Queue[T]) Len() int { return len(q.items) }

// Pop removes the front value, if there is one.
func (q *Queue[T]) Pop() (v T, ok bool) {
	if len(q.items) == 0 {
		return v, false
	}
	v, q.items[0] = q.items[0], v
	q.items = q.items[1:]
	return v, true
}
