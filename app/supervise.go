package app

import (
	"context"
	"log/slog"

	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/install"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

// Supervise has Serve run command, or else the server that the folder holds. In
// a folder with none it sets one up first, which ctx can interrupt.
func (in *Instance) Supervise(ctx context.Context, setup install.Setup, command []string) error {
	if err := in.bindForContainer(); err != nil {
		return NeedsOwner{err}
	}
	complete := func() install.Setup { return in.completeSetup(setup, command) }
	if err := in.prepare(ctx, complete()); err != nil {
		if in.firstRun && complete().Needed() {
			in.undoFirstRun()
		}
		return err
	}
	for _, warning := range settingWarnings(in.settings.Load(), complete().Launch) {
		slog.Warn(warning)
	}
	in.setup = complete
	find := func(ctx context.Context) (launch.Command, error) { return complete().Command(ctx) }
	in.options.GameData.Java = func(ctx context.Context) (string, error) {
		server, err := find(ctx)
		return server.JavaProgram(), err
	}
	return in.SuperviseCommand(find)
}

// SuperviseCommand has Serve run the server that find names.
func (in *Instance) SuperviseCommand(find func(context.Context) (launch.Command, error)) error {
	supervisor := wrapper.New(wrapper.Config{
		Dir: in.dir, Feed: in.feed,
		Command: func(ctx context.Context) (launch.Command, error) {
			in.sleeper.FreePort()
			for _, fault := range properties.Misreadings(in.dir) {
				slog.Warn(fault)
			}
			if err := in.parts.Upgrader.BeforeLaunch(ctx); err != nil {
				return launch.Command{}, err
			}
			return find(ctx)
		},
		Properties: func() map[string]string { return in.host.JVMProperties() },
		Policy:     func() wrapper.Policy { return in.settings.Load().Server.Policy() },
		Probe: func(ctx context.Context) error {
			_, err := in.ping(ctx)
			return err
		},
	})
	in.server = supervisor
	return in.openTools()
}

// startServer starts a supervised server, unless an unfinished install or upgrade sees to that.
func (in *Instance) startServer() {
	resumed := in.parts.Upgrader.Resume(in.ctx)
	if in.parts.Supervisor == nil {
		return
	}
	if !resumed {
		if err := in.parts.Supervisor.Start(); err != nil {
			slog.Error("the server was not started", "error", err)
		}
	}
	safe.Go("the console's hints", in.hintWhenDown)
}

// hintWhenDown tells the owner why this program has not ended with the server.
func (in *Instance) hintWhenDown() {
	for {
		changed, status := in.server.Changed(), in.server.Status()
		if status.State.Down() && status.NextStart.IsZero() && status.LastExit != nil && status.LastExit.Cause != wrapper.CauseRequested {
			if status.LastExit.Cause == wrapper.CausePortInUse {
				slog.Info("To give the game another port: " + CommandLine(in.dir, "init", "--game-port", "N"))
			}
			slog.Info(`The MCP endpoint stays up. "mcp server start" starts the server again; Ctrl-C ends mcsteward`)
		}
		select {
		case <-changed:
		case <-in.ctx.Done():
			return
		}
	}
}
