package action

import (
	"cmp"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/memory"
	"github.com/mcsteward/mcsteward/botkit/physics"
)

// The bounds of a Memory. When it is full, arbitrary blocks are forgotten, and the older half of the places.
const (
	maxRemembered = 20_000
	maxPlaces     = 100_000
)

// Memory holds what a bot's sight-only callers have had in sight, and what it has
// learnt of the land. Any goroutine may use it. The zero value is empty.
type Memory struct {
	// ahead is where the walk under way will lead. See PathAhead.
	ahead atomic.Pointer[[]cube.Pos]

	// SpawnProtection, if set before first use, returns the radius that binds this bot, or 0.
	SpawnProtection func() int
	// Saved, if set before first use, outlives the program. Without it unsaved stands in.
	Saved   *memory.Store
	unsaved memory.Store

	mu        sync.Mutex
	dimension string
	// blocks are as they were when a sense showed them.
	blocks map[cube.Pos]gamedata.State
	// places and olderPlaces are where a walk has seen that a body can go.
	places, olderPlaces map[cube.Pos]bool
	// permissions are those that the reflexes keep to.
	permissions Permissions
	// refused is the land given up after refusals, and spawnRadius the last answer of SpawnProtection.
	refused          []Square
	spawnRadius      int
	spawnRadiusUntil int64
	// footholds are the blocks that walks have placed. The map is replaced, never changed.
	footholds map[cube.Pos]gamedata.State
	// kept holds the values of Kept. It belongs to the bot's loop, and needs no lock.
	kept map[reflect.Type]any
}

// Kept returns the bot's value of type T, made by create on first use. It outlives
// jobs and connections, so a skill keeps its own map or pointer type there for its
// next run. Only actions may touch the value.
func Kept[T any](a *Actor, create func() T) T { return kept(a.memory, create) }

// KeptIn is Kept for a reflex's Notice.
func KeptIn[T any](s Situation, create func() T) T { return kept(s.memory, create) }

func kept[T any](m *Memory, create func() T) T {
	key := reflect.TypeFor[T]()
	value, found := m.kept[key].(T)
	if !found {
		if m.kept == nil {
			m.kept = map[reflect.Type]any{}
		}
		value = create()
		m.kept[key] = value
	}
	return value
}

func (m *Memory) saved() *memory.Store { return cmp.Or(m.Saved, &m.unsaved) }

// with runs use on the memory of that dimension, forgetting any other.
func (m *Memory) with(dimension string, use func(*Memory)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.blocks == nil || m.dimension != dimension {
		m.dimension, m.blocks = dimension, map[cube.Pos]gamedata.State{}
		m.places, m.olderPlaces = map[cube.Pos]bool{}, nil
		m.refused, m.footholds = nil, nil
	}
	use(m)
	for len(m.blocks) > maxRemembered {
		for pos := range m.blocks {
			delete(m.blocks, pos)
			break
		}
	}
	if len(m.places) >= maxPlaces/2 {
		m.places, m.olderPlaces = map[cube.Pos]bool{}, m.places
	}
}

// Remember notes for a sight-only caller a block that the bot has just placed.
func Remember(s Senses, pos cube.Pos) {
	if s.SightOnly {
		s.memory.with(s.Dimension, func(m *Memory) { m.blocks[pos] = s.World.Block(pos) })
	}
}

// rememberPlace notes where the bot is, as the places in a tunnel that it digs were never seen beforehand.
func rememberPlace(s Senses) {
	if s.SightOnly {
		s.memory.with(s.Dimension, func(m *Memory) { m.places[s.Body.Pos.Pos()] = true })
	}
}

// seenPlaces returns path.Options.Seen for a search from where the bot stands, on any goroutine.
func seenPlaces(s Senses) func(feet cube.Vec) bool {
	if !s.SightOnly {
		return nil
	}
	view, eye, dimension, memory := s.World, s.Eye(), s.Dimension, s.memory
	rememberPlace(s)
	return func(feet cube.Vec) (seen bool) {
		pos := feet.Pos()
		memory.with(dimension, func(m *Memory) { seen = m.places[pos] || m.olderPlaces[pos] })
		if seen = seen || view.SeesBox(eye, physics.Standing.Box(feet)); seen {
			memory.with(dimension, func(m *Memory) { m.places[pos] = true })
		}
		return seen
	}
}
