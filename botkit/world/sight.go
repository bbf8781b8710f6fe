package world

import (
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Hides reports whether a state's shape blocks the view. Leaves do; water,
// glass, ice and plants do not.
func (v *View) Hides(state gamedata.State) bool {
	flags := v.release.Flags(state)
	switch {
	case flags.Has(gamedata.Opaque | gamedata.Lava | gamedata.Leaves):
		return true
	case flags.Has(gamedata.IsAir):
		return false
	}
	name := v.release.Block(state).Name
	if flags.Has(gamedata.Passable) {
		return name == "powder_snow" || name == "snow"
	}
	seeThrough := strings.Contains(name, "glass") || strings.HasSuffix(name, "_bars") ||
		name == "ice" || name == "frosted_ice" || name == "barrier"
	return !seeThrough
}

// Sees reports whether nothing hides the point from the eye.
func (v *View) Sees(eye, point cube.Vec) bool {
	_, hidden := v.Cast(eye, point, v.Hides)
	return !hidden
}

// SeesBox reports whether the middle, top or foot of a creature's box is in sight.
func (v *View) SeesBox(eye cube.Vec, box cube.Box) bool {
	middle, reach := box.Centre(), cube.Vec{Y: (box.Max.Y - box.Min.Y) * 0.45}
	return v.Sees(eye, middle) || v.Sees(eye, middle.Add(reach)) || v.Sees(eye, middle.Sub(reach))
}

// SeesBlock reports whether the block at pos, which may be air, is in sight.
func (v *View) SeesBlock(eye cube.Vec, pos cube.Pos) bool {
	_, ok := v.Aim(eye, pos, v.Hides)
	return ok && v.Loaded(pos)
}

// Aim finds a point on the block at pos that a line from the eye reaches before
// any other block that stops accepts. It tries the middle, then points near
// the corners, of each face that is turned to the eye.
func (v *View) Aim(eye cube.Vec, pos cube.Pos, stops func(gamedata.State) bool) (Hit, bool) {
	state := v.Block(pos)
	outline := v.Outline(state)
	bounds := outline[0]
	for _, box := range outline[1:] {
		bounds = bounds.Union(box)
	}
	bounds.Max.Y = min(bounds.Max.Y, 1) // a fence's collision box is taller than the fence
	bounds = bounds.Move(pos.Vec())
	if bounds.Distance(eye) == 0 {
		return Hit{Pos: pos, State: state, Face: cube.Up, Point: eye}, true
	}
	faces := make([]cube.Face, 0, 3)
	for _, face := range cube.Faces {
		point := pointOn(bounds, face, aimSpots[0])
		if eye.Sub(point).Dot(face.Normal()) <= 0 {
			continue
		}
		// Most blocks are buried, which takes no ray to tell.
		front := point.Add(face.Normal().Scale(1e-4)).Pos()
		if cover := v.Block(front); front == pos || !v.release.Flags(cover).Has(gamedata.Solid) || !stops(cover) {
			faces = append(faces, face)
		}
	}
	for _, spot := range aimSpots {
		for _, face := range faces {
			point, normal := pointOn(bounds, face, spot), face.Normal()
			// Ending just outside the face makes a neighbour that covers it count.
			if hit, blocked := v.Cast(eye, point.Add(normal.Scale(1e-4)), stops); !blocked || hit.Pos == pos {
				return Hit{Pos: pos, State: state, Face: face, Point: point}, true
			}
		}
	}
	return Hit{}, false
}

var aimSpots = [...][2]float64{{0.5, 0.5}, {0.1, 0.1}, {0.9, 0.9}, {0.1, 0.9}, {0.9, 0.1}}

// pointOn returns the point of a face at the given fractions of its two sides.
func pointOn(box cube.Box, face cube.Face, spot [2]float64) cube.Vec {
	outer := float64(face & 1)
	at := cube.Vec{X: outer, Y: spot[0], Z: spot[1]}
	switch face {
	case cube.Down, cube.Up:
		at = cube.Vec{X: spot[0], Y: outer, Z: spot[1]}
	case cube.North, cube.South:
		at = cube.Vec{X: spot[0], Y: spot[1], Z: outer}
	}
	return box.Min.Add(box.Max.Sub(box.Min).Times(at))
}
