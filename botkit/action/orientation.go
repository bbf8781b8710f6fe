package action

import (
	"math"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/internal/affix"
)

// This file holds the game's rules for which way a placed block points.

// chosen reports whether the one who places the block decides that property.
func chosen(data *gamedata.Release, block *gamedata.Block, property string) bool {
	has := data.Property(block.Default, property) != ""
	switch property {
	case "facing":
		return has || wallForm(data, block) != nil
	case "half":
		return affix.HasSuffix(block.Name, "_stairs", "_trapdoor")
	case "type":
		return affix.HasSuffix(block.Name, "_slab")
	case "axis", "hinge", "face", "hanging", "rotation":
		return has
	}
	return false
}

// wallForm returns the block that the same item becomes on a wall, or nil.
func wallForm(data *gamedata.Release, block *gamedata.Block) *gamedata.Block {
	for _, kind := range []string{"torch", "hanging_sign", "sign", "banner", "skull", "head", "fan"} {
		if prefix, ok := strings.CutSuffix(block.Name, kind); ok {
			return data.Blocks.Named(prefix + "wall_" + kind)
		}
	}
	return nil
}

// followsNearestLook reports whether the block can face up or down by where the player looks.
func followsNearestLook(block *gamedata.Block) bool {
	return affix.HasSuffix(block.Name, "piston", "dispenser", "dropper", "barrel", "command_block", "observer")
}

// predict returns the state that the click places at pos, and false if it places none.
func predict(s Senses, block *gamedata.Block, pos cube.Pos, c click) (gamedata.State, bool) {
	onWall := c.face != cube.Up && c.face != cube.Down
	if wall := wallForm(s.Data, block); wall != nil && onWall {
		state, _ := s.Data.With(wall.Default, "facing", c.face.String())
		return state, true
	} else if wall != nil && (c.face == cube.Down) != affix.HasSuffix(block.Name, "hanging_sign") {
		return 0, false
	}
	if affix.HasSuffix(block.Name, "ladder", "tripwire_hook") && !onWall || affix.HasSuffix(block.Name, "lantern") && onWall && chosen(s.Data, block, "hanging") {
		return 0, false
	}
	half := "bottom"
	if c.face == cube.Down || onWall && c.high() {
		half = "top"
	}
	turns := 0.0
	if !affix.HasSuffix(block.Name, "_skull", "_head") {
		turns = 8
	}
	state := block.Default
	for _, property := range [...][2]string{
		{"facing", facingOf(block, c).String()},
		{"half", half},
		{"type", half},
		{"axis", [...]string{"y", "z", "x"}[c.face/2]},
		{"face", [...]string{"ceiling", "floor", "wall"}[min(c.face, 2)]},
		{"hanging", strconv.FormatBool(c.face == cube.Down)},
		{"rotation", strconv.Itoa(int(math.Floor(float64(c.rotation.Yaw)/22.5+turns+0.5)) & 15)},
	} {
		state, _ = s.Data.With(state, property[0], property[1])
	}
	if affix.HasSuffix(block.Name, "_door") {
		state, _ = s.Data.With(state, "hinge", hingeOf(s, pos, c))
	}
	return state, true
}

func facingOf(block *gamedata.Block, c click) cube.Face {
	name, ahead := block.Name, c.rotation.Facing()
	onWall := c.face != cube.Up && c.face != cube.Down
	switch {
	case name == "observer":
		return nearestLook(c.rotation)
	case followsNearestLook(block):
		return nearestLook(c.rotation).Opposite()
	case name == "hopper" && onWall:
		return c.face.Opposite()
	case name == "hopper":
		return cube.Down
	case affix.HasSuffix(name, "shulker_box", "_rod", "amethyst_bud", "amethyst_cluster"),
		onWall && affix.HasSuffix(name, "ladder", "tripwire_hook", "_trapdoor", "_button", "lever", "grindstone"):
		return c.face
	case onWall && affix.HasSuffix(name, "cocoa", "bell"):
		return c.face.Opposite()
	case affix.HasSuffix(name, "anvil"):
		return clockwise(ahead)
	case affix.HasSuffix(name, "_stairs", "_door", "_fence_gate", "_bed", "campfire", "bell", "decorated_pot", "sculk_sensor", "_button", "lever", "grindstone"):
		return ahead
	}
	return ahead.Opposite()
}

func nearestLook(rotation cube.Rotation) cube.Face {
	direction := rotation.Direction()
	nearest := cube.Down
	for _, face := range cube.Faces {
		if face.Normal().Dot(direction) > nearest.Normal().Dot(direction) {
			nearest = face
		}
	}
	return nearest
}

// clockwise turns a compass direction to the right.
func clockwise(face cube.Face) cube.Face {
	return [...]cube.Face{cube.North: cube.East, cube.East: cube.South, cube.South: cube.West, cube.West: cube.North}[face]
}

// hingeOf follows the game: a door hinges away from a door beside it, then on
// the more solid side, and only then on the side that was clicked.
func hingeOf(s Senses, pos cube.Pos, c click) string {
	right := clockwise(c.rotation.Facing())
	side := func(face cube.Face) (door bool, solid int) {
		beside := pos.Side(face)
		for _, cell := range []cube.Pos{beside, beside.Side(cube.Up)} {
			if s.flagsAt(cell).Has(gamedata.Solid) {
				solid++
			}
		}
		return affix.HasSuffix(s.nameAt(beside), "_door") && s.Data.Property(s.World.Block(beside), "half") == "lower", solid
	}
	leftDoor, leftSolid := side(right.Opposite())
	rightDoor, rightSolid := side(right)
	switch {
	case leftDoor && !rightDoor || rightSolid > leftSolid:
		return "right"
	case rightDoor && !leftDoor || leftSolid > rightSolid:
		return "left"
	case c.point.Sub(pos.Centre()).Dot(right.Normal()) > 0:
		return "right"
	}
	return "left"
}

// otherHalf returns where the rest of a door, bed, tall plant or large chest is.
func (s Senses) otherHalf(pos cube.Pos, state gamedata.State) (cube.Pos, bool) {
	facing, _ := cube.ParseFace(s.Data.Property(state, "facing"))
	switch s.Data.Property(state, "half") + s.Data.Property(state, "part") + s.Data.Property(state, "type") {
	case "lower":
		return pos.Side(cube.Up), true
	case "upper":
		return pos.Side(cube.Down), true
	case "foot":
		return pos.Side(facing), true
	case "head":
		return pos.Side(facing.Opposite()), true
	case "left":
		return pos.Side(clockwise(facing)), true
	case "right":
		return pos.Side(clockwise(facing).Opposite()), true
	}
	return pos, false
}
