package game

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
)

// randomTickGap is the mean number of ticks between two random ticks of one block: the game picks 3 of a section's 4096.
const randomTickGap = 4096.0 / 3

// leaves holds the leaves that are about to change. The zero value is empty.
type leaves struct {
	// disturbed are those whose neighbours changed in this tick.
	disturbed []cube.Pos
	// decaysAt is when each leaf without a tree gets its random tick, and due the same by tick.
	decaysAt map[cube.Pos]int64
	due      map[int64][]cube.Pos
}

// disturbLeaves notes that a block, or one beside it, has changed.
func (l *Level) disturbLeaves(b blocks.Block) {
	if b.Has(gamedata.Leaves) {
		l.leaves.disturbed = append(l.leaves.disturbed, b.Pos)
	}
}

// tickLeaves passes a change of distance on by one block, and lets leaves without a tree decay.
func (l *Level) tickLeaves() {
	disturbed, now := l.leaves.disturbed, l.game.Age
	l.leaves.disturbed = nil
	for _, pos := range disturbed {
		leaf := l.Block(pos)
		if !leaf.Has(gamedata.Leaves) {
			continue
		}
		if next := leaf.AtItsDistance(); next.State != leaf.State {
			l.Set(next)
		} else if l.game.Data.Decays(leaf.State) && l.leaves.decaysAt[pos] == 0 {
			l.doom(pos, now+1+int64(l.game.Random.ExpFloat64()*randomTickGap))
		}
	}
	for _, pos := range l.leaves.due[now] {
		delete(l.leaves.decaysAt, pos)
		if leaf := l.Block(pos); l.game.Data.Decays(leaf.State) {
			l.dropLoot(leaf, proto.Stack{})
			l.Set(leaf.Removed())
		}
	}
	delete(l.leaves.due, now)
}

func (l *Level) doom(pos cube.Pos, tick int64) {
	if l.leaves.due == nil {
		l.leaves.decaysAt, l.leaves.due = map[cube.Pos]int64{}, map[int64][]cube.Pos{}
	}
	l.leaves.decaysAt[pos], l.leaves.due[tick] = tick, append(l.leaves.due[tick], pos)
}
