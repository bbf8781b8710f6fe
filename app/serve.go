package app

import (
	"fmt"
	"io"
	"os"
	"syscall"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/app/control"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/systemd"
	"github.com/mcsteward/mcsteward/wrapper/terminal"
)

// Terminal is the owner's side of a running instance.
type Terminal struct {
	In, Out *os.File
	// Signals carries SIGHUP, which reloads, and any other signal, which ends the
	// instance. It must have a buffer, since a Ctrl-C that is typed is sent to it.
	Signals chan os.Signal
	// LogTo, if set, is told where the program's own log goes while the consoles are open.
	LogTo func(io.Writer)
	// Started, if set, is called once the server is on its way.
	Started func()
}

// Serve starts a supervised server, opens the consoles, and returns once a signal has come and the server is let go.
func (in *Instance) Serve(owner Terminal) error {
	consoles := terminal.Console{Feed: in.feed, Send: in.sendTyped, Own: in.answerConsole}
	stopControl, err := control.Listen(config.StateDir(in.dir), control.Handler{
		Command: func(line string) (string, error) { return in.command(line, true) },
		Console: consoles.Serve,
	})
	if err != nil {
		return err
	}
	defer stopControl()
	if owner.LogTo != nil {
		owner.LogTo(in.feed.Notices())
		defer owner.LogTo(os.Stderr)
	}
	fmt.Fprintln(in.feed.Notices(), in.gateway.Guide())
	in.startUploads()
	notifier := systemd.Connect()
	defer notifier.Close()
	notifier.Ready()
	notifier.Follow(in.server, in.problems)
	in.startServer()
	stopUnattended := in.startUnattended()
	in.bringBotsBack()
	if owner.Started != nil {
		owner.Started()
	}
	// Only now, since a line that is already waiting on standard input needs a server to hold it.
	defer consoles.ServeLocal(owner.In, owner.Out, func() {
		select {
		case owner.Signals <- os.Interrupt:
		default:
		}
	})()

	for received := range owner.Signals {
		if received != syscall.SIGHUP {
			break
		}
		// The server plays on when a terminal closes; "mcsteward console" gets back to it.
		safe.Go("reloading", func() { fmt.Fprintln(in.feed.Notices(), in.answerConsole([]string{"reload"}, false)) })
	}
	notifier.Stopping()
	stopUnattended()
	in.shutDown(owner.Signals)
	return nil
}

// shutDown waits for the save. The endpoint stays up meanwhile, and each further Ctrl-C hurries the server.
func (in *Instance) shutDown(interrupts <-chan os.Signal) {
	done := make(chan struct{})
	safe.Go("shutting down", func() {
		defer close(done)
		defer in.server.Close()
		in.parts.Upgrader.Close()
		// These need the console, to turn saving on again and to take bots off the whitelist.
		in.parts.Backups.Close()
		in.fleet.Close()
	})
	for {
		select {
		case <-done:
			return
		case received := <-interrupts:
			// Service managers and scripts repeat SIGTERM, and must not cut a save short by it.
			if in.parts.Supervisor != nil && received == os.Interrupt {
				in.parts.Supervisor.Hurry()
			}
		}
	}
}
