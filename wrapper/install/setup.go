// Package install gets a folder ready to run: it downloads a server into an
// empty one, and a Java runtime where none suits. Whatever it downloads is
// verified out of sight and then moved into place in one step.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcsteward/mcsteward/wrapper/launch"
)

// Types lists the kinds of server that can be downloaded; the first is the default.
func Types() []string { return []string{"paper", "vanilla", "fabric"} }

// Setup says what the owner wants. Its user holds the folder's lock.
type Setup struct {
	// Dir is the server's folder, and StateDir ours within it.
	Dir, StateDir string
	Launch        launch.Options
	// Type and Version choose the server for an empty folder. Version is a release,
	// "latest", or "" for the newest one that the bots can play.
	Type, Version string
	// FabricLoader is the version of Fabric's loader for that server, or "" for the newest stable one.
	FabricLoader string
	// Fill, if set, adds files to that folder once the server is verified, and before it is put in place.
	Fill func(context.Context) error
	// AcceptEULA is the owner's consent to the Minecraft EULA.
	AcceptEULA bool
	// In is asked about the EULA if it is a terminal. Out gets Prepare's progress.
	In  *os.File
	Out io.Writer
}

// Needed reports whether the folder has no server, so that Prepare will download one.
func (s Setup) Needed() bool { return launch.Empty(s.Dir, s.Launch) }

// Prepare downloads a server if there is none, and checks that the server can be started.
// It changes no file of an existing server, but for eula.txt under AcceptEULA.
func (s Setup) Prepare(ctx context.Context) error {
	if s.Type != "" && !slices.Contains(Types(), s.Type) {
		return fmt.Errorf("unknown server type %q; use paper, vanilla or fabric", s.Type)
	}
	show := report{out: s.Out}
	if s.Needed() {
		if err := s.create(ctx, show); err != nil {
			return err
		}
	} else if s.Type != "" || s.Version != "" {
		show.say("This folder has a server already, so --type and --version do not apply.")
	}
	// A missing Java is left to Command, by when the endpoint is up to explain a failure.
	_, err := launch.Find(ctx, s.Dir, s.launchOptions())
	if _, noJava := errors.AsType[*launch.NoJavaError](err); err != nil && !noJava {
		return err
	}
	if s.AcceptEULA {
		return recordConsent(s.Dir)
	}
	return nil
}

// Command returns the command that starts the server, first downloading a Java if none suits.
func (s Setup) Command(ctx context.Context) (launch.Command, error) {
	command, err := launch.Find(ctx, s.Dir, s.launchOptions())
	missing, ok := errors.AsType[*launch.NoJavaError](err)
	if !ok {
		return command, err
	}
	if err := s.withSource(report{log: slog.Default()}, func(from *source) error { return s.installJava(ctx, from, missing) }); err != nil {
		return launch.Command{}, err
	}
	return launch.Find(ctx, s.Dir, s.launchOptions())
}

func (s Setup) launchOptions() launch.Options {
	options := s.Launch
	options.Runtimes = filepath.Join(s.StateDir, "java")
	return options
}

// withSource gives work a source with a clean staging folder, and removes that afterwards.
func (s Setup) withSource(show report, work func(*source) error) error {
	staging := filepath.Join(s.StateDir, "downloads")
	if err := errors.Join(os.RemoveAll(staging), os.MkdirAll(staging, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	from, err := newSource(staging, show)
	if err != nil {
		return err
	}
	defer from.client.Close()
	return work(from)
}

// create installs a server. The jar arrives last, so until it has, the folder still counts as empty.
func (s Setup) create(ctx context.Context, show report) error {
	if world := existingWorld(s.Dir); world != "" && s.Version == "" {
		return fmt.Errorf("this folder holds the world %q but no server jar. A newer release would convert that world for good, "+
			"so put its jar here, or name its release with --version and --type", world)
	}
	if err := s.obtainConsent(ctx); err != nil {
		return err
	}
	return s.withSource(show, func(from *source) error {
		server, err := chooseServer(ctx, from, cmp.Or(s.Type, Types()[0]), s.Version, s.FabricLoader)
		if err != nil {
			return err
		}
		staged, err := s.fetch(ctx, from, server, true)
		if err == nil && s.Fill != nil {
			err = s.Fill(ctx)
		}
		if err == nil {
			err = recordConsent(s.Dir)
		}
		if err == nil {
			err = os.Rename(staged, filepath.Join(s.Dir, server.jarName))
		}
		if err == nil {
			show.say("Installed " + server.File.Title + ". " + server.adviceToPlayers())
		}
		return err
	})
}

// existingWorld returns the name of a world in dir, or "".
func existingWorld(dir string) string {
	entries, _ := os.ReadDir(dir) // A folder that cannot be read fails the next step.
	for _, entry := range entries {
		if _, err := os.Stat(filepath.Join(dir, entry.Name(), "level.dat")); err == nil {
			return entry.Name()
		}
	}
	return ""
}
