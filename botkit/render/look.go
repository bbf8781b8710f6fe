package render

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// form says how a ray meets a block.
type form uint8

const (
	invisible form = iota
	whole          // fills its cell
	boxed          // is made of boxes
	crossed        // is two upright sheets with gaps, as a plant is
)

// look is how one block state is drawn.
type look struct {
	state   gamedata.State
	form    form
	boxes   []cube.Box
	pattern pattern
	// colour is the main one; accent is the pattern's second.
	colour, accent rgb
	// height is that of a plant. axis is a face at the end of a log.
	height float32
	axis   cube.Face
	// upper marks the top half of a door.
	upper bool
	// wet holds water, and glows is drawn without shade.
	wet, glows bool
	// shine is the level of light that it gives off.
	shine      int
	stopsLight bool
	// thin says that it is small enough to slip between two rays. Vines do not count: they can only when seen edge on.
	thin bool
	// front marks the side that it faces.
	front       front
	facing      cube.Face
	frontColour rgb
	// count is its entry in the tally of the worker that owns it, once it has shown.
	count *count
}

func sixteenths(x1, y1, z1, x2, y2, z2 float64) cube.Box {
	return cube.Box{Min: cube.Vec{X: x1, Y: y1, Z: z1}.Scale(1.0 / 16), Max: cube.Vec{X: x2, Y: y2, Z: z2}.Scale(1.0 / 16)}
}

func hasAnyWord(name string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) && hasWord(name, word) })
}

func newLook(data *gamedata.Release, state gamedata.State) *look {
	block, flags := data.Block(state), data.Flags(state)
	l := &look{state: state, wet: flags.Has(gamedata.Water), axis: cube.Up, height: 1}
	if flags.Has(gamedata.IsAir) || slices.Contains([]string{"barrier", "light", "structure_void", "moving_piston"}, block.Name) {
		return l
	}
	l.colour = blockColour(block)
	l.glows = hasAnyWord(block.Name, "lava", "fire", "torch", "lantern", "glowstone", "shroomlight", "froglight", "portal")
	l.shine, l.stopsLight = data.Shine(state), data.StopsLight(state)
	l.chooseFront(data)
	l.upper = data.Property(state, "half") == "upper"
	switch data.Property(state, "axis") {
	case "x":
		l.axis = cube.East
	case "z":
		l.axis = cube.South
	}
	l.pattern, l.accent = choosePattern(block.Name, l.colour)
	switch {
	case flags.Has(gamedata.Liquid) && l.wet:
	case flags.Has(gamedata.Solid|gamedata.Lava) || block.Name == "powder_snow":
		l.form = whole
	default:
		if l.form, l.boxes = boxed, visibleShape(data, state); l.boxes == nil {
			l.plant(block.Name)
		}
		l.thin = l.pattern == blossom || l.pattern == stalks || l.pattern != leafy && slices.ContainsFunc(l.boxes, func(box cube.Box) bool {
			return min(box.Max.X-box.Min.X, box.Max.Z-box.Min.Z) < 0.45
		})
	}
	return l
}

func (l *look) plant(name string) {
	l.form, l.pattern = crossed, blades
	switch {
	case hasAnyWord(name, "tall", "large", "cane", "kelp", "vine", "cobweb", "fire", "portal", "sunflower", "lilac", "peony"):
		if !l.upper && !hasAnyWord(name, "fire") {
			l.pattern = stalks
		}
	case hasAnyWord(name, "grass", "seagrass", "fern", "bush", "sapling", "wheat", "carrot", "potatoe", "beetroot", "root", "sprout", "stem"):
		l.height = 0.65
	default:
		l.pattern, l.height, l.accent = blossom, 0.6, baseColour("fern")
	}
}

// visibleShape returns the boxes that a player sees, where those differ from the
// ones that a player bumps into. It returns nil for a plant.
func visibleShape(data *gamedata.Release, state gamedata.State) []cube.Box {
	name, shape := data.Block(state).Name, data.Shape(state)
	property := func(key string) string { return data.Property(state, key) }
	facing, faces := cube.ParseFace(property("facing"))
	switch {
	case name == "snow":
		layers, _ := strconv.Atoi(property("layers"))
		return []cube.Box{sixteenths(0, 0, 0, 16, 2*float64(layers), 16)}
	case strings.HasSuffix(name, "_fence"):
		return fence(property)
	case strings.HasSuffix(name, "_fence_gate"):
		return gate(facing, property("open") == "true")
	case len(shape) > 0:
		shape = slices.Clone(shape)
		for i := range shape {
			shape[i].Max.Y = min(shape[i].Max.Y, 1)
		}
		return shape
	case hasAnyWord(name, "torch", "lever", "button", "hook"):
		box := sixteenths(7, 0, 7, 9, 10, 9)
		if faces && property("face") != "floor" {
			box = box.Move(facing.Normal().Scale(-0.42).Add(cube.Vec{Y: 0.2}))
		}
		return []cube.Box{box}
	case hasAnyWord(name, "sign", "banner"):
		if !faces {
			return []cube.Box{sixteenths(7, 0, 7, 9, 8, 9), sixteenths(1, 8, 7, 15, 16, 9)}
		}
		board := sheet(facing.Opposite())
		board.Min.Y, board.Max.Y = 0.28, 0.78
		return []cube.Box{board}
	case hasAnyWord(name, "rail", "plate", "wire", "tripwire", "petal", "litter", "wildflower", "carpet", "frogspawn"):
		return []cube.Box{sixteenths(1, 0, 1, 15, 1, 15)}
	}
	// Vines and lichen cling to the sides that their properties name.
	for _, face := range cube.Faces {
		if property(face.String()) == "true" && name != "fire" {
			shape = append(slices.Clip(shape), sheet(face))
		}
	}
	if len(shape) == 0 {
		return nil
	}
	return shape
}

// sheet is a thin layer against one face of the block.
func sheet(face cube.Face) cube.Box {
	block := cube.Pos{}.Box()
	moved := block.Move(face.Normal().Scale(15.0 / 16))
	return cube.Box{Min: block.Nearest(moved.Min), Max: block.Nearest(moved.Max)}
}

// rails are the two bars from a fence's middle to one side.
func rails(side cube.Face) []cube.Box {
	out := side.Normal().Scale(7.0 / 16)
	return []cube.Box{sixteenths(7, 6, 7, 9, 9, 9).Sweep(out), sixteenths(7, 12, 7, 9, 15, 9).Sweep(out)}
}

func fence(property func(string) string) []cube.Box {
	boxes := []cube.Box{sixteenths(6, 0, 6, 10, 16, 10)}
	for _, side := range cube.Sides {
		if property(side.String()) == "true" {
			boxes = append(boxes, rails(side)...)
		}
	}
	return boxes
}

func gate(facing cube.Face, open bool) (boxes []cube.Box) {
	for _, side := range cube.Sides {
		if side == facing || side == facing.Opposite() {
			continue
		}
		boxes = append(boxes, sixteenths(7, 5, 7, 9, 16, 9).Move(side.Normal().Scale(7.0/16)))
		if !open {
			boxes = append(boxes, rails(side)...)
		}
	}
	return boxes
}
