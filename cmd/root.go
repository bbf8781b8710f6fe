// Package cmd is the mcsteward command line: flags, signals and printing.
package cmd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/app"
	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/internal/trim"
	"github.com/mcsteward/mcsteward/internal/version"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// exitNeedsOwner is EX_CONFIG. It tells a service manager that a restart is pointless.
const exitNeedsOwner = 78

// Main runs the command line and exits. A program that has tools of its own
// passes them here; they come under the same profiles and audit as the rest.
func Main(extra ...tool.Tool) {
	logTo(os.Stderr)
	safe.Go("trimming memory", func() { trim.WhenQuiet(context.Background()) })
	root := &cobra.Command{
		Use:           "mcsteward",
		Short:         "Run a Minecraft server, with admin tools and bots for AI clients over MCP",
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	addGroup(root, "Run:", initCommand(), runCommand(extra), demoCommand(extra), attachCommand(extra), botCommand(), sandboxCommand())
	addGroup(root, "Connect:", connectCommand(), stdioCommand(), callCommand(), bundleCommand())
	addGroup(root, "Operate:",
		webCommand(), consoleCommand(), askCommand("status", "Show the running server and endpoint"),
		approveCommand(), denyCommand(), auditCommand(), backupCommand(),
		askCommand("reload", "Apply config.yml to the running instance"), checkCommand(extra), tokenCommand(), serviceCommand())
	root.AddCommand(scriptEngineCommand())
	if failed, err := root.ExecuteC(); err != nil {
		fmt.Fprintln(os.Stderr, "mcsteward:", strings.TrimSpace(err.Error()))
		if failed == root && len(os.Args) > 1 {
			fmt.Fprintln(os.Stderr, unknownCommandAdvice(os.Args[1]))
		}
		if dir := failed.Flags().Lookup("dir"); dir != nil && errors.Is(err, fs.ErrPermission) {
			if advice := config.RootLeftovers(dir.Value.String()); advice != "" {
				fmt.Fprintln(os.Stderr, advice)
			}
		}
		if _, hopeless := errors.AsType[app.NeedsOwner](err); hopeless {
			os.Exit(exitNeedsOwner)
		}
		os.Exit(1)
	}
}

// unknownCommandAdvice names the real command for one that users often guess.
func unknownCommandAdvice(guess string) string {
	switch guess {
	case "start":
		return "To start mcsteward and its server: mcsteward run\nIf mcsteward is running already: mcsteward call server_control action=start"
	case "stop", "restart", "kill":
		return "To " + guess + " the game server: mcsteward call server_control action=" + guess + "\nCtrl-C or SIGTERM saves, and ends mcsteward too."
	case "log", "logs":
		return "To read the log: mcsteward call server_logs\nTo follow it: mcsteward console"
	case "backups", "restore":
		return "To list, verify, export or restore backups: mcsteward backup\nTo make one: mcsteward call backup_create"
	case "version":
		return "To see the version: mcsteward --version"
	}
	return "mcsteward --help lists the commands, and mcsteward call the tools."
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
}

// dirFlag adds --dir to a command that acts on a server.
func dirFlag(command *cobra.Command) *string {
	dir := new(string)
	bindDirFlag(command, dir)
	return dir
}

func bindDirFlag(command *cobra.Command, dir *string) {
	command.Flags().StringVar(dir, "dir", ".", "the server's folder")
	_ = command.MarkFlagDirname("dir") // The flag exists.
}

// untilInterrupted runs work with a context that a signal ends, which is no failure.
func untilInterrupted(command *cobra.Command, work func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := work(ctx); ctx.Err() == nil {
		return err
	}
	return nil
}
