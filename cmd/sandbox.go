package cmd

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/app"
	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/gamedata/reports"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/sandbox"
)

func sandboxCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sandbox",
		Short: "Run the practice server as a process of its own",
		Long: "Run the practice server. Like a real server it reads server.properties in its folder\n" +
			"and takes console lines on standard input. It is not Minecraft.",
		Args: cobra.NoArgs,
	}
	dir := dirFlag(command)
	version := command.Flags().String("version", "", "the game release to speak (default "+gamedata.VersionOf(gamedata.NewestEmbedded)+")")
	reportsDir := command.Flags().String("reports", "", "the output of a server jar's data generator, for a release with no built-in data")
	terrain := terrainFlag(command)
	regions := command.Flags().Bool("regions", false, "save the land in the game's region files, for the map and the other world tools")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if err := config.RefuseRoot(*dir); err != nil {
			return app.NeedsOwner{Err: err}
		}
		release, err := sandboxRelease(*version, *reportsDir)
		if err != nil {
			return err
		}
		return runSandbox(command.Context(), sandbox.Options{
			Dir: *dir, Version: *version, Release: release, Terrain: *terrain, Regions: *regions, JavaOptions: os.Getenv("JDK_JAVA_OPTIONS"),
			Input: command.InOrStdin(), Output: command.OutOrStdout(),
		})
	}
	return command
}

func terrainFlag(command *cobra.Command) *string {
	return command.Flags().String("terrain", "", "take the land from this world's or server's folder, which is only read")
}

// sandboxRelease returns the data in a folder of reports, or nil to use the embedded tables.
func sandboxRelease(version, reportsDir string) (*gamedata.Release, error) {
	protocol, known := gamedata.ProtocolOf(version)
	switch {
	case reportsDir == "" && protocol > gamedata.NewestEmbedded:
		return nil, fmt.Errorf("%s has no built-in game data; give --reports", version)
	case reportsDir == "":
		return nil, nil
	case version != "" && !known:
		return nil, fmt.Errorf("%q is not a known game release", version)
	}
	return reports.Load(reportsDir, protocol)
}

// runSandbox saves on a signal, ignores further ones, and then exits as a JVM does: with 128 plus its number.
func runSandbox(ctx context.Context, options sandbox.Options) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	signal.Ignore(syscall.SIGPIPE) // A closed console must not cut the save short.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	caught := make(chan syscall.Signal, 1)
	safe.Go("sandbox signals", func() {
		number, _ := (<-signals).(syscall.Signal)
		caught <- number
		cancel()
	})
	err := sandbox.Run(ctx, options)
	if len(caught) > 0 {
		os.Exit(128 + int(<-caught))
	}
	return err
}
