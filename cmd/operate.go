package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/app/control"
	"github.com/mcsteward/mcsteward/app/gateway"
)

// askCommand makes a command that passes its own name to the running instance.
func askCommand(name, short string) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs}
	dir := dirFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error { return askInstance(command, *dir, name) }
	return command
}

// askInstance sends a request to the instance that runs in dir, and prints its answer.
func askInstance(command *cobra.Command, dir, request string) error {
	folder, err := instanceDir(dir)
	if err != nil {
		return err
	}
	answer, err := control.Ask(config.StateDir(folder), request)
	if err == nil {
		fmt.Fprintln(command.OutOrStdout(), answer)
	}
	return err
}

func tokenCommand() *cobra.Command {
	command := &cobra.Command{
		Use:       "token [show|new|revoke] [PROFILE]",
		Short:     "Show, replace or remove a profile's token (default: show owner)",
		Args:      cobra.MaximumNArgs(2),
		ValidArgs: []string{"show", "new", "revoke"},
	}
	dir := dirFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		folder, err := instanceDir(*dir)
		if err != nil {
			return err
		}
		if len(args) == 1 && !slices.Contains(command.ValidArgs, args[0]) {
			args = []string{"show", args[0]} // As "mcp token PROFILE" does in the console.
		}
		args = append(args, "", "")
		answer, err := manageToken(folder, args[0], args[1])
		if err == nil {
			fmt.Fprintln(command.OutOrStdout(), answer)
		}
		return err
	}
	return command
}

// manageToken leaves the work to a running instance, so that a change takes hold at once.
func manageToken(dir, action, profile string) (string, error) {
	request, known := map[string]string{"": "token", "show": "token", "new": "newtoken", "revoke": "revoke"}[action]
	if !known {
		return "", errors.New("usage: mcsteward token show|new|revoke [PROFILE]")
	}
	answer, err := control.Ask(config.StateDir(dir), request+" "+profile)
	if !errors.Is(err, control.ErrNotRunning) {
		return answer, err
	}
	settings, err := config.Load(dir)
	if err != nil {
		return "", err
	}
	token := ""
	switch request {
	case "token":
		return settings.Token(profile)
	case "newtoken":
		token = config.NewToken()
	}
	if settings, err = gateway.SetToken(profile, token)(settings); err != nil {
		return "", err
	}
	return cmp.Or(token, gateway.Revoked), settings.Save()
}
