package cmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/app/control"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/systemd"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/terminal"
)

// serve calls begin, opens the consoles, and returns once a signal has come and the server is let go.
func (in *instance) serve(begin func()) error {
	interrupts, hangups := make(chan os.Signal, 4), make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	signal.Notify(hangups, syscall.SIGHUP)

	consoles := terminal.Console{Feed: in.feed, Send: in.sendTyped, Own: in.answerConsole}
	stopControl, err := control.Listen(config.StateDir(in.dir), control.Handler{
		Command: func(line string) (string, error) { return in.command(line, true) },
		Console: consoles.Serve,
	})
	if err != nil {
		return err
	}
	defer stopControl()
	logTo(in.feed.Notices())
	defer logTo(os.Stderr)
	fmt.Fprintln(in.feed.Notices(), in.gateway.Guide())
	notifier := systemd.Connect()
	defer notifier.Close()
	notifier.Ready()
	notifier.Follow(in.server)
	begin()
	// Only now, since a line that is already waiting on standard input needs a server to hold it.
	defer consoles.ServeLocal(os.Stdin, os.Stdout, func() {
		select {
		case interrupts <- os.Interrupt:
		default:
		}
	})()

	for {
		select {
		case <-hangups:
			// The server plays on when a terminal closes; "mcsteward console" gets back to it.
			safe.Go("reloading", func() { fmt.Fprintln(in.feed.Notices(), in.answerConsole([]string{"reload"}, false)) })
		case <-interrupts:
			notifier.Stopping()
			in.shutDown(interrupts)
			return nil
		}
	}
}

// shutDown waits for the save. The endpoint stays up meanwhile, and each further Ctrl-C hurries the server.
func (in *instance) shutDown(interrupts <-chan os.Signal) {
	done := make(chan struct{})
	safe.Go("shutting down", func() {
		defer close(done)
		defer in.server.Close()
		// These need the console, to turn saving on again and to take bots off the whitelist.
		in.admin.Backups.Close()
		in.fleet.Close()
	})
	for {
		select {
		case <-done:
			return
		case received := <-interrupts:
			// Service managers and scripts repeat SIGTERM, and must not cut a save short by it.
			if in.admin.Supervisor != nil && received == os.Interrupt {
				in.admin.Supervisor.Hurry()
			}
		}
	}
}

func (in *instance) sendTyped(line string) error {
	err := in.server.Send(line)
	if errors.Is(err, console.ErrNotRunning) && in.admin.Supervisor != nil {
		return fmt.Errorf(`%w. "mcp server start" starts it`, err)
	}
	return err
}

func (in *instance) answerConsole(words []string, private bool) string {
	answer, err := in.command(strings.Join(words, " "), private)
	if err != nil {
		return err.Error()
	}
	return answer
}

// command runs what follows "mcp" on a console line.
func (in *instance) command(line string, private bool) (answer string, err error) {
	err = safe.Call("mcp "+strings.SplitN(line, " ", 2)[0], func() (err error) {
		switch verb, action, _ := strings.Cut(strings.ToLower(line), " "); {
		case verb != "server":
			answer, err = in.gateway.Command(line, private)
		case in.admin.Supervisor == nil:
			err = errors.New("mcsteward is attached to a server that something else runs; start and stop it there")
		default:
			// The console shows the rest, and must be free to take a "kill".
			ctx, cancel := context.WithTimeout(in.ctx, time.Second)
			defer cancel()
			answer, err = in.admin.Supervisor.Control(ctx, wrapper.Action(action), func(wrapper.Status) {})
		}
		return err
	})
	return answer, err
}
