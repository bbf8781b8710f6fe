package mount

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// stderrTailBytes is how much of a program's standard error is kept.
const stderrTailBytes = 600

// stderrTail keeps the end of a program's standard error, which says why it died.
type stderrTail struct {
	mu   sync.Mutex
	text []byte
}

func (w *stderrTail) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.text = append(w.text, data[max(0, len(data)-stderrTailBytes):]...)
	w.text = w.text[max(0, len(w.text)-stderrTailBytes):]
	return len(data), nil
}

// take returns the text, and forgets it.
func (w *stderrTail) take() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	text := strings.TrimSpace(string(w.text))
	w.text = nil
	return text
}

func (m *mounted) transport() (sdk.Transport, error) {
	if len(m.server.Command) == 0 {
		return m.server.Target.Transport()
	}
	command := exec.Command(m.server.Command[0], m.server.Command[1:]...)
	command.Dir, command.Env = m.server.Dir, os.Environ()
	for name, value := range m.server.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	// The program's own children may hold its standard error open.
	command.Stderr, command.WaitDelay = &m.stderr, time.Second
	return &sdk.CommandTransport{Command: command, TerminateDuration: 2 * time.Second}, nil
}
