package diagnose

import (
	"strings"
	"testing"
)

func TestExplainerTellsKindsOfWork(t *testing.T) {
	const lookUp = "server.level.ServerChunkCache.getChunk "
	for short, want := range map[string]string{
		lookUp + "world.entity.Entity.move server.level.ServerLevel.tickNonPassenger":                         "ticking entities",
		"jdk.internal.misc.Unsafe.park " + lookUp + "server.level.ServerLevel.tickNonPassenger":               "loading or generating chunks",
		"world.level.levelgen.NoiseChunk.fill":                                                                "loading or generating chunks",
		lookUp + "world.level.block.entity.HopperBlockEntity.suckInItems world.level.Level.tickBlockEntities": "running hoppers",
		"world.level.block.entity.AbstractFurnaceBlockEntity.serverTick world.level.Level.tickBlockEntities":  "ticking block entities",
		"Shop.jar//org.example.Prices.load world.level.block.entity.HopperBlockEntity.tryMoveItems":           "in the code of Shop.jar (Prices.load), running hoppers",
	} {
		var frames []string
		for name := range strings.FieldsSeq(short) {
			if strings.HasPrefix(name, "server.") || strings.HasPrefix(name, "world.") {
				name = "net.minecraft." + name
			}
			frames = append(frames, name+"()")
		}
		if got := Explainer(nil)(frames).String(); got != want {
			t.Errorf("got %q for %s", got, short)
		}
	}
}
