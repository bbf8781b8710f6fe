// Package control is the private socket through which `status`, `reload`,
// `token` and `console` reach a running instance. It lies in the state folder,
// so only that folder's owner can connect.
//
// The client sends one line. The answer is one line of JSON, except that after
// ConsoleRequest the connection becomes a terminal.
package control

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/safe"
)

const (
	socketName = "control.sock"
	// ConsoleRequest asks for the server's console.
	ConsoleRequest = "console"
	// maxSocketPath is a little under the least that any system allows.
	maxSocketPath   = 100
	maxRequestBytes = 4096
	answerTimeout   = 2 * time.Minute
)

// ErrNotRunning means that no instance listens in the folder.
var ErrNotRunning = errors.New("no instance is running")

// Handler answers requests.
type Handler struct {
	Command func(line string) (string, error)
	// Console serves a terminal until the client leaves.
	Console func(io.ReadWriteCloser)
}

type answer struct {
	Text  string `json:"text"`
	Error string `json:"error,omitempty"`
}

// Listen serves the socket until stop is called. The caller holds the folder's
// lock, so a socket that is already there is stale.
func Listen(stateDir string, handler Handler) (stop func(), err error) {
	path := filepath.Join(stateDir, socketName)
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listener, err := withShortPath(stateDir, func(short string) (*net.UnixListener, error) {
		return net.ListenUnix("unix", &net.UnixAddr{Name: short, Net: "unix"})
	})
	if err != nil {
		return nil, fmt.Errorf("opening the control socket: %w", err)
	}
	listener.SetUnlinkOnClose(false)
	safe.Go("control socket", func() {
		for {
			conn, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil {
				time.Sleep(time.Second) // Out of descriptors, for now.
				continue
			}
			safe.Go("control request", func() { handler.serve(conn) })
		}
	})
	return func() { _, _ = listener.Close(), os.Remove(path) }, nil
}

func (h Handler) serve(conn net.Conn) {
	defer conn.Close()
	reader := bufio.NewReaderSize(conn, maxRequestBytes)
	request, err := reader.ReadSlice('\n')
	if err != nil {
		return
	}
	line := strings.TrimSpace(string(request))
	if line == ConsoleRequest {
		h.Console(struct {
			io.Reader
			io.WriteCloser
		}{reader, conn})
		return
	}
	var reply answer
	if reply.Text, err = h.Command(line); err != nil {
		reply.Error = err.Error()
	}
	_ = json.NewEncoder(conn).Encode(reply) // A client that has left needs no answer.
}

// Dial connects to the running instance and sends request.
func Dial(stateDir, request string) (*net.UnixConn, error) {
	conn, err := withShortPath(stateDir, func(short string) (*net.UnixConn, error) {
		return net.DialUnix("unix", nil, &net.UnixAddr{Name: short, Net: "unix"})
	})
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("only the owner of %s can reach this instance; try sudo -u OWNER: %w", stateDir, fs.ErrPermission)
	} else if err != nil {
		return nil, fmt.Errorf("%w in %s; start one with mcsteward run, or name the server's folder with --dir", ErrNotRunning, filepath.Dir(stateDir))
	}
	if _, err := fmt.Fprintln(conn, request); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// Ask sends one command to the running instance and returns its answer.
func Ask(stateDir, command string) (string, error) {
	conn, err := Dial(stateDir, command)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	var reply answer
	if err = conn.SetDeadline(time.Now().Add(answerTimeout)); err == nil {
		err = json.NewDecoder(conn).Decode(&reply)
	}
	if err != nil {
		return "", fmt.Errorf("the running instance did not answer: %w", err)
	}
	if reply.Error != "" {
		return reply.Text, errors.New(reply.Error)
	}
	return reply.Text, nil
}

// withShortPath calls use with a name for the socket that fits a socket address,
// through a passing link when the folder lies too deep.
func withShortPath[T any](stateDir string, use func(path string) (T, error)) (result T, err error) {
	if path := filepath.Join(stateDir, socketName); len(path) <= maxSocketPath {
		return use(path)
	}
	temp, err := os.MkdirTemp("", "mcs")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(temp)
	link := filepath.Join(temp, "d")
	if err := os.Symlink(stateDir, link); err != nil {
		return result, err
	}
	return use(filepath.Join(link, socketName))
}
