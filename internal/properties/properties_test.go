package properties_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestGrammar(t *testing.T) {
	for text, want := range map[string][]string{
		"a=1\nb:2\nc 3\n  d \t= 4 \ne":       {"a", "1", "b", "2", "c", "3", "d", "4 ", "e", ""},
		"#a=1\\\nb=2\n  !c=3\n\n":            {"b", "2"},
		`level-type=minecraft\:flat`:         {"level-type", "minecraft:flat"},
		`a\ b\=c==x # y`:                     {"a b=c", "=x # y"},
		`motd=\u00A7a\ud83d\ude00\n\t\q\\`:   {"motd", "§a😀\n\tq\\"},
		"a=one \\\n    #two\\\\\nb=\\\n\nc=": {"a", `one #two\`, "b", "", "c", ""},
		"rcon.pass\\\n word=\\u00\\\n 41\\":  {"rcon.password", "A"},
	} {
		entries, err := properties.Scan(text)
		testkit.Check(t, err)
		var got []string
		for _, entry := range entries {
			got = append(got, entry.Key, entry.Value)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

func TestEntriesKnowTheirPlace(t *testing.T) {
	text := "# c\na = x\\\n y\nb=2\n"
	entries, err := properties.Scan(text)
	testkit.Check(t, err)
	if first := entries[0]; first.Line != 2 || text[first.Start:first.End] != "x\\\n y" || entries[1].Line != 4 {
		t.Errorf("%+v", entries)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "server-port=25570\nonline-mode=false\nmotd=Café\n"
	for name, text := range map[string]string{
		"clean":    clean,
		"CRLF":     strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":       strings.ReplaceAll(clean, "\n", "\r"),
		"BOM":      "\uFEFF#Minecraft server properties\n" + clean,
		"Latin-1":  strings.ReplaceAll(clean, "é", "\xe9"),
		"repeated": "server-port=1\n" + clean,
	} {
		file, err := properties.Parse("server.properties", []byte(text))
		testkit.Check(t, err)
		port, errPort := file.Port("server-port", 25565)
		online, errOnline := file.Bool("online-mode", true)
		if motd := file.String("motd", ""); port != 25570 || online || motd != "Café" || errPort != nil || errOnline != nil {
			t.Errorf("%s: %d %v %q %v %v", name, port, online, motd, errPort, errOnline)
		}
	}
}

func TestErrorsNameLineAndCause(t *testing.T) {
	file, err := properties.Parse("server.properties", []byte("a=25,565\nb=70000\nc=yes\nd=20 # slots\n"))
	testkit.Check(t, err)
	_, a := file.Int("a", 0)
	_, b := file.Port("b", 0)
	_, c := file.Bool("c", false)
	_, d := file.Int("d", 0)
	_, e := properties.Parse("x.properties", []byte("\nlevel-name=C:\\users\\me"))
	for want, err := range map[string]error{
		`server.properties line 1: a must be a whole number, not "25,565"`: a,
		"line 2: b must be a port":        b,
		"line 3: c must be true or false": c,
		"write d=20 with no":              d,
		`x.properties line 2: \u must be`: e,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLoad(t *testing.T) {
	dir := t.TempDir()
	file, err := properties.LoadServer(dir)
	if port, _ := file.Port("server-port", 25565); err != nil || port != 25565 {
		t.Errorf("a missing file gave %d, %v", port, err)
	}
	testkit.Check(t, os.Mkdir(filepath.Join(dir, "server.properties"), 0o755))
	if _, err := properties.LoadServer(dir); err == nil {
		t.Error("a folder was read")
	}
}

func TestWhatTheGameMisreadsIsReadItsWayAndNamed(t *testing.T) {
	for _, c := range []struct {
		text   string
		port   int
		online bool
		fault  string
	}{
		{"motd=\"5\" # of 7\nrcon.password='1'\nonline-mode='false'\nserver-port=+7", 7, false, ""},
		{"\nserver-port=\"25570\"", 25565, true, "line 2: server-port is `\"25570\"`, and the game does not understand it; write server-port=25570"},
		{"server-port=25570 # mine", 25565, true, "write server-port=25570"},
		{"online-mode=true ", 25565, false, "takes it for false; write online-mode=true"},
		{"online-mode=yes", 25565, false, "takes it for false"},
		{"\uFEFFserver-port=25570\nonline-mode=false", 25565, false, "line 1: a byte-order mark hides server-port"},
		{"\xff\xfe" + strings.Join(strings.Split("#\nonline-mode=false", ""), "\x00") + "\x00", 25565, true, "line 2: a byte-order mark hides online-mode"},
	} {
		dir := t.TempDir()
		testkit.WriteFiles(t, dir, map[string]string{"server.properties": c.text})
		file, err := properties.LoadServer(dir)
		testkit.Check(t, err)
		port, errPort := file.Port("server-port", 25565)
		online, errOnline := file.Bool("online-mode", true)
		faults := strings.Join(properties.Misreadings(dir), "\n")
		isClean := c.fault == ""
		if port != c.port || online != c.online || !strings.Contains(faults, c.fault) || isClean != (faults == "") || isClean != (errPort == nil && errOnline == nil) {
			t.Errorf("%q: %d, %t, %v, %v, %s", c.text, port, online, errPort, errOnline, faults)
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add("a=1\\\n b\n#c\nd\\u0041 : \\\\\n\\")
	f.Fuzz(func(t *testing.T, text string) {
		entries, _ := properties.Scan(text)
		end := 0
		for _, entry := range entries {
			if entry.Start < end || entry.End < entry.Start || entry.End > len(text) {
				t.Fatalf("%+v is out of place", entry)
			}
			end = entry.End
			if again, _ := properties.Scan("k=" + text[entry.Start:entry.End]); len(again) != 1 || again[0].Value != entry.Value {
				t.Fatalf("%+v does not span its value: %+v", entry, again)
			}
		}
	})
}

func TestAModeInCapitalsIsNamed(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"server.properties": "gamemode=1\ndifficulty=Hard\n"})
	const want = `server.properties line 2: difficulty must be one of peaceful, easy, normal, hard, not "Hard"`
	if faults := strings.Join(properties.Misreadings(dir), "\n"); faults != want {
		t.Errorf("got %q", faults)
	}
}
