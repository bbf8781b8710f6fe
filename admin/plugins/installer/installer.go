// Package installer works out which files from Modrinth and Hangar a server needs for
// a plugin or mod, or for another release, and downloads them. It changes nothing in
// the server's folders: its caller has the plan approved, and applies the files.
package installer

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/plugins/repository"
)

// Installer serves one server folder. It is safe for concurrent use.
type Installer struct {
	installed *plugins.Installed
	sources   func() ([]repository.Source, error)
	cache     cache
}

// New returns the installer for those plugins. It sends nothing until a method is called.
func New(installed *plugins.Installed) *Installer {
	return &Installer{
		installed: installed, sources: sync.OnceValues(repository.Open),
		cache: cache{filepath.Join(installed.Folder().Dir(), folder.StateDir, "plugin-downloads")},
	}
}

// Server describes the server as it is.
func (in *Installer) Server(ctx context.Context) plugins.Server { return in.installed.Server(ctx) }

// ErrUnknownServer means that no build can be chosen yet.
var ErrUnknownServer = errors.New("it is not known yet which loader and release this server runs; start it once, so that its log says")

// sourcesFor returns the services that have builds for the server.
func (in *Installer) sourcesFor(server plugins.Server) ([]repository.Source, error) {
	isProxy := server.Loader == plugins.Velocity || server.Loader == plugins.BungeeCord
	switch {
	case server.Loader == "" && server.Flavour != "":
		return nil, fmt.Errorf("this server (%s) loads no plugins or mods; Paper or Fabric would", server)
	case server.Loader == "" || server.Release == "" && !isProxy:
		return nil, ErrUnknownServer
	}
	all, err := in.sources()
	return slices.DeleteFunc(slices.Clone(all), func(source repository.Source) bool { return !source.Serves(server) }), err
}

func (in *Installer) source(service repository.Service) (repository.Source, error) {
	all, err := in.sources()
	if err != nil {
		return nil, err
	}
	return all[slices.IndexFunc(all, func(source repository.Source) bool { return source.Service() == service })], nil
}
