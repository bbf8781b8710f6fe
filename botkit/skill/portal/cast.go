package portal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/skill/travel"
)

const (
	// sourceRadius is how far the bot goes for water and lava, and mostFluidBlocks bounds the search.
	sourceRadius    = 64
	mostFluidBlocks = 4000
	// mostSourcesTried bounds the sources at which one bucket is tried.
	mostSourcesTried = 8
	// tidyTicks is how long a stop waits for the bot to take back water, or to put out a fire.
	tidyTicks = 100
	// drainTicks bounds the wait for water to run dry once its source is gone.
	drainTicks = 200
	// scaffolds is the blocks that the bot may need to stand on while it builds the wall.
	scaffolds = 4
)

// walls holds, for each frame, the blocks that the bot has put up behind it to pour against. It outlasts a job that was stopped.
type walls map[wallKey][]cube.Pos

type wallKey struct {
	dimension string
	corner    cube.Pos
}

func (m *maker) walls() (walls, wallKey) {
	return action.Kept(m.Actor, func() walls { return walls{} }), wallKey{m.Dimension, m.corner}
}

// wall returns what stands of the bot's wall, from the top down.
func (m *maker) wall() []cube.Pos {
	all, key := m.walls()
	return slices.DeleteFunc(slices.Clone(all[key]), func(pos cube.Pos) bool {
		name := m.KindAt(pos).Name
		return !slices.Contains(gamedata.Fillers, name) && !m.Data.Blocks.Named(gamedata.Fillers[0]).MayGrowInto(m.KindAt(pos))
	})
}

func (m *maker) gapsInWall() []cube.Pos {
	return slices.DeleteFunc(m.layer(-1), func(pos cube.Pos) bool { return !isFree(m.Senses, pos) })
}

func (m *maker) buckets() (empty, water, lava *gamedata.Item) {
	return m.Data.Gear(gamedata.Bucket), m.Data.Gear(gamedata.WaterBucket), m.Data.Gear(gamedata.LavaBucket)
}

// sources returns the open sources that fill such a bucket, nearest first, apart from those of a building or on protected land.
func (m *maker) sources(full *gamedata.Item) (found []cube.Pos) {
	fluid, _ := full.FilledFrom()
	nature, guarded := action.NatureOf(m.Senses).Caching(), action.GuardedLand(m.Senses)
	for _, b := range m.FindBlocks(m.Context(), []*gamedata.Block{m.Data.Blocks.Named(fluid)}, sourceRadius, mostFluidBlocks) {
		if m.Data.FullBucket(b.State) == full && m.FlagsAt(b.Side(cube.Up)).Has(gamedata.IsAir) && !m.unreachable[b.Pos] &&
			m.MayChange(b.Pos) == nil && !guarded.Covers(b.Pos) && !nature.NearBuilding(b.Pos) {
			if found = append(found, b.Pos); len(found) > width*height {
				break
			}
		}
	}
	return found
}

func (m *maker) checkCasting() error {
	empty, water, lava := m.buckets()
	count, have := m.mustCast(m.Senses), func(item *gamedata.Item) int { return m.Inventory.Count(item.ID) }
	lacks := fmt.Sprintf("the bot lacks %d obsidian", count)
	blocks := 0
	if gaps := len(m.gapsInWall()); gaps > 0 {
		blocks = gaps + scaffolds
	}
	switch {
	case m.Dimension == travel.Nether:
		return cause.Errorf(cause.MissingSupplies, "%s, and water boils away in the nether", lacks)
	case m.May(action.Digging) != nil:
		return m.May(action.Digging)
	case have(empty)+min(have(water), 1)+min(have(lava), 1) < 2:
		return cause.Errorf(cause.MissingSupplies, "%s, and casting it takes two buckets, one for water and one for lava", lacks)
	case len(m.fillers(blocks)) < blocks:
		return cause.Errorf(cause.MissingSupplies, "%s, and casting it takes %d blocks of dirt, cobblestone or the like for a wall, of which the bot has %d", lacks, blocks, len(m.fillers(blocks)))
	case have(water) == 0 && len(m.sources(water)) == 0:
		return fmt.Errorf("%s, and to cast it knows of no open water within %d blocks; bring a %s", lacks, sourceRadius, water.Name)
	}
	if sources := have(lava) + len(m.sources(lava)); sources < count {
		return fmt.Errorf("%s, each cast from a source of lava, and has only %d in buckets or in the open within %d blocks, apart from those in buildings; move to a pool of lava", lacks, sources, sourceRadius)
	}
	return nil
}

// fetch sees to it that the bot has such a full bucket.
func (m *maker) fetch(full *gamedata.Item) error {
	if m.Inventory.Count(full.ID) > 0 {
		return nil
	}
	sources, failure := m.sources(full), errors.New("no source is left")
	for _, source := range sources[:min(len(sources), mostSourcesTried)] {
		if _, failure = action.FillBucket(m.Actor, source); failure == nil || action.Fatal(failure) {
			return failure
		}
		m.unreachable[source] = true
	}
	return fmt.Errorf("cannot get a %s: %w", full.Name, failure)
}

// castFrame casts the pieces that the bot has no obsidian for.
func (m *maker) castFrame() error {
	_, water, lava := m.buckets()
	for _, p := range m.missing(m.Senses)[:m.mustCast(m.Senses)] {
		m.Progress("casting obsidian at %v", p.pos)
		// The buckets come first, so that no wall is built if the lava is out of reach.
		for _, step := range []func() error{func() error { return m.fetch(water) }, func() error { return m.fetch(lava) }, m.buildWall, func() error { return m.cast(p) }} {
			if err := step(); err != nil {
				return err
			}
		}
		m.made.Cast++
	}
	return nil
}

func (m *maker) buildWall() error {
	gaps := m.gapsInWall()
	all, key := m.walls()
	all[key] = append(m.wall(), gaps...)
	return m.build(shapesOf(gaps, m.fillers(len(gaps))))
}

// cast pours water beside the piece, and then lava into it, which hardens at once and so never runs. It takes the water back.
func (m *maker) cast(p piece) (err error) {
	_, water, lava := m.buckets()
	frozen := m.Frozen()
	seesWater, seesPiece := action.PourStance(frozen, p.water), action.PourStance(frozen, p.pos)
	var stances path.Any
	for along := 1; along < width-1; along++ {
		stances = append(stances, path.Where{Goal: path.Near{Pos: m.at(along, 0, workroom)}, Holds: func(feet cube.Vec) bool {
			return seesWater(feet, 0) && seesPiece(feet, 0) && feet.Distance(p.pos.Floor()) > 2.1
		}})
	}
	if err := action.Walk(m.Actor, stances, action.WalkOptions{}); err != nil {
		return fmt.Errorf("cannot get to a place from which to pour into %v: %w", p.pos, err)
	}
	if m.Inventory.FreeSlots() == 0 {
		return cause.Errorf(cause.InventoryFull, "the inventory has no free slot, which taking the water back needs")
	}
	defer m.Concentrate()()
	defer m.PutOffStop(tidyTicks)()
	defer func() { err = errors.Join(err, m.takeBack(p.pos), m.takeBack(p.water), m.awaitDry()) }()
	if err := action.PourBucket(m.Actor, p.water, water); err != nil {
		return err
	}
	if !m.FlagsAt(p.water).Has(gamedata.Water) {
		return fmt.Errorf("the water at %v did not stay", p.water)
	}
	if err := action.PourBucket(m.Actor, p.pos, lava); err != nil {
		return err
	}
	hard, err := m.Until(5, func() bool { return m.KindAt(p.pos) == m.Data.PortalFrame().Places })
	if err == nil && !hard {
		err = fmt.Errorf("the lava at %v did not turn into obsidian", p.pos)
	}
	return err
}

// takeBack scoops up the source at pos, if there is one.
func (m *maker) takeBack(pos cube.Pos) (err error) {
	const tries = 3
	loose := func() bool { return m.Data.FullBucket(m.World.Block(pos)) != nil }
	for try := 0; try < tries && loose() && !action.Fatal(err); try++ {
		_, err = action.FillBucket(m.Actor, pos)
	}
	if loose() {
		return fmt.Errorf("the %s at %v is still loose: %w", m.KindAt(pos).Name, pos, cmp.Or(err, errors.New("it came back")))
	}
	return nil
}

// awaitDry waits for the water that ran from a source to be gone.
func (m *maker) awaitDry() error {
	_, err := m.Until(drainTicks, func() bool {
		for pos := range m.around(workroom + 1) {
			if m.FlagsAt(pos).Has(gamedata.Water) && pos.Y >= m.corner.Y && m.Data.FullBucket(m.World.Block(pos)) == nil {
				return false
			}
		}
		return true
	})
	return err
}

// removeWall digs the wall away and picks it up. It returns only an error that ends the action.
func (m *maker) removeWall() error {
	if len(m.wall()) == 0 {
		return nil
	}
	before := m.Frozen()
	for range 2 { // A block that others hid the first time may be in sight the second.
		for _, pos := range m.wall() {
			if _, err := action.Dig(m.Actor, pos, action.DigOptions{}); action.Fatal(err) {
				return err
			}
		}
	}
	if err := m.Wait(20); err != nil { // The drops have to land.
		return err
	}
	left, err := action.PickUpAll(m.Actor, action.NewDrops(m.Senses, before, m.at(1, 1, -1).Centre(), height+1), false)
	if left != "" {
		m.made.Left = "some of the wall's blocks as items (" + left + ")"
	}
	return err
}
