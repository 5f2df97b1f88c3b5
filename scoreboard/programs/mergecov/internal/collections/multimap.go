// Package collections has the generic containers that the standard library lacks.
package collections

// MultiMap maps a key to a list of values, and remembers the order of the keys.
// The zero value is ready to use.
type MultiMap[K comparable, V any] struct {
	keys   []K
	values map[K][]V
}

// Put adds v to the values of k.
func (m *MultiMap[K, V]) Put(k K, v V) {
	if m.values == nil {
		m.values = make(map[K][]V)
	}
	old, ok := m.values[k]
	if !ok {
		m.keys = append(m.keys, k)
	}
	m.values[k] = append(old, v)
}

// Get returns the values of k.
func (m *MultiMap[K, V]) Get(k K) []V { return m.values[k] }

// Keys returns the keys in order of first insertion.
func (m *MultiMap[K, V]) Keys() []K { return m.keys }
