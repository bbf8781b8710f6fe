package cmd

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

// demoFolder takes the demo when the working folder is in use for something else.
const demoFolder = "mcsteward-demo"

func demoCommand(extra tool.Set) *cobra.Command {
	command := &cobra.Command{
		Use:   "demo",
		Short: "Run the practice server with a bot in it; needs no Java, network or EULA",
		Args:  cobra.NoArgs,
	}
	dir := dirFlag(command)
	release := command.Flags().String("version", "", "the game release to speak (default the newest with embedded tables)")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if !command.Flags().Changed("dir") && !suitsDemo(*dir) {
			*dir = demoFolder
		}
		self, err := os.Executable()
		if err != nil {
			return err
		}
		sandbox := launch.Command{Args: []string{self, "sandbox"}}
		if *release != "" {
			sandbox.Args = append(sandbox.Args, "--version", *release)
		}
		in, err := openInstance(*dir)
		if err != nil {
			return err
		}
		defer in.close()
		return in.supervise(extra, func(context.Context) (launch.Command, error) { return sandbox, nil }, in.introduceDemo)
	}
	return command
}

// suitsDemo reports whether dir holds nothing but settings, or an earlier demo.
func suitsDemo(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return entry.Name() != folder.StateDir && entry.Name() != "server.properties"
	})
}

// introduceDemo prints a set-up that holds no token, and some things to try.
func (in *instance) introduceDemo() {
	setup, err := clientSetup(in.settings.Load(), "claude-code", nil, false)
	if err != nil {
		slog.Warn("cannot print a client's set-up", "error", err)
		return
	}
	fmt.Fprintf(in.feed.Notices(), "\nThis is the practice server, not Minecraft. To connect Claude Code, run:\n\n%s\n\n", setup.Paste)
}
