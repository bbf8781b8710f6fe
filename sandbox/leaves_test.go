package sandbox_test

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

func TestLeavesDecayOnceTheirTreeIsGone(t *testing.T) {
	c := play(t)
	leaves := func(y int) (count int) {
		for x := 5; x < 15; x++ {
			if strings.HasPrefix(c.server.Block(cube.Pos{X: x, Y: y}), "oak_leaves") {
				count++
			}
		}
		return count
	}
	wait := func(ticks int) {
		for range ticks / 20 {
			c.run("sandbox food Tester 20")
			c.step(20)
		}
	}
	c.run("setblock 4 -55 0 oak_log")
	c.run("fill 5 -55 0 14 -55 0 oak_leaves")
	c.run("fill 5 -52 0 14 -52 0 oak_leaves[persistent=true]")
	if wait(12_000); leaves(-55) != 6 {
		t.Errorf("%d leaves hang on a log, which holds 6 in a row", leaves(-55))
	}
	c.run("setblock 4 -55 0 air")
	if wait(40); leaves(-55) < 5 {
		t.Errorf("%d of 6 leaves are left after two seconds", leaves(-55))
	}
	if wait(12_000); leaves(-55) != 0 || leaves(-52) != 10 {
		t.Errorf("%d grown and %d placed leaves are left", leaves(-55), leaves(-52))
	}
}
