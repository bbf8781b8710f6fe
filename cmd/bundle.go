package cmd

import (
	"cmp"
	"debug/buildinfo"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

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
	build, err := buildinfo.Read(binary)
	if err != nil {
		return fmt.Errorf("%s is not a build of mcsteward: %w", binaryPath, err)
	}
	system := slices.IndexFunc(build.Settings, func(s debug.BuildSetting) bool { return s.Key == "GOOS" })
	if system < 0 {
		return fmt.Errorf("%s does not say which system it is for", binaryPath)
	}
	file, err := os.Create(out)
	if err != nil {
		return err
	}
	return cmp.Or(bundle.Write(file, binary, build.Settings[system].Value, release), file.Close())
}
