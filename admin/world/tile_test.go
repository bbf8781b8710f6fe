package world

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// fixture is a server folder whose server runs, so that on two cores one worker reads.
type fixture struct {
	*Reader
	t   *testing.T
	dir string
}

func newFixture(t *testing.T, chunks ...anviltest.Chunk) *fixture {
	f := &fixture{t: t, dir: t.TempDir()}
	f.write(chunks...)
	server, err := folder.Open(f.dir)
	testkit.Check(t, err)
	t.Cleanup(func() { server.Close() })
	f.Reader = NewReader(t.Context(), server, &job.Registry{}, func() bool { return true })
	f.tilePatience = time.Hour
	return f
}

func plain(x, z int32, block, extra string) anviltest.Chunk {
	return anviltest.Chunk{Pos: cube.ColumnPos{X: x, Z: z}, Top: -64, Extra: extra, Block: func(cube.Pos) string { return block }}
}

// write replaces regions, and dates them back so that their stamps are settled.
func (f *fixture) write(chunks ...anviltest.Chunk) {
	files := anviltest.Files(f.t, "world/region", chunks...)
	testkit.WriteFiles(f.t, f.dir, files)
	for name := range files {
		testkit.Check(f.t, os.Chtimes(filepath.Join(f.dir, name), time.Time{}, time.Now().Add(-time.Hour)))
	}
}

func (f *fixture) save() *Save {
	save, err := f.Open(nil, nil)
	testkit.Check(f.t, err)
	return save
}

func (f *fixture) tile(request TileRequest) (Tile, image.Image) {
	f.t.Helper()
	save := f.save()
	request.Dimension = save.Dimensions[0]
	tile, err := save.Tile(f.t.Context(), request)
	if testkit.Check(f.t, err); tile.Unchanged {
		return tile, nil
	}
	picture, err := png.Decode(bytes.NewReader(tile.Image))
	testkit.Check(f.t, err)
	return tile, picture
}

func (f *fixture) want(picture image.Image, x, y int, hue string) {
	f.t.Helper()
	r, g, b, a := picture.At(x, y).RGBA()
	got := "red"
	switch {
	case a == 0:
		got = "clear"
	case b > r && b > g:
		got = "blue"
	case g > r:
		got = "green"
	}
	if got != hue {
		f.t.Errorf("pixel %d, %d is %s, not %s", x, y, got, hue)
	}
}

func TestTilesLineUpAtEveryZoom(t *testing.T) {
	f := newFixture(t, plain(1, 2, "grass_block", "{InhabitedTime:9000000L}"), plain(-1, -33, "water", ""))
	for _, zoom := range []int{0, -1, -2, -5, -10, MinZoom} {
		for _, at := range []struct {
			x, z int
			hue  string
		}{{16, 32, "green"}, {-1, -513, "blue"}} {
			x, z := at.x>>-zoom, at.z>>-zoom
			_, picture := f.tile(TileRequest{Zoom: zoom, X: x >> 9, Z: z >> 9})
			f.want(picture, x&511, z&511, at.hue)
			f.want(picture, 300, 300, "clear")
		}
	}
	_, heat := f.tile(TileRequest{Overlay: Inhabited})
	f.want(heat, 20, 40, "red")
	f.want(heat, 15, 40, "clear")
	_, empty := f.tile(TileRequest{X: 9})
	f.want(empty, 0, 0, "clear")
}

func TestOnlyChangedChunksAreDrawnAgain(t *testing.T) {
	f := newFixture(t, plain(0, 0, "grass_block", ""), plain(1, 0, "grass_block", ""))
	first, _ := f.tile(TileRequest{})
	if again, _ := f.tile(TileRequest{Have: first.Version}); !again.Unchanged || again.Image != nil {
		t.Errorf("version %q does not hold", first.Version)
	}
	// A mark on the kept sheet stays for as long as its chunk is not drawn again.
	file := (&scan{area: Everywhere}).list(f.save().Dimensions, "region")[0]
	marked, water := newSheet(fineSheet), columns{}
	f.sheets.load(&sheetCodec{}, file, marked)
	water[0].Colour.A, water[0].Depth = 255, 9
	marked.setChunk(0, &water)
	marked.setChunk(1, &water)
	testkit.Check(t, f.sheets.save(&sheetCodec{}, file, marked))

	f.write(plain(0, 0, "grass_block", ""), plain(1, 0, "red_wool", "")) // The timestamps stay the same.
	_, picture := f.tile(TileRequest{Have: first.Version})
	f.want(picture, 0, 0, "blue")
	f.want(picture, 16, 0, "red")

	testkit.Check(t, os.Truncate(f.sheets.path(file, fineSheet), 60))
	f.write(plain(0, 0, "grass_block", ""))
	for zoom := range 3 {
		_, picture = f.tile(TileRequest{Zoom: -zoom})
		f.want(picture, 0, 0, "green")
		f.want(picture, 16>>zoom, 0, "clear")
	}
}

func TestSmallMapLeavesTheRestOfItsRegionToBeDrawn(t *testing.T) {
	f := newFixture(t, plain(0, 0, "grass_block", ""), plain(9, 0, "water", ""))
	save := f.save()
	_, err := save.Map(t.Context(), MapRequest{Dimension: save.Dimensions[0], Area: Around(4, 4, 2)}, noProgress)
	testkit.Check(t, err)
	_, picture := f.tile(TileRequest{})
	f.want(picture, 9*16, 0, "blue")
}

func TestTileSaysWhatThereWasNoTimeFor(t *testing.T) {
	f := newFixture(t, plain(0, 0, "grass_block", ""), plain(32, 0, "water", ""))
	f.tile(TileRequest{})
	f.tilePatience = -time.Second
	if tile, _ := f.tile(TileRequest{Zoom: -1}); tile.Pending != 1 || tile.Version != "" {
		t.Errorf("%d regions are pending in version %q", tile.Pending, tile.Version)
	}
}

func TestCacheStaysWithinItsBound(t *testing.T) {
	var chunks []anviltest.Chunk
	for x := range int32(12) {
		chunks = append(chunks, plain(32*x, 0, "grass_block", ""))
	}
	f := newFixture(t, chunks...)
	f.sheets.mostBytes = 3000
	_, picture := f.tile(TileRequest{Zoom: -4})
	f.want(picture, 11*32, 0, "green")
	var size int64
	testkit.Check(t, filepath.Walk(f.sheets.dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	if size == 0 || size > f.sheets.mostBytes {
		t.Errorf("the cache holds %d bytes", size)
	}
}

func TestLongWorkReportsProgressAndCanBeCancelled(t *testing.T) {
	const regions = 12
	var chunks []anviltest.Chunk
	for x := range int32(regions) {
		chunks = append(chunks, plain(32*x, 0, "grass_block", ""))
	}
	save := newFixture(t, chunks...).save()
	errStop := errors.New("stopped")
	for name, work := range map[string]func(context.Context, Progress) error{
		"info": func(ctx context.Context, progress Progress) error {
			_, err := save.Info(ctx, save.Dimensions, progress)
			return err
		},
		"find": func(ctx context.Context, progress Progress) error {
			_, err := save.Find(ctx, Query{Subject: Block, Wanted: "beacon", Dimensions: save.Dimensions, Area: Everywhere, Limit: 1}, progress)
			return err
		},
		"map": func(ctx context.Context, progress Progress) error {
			_, err := save.Map(ctx, MapRequest{Dimension: save.Dimensions[0], Area: Everywhere}, progress)
			return err
		},
		"diff": func(ctx context.Context, progress Progress) error {
			_, err := save.Diff(ctx, DiffRequest{Before: &Save{files: save.files}, Area: Everywhere}, progress)
			return err
		},
	} {
		ctx, cancel := context.WithCancelCause(t.Context())
		reports := make(chan job.Progress, regions+1)
		err := work(ctx, func(progress job.Progress) {
			if reports <- progress; progress.Done > 0 {
				cancel(errStop)
			}
		})
		cancel(nil)
		if count := len(reports); !errors.Is(err, errStop) || count < 2 || count > 1+save.reader.workers() || (<-reports).Total != regions {
			t.Errorf("%s ended with %v after %d reports", name, err, count)
		}
	}
}
