package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/mcp/remote"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func callCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "call [TOOL [key=value...]]",
		Short: "Call one tool, or list the tools",
		Long: "Call one tool, or list the tools. Each argument is key=value, with commas between a list's values.\n" +
			"A JSON object, as some answers print one, gives several arguments at once.",
		Example: `  mcsteward call server_command command="time set day"
  mcsteward call move_to_position x=10 z=-20
  mcsteward call world_diff from=100,60,-40 to=120,80,-20
  mcsteward call backup_restore '{"name": "latest", "player": "Alex"}' dryRun=true
  mcsteward call look --image view.png
  mcsteward call find_blocks --help`,
	}
	flags := addEndpointFlags(command)
	image := command.Flags().String("image", "", "where to save a picture that the tool returns (default a temporary file)")
	command.RunE = func(command *cobra.Command, words []string) error {
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		link := remote.LinkTo(flags.locate, remote.Events{})
		defer link.Close()
		if len(words) == 0 {
			return listTools(ctx, command.OutOrStdout(), link)
		}
		args, err := callArguments(words[0], words[1:], func() (remote.Summary, error) { return link.Summary(ctx, words[0]) })
		if err != nil {
			return err
		}
		said := ""
		result, err := link.Invoke(ctx, words[0], args, func(progress tool.Progress) {
			if progress.Message != said {
				said = progress.Message
				command.PrintErrln(said)
			}
		})
		if ctx.Err() != nil {
			return errors.New("interrupted; the call is cancelled")
		} else if err == nil {
			fmt.Fprintln(command.OutOrStdout(), result.Text)
		}
		return errors.Join(err, saveImages(command, result.Images, *image))
	}
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w; a tool's arguments are key=value, with no dashes", err)
	})
	generalHelp := command.HelpFunc()
	command.SetHelpFunc(func(command *cobra.Command, words []string) {
		if name := command.Flags().Arg(0); name == "" || !describeTool(command, flags, name) {
			generalHelp(command, words)
		}
	})
	return command
}

// describeTool prints a tool's arguments, and reports whether the endpoint lists it.
func describeTool(command *cobra.Command, flags *endpointFlags, name string) bool {
	link := remote.LinkTo(flags.locate, remote.Events{})
	defer link.Close()
	listed, err := link.Summary(command.Context(), name)
	if err != nil || listed.Name == "" {
		return false
	}
	table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%s: %s\n", listed.Name, listed.Description)
	for _, key := range slices.Sorted(maps.Keys(listed.Arguments)) {
		argument := listed.Arguments[key]
		if key == "page" && argument.Description == "" {
			continue // An answer that has more pages says so.
		}
		kind := cmp.Or(string(argument.Enum), string(argument.Type))
		if slices.Contains(listed.Required, key) {
			kind += ", required"
		} else if argument.Default != nil {
			kind += ", default " + string(argument.Default)
		}
		fmt.Fprintf(table, "  %s=\t%s\t%s\n", key, kind, argument.Description)
	}
	return table.Flush() == nil
}

func listTools(ctx context.Context, out io.Writer, link *remote.Link) error {
	tools, err := link.Summaries(ctx)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, listed := range tools {
		firstSentence, _, _ := strings.Cut(listed.Description, ". ")
		fmt.Fprintf(table, "%s\t%s\n", listed.Name, strings.TrimSuffix(firstSentence, "."))
	}
	return errors.Join(err, table.Flush())
}

func saveImages(command *cobra.Command, images []tool.Image, path string) error {
	for _, image := range images {
		if path == "" {
			file, err := os.CreateTemp("", "mcsteward-*."+strings.TrimPrefix(image.MIMEType, "image/"))
			if err != nil {
				return err
			}
			path = file.Name()
			_ = file.Close() // It is empty.
		}
		if err := os.WriteFile(path, image.Data, 0o644); err != nil {
			return err
		}
		command.PrintErrln("The picture is in", path)
		path = ""
	}
	return nil
}
