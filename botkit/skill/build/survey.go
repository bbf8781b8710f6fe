package build

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/blueprint"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// maxBuildWork bounds the blocks that one build digs and places: about a day of work.
const maxBuildWork = 300_000

// worklist is how the world differs from a plan. Its places are in the plan's order, lowest first.
// It does not change once compare has returned it.
type worklist struct {
	// blocks counts the plan's blocks that are not air and can be placed.
	blocks           int
	dig, place, pour []cube.Pos
	needs            map[*gamedata.Item]int
	// unplaceable counts, by name, the blocks that no item places.
	unplaceable map[string]int
	// dry lists the water that is left out.
	dry         []Dry
	differences []Difference
	// refusal is the first reason why the work may not be done.
	refusal error
}

func (w *worklist) size() int { return len(w.dig) + len(w.place) + len(w.pour) }

// compare finds the work that a plan leaves. A place that the caller cannot know counts as work.
func compare(ctx context.Context, s action.Senses, site site, fetchesWater bool) *worklist {
	work := &worklist{needs: map[*gamedata.Item]int{}, unplaceable: map[string]int{}}
	maps.Copy(work.unplaceable, site.plan.Unknown)
	for pos, piece := range site.all {
		if work.size() > maxBuildWork || ctx.Err() != nil {
			work.refusal = fmt.Errorf("the plan takes over %d digs and placements; build it in parts", maxBuildWork)
			return work
		}
		empty, right := isEmpty(s.Data, piece), isRight(s, pos, piece)
		if !empty && !right && itemOf(s.Data, piece) == nil {
			work.unplaceable[piece.Block.Name]++
			continue
		}
		if !empty && site.holes[pos] == nil {
			work.blocks++
		}
		if state, known := s.Recall(pos); wantsSource(s.Data, piece) && (!known || !holdsSource(s.Data, state)) {
			work.pour = append(work.pour, pos)
		}
		if right {
			work.noteDifferences(s, pos, piece)
			continue
		}
		if mustClear(s, pos, piece) || empty && !knowsLoaded(s, pos) {
			work.dig = append(work.dig, pos)
			work.refusal = cmp.Or(work.refusal, mayClear(s, pos))
		}
		if !empty {
			work.place = append(work.place, pos)
			work.refusal = cmp.Or(work.refusal, action.MayAlter(s, action.Placing, pos))
			addNeeds(work.needs, s, pos, piece)
		}
	}
	work.planWater(s, site, fetchesWater)
	return work
}

// planWater takes out of the work the water that cannot be poured, and counts the buckets for the rest.
func (w *worklist) planWater(s action.Senses, site site, fetchesWater bool) {
	if len(w.pour) == 0 {
		return
	}
	dry, full := site.finished(s.World, false), s.Data.Gear(gamedata.WaterBucket)
	groups := pools(w.pour)
	w.pour = nil
	for _, pool := range groups {
		if reason := whyDry(s, site, dry, pool); reason != "" {
			w.leaveDry(s.Data, site, pool, reason)
		} else {
			w.pour = append(w.pour, pool...)
		}
	}
	buckets := bucketsFor(s, site, w.pour)
	// Blocks that only lack their water are still a building, so they do not hold it up.
	onlySoaks := !slices.ContainsFunc(w.pour, func(pos cube.Pos) bool { return site.at(pos).Properties["waterlogged"] == "" })
	if onlySoaks && !fetchesWater && s.GameMode != client.Creative && buckets > 0 && s.Inventory.Count(full.ID) == 0 {
		w.leaveDry(s.Data, site, w.pour, "the bot has no "+full.Name)
		w.pour = nil
	} else if buckets > 0 {
		w.needs[full] += buckets
	}
}

// whyDry says why a pool must not be poured into the finished building, or returns "".
func whyDry(s action.Senses, site site, finished *world.View, pool []cube.Pos) string {
	if s.SightOnly {
		finished = sealUnseen(s, site, finished, pool)
	}
	if leak, spills := site.spill(finished, pool); spills {
		return fmt.Sprintf("it would run out at %v", leak)
	}
	for _, pos := range pool {
		if err := action.MayPour(s, pos); err != nil {
			return err.Error()
		}
	}
	return ""
}

// sealUnseen takes all around a pool that the caller has not seen for rock, so that the answer tells of no hidden cave.
// The real walls are checked again before any water is poured.
func sealUnseen(s action.Senses, site site, view *world.View, pool []cube.Pos) *world.View {
	rock, fork := s.Data.Items.Named(gamedata.Fillers[0]).Places.Default, view.Fork()
	around := pool[0].Box()
	for _, pos := range pool {
		around = around.Union(pos.Box())
	}
	around = around.Grow(waterRun + 1)
	around.Min.Y = float64(site.plan.Min.Y - 1)
	var changes []world.Change
	for pos := range around.Blocks() {
		if site.at(pos) == nil && site.bounds().Distance(pos.Centre()) < 1 && !knowsLoaded(s, pos) {
			changes = append(changes, world.Change{Pos: pos, State: rock})
		}
	}
	fork.SetBlocks(changes)
	return fork.View()
}

func (w *worklist) leaveDry(data *gamedata.Release, site site, pool []cube.Pos, reason string) {
	dry := Dry{First: pool[0], Count: len(pool), Reason: reason}
	for _, pos := range pool {
		piece := site.at(pos)
		dry.open = dry.open || piece.Properties["waterlogged"] == ""
		if !growsInWater(data, piece) {
			continue
		}
		if i := slices.Index(w.place, pos); i >= 0 {
			w.place, w.blocks = slices.Delete(w.place, i, i+1), w.blocks-1
			w.needs[piece.Block.Item]--
			dry.Reason = reason + ", so its " + piece.Block.Name + " is left out"
		}
	}
	w.dry = append(w.dry, dry)
}

func knowsLoaded(s action.Senses, pos cube.Pos) bool {
	_, known := s.Recall(pos)
	return known
}

// noteDifferences counts the properties of a block that is right in all that a player can set, and yet differs from the plan.
func (w *worklist) noteDifferences(s action.Senses, pos cube.Pos, piece *blueprint.Piece) {
	if len(piece.Properties) == 0 || isWater(s.Data, piece.Block) && wantsSource(s.Data, piece) {
		return
	}
	state, _ := s.Recall(pos)
	for _, name := range slices.Sorted(maps.Keys(piece.Properties)) {
		got := cmp.Or(s.Data.Property(state, name), "none")
		if got == piece.Properties[name] {
			continue
		}
		i := slices.IndexFunc(w.differences, func(d Difference) bool { return d.Block == piece.Block.Name && d.Property == name })
		if i < 0 {
			i = len(w.differences)
			w.differences = append(w.differences, Difference{Block: piece.Block.Name, Property: name, First: pos, Got: got, Wanted: piece.Properties[name]})
		}
		w.differences[i].Count++
	}
}

// mustClear reports whether a block that the caller knows of has to be dug before pos can be right.
func mustClear(s action.Senses, pos cube.Pos, piece *blueprint.Piece) bool {
	state, known := s.Recall(pos)
	if !known || isFitted(s, pos, piece) {
		return false
	}
	return isEmpty(s.Data, piece) || !s.Data.Flags(state).Has(gamedata.Replaceable) || s.Data.Block(state) == piece.Block
}

// mayClear also keeps a build from spilling what someone has stored.
func mayClear(s action.Senses, pos cube.Pos) error {
	state, known := s.Recall(pos)
	if !known {
		return nil // It is asked again once the place is in sight.
	}
	if err := action.MayAlter(s, action.Digging, pos); err != nil {
		return err
	}
	name := s.Data.Block(state).Name
	if s.Data.Block(state).Is(gamedata.HoldsThings) {
		return cause.Errorf(cause.StorageInTheWay, "the %s at %v is in the way and may hold things", name, pos)
	}
	if flags := s.Data.Flags(state); flags.Has(gamedata.Unbreakable) && !flags.Has(gamedata.Liquid) && s.GameMode != client.Creative {
		return fmt.Errorf("the %s at %v is in the way and unbreakable", name, pos)
	}
	return action.CheckWaste(s, pos, state)
}
