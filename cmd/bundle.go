package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/internal/version"
	"github.com/mcsteward/mcsteward/mcp/bundle"
)

func bundleCommand() *cobra.Command {
	var binary, out, release string
	command := &cobra.Command{
		Use:   "bundle",
		Short: "Write a Claude Desktop extension (.mcpb) that connects to an endpoint",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if binary == "" {
				if binary, err = os.Executable(); err != nil {
					return err
				}
			}
			if err := writeBundle(out, binary, release); err != nil {
				return err
			}
			fmt.Fprintf(command.OutOrStdout(), "Wrote %s. Open it with Claude Desktop, which asks for the address, token and CA.\n", out)
			return nil
		},
	}
	command.Flags().StringVar(&out, "out", "mcsteward.mcpb", "the file to write")
	command.Flags().StringVar(&binary, "binary", "", "pack this build of mcsteward, for another system, instead of the running one")
	command.Flags().StringVar(&release, "release", version.String(), "the version that the manifest states")
	return command
}

func writeBundle(out, binaryPath, release string) error {
	binary, err := os.Open(binaryPath)
	if err != nil {
		return err
	}
	defer binary.Close()
	system, err := systemOf(binary)
	if err != nil {
		return fmt.Errorf("%s is not a build of mcsteward: %w", binaryPath, err)
	}
	file, err := os.Create(out)
	if err != nil {
		return err
	}
	return cmp.Or(bundle.Write(file, binary, system, release), file.Close())
}

// systemOf finds GOOS among the settings that a Go binary holds as plain text.
// Package debug/buildinfo would add readers for five formats of executable, and 400 kB.
func systemOf(binary io.ReaderAt) (string, error) {
	const mostBytes = 256 << 20
	content, err := io.ReadAll(io.NewSectionReader(binary, 0, mostBytes))
	if err != nil {
		return "", err
	}
	setting := regexp.MustCompile(`\nbuild\tGOOS=(\w+)\n`).FindSubmatch(content)
	if setting == nil {
		return "", errors.New("it does not say which system it is for")
	}
	return string(setting[1]), nil
}
