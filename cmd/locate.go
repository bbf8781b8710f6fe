package cmd

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/app/control"
	"github.com/mcsteward/mcsteward/certs"
	"github.com/mcsteward/mcsteward/mcp/remote"
)

const tokenVariable = "MCSTEWARD_TOKEN"

// endpointFlags say which endpoint a client command talks to, and as whom.
type endpointFlags struct {
	dir              *string
	url, ca, profile string
}

func addEndpointFlags(command *cobra.Command) *endpointFlags {
	flags := &endpointFlags{dir: dirFlag(command)}
	command.Flags().StringVar(&flags.profile, "profile", "", "the profile whose token to use (default owner)")
	command.Flags().StringVar(&flags.url, "url", "", "the endpoint's address, instead of the one in --dir; the token then comes from "+tokenVariable)
	command.Flags().StringVar(&flags.ca, "ca", "", "a copy of the endpoint's ca.pem, unless its certificate is a public one")
	return flags
}

// locate finds the endpoint as it is now. A token from the folder is never sent to another address.
func (f *endpointFlags) locate() (remote.Target, error) {
	target := remote.Target{URL: f.url, CA: f.ca, Token: strings.TrimSpace(os.Getenv(tokenVariable))}
	if f.url != "" {
		if target.Token == "" {
			return target, errors.New("--url needs the token in the environment variable " + tokenVariable)
		}
		return target, nil
	}
	dir, err := instanceDir(*f.dir)
	if err != nil {
		return target, err
	}
	// The instance knows the settings in force, which config.yml may not be, and only it may get the token.
	target.URL, err = control.Ask(config.StateDir(dir), "url")
	if err == nil && (target.Token == "" || f.profile != "") {
		target.Token, err = control.Ask(config.StateDir(dir), "token "+f.profile)
	}
	switch {
	case errors.Is(err, control.ErrNotRunning):
		return target, remote.Down(err.Error())
	case err == nil && target.URL == "":
		return target, remote.Down(`mcsteward is running, but its endpoint is not listening; "mcsteward status" says why`)
	case strings.HasPrefix(target.URL, "https:") && f.ca == "":
		target.CA = caPath(dir)
	}
	return target, err
}

func caPath(dir string) string { return filepath.Join(config.StateDir(dir), certs.CAFile) }

// instanceDir returns the absolute folder of an instance that has run. Beside
// a demo's folder, with no instance of its own, it is that demo's.
func instanceDir(dir string) (string, error) {
	if demo := filepath.Join(dir, demoFolder); !hasSettings(dir) && hasSettings(demo) {
		dir = demo
	}
	return filepath.Abs(dir)
}

func loadConfig(dir string) (*config.Config, error) {
	dir, err := instanceDir(dir)
	if err != nil {
		return nil, err
	}
	return config.Load(dir)
}

// hasSettings is also true of a folder whose settings are closed to this user.
func hasSettings(dir string) bool {
	_, err := os.Lstat(config.Path(dir))
	return err == nil || errors.Is(err, fs.ErrPermission)
}
