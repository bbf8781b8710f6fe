package cmd

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/certs"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/config"
	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/mcp/clients"
	"github.com/mcsteward/mcsteward/mcp/remote"
)

func connectCommand() *cobra.Command {
	var profiles []string
	var elsewhere bool
	command := &cobra.Command{
		Use:       "connect CLIENT",
		Short:     "Print the set-up for an MCP client",
		Long:      "Print the set-up for an MCP client: " + strings.Join(clients.Names, ", ") + ".\nWhat to paste goes to standard output, and where to paste it to standard error.",
		ValidArgs: clients.Names,
	}
	dir := dirFlag(command)
	command.Flags().StringSliceVar(&profiles, "profile", nil, "the profiles to connect as (default admin and player)")
	command.Flags().BoolVar(&elsewhere, "remote", false, "the client is on another machine; the set-up then holds the tokens")
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New("name one client: " + strings.Join(clients.Names, ", "))
		}
		settings, err := loadConfig(*dir)
		if err != nil {
			return err
		}
		setup, err := clientSetup(settings, args[0], profiles, elsewhere)
		if err != nil {
			return err
		}
		command.PrintErrln(setup.Where + "\n")
		fmt.Fprintln(command.OutOrStdout(), setup.Paste)
		return nil
	}
	return command
}

func clientSetup(settings *config.Config, client string, profiles []string, elsewhere bool) (clients.Setup, error) {
	if profiles == nil {
		profiles = slices.DeleteFunc([]string{"admin", "player"}, func(name string) bool { return settings.Access[name].Token == "" })
	}
	if len(profiles) == 0 {
		only, err := settings.Pick("")
		if err != nil {
			return clients.Setup{}, fmt.Errorf("%w; choose with --profile", err)
		}
		profiles = []string{only}
	}
	bridge, preparation, err := bridgeCommand(settings, elsewhere)
	if err != nil {
		return clients.Setup{}, err
	}
	var entries []clients.Entry
	for _, profile := range profiles {
		token, err := settings.Token(profile)
		if err != nil {
			return clients.Setup{}, err
		}
		entry := clients.Entry{Profile: profile, Command: append(slices.Clone(bridge), "--profile", profile)}
		if elsewhere {
			entry.Command, entry.Env = bridge, map[string]string{tokenVariable: token}
		}
		entries = append(entries, entry)
	}
	publicURL := ""
	if settings.PublicURL != "" {
		publicURL = settings.PublicURL + settings.MCPPath
	}
	setup, err := clients.For(client, entries, publicURL)
	setup.Where = preparation + setup.Where
	return setup, err
}

// bridgeCommand returns how a client starts the bridge, and what its user must do first.
func bridgeCommand(settings *config.Config, elsewhere bool) (command []string, preparation string, err error) {
	if !elsewhere {
		self, err := lastingExecutable(settings.Dir)
		return []string{self, "stdio", "--dir", settings.Dir}, "", err
	}
	preparation = "Install mcsteward on the client's machine, on its PATH. Keep this set-up private: it holds tokens.\n"
	if settings.PublicURL != "" {
		return []string{"mcsteward", "stdio", "--url", settings.PublicURL + settings.MCPPath}, preparation, nil
	}
	address, err := networkURL(settings)
	command = []string{"mcsteward", "stdio", "--url", address}
	if err != nil || !settings.SSL.Enabled || settings.SSL.CertFile+settings.SSL.ACMEDomain != "" {
		return command, preparation, err
	}
	ca, err := os.ReadFile(caPath(settings))
	// The CA travels inside the set-up, so that there is no file to copy and no path to mend.
	return append(command, "--ca", remote.InlineCA(ca)), preparation, err
}

// networkURL returns the endpoint's address under a name that its certificate has.
func networkURL(settings *config.Config) (string, error) {
	if mcp.IsLoopback(settings.BindAddress) || !settings.SSL.Enabled {
		return "", errors.New(`other machines cannot reach the endpoint over TLS; type "mcp remote on" in the console, or set publicUrl to a tunnel's address`)
	}
	local, err := url.Parse(localURL(settings))
	if err != nil {
		return "", err
	}
	port, _ := strconv.Atoi(local.Port()) // We wrote it.
	names, err := certs.RemoteNames(settings.Certificates())
	if err != nil {
		return "", err
	}
	if len(names) == 0 {
		return "", errors.New("the certificate has no name beyond this machine; add one to ssl.extraNames and reload")
	}
	return settings.URLAt(names[0], port), nil
}

// lastingExecutable returns a path to this program that a client can start later.
// `go run` deletes its binary, so that one is copied into the state folder.
func lastingExecutable(dir string) (string, error) {
	self, err := os.Executable()
	if err != nil || !strings.Contains(self, "go-build") {
		return self, err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	kept := filepath.Join(config.StateDir(dir), filepath.Base(self))
	return kept, atomicfile.Write(kept, program, 0o700)
}
