package cmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/mcp/remote"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func callCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "call [TOOL [key=value...]]",
		Short: "Call one tool, or list the tools",
		Example: `  mcsteward call server_command command="time set day"
  mcsteward call move_to_position x=10 z=-20
  mcsteward call look --image view.png`,
	}
	flags := addEndpointFlags(command)
	image := command.Flags().String("image", "", "where to save a picture that the tool returns (default a temporary file)")
	command.RunE = func(command *cobra.Command, words []string) error {
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt)
		defer stop()
		link := remote.LinkTo(flags.locate, remote.Events{})
		defer link.Close()
		if len(words) == 0 {
			return listTools(ctx, command.OutOrStdout(), link)
		}
		args, err := callArguments(ctx, link, words[0], words[1:])
		if err != nil {
			return err
		}
		result, err := link.Invoke(ctx, words[0], args, func(progress tool.Progress) { command.PrintErrln(progress.Message) })
		if err != nil {
			return err
		}
		fmt.Fprintln(command.OutOrStdout(), result.Text)
		return saveImages(command, result.Images, *image)
	}
	return command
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

// callArguments turns key=value words into JSON. Our own tools take every value
// as a string, but a mounted server's may not, so the tool's schema decides.
func callArguments(ctx context.Context, link *remote.Link, toolName string, words []string) (json.RawMessage, error) {
	args := map[string]json.RawMessage{}
	var types map[string]tool.Type
	for _, word := range words {
		key, value, paired := strings.Cut(word, "=")
		if !paired || args[key] != nil {
			return nil, fmt.Errorf("each argument is key=value, once, but one is %.60q; put a value with spaces in quotes", word)
		}
		if json.Valid([]byte(value)) && types == nil {
			var err error
			if types, err = link.ArgumentTypes(ctx, toolName); err != nil {
				return nil, err
			}
		}
		if kind := types[key]; kind != "" && kind != tool.String && json.Valid([]byte(value)) {
			args[key] = json.RawMessage(value)
		} else {
			args[key], _ = json.Marshal(value) // Strings always marshal.
		}
	}
	return json.Marshal(args)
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
