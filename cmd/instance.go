package cmd

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/app"
	"github.com/mcsteward/mcsteward/botkit/gamedata/reports"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// instanceFlags adds --dir to a command that runs an instance, and returns what its flags fill in.
func instanceFlags(command *cobra.Command, extra []tool.Tool) *app.Options {
	options := &app.Options{Extra: extra, ClientSetup: clientSetup}
	bindDirFlag(command, &options.Dir)
	return options
}

// gameDataFlags adds the flags that say where data for a release without embedded tables comes from.
func gameDataFlags(command *cobra.Command, source *reports.Config) {
	command.Flags().StringVar(&source.Jar, "jar", "", "where bots get the data of a release newer than the built-in ones; it starts no server")
	command.Flags().StringVar(&source.Reports, "reports", "", "the output of that jar's data generator, in place of --jar")
	command.MarkFlagsMutuallyExclusive("jar", "reports")
}

func withInstance(options *app.Options, use func(*app.Instance) error) error {
	in, err := app.Open(*options)
	if err != nil {
		return err
	}
	defer in.Close()
	return use(in)
}

// serve gives the instance this process's terminal and signals. started may be nil.
func serve(in *app.Instance, started func()) error {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGHUP)
	return in.Serve(app.Terminal{In: os.Stdin, Out: os.Stdout, Signals: signals, LogTo: logTo, Started: started})
}
