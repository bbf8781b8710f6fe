// Package path plans a player's way through a world and turns it into key
// presses. It has no clock and no network. Costs are in game ticks.
package path

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Move is the way in which a step is reached from the one before.
type Move uint8

// The moves.
const (
	Walk   Move = iota // level, or up or down a ledge that needs no jump
	Jump               // up onto a block
	Drop               // off an edge, or down a hole
	Leap               // across a gap
	Swim               // through a fluid
	Climb              // along a ladder, vines or scaffolding
	Bridge             // onto a block that is placed ahead: level, a little lower, or out of water
	Pillar             // onto a block that is placed underfoot
	Fly
)

func (m Move) String() string {
	return [...]string{"walk", "jump", "drop", "leap", "swim", "climb", "bridge", "pillar up", "fly"}[m]
}

// Step is one place on a path.
type Step struct {
	Move Move
	// Feet is where the soles are at the end of the step.
	Feet cube.Vec
	// Dig lists the blocks to break first, in order.
	Dig []cube.Pos
	// Ticks estimates how long the step takes.
	Ticks float32

	spot spot
}

// Outcome says where a path ends.
type Outcome uint8

// The outcomes.
const (
	// Complete ends at the goal.
	Complete Outcome = iota
	// Partial ends on the way: at the edge of the loaded world, or where the
	// search ran out of its budget. Plan again from there.
	Partial
	// Unreachable ends as near to the goal as one can get.
	Unreachable
)

// Path is a plan. Its first step is where the body starts.
type Path struct {
	Steps   []Step
	Outcome Outcome
	// Visited counts the places that the search looked at.
	Visited int
	// Trap says that the only way is a dive into a place that no walk leads out of.
	Trap bool
	// ShutIn says that the search tried every place that can be reached, and none is the goal or beside unloaded land.
	ShutIn bool
}

// End returns where the path leads.
func (p Path) End() cube.Vec { return p.Steps[len(p.Steps)-1].Feet }

// Ticks estimates how long the path takes, with the penalties for what it would rather avoid.
func (p Path) Ticks() (ticks float64) {
	for _, step := range p.Steps {
		ticks += float64(step.Ticks)
	}
	return ticks
}

// Options says what a path may do. The zero value walks, jumps, swims, climbs
// and opens doors, and changes no other block. The functions are called on the
// goroutine that searches.
type Options struct {
	// DigTicks allows digging. It says how long a block takes, and false for
	// one that must be left alone.
	DigTicks func(gamedata.State) (ticks int, ok bool)
	// Shafts allows digging straight down even where that leaves a pit. Without
	// it, a path that may dig goes far to stay one that can be walked back.
	Shafts bool
	// Blocks is how many blocks may be placed to bridge and to pillar up.
	Blocks int
	// NoSpans places a block only against one that is there already, so that no bridge reaches out into the air.
	NoSpans bool
	// Protected says where nothing may be dug, placed or opened. It may be nil.
	Protected func(cube.Pos) bool
	// Spared says where nothing may be dug or placed, though doors may be opened. It may be nil.
	Spared func(cube.Pos) bool
	// Undiggable says where nothing may be dug, though blocks may be placed. It may be nil.
	Undiggable func(cube.Pos) bool
	// Seen, if set, says which places the walker has had in sight. A path ends,
	// as Partial, with its first step to any other, unless it digs its way there.
	Seen func(feet cube.Vec) bool
	// WorthALook, if set, says to which of the others that step may lead.
	WorthALook func(feet cube.Vec) bool
	// KeepDoors leaves doors, gates and trapdoors as they are.
	KeepDoors bool
	// NoLeaps rules out jumps across gaps.
	NoLeaps bool
	// LongFalls allows drops that would hurt, for a player whom they cannot.
	LongFalls bool
	// Fly goes through the air. It opens doors, but digs and places nothing.
	Fly bool
	// Avoid lists moves that have failed.
	Avoid []Failure
	// Budget is the most places that the search may hold; 0 means DefaultBudget.
	Budget int

	// twoWay avoids the moves that cannot be walked back.
	twoWay bool
	// noDives rules out the falls that only water makes safe.
	noDives bool
}

// Failure is a move between two blocks. If they are the same, it stands for
// every move into that block.
type Failure struct{ From, To cube.Pos }

// DefaultBudget covers all the ground within a usual view distance.
const DefaultBudget = 200_000

func (o *Options) changesBlocks() bool { return o.DigTicks != nil || o.Blocks > 0 }

func (o *Options) mayOpen(pos cube.Pos) bool { return o.Protected == nil || !o.Protected(pos) }

func (o *Options) mayChange(pos cube.Pos) bool {
	return o.mayOpen(pos) && (o.Spared == nil || !o.Spared(pos))
}
