package render

import (
	"cmp"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// part is one box of a model that stands at the origin and faces south.
type part struct {
	box    cube.Box
	colour uint32
	// patches, unless 0, is a second colour in blotches.
	patches uint32
}

// model is in sixteenths of a block while it is being put together.
type model []part

// box adds a part that is centred from side to side.
func (m model) box(width, bottom, top, back, front float64, colour uint32) model {
	return append(m, part{box: sixteenths(-width/2, bottom, back, width/2, top, front), colour: colour})
}

// pair adds a part and its mirror image.
func (m model) pair(inner, outer, bottom, top, back, front float64, colour uint32) model {
	return append(m,
		part{box: sixteenths(inner, bottom, back, outer, top, front), colour: colour},
		part{box: sixteenths(-outer, bottom, back, -inner, top, front), colour: colour})
}

const eyeColour = 0x101010

// quadruped is four legs, a body and a head.
type quadruped struct {
	legs, girth, length, head float64
	coat, patches, muzzle     uint32
}

func (b quadruped) model() model {
	half, back := b.length/2, b.legs+b.girth*0.85
	face := half + b.head*0.75
	m := model{}.box(b.girth, b.legs, back, -half, half, b.coat).box(b.head, back-b.head*0.7, back+b.head*0.3, half-1, face, b.coat)
	m[0].patches = b.patches
	for _, z := range [2]float64{-half, half - 4} {
		m = m.pair(b.girth/2-4, b.girth/2, 1.5, b.legs, z, z+4, b.coat).pair(b.girth/2-4, b.girth/2, 0, 1.5, z, z+4, 0x383028)
	}
	return m.box(b.head*0.65, back-b.head*0.7, back-b.head*0.3, face, face+1, b.muzzle).
		pair(b.head*0.25, b.head*0.5+0.1, back-b.head*0.15, back+b.head*0.05, face-1, face+0.1, eyeColour)
}

func cow(coat uint32) model {
	return quadruped{12, 12, 19, 8, coat, 0xf2f0ea, 0xd8b0a8}.model().
		box(2, 20, 24.7, 14, 15.1, 0xf2f0ea).   // the blaze
		pair(4, 5, 23, 27, 11, 12.5, 0xdcd8c8). // horns
		box(4, 10, 12, -7, -2, 0xeca8a8).
		box(1, 11, 21, -10, -9, coat)
}

func person(skin, shirt, trousers uint32, armsOut bool) model {
	m := model{}.pair(0.1, 4, 0, 11, -2, 2, trousers).box(8, 11, 22, -2, 2, shirt).box(7.5, 22, 29.5, -3.75, 3.75, skin).
		pair(1, 3, 25, 26.2, 3, 3.85, eyeColour)
	if armsOut {
		return m.pair(4, 7.5, 18, 22, -2, 10, skin)
	}
	return m.pair(4, 7.5, 17, 22, -2, 2, shirt).pair(4, 7.5, 11, 17, -2, 2, skin)
}

// figure returns the model of a creature of normal size, or nil if it has none of its own.
func figure(kind string) model {
	switch kind {
	case "cow":
		return cow(0x54392a)
	case "mooshroom":
		return cow(0xa81c18)
	case "pig":
		return quadruped{6, 10, 16, 8, 0xf0a4a0, 0, 0xd87c80}.model()
	case "sheep":
		return quadruped{10, 11, 17, 6, 0xecece8, 0, 0xc8a890}.model()
	case "horse", "donkey", "mule", "llama", "trader_llama", "camel", "goat", "polar_bear", "panda", "wolf", "fox", "cat", "ocelot":
		code, _ := findHue(coats, kind)
		return quadruped{11, 10, 21, 7, cmp.Or(code, 0x94683c), 0, 0x484038}.model()
	case "chicken":
		return model{}.pair(0.5, 1.5, 0, 4, -0.5, 0.5, 0xe0b030).box(7, 4, 9, -4, 4, 0xf6f6f6).box(4, 8, 13, 2, 5, 0xf6f6f6).
			box(3, 10, 11.5, 5, 7, 0xe0b030).box(2, 8, 10, 5, 6, 0xd82020)
	case "player":
		return person(0xc89870, 0x20a8b0, 0x3c3c98, false).box(7.7, 27.5, 29.7, -3.85, 3.85, 0x40280c)
	case "zombie", "husk", "drowned", "zombie_villager", "zombified_piglin":
		return person(0x588844, 0x208890, 0x403890, true)
	case "skeleton", "stray", "bogged":
		return person(0xd0d0cc, 0xb0b0ac, 0xc0c0bc, true)
	case "villager", "wandering_trader", "witch", "pillager", "vindicator", "evoker", "piglin":
		return person(0xbc8c70, 0x6c4c3c, 0x543c30, false).box(2, 22, 25, 3.75, 5.5, 0xa07458)
	case "enderman", "wither_skeleton":
		return person(0x202024, 0x18181c, 0x18181c, false)
	case "creeper":
		m := model{}.box(8, 6, 18, -2, 2, 0x50b048).box(8, 18, 26, -4, 4, 0x50b048)
		m[0].patches = 0x2c7c2c
		return m.box(8, 0, 6, 2, 6, 0x409040).box(8, 0, 6, -6, -2, 0x409040).
			pair(1, 3, 22, 24, 4, 4.1, eyeColour).box(3, 18.5, 22, 4, 4.1, eyeColour)
	case "spider", "cave_spider":
		m := model{}.box(10, 4, 12, -12, 0, 0x38302c).box(8, 4, 11, 0, 9, 0x443a34).pair(1, 3, 8, 9.5, 9, 9.1, 0xe01818)
		for z := -4.0; z < 8; z += 3 {
			m = m.pair(4, 14, 6, 7.5, z, z+1.5, 0x302824).pair(13, 14.5, 0, 6, z, z+1.5, 0x302824)
		}
		return m
	}
	return nil
}

var coats = []hue{{"polar", 0xf0f0f0}, {"goat", 0xe8e4dc}, {"panda", 0xdcdcdc}, {"wolf", 0xc8c4c0}, {"fox", 0xe07c24}, {"camel", 0xd8a858}}

// modelOf fits a figure to the entity's height, or else fills its box.
func modelOf(entity Entity) (m model, bounds cube.Box) {
	size := entity.Box.Max.Sub(entity.Box.Min)
	if m = figure(entity.Kind); m == nil {
		box := cube.Standing(cube.Vec{}, size.X, size.Y)
		return model{{box: box, colour: madeUpCode(entity.Kind)}}, box
	}
	for _, p := range m {
		bounds = bounds.Union(p.box)
	}
	// Heads and horns stand a little above the box that the game collides with.
	scale := 1.08 * size.Y / bounds.Max.Y
	for i := range m {
		m[i].box = cube.Box{Min: m[i].box.Min.Scale(scale), Max: m[i].box.Max.Scale(scale)}
	}
	return m, cube.Box{Min: bounds.Min.Scale(scale), Max: bounds.Max.Scale(scale)}
}
