package render

import (
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// pattern is a surface drawn by arithmetic on a grid of 16×16 texels.
type pattern uint8

const (
	speckled pattern = iota
	smooth
	turf
	bark
	boards
	bricks
	cobbles
	leafy
	veined // an ore
	pane
	door
	banded // a chest
	framed // a furnace
	worktop
	rungs
	blades
	stalks
	blossom
)

func choosePattern(name string, colour rgb) (pattern, rgb) {
	switch {
	case name == "grass_block", name == "podzol", name == "mycelium", name == "dirt_path":
		return turf, baseColour("dirt")
	case strings.HasSuffix(name, "_ore"):
		code, _ := findHue(minerals, name)
		return veined, hex(code)
	case isLog(name):
		code, _ := findHue(planks, name)
		return bark, hex(code)
	case hasAnyWord(name, "leave", "vine", "lichen", "azalea"):
		return leafy, colour
	case hasAnyWord(name, "glass", "ice") && !hasAnyWord(name, "packed", "blue_ice", "tinted"):
		return pane, colour
	case hasAnyWord(name, "door", "trapdoor"):
		return door, hex(0xbcdcec)
	case hasAnyWord(name, "chest", "barrel"):
		return banded, colour
	case hasAnyWord(name, "furnace", "smoker", "dispenser", "dropper"):
		return framed, colour
	case hasAnyWord(name, "table", "bookshelf"):
		return worktop, colour.times(0.55)
	case hasAnyWord(name, "ladder", "scaffolding", "bar", "spawner"):
		return rungs, colour
	case hasAnyWord(name, "brick", "tile"):
		return bricks, colour
	case hasAnyWord(name, "cobblestone", "cobbled", "gravel", "bedrock", "lava", "magma", "glowstone", "netherrack"):
		return cobbles, colour
	case hasAnyWord(name, "concrete", "wool", "terracotta", "smooth", "polished", "snow", "quartz", "block", "bed", "carpet"):
		return smooth, colour
	}
	if _, wooden := findHue(planks, name); wooden {
		return boards, colour
	}
	return speckled, colour
}

// noise returns a value from -1 to 1 that depends only on its arguments.
func noise(a, b int, seed uint32) float32 {
	h := (uint32(a)*0x9E3779B1 ^ uint32(b)*0x85EBCA77 ^ seed) * 0xC2B2AE3D
	h = (h ^ h>>15) * 0x27D4EB2F
	return float32(h>>24)*(1/127.5) - 1
}

// texel is a place on a face: u across and v up, from 0 to 15.
// With a fifth field the compiler would no longer keep it in registers.
type texel struct {
	u, v int
	face cube.Face
	seed uint32
}

func (t texel) onBorder() bool { return t.u == 0 || t.u == 15 || t.v == 0 || t.v == 15 }
func (t texel) upright() bool  { return t.face > cube.Up }

func between(value, low, high int) bool { return low <= value && value <= high }

func darkIf(condition bool, by float32) float32 {
	if condition {
		return -by
	}
	return 0
}

// paint returns the colour of a texel and how much it covers what is behind it.
// detail falls from 1 to 0 with distance, as fine patterns would only flicker there.
func (l *look) paint(t texel, detail float32) (colour rgb, cover float32) {
	if l.front != noFront && l.marks(t) {
		return l.frontColour, 1
	}
	colour, shade := l.colour, noise(t.u>>1, t.v>>1, t.seed)*0.05
	switch l.pattern {
	case smooth:
		shade = shade*0.4 + darkIf(t.onBorder(), 0.05)
	case turf:
		if t.face == cube.Down || t.upright() && t.v < 12+int(noise(t.u>>1, 0, t.seed)*1.6) {
			colour = l.accent
		}
	case bark:
		colour, shade = l.paintLog(t)
	case boards:
		shade = noise(t.u>>3, t.v>>2, t.seed)*0.06 + darkIf(t.v&3 == 0 || (t.u+t.v>>2*5)&15 == 0, 0.22)
	case bricks:
		shade += darkIf(t.v&3 == 0 || (t.u+t.v&4)&7 == 0, 0.25)
	case cobbles:
		shade += noise((t.u+t.v>>2*2)>>2, t.v>>2, t.seed) * 0.17
	case leafy:
		shade = shade*4 + darkIf(noise(t.u, t.v, t.seed) > 0.6, 0.25)
	case veined:
		if !t.onBorder() && noise((t.u+1)/3, t.v>>1, 5) > 0.35 {
			colour = l.accent
		}
	case pane:
		if !t.onBorder() {
			return colour, 0.22 - darkIf(t.u == t.v-3 && between(t.u, 4, 9), 0.4)
		}
	case rungs:
		if t.u > 2 && t.u < 13 && t.v&3 != 1 {
			return colour, 0
		}
	case door, banded, framed, worktop:
		colour, shade = l.paintFitting(t)
	case blades, stalks, blossom:
		return l.paintPlant(t)
	}
	return colour.times(1 + shade*detail), 1
}

func (l *look) paintLog(t texel) (rgb, float32) {
	if t.face|1 == l.axis && !t.onBorder() {
		ring := max(t.u-8, 7-t.u, t.v-8, 7-t.v)
		return l.accent, darkIf(ring&1 == 1, 0.15)
	}
	if l.axis != cube.Up && (t.upright() || l.axis == cube.East) {
		t.u, t.v = t.v, t.u
	}
	return l.colour, noise(t.u>>1, t.v>>3, t.seed) * 0.22
}

func (l *look) paintFitting(t texel) (rgb, float32) {
	switch l.pattern {
	case door:
		// Darker than the same wood's planks, so that it stands out from a wall of them.
		panel := between(t.u, 3, 6) || between(t.u, 9, 12)
		switch {
		case l.upper && panel && between(t.v, 5, 12) && t.v != 9:
			return l.accent, 0
		case l.upper && between(t.u, 12, 14) && between(t.v, 0, 1):
			return hex(0xf0d060), 0
		}
		sunk := !l.upper && panel && between(t.v, 3, 12)
		return l.colour.times(0.72), darkIf(t.u == 0 || t.u == 15, 0.5) + darkIf(sunk, 0.25)
	case banded:
		return l.colour, darkIf(t.u < 2 || t.u > 13 || t.upright() && (t.v == 9 || t.v == 0), 0.5)
	case worktop:
		if t.u%5 == 0 || t.v%5 == 0 {
			return l.accent, 0
		}
	}
	return l.colour, darkIf(t.onBorder(), 0.45)
}

func (l *look) paintPlant(t texel) (rgb, float32) {
	shaded := l.colour.times(1 + 0.15*noise(t.u, 1, t.seed))
	switch {
	case l.pattern == stalks && t.u&3 == 1:
		return shaded, 1
	case l.pattern == blades && t.u&1 == 1 && between(t.u, 2, 13) && float32(t.v) < 10+6*noise(t.u, 0, t.seed):
		return shaded, 1
	case l.pattern == blossom && between(t.u, 6, 9) && t.v > 9:
		return l.colour, 1
	case l.pattern == blossom && t.u == 8:
		return l.accent, 1
	}
	return shaded, 0
}
