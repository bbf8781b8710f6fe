package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/test/scene"
)

// The game weakens the push of each block until it has met a depth of 0.4, and it goes through
// them from west to east. So of the blocks around the feet, only the western ones are weakened.
func TestACurrentIsSummedInTheGamesOrder(t *testing.T) {
	s := scene.Flat(t)
	for x := range 6 {
		s.Fill(x, 0, -2, x, 5, 2, fmt.Sprintf("water[level=%d]", x))
	}
	body := physics.NewBody(cube.Vec{X: 3, Y: 1.9, Z: 0.5})
	body.Tick(s.View(), physics.Input{})
	const blocks, feetDepth = 2 * 3, 0.1
	if got, want := body.Pos.X-3, 0.014*(blocks-1+feetDepth)/blocks; math.Abs(got-want) > 1e-5 {
		t.Errorf("the current moves the body by %.5f, want %.5f", got, want)
	}
}
