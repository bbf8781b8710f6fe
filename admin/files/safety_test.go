package files_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestATightenedSettingCanBeUndoneEvenAfterARestart(t *testing.T) {
	const name, stored = "server.properties", "motd=a\nwhite-list=false\nonline-mode=true\n"
	f := newFixture(t, map[string]string{name: stored})
	view := f.as(files.Rules{})
	f.done(view.Edit(name, "motd=a", "motd=b", false))
	f.done(view.Edit(name, "list=false", "list=true", false))
	testkit.WriteFiles(t, f.dir, map[string]string{name: "#Saved by the game\nmotd=b\nonline-mode=true\nwhite-list=true\n"})
	f.done(view.Undo(name))
	f.done(view.Undo(name))
	f.wantStored(name, stored)

	// What the owner has tightened since goes back only with approval.
	f.done(view.Edit(name, "motd=a", "motd=b", false))
	testkit.WriteFiles(t, f.dir, map[string]string{name: "motd=b\nwhite-list=true\nonline-mode=true\n"})
	testkit.Fails(t, errorOf(view.Undo(name)), "approval")
	f.done(f.Undo(name))
}

func TestTheVersionBeforeTheFirstEditIsKept(t *testing.T) {
	const name = "plugins/A/config.yml"
	f := newFixture(t, map[string]string{name: "size: 2\n"})
	for size := 3; size < 28; size++ {
		f.done(f.Write(name, fmt.Sprintf("size: %d\n", size)))
	}
	for range 20 {
		f.done(f.Undo(name))
	}
	if result := f.done(f.Undo(name)); result.Skipped != 4 || result.KeptAt != "" || len(f.asked) > 0 {
		t.Errorf("%+v", result)
	}
	f.wantStored(name, "size: 2\n")
}

func TestAVersionWithoutTheNewerFieldsOpens(t *testing.T) {
	f := newFixture(t, map[string]string{
		"server.properties": "motd=b",
		fmt.Sprintf(".mcsteward/undo/000000000001-%.12x.json", sha256.Sum256([]byte("server.properties"))): fmt.Sprintf(
			`{"path":"server.properties","existed":true,"content":"bW90ZD1h","replacedBy":"%x"}`, sha256.Sum256([]byte("motd=b"))),
	})
	f.done(f.as(files.Rules{}).Undo("server.properties"))
	f.wantStored("server.properties", "motd=a")
}

func TestOtherEncodingsKeepTheirBytes(t *testing.T) {
	for _, other := range []string{"\xcf\xf0\xe8\xe2\xe5\xf2", "\xc4\xe3\xba\xc3", "Привет \xff"} {
		f := newFixture(t, map[string]string{"a.yml": "a: " + other + "\nb: x\n", "a.properties": "a=" + other + "\nb=x\n"})
		if !f.done(f.Edit("a.yml", "x", "Да ☃", false)).MixedEncodings {
			t.Error("the mix of encodings goes unmentioned")
		}
		f.wantStored("a.yml", "a: "+other+"\nb: Да ☃\n")
		f.done(f.Edit("a.properties", "x", "Д", false))
		f.wantStored("a.properties", "a="+other+"\nb=\\u0414\n")
	}
}

func TestAPageWrittenBackIsRefused(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&text, "key-%04d: a value\n", i)
	}
	content := map[string]string{"a.txt": text.String(), "same.txt": strings.Repeat("the same line\n", 3000), "short.txt": text.String()[:18*30]}
	f := newFixture(t, content)
	for _, c := range []struct {
		name string
		want files.Range
	}{{"a.txt", files.Range{}}, {"a.txt", files.Range{Offset: 2000}}, {"a.txt", files.Range{Limit: 100}}, {"same.txt", files.Range{}}, {"short.txt", files.Range{Limit: 10}}} {
		page, err := f.Read(t.Context(), c.name, c.want)
		testkit.Check(t, err)
		for _, written := range []string{page.Text, strings.Replace(page.Text, "a", "b", 1) + "new: line\n"} {
			if _, err := f.unsafe().Write(c.name, written); !errors.Is(err, files.ErrPartialFile) {
				t.Fatalf("%s, %+v: %v", c.name, c.want, err)
			}
		}
	}
	whole := f.shown("a.txt")
	f.done(f.Write("a.txt", whole[:18*100]+whole[18*300:]))
	f.done(f.Write("same.txt", "something else\n"))
	f.done(f.Write("short.txt", f.shown("short.txt")[:18*10]))
}

func TestADamagedFileCanBeSetAsideAndBroughtBack(t *testing.T) {
	zeros := strings.Repeat("\x00", 300)
	content := map[string]string{
		"config/a.toml": zeros, "config/cut.toml": "a = 1\nb = [", "config/half.json": `{"a": ` + zeros, "config/empty.json": "", "whitelist.json": zeros, "commands.yml": zeros, "plugins/A/done.txt": "",
		"config/fine.toml": "a = 1", "plugins/A/loose.yml": "a: %b%", "config/luckperms/a.conf": zeros,
		"ops.json": "[]", "server.properties": "motd=a", "plugins/A/a.db": zeros + "x", "plugins/a.jar": zeros,
	}
	f := newFixture(t, content)
	if _, err := f.Edit("config/a.toml", "a", "b", false); !errors.Is(err, files.ErrDamaged) {
		t.Error(err)
	}
	view := f.as(files.Rules{})
	for _, name := range strings.Fields("config/a.toml config/cut.toml config/half.json config/empty.json whitelist.json commands.yml") {
		f.wantStored(f.done(view.SetAside(name)).KeptAt, content[name])
		testkit.Fails(t, errorOf(view.List(name, files.Range{})), "does not exist")
		f.done(view.Undo(name))
		f.wantStored(name, content[name])
	}
	for name, want := range map[string]string{
		"config/fine.toml": "approval", "plugins/A/done.txt": "approval", "plugins/A/loose.yml": "approval", "config/luckperms/a.conf": "approval",
		"ops.json": "unsafeWrites", "server.properties": "unsafeWrites", "plugins/a.jar": "unsafeWrites", "plugins/A/a.db": "not text",
	} {
		testkit.Fails(t, errorOf(view.SetAside(name)), want)
		f.wantStored(name, content[name])
	}
	testkit.Fails(t, errorOf(view.Write("ops.json", "[{}]")), "unsafeWrites")
}

func TestMoreKindsOfBrokenSettingsAreRefused(t *testing.T) {
	content := map[string]string{
		"config/a.conf": "a { b = 1 }\n", "plugins/dynmap/configuration.txt": "a: 1\n", "plugins/A/settings.cfg": "a:\n  b: 1\nc: x\n", "plugins/A/data": `{"a": 1}`,
		"server.properties": "server-port=1\n", "config/a.json": "{}", "plugins/A/a.xml": "<a/>", "notes.txt": "a: 1\nb: 2\n",
	}
	f := newFixture(t, content)
	for _, c := range [][3]string{
		{"config/a.conf", "a {\nb = 1\n", "HOCON, so it was left as it is: line 3"}, {"config/a.conf", "a = 1\n}", "line 2"}, {"config/a.conf", "a = \"x\nb = 1", "line 1"},
		{"config/a.conf", "a = [1,,2]", "expected a value"}, {"config/a.conf", "a = b:c", "double quotes"}, {"config/a.conf", "a = 1\nb\n", "after the key"},
		{"config/new.conf", "a = [1", "expected ]"}, {"config/a.conf", "a = " + strings.Repeat("[", 1<<16), "nests too deeply"},
		{"plugins/dynmap/configuration.txt", "a: 1\n b: 2\n", "YAML"}, {"plugins/A/settings.cfg", "a:\n\tb: 1\n", "YAML"}, {"plugins/A/data", `{"a": 1`, "JSON"},
		{"server.properties", "server-port=1\nserver-port=2\n", "line 2: the key server-port"}, {"server.properties", "server-port=1\nserver\\-port 1", "already"},
		{"config/a.json", "{\"a\": 1,\n\"a\": 2}", "line 2: the key a"}, {"plugins/A/a.xml", "<a>\n</b>", "line 2"},
	} {
		testkit.Fails(t, errorOf(f.unsafe().Write(c[0], c[1])), c[2])
		f.wantStored(c[0], content[c[0]])
	}
	f.done(f.Write("notes.txt", "a: 1\nb: [\n"))
	f.done(f.Write("config/a.conf", "include required(file(\"x\"))\n\"a b\".c: [1e+5, {d {}}\n x y,] ${z}\ne += \"\"\"q\"\"\"\" // f\n"))
}

func TestASearchSaysWhatItSkipped(t *testing.T) {
	f := newFixture(t, map[string]string{"w/entities/r.0.0.mca": "", "w/a.jar": "", "w/b.bin": "\x00", "w/key.pem": "", "w/cut.gz": "\x1f\x8b", "w/a.txt": ""})
	f.link("..", "w/up")
	found, err := f.Search(t.Context(), "x", "w")
	want := "[{1 [w/entities/r.0.0.mca]} {2 [w/a.jar w/b.bin]} {1 [w/key.pem]} {1 [w/up]} {1 [w/cut.gz]}]"
	if err != nil || found.Files != 1 || fmt.Sprint(found.Skipped) != want {
		t.Errorf("%+v, %v", found, err)
	}
}

func TestASnapshotIsReadUnderTheSameRules(t *testing.T) {
	f := newFixture(t, map[string]string{"a.yml": "a: live"})
	view := f.as(files.Rules{Deny: []string{"*.csv"}}).In(fstest.MapFS{
		"a.yml": {Data: []byte("a: old\npassword: zq\n")}, "p/a.csv": {Data: []byte("zq")}, "key.pem": {Data: []byte("zq")},
		".mcsteward/config.yml": {Data: []byte("zq")}, "link.txt": {Data: []byte("key.pem"), Mode: fs.ModeSymlink},
	})
	if page, err := view.Read(t.Context(), "./p/../a.yml", files.Range{}); err != nil || page.Text != "a: old\npassword: <masked-secret>\n" {
		t.Errorf("%+v, %v", page, err)
	}
	for _, name := range []string{"p/a.csv", "key.pem", ".mcsteward/config.yml", "link.txt", "../a.yml"} {
		if _, err := view.Read(t.Context(), name, files.Range{}); !files.IsRefusal(err) {
			t.Errorf("%s: %v", name, err)
		}
	}
	listing, err := view.List(".", files.Range{})
	testkit.Check(t, err)
	testkit.Lacks(t, listing.Text, ".mcsteward")
	if found, err := view.Search(t.Context(), "zq|old", "."); err != nil || listed(found) != "a.yml:1: a: old\n" {
		t.Errorf("%+v, %v", found, err)
	}
	testkit.Fails(t, errorOf(view.Write("a.yml", "a: 1")), "cannot be changed")
}

func FuzzParse(f *testing.F) {
	f.Add("a.conf", "a { b = [1, \"x\"] ${c} }\ninclude \"d\"")
	f.Add("a.cfg", "a {\nS:b <\nx\n>\n}\n[c]\nd=1")
	f.Add("a.json", `{"a": [1, {"b": 2, "b": 3}]}`)
	f.Fuzz(func(t *testing.T, name, text string) {
		name = "config/" + name
		reason := files.RiskOfReplacing(name, []byte(text), []byte(text+"op x"))
		if reason == "" && strings.HasSuffix(name, ".conf") && !strings.Contains(name, "log") {
			t.Errorf("text could be added to %q", text)
		}
	})
}
