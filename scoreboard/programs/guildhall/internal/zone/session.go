package zone

import (
	"example.com/guildhall/internal/gamepb"
	"example.com/guildhall/pkg/queue"
)

// A session outlives its connection, so that a player can resume it.
type session struct {
	avatar    *gamepb.Entity
	connected bool
	unacked   queue.Queue[[]byte]
	sent      int
}

func (s *session) sendSnapshot(tick uint32, visible []*gamepb.Entity) {
	msg := gamepb.Snapshot{Tick: tick, Viewer: s.avatar.Id, Entities: visible}
	payload := msg.Marshal() // HOLDER: session.sendSnapshot
	s.unacked.Push(payload)
}

func (s *session) flush() {
	for s.connected {
		payload, ok := s.unacked.Pop()
		if !ok {
			return
		}
		s.sent += len(payload)
	}
}
