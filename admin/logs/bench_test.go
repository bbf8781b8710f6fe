package logs

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var largeLog = flag.Int("log-mib", 1024, "size of the benchmarks' large log")

// logOf writes a log of that many MiB, in which no line has the word "elytra".
func logOf(t testing.TB, mib int) *fixture {
	random := rand.New(rand.NewPCG(7, 8))
	var text strings.Builder
	for i := 0; text.Len() < 1<<20; i++ {
		name := fmt.Sprint("Player", random.IntN(500))
		text.WriteString([]string{
			info(fmt.Sprintf("<%s> anyone selling %d iron near the eastern gate?", name, random.IntN(64))),
			info(fmt.Sprintf("%s[/198.51.100.%d:%d] logged in with entity id %d at (1.5, 64.0, -2.5)", name, i%256, random.IntN(60000), i)),
			info(name + " lost connection: Disconnected"), info(name + " issued server command: /home base"), trace,
		}[min(random.IntN(41)/10, 4)])
	}
	f := newFixture(t)
	for range mib {
		f.write(text.String())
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
