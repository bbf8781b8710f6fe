package files_test

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/files"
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
