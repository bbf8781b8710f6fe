package cmd

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/botkit/gamedata/reports"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/install"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

func runCommand(extra tool.Set) *cobra.Command {
	command := &cobra.Command{
		Use:   "run [-- COMMAND...]",
		Short: "Run the server in a folder, with its console, the MCP endpoint and bots",
		Long: "Run the server in a folder, with its console, the MCP endpoint and bots.\n\n" +
			"It runs COMMAND, or else the start script or jar that it finds. In a folder with no\n" +
			"server it downloads one, and a Java if none suits. Ctrl-C saves and stops; again, hurries.",
		Example: "  mcsteward run --accept-eula\n  mcsteward run --dir /srv/minecraft -- java -Xmx6G -jar paper.jar nogui",
	}
	dir := dirFlag(command)
	setup := install.Setup{In: os.Stdin, Out: os.Stdout}
	command.Flags().BoolVar(&setup.AcceptEULA, "accept-eula", false, "agree to the Minecraft EULA, https://aka.ms/MinecraftEULA")
	command.Flags().StringVar(&setup.Type, "type", "", "the server to download into an empty folder: paper (default), vanilla or fabric")
	command.Flags().StringVar(&setup.Version, "version", "", "the release to download, or latest (default the newest with embedded bot tables)")
	var gameData reports.Config
	gameDataFlags(command, &gameData)
	_ = command.RegisterFlagCompletionFunc("type", cobra.FixedCompletions(install.Types(), cobra.ShellCompDirectiveNoFileComp)) // The flag exists.
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) > 0 && command.ArgsLenAtDash() != 0 {
			return errors.New("put -- before the server's command, and name the folder with --dir")
		}
		_, absent := os.Stat(*dir)
		in, err := openInstance(*dir)
		if err != nil {
			return err
		}
		defer in.close()
		if err := in.bindForContainer(); err != nil {
			return needsOwner{err}
		}
		if err := in.prepare(in.completeSetup(setup, args)); err != nil {
			if in.firstRun && in.completeSetup(setup, args).Needed() {
				in.leaveNoTrace(absent != nil)
			}
			return err
		}
		for _, doubt := range doubts(in.settings.Load(), in.completeSetup(setup, args).Launch) {
			slog.Warn(doubt)
		}
		find := func(ctx context.Context) (launch.Command, error) { return in.completeSetup(setup, args).Command(ctx) }
		in.gameData = gameData
		in.gameData.Java = func(ctx context.Context) (string, error) {
			server, err := find(ctx)
			return server.JavaProgram(), err
		}
		return in.supervise(extra, find, func() {})
	}
	return command
}

// leaveNoTrace takes back a first run in a folder that has no server, which would
// otherwise pass for an instance's. It removes no folder that holds anything else.
func (in *instance) leaveNoTrace(madeFolder bool) {
	state := config.StateDir(in.dir)
	_ = os.Remove(config.Path(in.dir)) // What cannot be removed does little harm.
	_ = os.Remove(filepath.Join(state, wrapper.LockFile))
	if os.Remove(state) == nil && madeFolder {
		_ = os.Remove(in.dir)
	}
}

// bindVariable gives a new config.yml its bindAddress. In a container, loopback is out of everyone's reach.
const bindVariable = "MCSTEWARD_FIRST_BIND_ADDRESS"

func (in *instance) bindForContainer() error {
	address := os.Getenv(bindVariable)
	if address == "" || !in.firstRun {
		return nil
	}
	settings, err := in.settings.Load().WithBindAddress(address)
	if err != nil {
		return fmt.Errorf("%s: %w", bindVariable, err)
	}
	in.settings.Store(settings)
	return settings.Save()
}

// completeSetup adds the folder and its present settings to what the command line says.
func (in *instance) completeSetup(setup install.Setup, command []string) install.Setup {
	setup.Dir, setup.StateDir, setup.Launch = in.dir, config.StateDir(in.dir), in.settings.Load().Launch()
	if len(command) > 0 {
		setup.Launch.Command = command
	}
	return setup
}

// prepare sets up a server if the folder has none. One that we create lets our bots in.
func (in *instance) prepare(setup install.Setup) error {
	ctx, stop := signal.NotifyContext(in.ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	creating := setup.Needed()
	err := setup.Prepare(ctx)
	_, offline := errors.AsType[*url.Error](err)
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted before the server was started")
	case offline:
		return err // The network may be back in a moment.
	case err != nil:
		return needsOwner{err}
	case !creating:
		return nil
	}
	settings, err := in.settings.Load().WithVouching()
	if err == nil {
		in.settings.Store(settings)
		err = settings.Save()
	}
	if err != nil {
		slog.Warn("Bots cannot join an online-mode server until bots.vouch is true: " + err.Error())
	}
	return nil
}

// supervise runs the server that find names until a signal comes. started is called once it is on its way.
func (in *instance) supervise(extra tool.Set, find func(context.Context) (launch.Command, error), started func()) error {
	supervisor := wrapper.New(wrapper.Config{
		Dir: in.dir, Feed: in.feed,
		Command: func(ctx context.Context) (launch.Command, error) {
			for _, fault := range properties.Misreadings(in.dir) {
				slog.Warn(fault)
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
	if err := in.openTools(extra); err != nil {
		return err
	}
	return in.serve(func() {
		if err := supervisor.Start(); err != nil {
			slog.Error("the server was not started", "error", err)
		}
		safe.Go("the console's hints", in.hintWhenDown)
		started()
	})
}

// hintWhenDown tells the owner why this program has not ended with the server.
func (in *instance) hintWhenDown() {
	for {
		changed, status := in.server.Changed(), in.server.Status()
		if status.State.Down() && status.NextStart.IsZero() && status.LastExit != nil && status.LastExit.Cause != wrapper.CauseRequested {
			slog.Info(`The MCP endpoint stays up. "mcp server start" starts the server again; Ctrl-C ends mcsteward`)
		}
		select {
		case <-changed:
		case <-in.ctx.Done():
			return
		}
	}
}
