package files_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestWritesKeepModeEncodingAndLineEnds(t *testing.T) {
	f := newFixture(t, map[string]string{"server.properties": "#Caf\xe9\r\nmotd=old\r\nrcon.password=p\xe4ss\r\n", "a.yml": "\uFEFFa: 1\r\n"})
	testkit.Check(t, os.Chmod(f.path("a.yml"), 0o640))
	f.done(f.Edit("server.properties", "é\nmotd=old", "é\r\nmotd=new", false))
	f.wantStored("server.properties", "#Caf\xe9\r\nmotd=new\r\nrcon.password=p\xe4ss\r\n")
	f.done(f.Write("a.yml", "a: 2\nb: 3\n"))
	f.wantStored("a.yml", "\uFEFFa: 2\r\nb: 3\r\n")
	if info, _ := os.Stat(f.path("a.yml")); info.Mode().Perm() != 0o640 && runtime.GOOS != "windows" {
		t.Errorf("the mode is now %v", info.Mode())
	}
	f.done(f.Write("plugins/New/notes.txt", "a\r\nb"))
	f.wantStored("plugins/New/notes.txt", "a\r\nb")
}

func TestEditNeedsOneMatch(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "one  two\nx\nx\n"})
	for old, want := range map[string]string{"": "old is empty", "three": "not in the file", "One two": "other spacing", "x": "2 times, on lines 2, 3"} {
		testkit.Fails(t, errorOf(f.Edit("a.txt", old, "y", false)), want)
	}
	f.done(f.Edit("a.txt", "x\n", "", true))
	f.wantStored("a.txt", "one  two\n")
}

func TestBrokenSyntaxIsRefusedWithItsLine(t *testing.T) {
	content := map[string]string{"a.yml": "a: 1\n", "a.json": "{}", "a.toml": "a = 1\n", "a.properties": "a=1\n"}
	f := newFixture(t, content)
	bomb := "a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for _, c := range [][3]string{
		{"a.yml", "a: 1\nb: 2\n\tc: 3\n", "line 3"},
		{"a.yml", "a: 1\nb: c: d\n", "line 2"},
		{"a.yml", "a: b: c", "line 1"},
		{"a.yml", "a: 1\nb: 2\nc: [x\nd: 4", "line 3"},
		{"a.yml", "a: 1\nb:\n  c: 1\n d: 2\n", "line 4"},
		{"a.yml", "a: 1\nb: *nowhere\n", "line 2"},
		{"a.yml", "a: 1\nb: 2\na: 3\n", "line 3: the key a is already"},
		{"a.yml", "a: &a [*a]", "nests too deeply"},
		{"a.yml", bomb, "aliases expand"},
		{"a.json", "{\n\"a\": 1,\n}", "line 3"},
		{"a.json", "{}\n{}", "line 2"},
		{"new.json", "", "line 1"},
		{"new.json5", "{\n/* a\nb */ a: 1\nb: 2}", "line 4"},
		{"new.json5", strings.Repeat("[", 1<<16), "depth"},
		{"a.toml", "a = 1\nb = \n", "line 2"},
		{"a.toml", "a = 1\nb = 2\na = 3\n", "line 3"},
		{"a.toml", "a = " + strings.Repeat("[", 1<<20), "nests too deeply"},
		{"a.toml", strings.Repeat("a.", 1<<20) + "a = 1", "nests too deeply"},
		{"a.json", "[" + strings.Repeat("1,", 1<<20) + "1]", "too many values"},
		{"a.properties", "a=1\nb=c:\\users", "line 2"},
		{"a.yml", strings.Repeat("#", files.MaxFileBytes+1), "over the limit"},
		{"a.yml", "a: \x00", "NUL"},
	} {
		testkit.Fails(t, errorOf(f.unsafe().Write(c[0], c[1])), c[2])
		f.wantStored(c[0], content[c[0]])
	}
}

func TestABrokenFileCanBeMendedInSteps(t *testing.T) {
	f := newFixture(t, map[string]string{"a.yml": "a: b: c\nd: e: f\n"})
	if summary := f.done(f.Edit("a.yml", "b: c", "b", false)); !strings.Contains(fmt.Sprint(summary.StillBroken), "as YAML: line 2") {
		t.Error(summary)
	}
}

func TestPowerfulFilesNeedUnsafeWrites(t *testing.T) {
	f := newFixture(t, map[string]string{"run.sh": ". ./env.conf\njava @user_jvm_args.txt @memory.txt $(cat extra.txt)\n", "shared/list.json": "[]", "shared/packs/a.txt": "", "world/x": ""})
	f.link("shared/list.json", "ops.json")
	f.link("../shared/packs", "world/datapacks")
	f.link("run.sh", "harmless.txt")
	for _, name := range strings.Fields(`ops.json OPS.JSON opſ.json ops.txt whitelist.json banned-players.json usercache.json permissions.yml
		commands.yml allowed_symlinks.txt server.jar plugins/x.jar plugins/update/a.yml mods/a.toml libraries/a/unix_args.txt versions/a.txt
		cache/a.json .fabric/a.json kubejs/a.json start.sh start.bat noextension a.js a.txt.sh user_jvm_args.txt fabric-server-launcher.properties
		log4j2.xml log4j2.component.properties plugins/LuckPerms/yaml-storage/users/a.yml config/luckperms/luckperms.conf
		plugins/PermissionsEx/a.yml plugins/GroupManager/worlds/world/users.yml plugins/Skript/config.yml plugins/AuthMe/config.yml
		config/FabricProxy-Lite.toml world/datapacks/a/pack.json other/datapacks/a/f.json world/serverconfig/ftbranks/a.txt
		jdk-25/conf/security/a.properties docker-compose.yml world/generated/a.snbt config/a.snbt/b.jar config/ftbquests/a.snbt env.conf memory.txt extra.txt shared/list.json shared/packs/b.json harmless.txt`) {
		content := map[string]string{".json": "{}", ".JSON": "{}"}[filepath.Ext(name)]
		if _, err := f.as(files.Rules{}).Write(name, content); !files.IsRefusal(err) {
			t.Errorf("%s: %v", name, err)
		}
		if name != "harmless.txt" && !testing.Short() {
			f.done(f.unsafe().Write(name, content))
		}
	}
	for _, name := range strings.Fields("notes.txt README.md plugins/Essentials/config.yml plugins/Shop/commands.yml config/lithium.properties config/ftbchunks.snbt world/serverconfig/a.snbt config/paper-world-defaults.yml") {
		f.done(f.Write(name, "a: 1\n"))
	}
}

func TestSomeFilesAreNeverWritten(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "\x00\x01", "level.dat": testkit.Gzip("x"), "locked.txt": "x"})
	testkit.Check(t, os.Chmod(f.path("locked.txt"), 0o444))
	for name, want := range map[string]string{
		"eula.txt": "only the owner", "logs/latest.log": "is a log", "a.txt": "is damaged", "level.dat": "would destroy it",
		"locked.txt": "read-only", ".mcsteward/config.yml": "belongs to mcsteward", "forwarding.secret": "holds secrets", ".": "is a folder",
	} {
		testkit.Fails(t, errorOf(f.unsafe().Write(name, "eula=true")), want)
	}
}

func TestPowerfulKeysNeedUnsafeWrites(t *testing.T) {
	content := map[string]string{
		"server.properties":       "motd=hi\nonline-mode=true\nwhite-list=false\nenable-rcon=false\nrcon.password=\nserver-port=25565\n",
		"spigot.yml":              "settings:\n  restart-script: ./start.sh\n  bungeecord: false\nworld-settings:\n  default:\n    view-distance: 10\n",
		"bukkit.yml":              "settings:\n  update-folder: update\nspawn-limits:\n  monsters: 70\n",
		"config/paper-global.yml": "proxies:\n  velocity:\n    enabled: false\n    secret: ''\nwatchdog:\n  early-warning-delay: 10000\n",
		"plugins/A/config.yml":    "a: 1\n",
		"world/paper-world.yml":   "command-blocks:\n  permissions-level: 2\n",
	}
	for _, c := range []struct {
		name, old, replacement string
		safe                   bool
	}{
		{"server.properties", "motd=hi", "# New\nmotd=Welcome\\nback\npvp=false", true},
		{"server.properties", "25565", "25566", true},
		{"server.properties", "white-list=false", "white-list=true", true},
		{"server.properties", "online-mode=true", "online-mode=false", false},
		{"server.properties", "online-mode=true\n", "", false},
		{"server.properties", "motd=hi", "motd=hi\\", false},
		{"server.properties", "online-mode=true", "#\ronline\\u002dmode false", false},
		{"server.properties", "rcon.password=", "rcon.password=mine", false},
		{"server.properties", "motd=hi", "function-permission-level=4", false},
		{"server.properties", "motd=hi", "level-name=plugins", false},
		{"server.properties", "motd=hi", "some-future-key=1", false},
		{"spigot.yml", "10", "6", true},
		{"spigot.yml", "./start.sh", "notes.txt", false},
		{"spigot.yml", "10\n", "10\nsettings.bungeecord: true\n", false},
		{"spigot.yml", "10\n", "10\nmessages: &m {settings: {bungeecord: true}}\n<<: *m\n", false},
		{"bukkit.yml", "70", "40", true},
		{"bukkit.yml", "70", "70\naliases:\n  list: [op Alex]", false},
		{"config/paper-global.yml", "10000", "20000", true},
		{"config/paper-global.yml", "secret: ''", "secret: mine", false},
		{"world/paper-world.yml", "2", "4", false},
		{"world/paper-world.yml", "2", "2\nhopper: {cooldown-when-full: false}", true},
		{"plugins/A/config.yml", "1", "!!javax.script.ScriptEngineManager []", false},
	} {
		f := newFixture(t, map[string]string{c.name: content[c.name]})
		if _, err := f.Edit(c.name, c.old, c.replacement, false); c.safe && err != nil || !c.safe && !files.IsRefusal(err) {
			t.Errorf("%s, %q: %v", c.name, c.replacement, err)
		} else if !c.safe {
			f.wantStored(c.name, content[c.name])
			f.done(f.unsafe().Edit(c.name, c.old, c.replacement, false))
		}
	}
}

func TestAKeyCannotHideBehindAByteOrderMark(t *testing.T) {
	f := newFixture(t, map[string]string{"server.properties": "\uFEFFmotd=hi\nwhite-list=true\n"})
	testkit.Fails(t, errorOf(f.Write("server.properties", "white-list=true\nmotd=hi\n")), "white-list")
	testkit.Fails(t, errorOf(f.Edit("server.properties", "motd=hi", "level-name=plugins", false)), "level-name")
	testkit.Fails(t, errorOf(f.Write("server.properties", "#\\\nwhite-list=true\nmotd=hi\n")), "white-list")
	f.done(f.Edit("server.properties", "=hi", "=ho", false))
}

func TestWorldDataWaitsForTheServerToStop(t *testing.T) {
	f := newFixture(t, map[string]string{"server.properties": "level-name=main", "main/stats/a.json": "{}", "maps/other/level.dat": ""})
	f.running = true
	for _, name := range []string{"main/stats/a.json", "maps/other/data/a.json"} {
		testkit.Fails(t, errorOf(f.unsafe().Write(name, "[]")), "stop the server first")
	}
	f.done(f.Write("main/paper-world.yml", "a: 1"))
	f.done(f.unsafe().Write("main/datapacks/a/pack.mcmeta", "{}"))
	f.running = false
	f.done(f.Write("main/stats/a.json", "[]"))
}

func TestUndoWalksBack(t *testing.T) {
	f := newFixture(t, nil)
	for _, text := range []string{"one", "two", "three"} {
		f.done(f.Write("a.txt", text))
	}
	for _, want := range []string{"two", "one"} {
		f.done(f.Undo("./a.txt"))
		f.wantStored("a.txt", want)
	}
	f.done(f.Undo("a.txt"))
	if _, err := os.Stat(f.path("a.txt")); err == nil {
		t.Error("the created file is still there")
	}
	testkit.Fails(t, errorOf(f.Undo("a.txt")), "no change")
}

func TestUndoKeepsWhatSomeoneElseWroteSince(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "one"})
	f.done(f.Write("a.txt", "two"))
	testkit.WriteFiles(t, f.dir, map[string]string{"a.txt": "the owner's"})
	result := f.done(f.Undo("a.txt"))
	f.wantStored("a.txt", "one")
	f.wantStored(result.KeptAt, "the owner's")
}

func TestUndoSkipsAWriteThatAKillPrevented(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "one"})
	f.done(f.Write("a.txt", "two"))
	f.done(f.Write("a.txt", "three"))
	testkit.WriteFiles(t, f.dir, map[string]string{"a.txt": "two"})
	f.done(f.Undo("a.txt"))
	f.wantStored("a.txt", "one")
}

func TestUndoCannotReopenWhatTheOwnerClosed(t *testing.T) {
	f := newFixture(t, map[string]string{"server.properties": "online-mode=false\n"})
	f.done(f.unsafe().Write("server.properties", "online-mode=true\n"))
	testkit.Fails(t, errorOf(f.as(files.Rules{}).Undo("server.properties")), "approval")
	f.done(f.unsafe().Undo("server.properties"))
}

func TestNothingIsWrittenWithoutAWayBack(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "one", ".mcsteward/undo": "in the way"})
	testkit.Fails(t, errorOf(f.Write("a.txt", "two")), "left as it is")
	f.wantStored("a.txt", "one")
}

func TestConcurrentEditsAllLandAndHistoryIsBounded(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "end"})
	var edits sync.WaitGroup
	for range 25 {
		edits.Go(func() {
			if _, err := f.Edit("a.txt", "end", "x end", false); err != nil {
				t.Error(err)
			}
		})
	}
	edits.Wait()
	f.wantStored("a.txt", strings.Repeat("x ", 25)+"end")
	if kept, _ := os.ReadDir(f.path(".mcsteward/undo")); len(kept) != 21 {
		t.Errorf("%d versions are kept", len(kept))
	}
}

func TestWritesLeaveTheReserve(t *testing.T) {
	f := newFixture(t, map[string]string{"notes.txt": "one\n"})
	large := strings.Repeat("x", 6<<20)
	f.reserve = 1 << 60
	f.done(f.Write("a.txt", large))
	testkit.Fails(t, errorOf(f.Write("a.txt", large+"y")), "a.txt was not written", "backups.reserveMiB") // Its copy for undo counts.
	f.done(f.Write("b.txt", large))
	testkit.Fails(t, errorOf(f.Write("c.txt", large)), "reserved for the world")
	f.wantStored("c.txt", "")
	f.done(f.Edit("notes.txt", "one", "two", false))

	deep := strings.Repeat("d/", 450) + "tiny.txt"
	f.done(f.Write("1/"+deep, "x"))
	f.done(f.Write("2/"+deep, "x"))
	testkit.Fails(t, errorOf(f.Write("3/"+deep, "x")), "reserved for the world")

	f.done(f.Undo("notes.txt"))
	f.wantStored("notes.txt", "one\n")
	f.reserve = 0
	f.done(f.Write("c.txt", large))
}

func TestValuesThatTheGameWouldDropAreRefused(t *testing.T) {
	const stored = "pvp=true\nmax-players=20\ndifficulty=easy\ngamemode=0\nmotd=2026\nlevel-seed=5\nwhite-list=true\n"
	for line, want := range map[string]string{
		"pvp=yes": "pvp must be true or false", "max-players=many": "a whole number", "max-players=": "a whole number",
		"max-players=99999999999": "at most 2147483647",
		"difficulty=Hard":         "one of peaceful, easy, normal, hard", "gamemode=creativ": "one of survival", "white-list=false": "may only be set to true",
		"pvp=FALSE": "", "max-players=-1": "", "difficulty=3": "", "gamemode=creative": "", "motd=Hello": "", "level-seed=glacier": "",
	} {
		f := newFixture(t, map[string]string{"server.properties": stored})
		key, _, _ := strings.Cut(line, "=")
		old, _, _ := strings.Cut(stored[strings.Index(stored, key):], "\n")
		if _, err := f.Edit("server.properties", old, line, false); want == "" {
			testkit.Check(t, err)
		} else {
			testkit.Fails(t, err, want)
			f.wantStored("server.properties", stored)
		}
	}
}

func BenchmarkEditOfANumber(b *testing.B) {
	var text strings.Builder
	for i := range 50 {
		fmt.Fprintf(&text, "# Region %d.\nregion%[1]d:\n  greeting: Welcome.\n  radius: 1%[1]d0\n", i)
	}
	f := newFixture(b, map[string]string{"plugins/A/config.yml": text.String()})
	for from, to := " 170", " 177"; b.Loop(); from, to = to, from {
		f.done(f.Edit("plugins/A/config.yml", from, to, false))
	}
}
