package edit

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/anviltest"
)

var propertySeeds = flag.Int("seeds", 3, "worlds in the property test of a box")

// The four chunks round the origin lie in four regions.
var corners = []cube.ColumnPos{{X: -1, Z: -1}, {X: 0, Z: -1}, {X: -1, Z: 0}, {X: 0, Z: 0}}

// scatter saves random chunks, with things in every list. era tells its things from those of another call.
func (f *fixture) scatter(random *rand.Rand, era int, newPalette bool) {
	for i, pos := range corners {
		list := func(format string) string {
			var items []string
			for n := range random.IntN(12) {
				x, y, z := int(pos.X)*16+random.IntN(16), -64+random.IntN(16), int(pos.Z)*16+random.IntN(16)
				items = append(items, fmt.Sprintf(format, x, y, z, era*1000+i*100+n))
			}
			return "[" + strings.Join(items, ",") + "]"
		}
		kinds, method := []int{1, 2, 16, 17, 300}[random.IntN(5)], region.Compression(1+random.IntN(4))
		blocks := anviltest.Chunk{Pos: pos, Top: -49 + 16*random.IntN(2), NewPalette: newPalette, Block: func(cube.Pos) string {
			return blockNames[random.IntN(kinds)]
		}, Extra: fmt.Sprintf("{InhabitedTime:%dL,modded:{era:%[1]d},block_entities:%s,block_ticks:%s,fluid_ticks:%s}",
			era, list("{x:%d,y:%d,z:%d,n:%d}"), list("{x:%d,y:%d,z:%d,t:%d}"), list("{x:%d,y:%d,z:%d,t:%d}"))}
		f.putNBT("world/region", pos, method, blocks.NBT(f.t))
		f.putNBT("world/entities", pos, method, bare(pos.X, pos.Z, "Entities:"+list("{Pos:[%d.0d,%d.0d,%d.0d],UUID:[I;0,0,0,%d]}")).NBT(f.t))
		f.putNBT("world/poi", pos, method, bare(pos.X, pos.Z, `Sections:{"-4":{Valid:1b,Records:`+list("{pos:[I;%d,%d,%d],free_tickets:%d}")+"}}").NBT(f.t))
	}
}

var blockNames = func() (names []string) {
	for i := range 300 {
		names = append(names, fmt.Sprintf([]string{"mod:rock%d", "log[kind=k%d]"}[i%2], i))
	}
	return names
}()

// things returns all that a chunk's lists hold on one side of an area's edge.
func things(t *testing.T, chunks [3]*anvil.Chunk, area world.Area, inside bool) (found []string) {
	points, entities, blocks := tagOf(t, chunks[0]), tagOf(t, chunks[1]), tagOf(t, chunks[2])
	for i, list := range []nbt.Tag{points.Get("Sections", "-4", "Records"), entities.Get("Entities"), blocks.Get("block_entities"), blocks.Get("block_ticks"), blocks.Get("fluid_ticks")} {
		for item := range list.Items() {
			at := nbt.List(item.Get("x"), item.Get("y"), item.Get("z"))
			if i < 2 {
				at = item.Get([]string{"pos", "Pos"}[i])
			}
			if area.Contains(cube.Pos{X: int(at.Index(0).Int()), Y: int(at.Index(1).Int()), Z: int(at.Index(2).Int())}) == inside {
				found = append(found, fmt.Sprint(i, item))
			}
		}
	}
	slices.Sort(found)
	return found
}

func (f *fixture) readCorners() (all [4][3]*anvil.Chunk) {
	for i, pos := range corners {
		for k, folder := range folders {
			all[i][k] = f.chunk("world", folder, pos)
		}
	}
	return all
}

func TestInsideABoxIsTheBackupAndOutsideNothingChanges(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*propertySeeds) {
		f, random := newFixture(t), rand.New(rand.NewPCG(seed, 1))
		f.scatter(random, 1, seed%3 == 2)
		view, then := f.backUp(), f.readCorners()
		f.scatter(random, 2, seed%3 == 2)
		for range 2 {
			before, files := f.readCorners(), f.files()
			area := box(random.IntN(32)-16, random.IntN(16)-66, random.IntN(32)-16, random.IntN(40)-20, random.IntN(40)-64, random.IntN(40)-20)
			changes, differing := f.restore(view, area), 0
			now := f.files()
			for i, after := range f.readCorners() {
				where := fmt.Sprintf("seed %d, %v, chunk %v", seed, area, corners[i])
				for n := range 16 * 16 * 48 {
					at := cube.Pos{X: int(corners[i].X)*16 + n&15, Y: n>>8 - 64, Z: int(corners[i].Z)*16 + n>>4&15}
					wanted := before[i][2].Block(at)
					if area.Contains(at) && !wanted.Equal(then[i][2].Block(at)) {
						wanted, differing = then[i][2].Block(at), differing+1
					}
					if got := after[2].Block(at); !got.Equal(wanted) {
						t.Fatalf("%s: %v is %v, want %v", where, at, got, wanted)
					}
				}
				want(t, where+", inside", fmt.Sprint(things(t, after, area, true)), fmt.Sprint(things(t, then[i], area, true)))
				want(t, where+", outside", fmt.Sprint(things(t, after, area, false)), fmt.Sprint(things(t, before[i], area, false)))
				want(t, where+", unknown tags", tagOf(t, after[2]).Get("modded", "era").Int()+after[2].InhabitedTime, 4)
				_, isTouched := area.Intersect(world.ChunkArea(corners[i]))
				for k, folder := range folders {
					want(t, where+", compression", after[k].Stored.Compression, before[i][k].Stored.Compression)
					name := fmt.Sprintf("world/%s/%s", folder, region.Of(corners[i]).Name())
					want(t, where+", "+name+" is left alone", isTouched || now[name] == files[name], true)
				}
			}
			want(t, "blocks counted", changes.Blocks, differing)
			want(t, "files", len(now), len(files))
			want(t, "chunks that a second restore changes", f.restore(view, area).Chunks, 0)
		}
	}
}
