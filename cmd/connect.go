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

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/app/control"
	"github.com/mcsteward/mcsteward/certs"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/mcp/clients"
	"github.com/mcsteward/mcsteward/mcp/remote"
	"github.com/mcsteward/mcsteward/systemd"
)

func connectCommand() *cobra.Command {
	var profiles []string
	var elsewhere bool
	var address string
	command := &cobra.Command{
		Use:       "connect CLIENT",
		Short:     "Print the set-up for an MCP client",
		Long:      "Print the set-up for an MCP client: " + strings.Join(clients.Names, ", ") + ".\nWhat to paste goes to standard output, and where to paste it to standard error.",
		ValidArgs: clients.Names,
	}
	dir := dirFlag(command)
	command.Flags().StringSliceVar(&profiles, "profile", nil, "the profiles to connect as (default admin and player)")
	command.Flags().BoolVar(&elsewhere, "remote", false, "the client is on another machine; the set-up then holds the tokens")
	command.Flags().StringVar(&address, "url", "", "the endpoint's address as the client sees it, as through Docker or ssh -L; implies --remote")
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New("name one client: " + strings.Join(clients.Names, ", "))
		}
		settings, err := loadConfig(*dir)
		if err != nil {
			return err
		}
		if address == "" && elsewhere {
			if address, err = networkURL(settings); err != nil {
				return err
			}
		} else if address == "" && borrowsAccount(settings.Dir) {
			address = localURL(settings)
		}
		setup, err := clientSetup(settings, args[0], profiles, address)
		if err != nil {
			return err
		}
		command.PrintErrln(setup.Where + "\n")
		fmt.Fprintln(command.OutOrStdout(), setup.Paste)
		return nil
	}
	return command
}

// borrowsAccount reports whether the user came through sudo, and so has a client that cannot read the folder.
func borrowsAccount(dir string) bool {
	user := os.Getenv("SUDO_USER")
	owner, err := systemd.Owner(config.StateDir(dir))
	return user != "" && err == nil && owner != user
}

// clientSetup holds no token unless there is an address, which is for a client that cannot read the folder.
func clientSetup(settings *config.Config, client string, profiles []string, address string) (clients.Setup, error) {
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
	bridge, preparation, err := bridgeCommand(settings, address)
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
		if address != "" {
			entry.Command, entry.Env = bridge, map[string]string{tokenVariable: token}
		}
		entries = append(entries, entry)
	}
	publicURL := ""
	if settings.PublicURL != "" {
		publicURL = settings.PublicURL + settings.MCPPath
	}
	setup, err := clients.For(client, entries, publicURL)
	if setup.Paste != publicURL {
		setup.Where = preparation + setup.Where
	}
	return setup, err
}

// bridgeCommand returns how a client starts the bridge, and what its user must do first.
func bridgeCommand(settings *config.Config, address string) (command []string, preparation string, err error) {
	if address == "" {
		self, err := lastingExecutable(settings.Dir)
		return []string{self, "stdio", "--dir", settings.Dir}, "", err
	}
	if err := remote.CheckURL(address, true); err != nil {
		return nil, "", err
	}
	command = []string{"mcsteward", "stdio", "--url", address}
	preparation = "The client needs mcsteward on its PATH. Keep this set-up private: it holds tokens.\n"
	if !settings.SSL.Enabled || address == settings.PublicURL+settings.MCPPath {
		return command, preparation, nil
	}
	ca, err := os.ReadFile(caPath(settings.Dir))
	// The CA travels inside the set-up, so that there is no file to copy and no path to mend.
	return append(command, "--ca", remote.InlineCA(ca)), preparation, err
}

// networkURL returns the likeliest address under which another machine reaches the endpoint.
func networkURL(settings *config.Config) (string, error) {
	if settings.PublicURL != "" {
		return settings.PublicURL + settings.MCPPath, nil
	}
	if mcp.IsLoopback(settings.BindAddress) || !settings.SSL.Enabled {
		return "", errors.New(`other machines cannot reach the endpoint over TLS; type "mcp remote on" in the console, set publicUrl to a tunnel's address, or forward the port and give --url`)
	}
	local, err := url.Parse(localURL(settings))
	if err != nil {
		return "", err
	}
	port, _ := strconv.Atoi(local.Port()) // We wrote it.
	names := slices.Concat(strings.Fields(settings.SSL.ACMEDomain), settings.Certificates().Names, certs.MachineNames())
	if len(names) == 0 {
		return "", errors.New("this machine has no address on a network; give one with --url")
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

// localURL prefers what the running instance says, which knows a port chosen by the system.
func localURL(settings *config.Config) string {
	if url, err := control.Ask(config.StateDir(settings.Dir), "url"); err == nil && url != "" {
		return url
	}
	return settings.LocalURL(settings.Port)
}
