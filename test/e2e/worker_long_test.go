//go:build unix && long

package e2e

import (
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// worker is a bot with a stretch of flat land to itself, which begins at x.
type worker struct {
	owner, player *client
	name          string
	x             int
}

func newWorker(t *testing.T, s *steward, name string, x int, items ...string) worker {
	t.Helper()
	w := worker{connect(t, s.transport(tokenOf("master")), nil), connect(t, s.transport(tokenOf("player")), nil), name, x}
	w.player.call("spawn_bot", args{"name": name})
	w.command("tp %s %s", name, w.at(0, 0, 0))
	w.await("get_block_info", w.place(17, -1, 17, nil), "grass_block")
	for _, item := range items {
		w.command("give %s %s", name, item)
	}
	w.set(0, -3, 0, "stone")
	return w
}

// at words a position relative to the worker's own, for a command.
func (w worker) at(dx, dy, dz int) string { return fmt.Sprintf("%d %d %d", w.x+dx, dy-60, dz) }

func (w worker) command(format string, values ...any) string {
	w.owner.t.Helper()
	return w.owner.call("server_command", args{"command": fmt.Sprintf(format, values...)})
}

// point is a position relative to the worker's own, for a tool.
func (w worker) point(dx, dy, dz int) []int { return []int{w.x + dx, dy - 60, dz} }

// place is the same as the arguments x, y and z, joined with others.
func (w worker) place(dx, dy, dz int, others args) args {
	all := args{"x": w.x + dx, "y": dy - 60, "z": dz}
	maps.Copy(all, others)
	return all
}

// do has the worker finish a job.
func (w worker) do(tool string, arguments args, parts ...string) string {
	w.player.t.Helper()
	return w.player.finishJob(tool, w.named(arguments), parts...)
}

// doUntil starts a job, and stops it once the server's reply to a command holds part.
func (w worker) doUntil(tool string, arguments args, command, part string) {
	w.player.t.Helper()
	ended := make(chan error, 1)
	go func() {
		_, err := w.player.try(tool, w.named(arguments))
		ended <- err
	}()
	w.owner.awaitText("server_command", args{"command": command}, part)
	w.player.call("stop", w.named(nil))
	_ = testkit.Receive(w.player.t, "the call's end", ended) // A stopped job may count as failed.
}

// await calls a tool for the worker until its text holds part.
func (w worker) await(tool string, arguments args, part string) string {
	w.player.t.Helper()
	return w.player.awaitText(tool, w.named(arguments), part)
}

func (w worker) named(arguments args) args {
	all := args{"bot": w.name}
	maps.Copy(all, arguments)
	return all
}

// set changes a block, and waits until the worker has seen that, and so all that the server did before.
func (w worker) set(dx, dy, dz int, block string) {
	w.player.t.Helper()
	w.command("setblock %s %s", w.at(dx, dy, dz), block)
	w.await("get_block_info", w.place(dx, dy, dz, nil), regexp.MustCompile(`\w+`).FindString(block))
}

// wantBlock asks the server.
func (w worker) wantBlock(dx, dy, dz int, block string) {
	w.player.t.Helper()
	testkit.Contains(w.player.t, w.command("execute if block %s %s", w.at(dx, dy, dz), block), "passed")
}

// wantItems asks the server.
func (w worker) wantItems(items ...string) {
	w.player.t.Helper()
	testkit.Contains(w.player.t, w.command("data get entity %s Inventory", w.name), items...)
}

// finishJob calls a tool and follows its job to the end, which must be a success whose text holds each part.
func (c *client) finishJob(name string, arguments args, parts ...string) string {
	c.t.Helper()
	text := c.call(name, arguments)
	for deadline := time.Now().Add(5 * testkit.Patience); strings.Contains(text, "is running after") && time.Now().Before(deadline); {
		job, _ := strconv.Atoi(regexp.MustCompile(`Job (\d+)`).FindStringSubmatch(text)[1])
		text = c.call("script_status", args{"job": job, "wait": 30})
	}
	c.t.Logf("%s: %s", name, text)
	testkit.Lacks(c.t, text, "failed after", "is running after")
	testkit.Contains(c.t, text, parts...)
	return text
}

// scene is a piece of play by a worker of its own.
type scene func(*testing.T, *steward)

// playScenes plays them all at once on one flat world, whose server must not have to correct a bot.
// They wait for the game's clock and not for the processor, so they do not queue as parallel tests do.
func playScenes(t *testing.T, scenes map[string]scene) {
	t.Helper()
	config := profile("master", `preset: owner, tools: {server_command: {commandWhitelist: ["*"]}}`) +
		profile("stranger", "preset: player, bots: [Other]") + "bots: {obey: [Sam, Ann]}\n"
	s := startSandbox(t, serverFolder(t, config, flatOffline+"\nview-distance=2\nspawn-protection=0\nspawn-monsters=false\nspawn-animals=false"))
	var playing sync.WaitGroup
	for name, play := range scenes {
		playing.Go(func() { t.Run(name, func(t *testing.T) { play(t, s) }) })
	}
	playing.Wait()
	s.typeLine("sandbox faults")
	testkit.Contains(t, s.await(`There have been.*;`)[0], "been 0 corrections and 0 kicks")
}
