package blocks

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Toggled returns the blocks that change when a hand works a door, gate, lever
// or button, or none for any other block.
func (b Block) Toggled(looking cube.Rotation) []Block {
	switch {
	case b.Is("lever"):
		return []Block{b.Set("powered", !b.On("powered"))}
	case b.Is("*_button"):
		return []Block{b.Set("powered", true)}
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
