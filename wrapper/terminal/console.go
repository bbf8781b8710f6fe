// Package terminal shows a server's console to people: on the terminal that
// mcsteward runs in, and on others that join through a socket. Each terminal
// has goroutines of its own, so one that stalls holds up nothing else.
package terminal

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

const (
	// replayLines of history greet a terminal that joins.
	replayLines = 100
	// flushGrace is how long a terminal that is closing may take over the last lines.
	flushGrace = 2 * time.Second
	// replyGrace lets the reply to a piped command reach a client that has no more to send.
	replyGrace = time.Second
)

// Console is what terminals show and talk to.
type Console struct {
	Feed *console.Feed
	// Send passes a typed line to the server.
	Send func(line string) error
	// Own answers a line whose first word is "mcp"; words are the rest. The answer
	// goes to that terminal alone. Unless private, that is a file, a pipe or the
	// journal, and the answer must hold no secret.
	Own func(words []string, private bool) string
}

// ServeLocal shows the console on out, from its first line, and takes lines from
// in. Either may be a terminal, or anything else. While line editing keeps the
// terminal from raising SIGINT, Ctrl-C calls interrupt. The returned function
// writes the last lines and restores the terminal.
func (c Console) ServeLocal(in, out *os.File, interrupt func()) (stop func()) {
	const everything = 1 << 30
	screen := openScreen(in, out, keys{interrupt: interrupt})
	stopShowing := c.show(c.Feed.SubscribeFrom(everything), screen)
	// A read of standard input cannot be interrupted, so this may outlive stop.
	safe.Go("the terminal's input", func() { c.take(screen, screen.isTerminal()) })
	return func() {
		stopShowing()
		screen.close()
	}
}

// Serve connects a terminal that called Join on the other end of conn, until it
// leaves. It closes conn.
func (c Console) Serve(conn io.ReadWriteCloser) {
	defer conn.Close()
	screen := newPlainScreen(conn, conn)
	defer c.show(c.Feed.SubscribeFrom(replayLines), screen)()
	c.take(screen, true)
	time.Sleep(replyGrace)
}

// show copies the subscription to out until stop is called.
func (c Console) show(subscription *console.Subscription, out io.Writer) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	safe.Go("the terminal's output", func() {
		defer close(done)
		defer subscription.Close()
		for {
			batch, err := subscription.Next(ctx)
			if err != nil {
				return
			}
			if batch.Skipped > 0 {
				fmt.Fprintf(out, "[mcsteward] %d lines were skipped here, because this terminal fell behind.\n", batch.Skipped)
			}
			// A failure may pass, as with a full disk, so the next lines are tried anyway.
			_, _ = io.WriteString(out, batch.Text)
		}
	})
	return func() {
		cancel()
		select {
		case <-done:
		case <-time.After(flushGrace):
		}
	}
}

// take acts on typed lines until the input ends, which the server never hears of.
func (c Console) take(screen screen, private bool) {
	for {
		line, err := screen.readLine()
		if err != nil {
			return
		}
		var answer string
		if err := safe.Call("a console line", func() (err error) {
			answer, err = c.act(strings.TrimSpace(line), private)
			return err
		}); err != nil {
			answer = "[mcsteward] Not sent: " + err.Error()
		}
		if answer != "" {
			_, _ = io.WriteString(screen, console.Clean(answer)) // It fails only if the terminal has gone.
		}
	}
}

func (c Console) act(line string, private bool) (answer string, err error) {
	words := strings.Fields(line)
	switch {
	case len(words) == 0:
		_ = c.Send("") // Only a script that waits for Enter has a use for it.
		return "", nil
	case strings.EqualFold(strings.TrimPrefix(words[0], "/"), "mcp"):
		return c.Own(words[1:], private), nil
	}
	return "", c.Send(line)
}
