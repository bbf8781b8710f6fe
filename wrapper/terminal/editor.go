package terminal

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

const (
	ctrlC  = 0x03
	ctrlD  = 0x04
	escape = 0x1b
	// maxKeyBytes is longer than any key's escape sequence.
	maxKeyBytes = 32
	// maxTypedRunes is where the editor silently stops taking characters.
	maxTypedRunes = 4096
	// keyQueue is how many reads of the keyboard may wait while the screen is stalled.
	keyQueue = 1024
)

// editor is a screen with line editing and history, which prints output above
// the line being typed. The history lives in memory only.
type editor struct {
	terminal *term.Terminal
	out      *os.File
	colour   bool
	restore  func()

	typed   chan []byte
	pending []byte // belongs to the goroutine that reads lines

	mu      sync.Mutex
	drawing []byte // what the terminal has drawn and out has not yet got
	writing bool
}

func openEditor(in, out *os.File, keys keys) (*editor, error) {
	if err := enableEscapes(out); err != nil {
		return nil, err
	}
	saved, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return nil, err
	}
	e := &editor{
		out: out, colour: os.Getenv("NO_COLOR") == "", typed: make(chan []byte, keyQueue),
		restore: func() { _ = term.Restore(int(in.Fd()), saved) }, // It fails only if the terminal has gone.
	}
	e.terminal = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{readerFunc(e.readKeys), writerFunc(e.draw)}, "> ")
	e.fitWindow()
	safe.Go("the keyboard", func() { e.watchKeyboard(in, keys) })
	return e, nil
}

type (
	readerFunc func([]byte) (int, error)
	writerFunc func([]byte) (int, error)
)

func (f readerFunc) Read(p []byte) (int, error)  { return f(p) }
func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// watchKeyboard picks out Ctrl-C ahead of the editor, so that it works while the screen is stalled.
func (e *editor) watchKeyboard(in io.Reader, keys keys) {
	defer close(e.typed)
	buffer := make([]byte, 4096)
	escaped := 0 // bytes since an ESC that no key's last byte has followed
	for {
		n, err := in.Read(buffer)
		if err != nil {
			return
		}
		var typed []byte
		for _, b := range buffer[:n] {
			switch {
			case b == ctrlC:
				keys.interrupt()
			case b == ctrlD && keys.endOfInput != nil:
				keys.endOfInput()
			case b == ctrlD:
				typed = append(typed, "\x1b[3~"...) // the Delete key
			case escaped > maxKeyBytes:
				// The editor would wait for ever for the end of this sequence.
				typed, escaped = append(typed, '~'), 0
			default:
				typed, escaped = append(typed, b), escapeLength(escaped, b)
			}
		}
		e.typed <- typed
	}
}

func escapeLength(before int, next byte) int {
	letter := next | 0x20
	if before == 0 && next != escape || next == '~' || 'a' <= letter && letter <= 'z' {
		return 0
	}
	return before + 1
}

func (e *editor) readKeys(p []byte) (int, error) {
	for len(e.pending) == 0 {
		var open bool
		if e.pending, open = <-e.typed; !open {
			return 0, io.EOF
		}
	}
	e.fitWindow()
	n := copy(p, e.pending)
	e.pending = e.pending[n:]
	return n, nil
}

func (e *editor) fitWindow() {
	if width, height, err := term.GetSize(int(e.out.Fd())); err == nil && width > 0 {
		_ = e.terminal.SetSize(width, height) // The next write reports any failure.
	}
}

// draw takes the terminal's output. During Write it is gathered, since the
// terminal would otherwise make two system calls a line.
func (e *editor) draw(p []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.writing {
		e.drawing = append(e.drawing, p...)
		return len(p), nil
	}
	return e.out.Write(p)
}

func (e *editor) Write(lines []byte) (int, error) {
	e.fitWindow()
	e.mu.Lock()
	e.writing = true
	e.mu.Unlock()
	_, _ = e.terminal.Write(e.paint(lines)) // The write below meets any failure again.

	e.mu.Lock()
	defer e.mu.Unlock()
	// The editor clears the rows of the typed line only up to the cursor's, so clear all below too.
	// It also takes every character to be one column wide, and so stops short of the margin after wider ones.
	_, err := e.out.Write(bytes.Replace(e.drawing, []byte("\x1b[K"), []byte("\r\x1b[J"), 1))
	e.drawing, e.writing = e.drawing[:0], false
	return len(lines), err
}

// paint colours warnings and errors.
func (e *editor) paint(lines []byte) []byte {
	if !e.colour {
		return lines
	}
	var painted bytes.Buffer
	for line := range strings.Lines(string(lines)) {
		switch level := logline.Parse(line).Level; {
		case level == logline.Warn:
			line = "\x1b[33m" + strings.TrimSuffix(line, "\n") + "\x1b[0m\n"
		case level > logline.Warn:
			line = "\x1b[31m" + strings.TrimSuffix(line, "\n") + "\x1b[0m\n"
		}
		painted.WriteString(line)
	}
	return painted.Bytes()
}

func (e *editor) readLine() (string, error) {
	for {
		line, err := e.terminal.ReadLine()
		if err != nil || utf8.RuneCountInString(line) < maxTypedRunes {
			return line, err
		}
		fmt.Fprintf(e, "[mcsteward] Not sent: a typed line must be under %d characters; pipe a longer one to \"mcsteward console\"\n", maxTypedRunes)
	}
}

func (e *editor) isTerminal() bool { return true }

// close wipes the prompt, unless the terminal is stalled, and restores its modes.
func (e *editor) close() {
	defer e.restore()
	wiped := make(chan struct{})
	safe.Go("the terminal", func() {
		defer close(wiped)
		_, _ = e.out.WriteString("\r\x1b[K") // Nobody is left to tell.
	})
	select {
	case <-wiped:
	case <-time.After(flushGrace):
	}
}
