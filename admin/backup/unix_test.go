//go:build unix

package backup

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/test/testkit/sample"
	"github.com/mcsteward/mcsteward/wrapper"
)

func TestLinksAndPipesInAWorld(t *testing.T) {
	f := newFixture(t, map[string]string{"../disk/world/level.dat": "level", "../slow/r.mca": "region", ".mcsteward/config.yml": "token"}, wrapper.Stopped)
	testkit.Check(t, errors.Join(
		os.Symlink("../disk/world", f.path("world")), os.Symlink("world", f.path("current")), os.Symlink("../../slow", f.path("world/region")),
		os.Symlink(f.stateDir(), f.path("world/state")), syscall.Mkfifo(f.path("world/pipe"), 0o644), os.Chmod(f.path("world/level.dat"), 0o640)))
	name := f.backUp()
	testkit.Check(t, os.Remove(f.path("current")))
	_, err := finish(f.Restore("", name))
	testkit.Check(t, err)
	wantFiles(t, f.path("../disk"), map[string]string{"world/level.dat": "level", "world/region/r.mca": "region"})
	target, _ := os.Readlink(f.path("world/state"))
	if info, err := os.Stat(f.path("world/level.dat")); err != nil || info.Mode() != 0o640 || target != f.stateDir() {
		t.Errorf("%v, %v, link to %q", info, err, target)
	}

	for target, want := range map[string]string{f.stateDir(): "overlaps", ".": "above itself", "/no/such/disk": "mounted"} {
		testkit.Check(t, os.Symlink(target, f.path("world/entities")))
		wantFailure(t, want)(f.Create(""))
		testkit.Check(t, os.Remove(f.path("world/entities")))
	}
}

var worldMiB = flag.Int("world-mib", 256, "size of the world that BenchmarkBackup packs")

// BenchmarkBackup times a backup, which includes reading it back and syncing it, beside tar and zstd with and without a sync.
func BenchmarkBackup(b *testing.B) {
	needTarAndZstd(b)
	const regionMiB = 8
	f := newFixture(b, nil, wrapper.Stopped)
	for i := range *worldMiB / regionMiB {
		testkit.WriteFiles(b, f.dir, map[string]string{fmt.Sprintf("world/region/r.%d.0.mca", i): sample.Region(byte(i), regionMiB<<20)})
	}
	theirs := filepath.Join(b.TempDir(), "world.tar.zst")
	pipe := func(then string) func() string {
		return func() string {
			testkit.Check(b, exec.Command("sh", "-c", `tar -C "$0" -c world | zstd -T0 -q -o "$1"`+then, f.dir, theirs).Run())
			return theirs
		}
	}
	for _, way := range []struct {
		name string
		pack func() string
	}{{"mcsteward", func() string { return f.archive(f.backUp()) }}, {"tar+zstd", pipe("")}, {"tar+zstd+sync", pipe(` && sync "$1"`)}} {
		b.Run(way.name, func(b *testing.B) {
			b.SetBytes(int64(*worldMiB) << 20)
			syscall.Sync()
			for b.Loop() {
				archive := way.pack()
				b.StopTimer()
				info, err := os.Stat(archive)
				testkit.Check(b, errors.Join(err, os.Remove(archive)))
				b.ReportMetric(float64(info.Size())/float64(*worldMiB<<20), "ratio")
				b.StartTimer()
			}
		})
	}
}
