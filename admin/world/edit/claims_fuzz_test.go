package edit

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
)

// FuzzClaims reads a claim between a point in the world and any other, followed by any text.
// The point's chunk is spared, or else the file is named as unreadable.
func FuzzClaims(f *testing.F) {
	world := newFixture(f)
	world.strip("world")
	dimension := world.planPrune("").dimension
	f.Add(true, "-510", "40", "")
	f.Add(true, "1e30", "-.inf", "  other: {points: [{x: 1, z: 2}]}")
	f.Add(true, ".nan", "0", "")
	f.Add(false, "9223372036854775807", "-9223372036854775808", "Owner: x")
	f.Fuzz(func(t *testing.T, isWorldGuard bool, x, z, more string) {
		if !isNumberLike(x) || !isNumberLike(z) {
			return // They could close the claim's braces, and make it another claim.
		}
		name, text := griefPreventionDir+"/1.yml", "Lesser Boundary Corner: world;-500;0;-40\nGreater Boundary Corner: world;%s;64;%s\n#\n%s"
		if isWorldGuard {
			name, text = worldGuardDir+"/world/regions.yml", "regions:\n  home: {min: {x: -500, z: -40}, max: {x: %s, z: %s}}\n%s"
		}
		chunk := cube.Pos{X: -500, Z: -40}.Column()
		s := &surveyed{pos: region.Of(chunk)}
		s.chunks[region.Index(chunk)] = removable
		p := &PrunePlan{dimension: dimension, regions: []*surveyed{s}, byPos: map[region.Pos]*surveyed{s.pos: s}}
		p.spareClaims(fstest.MapFS{name: {Data: fmt.Appendf(nil, text, x, z, more)}})
		if s.chunks[region.Index(chunk)] != Protected && len(p.Unreadable) == 0 {
			t.Errorf("the claim to %s, %s is neither spared nor named", x, z)
		}
	})
}

func isNumberLike(text string) bool {
	for _, c := range text {
		if (c < '0' || c > '9') && (c < 'a' || c > 'z') && c != '-' && c != '.' && c != '+' {
			return false
		}
	}
	return true
}
