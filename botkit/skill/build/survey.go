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
)

// maxBuildWork bounds the blocks that one build digs and places: about a day of work.
const maxBuildWork = 300_000

// worklist is how the world differs from a plan. Its places are in the plan's order, lowest first.
type worklist struct {
	// blocks counts the plan's blocks that are not air and can be placed.
	blocks     int
	dig, place []cube.Pos
	needs      map[*gamedata.Item]int
	// unplaceable counts, by name, the blocks that no item places.
	unplaceable map[string]int
	differences []Difference
	// refusal is the first reason why the work may not be done.
	refusal error
}

func (w *worklist) size() int { return len(w.dig) + len(w.place) }

// compare finds the work that a plan leaves. A place that the caller cannot know counts as work.
func compare(ctx context.Context, s action.Senses, site site) *worklist {
	work := &worklist{needs: map[*gamedata.Item]int{}, unplaceable: map[string]int{}}
	maps.Copy(work.unplaceable, site.plan.Unknown)
	for pos, piece := range site.all {
		if work.size() > maxBuildWork || ctx.Err() != nil {
			work.refusal = fmt.Errorf("the plan takes over %d digs and placements; build it in parts", maxBuildWork)
			break
		}
		air, right := isAir(s.Data, piece), isRight(s, pos, piece)
		if !air && !right && piece.Block.Item == nil {
			work.unplaceable[piece.Block.Name]++
			continue
		}
		if !air && site.holes[pos] == nil {
			work.blocks++
		}
		if right {
			if len(piece.Properties) > 0 {
				work.noteDifferences(s, pos, piece)
			}
			continue
		}
		if mustClear(s, pos, piece) || air && !knowsLoaded(s, pos) {
			work.dig = append(work.dig, pos)
			work.refusal = cmp.Or(work.refusal, mayClear(s, pos))
		}
		if !air {
			work.place = append(work.place, pos)
			work.refusal = cmp.Or(work.refusal, action.MayAlter(s, action.Placing, pos))
			if !isFitted(s, pos, piece) {
				work.needs[piece.Block.Item] += itemsFor(piece)
			}
		}
	}
	return work
}

func isAir(data *gamedata.Release, piece *blueprint.Piece) bool {
	return data.Flags(piece.Block.Default).Has(gamedata.IsAir)
}

// comesWithOtherHalf reports whether the piece appears when another place is filled.
func comesWithOtherHalf(piece *blueprint.Piece) bool {
	return piece.Properties["half"] == "upper" || piece.Properties["part"] == "head"
}

func itemsFor(piece *blueprint.Piece) int {
	switch {
	case comesWithOtherHalf(piece):
		return 0
	case piece.Properties["type"] == "double":
		return 2
	}
	return 1
}

func knowsLoaded(s action.Senses, pos cube.Pos) bool {
	_, known := s.Recall(pos)
	return known
}

// isFitted reports whether the block at pos is the piece, in all that placing decides.
func isFitted(s action.Senses, pos cube.Pos, piece *blueprint.Piece) bool {
	state, known := s.Recall(pos)
	if !known {
		return false
	}
	block := s.Data.Block(state)
	if isAir(s.Data, piece) {
		return s.Data.Flags(state).Has(gamedata.IsAir)
	}
	// A torch or a sign whose plan gives it no direction may stand or hang, as it can.
	if block != piece.Block && (block.Item == nil || block.Item != piece.Block.Item || len(piece.Properties) > 0) {
		return false
	}
	for name, value := range piece.Properties {
		if (s.Data.PlacerChooses(block, name) || name == "half" || name == "part") && s.Data.Property(state, name) != value {
			return false
		}
	}
	return true
}

// isRight is isFitted, with what a click sets, such as a door being open, also as the plan says.
func isRight(s action.Senses, pos cube.Pos, piece *blueprint.Piece) bool {
	state, _ := s.Recall(pos)
	setting := s.Data.ClickSets(piece.Block)
	wanted := piece.Properties[setting]
	return isFitted(s, pos, piece) && (wanted == "" || s.Data.Property(state, setting) == wanted)
}

// noteDifferences counts the properties of a block that is right in all that a player can set, and yet differs from the plan.
func (w *worklist) noteDifferences(s action.Senses, pos cube.Pos, piece *blueprint.Piece) {
	state, _ := s.Recall(pos)
	for _, name := range slices.Sorted(maps.Keys(piece.Properties)) {
		got := s.Data.Property(state, name)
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
	return isAir(s.Data, piece) || !s.Data.Flags(state).Has(gamedata.Replaceable)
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

// lacking returns what the bot does not have of needs. Scaffolding that stands comes back, so it counts as had.
func (b *builder) lacking(needs map[*gamedata.Item]int) map[string]int {
	if b.GameMode == client.Creative {
		return nil
	}
	lacks := maps.Clone(needs)
	for item := range lacks {
		lacks[item] -= b.Inventory.Count(item.ID)
	}
	for _, pos := range b.scaffolds() {
		lacks[b.Data.Block(b.World.Block(pos)).Item]--
	}
	return byName(lacks)
}

func byName(counts map[*gamedata.Item]int) map[string]int {
	named := map[string]int{}
	for item, count := range counts {
		if count > 0 {
			named[item.Name] = count
		}
	}
	return named
}
