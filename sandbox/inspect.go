package sandbox

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/menu"
)

// Player is what the server knows of a player at one moment.
type Player struct {
	Dimension string
	Pos       cube.Vec
	Rotation  cube.Rotation
	OnGround  bool
	Mode      proto.GameMode
	Health    float32
	Food      int
	// Inventory has the hotbar at 0 to 8, storage to 35, armour from the feet up to 39, and the off hand at 40.
	Inventory [menu.OffHandSlot + 1]proto.Stack
	Held      int
	Cursor    proto.Stack
	// Window is the id of the open window, or 0.
	Window int
	// Items is how many of each item the inventory holds, by name.
	Items map[string]int
}

// Count returns how many of an item the player has.
func (p Player) Count(item string) int { return p.Items[item] }

// Entity is a mob, a dropped item or the like at one moment.
type Entity struct {
	ID     int32
	Kind   string
	Pos    cube.Vec
	Health float32
	// Item and Count are what a dropped item holds.
	Item  string
	Count int
}

// read is like locked, but a closed server can still be looked at.
func read[T any](s *Server, look func(*game.Game) T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return look(s.game)
}

// Spawn returns where new players stand.
func (s *Server) Spawn() cube.Pos { return read(s, func(g *game.Game) cube.Pos { return g.Spawn }) }

// Ticks returns the world's age.
func (s *Server) Ticks() int64 { return read(s, func(g *game.Game) int64 { return g.Age }) }

// Block describes a block of the overworld, as in "oak_log[axis=y]".
func (s *Server) Block(pos cube.Pos) string {
	return s.Release().Describe(s.View(pos.Box()).Block(pos))
}

// View returns the overworld as it is now, with at least the given area loaded.
func (s *Server) View(area cube.Box) *world.View {
	return read(s, func(g *game.Game) *world.View { return g.Overworld().Around(area) })
}

// Container returns how many of each item a chest or furnace of the overworld holds.
func (s *Server) Container(pos cube.Pos) map[string]int {
	return read(s, func(g *game.Game) map[string]int {
		if container := g.Overworld().Container(pos); container != nil {
			return tally(g.Data, container.Slots)
		}
		return nil
	})
}

func tally(data *gamedata.Release, stacks []proto.Stack) map[string]int {
	counts := map[string]int{}
	for _, stack := range stacks {
		if !stack.Empty() {
			counts[data.Item(stack.Item).Name] += stack.Count
		}
	}
	return counts
}

// Player returns a player who is online, or nil.
func (s *Server) Player(name string) *Player {
	return read(s, func(g *game.Game) *Player {
		p := g.Player(name)
		if p == nil {
			return nil
		}
		return &Player{
			Dimension: p.Level.Name, Pos: p.Pos, Rotation: p.Rotation, OnGround: p.OnGround, Mode: p.Mode,
			Health: p.Health, Food: p.Food, Inventory: p.Inventory.Slots, Held: p.Inventory.Held, Cursor: *p.Cursor(),
			Window: p.OpenWindow(), Items: tally(g.Data, p.Inventory.Slots[:]),
		}
	})
}

// Inject sends a player packets about what the sandbox lacks, such as leads, and reports whether they are online.
func (s *Server) Inject(name string, packets ...proto.Packet) bool {
	return read(s, func(g *game.Game) bool {
		p := g.Player(name)
		if p != nil {
			p.Inject(packets...)
		}
		return p != nil
	})
}

// Entities returns everything in the overworld but the players.
func (s *Server) Entities() []Entity {
	return read(s, func(g *game.Game) (entities []Entity) {
		for _, e := range g.Overworld().Entities {
			entity := Entity{ID: e.ID, Kind: e.Kind.Name, Pos: e.Pos, Health: e.Health, Count: e.Stack.Count}
			if !e.Stack.Empty() {
				entity.Item = g.Data.Item(e.Stack.Item).Name
			}
			if e.Player == nil {
				entities = append(entities, entity)
			}
		}
		return entities
	})
}

// Fault is a rule that a client broke.
type Fault = game.Fault

// Faults returns the movement corrections and the kicks so far, up to 200 of each.
func (s *Server) Faults() []Fault { return s.faults(false) }

// Ignored returns the actions that were dropped without a word, such as those out of reach.
func (s *Server) Ignored() []Fault { return s.faults(true) }

func (s *Server) faults(ignored bool) []Fault {
	return read(s, func(g *game.Game) []Fault {
		return slices.DeleteFunc(slices.Clone(g.Faults.Kept), func(f Fault) bool { return (f.Kind == game.Ignored) != ignored })
	})
}

// Click is a click on a block.
type Click = game.Click

// WatchClicks has watch called before each click is handled. It must not call the server.
func (s *Server) WatchClicks(watch func(Click)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.game.OnClick = watch
}
