package travel

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/memory"
	"github.com/mcsteward/mcsteward/botkit/path"
)

// The dimensions that nether portals join.
const (
	Overworld = "overworld"
	Nether    = "the_nether"
)

const (
	// netherScale is how many blocks of the overworld one of the nether stands for.
	netherScale = 8
	// portalRadius is how far the bot looks for portals, and mostPortalBlocks bounds what it finds.
	portalRadius     = 256
	mostPortalBlocks = 2000
	// mostPortalsTried bounds the portals that one journey tries to reach.
	mostPortalsTried = 4
	// portalView is near enough to a remembered portal to tell whether it is still there.
	portalView = 4
)

// Dimension returns the id of a dimension as people type it.
func Dimension(typed string) string {
	name := gamedata.Normalize(typed)
	return cmp.Or(map[string]string{"nether": Nether, "end": "the_end", "the_overworld": Overworld}[name], name)
}

// OtherSide returns the dimension that a nether portal at pos leads to, and about where.
func OtherSide(dimension string, pos cube.Vec) (string, cube.Vec) {
	if dimension == Nether {
		return Overworld, cube.Vec{X: pos.X * netherScale, Y: pos.Y, Z: pos.Z * netherScale}
	}
	return Nether, cube.Vec{X: pos.X / netherScale, Y: pos.Y, Z: pos.Z / netherScale}
}

// KnownPortals returns one block of each lit nether portal that the bot sees or remembers in its dimension.
func KnownPortals(a *action.Actor) (portals []cube.Pos) {
	counted := map[cube.Pos]bool{}
	add := func(pos cube.Pos) {
		corner := pos
		if a.KindAt(pos).Is(gamedata.NetherPortal) {
			floor, _ := action.PortalFloor(a.Senses, pos)
			corner = floor[0]
		}
		if !counted[corner] {
			counted[corner], portals = true, append(portals, pos)
		}
	}
	kind := a.Data.NetherPortal()
	for _, block := range a.FindBlocks(a.Context(), []*gamedata.Block{kind}, portalRadius, mostPortalBlocks) {
		add(block.Pos)
	}
	for _, entry := range action.Recalled(a.Senses, memory.Portal) {
		if entry.Name == kind.Name {
			add(*entry.Pos)
		}
	}
	return portals
}

// portalsTo returns the known portals that lead to a dimension. Its error follows "X is in that dimension, and".
func portalsTo(a *action.Actor, dimension string) ([]cube.Pos, error) {
	if other, _ := OtherSide(a.Dimension, cube.Vec{}); other != dimension || a.Dimension != Overworld && a.Dimension != Nether {
		return nil, fmt.Errorf("the bot is in %s; by itself it travels only between %s and %s", a.Dimension, Overworld, Nether)
	}
	portals := KnownPortals(a)
	if len(portals) == 0 {
		return nil, cause.Errorf(cause.NoPortal, "the bot is in %s, where it sees and remembers no lit portal", a.Dimension)
	}
	return portals, nil
}

// ToDimension takes the bot to a dimension through a portal that it sees or remembers, and the action goes on
// there. If goal is set, it prefers the portal that makes the whole way to that point shortest.
func ToDimension(a *action.Actor, dimension string, goal *cube.Vec, options action.WalkOptions) error {
	if a.Dimension == dimension {
		return nil
	}
	if err := a.May(action.Moving); err != nil {
		return err
	}
	portals, err := portalsTo(a, dimension)
	if err != nil {
		return fmt.Errorf("the goal is in %.64s, and %w", dimension, err)
	}
	length := func(portal cube.Pos) float64 {
		total := portal.Floor().Distance(a.Body.Pos)
		if _, exit := OtherSide(a.Dimension, portal.Floor()); goal != nil {
			total += exit.Sub(*goal).Flat().Len()
		}
		return total
	}
	slices.SortStableFunc(portals, func(p, q cube.Pos) int { return cmp.Compare(length(p), length(q)) })
	var first error
	from, clock := a.Dimension, startClock(a, options)
	for _, portal := range portals[:min(len(portals), mostPortalsTried)] {
		a.Progress("going to the portal at %v", portal)
		switch err := usePortal(a, portal, clock); {
		case action.Fatal(err), errors.Is(err, action.ErrWalkTime), errors.Is(err, action.ErrPortalIdle):
			return err
		case a.Dimension != from && a.Dimension != dimension:
			return fmt.Errorf("the portal at %v led to %s, not to %s", portal, a.Dimension, dimension)
		case a.Dimension != from:
			return err
		case first == nil:
			first = fmt.Errorf("cannot use the portal at %v: %w", portal, err)
		}
	}
	return first
}

func usePortal(a *action.Actor, portal cube.Pos, clock clock) error {
	if !a.World.Loaded(portal) || !a.Knows(portal) {
		if err := action.WalkNoSync(a, path.Near{Pos: portal, Range: portalView}, clock.left()); err != nil {
			return err
		}
	}
	if !a.KindAt(portal).Is(gamedata.NetherPortal) {
		store, here := action.SavedMemory(a.Senses)
		store.Drop(here, memory.Portal, portal)
		return errors.New("it is no longer lit")
	}
	return action.PassPortal(a, portal, clock.left())
}

// clock shares one time limit between the walks of a journey.
type clock struct {
	a        *action.Actor
	options  action.WalkOptions
	deadline int64
}

func startClock(a *action.Actor, options action.WalkOptions) clock {
	if options.MaxTicks == 0 {
		return clock{a, options, math.MaxInt64}
	}
	return clock{a, options, a.Now + int64(options.MaxTicks)}
}

// left returns the options for the next walk.
func (c clock) left() action.WalkOptions {
	if c.options.MaxTicks > 0 {
		c.options.MaxTicks = int(max(c.deadline-c.a.Now, 1))
	}
	return c.options
}
