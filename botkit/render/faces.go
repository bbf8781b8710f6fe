package render

import "github.com/mcsteward/mcsteward/botkit/cube"

var (
	faceLight = [6]float32{cube.Down: 0.55, cube.Up: 1, cube.North: 0.8, cube.South: 0.86, cube.West: 0.66, cube.East: 0.72}
	// faceAxes gives the faces towards which u and v grow.
	faceAxes = [3][2]cube.Face{{cube.East, cube.South}, {cube.East, cube.Up}, {cube.South, cube.Up}}
)

// faceCache holds what the pixels of a block's face have in common, for the faces met lately.
type faceCache [512]litFace

type litFace struct {
	look  *look
	pos   cube.Pos
	face  cube.Face
	light rgb
	// asked has a bit for each edge, by the face that it lies towards, that has been looked at.
	// shaded has it too if another block stands on that edge.
	asked, shaded uint8
}

// lightOn returns the factors by which light scales the colour at u and v of a face.
// It is darker towards the edges at which another block stands on it.
func (t *tracer) lightOn(s *sight, u, v float64) rgb {
	f := &t.faces[uint(s.pos.X*6+s.pos.Y*173+s.pos.Z*107+int(s.face))%uint(len(t.faces))]
	if f.pos != s.pos || f.face != s.face || f.look != s.look {
		*f = litFace{look: s.look, pos: s.pos, face: s.face, light: t.light.shade(t.light.litFrom(*s), &t.sky).times(faceLight[s.face])}
	}
	if s.look.form != whole || s.distance > Distance/2 {
		return f.light
	}
	axes := &faceAxes[s.face>>1]
	return f.light.times(t.edgeShade(f, axes[0], u) * t.edgeShade(f, axes[1], v))
}

// edgeShade is for a point at that share of the way towards one edge of a face.
func (t *tracer) edgeShade(f *litFace, towards cube.Face, at float64) float32 {
	const reach, depth = 0.4, 0.75
	if at < 0.5 {
		towards = towards.Opposite()
	} else {
		at = 1 - at
	}
	edge := uint8(1) << towards
	if f.asked&edge == 0 {
		if f.asked |= edge; t.casts(f.pos.Side(f.face).Side(towards)) {
			f.shaded |= edge
		}
	}
	if f.shaded&edge == 0 || at >= reach {
		return 1
	}
	return 1 - float32(reach-at)*depth
}
