package cmd

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/app"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper/install"
)

func runCommand(extra []tool.Tool) *cobra.Command {
	command := &cobra.Command{
		Use:   "run [-- COMMAND...]",
		Short: "Run the server in a folder, with its console, the MCP endpoint and bots",
		Long: "Run the server in a folder, with its console, the MCP endpoint and bots.\n\n" +
			"It runs COMMAND, or else the start script or jar that it finds. In a folder with no\n" +
			"server it downloads one, and a Java if none suits. Ctrl-C saves and stops; again, hurries.",
		Example: "  mcsteward run --accept-eula\n  mcsteward run --dir /srv/minecraft -- java -Xmx6G -jar paper.jar nogui",
	}
	options := instanceFlags(command, extra)
	setup := install.Setup{In: os.Stdin, Out: os.Stdout}
	command.Flags().BoolVar(&setup.AcceptEULA, "accept-eula", false, "agree to the Minecraft EULA, https://aka.ms/MinecraftEULA")
	command.Flags().StringVar(&setup.Type, "type", "", "the server to download into an empty folder: paper (default), vanilla or fabric")
	command.Flags().StringVar(&setup.Version, "version", "", "the release to download, or latest (default the newest with embedded bot tables)")
	command.Flags().StringVar(&options.Modpack, "modpack", "", "set the server up from this Modrinth pack (.mrpack)")
	_ = command.MarkFlagFilename("modpack", "mrpack") // The flag exists.
	gameDataFlags(command, &options.GameData)
	_ = command.RegisterFlagCompletionFunc("type", cobra.FixedCompletions(install.Types(), cobra.ShellCompDirectiveNoFileComp)) // The flag exists.
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) > 0 && command.ArgsLenAtDash() != 0 {
			return errors.New("put -- before the server's command, and name the folder with --dir")
		}
		return withInstance(options, func(in *app.Instance) error {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			err := in.Supervise(ctx, setup, args)
			stop()
			if err != nil {
				return err
			}
			return serve(in, nil)
		})
	}
	return command
}
