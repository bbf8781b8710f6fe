package render

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/scene"
)

func TestAHeadStartChangesNoRay(t *testing.T) {
	s, spawn := scene.Hills(t, 3, 48)
	s.DropColumn(spawn.Offset(20, 0, 0).Column())
	s.Fill(spawn.X-6, spawn.Y+6, spawn.Z-6, spawn.X+6, spawn.Y+7, spawn.Z+6, "cobweb")
	random := rand.New(rand.NewPCG(2, 2))
	rays, spared := 0, 0
	for range 60 {
		// Some eyes are under the ground or in water, and some outside the loaded land.
		eye := spawn.Floor().Add(cube.Vec{X: 140*random.Float64() - 70, Y: 40*random.Float64() - 8, Z: 60*random.Float64() - 30})
		rotation := cube.Rotation{Yaw: 360 * random.Float32(), Pitch: 180*random.Float32() - 90}
		l := newLens(Camera{Eye: eye, Rotation: rotation, Width: 30 + random.IntN(60), Height: 20 + random.IntN(30)})
		tracer := newTracer(Scene{World: s.View()}, &l)
		clear := newClearance(&l, &tracer.blocks)
		for i := range l.Width * l.Height {
			x, y := i%l.Width, i/l.Width
			whole := ray{origin: eye, direction: l.direction(x, y)}
			short := whole
			tracer.trace(&whole, &skips{})
			if tracer.trace(&short, clear.at(x, y)); short != whole {
				t.Fatalf("pixel (%d, %d) of %+v is %+v, want %+v", x, y, l.Camera, short, whole)
			}
			rays, spared = rays+1, spared+bit(float64(clear.at(x, y)[0]) > math.Min(whole.last.distance, Distance)/2)
		}
	}
	if spared < rays/3 {
		t.Errorf("only %d of %d rays were spared half their way", spared, rays)
	}
}
