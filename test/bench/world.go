package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/test/bigworld"
)

// worldCores is as many as mcsteward reads a world on while the server is down. The others get as many.
func worldCores() int { return min(runtime.GOMAXPROCS(0), 4) }

// measureWorld times the tools that read a world, with the server down.
func measureWorld(t *trial) {
	source, err := bigworld.Load(t.worldOptions.chunksFrom)
	t.require(err == nil, "%v; name a real world with -chunks-from", err)
	c := contest{steward: t.startSandboxSteward(flatWorld)}
	c.client = c.overHTTPS()
	c.client.call("server_control", args{"action": "stop"}, "")
	c.world, err = source.Write(filepath.Join(c.dir, "world"), t.worldOptions.chunks, t.seed)
	t.check(err)
	level, err := os.ReadFile(filepath.Join(t.worldOptions.chunksFrom, "level.dat"))
	t.check(err)
	t.writeFile(filepath.Join(c.dir, "world", "level.dat"), string(level))
	c.t.shell(c.dir, "sync -f .")
	size := fmt.Sprintf("%d chunks", c.world.Chunks)

	inflating := c.inflateAll()
	search := c.worldCall("world_find", args{"block": "spawner"}, "spawner in the chunk")
	t.report(withCPU(within("Search of "+size+" for a rare block", millis(search.wall), millis(inflating.wall), "only inflating", 1.5), search, inflating))
	survey := c.worldCall("world_info", nil, fmt.Sprintf(" %d finished chunks", c.world.Chunks))
	t.report(withCPU(within("`world_info`", millis(survey.wall), millis(inflating.wall), "only inflating", 1.5), survey, inflating))

	drawn := fmt.Sprintf("Chunks drawn: %d.", c.world.Chunks)
	cold := c.worldCall("world_map", nil, drawn)
	if _, err := exec.LookPath("minedmap"); err != nil {
		fmt.Fprintln(os.Stderr, "The rows beside MinedMap are left out, since minedmap is not on the PATH.")
	} else {
		theirs := c.measured("minedmap", "--jobs", strconv.Itoa(worldCores()), "world", t.folder())
		t.report(withCPU(ahead("`world_map` of all of it, with nothing cached", millis(cold.wall), millis(theirs.wall), "MinedMap", 2), cold, theirs))
		tiles := c.drawEveryTile()
		t.report(withCPU(ahead("Every tile at every zoom, with nothing cached", millis(tiles.wall), millis(theirs.wall), "MinedMap", 2), tiles, theirs))
	}
	again := c.worldCall("world_map", nil, drawn)
	t.report(withCPU(within("`world_map` again", millis(again.wall), millis(cold.wall), "the first", 0.1), again, cold))

	c.client.call("backup_create", nil, "")
	t.until("the backup", func() bool { return strings.Contains(c.client.call("backup_list", nil, ""), "Made and verified") })
	// A scattered chunk costs most, since the store unpacks it together with a mebibyte of its neighbours.
	for round, step := range []struct{ share, limit float64 }{{0, 0.02}, {0.001, 0.1}, {0.01, 0.33}, {0.1, 1}} {
		_, _, err := c.world.Rewrite(step.share, t.seed+uint64(round))
		t.check(err)
		diff := c.worldCall("world_diff", nil, fmt.Sprintf("Chunks saved anew: %d.", c.world.Rewritten()))
		work := fmt.Sprintf("`world_diff` with %d chunks saved anew", c.world.Rewritten())
		t.report(withCPU(within(work, millis(diff.wall), millis(inflating.wall), "inflating all", step.limit), diff, inflating))
		if step.share == 0.01 {
			redrawn := c.worldCall("world_map", nil, drawn)
			t.report(withCPU(within("`world_map` after 1 % changed, in every region", millis(redrawn.wall), millis(cold.wall), "the first", 0.33), redrawn, cold))
		}
	}
	t.report(under("Peak memory in all of these, and a snapshot", c.peakResident(), 200))
}

func withCPU(r row, ours, theirs cost) row {
	r.ours, r.theirs = fmt.Sprintf("%s (%v of CPU)", r.ours, millis(ours.cpu)), fmt.Sprintf("%s (%v)", r.theirs, millis(theirs.cpu))
	return r
}

// worldCall follows a call that goes on as a job.
func (c contest) worldCall(tool string, arguments args, want string) (spent cost) {
	before, text := c.cpuTime(), ""
	spent.wall = timed(func() {
		for text = c.client.call(tool, arguments, ""); strings.HasPrefix(text, "Job ") && strings.Contains(text, "is not finished after"); {
			text = c.client.call("job_status", args{"job": strings.Fields(text)[1], "wait": 45}, "")
		}
	})
	c.t.require(strings.Contains(text, want), "%s: want %q, got %.600q", tool, want, text)
	spent.cpu = c.cpuTime() - before
	return spent
}

// inThisProcess runs work for each number below count, on worldCores goroutines. start gives each its own work.
func (c contest) inThisProcess(count int, start func() (work func(number int))) (spent cost) {
	var next atomic.Int64
	workers := make([]func(), worldCores())
	for i := range workers {
		workers[i] = func() {
			work := start()
			for number := int(next.Add(1)) - 1; number < count; number = int(next.Add(1)) - 1 {
				work(number)
			}
		}
	}
	before := c.t.cpuTimeOf(os.Getpid())
	spent.wall = timed(func() { c.t.together(workers...) })
	spent.cpu = c.t.cpuTimeOf(os.Getpid()) - before
	return spent
}

func (c contest) inflateAll() cost {
	return c.inThisProcess(len(c.world.Regions), func() func(int) {
		var reader region.Reader
		return func(number int) {
			file, err := region.Open(os.DirFS(c.world.Dir), c.world.Regions[number].Name())
			c.t.check(err)
			for index, entry := range &file.Header {
				if entry.Exists() {
					_, _, err := reader.Read(file, index)
					c.t.check(err)
				}
			}
			c.t.check(file.Close())
		}
	})
}

// drawEveryTile makes all the pictures that the page can ask for, as MinedMap does. It has a cache of its own.
func (c contest) drawEveryTile() cost {
	dir := c.t.folder()
	c.t.check(os.Symlink(filepath.Dir(c.world.Dir), filepath.Join(dir, "world")))
	server, err := folder.Open(dir)
	c.t.check(err)
	defer server.Close()
	save, err := world.NewReader(c.t.ctx, server, &job.Registry{}, func() bool { return false }).Open(nil, nil)
	c.t.check(err)
	var requests []world.TileRequest
	for zoom, count := 0, 0; count != 1; zoom-- {
		seen := map[world.TileRequest]bool{}
		for _, pos := range c.world.Regions {
			if request := (world.TileRequest{Dimension: save.Dimensions[0], Zoom: zoom, X: int(pos.X) >> -zoom, Z: int(pos.Z) >> -zoom}); !seen[request] {
				seen[request], requests = true, append(requests, request)
			}
		}
		count = len(seen)
	}
	return c.inThisProcess(len(requests), func() func(int) {
		return func(number int) {
			for pending := true; pending; {
				tile, err := save.Tile(c.t.ctx, requests[number])
				c.t.require(err == nil && len(tile.Image) > 1000, "tile %v has %d bytes: %v", requests[number], len(tile.Image), err)
				pending = tile.Pending > 0
			}
		}
	})
}
