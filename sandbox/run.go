package sandbox

import (
	"bufio"
	"context"
	"io"
	"net"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/sandbox/authlib"
	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/roster"
	"github.com/mcsteward/mcsteward/sandbox/serverlog"
	"github.com/mcsteward/mcsteward/sandbox/settings"
	"github.com/mcsteward/mcsteward/sandbox/store"
)

const (
	tickLength = time.Second / game.TicksPerSecond
	// maxLag is how far behind the server may fall before it gives up on the missed ticks.
	maxLag = 2 * time.Second
	// maxConsoleLine is in bytes; a longer line is cut.
	maxConsoleLine = 1 << 20
	mainThread     = "ServerMain"
)

// Options describes a server that runs in a folder.
type Options struct {
	Dir string
	// Version, Release, Terrain and JavaOptions are as in Config.
	Version     string
	Release     *gamedata.Release
	Terrain     string
	JavaOptions string
	// Regions saves the land in the game's region files.
	Regions bool
	// Input is the console. Its reader is abandoned, not stopped, when Run returns.
	Input  io.Reader
	Output io.Writer
}

// Run serves until the stop command or the end of ctx, and saves the world. As
// with a real server, a busy port or a locked world is logged and is no error.
func Run(ctx context.Context, options Options) error {
	started := time.Now()
	data, version, err := chooseRelease(options.Version, options.Release)
	if err != nil {
		return err
	}
	land, err := checkFolders(options.Dir, options.Terrain)
	if err != nil {
		return err
	}
	chosen, err := loadSettings(options.Dir)
	if err != nil {
		return err
	}
	log, err := serverlog.Open(options.Output, filepath.Join(options.Dir, "logs"))
	if err != nil {
		return err
	}
	defer log.Close()
	sessions := authlib.FromJavaOptions(options.JavaOptions, data.Protocol)
	log.Print(mainThread, "INFO", sessions.Notice)
	config := game.Config{Codec: proto.NewCodec(data), Version: version, Settings: chosen, Log: log, Terrain: land, Regions: options.Regions}
	if config.Store, err = store.Open(worldFolder(options.Dir, chosen.LevelName), data.Protocol); err == nil {
		defer config.Store.Close()
		err = options.serve(ctx, config, sessions, started)
	}
	if err != nil {
		log.Print(mainThread, "ERROR", "Failed to start the minecraft server\n"+err.Error())
	}
	return nil
}

func (o Options) serve(ctx context.Context, config game.Config, sessions authlib.Service, started time.Time) (err error) {
	log, chosen := config.Log, config.Settings
	log.Info("Starting minecraft server version %s", config.Version)
	log.Info("This is mcsteward's sandbox, a practice server. It is not Minecraft.")
	log.Info("Loading properties")
	log.Info("Default game type: %s", strings.ToUpper(settings.GameModes()[chosen.GameMode]))
	listener := bind(log, chosen)
	if listener == nil {
		return nil
	}
	defer listener.Close()
	if config.Roster, err = roster.Open(o.Dir); err != nil {
		log.Warn("Failed to load a list of players: %v", err)
	}
	log.Info("Preparing level %q", chosen.LevelName)
	if config.Terrain != nil {
		log.Info("Taking the terrain from %s, which is only read", config.Terrain.Dir)
	}
	s, err := assemble(config, o.Dir, sessions)
	if err != nil {
		return err
	}
	defer s.Close()
	defer context.AfterFunc(ctx, s.stop)()
	safe.Go("sandbox listener", func() { s.Serve(listener) })
	if remote := s.startRCON(); remote != nil {
		defer remote.Close()
	}
	log.Info(`Done (%.3fs)! For help, type "help"`, time.Since(started).Seconds())
	safe.Go("sandbox console", func() { s.readConsole(o.Input) })
	if err := safe.Call("sandbox tick", s.runTicks); err != nil {
		log.Error("Encountered an unexpected exception\n%v", err)
	}
	return nil
}

// bind returns nil, after saying why, if the game's port cannot be had.
func bind(log *serverlog.Log, chosen settings.Settings) net.Listener {
	address := net.JoinHostPort(chosen.IP, strconv.Itoa(chosen.Port))
	listener, err := net.Listen("tcp", address)
	if err == nil {
		address = listener.Addr().String()
	}
	log.Info("Starting Minecraft server on %s", address)
	if err != nil {
		log.Warn("**** FAILED TO BIND TO PORT!")
		log.Warn("The exception was: %v", err)
		log.Warn("Perhaps a server is already running on that port?")
		log.Info("Stopping server")
		return nil
	}
	if !chosen.OnlineMode {
		log.Warn("**** SERVER IS RUNNING IN OFFLINE/INSECURE MODE!")
	}
	return listener
}

// runTicks ticks twenty times a second, catching up after a short delay as the game does.
func (s *Server) runTicks() error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for due := time.Now(); ; timer.Reset(time.Until(due)) {
		select {
		case <-s.stopping.Done():
			return nil
		case <-timer.C:
		}
		if lag := time.Since(due); lag > maxLag {
			s.log.Warn("Can't keep up! Is the server overloaded? Running %dms or %d ticks behind", lag.Milliseconds(), lag/tickLength)
			due = time.Now()
		}
		s.Step()
		due = due.Add(tickLength)
	}
}

// readConsole runs lines until the input ends, after which the server goes on without a console.
func (s *Server) readConsole(input io.Reader) {
	reader := bufio.NewReader(input)
	var line []byte
	for s.stopping.Err() == nil {
		part, unfinished, err := reader.ReadLine()
		if err != nil {
			return
		}
		if line = append(line, part[:min(len(part), maxConsoleLine-len(line))]...); unfinished {
			continue
		}
		if err := safe.Call("sandbox command", func() error { s.Command(string(line)); return nil }); err != nil {
			s.log.Error("An unexpected error occurred trying to execute that command")
		}
		line = line[:0]
	}
}
