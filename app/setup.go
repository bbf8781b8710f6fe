package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/internal/download"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/install"
)

// undoFirstRun takes back a first run in a folder that has no server, which would
// otherwise pass for an instance's. It removes no folder that holds anything else.
func (in *Instance) undoFirstRun() {
	state := config.StateDir(in.dir)
	_ = os.Remove(config.Path(in.dir)) // What cannot be removed does little harm.
	_ = os.Remove(filepath.Join(state, wrapper.LockFile))
	if os.Remove(state) == nil && in.madeFolder {
		_ = os.Remove(in.dir)
	}
}

// bindVariable gives a new config.yml its bindAddress. In a container, loopback is out of everyone's reach.
const bindVariable = "MCSTEWARD_FIRST_BIND_ADDRESS"

func withFirstBindAddress(settings *config.Config) (*config.Config, error) {
	address := os.Getenv(bindVariable)
	if address == "" {
		return settings, nil
	}
	settings, err := settings.WithBindAddress(address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", bindVariable, err)
	}
	return settings, nil
}

func (in *Instance) bindForContainer() error {
	if !in.firstRun {
		return nil
	}
	settings, err := withFirstBindAddress(in.settings.Load())
	if err != nil {
		return err
	}
	in.settings.Store(settings)
	return settings.Save()
}

// completeSetup adds the folder and its present settings to what the command line says.
func (in *Instance) completeSetup(setup install.Setup, command []string) install.Setup {
	setup.Dir, setup.StateDir, setup.Launch = in.dir, config.StateDir(in.dir), in.settings.Load().Launch()
	if len(command) > 0 {
		setup.Launch.Command = command
	}
	return setup
}

// prepare sets up a server if the folder has none. One that we create lets our bots in.
func (in *Instance) prepare(ctx context.Context, setup install.Setup) error {
	creating := setup.Needed()
	var err error
	if in.options.Modpack != "" {
		err = prepareFromPack(ctx, setup, in.options.Modpack)
	} else {
		err = setup.Prepare(ctx)
	}
	_, offline := errors.AsType[*url.Error](err)
	_, limited := errors.AsType[*download.RateLimitError](err)
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted before the server was started")
	case offline || limited:
		return err // The network may be back in a moment.
	case err != nil:
		return NeedsOwner{err}
	case !creating:
		return nil
	}
	settings, err := in.settings.Load().WithVouching()
	if err == nil {
		in.settings.Store(settings)
		err = settings.Save()
	}
	if err != nil {
		slog.Warn("Bots cannot join an online-mode server until bots.vouch is true: " + err.Error())
	}
	return nil
}
