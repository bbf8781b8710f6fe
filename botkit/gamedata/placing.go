package gamedata

import (
	"math"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/affix"
)

// Click is what decides which way a placed block points.
type Click struct {
	// Face is the side of the neighbour that is clicked, and High says that it is hit in its upper half.
	Face cube.Face
	High bool
	// Rotation is where the player looks.
	Rotation cube.Rotation
}

// PlacerChooses reports whether the one who places the block decides that property.
func (r *Release) PlacerChooses(block *Block, property string) bool {
	has := r.Property(block.Default, property) != ""
	switch property {
	case "facing":
		return has || r.WallForm(block) != nil
	case "half":
		return affix.HasSuffix(block.Name, "_stairs", "_trapdoor")
	case "type":
		return affix.HasSuffix(block.Name, "_slab")
	case "axis", "hinge", "face", "hanging", "rotation":
		return has
	}
	return false
}

// ClickSets returns the property that a right click steps through its values, or "".
func (r *Release) ClickSets(block *Block) string {
	if r.Flags(block.Default).Has(Openable) {
		return "open"
	}
	return clickSettings[block.Name]
}

var clickSettings = map[string]string{
	"repeater": "delay", "comparator": "mode", "lever": "powered", "note_block": "note", "daylight_detector": "inverted",
}

// WallForm returns the block that the same item becomes on a wall, or nil.
func (r *Release) WallForm(block *Block) *Block {
	for _, kind := range []string{"torch", "hanging_sign", "sign", "banner", "skull", "head", "fan"} {
		if prefix, ok := strings.CutSuffix(block.Name, kind); ok {
			return r.Blocks.Named(prefix + "wall_" + kind)
		}
	}
	return nil
}

// FollowsNearestLook reports whether the block can face up or down by where the player looks.
func (b *Block) FollowsNearestLook() bool {
	return affix.HasSuffix(b.Name, "piston", "dispenser", "dropper", "barrel", "command_block", "observer")
}

// PlacedState returns the state that a click places, and false if it places none.
// A door's hinge depends on its neighbours too, and is left at its default.
func (r *Release) PlacedState(block *Block, c Click) (State, bool) {
	onWall := c.Face != cube.Up && c.Face != cube.Down
	if wall := r.WallForm(block); wall != nil && onWall {
		state, _ := r.With(wall.Default, "facing", c.Face.String())
		return state, true
	} else if wall != nil && (c.Face == cube.Down) != affix.HasSuffix(block.Name, "hanging_sign") {
		return 0, false
	}
	if affix.HasSuffix(block.Name, "ladder", "tripwire_hook") && !onWall || affix.HasSuffix(block.Name, "lantern") && onWall && r.PlacerChooses(block, "hanging") {
		return 0, false
	}
	half := "bottom"
	if c.Face == cube.Down || onWall && c.High {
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
		{"axis", [...]string{"y", "z", "x"}[c.Face/2]},
		{"face", [...]string{"ceiling", "floor", "wall"}[min(c.Face, 2)]},
		{"hanging", strconv.FormatBool(c.Face == cube.Down)},
		{"rotation", strconv.Itoa(int(math.Floor(float64(c.Rotation.Yaw)/22.5+turns+0.5)) & 15)},
	} {
		state, _ = r.With(state, property[0], property[1])
	}
	return state, true
}

func facingOf(block *Block, c Click) cube.Face {
	name, ahead := block.Name, c.Rotation.Facing()
	onWall := c.Face != cube.Up && c.Face != cube.Down
	switch {
	case name == "observer":
		return nearestLook(c.Rotation)
	case block.FollowsNearestLook():
		return nearestLook(c.Rotation).Opposite()
	case name == "hopper" && onWall:
		return c.Face.Opposite()
	case name == "hopper":
		return cube.Down
	case affix.HasSuffix(name, "shulker_box", "_rod", "amethyst_bud", "amethyst_cluster"),
		onWall && affix.HasSuffix(name, "ladder", "tripwire_hook", "_trapdoor", "_button", "lever", "grindstone"):
		return c.Face
	case onWall && affix.HasSuffix(name, "cocoa", "bell"):
		return c.Face.Opposite()
	case affix.HasSuffix(name, "anvil"):
		return ahead.Clockwise()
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

// OtherHalf returns where the rest of a door, bed, tall plant or large chest is.
func (r *Release) OtherHalf(pos cube.Pos, state State) (cube.Pos, bool) {
	facing, _ := cube.ParseFace(r.Property(state, "facing"))
	switch r.Property(state, "half") + r.Property(state, "part") + r.Property(state, "type") {
	case "lower":
		return pos.Side(cube.Up), true
	case "upper":
		return pos.Side(cube.Down), true
	case "foot":
		return pos.Side(facing), true
	case "head":
		return pos.Side(facing.Opposite()), true
	case "left":
		return pos.Side(facing.Clockwise()), true
	case "right":
		return pos.Side(facing.Clockwise().Opposite()), true
	}
	return pos, false
}

// Becomes reports whether placing the item can yield that block, as a torch also
// yields a wall torch, and concrete powder in water yields concrete.
func (i *Item) Becomes(block *Block) bool {
	return block == i.Places || block.Item == i || block.Name+"_powder" == i.Name
}
