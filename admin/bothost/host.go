// Package bothost does for bots what only a server's owner can: it vouches for
// them, puts them on the whitelist, stands in for a proxy, speaks for them where
// chat must be signed, and explains refusals from the server's own settings.
package bothost

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/admin/vouch"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper"
)

// commandTimeout bounds the console commands that no caller waits for.
const commandTimeout = 10 * time.Second

// Settings are the owner's choices under "bots" in config.yml.
type Settings struct {
	Vouch             bool
	SessionServer     string
	TransferHosts     []string
	TryUnknownRelease bool
}

// Config says which server to host bots on.
type Config struct {
	Folder  *folder.Folder
	Server  players.Server
	Players *players.Directory
	// Attached says that something else starts the server, so its JVM cannot be redirected.
	Attached bool
	// Address returns the game's host and port.
	Address func() (string, error)
	// Settings returns those in force, which a reload may change.
	Settings func() Settings
	// Access answers operators' whispers.
	Access PlayerAccess
}

// Host is one server's side of its bots; its methods are a Fleet's hooks of the
// same names. It is safe for concurrent use.
type Host struct {
	config    Config
	whitelist *whitelist
	whispers  chan whisper
	stop      context.CancelFunc

	mu sync.Mutex
	// endpoint is the one that the present run of the server was given, if any.
	endpoint    *vouch.Endpoint
	connections map[string]connection
}

// connection is what is known of a bot's latest connection.
type connection struct {
	// verified says that the server checked the login, as it does everyone's in online mode.
	verified bool
	// transferred says that the bot has been transferred to another server.
	transferred bool
}

// New returns a host, and takes off the whitelist any bots that a crash left on
// it. Close it after the bots have left and the server has stopped.
func New(config Config) *Host {
	ctx, stop := context.WithCancel(context.Background())
	h := &Host{
		config:      config,
		whitelist:   &whitelist{Config: config, wanted: map[string]bool{}},
		whispers:    make(chan whisper, whisperQueue),
		stop:        stop,
		connections: map[string]connection{},
	}
	h.whitelist.removeBots()
	safe.Go("operators' whispers", func() { h.answerWhispers(ctx) })
	return h
}

// Close stops the host's goroutines and its session endpoint.
func (h *Host) Close() {
	h.stop()
	h.replaceEndpoint(nil)
}

// JVMProperties is called before each start of the server. If vouching is on,
// it opens a session endpoint and returns the properties that lead to it. If
// that fails the server starts as it would without us, and only bots stay out.
func (h *Host) JVMProperties() map[string]string {
	h.replaceEndpoint(nil)
	settings := h.config.Settings()
	if !settings.Vouch {
		return nil
	}
	upstream, err := vouch.ChooseUpstream(settings.SessionServer, os.Getenv("JAVA_TOOL_OPTIONS")+" "+os.Getenv("JDK_JAVA_OPTIONS"))
	var endpoint *vouch.Endpoint
	if err == nil {
		endpoint, err = vouch.Listen(upstream)
	}
	if err != nil {
		slog.Error("bots cannot be vouched for", "cause", err)
		return nil
	}
	h.replaceEndpoint(endpoint)
	return endpoint.Properties()
}

func (h *Host) replaceEndpoint(endpoint *vouch.Endpoint) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.endpoint != nil {
		h.endpoint.Close()
	}
	h.endpoint = endpoint
}

func (h *Host) connectionOf(name string) connection {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.connections[name]
}

func (h *Host) setConnection(name string, v connection) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.connections[name] = v; v == (connection{}) {
		delete(h.connections, name)
	}
}

// Prepare waits for the server, and readies it and the options for one attempt to join.
func (h *Host) Prepare(ctx context.Context, name string, options *join.Options) error {
	h.setConnection(name, connection{})
	if err := h.awaitServer(ctx); err != nil {
		return err
	}
	address, addressErr := h.config.Address()
	proxy, proxyErr := readProxy(h.config.Folder)
	if err := errors.Join(addressErr, proxyErr); err != nil {
		return err
	}
	settings := h.config.Settings()
	options.Address, options.Forwarding, options.Vouch = address, proxy.Forwarding, h.vouch
	options.TransferHosts, options.TryUnknownRelease = settings.TransferHosts, settings.TryUnknownRelease
	plain := *options
	options.Dial = func(ctx context.Context, to string) (net.Conn, error) {
		h.setConnection(name, connection{transferred: to != address})
		if to != address {
			return plain.Open(ctx, to)
		}
		return proxy.dial(ctx, plain, to)
	}
	return h.whitelist.addBot(ctx, name)
}

// awaitServer waits while the server starts, and fails while it is down, so that
// no bot joins another program that has taken the port.
func (h *Host) awaitServer(ctx context.Context) error {
	for !h.config.Attached {
		changed := h.config.Server.Changed()
		switch state := h.config.Server.Status().State; state {
		case wrapper.Running:
			return nil
		case wrapper.Starting:
		default:
			return &downError{state}
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// downError counts as the network's error, so that bots wait for the server to return.
type downError struct{ state wrapper.State }

func (e *downError) Error() string { return fmt.Sprintf("the server is not running (%s)", e.state) }
func (e *downError) Unwrap() error { return net.ErrClosed }

// advice is a refusal that already names its remedy, so Explain adds nothing to it.
type advice string

func (a advice) Error() string { return string(a) }

// vouch announces a bot's login to the endpoint. Without one it ends the login, since Mojang would refuse the bot anyway.
func (h *Host) vouch(profile proto.Profile, serverHash string) (withdraw func(), err error) {
	on := h.config.Settings().Vouch
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.config.Attached:
		return nil, advice(`the server is in online mode, where bots can join only if it is started by "mcsteward run" with bots.vouch: true`)
	case !on:
		return nil, advice("the server is in online mode, so set bots.vouch: true with mcsteward init --vouch, and restart mcsteward")
	case h.endpoint == nil:
		return nil, advice("the server is in online mode and was started without bots.vouch, so restart it")
	}
	h.connections[profile.Name] = connection{verified: true}
	return h.endpoint.Vouch(profile, serverHash), nil
}

// Removed takes a bot that has left for good off the whitelist.
func (h *Host) Removed(name string) {
	h.setConnection(name, connection{})
	h.whitelist.removeBots(name)
}
