package world

import (
	"bytes"
	"os"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzTileAddress asks for any tile that the page may. Its picture shows land if, and only if, the one chunk is in it.
func FuzzTileAddress(f *testing.F) {
	f.Add(uint8(0), int32(-1), int32(0))
	f.Add(uint8(3), int32(0), int32(0))
	f.Add(uint8(16), int32(65536), int32(-65536))
	f.Add(uint8(16), int32(-1), int32(0))
	f.Fuzz(func(t *testing.T, steps uint8, x, z int32) {
		request := TileRequest{Zoom: -int(steps % (1 - MinZoom)), X: int(x % 65537), Z: int(z % 65537)}
		_, picture := newFixture(t, plain(-1, 0, "grass_block", "")).tile(request)
		hasLand := false
		for at := range picture.Bounds().Dx() { // The chunk touches the top edge.
			_, _, _, alpha := picture.At(at, 0).RGBA()
			hasLand = hasLand || alpha > 0
		}
		if hasLand != (request.X == -1 && request.Z == 0) {
			t.Errorf("%+v shows land: %t", request, hasLand)
		}
	})
}

// FuzzDamagedSheet overwrites and cuts the cache's file of a region. The tile stays the same.
func FuzzDamagedSheet(f *testing.F) {
	f.Add(uint16(0), []byte("x"), false)
	f.Add(uint16(40), []byte{0xff, 0}, false)
	f.Add(uint16(20), []byte{}, true)
	f.Fuzz(func(t *testing.T, at uint16, damage []byte, cut bool) {
		world := newFixture(t, plain(0, 0, "grass_block", ""))
		sound, _ := world.tile(TileRequest{})
		save := world.save()
		name := world.sheets.path((&scan{save: save, area: Everywhere}).list(save.Dimensions, anvil.Blocks)[0], fineSheet)
		kept := []byte(testkit.ReadFile(t, name))
		start := int(at) % len(kept)
		if copy(kept[start:], damage); cut {
			kept = kept[:start]
		}
		testkit.Check(t, os.WriteFile(name, kept, 0o600))
		if again, _ := world.tile(TileRequest{}); !bytes.Equal(again.Image, sound.Image) {
			t.Error("the damage shows in the tile")
		}
	})
}
