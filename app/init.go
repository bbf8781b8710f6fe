package app

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"al.essio.dev/pkg/shellescape"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/lazy"
	"github.com/mcsteward/mcsteward/internal/program"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/wrapper"
)

// Choices are the settings that a first run most often needs. A nil or false field changes nothing.
type Choices struct {
	Port, GamePort    *int
	Memory, PublicURL *string
	Vouch             bool
}

// Initialized is what Init left in the folder.
type Initialized struct {
	Config *config.Config
	// Created is false if there was a config.yml already.
	Created  bool
	Warnings []string
}

// Init writes dir's config.yml, or changes the chosen keys of the one that is there, and starts nothing.
// If a choice is bad, nothing is written.
func Init(dir string, choices Choices) (Initialized, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Initialized{}, err
	}
	former, created, err := config.LoadOrNew(dir)
	if created {
		former, err = withFirstBindAddress(former)
	}
	if err != nil {
		return Initialized{}, err
	}
	settings, err := choices.applyTo(former)
	if err != nil {
		return Initialized{}, err
	}
	saveGamePort, err := choices.planGamePort(settings)
	if err != nil {
		return Initialized{}, err
	}
	if err := config.MakeStateDir(dir); err != nil {
		return Initialized{}, err
	}
	if created || settings != former {
		if err := settings.Save(); err != nil {
			return Initialized{}, err
		}
	}
	if err := saveGamePort(); err != nil {
		return Initialized{}, fmt.Errorf("config.yml was written, but not the game's port: %w", err)
	}
	return Initialized{settings, created, settingWarnings(settings, settings.Launch())}, nil
}

func (c Choices) applyTo(settings *config.Config) (_ *config.Config, err error) {
	for _, port := range []*int{c.Port, c.GamePort} {
		if port != nil && (*port < 0 || *port > math.MaxUint16) {
			return nil, fmt.Errorf("%d is not a port; choose one from 1 to 65535", *port)
		}
	}
	if c.Port != nil {
		settings, err = settings.WithPort(*c.Port)
	}
	if err == nil && c.Memory != nil {
		settings, err = settings.WithText(*c.Memory, "server", "memory")
	}
	if err == nil && c.PublicURL != nil {
		settings, err = settings.WithText(*c.PublicURL, "publicUrl")
	}
	if err == nil && c.Vouch {
		settings, err = settings.WithVouching()
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was written: %w", err)
	}
	return settings, nil
}

var gamePortLine = &lazy.Regexp{Pattern: `(?m)^server-port[ \t]*[=:][^\r\n]*`}

// planGamePort checks the two ports against each other, and returns what saves the game's.
func (c Choices) planGamePort(settings *config.Config) (save func() error, err error) {
	game, _ := properties.LoadServer(settings.Dir) // A run reports this file's faults.
	port, _ := game.Port("server-port", wrapper.DefaultPort)
	if c.GamePort != nil {
		port = *c.GamePort
	}
	if (c.Port != nil || c.GamePort != nil) && port != 0 && port == settings.Port {
		return nil, fmt.Errorf("the game and the MCP endpoint cannot share port %d: --port is the endpoint's, and --game-port the one that players join", port)
	}
	if c.GamePort == nil {
		return func() error { return nil }, nil
	}
	path, mode := filepath.Join(settings.Dir, "server.properties"), fs.FileMode(0o644)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if text, err = withGamePort(text, port); err != nil {
		return nil, err
	}
	return func() error { return atomicfile.Write(path, text, mode) }, nil
}

// withGamePort changes no other byte of a server.properties.
func withGamePort(text []byte, port int) ([]byte, error) {
	line := "server-port=" + strconv.Itoa(port)
	switch {
	case gamePortLine.Match(text):
		text = gamePortLine.ReplaceAllLiteral(text, []byte(line))
	case len(text) == 0 || text[len(text)-1] == '\n':
		text = append(text, line+"\n"...)
	default:
		text = append(text, "\n"+line+"\n"...)
	}
	edited, err := properties.Parse("server.properties", text)
	if err != nil {
		return nil, err
	}
	if got, err := edited.Port("server-port", -1); err != nil || got != port {
		return nil, errors.New("server.properties is laid out in a way that cannot be edited safely; change server-port there by hand")
	}
	return text, nil
}

// CommandLine returns a command for the server in dir that works from any folder, whatever the PATH holds.
func CommandLine(dir string, words ...string) string {
	return program.Typed(config.StateDir(dir)) + " " + shellescape.QuoteCommand(append(words, "--dir", dir))
}
