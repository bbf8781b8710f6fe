// Package render draws a world as a player or a map would show it. All colours,
// patterns and models are made up here; it holds nothing of the game's art.
package render

import (
	"context"
	"image"
	"math"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/internal/safe"
)

// Scene is what there is to draw.
type Scene struct {
	World    *world.View
	Entities []Entity
	Sky      Sky
}

// Entity is a creature or a thing.
type Entity struct {
	// Kind is its name in the entity registry, and Label the text shown over it.
	Kind, Label string
	Box         cube.Box
	Yaw         float32
}

// Camera is a point of view with the size of its picture, in pixels.
type Camera struct {
	Eye           cube.Vec
	Rotation      cube.Rotation
	Width, Height int
}

// Picture is an image with an account of what shows in it.
type Picture struct {
	Image *image.RGBA
	// Blocks has an entry for each kind of block that shows, the most plentiful first.
	Blocks []Showing
	// Entities holds the indices in the scene of those that show.
	Entities []int
	// Target is the block under the crosshair, if there is one.
	Target *world.Hit
	// TargetLight is the light that falls on it.
	TargetLight Light
}

const (
	// halfView is the tangent of half of the game's usual 70 degrees from top to bottom.
	halfView = 0.7002
	// bandRows is how many rows a worker draws at a time. It is even.
	bandRows = 24
	// mostWorkers leaves the other cores to the game server.
	mostWorkers = 4
)

// lens turns pixels into directions and back.
type lens struct {
	Camera
	forward, right, up cube.Vec
	// focus is the distance from the eye to the picture, in pixels.
	focus float64
}

func newLens(camera Camera) lens {
	l := lens{Camera: camera, forward: camera.Rotation.Direction(), focus: float64(camera.Height) / 2 / halfView}
	l.right = cube.Rotation{Yaw: camera.Rotation.Yaw + 90}.Direction()
	l.up = cube.Rotation{Yaw: camera.Rotation.Yaw, Pitch: camera.Rotation.Pitch - 90}.Direction()
	return l
}

func (l *lens) direction(x, y int) cube.Vec {
	across, down := float64(x-l.Width/2), float64(y-l.Height/2)
	// The three axes are at right angles, so the length need not wait for the sum.
	scale := 1 / math.Sqrt(l.focus*l.focus+across*across+down*down)
	return l.forward.Scale(l.focus).Add(l.right.Scale(across)).Sub(l.up.Scale(down)).Scale(scale)
}

// project returns the pixel of a point, and false if it is not in front of the eye.
func (l *lens) project(point cube.Vec) (image.Point, bool) {
	line := point.Sub(l.Eye)
	scale := l.focus / line.Dot(l.forward)
	return image.Pt(l.Width/2+int(line.Dot(l.right)*scale), l.Height/2-int(line.Dot(l.up)*scale)), scale > 0 && scale < 1e5
}

// canvas is a picture being drawn. Workers share it, each with rows of its own.
type canvas struct {
	lens
	Picture
	// depth holds the distance to what each pixel shows.
	depth     []float32
	clearance *clearance
}

// Eyes draws the scene from a camera, and shows nothing that is hidden from it.
func Eyes(ctx context.Context, scene Scene, camera Camera) (*Picture, error) {
	c := &canvas{lens: newLens(camera), depth: make([]float32, camera.Width*camera.Height)}
	c.Image = image.NewRGBA(image.Rect(0, 0, camera.Width, camera.Height))
	// With every core drawing, other calls and the bots' ticks would wait for the scheduler.
	tallies := make([]tally, min(max(runtime.GOMAXPROCS(0)-1, 1), mostWorkers))
	first := newTracer(scene, &c.lens)
	c.clearance = newClearance(&c.lens, &first.blocks)
	var nextRow atomic.Int64
	var workers errgroup.Group
	for i := range tallies {
		workers.Go(func() error {
			return safe.Call("drawing", func() error {
				t := first
				if i > 0 {
					t = newTracer(scene, &c.lens)
				}
				p := c.newPainter(t, &tallies[i])
				for ctx.Err() == nil {
					top := int(nextRow.Add(bandRows)) - bandRows
					if top >= camera.Height {
						return nil
					}
					p.drawRows(top, min(top+bandRows, camera.Height))
					// What the scheduler queued behind this worker would otherwise wait out a time slice of 10 ms.
					runtime.Gosched()
				}
				return context.Cause(ctx)
			})
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	c.Blocks = summarise(scene.World.Release(), tallies, len(c.depth))
	c.findTarget(first)
	c.drawEntities(scene, first)
	c.drawCrosshair()
	return &c.Picture, nil
}

// ceilingNear returns a height above which all is air within sight of the eye.
func ceilingNear(view *world.View, eye cube.Vec) int {
	levels := 0
	for pos, column := range view.Columns() {
		if math.Hypot(float64(pos.X)*16+8-eye.X, float64(pos.Z)*16+8-eye.Z) > Distance+12 {
			continue
		}
		for level := len(column); level > levels; level-- {
			if !slices.Equal(column[level-1].Palette(), []gamedata.State{gamedata.Air}) {
				levels = level
			}
		}
	}
	return view.MinY() + 16*levels - 1
}

func (c *canvas) drawCrosshair() {
	for step := -6; step <= 6; step++ {
		for _, at := range [2]image.Point{{step, 0}, {0, step}} {
			if at = at.Add(image.Pt(c.Width/2, c.Height/2)); step != 0 && at.In(c.Image.Rect) {
				// Inverting would vanish on mid-grey, which stone is.
				mark := hex(0xffffff)
				if c.Image.RGBAAt(at.X, at.Y).G > 170 {
					mark = hex(0x202020)
				}
				mark.put(c.Image.Pix[c.Image.PixOffset(at.X, at.Y):])
			}
		}
	}
}
