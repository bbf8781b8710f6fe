package gamedata

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// State is a block state's id on the wire. It means something only together
// with its Release.
type State uint16

// Air is the same state in every release.
const Air State = 0

// stateInfo is kept to eight bytes, so that a release's states fit in the processor's cache.
type stateInfo struct {
	flags Flags
	block uint16
	shape uint16
}

var fullCube = []cube.Box{{Max: cube.Vec{X: 1, Y: 1, Z: 1}}}

// States returns the number of block states.
func (r *Release) States() int { return len(r.states) }

// Block returns the kind of block, never nil: a state that the release lacks is
// an unbreakable cube named "unknown".
func (r *Release) Block(s State) *Block {
	if int(s) >= len(r.states) {
		return &unknownBlock
	}
	return &r.Blocks.entries[r.states[s].block]
}

// Flags returns what hot loops need to know about a state.
func (r *Release) Flags(s State) Flags {
	if int(s) >= len(r.states) {
		return Solid | Opaque | Unbreakable
	}
	return r.states[s].flags
}

// Shape returns the collision boxes, relative to the block's lowest corner. The slice is shared.
func (r *Release) Shape(s State) []cube.Box {
	if int(s) >= len(r.states) {
		return fullCube
	}
	return r.facts.Shapes[r.states[s].shape]
}

// Property returns the value of a state's property, or "" if it has no such property.
func (r *Release) Property(s State, name string) string {
	block := r.Block(s)
	return block.axis(name).value(int(s - block.First))
}

// With returns the state that differs from s in one property. If the block has
// no such property or value, it returns s and false.
func (r *Release) With(s State, name, value string) (State, bool) {
	block := r.Block(s)
	axis := block.axis(name)
	wanted := slices.Index(axis.values, value)
	if wanted < 0 {
		return s, false
	}
	return State(int(s) + (wanted-axis.index(int(s-block.First)))*axis.stride), true
}

// FluidLevel returns the level property of water or lava: 0 for a source, up to
// 7 as it thins, and 8 or more while it falls. Every other state gives 0.
func (r *Release) FluidLevel(s State) int {
	if !r.Flags(s).Has(Liquid) {
		return 0
	}
	level, _ := strconv.Atoi(r.Property(s, "level"))
	return level
}

// Describe writes a state as commands do: oak_log[axis=y].
func (r *Release) Describe(s State) string {
	block := r.Block(s)
	if len(block.Properties) == 0 {
		return block.Name
	}
	pairs := make([]string, len(block.Properties))
	for i, property := range block.Properties {
		pairs[i] = property.Name + "=" + r.Property(s, property.Name)
	}
	return block.Name + "[" + strings.Join(pairs, ",") + "]"
}

// ParseState reads a block name as Table.Find does, with optional properties as
// Describe writes them. Properties left out keep their defaults.
func (r *Release) ParseState(text string) (State, error) {
	name, list, bracketed := strings.Cut(strings.TrimSpace(text), "[")
	block, err := r.Blocks.Find(name)
	if err != nil {
		return Air, err
	}
	list, closed := strings.CutSuffix(strings.ToLower(list), "]")
	if bracketed && !closed {
		return Air, fmt.Errorf("the properties of %s do not end with ]", block.Name)
	}
	state := block.Default
	for pair := range strings.SplitSeq(list, ",") {
		if strings.TrimSpace(pair) == "" {
			continue
		}
		key, value, _ := strings.Cut(pair, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		var ok bool
		if state, ok = r.With(state, key, value); !ok {
			return Air, block.propertyError(key, value)
		}
	}
	return state, nil
}

func (b *Block) propertyError(name, value string) error {
	if values := b.axis(name).values; values != nil {
		return fmt.Errorf("%s of %s cannot be %.40q; it is one of %s", name, b.Name, value, strings.Join(values, ", "))
	}
	if len(b.Properties) == 0 {
		return fmt.Errorf("%s has no properties", b.Name)
	}
	names := make([]string, len(b.Properties))
	for i, property := range b.Properties {
		names[i] = property.Name
	}
	return fmt.Errorf("%s has no property %.40q; it has %s", b.Name, name, strings.Join(names, ", "))
}

// axis locates one property within a block's run of states. The zero axis is a
// property that the block lacks.
type axis struct {
	values []string
	stride int
}

func (b *BlockFacts) axis(name string) axis {
	stride := 1
	for i := len(b.Properties) - 1; i >= 0; i-- {
		if b.Properties[i].Name == name {
			return axis{b.Properties[i].Values, stride}
		}
		stride *= len(b.Properties[i].Values)
	}
	return axis{}
}

func (a axis) index(offset int) int { return offset / a.stride % len(a.values) }

func (a axis) value(offset int) string {
	if a.values == nil {
		return ""
	}
	return a.values[a.index(offset)]
}
