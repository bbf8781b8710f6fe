package sandbox_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox"
)

// BenchmarkWalkers times a tick in which every player, in sight of all others, takes a step.
func BenchmarkWalkers(b *testing.B) {
	for _, count := range []int{10, 100} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s := serve(b, sandbox.Config{}, "max-players=100", "view-distance=6")
			var walkers []*client
			for i := range count {
				walkers = append(walkers, enter(b, s, fmt.Sprint("Walker", i)))
			}
			for _, c := range walkers {
				c.listen()
			}
			for tick := 0; b.Loop(); tick++ {
				b.StopTimer()
				for i, c := range walkers {
					c.listen()
					c.forget()
					along := cube.Rotation{Yaw: float32(i)}.Direction().Scale(40 * math.Sin(float64(tick)/200))
					c.send(&proto.MovePlayer{HasPos: true, Pos: at(0, 0, 0).Floor().Add(along), OnGround: true}, &proto.ClientTickEnd{})
				}
				b.StartTimer()
				s.Step()
			}
			walkers[0].wantFaults()
		})
	}
}

// BenchmarkJoin times a first login, up to the last column of a view distance of 10.
func BenchmarkJoin(b *testing.B) {
	for seed := int64(0); b.Loop(); seed++ {
		s := serve(b, sandbox.Config{Seed: seed}, "level-type=normal", "view-distance=10", "network-compression-threshold=256")
		options := dialOptions(s, "Tester")
		options.ViewDistance = 10
		c := connect(b, s, options)
		c.step(15)
		b.ReportMetric(float64(len(heard[*proto.LevelChunk](c))), "columns")
		s.Close()
	}
}
