package cmd

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/app"
	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/internal/program"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/sandbox"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

const (
	// demoFolder takes the demo when the working folder is in use for something else.
	demoFolder = "mcsteward-demo"
	// demoMarker is a file in our own folder that says that a demo has run there.
	demoMarker = "demo"
)

func demoCommand(extra []tool.Tool) *cobra.Command {
	command := &cobra.Command{
		Use:   "demo",
		Short: "Run the practice server with a bot in it; needs no Java, network or EULA",
		Args:  cobra.NoArgs,
	}
	options := instanceFlags(command, extra)
	release := command.Flags().String("version", "", "the game release to speak (default the newest with embedded tables)")
	terrain := terrainFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		if !command.Flags().Changed("dir") && !suitsDemo(options.Dir, *terrain) {
			options.Dir = demoFolderFor(*terrain)
		}
		if *release != "" {
			if _, err := gamedata.ByVersion(*release); err != nil {
				return app.NeedsOwner{Err: err}
			}
		}
		if err := sandbox.CheckFolder(options.Dir, *terrain); err != nil {
			return app.NeedsOwner{Err: err}
		}
		self, err := os.Executable()
		if err != nil {
			return err
		}
		server := launch.Command{Args: []string{self, "sandbox", "--regions"}}
		if *release != "" {
			server.Args = append(server.Args, "--version", *release)
		}
		if *terrain != "" {
			// The sandbox runs in the demo's folder, where a relative path would lead elsewhere.
			full, err := filepath.Abs(*terrain)
			if err != nil {
				return err
			}
			server.Args = append(server.Args, "--terrain", full)
		}
		return withInstance(options, func(in *app.Instance) error {
			if err := os.WriteFile(filepath.Join(in.Dir(), folder.StateDir, demoMarker), nil, 0o600); err != nil {
				return err
			}
			if err := in.SuperviseCommand(func(context.Context) (launch.Command, error) { return server, nil }); err != nil {
				return err
			}
			return serve(in, func() { introduceDemo(in) })
		})
	}
	return command
}

// demoFolderFor gives each terrain a folder of its own, since what the sandbox saves fits only one.
func demoFolderFor(terrain string) string {
	if terrain == "" {
		return demoFolder
	}
	full, _ := filepath.Abs(terrain) // If this fails, so does opening the terrain.
	return demoFolder + "-" + strings.Trim(filepath.Base(full), `/\`)
}

// suitsDemo reports whether dir holds nothing but settings, or an earlier demo on the same land.
func suitsDemo(dir, terrain string) bool {
	if _, err := os.Stat(filepath.Join(dir, folder.StateDir, demoMarker)); err == nil {
		return sandbox.CheckFolder(dir, terrain) == nil
	}
	entries, err := os.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return entry.Name() != folder.StateDir && entry.Name() != "server.properties"
	})
}

// introduceDemo brings the bot in, and prints a set-up that holds no token.
func introduceDemo(in *app.Instance) {
	if err := in.JoinDefaultBot(); err != nil {
		slog.Warn("the demo has no bot", "error", err)
	}
	setup, err := setupRequest{client: "claude-code"}.setup(in.Config())
	if err != nil {
		slog.Warn("cannot print a client's set-up", "error", err)
		return
	}
	text := "\nThis is the practice server, not Minecraft. To try it from another terminal, run:\n\n" +
		app.CommandLine(in.Dir(), "call", "observe") + "\n" +
		app.CommandLine(in.Dir(), "call", "obtain", "item=wooden_pickaxe") + "\n\n" +
		"To connect Claude Code, run:\n\n" + setup.Paste + "\n\n"
	if typed := program.Typed(config.StateDir(in.Dir())); typed != program.Name {
		text += "The docs and messages say mcsteward, which is not this program on your PATH. To make it so in a terminal:\n\n" +
			"alias mcsteward=" + shellescape.Quote(typed) + "\n\n"
	}
	if links := in.SignInLinks(); links != nil {
		text += "To watch the server and the bot in a browser (this link works once; mcsteward web gives another):\n\n" + links[0] + "\n\n"
	}
	fmt.Fprint(in.Notices(), text)
}
