package gamedata

import (
	"fmt"
	"math"
)

// BlockID is a kind of block's id in the block registry, which tags use.
type BlockID = int32

// Property is one dimension of a block's states, such as facing.
type Property struct {
	Name   string
	Values []string
}

// BlockFacts is what an importer knows about a kind of block.
type BlockFacts struct {
	Name string
	// Properties span the states, the last one changing fastest.
	Properties  []Property
	Default     State
	Hardness    float32 // negative if unbreakable
	NeedsTool   bool    // drops nothing, and digs slowly, without the right tool
	Transparent bool
	// Shapes indexes Facts.Shapes: one entry for each state, or one for all.
	Shapes []uint16
}

// StateCount returns how many states the block has.
func (b *BlockFacts) StateCount() int {
	count := 1
	for _, property := range b.Properties {
		count = min(count*len(property.Values), math.MaxUint16+1)
	}
	return count
}

// Block is a kind of block.
type Block struct {
	BlockFacts
	ID          BlockID
	First, Last State
	Item        *Item // the item that places it, or nil

	Friction    float32 // 0.6 for most; ice is nearer 1
	SpeedFactor float32 // multiplies the horizontal speed of what stands on it
	JumpFactor  float32
	Motion      Motion

	Origin Origin
	traits BlockTrait
}

// unknownBlock stands for a state that the release lacks, as a modded server
// may send. Taking it for bedrock keeps a bot from walking or digging into it.
var unknownBlock = Block{
	BlockFacts: BlockFacts{Name: "unknown", Hardness: -1},
	ID:         -1, Friction: 0.6, SpeedFactor: 1, JumpFactor: 1,
}

func (r *Release) deriveBlocks() error {
	blocks := make([]Block, len(r.facts.Blocks))
	names := make([]string, len(blocks))
	states := 0
	for id, facts := range r.facts.Blocks {
		count := facts.StateCount()
		if err := r.checkBlock(&facts, states, count); err != nil {
			return fmt.Errorf("block %s: %w", facts.Name, err)
		}
		blocks[id] = Block{BlockFacts: facts, ID: BlockID(id), First: State(states), Last: State(states + count - 1)}
		blocks[id].Friction, blocks[id].SpeedFactor, blocks[id].JumpFactor = footing(facts.Name)
		blocks[id].Origin, blocks[id].traits = OriginOf(facts.Name), blockTraits.of(facts.Name)
		blocks[id].Motion = motions[facts.Name]
		names[id] = facts.Name
		states += count
	}
	r.Blocks = Table[Block]{newNames("block", names), blocks}
	r.deriveStates(states)
	return nil
}

func (r *Release) checkBlock(block *BlockFacts, first, count int) error {
	if count == 0 || first+count > math.MaxUint16 {
		return fmt.Errorf("its %d states from %d on do not fit in 16 bits", count, first)
	}
	if int(block.Default) < first || int(block.Default) >= first+count {
		return fmt.Errorf("its default state %d is not among its %d states from %d on", block.Default, count, first)
	}
	if len(block.Shapes) != 1 && len(block.Shapes) != count {
		return fmt.Errorf("it has %d shapes for %d states", len(block.Shapes), count)
	}
	for _, shape := range block.Shapes {
		if int(shape) >= len(r.facts.Shapes) {
			return fmt.Errorf("there is no shape %d", shape)
		}
	}
	return nil
}

func footing(name string) (friction, speed, jump float32) {
	switch name {
	case "ice", "packed_ice", "frosted_ice":
		return 0.98, 1, 1
	case "blue_ice":
		return 0.989, 1, 1
	case "slime_block":
		return 0.8, 1, 1
	case "soul_sand":
		return 0.6, 0.4, 1
	case "honey_block":
		return 0.6, 0.4, 0.5
	}
	return 0.6, 1, 1
}
