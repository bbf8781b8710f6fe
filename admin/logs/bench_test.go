package logs

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit/sample"
)

var largeLog = flag.Int("log-mib", 1024, "size of the benchmarks' large log")

// logOf writes a log of that many MiB, in which no line has the word "elytra".
func logOf(t testing.TB, mib int) *fixture {
	f, text := newFixture(t), sample.Log(7, 1<<20)
	for range mib {
		f.write(text)
	}
	return f
}

func TestMemoryDoesNotGrowWithTheLog(t *testing.T) {
	if testing.Short() {
		t.Skip("heavy, and single-threaded")
	}
	f := logOf(t, 24)
	for _, query := range []Query{{}, {Pattern: "elytra"}, {Level: "fatal"}, {Since: "2000-01-01"}} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		f.read(query)
		runtime.ReadMemStats(&after)
		if total := after.TotalAlloc - before.TotalAlloc; total > 4<<20 {
			t.Errorf("%+v allocated %d KiB in all", query, total>>10)
		}
	}
}

// The tail of the large log should take under twice that of the small one, and a
// literal search under twice what grep takes.
func BenchmarkLog(b *testing.B) {
	for _, mib := range []int{1, *largeLog} {
		f := logOf(b, mib)
		run := func(name string, work func()) {
			b.Run(fmt.Sprintf("%s/%dMiB", name, mib), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					work()
				}
			})
		}
		run("tail", func() { f.read(Query{Lines: 100}) })
		run("level", func() { f.read(Query{Level: "fatal"}) })
		for _, literal := range []string{"elytra", "Player9999 lost", "OutOfMemoryError"} {
			run("search "+literal, func() { f.read(Query{Pattern: literal}) })
			if grep, err := exec.LookPath("grep"); err == nil {
				// Finding nothing, it exits with 1.
				run("grep "+literal, func() { _, _ = exec.Command(grep, "-F", literal, filepath.Join(f.path, Latest)).Output() })
			}
		}
	}
}
