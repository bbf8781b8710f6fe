package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// SightRadius bounds a sight-only caller's search, which has to test each block that it meets.
const SightRadius = 64

// ErrUnseen is wrapped when a sight-only caller asks about something out of sight.
var ErrUnseen = errors.New("out of sight")

// Senses is a bot's state as one caller may perceive it. Whatever reaches that
// caller should come through its methods, not straight from State.World.
type Senses struct {
	*client.State
	Permissions
	memory *Memory
}

// Block is what the bot knows of one position.
type Block struct {
	cube.Pos
	Name string `json:"name"`
	// Properties are those of the block's state, such as facing.
	Properties map[string]string `json:"properties,omitempty"`
	// Sign is a sign's text, while it is in sight.
	Sign *SignText `json:"sign,omitempty"`
	// Remembered marks a block that is out of sight now, and may have changed.
	Remembered bool           `json:"remembered,omitempty"`
	State      gamedata.State `json:"-"`
	label      string
}

func (b Block) String() string {
	if b.Remembered {
		return fmt.Sprintf("%s at %v when last seen", b.label, b.Pos)
	}
	if b.Sign != nil {
		return fmt.Sprintf("%s at %v, which %v", b.label, b.Pos, b.Sign)
	}
	return fmt.Sprintf("%s at %v", b.label, b.Pos)
}

// Describe returns the Block for a state at pos.
func (s Senses) Describe(pos cube.Pos, state gamedata.State) Block {
	kind := s.Data.Block(state)
	block := Block{Pos: pos, Name: kind.Name, State: state, label: s.Data.Describe(state)}
	if kind.IsSign() {
		block.Sign = signAt(s, pos)
	}
	if len(kind.Properties) > 0 {
		block.Properties = make(map[string]string, len(kind.Properties))
	}
	for _, property := range kind.Properties {
		block.Properties[property.Name] = s.Data.Property(state, property.Name)
	}
	return block
}

// KindAt returns the kind of block at pos, whatever the caller may see.
func (s Senses) KindAt(pos cube.Pos) *gamedata.Block { return s.Data.Block(s.World.Block(pos)) }

// FlagsAt returns the traits of the block at pos, whatever the caller may see.
func (s Senses) FlagsAt(pos cube.Pos) gamedata.Flags { return s.Data.Flags(s.World.Block(pos)) }

// checkInBounds returns an error if no block can be at pos.
func checkInBounds(s Senses, pos cube.Pos) error {
	if max(pos.X, -pos.X, pos.Z, -pos.Z) > cube.WorldEdge {
		return fmt.Errorf("%v is outside the world, which ends at %d", pos, cube.WorldEdge)
	}
	if pos.Y < s.World.MinY() || pos.Y > s.World.MaxY() {
		return fmt.Errorf("%v is outside the world, where y runs from %d to %d", pos, s.World.MinY(), s.World.MaxY())
	}
	return nil
}

// CheckLoaded returns an error unless pos is a loaded part of the world.
func CheckLoaded(s Senses, pos cube.Pos) error {
	if err := checkInBounds(s, pos); err != nil {
		return err
	}
	if !s.World.Loaded(pos) {
		return fmt.Errorf("%v is not loaded, %.0f blocks away; move closer", pos, s.Body.Pos.Distance(pos.Floor()))
	}
	return nil
}

// inSight first looks for an open side, which is quick and rules out all that is buried.
func (s Senses) inSight(pos cube.Pos) bool {
	toEye := s.Eye().Sub(pos.Centre())
	open := func(face cube.Face) bool {
		return toEye.Dot(face.Normal()) > 0 && !s.FlagsAt(pos.Side(face)).Has(gamedata.Opaque)
	}
	return (toEye.Len() < 1 || slices.ContainsFunc(cube.Faces[:], open)) && s.World.SeesBlock(s.Eye(), pos)
}

// perceive returns the block at pos as the caller sees or remembers it.
func (s Senses) perceive(pos cube.Pos) (state gamedata.State, remembered, known bool) {
	if !s.SightOnly {
		return s.World.Block(pos), false, true
	}
	seen := s.inSight(pos)
	s.memory.with(s.Dimension, func(m *Memory) {
		if seen {
			m.blocks[pos] = s.World.Block(pos)
		}
		state, known = m.blocks[pos]
	})
	return state, !seen, known
}

// Knows reports whether the caller may be told what is at pos now. Memory does
// not count, or the answer would tell whether a hidden block has changed.
func (s Senses) Knows(pos cube.Pos) bool {
	_, remembered, _ := s.perceive(pos)
	return !remembered
}

// BlockAt returns the block at pos.
func (s Senses) BlockAt(pos cube.Pos) (Block, error) {
	state, remembered, known := s.perceive(pos)
	if err := CheckLoaded(s, pos); err != nil && (!remembered || !known) {
		return Block{}, err
	}
	if !known {
		return Block{}, fmt.Errorf("%v is %w; move to where it can be seen", pos, ErrUnseen)
	}
	block := s.Describe(pos, state)
	block.Remembered = remembered
	return block, nil
}

// FindBlocks returns up to count blocks of those kinds within radius of the
// bot's feet, nearest first. It returns what it has when ctx ends.
func (s Senses) FindBlocks(ctx context.Context, kinds []*gamedata.Block, radius float64, count int) []Block {
	wanted := make([]bool, s.Data.States()+1)
	for _, kind := range kinds {
		for state := int(kind.First); state <= int(kind.Last); state++ {
			wanted[state] = true
		}
	}
	match := func(state gamedata.State) bool { return wanted[min(int(state), len(wanted)-1)] }
	origin, found := s.Body.Pos.Pos(), []Block{}
	reach := radius
	if s.SightOnly {
		reach = min(radius, SightRadius)
	}
	for pos, state := range s.World.Nearest(origin, reach, match) {
		if !s.SightOnly || s.inSight(pos) && s.Knows(pos) { // Knows remembers it.
			found = append(found, s.Describe(pos, state))
		}
		if len(found) == count || ctx.Err() != nil {
			break
		}
	}
	if !s.SightOnly {
		return found
	}
	found = append(found, recallMatching(s, origin, radius, match)...)
	slices.SortStableFunc(found, func(a, b Block) int {
		return cmp.Compare(a.Vec().Distance(origin.Vec()), b.Vec().Distance(origin.Vec()))
	})
	return found[:min(count, len(found))]
}

// recallMatching returns the matching blocks that are remembered and out of sight.
func recallMatching(s Senses, origin cube.Pos, radius float64, match func(gamedata.State) bool) (recalled []Block) {
	var candidates map[cube.Pos]gamedata.State
	s.memory.with(s.Dimension, func(m *Memory) { candidates = maps.Clone(m.blocks) })
	for pos, state := range candidates {
		if !match(state) || pos.Vec().Distance(origin.Vec()) > radius {
			continue
		}
		if block, err := s.BlockAt(pos); err == nil && block.Remembered {
			recalled = append(recalled, block)
		}
	}
	// Of two that are equally near, the same one always comes first.
	slices.SortFunc(recalled, func(a, b Block) int { return supply.LowestFirst(a.Pos, b.Pos) })
	return recalled
}

// Landmarks returns the nearest block of each kind that a player would take
// note of: what can be used, mined or felled, and what is dangerous.
func (s Senses) Landmarks(radius float64) []Block {
	// 1 marks a kind as still wanted, -1 as not.
	wanted := make([]int8, s.Data.Blocks.Len()+1)
	match := func(state gamedata.State) bool {
		block := s.Data.Block(state)
		id := min(uint(block.ID), uint(len(wanted)-1))
		if wanted[id] == 0 {
			wanted[id] = -1
			if s.Data.Flags(state).Has(gamedata.Interactive|gamedata.Liquid|gamedata.Hurts) || block.Is(gamedata.Notable) {
				wanted[id] = 1
			}
		}
		return wanted[id] == 1
	}
	landmarks := []Block{}
	for pos, state := range s.World.Nearest(s.Body.Pos.Pos(), radius, match) {
		if match(state) && s.inSight(pos) && s.Knows(pos) {
			landmarks = append(landmarks, s.Describe(pos, state))
			wanted[s.Data.Block(state).ID] = -1
		}
	}
	return landmarks
}

// Falling reports whether nothing holds the body up.
func (s Senses) Falling() bool {
	return !s.Body.OnGround && !s.Body.InWater && !s.Body.Flying && !s.Body.Climbing
}

// HeldItem returns what is in the main hand. It is never nil: an empty hand holds air.
func (s Senses) HeldItem() *gamedata.Item { return s.Data.Item(s.Inventory.Held().Item) }

// InReach reports whether the block at pos is within a player's reach, be it hidden or not.
func (s Senses) InReach(pos cube.Pos) bool {
	return pos.Box().Distance(s.Eye()) <= s.BlockReach()
}

// Recall returns the block at a loaded pos as the caller sees or remembers it.
func (s Senses) Recall(pos cube.Pos) (state gamedata.State, known bool) {
	state, _, known = s.perceive(pos)
	return state, known && s.World.Loaded(pos)
}
