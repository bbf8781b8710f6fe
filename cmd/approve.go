package cmd

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

func approveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "approve [ID]",
		Short: "Show a waiting request and let it run; with no ID, list them",
		Args:  cobra.MaximumNArgs(1),
	}
	dir := dirFlag(command)
	yes := command.Flags().BoolP("yes", "y", false, "do not ask for confirmation on a terminal")
	command.RunE = func(command *cobra.Command, args []string) error {
		id := strings.Join(args, "")
		if err := askInstance(command, *dir, "show "+id); err != nil || strings.TrimSpace(id) == "" {
			return err
		}
		// The client that asked may have misdescribed its request, so the owner confirms after seeing it.
		if !*yes && term.IsTerminal(int(os.Stdin.Fd())) && !confirm(command, "Approve it?") {
			return errors.New("not approved; it goes on waiting. To refuse it: mcsteward deny " + id)
		}
		return askInstance(command, *dir, "approve "+id)
	}
	return command
}

func confirm(command *cobra.Command, question string) bool {
	fmt.Fprint(command.OutOrStdout(), question, " [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // No answer is a no.
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

func denyCommand() *cobra.Command {
	command := &cobra.Command{Use: "deny [ID]", Short: "Refuse a waiting request; with no ID, list them", Args: cobra.MaximumNArgs(1)}
	dir := dirFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		return askInstance(command, *dir, "deny "+strings.Join(args, ""))
	}
	return command
}
