//go:build long && linux

package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/test/testkit/sample"
)

func TestHeavyCallsAtOnceStayWithinMemory(t *testing.T) {
	t.Parallel()
	const limitMiB = 200
	content := map[string]string{"plugins/A/data.yml": strings.Repeat("entry:\n  name: a shop\n  owner: someone\n  price: 100\n", 120_000) + "password: x\n"}
	var cache []string
	for i := range 10_000 {
		id := fmt.Sprintf("00000000-0000-4000-8000-%012d", i)
		content["world/playerdata/"+id+".dat"] = ""
		cache = append(cache, fmt.Sprintf(`{"name": "Player%d", "uuid": %q}`, i, id))
	}
	content["usercache.json"] = "[" + strings.Join(cache, ",") + "]"
	dir := serverFolder(t, "", "level-type=minecraft:flat")
	testkit.WriteFiles(t, dir, content)
	s := startSandbox(t, dir)
	for _, load := range []struct {
		step
		count int
		want  string
	}{{step{"fs_read", args{"path": "plugins/A/data.yml"}}, 64, "of 480001"}, {step{"players_list", nil}, 128, "10000 known"}} {
		admin, began := s.as("admin"), time.Now()
		var calls sync.WaitGroup
		for range load.count {
			calls.Go(func() {
				if text, err := admin.try(load.tool, load.arguments); err != nil || !strings.Contains(text, load.want) {
					t.Errorf("%s: %.200s, %v", load.tool, text, err)
				}
			})
		}
		calls.Wait()
		peak := figureOf(t, testkit.ReadFile(t, fmt.Sprint("/proc/", s.cmd.Process.Pid, "/status")), "VmHWM:") / (1 << 10)
		if t.Logf("%d of %s: %s, with a peak so far of %.0f MiB", load.count, load.tool, time.Since(began), peak); peak > limitMiB {
			t.Errorf("that is over %d MiB", limitMiB)
		}
	}
}

// withRotatedLogs returns a client of a server with 4,000 rotated logs of 64 KiB. Only the oldest has the word "elytra".
func withRotatedLogs(t testing.TB) *client {
	content, text := map[string]string{}, sample.Log(7, 64<<10)
	packed, first := testkit.Gzip(text), time.Date(2010, 1, 1, 0, 0, 0, 0, time.UTC)
	for day := range 4000 {
		content["logs/"+first.AddDate(0, 0, day).Format(time.DateOnly)+"-1.log.gz"] = packed
	}
	content["logs/2010-01-01-1.log.gz"] = testkit.Gzip("[12:00:00] [Server thread/INFO]: Alex found an elytra\n")
	dir := serverFolder(t, "", "level-type=minecraft:flat")
	testkit.WriteFiles(t, dir, content)
	return startSandbox(t, dir).as("admin")
}

func TestASearchReachesTheOldestOfManyLogs(t *testing.T) {
	t.Parallel()
	withRotatedLogs(t).call("fs_search", args{"pattern": "elytra", "path": "logs"}, "Matches: 1.", "2010-01-01-1.log.gz:1:")
}

// fs_search should take about as long as server_logs.
func BenchmarkSearchOfRotatedLogs(b *testing.B) {
	admin := withRotatedLogs(b)
	for _, name := range []string{"server_logs", "fs_search"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				admin.call(name, args{"pattern": "elytra"}, "an elytra")
			}
		})
	}
}
