// Package jvm asks a running HotSpot JVM for its threads, its heap and flight recordings.
// It speaks the protocol of jcmd, so it needs no JDK and no plugin. It works on Linux only.
package jvm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
)

// maxReplyBytes holds the dump of some thousand threads.
const maxReplyBytes = 32 << 20

var (
	// ErrNotJVM means that the process is not one that this package can ask.
	ErrNotJVM = errors.New("the server's process is not a HotSpot JVM on Linux that this user may inspect")
	// ErrAttachOff means that the JVM did not open its socket.
	ErrAttachOff = errors.New("the JVM does not let tools attach; start it without -XX:+DisableAttachMechanism, and with a /tmp that it can write to")
)

// VM is one running JVM. It is safe for concurrent use.
type VM struct {
	pid int

	mu sync.Mutex
	// refused is set once a signal has opened no socket. Each further one would print all threads to the console.
	refused bool
	maxHeap int64
}

// Open returns the JVM that runs as pid, or ErrNotJVM. It sends it nothing yet.
func Open(pid int) (*VM, error) {
	if !isHotSpot(pid) {
		return nil, ErrNotJVM
	}
	return &VM{pid: pid}, nil
}

// command runs a diagnostic command, such as GC.heap_info.
func (vm *VM) command(ctx context.Context, line string) (string, error) {
	return vm.request(ctx, "jcmd", line)
}

func (vm *VM) request(ctx context.Context, operation, argument string) (string, error) {
	conn, err := vm.connect(ctx)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })() // That ends the read below.
	return exchange(conn, operation, argument)
}

// exchange sends the protocol's version, the operation and three arguments. The reply's first line is a status.
func exchange(conn net.Conn, operation, argument string) (string, error) {
	_, err := io.WriteString(conn, "1\x00"+operation+"\x00"+argument+"\x00\x00\x00")
	var reply []byte
	if err == nil {
		reply, err = io.ReadAll(io.LimitReader(conn, maxReplyBytes))
	}
	if errors.Is(err, net.ErrClosed) {
		return "", errors.New("the JVM did not answer in time")
	} else if err != nil {
		return "", fmt.Errorf("asking the JVM: %w", err)
	}
	status, text, _ := strings.Cut(string(reply), "\n")
	if status != "0" {
		return "", fmt.Errorf("the JVM refused: %.200s", strings.TrimSpace(text))
	}
	return text, nil
}
