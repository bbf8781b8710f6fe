package health

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/jvm"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestHeapIsFullOnlyIfCollectionsDoNotHelp(t *testing.T) {
	for name, c := range map[string]struct {
		used          []int64
		collecting    time.Duration
		wasFull, want bool
	}{
		"garbage that waits":            {used: []int64{92, 92, 93, 93, 94, 94, 95, 95, 96, 96, 97, 97}},
		"collections that help":         {used: slices.Repeat([]int64{99, 40, 70}, 4)},
		"collections in vain":           {used: slices.Repeat([]int64{99, 93, 96}, 4), want: true},
		"collections that free nothing": {used: slices.Repeat([]int64{94}, 12), collecting: time.Second, want: true},
		"too few readings":              {used: []int64{99, 93, 99, 93}},
		"hardly better than was":        {used: slices.Repeat([]int64{99, 83, 96}, 4), wasFull: true, want: true},
	} {
		var readings []heapReading
		for i, used := range c.used {
			readings = append(readings, heapReading{used, time.Duration(i) * c.collecting})
		}
		if got := judgeHeap(jvm.Heap{Max: 100}, readings, c.wasFull); got.full != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestFullestDiskMayBeAWorlds(t *testing.T) {
	dir, err := folder.Open(t.TempDir())
	testkit.Check(t, err)
	defer dir.Close()
	for world, want := range map[int64]Disk{10<<30 - 5: {"the server folder", 10 << 30}, 0: {"the world world", 0}} {
		got, err := FullestDisk(dir, func(path string) (int64, error) {
			if filepath.Base(path) == "world" {
				return world, nil
			}
			return 10 << 30, nil
		})
		if err != nil || got != want {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}
