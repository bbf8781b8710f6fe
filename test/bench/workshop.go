package main

import (
	"archive/zip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/admin/history"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/testkit/sample"
)

// worker is the bot that joins at the first call.
const worker = "Steward"

// regionsFile is the file of settings that is read and edited.
const regionsFile = "plugins/Plugin0/regions.yml"

// workshop is a server under mcsteward, with every way in open, and with what a suite's tools work on.
type workshop struct {
	*steward
	// scale multiplies every size.
	scale int
	// stdio goes through the bridge, which is how a stdio client reaches the admin tools.
	https, stdio *client
	pageSecret   string
	// reference lists the functions of scripts.
	reference string
	// wrong is the first wrong answer of the case under way.
	wrong error
	// home is where the bot joined.
	home cube.Pos
	// land is set for the world's cases, and releases for the Java server's.
	land     *realLand
	releases *releases
}

func (s *steward) asWorkshop(scale int) *workshop {
	w := &workshop{steward: s, scale: scale, https: s.overHTTPS(), stdio: s.t.start(s.dir, s.t.binary, "stdio").overStdio()}
	w.reference = "\n" + w.https.call("api_reference", nil, "get_position(")
	w.signInToPage()
	return w
}

// openBotWorkshop has one bot on a flat sandbox.
func (t *trial) openBotWorkshop(scale int) *workshop {
	w := t.startSandboxSteward(flatWorld).asWorkshop(scale)
	w.home = w.https.position(worker)
	w.https.awaitLand(worker, usualView)
	return w
}

// openBusyWorkshop adds company for the bot, and a past for the server.
func (t *trial) openBusyWorkshop(scale int) *workshop {
	w := t.openBotWorkshop(scale)
	for i := range 2 * scale {
		w.https.call("spawn_bot", args{"name": fmt.Sprint("Idler", i)}, "")
		w.order("tp Idler%d %s", i, w.at(-20, 0, i))
	}
	w.reset(give("oak_planks", 64*scale), give("stick", 16*scale), give("iron_ingot", 8*scale), give("iron_pickaxe", scale))()
	for i := range 10 * scale {
		w.order("summon sheep %s {NoAI:1b}", w.at(-12+i%10, 0, 8+i/10))
		w.order("say line %d of the chat", i)
	}
	w.order("fill %s %s iron_ore", w.at(-8, -2, -15), w.at(1, -2, -6))
	w.https.call("run_code", args{"code": "0"}, "") // The tools that show jobs have one to show.
	for i := range 100 * scale {
		w.https.call("remember", xyz(w.home.Offset(i, 0, 0), args{"name": fmt.Sprint("place ", i), "note": "There is a chest under the tree."}), "")
	}
	for i := range 4 * scale {
		w.https.call("schedule_set", announcement(fmt.Sprint("entry", i)), "")
	}
	for range 1000 * scale { // Each leaves a line in the audit log.
		w.https.call("server_command", args{"command": "time query daytime"}, "")
	}
	w.stockHistory(time.Duration(3*scale) * 24 * time.Hour)
	w.stockPlayers(30 * scale)
	w.stockPlugins(20 * scale)
	t.writeFile(filepath.Join(w.dir, regionsFile), pluginSettings(200*scale))
	w.appendLog(sample.Log(t.seed, 1<<20), scale)
	w.settle()
	return w
}

// stockHistory gives the server so long a past of figures, one set a minute.
func (w *workshop) stockHistory(length time.Duration) {
	store := history.Store{Dir: filepath.Join(w.dir, ".mcsteward", "history")}
	for age := time.Minute; age < length; age += time.Minute {
		minute := history.NewMinute(time.Now().Add(-age))
		for _, figure := range []history.Figure{history.Tick, history.Players, history.CPU} {
			minute.Set(figure, float64(age/time.Minute%17))
		}
		w.t.check(store.Put(minute))
	}
}

// at returns the coordinates of a place near home.
func (w *workshop) at(dx, dy, dz int) string { return coordinates(w.home.Offset(dx, dy, dz)) }

// order types a line on the console, and waits until the server has run it.
func (w *workshop) order(format string, values ...any) {
	w.typeLine(format+"\nseed", values...)
	w.await("Seed: ")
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
		w.order("sandbox food %s 20", worker)
		w.order("kill @e[type=iron_golem]\nkill @e[type=sheep]")
		w.order("fill %s %s air\nfill %s %s dirt", w.at(-5, 0, -5), w.at(25, 10, 5), w.at(-5, -3, -5), w.at(25, -1, 5))
		w.order("kill @e[type=item]")
		for _, line := range lines {
			w.order("%s", line)
		}
		w.https.call("look_at", xyz(w.home.Offset(100, 1, 0), args{"replace": true}), "")
	}
}
