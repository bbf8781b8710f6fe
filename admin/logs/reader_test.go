package logs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// fixture is a server folder whose logs a test writes.
type fixture struct {
	*Reader
	t       testing.TB
	path    string
	feed    *console.Feed
	rules   Rules
	started time.Time
}

func newFixture(t testing.TB) *fixture {
	f := &fixture{t: t, path: t.TempDir(), feed: console.NewFeed()}
	testkit.Check(t, os.Mkdir(filepath.Join(f.path, "logs"), 0o755))
	dir, err := folder.Open(f.path)
	testkit.Check(t, err)
	t.Cleanup(func() { dir.Close() })
	f.Reader = NewReader(t.Context(), dir, f.feed, func() time.Time { return f.started })
	return f
}

func (f *fixture) write(text string) {
	file, err := os.OpenFile(filepath.Join(f.path, Latest), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	testkit.Check(f.t, err)
	defer file.Close()
	_, err = file.WriteString(text)
	testkit.Check(f.t, err)
}

// rotate does what Log4j does at a start or at midnight.
func (f *fixture) rotate(name string) {
	testkit.WriteFiles(f.t, f.path, map[string]string{"logs/" + name + ".log.gz": testkit.Gzip(testkit.ReadFile(f.t, f.path, Latest))})
	testkit.Check(f.t, os.Remove(filepath.Join(f.path, Latest)))
	f.write("")
}

func (f *fixture) read(query Query) Result {
	f.t.Helper()
	result, err := f.Read(f.t.Context(), f.rules, query)
	testkit.Check(f.t, err)
	return result
}

func (r Result) text() string {
	var text strings.Builder
	for _, part := range r.Parts {
		text.WriteString(strings.Join(part.Lines, "\n") + "\n")
	}
	return text.String()
}

func (f *fixture) expect(query Query, want string) Result {
	f.t.Helper()
	result := f.read(query)
	if got := result.text(); got != want {
		f.t.Errorf("%+v gave\n%.2000swant\n%.2000s", query, got, want)
	}
	return result
}

func (r Result) notes() string { return strings.Join(r.Notes, " ") }

func info(message string) string { return "[12:00:00] [Server thread/INFO]: " + message + "\n" }

const trace = "[12:00:01] [Server thread/ERROR]: Could not pass event\njava.lang.IllegalStateException: outer\n\tat a.B.c(B.java:1)\nCaused by: inner\n\t... 3 more\n"

// stderrTrace is how Bukkit logs printStackTrace.
const stderrTrace = "[12:00:02 WARN]: java.io.IOException: gone\n[12:00:02 WARN]: \tat x.Y.z(Y.java:2)\n[12:00:02 WARN]: Caused by: far\n"

func TestTailAndFiltersKeepTracesWhole(t *testing.T) {
	f := newFixture(t)
	f.write(info("one") + trace + info("Two") + stderrTrace + info("three"))
	f.expect(Query{Lines: 1}, info("three"))
	f.expect(Query{Lines: 2}, stderrTrace+info("three"))
	f.expect(Query{Pattern: "inner"}, trace)
	f.expect(Query{Pattern: `Y\.java`}, stderrTrace)
	f.expect(Query{Pattern: "two$| one$"}, info("one")+info("Two"))
	f.expect(Query{Pattern: "One"}, "")
	f.expect(Query{Level: "WARNING"}, trace+stderrTrace)
	f.expect(Query{Level: "error", Pattern: "gone"}, "")
}

func TestBadArgumentsNameTheirCause(t *testing.T) {
	f := newFixture(t)
	for want, query := range map[string]Query{
		`use Done \(`: {Pattern: "Done ("}, "waitFor is not": {WaitFor: "*"}, "unknown level": {Level: "loud"}, "since is": {Since: "01/02/2026"},
		"not a cursor": {Cursor: "1-2--4"}, "at least 1": {Lines: -1}, "the limit is": {Pattern: strings.Repeat("a", 3000)},
	} {
		_, err := f.Read(t.Context(), Rules{}, query)
		testkit.Fails(t, err, want)
	}
	testkit.Contains(t, f.read(Query{}).notes(), "no log yet")
}

func TestPatternsCannotGuessWhatIsMasked(t *testing.T) {
	f := newFixture(t)
	login, command := info("Ann[/192.0.2.7:5] logged in"), info("Ann issued server command: /login hunter2")
	f.write(login + command)
	for _, guess := range []string{"hunter", "login h", `192\.0`, `/\d+\.`} {
		f.expect(Query{Pattern: guess}, "")
	}
	f.expect(Query{Pattern: "login <hid"}, info("Ann issued server command: /login <hidden>"))
	f.expect(Query{Pattern: "address"}, info("Ann[/<address>:5] logged in"))

	// Nor can a cursor that is moved into the middle of the line.
	c, err := parseCursor(f.read(Query{}).Cursor)
	testkit.Check(t, err)
	f.write(info("later"))
	for c.offset = 1; c.offset < int64(len(login+command)); c.offset++ {
		for _, query := range []Query{{Cursor: c.String()}, {Cursor: c.String(), WaitFor: "later"}} {
			testkit.Lacks(t, f.read(query).text(), "er2", "2.7")
		}
	}
	f.rules = Rules{ShowAddresses: true, ShowPasswords: true}
	f.expect(Query{Pattern: "hunter|192"}, login+command)
}

func TestMarkersStayHidden(t *testing.T) {
	const nonce, unknown = "mcsteward_ABCDEFGHIJKLMNOP", "Unknown or incomplete command. See below for error"
	f := newFixture(t)
	genuine := info(unknown) + info("foo<--[HERE]") + info("<Ann> Unknown scoreboard objective '"+nonce+"'")
	f.write(info("System chat: Unknown scoreboard objective '"+nonce+"'") + genuine + info(unknown+"\nminecraft:scoreboard players get x "+nonce+"<--[HERE]"))
	cursor := f.expect(Query{}, genuine).Cursor
	f.write(info(unknown))
	cursor = f.expect(Query{Cursor: cursor}, "").Cursor
	f.write(info("minecraft:scoreboard players get x " + nonce + "<--[HERE]"))
	f.expect(Query{Cursor: cursor}, "")
}

func TestLimitsHold(t *testing.T) {
	if testing.Short() {
		t.Skip("heavy, and single-threaded")
	}
	f := newFixture(t)
	long := "[12:00:00] [main/ERROR]: Failed\njava.lang.Error\n" + strings.Repeat("\tat a.B.c(B.java:1)\n", 500) + "Caused by: the root\n\tat d.E.f(E.java:2)\n"
	f.write(strings.Repeat(info("filler"), 50) + long + info(strings.Repeat("é", 3*blockSize)) + info("last"))
	for _, f.rules = range []Rules{{MaxLines: 1}, {MaxLines: 20}, {MaxBytes: 1}, {MaxBytes: 10}, {MaxBytes: 900}, {}} {
		for _, query := range []Query{{Lines: 5000}, {Since: "9d", Lines: 5000}, {Pattern: "éé"}, {Level: "error"}, {Since: "9d", WaitFor: "Failed"}} {
			text, limits := f.read(query).text(), f.rules.WithDefaults()
			if text == "" || strings.Count(text, "\n") > limits.MaxLines || len(text) > limits.MaxBytes {
				t.Errorf("%+v, %+v: %d lines, %d bytes", f.rules, query, strings.Count(text, "\n"), len(text))
			}
		}
	}
	f.rules = Rules{MaxLines: 20}
	result := f.read(Query{Level: "error"})
	testkit.Contains(t, result.text(), "Failed", "frames left out", "Caused by: the root\n\tat d.E.f")
	testkit.Contains(t, result.notes(), "20 lines")
}

func TestCursorCrossesRotations(t *testing.T) {
	f := newFixture(t)
	f.write(info("start") + info("a"))
	cursor := f.read(Query{}).Cursor
	f.write(info("b"))
	f.rotate("2026-01-01-9")
	f.write(info("start") + info("c"))
	f.rotate("2026-01-01-10")
	f.write(info("start") + "[12:00:00] [Server thread/INFO]: half")
	cursor = f.expect(Query{Cursor: cursor}, info("b")+info("start")+info("c")+info("start")).Cursor
	f.write(" a line\n")
	cursor = f.expect(Query{Cursor: cursor}, info("half a line")).Cursor
	f.expect(Query{Cursor: cursor}, "")
	if parts := f.expect(Query{Pattern: `: [abc]$`}, info("a")+info("b")+info("c")).Parts; parts[0].Source != "logs/2026-01-01-9.log.gz" {
		t.Errorf("got %+v", parts)
	}

	testkit.WriteFiles(t, f.path, map[string]string{Latest: info("truncated")})
	testkit.Contains(t, f.expect(Query{Cursor: cursor}, info("truncated")).notes(), "may be missing")
}

func TestDamagedArchivesCostOnlyThemselves(t *testing.T) {
	f := newFixture(t)
	whole := testkit.Gzip(strings.Repeat(info("cut off"), 100))
	testkit.WriteFiles(t, f.path, map[string]string{
		"logs/2026-01-01-1.log.gz": testkit.Gzip(info("found")), "logs/2026-01-02-1.log.gz": "not an archive",
		"logs/2026-01-03-1.log.gz": whole[:len(whole)-12], "logs/2026-01-04-1.log.gz": "",
		"logs/2026-01-05-1.log": info("found while packing"), "logs/2026-01-05-1.log.gz": "half",
	})
	result := f.expect(Query{Pattern: "found"}, info("found")+info("found while packing"))
	testkit.Contains(t, result.notes(), "2026-01-02-1.log.gz is damaged", "2026-01-03-1.log.gz is damaged")
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	f := newFixture(t)
	f.write("\ufeff" + strings.ReplaceAll(info("one")+trace, "\n", "\r\n") + "\x1b[33m" + info("co\x1b[0mloured \x1b[1m192.0.2.1") + info("caf\xe9"))
	f.expect(Query{}, info("one")+trace+info("coloured <address>")+info("caf\ufffd"))
	f.expect(Query{Pattern: "coloured"}, info("coloured <address>"))
	f.expect(Query{Level: "error"}, trace)
}

func TestSince(t *testing.T) {
	at := func(clock string) string { return "[" + clock + "] [main/INFO]: at " + clock + "\n" }
	f := newFixture(t)
	f.write(at("09:00:00") + at("22:00:00"))
	f.rotate("2026-03-01-1")
	f.write("[02Mar2026 08:00:00.000] [main/INFO] [a/]: dated\n")
	f.rotate("2026-03-03-1")
	f.write(at("23:59:58") + at("00:00:03") + at("00:00:02") + at("10:00:00"))
	written := time.Date(2026, 3, 5, 10, 0, 1, 0, time.Local)
	testkit.Check(t, os.Chtimes(filepath.Join(f.path, Latest), written, written))
	for since, first := range map[string]string{
		"2026-01-01": "09:00:00", "2026-03-01 09:00:01": "22:00:00", "2026-03-01 23:00": "dated", "2026-03-02T08:00": "dated", "2026-03-02 09:00": "23:59:58",
		"2026-03-04 23:59:58": "23:59:58", "2026-03-05": "00:00:03", "2026-03-05 00:01": "10:00:00", "2026-03-05 10:00:01": "",
	} {
		if got := f.read(Query{Since: since, Lines: 1}).text(); !strings.Contains(got, first) || first == "" && got != "" {
			t.Errorf("since %s starts with %q, want %s", since, got, first)
		}
	}
}

func TestParseSince(t *testing.T) {
	now := time.Date(2026, 3, 5, 10, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"15m": "03-05 09:45", "1h30m": "03-05 08:30", " 2 Days ago": "03-03 10:00", "1.5 hours": "03-05 08:30", "-1w": "02-26 10:00", "today": "03-05 00:00",
		"9:30": "03-05 09:30", "14:30:00": "03-04 14:30", "2026-03-01T12:00:00+02:00": "03-01 10:00", "15": "", "3 months": "", "5ms": "",
	} {
		moment, err := ParseSince(text, now)
		if (err != nil) != (want == "") || err == nil && moment.UTC().Format("01-02 15:04") != want {
			t.Errorf("%q: got %v, %v", text, moment, err)
		}
	}
}

func TestSinceLearnsTheServersTimeZone(t *testing.T) {
	f := newFixture(t)
	there := time.Now().Add(-5 * time.Hour)
	at := func(age time.Duration) string { return there.Add(-age).Format("[15:04:05]") + " [main/INFO]: x\n" }
	f.write(at(time.Hour) + at(0))
	for range 2 {
		f.transcript.add(at(time.Second), there.Add(5*time.Hour-time.Second))
	}
	if zone := f.transcript.zone(); zone != time.Local {
		t.Errorf("a clock that stands still passed for the zone %v", zone)
	}
	f.transcript.add(at(0), there.Add(5*time.Hour))
	f.expect(Query{Since: "30m"}, at(0))
}

func TestWaitFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t)
		f.write(info("Done before"))
		before := f.read(Query{}).Cursor
		answer := make(chan Result)
		go func() { answer <- f.read(Query{WaitFor: "Done"}) }()
		synctest.Wait()
		f.write(info("<Ann> Done") + info("Ann issued server command: /Done"))
		time.Sleep(time.Second)
		f.rotate("2026-01-01-1")
		f.write(info("Done at last") + info("after"))
		result := <-answer
		if want := info("<Ann> Done") + info("Ann issued server command: /Done") + info("Done at last"); !result.Matched || result.text() != want {
			t.Errorf("got %+v", result)
		}
		f.expect(Query{Cursor: result.Cursor}, info("after"))
		f.expect(Query{Cursor: before, WaitFor: "<Ann> Done"}, info("<Ann> Done"))
		f.expect(Query{Cursor: before, WaitFor: "after", Lines: 2}, info("Done at last")+info("after"))

		if result = f.expect(Query{WaitFor: "at last"}, ""); result.Matched {
			t.Error("an old line ended the wait")
		}
		testkit.Contains(t, result.notes(), "within 30s", "before the wait does match")

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := f.Read(ctx, Rules{}, Query{WaitFor: "never"})
		testkit.Fails(t, err, "deadline")
	})
}

func TestConsoleStandsInForARunWithoutALog(t *testing.T) {
	const wrongJava = "Error: LinkageError occurred\n\tjava.lang.UnsupportedClassVersionError: x\n"
	f := newFixture(t)
	f.transcript.add("from 192.0.2.1\n", time.Now())
	cursor := f.expect(Query{}, "from <address>\n").Cursor
	f.transcript.add("next\n", time.Now())
	f.expect(Query{Cursor: cursor}, "next\n")

	f.write(info("logged"))
	cursor = f.expect(Query{}, info("logged")).Cursor
	f.started = time.Now().Add(time.Minute)
	f.transcript.add(wrongJava, f.started)
	f.expect(Query{}, info("logged")+wrongJava)
	f.expect(Query{Level: "error"}, wrongJava)
	result := f.expect(Query{Cursor: cursor, WaitFor: "Linkage"}, wrongJava)
	f.expect(Query{Cursor: result.Cursor}, "")

	f.started = time.Time{}
	testkit.Check(t, os.Remove(filepath.Join(f.path, Latest)))
	f.feed.Publish("through the feed\n")
	testkit.Eventually(t, "the feed's line", func() bool { return f.read(Query{Lines: 1}).text() == "through the feed\n" })
}

func TestALogOutsideTheFolderIsNotRead(t *testing.T) {
	f, outside := newFixture(t), t.TempDir()
	testkit.WriteFiles(t, outside, map[string]string{"secret": "secret\n"})
	for _, name := range []string{Latest, "logs/2026-01-01-1.log"} {
		if err := os.Symlink(filepath.Join(outside, "secret"), filepath.Join(f.path, name)); err != nil {
			t.Skip(err)
		}
	}
	f.transcript.add("from the console\n", time.Now())
	testkit.Contains(t, f.expect(Query{}, "from the console\n").notes(), "latest.log: leads outside")
}

func TestEveryRealLogReadsWhole(t *testing.T) {
	files, err := filepath.Glob(testkit.RealData(t, "logs", "*.log"))
	testkit.Check(t, err)
	for i, file := range files {
		f := newFixture(t)
		f.rules = Rules{MaxLines: 1 << 20, MaxBytes: 1 << 20, ShowAddresses: true}
		raw := testkit.ReadFile(t, file)
		f.write(raw)
		want := strings.TrimSuffix(strings.ReplaceAll(raw, "\r", ""), "\n") + "\n"
		f.expect(Query{Lines: 1 << 20}, want)
		f.rotate(fmt.Sprint("2026-01-01-", i))
		f.expect(Query{Lines: 1 << 20}, want)
		f.expect(Query{Lines: 1 << 20, Since: "2000-01-01"}, want)
		f.rules.ShowAddresses = false
		testkit.Lacks(t, f.read(Query{Lines: 1 << 20}).text(), "/192.0.2.1")
	}
}
