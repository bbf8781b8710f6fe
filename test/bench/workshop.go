package main

import (
	"archive/zip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/testkit/sample"
)

// worker is the bot that joins at the first call.
const worker = "Steward"

const worldMebibytes = 64

// workshop is a flat sandbox under mcsteward, with everything in it that the tools work on.
type workshop struct {
	*steward
	// scale multiplies every size.
	scale int
	// stdio goes through the bridge, which is how a stdio client reaches the admin tools.
	https, stdio *client
	home         cube.Pos
	reference    string
}

func (t *trial) openWorkshop(scale int) *workshop {
	w := &workshop{steward: t.startSandboxSteward(flatWorld), scale: scale}
	w.https, w.stdio = w.overHTTPS(), t.start(w.dir, t.binary, "stdio").overStdio()
	w.home, w.reference = w.https.position(worker), "\n"+w.https.call("api_reference", nil, "get_position(")
	w.https.awaitLand(worker, usualView)
	for i := range 2 * scale {
		w.https.call("spawn_bot", args{"name": fmt.Sprint("Idler", i)}, "")
		w.order("tp Idler%d %s", i, w.at(-20, 0, i))
	}
	for i := range 10 * scale {
		w.order("summon sheep %s {NoAI:1b}", w.at(-12+i%10, 0, 8+i/10))
		w.order("say line %d of the chat", i)
	}
	w.order("fill %s %s iron_ore", w.at(-8, -2, -15), w.at(1, -2, -6))
	w.stockPlayers(30 * scale)
	w.stockPlugins(20 * scale)
	w.appendLog(sample.Log(t.seed, 1<<20), scale)
	w.growWorld(worldMebibytes * scale)
	return w
}

// at returns the coordinates of a place near home.
func (w *workshop) at(dx, dy, dz int) string { return coordinates(w.home.Offset(dx, dy, dz)) }

// order types a line on the console, and waits until the server has run it.
func (w *workshop) order(format string, values ...any) {
	w.typeLine(format+"\nseed", values...)
	w.await("Seed: ")
}

// readyPageCache writes and removes a file of twice the world's size. A virtual machine that hands
// free memory back to its host takes ten times as long over a write to pages that it has not just used.
func (w *workshop) readyPageCache() {
	w.t.shell(w.dir, fmt.Sprintf("sync && dd if=/dev/zero of=filler bs=1M count=%d && rm filler", 2*worldMebibytes*w.scale))
}

// stockPlayers gives the server a past of so many players, each with a copy of the bot's saved data.
func (w *workshop) stockPlayers(count int) {
	w.order("save-all flush")
	saves, err := filepath.Glob(filepath.Join(w.dir, "world", "playerdata", "*.dat"))
	w.t.require(len(saves) > 0, "the sandbox saved no player (%v)", err)
	saved, err := os.ReadFile(saves[0])
	w.t.check(err)
	for i := range count {
		w.t.writeFile(filepath.Join(filepath.Dir(saves[0]), formerPlayer(i)+".dat"), string(saved))
	}
}

func formerPlayer(number int) string { return uuid.NewSHA1(uuid.Nil, fmt.Append(nil, number)).String() }

// stockPlugins adds jars of 300 classes, each with a settings file of 200 lines.
func (w *workshop) stockPlugins(count int) {
	for i := range count {
		name := fmt.Sprint("Plugin", i)
		var jar strings.Builder
		archive := zip.NewWriter(&jar)
		add := func(path, content string) {
			file, err := archive.CreateHeader(&zip.FileHeader{Name: path})
			w.t.check(err)
			_, err = io.WriteString(file, content)
			w.t.check(err)
		}
		for class := range 300 {
			add(fmt.Sprintf("org/example/Class%d.class", class), "")
		}
		add("plugin.yml", fmt.Sprintf("name: %s\nversion: 1.0\nmain: org.example.Class0\n", name))
		w.t.check(archive.Close())
		w.t.writeFile(filepath.Join(w.dir, "plugins", name+".jar"), jar.String())
		w.t.writeFile(filepath.Join(w.dir, "plugins", name, "config.yml"), pluginSettings(200))
	}
}

func pluginSettings(lines int) string {
	var text strings.Builder
	for i := range lines / 4 {
		fmt.Fprintf(&text, "# What happens in region %d.\nregion%[1]d:\n  greeting: Welcome to region %[1]d.\n  radius: %[1]d\n", i)
	}
	return text.String()
}

// reset returns a preparation that puts the bot at home on fresh ground, with nothing but what the lines give it.
func (w *workshop) reset(lines ...string) func() {
	return func() {
		w.order("gamemode survival %s\nclear %[1]s\ntp %[1]s %s", worker, w.at(0, 0, 0))
		w.order("kill @e[type=item]\nkill @e[type=iron_golem]")
		w.order("fill %s %s air\nfill %s %s dirt", w.at(-5, 0, -5), w.at(15, 10, 5), w.at(-5, -3, -5), w.at(15, -1, 5))
		for _, line := range lines {
			w.order("%s", line)
		}
		w.https.call("look_at", xyz(w.home.Offset(100, 1, 0), args{"replace": true}), "")
	}
}
