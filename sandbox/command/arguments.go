package command

import (
	"cmp"
	"math"
	"slices"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/syntax"
)

// targets is a selector, and whether it was read as one for players.
type targets struct {
	syntax.Selector
	players bool
}

func (p *parser) targets(allowed syntax.Targets) targets {
	start := p.Cursor() + 1
	t := targets{p.Selector(allowed), allowed&syntax.Players != 0}
	if t.Kind != 0 && !p.Failed() && p.permission < gamemaster {
		p.FailAt(start, lang.New("argument.entity.selector.not_allowed", "Selector not allowed"))
	}
	return t
}

// optionalTargets is targets for a last argument that stands for the source when left out.
func (p *parser) optionalTargets(allowed syntax.Targets) targets {
	if p.More() {
		return p.targets(allowed)
	}
	return targets{players: allowed&syntax.Players != 0}
}

// on returns an action for a command that fails unless it has targets.
func (t targets) on(act func(*source, []*game.Entity) error) action {
	return func(s *source) error {
		found := t.find(s)
		switch implied := t.Limit == 0; {
		case len(found) > 0:
			return act(s, found)
		case implied && t.players:
			return lang.New("permissions.requires.player", "A player is required to run this command here")
		case implied:
			return lang.New("permissions.requires.entity", "An entity is required to run this command here")
		case t.players:
			return lang.New("argument.entity.notfound.player", "No player was found")
		}
		return lang.New("argument.entity.notfound.entity", "No entity was found")
	}
}

func (t targets) find(s *source) (found []*game.Entity) {
	if t.Limit == 0 {
		t.Selector = syntax.Self()
	}
	for _, level := range s.Game.Levels {
		for _, e := range level.Entities {
			if t.picks(s, e) && t.passes(s, e) {
				found = append(found, e)
			}
		}
	}
	switch nearer := func(a, b *game.Entity) int { return cmp.Compare(a.Pos.Distance(s.pos), b.Pos.Distance(s.pos)) }; t.Sort {
	case "nearest":
		slices.SortStableFunc(found, nearer)
	case "furthest":
		slices.SortStableFunc(found, func(a, b *game.Entity) int { return nearer(b, a) })
	case "random":
		s.Game.Random.Shuffle(len(found), func(i, j int) { found[i], found[j] = found[j], found[i] })
	}
	return found[:min(len(found), t.Limit)]
}

func (t targets) picks(s *source, e *game.Entity) bool {
	switch {
	case t.players && e.Player == nil:
		return false
	case t.ID != uuid.Nil:
		return e.UUID == t.ID
	case t.Kind == 0:
		return e.Player != nil && e.Player == s.Game.Player(t.Player)
	case t.Kind == 's':
		return e == s.entity
	case t.Kind == 'e' || t.Kind == 'n':
		return e.Alive() || e.Player == nil && !e.Kind.IsMob()
	}
	return e.Player != nil
}

func (t targets) passes(s *source, e *game.Entity) bool {
	if distance := e.Pos.Distance(s.pos); t.MinDistance > 0 || !math.IsInf(t.MaxDistance, 1) {
		if e.Level != s.level || distance < t.MinDistance || distance > t.MaxDistance {
			return false
		}
	}
	return !slices.ContainsFunc(t.Filters, func(f syntax.Filter) bool {
		value := e.Kind.Name
		if f.Key == "name" {
			value = e.DisplayName()
		} else if f.Key == "gamemode" && e.Player != nil {
			value = e.Player.Mode.String()
		}
		return (value == f.Value) == f.Negated
	})
}

// blockAt resolves the position of a block in the source's dimension.
func (s *source) blockAt(at syntax.Coordinates) (cube.Pos, error) {
	point := at.From(s.pos, s.rotation)
	if !inBounds(point) || !s.level.Holds(point.Pos()) {
		return cube.Pos{}, lang.New("argument.pos.outofworld", "That position is out of this world!")
	}
	return point.Pos(), nil
}

func inBounds(v cube.Vec) bool {
	return max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)) < cube.WorldEdge
}

// element reads a name in a registry.
func (p *parser) element(names *gamedata.Names, registry string) (id int, name string) {
	resource := p.Resource()
	id, exists := names.ID(resource.Name)
	if !exists {
		p.FailAt(p.Cursor(), lang.New("argument.resource.not_found", "Can't find element '%s' of type '%s'", resource.ID(), "minecraft:"+registry))
	}
	return id, resource.Name
}

// snbt parses text that began at start. Empty text gives the zero Tag.
func (p *parser) snbt(text string, start int) nbt.Tag {
	if text == "" {
		return nbt.Tag{}
	}
	tag, err := nbt.Parse(text)
	if err != nil {
		p.FailAt(start, lang.Literal(err.Error()))
	}
	return tag
}

// message reads the rest of the line as something said.
func (p *parser) message() string {
	p.needsSignature = true
	return p.Rest()
}
