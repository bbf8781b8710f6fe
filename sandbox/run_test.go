package sandbox_test

import (
	"compress/gzip"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/sandbox"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// runIn runs a server in dir through some console lines and a stop, and returns its output.
func runIn(t *testing.T, dir string, lines ...string) (string, error) {
	var output strings.Builder
	input := strings.NewReader(strings.Join(append(lines, "stop\n"), "\r\n"))
	err := sandbox.Run(t.Context(), sandbox.Options{Dir: dir, Input: input, Output: &output})
	return output.String(), err
}

func TestChangesOutliveARestartAndLogsRoll(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"server.properties": "server-port=0\nlevel-name=realm\n"})
	first, err := runIn(t, dir, "setblock 900 200 -900 chest[facing=east]{Items:[{Slot:2b,id:apple,count:3}]}",
		"execute in the_nether run setblock 0 70 0 gold_block", "seed", "whitelist on")
	testkit.Check(t, err)
	want(t, "latest.log", testkit.ReadFile(t, dir, "logs", "latest.log"), first)
	_, seed, _ := strings.Cut(first, "Seed: ")
	seed, _, _ = strings.Cut(seed, "\n")

	second, err := runIn(t, dir, "data get block 900 200 -900 Items", "execute in the_nether if block 0 70 0 gold_block", "seed", "whitelist on")
	testkit.Check(t, err)
	testkit.Contains(t, second, `[{Slot: 2b, id: "minecraft:apple", count: 3}]`, "Test passed", seed, "already turned on",
		"Starting Minecraft server on 127.0.0.1:", "Stopping the server", "All dimensions are saved")

	archives, _ := filepath.Glob(filepath.Join(dir, "logs", "*-1.log.gz"))
	archive, err := gzip.NewReader(strings.NewReader(testkit.ReadFile(t, archives...)))
	testkit.Check(t, err)
	rolled, err := io.ReadAll(archive)
	testkit.Check(t, err)
	want(t, "rolled log", string(rolled), first)
}

func TestABusyPortIsLoggedAndIsNoError(t *testing.T) {
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	defer busy.Close()
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"server.properties": "server-port=" + strconv.Itoa(busy.Addr().(*net.TCPAddr).Port)})
	output, err := runIn(t, dir)
	testkit.Check(t, err)
	testkit.Contains(t, output, "[Server thread/WARN]: **** FAILED TO BIND TO PORT!")
	testkit.Lacks(t, output, "Done")
}

func TestAnotherServersWorldIsLeftAlone(t *testing.T) {
	levelOf := func(brands ...nbt.Tag) string {
		var file strings.Builder
		testkit.Check(t, nbt.WriteGzip(&file, nbt.Compound(nbt.F("Data", nbt.Compound(nbt.F("ServerBrands", nbt.List(brands...)))))))
		return file.String()
	}
	for _, files := range []map[string]string{
		{"world/level.dat": levelOf(nbt.String("vanilla"))},
		{"world/level.dat": levelOf(nbt.String("mcsteward-sandbox"), nbt.String("Paper"))},
		{"world/level.dat": "damaged"},
		{"world/region/r.0.0.mca": ""},
		{"server.properties": "level-name=survival", "survival/level.dat_old": ""},
	} {
		dir := t.TempDir()
		testkit.WriteFiles(t, dir, files)
		_, err := runIn(t, dir)
		testkit.Fails(t, err, "did not make")
		entries, _ := os.ReadDir(dir)
		want(t, "entries in the folder", len(entries), len(files))
	}
}

func TestABadSettingIsNamed(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"server.properties": "gamemode=hardcore\nserver-port=many\n"})
	_, err := runIn(t, dir)
	testkit.Fails(t, err, "gamemode", "hardcore", "server-port")
}

func TestAPlayerIsSavedInTheLayoutOfItsRelease(t *testing.T) {
	for version, helmet := range map[string]string{"1.21.4": "Inventory[-1]", "1.21.5": "equipment.head"} {
		s := serve(t, sandbox.Config{Version: version})
		c := enter(t, s, "Tester")
		c.run("give Tester iron_pickaxe[damage=7,enchantments={efficiency:2},custom_name='\"Pick\"']", "tp Tester 9 -60 9 90 10",
			"item replace entity Tester armor.head with iron_helmet", "effect give Tester haste infinite 1", "spawnpoint Tester 5 -60 5",
			"damage Tester 3", "gamemode adventure Tester")
		testkit.Contains(t, c.run("data get entity Tester "+helmet), "iron_helmet")
		saved := c.run("data get entity Tester")
		c.Conn.Close()
		c = connect(t, s, dialOptions(s, "Tester"))
		restored := c.run("data get entity Tester")
		want(t, "the player after rejoining", strings.Replace(restored, "OnGround: 0b", "OnGround: 1b", 1), saved)
	}
}
