package cmd

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/app"
)

const saveOnGuardArgument = "save-on-guard"

// saveOnGuardCommand is the child process that lives while a backup has saving off on an attached
// server. That server outlives a killed mcsteward, and would never save again.
func saveOnGuardCommand() *cobra.Command {
	return &cobra.Command{
		Use:    saveOnGuardArgument + " DIR RCON",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			// What ends the parent often goes to its whole group. Our input closes when it has ended.
			signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			_, _ = io.Copy(io.Discard, os.Stdin)
			return app.TurnSavingOn(args[0], app.RCON{Address: args[1], Password: os.Getenv(rconPasswordVariable)})
		},
	}
}

// saveOnGuardFor starts saveOnGuardCommand, a subcommand of attach, for the server in dir.
func saveOnGuardFor(dir, rconAddress string) backup.SaveOnGuard {
	return func() (func(), error) {
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		child := exec.Command(self, "attach", saveOnGuardArgument, "--", dir, rconAddress)
		lifeline, err := child.StdinPipe()
		if err == nil {
			err = child.Start()
		}
		if err != nil {
			return nil, fmt.Errorf("starting the process that guards against saving staying off: %w", err)
		}
		return func() {
			lifeline.Close()
			_ = child.Wait() // If it could not turn saving on, we go on trying ourselves.
		}, nil
	}
}
