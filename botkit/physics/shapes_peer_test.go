//go:build peers

package physics_test

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestShapesAreThoseThatPrismarineReadsFromMinecraftData(t *testing.T) {
	for protocol := 767; protocol <= 775; protocol++ {
		data, err := gamedata.ByProtocol(protocol)
		testkit.Check(t, err)
		var theirs [][][6]float64
		testkit.AskPeer(t, "block-shapes.js", map[string]int{"protocol": protocol, "states": data.States()}, &theirs)
		if len(theirs) != data.States() {
			t.Fatalf("%d: %d shapes for %d states", protocol, len(theirs), data.States())
		}
		for id, shape := range theirs {
			if state := gamedata.State(id); !sameSpace(data.Shape(state), shape) {
				t.Fatalf("%d: %s is %v, not %v", protocol, data.Describe(state), data.Shape(state), shape)
			}
		}
	}
}
