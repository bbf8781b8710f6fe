package edit

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func FuzzMerge(f *testing.F) {
	small := func(block string) []byte {
		return bare(0, 0, `sections:[{Y:-4b,block_states:{palette:[`+block+`]}}],block_entities:[{x:1,y:-64,z:1}],
			Entities:[{Pos:[1d,-64d,1d],Passengers:[{}]}],Sections:{"-4":{Records:[{pos:[I;1,-64,1]}]}}`).NBT(f)
	}
	f.Add(small(`{Name:"stone"}`), small(`"sand"`))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		now, err := new(anvil.Decoder).Decode(home, first)
		then, thenErr := new(anvil.Decoder).Decode(home, second)
		if err != nil || thenErr != nil {
			return
		}
		inside, _ := splitEntities(now, corner)
		for _, built := range []nbt.Raw{
			nbt.RawList(filterEntities(inside, func(entity nbt.Raw) bool { return len(entity.Encoded())%2 == 0 })),
			mergePoints(rootOf(now), rootOf(then), corner, func(int) bool { return true }),
		} {
			if _, err := nbt.RawNamed(built.AppendNamed(nil)); built.Exists() {
				testkit.Check(t, err)
			}
		}
		merged, _, err := mergeBlocks(now, then, corner)
		if err != nil {
			return
		}
		// What cannot be read back is never written.
		if after, err := new(anvil.Decoder).Decode(home, merged.AppendNamed(nil)); err == nil {
			outside := cube.Pos{X: 9, Y: -64}
			want(t, "inside", after.Block(onGround).String(), then.Block(onGround).String())
			want(t, "outside", after.Block(outside).String(), now.Block(outside).String())
		}
	})
}
