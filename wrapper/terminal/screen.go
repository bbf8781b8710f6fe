package terminal

import (
	"bufio"
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/mcsteward/mcsteward/wrapper/console"
)

// screen is where a person reads and types. One goroutine reads it; any may
// write whole lines to it.
type screen interface {
	io.Writer
	readLine() (string, error)
	// isTerminal reports whether what is written goes to a terminal.
	isTerminal() bool
	close()
}

// keys gives the actions of the keys that a line editor takes from the kernel.
type keys struct {
	interrupt func() // Ctrl-C
	// endOfInput is Ctrl-D. If it is nil, that key only deletes a character.
	endOfInput func()
}

// openScreen edits lines if both ends are a terminal that can, and is plain otherwise.
func openScreen(in, out *os.File, keys keys) screen {
	surviveBrokenPipes()
	inIsTerminal, outIsTerminal := term.IsTerminal(int(in.Fd())), term.IsTerminal(int(out.Fd()))
	plain := newPlainScreen(in, out)
	plain.terminal = outIsTerminal
	if inIsTerminal && !inForeground(in) {
		// Touching the terminal would suspend us, and with us the server's output.
		plain.in = bufio.NewReader(strings.NewReader(""))
	} else if inIsTerminal && outIsTerminal && os.Getenv("TERM") != "dumb" {
		if editor, err := openEditor(in, out, keys); err == nil {
			return editor
		}
	}
	return plain
}

// plainScreen passes lines through as they are.
type plainScreen struct {
	in       *bufio.Reader
	terminal bool

	mu  sync.Mutex
	out io.Writer
}

func newPlainScreen(in io.Reader, out io.Writer) *plainScreen {
	return &plainScreen{in: bufio.NewReaderSize(in, 2*console.MaxCommandBytes), out: out}
}

func (s *plainScreen) Write(lines []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.out.Write(lines)
}

// readLine keeps only the start of an endless line, which is still too long to be sent.
func (s *plainScreen) readLine() (string, error) {
	start, err := s.in.ReadSlice('\n')
	line := strings.TrimPrefix(strings.TrimRight(string(start), "\r\n"), "\ufeff")
	for errors.Is(err, bufio.ErrBufferFull) {
		_, err = s.in.ReadSlice('\n')
	}
	if line != "" && errors.Is(err, io.EOF) {
		err = nil
	}
	return line, err
}

func (s *plainScreen) isTerminal() bool { return s.terminal }
func (s *plainScreen) close()           {}
