package files_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func numberedLines(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "[12:00:00] [Server thread/INFO]: line %d of many\n", i+1)
	}
	return text.String()
}

func TestPagesAddUpToTheFile(t *testing.T) {
	text := "Title\n" + numberedLines(5999)
	f := newFixture(t, map[string]string{"a.txt": text, "logs/latest.log": text, "logs/2026-01-01-1.log.gz": testkit.Gzip(text), "empty.txt": ""})
	for _, name := range []string{"a.txt", "logs/latest.log", "logs/2026-01-01-1.log.gz"} {
		if f.shown(name) != text {
			t.Errorf("%s differs", name)
		}
		page, err := f.Read(t.Context(), name, files.Range{Offset: 5990, Limit: 2})
		if err != nil || page.Lines != 2 || page.Total != 6000 || !strings.Contains(page.Text, "line 5990 ") {
			t.Errorf("%s: %+v, %v", name, page, err)
		}
	}
	if f.shown("empty.txt") != "" {
		t.Error("an empty file has text")
	}
}

func TestLogsAreMaskedAsFilesToo(t *testing.T) {
	const log = `[12:00:00] [Server thread/INFO]: Alex[/203.0.113.9:5123] logged in with entity id 7 at (0.5, 64.0, 0.5)
[12:00:01] [Server thread/INFO]: Alex issued server command: /login hunter2
[12:00:02] [Server thread/INFO]: Unknown scoreboard objective 'mcsteward_ABCDEFGHIJKLMNOP'
`
	f := newFixture(t, map[string]string{
		"logs/latest.log": log, "logs/old.log.gz": testkit.Gzip(log), "crash-reports/crash.txt": log, "nohup.out": log, "copy.txt": log,
		"banned-ips.json": `[{"ip": "203.0.113.9"}]`, "plugins/Essentials/userdata/a.yml": "ip-address: 203.0.113.9\n",
	})
	f.link("logs/latest.log", "innocent.txt")
	for pattern, want := range map[string]int{`203\.0`: 0, "hunter": 0, "mcsteward_": 0, "logged in": 6} {
		if found, err := f.Search(t.Context(), pattern, "."); err != nil || len(found.Found) != want {
			t.Errorf("%s: %+v, %v", pattern, found, err)
		}
	}
	found, err := f.store.As(files.Rules{}, logs.Rules{ShowAddresses: true}).Search(t.Context(), `203\.0`, ".")
	if err != nil || len(found.Found) != 8 {
		t.Errorf("with addresses shown: %+v, %v", found, err)
	}
}

func TestRealLogsAndSavesRead(t *testing.T) {
	server, err := folder.Open(testkit.RealData(t))
	testkit.Check(t, err)
	defer server.Close()
	f := &fixture{t: t, View: files.New(server, nil, nil).As(files.Rules{}, logs.Rules{})}
	testkit.Check(t, fs.WalkDir(os.DirFS(server.Dir()), ".", func(name string, _ fs.DirEntry, err error) error {
		switch filepath.Ext(name) {
		case ".dat":
			shown, err := nbt.Parse(f.shown(name))
			testkit.Check(t, err)
			data, _ := server.ReadFile(name, 1<<20)
			if want, _ := nbt.ReadGzip(strings.NewReader(string(data))); !shown.Equal(want) {
				t.Errorf("%s reads as other data", name)
			}
		case ".log":
			page, err := f.Read(t.Context(), name, files.Range{})
			if err != nil || page.Lines == 0 || strings.Contains(page.Text, files.Placeholder) {
				t.Errorf("%s: %d lines, %v", name, page.Lines, err)
			}
		}
		return err
	}))
}

func TestOddContentGetsAnAnswer(t *testing.T) {
	packed := testkit.Gzip(numberedLines(100))
	f := newFixture(t, map[string]string{
		"a.jar": "PK\x03\x04\x00\x00", "cut.log.gz": packed[:len(packed)/2], "bad.dat": testkit.Gzip("\x0a\x00\x00\x09"), "key.pem": "x",
		"wide.log": "a\n" + strings.Repeat("x", 600_000) + "\nb\n", "plugins/Essentials/config.yml": "", "sparse.bin": "",
	})
	testkit.Check(t, os.Truncate(f.path("sparse.bin"), 1<<30))
	for name, want := range map[string]string{
		"a.jar": "is not text", "sparse.bin": "is not text", "cut.log.gz": "unexpected EOF", "bad.dat": "bad.dat: ", "key.pem": "holds secrets",
		"plugins": "is a folder", "plugins/essentials/config.yml": "did you mean Essentials", "../x": "outside the server folder",
	} {
		testkit.Fails(t, errorOf(f.Read(t.Context(), name, files.Range{})), want)
	}
	if text := f.shown("wide.log"); !strings.HasPrefix(text, "a\nxxx") || !strings.HasSuffix(text, "x…\nb\n") || len(text) > logs.DefaultMaxBytes+4 {
		t.Errorf("a wide line reads as %d bytes, ending %q", len(text), text[len(text)-40:])
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	testkit.Fails(t, errorOf(f.Read(cancelled, "wide.log", files.Range{})), "canceled")
}

func TestFilesThatHoldOnlySecretsAreNeverRead(t *testing.T) {
	f := newFixture(t, nil)
	for _, name := range strings.Fields(`a/token.txt bot_TOKEN .secret db-password.txt keystore a.pem a.key.bak a.jks a/b.p12 heap.hprof.gz a/secrets/b.yml
		.secrets/a id_ed25519.pub .console_history a/console_history .bash_history .rcon-cli.env .env .env.local .ssh/config a/.git/config`) {
		testkit.Fails(t, errorOf(f.Read(t.Context(), name, files.Range{})), "holds secrets")
	}
	for _, name := range strings.Fields("monkey.txt secrets.yml tokens.txt a.token.yml plugins/Key/config.yml history.txt") {
		testkit.Fails(t, errorOf(f.Read(t.Context(), name, files.Range{})), "does not exist")
	}
}

func TestASearchOfALogAgreesWithReadingIt(t *testing.T) {
	lines := []string{
		"\uFEFF[12:00:00] [Server thread/INFO]: needle\r\n", "[12:00:02] [Server thread/INFO]: Unknown scoreboard objective 'mcsteward_ABCDEFGHIJKLMNOP'\n",
		"\n", "x?password=needle\n", "a needle \xff\n",
	}
	for _, odd := range []string{"", "nee\x1b[0mdle\n", "a\rneedle\n", "-----BEGIN PRIVATE KEY-----\nneedle\n-----END PRIVATE KEY-----\n"} {
		f := newFixture(t, map[string]string{"logs/a.log": lines[0] + odd + numberedLines(6000) + strings.Join(lines[1:], "") + "last needle"})
		want := ""
		for i, line := range strings.Split(f.shown("logs/a.log"), "\n") {
			if strings.Contains(line, "needle") {
				want += fmt.Sprintf("logs/a.log:%d: %s\n", i+1, line)
			}
		}
		if found, err := f.Search(t.Context(), "needle", "logs"); err != nil || listed(found) != want {
			t.Errorf("with %q: found %q, want %q, %v", odd, listed(found), want, err)
		}
	}
}

func TestSearch(t *testing.T) {
	f := newFixture(t, map[string]string{
		"a.yml": "x: 1\nView-Distance: 10\n", "sub/b.txt": "[view\n" + strings.Repeat(".", 5000) + "view-distance" + strings.Repeat(".", 5000),
		"logs/latest.log": numberedLines(8000), "c.bin": "view-distance\x00",
	})
	f.link(".", "loop")
	for _, c := range []struct {
		pattern, path string
		count         int
		want          string
	}{
		{"view-distance", ".", 2, "a.yml:2: View-Distance: 10\nsub/b.txt:2: …..."},
		{"View-", ".", 1, "a.yml:2:"},
		{`^x: \d$|^\[view`, ".", 2, "sub/b.txt:1: [view"},
		{"[view", "sub", 1, "AsPlainText:true"},
		{"line 7999 ", "logs", 1, "logs/latest.log:7999:"},
		{"line", ".", 20, "MoreInFile:true"},
		{"line", "logs/latest.log", 200, "Full:true"},
	} {
		found, err := f.Search(t.Context(), c.pattern, c.path)
		if all := listed(found) + fmt.Sprintf("%+v %+v", found.Found[len(found.Found)-1], files.Matches{AsPlainText: found.AsPlainText, Full: found.Full}); err != nil || len(found.Found) != c.count || !strings.Contains(all, c.want) || len(all) > files.PageBytes {
			t.Errorf("%s in %s: %d matches, %v: %.400s", c.pattern, c.path, len(found.Found), err, all)
		}
	}
}

func TestListAndComplete(t *testing.T) {
	f := newFixture(t, map[string]string{"b.txt": "12345", "plugins/A/config.yml": "", "Plain.txt": "", ".mcsteward/config.yml": ""})
	f.link("..", "up")
	page, err := f.List("", files.Range{})
	testkit.Check(t, err)
	lines := strings.Split(page.Text, "\n")
	if page.Total != 4 || lines[0] != "plugins/" || !strings.HasPrefix(lines[2], "b.txt  5 B  20") || lines[3] != "up  (link, out of reach)" {
		t.Errorf("%+v", page)
	}
	if page, _ := f.List(".", files.Range{Offset: 2, Limit: 1}); page.Text != lines[2]+"\n" || !page.HasMore() {
		t.Errorf("%+v", page)
	}
	for typed, want := range map[string][]string{"pl": {"Plain.txt", "plugins/"}, "plugins/A/": {"plugins/A/config.yml"}, ".mc": nil, "../": nil} {
		if got := f.Complete(typed, false); !slices.Equal(got, want) {
			t.Errorf("%s completes to %v", typed, got)
		}
	}
}

func TestAllowAndDenyBindEveryTool(t *testing.T) {
	f := newFixture(t, map[string]string{
		"top.txt": "x", "plugins/A/config.yml": "x", "plugins/A/users.csv": "x", "plugins/A/deep/more.csv": "x", "plugins/Bank/config.yml": "x",
	})
	f.link("../../top.txt", "plugins/A/link.txt")
	view := f.as(files.Rules{Allow: []string{`./plugins\*/`}, Deny: []string{"*.CSV", "plugins/bank"}})
	for _, name := range []string{"top.txt", "plugins/A/../../top.txt", "plugins/A/link.txt", "plugins/A/deep/more.csv", "plugins/Bank/config.yml", "plugins/Bank/none.yml"} {
		for _, err := range []error{
			errorOf(view.Read(t.Context(), name, files.Range{})), errorOf(view.List(name, files.Range{})), errorOf(view.Search(t.Context(), "x", name)),
			errorOf(view.Write(name, "y")), errorOf(view.Edit(name, "x", "y", false)), errorOf(view.Undo(name)),
		} {
			if !files.IsRefusal(err) {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	if found, _ := view.Search(t.Context(), "x", "."); listed(found) != "plugins/A/config.yml:1: x\n" {
		t.Errorf("found %q", listed(found))
	}
	if got := slices.Concat(view.Complete("", false), view.Complete("plugins/", false)); !slices.Equal(got, []string{"plugins/", "plugins/A/"}) {
		t.Errorf("lists %v", got)
	}
	for _, glob := range []string{"", "../x", "/etc", "plugins/[a"} {
		if (files.Rules{Deny: []string{glob}}).Validate() == nil {
			t.Errorf("%q is valid", glob)
		}
	}
}

func BenchmarkSearch(b *testing.B) {
	content := map[string]string{"logs/latest.log": numberedLines(400_000)}
	for i := range 500 {
		content[fmt.Sprintf("plugins/P%d/config.yml", i)] = strings.Repeat("# What the setting does.\nsome-setting: value\n", 200) + "password: abc\n"
	}
	f := newFixture(b, content)
	for path, size := range map[string]int{"logs": len(content["logs/latest.log"]), "plugins": 500 * len(content["plugins/P0/config.yml"])} {
		b.Run(path, func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				testkit.Check(b, errorOf(f.Search(b.Context(), "absent", path)))
			}
		})
	}
}

func TestLogsReadAsFilesKeepTheProfilesLimits(t *testing.T) {
	line := "[12:00:00] [Server thread/INFO]: needle\n"
	log := strings.Repeat(line, 10)
	f := newFixture(t, map[string]string{
		"logs/latest.log": log, "logs/2026-01-01-1.log.gz": testkit.Gzip(log), "copy.txt": log, "notes.txt": strings.Repeat("needle\n", 10),
	})
	for limits, want := range map[logs.Rules]string{
		{MaxLines: 3}:               strings.Repeat(line, 3),
		{MaxBytes: 2*len(line) + 5}: strings.Repeat(line, 2),
		{MaxBytes: 14}:              "[12:00:00]…\n",
	} {
		view, lines := f.store.As(files.Rules{}, limits), strings.Count(want, "\n")
		for _, name := range []string{"logs/latest.log", "logs/2026-01-01-1.log.gz", "copy.txt"} {
			page, err := view.Read(t.Context(), name, files.Range{Offset: 4, Limit: 100})
			if err != nil || page.Text != want || !page.HasMore() {
				t.Errorf("%+v, %s: got %+v, %v", limits, name, page, err)
			}
		}
		if page, err := view.Read(t.Context(), "notes.txt", files.Range{}); err != nil || page.Lines != 10 {
			t.Errorf("%+v held for a file that is no log: %+v, %v", limits, page, err)
		}
		found, err := view.Search(t.Context(), "needle", ".")
		if err != nil || len(found.Found) != 10+lines || strings.Count(listed(found), "[12:00:00]") != lines {
			t.Errorf("%+v: found %+v, %v", limits, found, err)
		}
		if !found.LogLimitReached {
			t.Error("the limit goes unmentioned")
		}
	}
}
