//go:build unix

package terminal

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode"

	"github.com/creack/pty"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

const columns = 20

// render acts out what a terminal was sent, and returns the rows on its screen.
func render(drawn string) string {
	rows, x, y := [][]rune{nil}, 0, 0
	for _, token := range regexp.MustCompile(`(?s)\x1b\[(\d*)(.)|.`).FindAllStringSubmatch(drawn, -1) {
		count, _ := strconv.Atoi(token[1])
		count = max(count, 1)
		if token[0] == "\n" || token[0][0] >= ' ' && x == columns {
			if y++; token[0] != "\n" {
				x = 0
			}
		}
		for y >= len(rows) {
			rows = append(rows, nil)
		}
		switch {
		case token[0] == "\r":
			x = 0
		case token[0][0] >= ' ':
			cells := []rune(token[0])
			if unicode.Is(unicode.Han, cells[0]) {
				cells = append(cells, ' ')
			}
			for len(rows[y]) < x+len(cells) {
				rows[y] = append(rows[y], ' ')
			}
			x += copy(rows[y][x:], cells)
		case token[2] == "A":
			y -= count
		case token[2] == "B":
			y += count
		case token[2] == "C":
			x += count
		case token[2] == "D":
			x -= count
		case token[2] == "J":
			rows = rows[:y+1]
			fallthrough
		case token[2] == "K":
			rows[y] = rows[y][:min(x, len(rows[y]))]
		}
	}
	var screen []string
	for _, row := range rows {
		screen = append(screen, strings.TrimRight(string(row), " "))
	}
	return strings.TrimRight(strings.Join(screen, "\n"), "\n")
}

// desk is a person at a terminal.
type desk struct {
	t          *testing.T
	feed       *console.Feed
	keyboard   io.ReadWriter
	sent       chan string
	interrupts chan struct{}

	mu    sync.Mutex
	drawn strings.Builder
}

func newDesk(t *testing.T) *desk {
	t.Setenv("TERM", "xterm")
	keyboard, tty, err := pty.Open()
	testkit.Check(t, err)
	testkit.Check(t, pty.Setsize(tty, &pty.Winsize{Rows: 24, Cols: columns}))
	d := &desk{t: t, feed: console.NewFeed(), keyboard: keyboard, sent: make(chan string, 10), interrupts: make(chan struct{}, 10)}
	stop := Console{
		Feed: d.feed,
		Send: func(line string) error { d.sent <- line; return nil },
		Own:  func(words []string, private bool) string { return fmt.Sprint(words, private) },
	}.ServeLocal(tty, tty, func() { d.interrupts <- struct{}{} })
	t.Cleanup(func() {
		stop()
		_, _ = tty.Close(), keyboard.Close()
	})
	return d
}

func (d *desk) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.drawn.Write(p)
}

func (d *desk) watch() { go func() { _, _ = io.Copy(d, d.keyboard) }() }

func (d *desk) press(keys string) {
	_, err := io.WriteString(d.keyboard, keys)
	testkit.Check(d.t, err)
}

func (d *desk) screen() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return render(d.drawn.String())
}

func (d *desk) sees(want string) {
	d.t.Helper()
	defer func() {
		if d.t.Failed() {
			d.t.Logf("the screen:\n%s", d.screen())
		}
	}()
	testkit.Eventually(d.t, "the screen to show\n"+want, func() bool { return d.screen() == want })
}

func (d *desk) sends(want string) {
	d.t.Helper()
	if got := testkit.Receive(d.t, want, d.sent); got != want {
		d.t.Errorf("sent %.50q, want %q", got, want)
	}
}

func TestOutputNeverTramplesWhatIsBeingTyped(t *testing.T) {
	d := newDesk(t)
	d.watch()
	d.press("say hé")
	d.sees("> say hé")
	d.feed.Publish("one\ntwo\n")
	d.sees("one\ntwo\n> say hé")
	d.press("llo to all who listen")
	d.sees("one\ntwo\n> say héllo to all w\nho listen")
	d.feed.Publish("[00:00:00 WARN]: 3\n")
	d.sees("one\ntwo\n[00:00:00 WARN]: 3\n> say héllo to all w\nho listen")

	// With the cursor back on the first row of a line that wraps.
	d.press("\x01/")
	d.sees("one\ntwo\n[00:00:00 WARN]: 3\n> /say héllo to all\nwho listen")
	d.feed.Publish("4\n5\n")
	d.sees("one\ntwo\n[00:00:00 WARN]: 3\n4\n5\n> /say héllo to all\nwho listen")
	d.press("\r")
	d.sends("/say héllo to all who listen")
}

func TestOwnLinesStayOnTheirTerminal(t *testing.T) {
	d := newDesk(t)
	d.watch()
	others := d.feed.Subscribe()
	d.sees(">")
	d.press("MCP token\r")
	d.sees("> MCP token\n[token] true\n>")
	d.press("mcpx\r")
	d.sends("mcpx")
	d.feed.Publish("next\n")
	if batch, err := others.Next(t.Context()); err != nil || batch.Text != "next\n" {
		t.Errorf("the feed got %q", batch.Text)
	}
}

func TestOddInputNeitherEndsNorJamsTheEditor(t *testing.T) {
	d := newDesk(t)
	d.watch()
	d.press("\x04\x1b" + strings.Repeat("1", 300) + "\x15" + "say " + strings.Repeat("x", maxTypedRunes) + "\rlist\r")
	d.sends("list")
}

func TestCtrlCWorksWhileTheScreenIsStalled(t *testing.T) {
	d := newDesk(t)
	d.feed.Publish(strings.Repeat("more than a terminal's buffer holds\n", 20_000))
	d.press("typing that cannot be echoed")
	for range 2 {
		d.press("\x03")
		testkit.Receive(t, "the interrupt", d.interrupts)
	}
	go func() { _, _ = io.Copy(io.Discard, d.keyboard) }()
}

func TestOutputStartsAtTheMarginAfterWideCharacters(t *testing.T) {
	d := newDesk(t)
	d.watch()
	d.press("say 世界")
	d.sees("> say 世 界")
	d.feed.Publish("a line\n")
	d.sees("a line\n> say 世 界")
}
