package session

type Session struct{ Viewed [160]int64 }

type Manager struct{ open map[string]*Session }

func NewManager() *Manager { return &Manager{open: map[string]*Session{}} }

func (m *Manager) Open(token string) *Session {
	s := m.open[token]
	if s == nil {
		s = new(Session) // HOLDER: Manager.Open
		m.open[token] = s
	}
	return s
}
