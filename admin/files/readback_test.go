package files_test

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// Each write would make the next read take the file for something else, and so miss its secret.
func TestAWriteCannotChangeHowItsFileIsRead(t *testing.T) {
	const secret, belowItsKey = "hunter2hunter2hunter2", "password:\n  " + files.Placeholder + "\n"
	comment := func(size int) string { return "#" + strings.Repeat("x", size-2) + "\n" }
	upToAPiece := comment(256<<10-len("password:\n")) + belowItsKey
	for name, c := range map[string]struct{ stored, written string }{
		"as a log":  {"password: " + secret + "\n", "[12:00:00 INFO]: a\n" + belowItsKey},
		"as UTF-16": {"a: caf\xe9\npassword: " + secret + "\n", "ÿþ: a\n" + belowItsKey},
		"in pieces": {"password: " + secret + "\n", upToAPiece + comment(files.MaxFileBytes-len(upToAPiece))},
	} {
		if name == "in pieces" && testing.Short() {
			continue
		}
		f := newFixture(t, map[string]string{"a.yml": c.stored})
		if _, err := f.Write("a.yml", c.written); err == nil {
			shown := f.shown("a.yml")
			t.Errorf("%s: written; the secret shows: %t, the placeholder: %t", name, strings.Contains(shown, secret), strings.Contains(shown, files.Placeholder))
		}
	}
}

func TestDialectsOfRealPluginsAndModsCanBeEdited(t *testing.T) {
	const json5 = "{\n// It's \"one\", or /* more\nlimit: 1, /* or 0x2 */ 'url': 'http://a/,]',\n\"password\": \"hunter2\",\nlist: [.5, +1,],\n}\n"
	const looseYAML = "Format: %seconds%s\nDatabase:\n  Password: hunter2\nlimit: 1\n"
	const hocon = "a = ${b}\npassword = hunter2\nlimit: 1\nmotd = \"\"\"hi\"\"\"\n"
	for _, c := range []struct{ name, text, old, breaking, want string }{
		{"a.json5", json5, "limit: 2,", "limit: 2", "line 3"},
		{"a.json", json5, "limit: 2,", "limit: [2,", "would not parse as JSON5"},
		{"a.yml", looseYAML, "Database:", "Messages:", "must parse"},
		{"a.yml", looseYAML, "Format: %seconds%s", `Format: "%a`, "must parse"},
		{"a.conf", hocon, "${b}", "${password}", "could reveal"},
	} {
		f := newFixture(t, map[string]string{c.name: c.text})
		summary := f.done(f.Edit(c.name, "limit: 1", "limit: 2", false))
		if c.text == json5 && summary.StillBroken != nil {
			t.Error(summary)
		}
		testkit.Fails(t, errorOf(f.Edit(c.name, c.old, c.breaking, false)), c.want)
		f.wantStored(c.name, strings.Replace(c.text, "limit: 1", "limit: 2", 1))
	}
}

func TestAValueThatTheGameWouldMisreadIsRefused(t *testing.T) {
	f := newFixture(t, map[string]string{"server.properties": "motd=a\nserver-port=25565\nonline-mode=true\npvp='true'\n"})
	f.done(f.Edit("server.properties", "motd=a", "motd=b", false))
	for _, view := range []files.View{f.View, f.unsafe()} {
		testkit.Fails(t, errorOf(view.Edit("server.properties", "mode=true", "mode=true ", false)), "online-mode")
	}
	testkit.Fails(t, errorOf(f.Edit("server.properties", "25565", `"25570"`, false)), "line 2; write server-port=25570")
}
