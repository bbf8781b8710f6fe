package anvil_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestLayouts(t *testing.T) {
	for layout, dirs := range map[string]map[string]string{
		"to 1.21": {"overworld": "w", "the_nether": "w/DIM-1", "the_end": "w/DIM1", "pack:moon/far": "w/dimensions/pack/moon/far"},
		"26.1":    {"overworld": "w/dimensions/minecraft/overworld", "the_end": "w/dimensions/minecraft/the_end", "pack:data": "w/dimensions/pack/data"},
		"Bukkit":  {"overworld": "w", "the_nether": "w_nether/DIM-1", "the_end": "w_the_end/DIM1"},
		"Spigot":  {"overworld": "w/dimensions/minecraft/overworld", "the_nether": "w_nether/dimensions/minecraft/the_nether"},
	} {
		root := t.TempDir()
		testkit.WriteFiles(t, root, map[string]string{"other/region/r.0.0.mca": "", "w/dimensions/notes.txt": ""})
		for _, dir := range dirs {
			testkit.WriteFiles(t, root, map[string]string{dir + "/region/r.0.0.mca": ""})
		}
		w, err := anvil.OpenDir(filepath.Join(root, "w") + string(filepath.Separator))
		testkit.Check(t, err)
		found := map[string]string{}
		for _, d := range w.Dimensions {
			found[d.Name] = d.Dir
		}
		want(t, layout, found, dirs)
		want(t, "the first", w.Dimensions[0].Name, anvil.Overworld)
	}
	if _, err := anvil.OpenDir(t.TempDir()); !errors.Is(err, anvil.ErrNoWorld) {
		t.Errorf("an empty folder: %v", err)
	}
}

func TestOfTwoCopiesTheLaterCounts(t *testing.T) {
	for _, dirs := range [][2]string{{"w/DIM-1", "w_nether/DIM-1"}, {"w_nether/DIM-1", "w/DIM-1"}} {
		w, err := anvil.Open(fstest.MapFS{
			dirs[0] + "/region/r.0.0.mca": {Data: []byte{1}, ModTime: time.Unix(2000, 0)},
			dirs[1] + "/region/r.0.0.mca": {Data: []byte{1}, ModTime: time.Unix(1000, 0)},
		}, "w")
		testkit.Check(t, err)
		want(t, "used and superseded", [2]string{w.Dimension("minecraft:the_nether").Dir, w.Superseded[0].Dir}, dirs)
	}
}

func TestLevel(t *testing.T) {
	old, recent := anviltest.Level(t, `{SpawnX:1,SpawnY:2,SpawnZ:-3}`), anviltest.Level(t, `{spawn:{pos:[I;1,2,-3],dimension:"minecraft:the_end"}}`)
	read := func(files map[string]string) (anvil.Level, error) {
		dir := t.TempDir()
		testkit.WriteFiles(t, dir, files)
		return (&anvil.World{FS: os.DirFS(dir), Dir: "."}).Level()
	}
	for dimension, files := range map[string]map[string]string{"overworld": {"level.dat": "", "level.dat_old": old}, "the_end": {"level.dat": recent, "level.dat_old": old}} {
		level, err := read(files)
		testkit.Check(t, err)
		want(t, "spawn", level.Spawn, cube.Pos{X: 1, Y: 2, Z: -3})
		want(t, "dimension", level.SpawnDimension, dimension)
	}
	if _, err := read(nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("without level.dat: %v", err)
	}
	_, err := read(map[string]string{"level.dat/inside": ""})
	testkit.Fails(t, err, "not a regular file")
}

func TestReadingGoesOnAfterDamage(t *testing.T) {
	at := func(x int32) anviltest.Chunk { return anviltest.Chunk{Pos: cube.ColumnPos{X: x, Z: -1}} }
	files := anviltest.Files(t, "region", at(0), at(1), at(2), at(64))
	damaged := []byte(files["region/r.0.-1.mca"])
	damaged[3*region.SectorBytes+20]++
	maps.Copy(files, map[string]string{"region/r.0.-1.mca": string(damaged), "region/r.1.-1.mca": "short", "region/r.3.-1.mca": "", "region/r.0.-1.mca.bak": "x"})
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, files)
	w, err := anvil.OpenDir(dir)
	testkit.Check(t, err)
	var (
		read     []int32
		failures []error
	)
	for chunk, err := range w.Dimensions[0].Chunks(anvil.Blocks) {
		if err != nil {
			failures = append(failures, err)
		} else {
			read = append(read, chunk.Pos.X)
		}
	}
	want(t, "read", read, []int32{0, 2, 64})
	want(t, "failures", len(failures), 2)
	testkit.Fails(t, errors.Join(failures...), "chunk 1, -1 (blocks from 16, -16)", "r.1.-1.mca: the region's header is cut short")
	for _, x := range []int32{3, 96, 500} {
		if _, err := w.Dimensions[0].Chunk(new(anvil.Decoder), anvil.Blocks, at(x).Pos); !errors.Is(err, region.ErrAbsent) {
			t.Errorf("chunk %d: %v", x, err)
		}
	}
}
