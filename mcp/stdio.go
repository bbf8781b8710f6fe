package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/mcp/access"
)

// lastAnswersGrace is how long the end of input waits for requests under way.
// Clients that mean to stop a server at once send it a signal.
const lastAnswersGrace = 5 * time.Second

// ServeStdio serves one client on standard input and output, as profile, until
// it leaves or ctx ends. Whoever starts the process needs no token.
func (s *Service) ServeStdio(ctx context.Context, profile *access.Profile) error {
	state := s.stateOf(s.dispatcher.LocalCaller(profile))
	defer state.Revoke()
	defer context.AfterFunc(ctx, state.Revoke)()
	return state.mcpServer().Run(ctx, Stdio())
}

// Stdio returns the transport over standard input and output. The SDK's own ends at
// the first malformed line, and at the end of input drops the answers that are still due.
func Stdio() sdk.Transport {
	lines := &stdioLines{in: bufio.NewReader(stdin()), out: os.Stdout, answered: make(chan struct{}, 1)}
	return &sdk.IOTransport{Reader: lines, Writer: lines}
}

// stdioLines passes on only well-formed messages. One goroutine reads; any may write.
type stdioLines struct {
	in *bufio.Reader
	// unread is what is left of the current line.
	unread []byte

	mu  sync.Mutex
	out io.Writer
	// due counts the requests without an answer. Cancelled ones may never get one.
	due      int
	answered chan struct{}
}

func (l *stdioLines) Read(buffer []byte) (int, error) {
	for len(l.unread) == 0 {
		// A blocked read keeps its processor, and the request just passed on would wait there behind it.
		runtime.Gosched()
		line, err := l.nextLine()
		if len(line) > 0 {
			l.admit(line)
		} else if err != nil {
			l.awaitAnswers()
			return 0, err
		}
	}
	n := copy(buffer, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}

// nextLine keeps little more than maxRequestBytes of a line.
func (l *stdioLines) nextLine() (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		if part, err = l.in.ReadSlice('\n'); len(line) <= maxRequestBytes {
			line = append(line, part...)
		}
	}
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), err
}

func (l *stdioLines) admit(line []byte) {
	if len(line) > maxRequestBytes {
		l.refuse(jsonrpc.CodeInvalidRequest, fmt.Sprintf("a message may have %d MiB", maxRequestBytes>>20))
		return
	}
	first := line
	if batch := []json.RawMessage(nil); line[0] == '[' && json.Unmarshal(line, &batch) == nil && len(batch) > 0 {
		first = batch[0] // A batch is answered in one line.
	}
	message, err := jsonrpc.DecodeMessage(first)
	if err != nil || !json.Valid(line) {
		l.refuse(jsonrpc.CodeParseError, "each line must be one JSON-RPC 2.0 message")
		return
	}
	// A subscription is a request that lasts as long as the client.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		l.mu.Lock()
		l.due++
		l.mu.Unlock()
	}
	l.unread = append(line, '\n')
}

func (l *stdioLines) refuse(code int, reason string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fmt.Fprintf(l.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, reason)
}

// Write takes one whole message, as the SDK spells it.
func (l *stdioLines) Write(message []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if bytes.HasPrefix(bytes.TrimPrefix(message, []byte("[")), []byte(`{"jsonrpc":"2.0","id":`)) {
		l.due = max(0, l.due-1)
		select {
		case l.answered <- struct{}{}:
		default:
		}
	}
	return l.out.Write(message)
}

func (l *stdioLines) awaitAnswers() {
	for deadline := time.After(lastAnswersGrace); ; {
		l.mu.Lock()
		due := l.due
		l.mu.Unlock()
		if due == 0 {
			return
		}
		select {
		case <-l.answered:
		case <-deadline:
			return
		}
	}
}

// Close leaves the streams to the end of the process.
func (l *stdioLines) Close() error { return nil }
