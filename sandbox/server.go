// Package sandbox is a small practice server that speaks the game's protocol
// and console. It is not Minecraft; docs/sandbox.md says what it has and lacks.
//
// Run is the server as a process. New is the same server for tests: it has no
// folder, port or clock, and a test steps it by hand.
package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/sandbox/authlib"
	"github.com/mcsteward/mcsteward/sandbox/command"
	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/link"
	"github.com/mcsteward/mcsteward/sandbox/login"
	"github.com/mcsteward/mcsteward/sandbox/pipe"
	"github.com/mcsteward/mcsteward/sandbox/roster"
	"github.com/mcsteward/mcsteward/sandbox/serverlog"
	"github.com/mcsteward/mcsteward/sandbox/settings"
	"github.com/mcsteward/mcsteward/sandbox/store"
	"github.com/mcsteward/mcsteward/sandbox/terrain"
)

// Config describes a server in memory.
type Config struct {
	// Version is the release, by default the newest with embedded tables.
	Version string
	// Release replaces the embedded tables, for a release that has none.
	Release *gamedata.Release
	Seed    int64
	// Terrain is the folder of a real world to take the land from, in place of the seed. It is only read.
	Terrain string
	// Properties are keys of server.properties. To keep tests quick and steady the
	// defaults are view-distance=4, no compression and no mobs that spawn by themselves.
	Properties map[string]string
	// JavaOptions stands for JDK_JAVA_OPTIONS, which names the session server.
	JavaOptions string
	// Log receives the console's output. It may be nil.
	Log io.Writer
}

// Server is safe for concurrent use. Close ends every goroutine that it starts.
type Server struct {
	login *login.Handler
	log   *serverlog.Log
	// dir is empty for a server in memory.
	dir string
	// stopping is cancelled by the stop command, and by Close.
	stopping context.Context
	stop     context.CancelFunc
	clients  sync.WaitGroup

	// mu guards the game and the fields below.
	mu        sync.Mutex
	game      *game.Game
	commands  command.Dispatcher
	sockets   map[net.Conn]bool
	tickTimes [100]time.Duration
	closed    bool
}

// New returns a server in memory.
func New(config Config) (*Server, error) {
	data, version, err := chooseRelease(config.Version, config.Release)
	if err != nil {
		return nil, err
	}
	keys := map[string]string{
		"level-seed": strconv.FormatInt(config.Seed, 10), "view-distance": "4", "network-compression-threshold": "-1",
		"spawn-monsters": "false", "spawn-animals": "false",
	}
	maps.Copy(keys, config.Properties)
	var text strings.Builder
	for key, value := range keys {
		fmt.Fprintf(&text, "%s=%s\n", key, value)
	}
	file, err := properties.Parse("Config.Properties", []byte(text.String()))
	if err != nil {
		return nil, err
	}
	chosen, err := settings.Read(file)
	if err != nil {
		return nil, err
	}
	land, err := openTerrain(config.Terrain)
	if err != nil {
		return nil, err
	}
	return assemble(game.Config{
		Codec: proto.NewCodec(data), Version: version, Settings: chosen, Roster: &roster.Roster{}, Store: store.InMemory(),
		Log: serverlog.New(cmp.Or(config.Log, io.Discard)), Terrain: land,
	}, "", authlib.FromJavaOptions(config.JavaOptions, data.Protocol))
}

// openTerrain returns nil for generated land, which an empty dir stands for.
func openTerrain(dir string) (*terrain.World, error) {
	if dir == "" {
		return nil, nil
	}
	return terrain.Open(dir)
}

func chooseRelease(version string, given *gamedata.Release) (data *gamedata.Release, name string, err error) {
	if data = given; data == nil {
		data, err = gamedata.ByVersion(cmp.Or(version, gamedata.VersionOf(gamedata.NewestEmbedded)))
	}
	if err != nil {
		return nil, "", err
	}
	return data, cmp.Or(version, data.Version), nil
}

func assemble(config game.Config, dir string, sessions authlib.Service) (*Server, error) {
	s := &Server{log: config.Log, dir: dir, sockets: map[net.Conn]bool{}}
	s.stopping, s.stop = context.WithCancel(context.Background())
	chosen := config.Settings
	config.SecureChat = chosen.OnlineMode && chosen.EnforceSecureProfile && sessions.HasPublicKeys(s.stopping)
	config.RunCommand = func(p *game.Player, line string) { s.commands.Player(p, line) }
	var err error
	if s.game, err = game.New(config); err != nil {
		s.stop()
		return nil, err
	}
	s.commands = command.Dispatcher{Game: s.game, Process: process{s}}
	s.login = login.New(login.Config{
		Host: host{s}, Data: s.game.Data, Version: config.Version, Settings: chosen, Sessions: sessions, Log: s.log,
		SecureChat: config.SecureChat, CodeOfConduct: s.codeOfConduct(),
	})
	return s, nil
}

// Release returns the game data of the server's release.
func (s *Server) Release() *gamedata.Release { return s.game.Data }

// locked runs work with the game to itself, unless the server has closed.
func (s *Server) locked(work func()) (ran bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		work()
	}
	return !s.closed
}

// Dial returns the client's end of a connection in memory. Status, login,
// configuration and the first chunks need no Step.
func (s *Server) Dial() *pipe.Conn {
	client, server := pipe.New()
	s.admit(server, s.serve)
	return client
}

// Serve accepts players until the listener is closed.
func (s *Server) Serve(listener net.Listener) { s.accept(listener, s.serve) }

func (s *Server) accept(listener net.Listener, serve func(net.Conn)) {
	for {
		socket, err := listener.Accept()
		if err != nil {
			return
		}
		s.admit(socket, serve)
	}
}

// admit serves a socket on a goroutine that Close waits for.
func (s *Server) admit(socket net.Conn, serve func(net.Conn)) {
	if !s.locked(func() { s.sockets[socket] = true; s.clients.Add(1) }) {
		socket.Close()
		return
	}
	safe.Go("sandbox connection", func() {
		defer s.clients.Done()
		defer s.locked(func() { delete(s.sockets, socket) })
		defer socket.Close()
		serve(socket)
	})
}

func (s *Server) serve(socket net.Conn) {
	l := link.New(socket, s.game.Codec)
	defer l.Release()
	playing, err := s.login.Enter(s.stopping, l)
	for playing && err == nil {
		if err = s.login.Configure(l); err == nil && !s.locked(func() { err = s.game.Join(l) }) {
			err = shutdown()
		}
		playing = err == nil && l.Play()
	}
	if err == nil {
		return
	}
	end := link.Ending(err)
	if name := l.Profile.Name; name != "" {
		s.locked(func() {
			s.log.Info("%s (/%s) lost connection: %s", name, socket.RemoteAddr(), end.Reason.English)
			if end.Fault {
				s.game.RecordFault(game.Kick, name, end.Reason.English)
			}
		})
	}
	l.Close(end)
}

func shutdown() lang.Message {
	return lang.New("multiplayer.disconnect.server_shutdown", "Server closed")
}

// Step runs one tick. Every byte that was written to a connection from Dial
// before the call is handled in it, and its output has been written when it returns.
func (s *Server) Step() {
	s.awaitPipes()
	s.locked(func() {
		start := time.Now()
		s.game.Tick()
		s.tickTimes[s.game.Age%int64(len(s.tickTimes))] = time.Since(start)
	})
}

// Answer handles the packets that have arrived, without a tick; see game.Game.Answer.
func (s *Server) Answer() {
	s.awaitPipes()
	s.locked(s.game.Answer)
}

func (s *Server) awaitPipes() {
	var sockets []net.Conn
	s.locked(func() { sockets = slices.Collect(maps.Keys(s.sockets)) })
	for _, socket := range sockets {
		if end, inMemory := socket.(*pipe.Conn); inMemory {
			end.WaitIdle()
		}
	}
}

// Command runs a console line between ticks, after the packets that have
// arrived, and returns its replies. Players hear of its effects at once.
func (s *Server) Command(line string) []string { return s.dispatch(s.commands.Console, line) }

func (s *Server) dispatch(run func(string) []string, line string) (replies []string) {
	s.awaitPipes()
	s.locked(func() {
		s.game.Receive()
		replies = run(line)
		s.game.Publish()
	})
	return replies
}

// Close disconnects everyone, saves the world and waits for the connections to end.
func (s *Server) Close() {
	s.stop()
	s.mu.Lock()
	if !s.closed {
		s.closed = true
		s.shutDown()
	}
	sockets := slices.Collect(maps.Keys(s.sockets))
	s.mu.Unlock()
	// Writers get a moment to deliver the reason.
	defer time.AfterFunc(time.Second, func() {
		for _, socket := range sockets {
			socket.Close()
		}
	}).Stop()
	s.clients.Wait()
}

func (s *Server) shutDown() {
	s.log.Info("Stopping server")
	s.log.Info("Saving players")
	for _, p := range slices.Clone(s.game.Players) {
		p.Disconnect(shutdown())
	}
	s.log.Info("Saving worlds")
	for _, level := range s.game.Levels {
		s.log.Info("Saving chunks for level 'ServerLevel[%s]'/minecraft:%s", s.game.Settings.LevelName, level.Name)
	}
	if err := s.game.Save(true); err != nil {
		s.log.Error("Failed to save the world: %v", err)
	} else {
		s.log.Info("ThreadedAnvilChunkStorage: All dimensions are saved")
	}
	for socket := range s.sockets {
		_ = socket.SetReadDeadline(time.Now())
	}
}

// host is the server as package login sees it.
type host struct{ *Server }

func (h host) Online() (profiles []proto.Profile) {
	h.locked(func() {
		for _, p := range h.game.Players {
			profiles = append(profiles, proto.Profile{UUID: p.UUID, Name: p.Name})
		}
	})
	return profiles
}

func (h host) Admit(profile proto.Profile) (err error) {
	if !h.locked(func() { err = h.game.Admit(profile) }) {
		return shutdown()
	}
	return err
}
