package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/app"
	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/app/control"
)

func initCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "init",
		Short: "Write config.yml, and start nothing",
		Long: "Write .mcsteward/config.yml with new tokens, and start nothing. If the file is there\n" +
			"already, only what the flags name is changed. Without init, the first run writes the defaults.",
		Example: "  mcsteward init --port 8766 --game-port 25566   # a second server on this machine",
		Args:    cobra.NoArgs,
	}
	dir, flags := dirFlag(command), command.Flags()
	port := flags.Int("port", 0, "the MCP endpoint's port, in place of 8765; 0 takes any free one")
	gamePort := flags.Int("game-port", 0, "the port that players join, which goes into server.properties")
	memory := flags.String("memory", "", "the game server's memory, such as 4G")
	publicURL := flags.String("public-url", "", "the https address under which the internet reaches the endpoint, for ChatGPT and claude.ai")
	vouch := flags.Bool("vouch", false, "admit mcsteward's own bots to an online-mode server")
	command.RunE = func(command *cobra.Command, _ []string) error {
		choices := app.Choices{
			Port: ifGiven(command, "port", *port), GamePort: ifGiven(command, "game-port", *gamePort),
			Memory: ifGiven(command, "memory", *memory), PublicURL: ifGiven(command, "public-url", *publicURL), Vouch: *vouch,
		}
		done, err := app.Init(*dir, choices)
		if err != nil {
			return app.NeedsOwner{Err: err}
		}
		fmt.Fprint(command.OutOrStdout(), describeInit(done, choices))
		return nil
	}
	return command
}

func ifGiven[T any](command *cobra.Command, flag string, value T) *T {
	if !command.Flags().Changed(flag) {
		return nil
	}
	return &value
}

func describeInit(done app.Initialized, choices app.Choices) (text string) {
	dir := done.Config.Dir
	switch {
	case done.Created:
		text = "Wrote " + config.Path(dir) + ", with new tokens.\n"
	case choices == app.Choices{GamePort: choices.GamePort}:
		text = config.Path(dir) + " is there already, and was left as it is.\n"
	default:
		text = "Changed " + config.Path(dir) + ". Its tokens and other settings are kept.\n"
	}
	if choices.GamePort != nil {
		text += fmt.Sprintf("Set server-port=%d in server.properties.\n", *choices.GamePort)
	}
	if done.Config.Port != 0 {
		text += "The endpoint will be " + done.Config.LocalURL(done.Config.Port) + "\n"
	}
	for _, warning := range done.Warnings {
		text += "Warning: " + warning + "\n"
	}
	if _, err := control.Ask(config.StateDir(dir), "url"); err == nil {
		return text + "To apply it: " + app.CommandLine(dir, "reload") + "\nThe game's port, its memory and vouching change when the game server restarts.\n"
	}
	return text + "To start the server: " + app.CommandLine(dir, "run") + "\n"
}
