package reports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/internal/safe"
)

// Config says where data for a release without embedded tables may come from.
// Of Reports, Jar and ServerDir, the first that is set is used.
type Config struct {
	Reports   string // the data generator's output
	Jar       string // a server jar
	ServerDir string // a server's folder, in which Mojang's jar is looked for

	// Java returns the program that runs the jar. Nil means "java" on the PATH.
	Java func(context.Context) (string, error)
	// CacheDir keeps each jar's output. It is needed with Jar or ServerDir.
	CacheDir string
}

// Source gives the game data for any protocol. It is safe for concurrent use.
type Source struct {
	config   Config
	lifetime context.Context
	loading  singleflight.Group
	loaded   sync.Map // protocol to *gamedata.Release
}

// NewSource returns a Source. Ending ctx ends a data generator that it started.
func NewSource(ctx context.Context, config Config) *Source {
	return &Source{config: config, lifetime: ctx}
}

// Release returns a protocol's embedded data, or else imports it once. When ctx
// ends first the import goes on, so that a later call finds it done.
func (s *Source) Release(ctx context.Context, protocol int) (*gamedata.Release, error) {
	release, err := gamedata.ByProtocol(protocol)
	if !errors.Is(err, gamedata.ErrNotEmbedded) {
		return release, err
	}
	if cmp.Or(s.config.Reports, s.config.Jar, s.config.ServerDir) == "" {
		return nil, fmt.Errorf("%w (--jar or --reports)", err)
	}
	done := s.loading.DoChan(strconv.Itoa(protocol), func() (release any, err error) {
		err = safe.Call("importing game data", func() (err error) {
			release, err = s.load(protocol)
			return err
		})
		return release, err
	})
	select {
	case result := <-done:
		release, _ := result.Val.(*gamedata.Release)
		return release, result.Err
	case <-ctx.Done():
		return nil, fmt.Errorf("game data is still being read from the server's jar, which happens once; try again in a minute: %w", ctx.Err())
	}
}

func (s *Source) load(protocol int) (release *gamedata.Release, err error) {
	if earlier, ok := s.loaded.Load(protocol); ok {
		return earlier.(*gamedata.Release), nil
	}
	if s.config.Reports != "" {
		release, err = Load(s.config.Reports, protocol)
	} else {
		release, err = s.fromJar(protocol)
	}
	if err == nil {
		s.loaded.Store(protocol, release)
	}
	return release, err
}
