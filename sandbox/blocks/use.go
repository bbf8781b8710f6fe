package blocks

import (
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Toggled returns the blocks that change when a hand works a door, gate, lever,
// button, repeater or the like, or none for any other block.
func (b Block) Toggled(looking cube.Rotation) []Block {
	switch {
	case b.Is("lever"):
		return []Block{b.Set("powered", !b.On("powered"))}
	case b.Is("*_button"):
		return []Block{b.Set("powered", true)}
	case b.Is("repeater"):
		return []Block{b.cycled("delay", 1, 4)}
	case b.Is("note_block"):
		return []Block{b.cycled("note", 0, 24)}
	case b.Is("comparator"):
		return []Block{b.With("mode", choose(b.Get("mode") == "compare", "subtract", "compare"))}
	case b.Is("daylight_detector"):
		return []Block{b.Set("inverted", !b.On("inverted"))}
	case !b.Has(gamedata.Openable):
		return nil
	case b.Is("*_fence_gate") && !b.On("open") && b.Facing() == looking.Facing().Opposite():
		b = b.face(looking.Facing())
	}
	parts := b.Whole()
	for i := range parts {
		parts[i] = parts[i].Set("open", !b.On("open"))
	}
	return parts
}

// Potted returns the block once a plant is put into it, if it is an empty pot and that plant fits into one.
func (b Block) Potted(plant string) (Block, bool) {
	if strings.HasSuffix(plant, "azalea") {
		plant += "_bush"
	}
	if !b.Is("flower_pot") || b.view.Release().Blocks.Named("potted_"+plant) == nil {
		return b, false
	}
	return b.Become("potted_" + plant), true
}

// cycled returns the block with the next value of a numbered property.
func (b Block) cycled(property string, first, last int) Block {
	value, _ := strconv.Atoi(b.Get(property)) // The game's data makes it a number.
	return b.With(property, strconv.Itoa(choose(value == last, first, value+1)))
}

// AfterToolUse returns what a hoe, shovel or axe turns the block into.
func (b Block) AfterToolUse(tool gamedata.ToolKind, face cube.Face) (Block, bool) {
	bare := face != cube.Down && b.Side(cube.Up).Has(gamedata.IsAir)
	switch stripped := "stripped_" + b.Name(); {
	case tool == gamedata.Hoe && bare && b.Is("dirt", "grass_block", "dirt_path"):
		return b.Become("farmland"), true
	case tool == gamedata.Shovel && bare && b.Is("*dirt", "grass_block", "podzol", "mycelium"):
		return b.Become("dirt_path"), true
	case tool == gamedata.Axe && b.view.Release().Blocks.Named(stripped) != nil:
		return b.Become(stripped).With("axis", b.Get("axis")), true
	}
	return b, false
}

// CanFall reports whether the block is sand or the like with nothing to rest on.
func (b Block) CanFall() bool {
	return b.Has(gamedata.Falls) && b.Pos.Y > b.view.MinY() && b.Side(cube.Down).Has(gamedata.Replaceable)
}
