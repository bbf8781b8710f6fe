package render

import (
	"encoding/binary"
	"image"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/scene"
)

func TestLeavingOutRaysChangesFewPixels(t *testing.T) {
	s, spawn := scene.Hills(t, 3, 48)
	_, farm := farm(t)
	hills := Camera{Eye: spawn.Floor().Add(cube.Vec{Y: 1.62}), Width: 640, Height: 360}
	for camera, shown := range map[Camera]Scene{hills: {World: s.View()}, gaze: farm} {
		draw := func(sparing bool) []uint8 {
			c := &canvas{lens: newLens(camera), depth: make([]float32, camera.Width*camera.Height)}
			tracer := newTracer(shown, &c.lens)
			c.Image, c.clearance = image.NewRGBA(image.Rect(0, 0, camera.Width, camera.Height)), newClearance(&c.lens, &tracer.blocks)
			p := c.newPainter(tracer, &tally{})
			p.sparing = sparing
			p.drawRows(0, camera.Height)
			return c.Image.Pix
		}
		full, spared, changed := draw(false), draw(true), 0
		for i := 0; i < len(full); i += 4 {
			changed += bit(packed(binary.LittleEndian.Uint32(full[i:])).gap(packed(binary.LittleEndian.Uint32(spared[i:]))) > 2*likeColours)
		}
		if pixels := len(full) / 4; changed > pixels/400 {
			t.Errorf("%d of %d pixels of %+v differ from those of their own rays", changed, pixels, camera)
		}
	}
}

func TestPackedColoursKeepTheirChannelsApart(t *testing.T) {
	a, b := rgb{300, 1, -5}.pack(), rgb{253, 255, 7}.pack()
	if mean, gap := a.mean(b), a.gap(b); mean != (rgb{254, 128, 3}).pack() || gap != 2+254+7 {
		t.Errorf("the mean is %08x and the gap %d", mean, gap)
	}
}
