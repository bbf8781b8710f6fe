package properties_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/internal/testkit"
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
		"BOM":      "\uFEFF" + clean,
		"Latin-1":  strings.ReplaceAll(clean, "é", "\xe9"),
		"UTF-16":   "\xff\xfe" + strings.Join(strings.Split(strings.ReplaceAll(clean, "é", "\xe9"), ""), "\x00") + "\x00",
		"quoted":   "server-port = \"25570\" \nonline-mode='FALSE'\nmotd=Caf\\u00e9",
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
		"line 2: b must be a port":          b,
		"line 3: c must be true or false":   c,
		"a comment needs a line of its own": d,
		`x.properties line 2: \u must be`:   e,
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

func TestMendServerLeavesWhatTheGameReadsAsMeant(t *testing.T) {
	const text = "motd=\"5\" # of 7\nrcon.password=\"123\"\nlevel-seed='7'\nresource-pack=a #b\n"
	for saved, want := range map[string]string{
		"\uFEFFserver-port=25570\r\n":                                 "server-port=25570\n",
		"\xff\xfea\x00=\x001\x00":                                     "a=1",
		"server-port = \"25570\"\n" + text:                            "server-port = 25570\n" + text,
		"online-mode=true \nwhite-list='true' # keep\nserver-ip=::1 ": "online-mode=true\nwhite-list=true\nserver-ip=::1",
		"motd=Caf\xe9\r\nonline-mode=yes\r\n":                         "motd=Caf\xe9\r\nonline-mode=yes\r\n",
	} {
		dir := t.TempDir()
		testkit.WriteFiles(t, dir, map[string]string{"server.properties": saved})
		properties.MendServer(dir)
		if got := testkit.ReadFile(t, dir, "server.properties"); got != want {
			t.Errorf("%q became %q", saved, got)
		}
	}
}

func TestAnyOtherWordIsFalseAsForTheGame(t *testing.T) {
	file, err := properties.Parse("server.properties", []byte("online-mode=yes"))
	testkit.Check(t, err)
	if online, err := file.Bool("online-mode", true); online || err == nil {
		t.Errorf("%t, %v", online, err)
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
