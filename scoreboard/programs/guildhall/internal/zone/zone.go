// Package zone simulates one area of the world.
package zone

import (
	"fmt"

	"example.com/guildhall/internal/gamepb"
	"example.com/guildhall/pkg/queue"
)

const combatLogLines = 2000

// Zone holds the terrain, and everyone who is on it.
type Zone struct {
	side      uint32
	heights   []uint16
	entities  []*gamepb.Entity
	sessions  []*session
	combatLog queue.Queue[string]
	tick      uint32
}

// New returns a square zone with its wildlife.
func New(side uint32) *Zone {
	z := &Zone{side: side, heights: make([]uint16, side*side)}
	for i := 0; i < 40; i++ {
		z.spawn("dire wolf")
	}
	return z
}

func (z *Zone) spawn(name string) *gamepb.Entity {
	id := uint32(len(z.entities))
	e := &gamepb.Entity{Id: id, X: id * 7 % z.side, Y: id * 13 % z.side, Health: 100, Name: name}
	z.entities = append(z.entities, e)
	return e
}

// Join adds a player.
func (z *Zone) Join(name string) {
	z.sessions = append(z.sessions, &session{avatar: z.spawn(name), connected: true})
}

// LinkDead notes that a player's connection has dropped.
func (z *Zone) LinkDead(id int) { z.sessions[id].connected = false }

// Tick advances the world and tells every player about it.
func (z *Zone) Tick() {
	z.tick++
	for _, e := range z.entities {
		e.X = (e.X + 1 + uint32(z.heights[e.Y*z.side+e.X])) % z.side
		if (e.Id+z.tick)%16 == 0 {
			z.logHit(e)
		}
	}
	for _, s := range z.sessions {
		s.sendSnapshot(z.tick, z.entities)
		s.flush()
	}
}

func (z *Zone) logHit(e *gamepb.Entity) {
	e.Health--
	z.combatLog.Push(fmt.Sprintf("tick %d: %s is hit, %d health left", z.tick, e.Name, e.Health))
	if z.combatLog.Len() > combatLogLines {
		z.combatLog.Pop()
	}
}

// Stats describes the zone in one line.
func (z *Zone) Stats() string {
	return fmt.Sprintf("%d entities, %d sessions, tick %d", len(z.entities), len(z.sessions), z.tick)
}
