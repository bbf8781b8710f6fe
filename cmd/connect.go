package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/app/control"
	"github.com/mcsteward/mcsteward/internal/program"
	"github.com/mcsteward/mcsteward/mcp/clients"
	"github.com/mcsteward/mcsteward/mcp/remote"
	"github.com/mcsteward/mcsteward/systemd"
)

// setupRequest says whose set-up to print.
type setupRequest struct {
	client, name string
	profiles     []string
	// address is set for a client on another machine, and program is where that has mcsteward.
	address, program string
}

func connectCommand() *cobra.Command {
	var request setupRequest
	var elsewhere bool
	command := &cobra.Command{
		Use:       "connect CLIENT",
		Short:     "Print the set-up for an MCP client",
		Long:      "Print the set-up for an MCP client: " + strings.Join(clients.Names, ", ") + ".\nWhat to paste goes to standard output, and where to paste it to standard error.",
		ValidArgs: clients.Names,
	}
	dir := dirFlag(command)
	command.Flags().StringSliceVar(&request.profiles, "profile", nil, "the profiles to connect as (default admin and player)")
	command.Flags().BoolVar(&elsewhere, "remote", false, "the client is on another machine; the set-up then holds the tokens")
	command.Flags().StringVar(&request.address, "url", "", "the endpoint's address as the client sees it, as through Docker or ssh -L; implies --remote")
	command.Flags().StringVar(&request.name, "name", "", "name the entries NAME-admin and NAME-player (default from the server's folder)")
	command.Flags().StringVar(&request.program, "program", "", "the full path of mcsteward on the client's machine")
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New("name one client: " + strings.Join(clients.Names, ", "))
		}
		settings, err := loadConfig(*dir)
		if err != nil {
			return err
		}
		if request.client = args[0]; request.address == "" && elsewhere {
			if request.address, err = networkURL(settings); err != nil {
				return err
			}
		}
		setup, err := request.setup(settings)
		if err != nil {
			return err
		}
		command.PrintErrln(setup.Where + "\n")
		fmt.Fprintln(command.OutOrStdout(), setup.Paste)
		return nil
	}
	return command
}

// viaSudo reports whether the user came through sudo, and so has a client that cannot read the folder.
func viaSudo(dir string) bool {
	user := os.Getenv("SUDO_USER")
	owner, err := systemd.Owner(config.StateDir(dir))
	return user != "" && err == nil && owner != user
}

// setup holds tokens only for a client that cannot read the folder.
func (r setupRequest) setup(settings *config.Config) (clients.Setup, error) {
	name := cmp.Or(strings.TrimSpace(r.name), clients.DefaultName(settings.Dir, r.address))
	if err := clients.CheckName(name); err != nil {
		return clients.Setup{}, err
	}
	profiles, err := r.chosenProfiles(settings)
	if err != nil {
		return clients.Setup{}, err
	}
	self, preparation, err := r.clientsProgram(settings.Dir)
	if err != nil {
		return clients.Setup{}, err
	}
	if r.address == "" && viaSudo(settings.Dir) {
		r.address = localURL(settings)
	}
	bridge := []string{self, "stdio", "--dir", settings.Dir}
	if r.address != "" {
		if bridge, err = remoteBridge(settings, self, r.address); err != nil {
			return clients.Setup{}, err
		}
		preparation += "Keep this set-up private: it holds tokens.\n"
	}
	var entries []clients.Entry
	for _, profile := range profiles {
		token, err := settings.Token(profile)
		if err != nil {
			return clients.Setup{}, err
		}
		entry := clients.Entry{Server: name, Profile: profile, Command: append(slices.Clone(bridge), "--profile", profile)}
		if r.address != "" {
			entry.Command, entry.Env = bridge, map[string]string{tokenVariable: token}
		}
		entries = append(entries, entry)
	}
	publicURL := ""
	if settings.PublicURL != "" {
		publicURL = settings.PublicURL + settings.MCPPath
	}
	setup, err := clients.For(r.client, entries, publicURL)
	if setup.Paste != publicURL {
		setup.Where = preparation + setup.Where
	}
	return setup, err
}

func (r setupRequest) chosenProfiles(settings *config.Config) ([]string, error) {
	profiles := r.profiles
	if profiles == nil {
		profiles = slices.DeleteFunc([]string{"admin", "player"}, func(name string) bool { return settings.Access[name].Token == "" })
	}
	if len(profiles) > 0 {
		return profiles, nil
	}
	only, err := settings.Pick("")
	if err != nil {
		return nil, fmt.Errorf("%w; choose with --profile", err)
	}
	return []string{only}, nil
}

// clientsProgram returns the program that the client starts, and what its user must see to first.
func (r setupRequest) clientsProgram(dir string) (path, preparation string, err error) {
	switch {
	case r.program != "":
		return r.program, "", nil
	case r.address != "":
		return program.Name, "The client needs mcsteward on its PATH. Desktop apps often do not see the shell's; --program gives the full path instead.\n", nil
	}
	if self, _ := os.Executable(); program.Temporary(self) && (viaSudo(dir) || config.RefuseRoot(dir) != nil) {
		return "", "", errors.New(`this program was built by "go run", and your own account could not start a copy of it; use "go install"`)
	}
	path, err = program.Path(config.StateDir(dir))
	if viaSudo(dir) {
		preparation = "Your own account must be able to run " + path + ".\n"
	}
	return path, preparation, err
}

// remoteBridge returns the command of a bridge that does not read the server's folder.
func remoteBridge(settings *config.Config, self, address string) ([]string, error) {
	if err := remote.CheckURL(address, true); err != nil {
		return nil, err
	}
	command := []string{self, "stdio", "--url", address}
	if !settings.SSL.Enabled || address == settings.PublicURL+settings.MCPPath {
		return command, nil
	}
	ca, err := os.ReadFile(caPath(settings.Dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("this set-up holds the CA, which the first start makes; start the server, and run this again")
	}
	// The set-up holds the CA itself, so that no file has to be copied.
	return append(command, "--ca", remote.InlineCA(ca)), err
}

// networkURL returns the likeliest address under which another machine reaches the endpoint.
func networkURL(settings *config.Config) (string, error) {
	local, err := url.Parse(localURL(settings))
	if err != nil {
		return "", err
	}
	return settings.NetworkURL(local.Port())
}

// clientSetup is what connect prints with no flag, or with --remote.
func clientSetup(settings *config.Config, client string, elsewhere bool) (_ clients.Setup, err error) {
	request := setupRequest{client: client}
	if elsewhere {
		if request.address, err = networkURL(settings); err != nil {
			return clients.Setup{}, err
		}
	}
	return request.setup(settings)
}

// localURL prefers what the running instance says, which knows a port chosen by the system.
func localURL(settings *config.Config) string {
	if url, err := control.Ask(config.StateDir(settings.Dir), "url"); err == nil && url != "" {
		return url
	}
	return settings.LocalURL(settings.Port)
}
