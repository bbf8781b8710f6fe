// Package bottest runs bots and the sandbox in lockstep, for tests. Both tick
// on the fake clock of a testing/synctest bubble, which moves only when all
// else is waiting: a search takes no game time, and ten game minutes take a
// fraction of a second.
package bottest

import (
	"context"
	"fmt"
	"maps"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog/bots"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/sandbox"
	"github.com/mcsteward/mcsteward/sandbox/pipe"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// Name is that of the bot that every rig starts with.
const Name = botkit.DefaultBotName

// longestTest is the game time after which a test counts as hung.
const longestTest = 24 * time.Hour

// Config describes a rig. The zero value is the newest embedded release, with generated hills.
type Config struct {
	// Version, Release, Seed and Properties are as in sandbox.Config.
	Version    string
	Release    *gamedata.Release
	Seed       int64
	Properties map[string]string
	// Terrain is the folder of a real world to take the land from.
	Terrain string
	// Flat makes the world flat.
	Flat  bool
	Hooks botkit.Hooks
	// Reflexes are as in botkit.Config.
	Reflexes []action.Reflex
	// Faulty lets the test pass although the server corrected or kicked a bot.
	Faulty bool
}

// Rig is a server with one bot on it. Its fields may be changed between calls.
type Rig struct {
	Server *sandbox.Server
	Fleet  *botkit.Fleet
	Bot    *botkit.Bot
	// Origin is the block in which the bot's feet began.
	Origin cube.Pos
	// Permissions are those of Do and Senses.
	Permissions action.Permissions
	// protected is read by the bots' own loops.
	protected atomic.Pointer[[]action.Area]
	// Profile is the caller of tools. It starts as a player.
	Profile *access.Profile

	t      *testing.T
	config Config
	tools  *dispatch.Dispatcher
	// running is the server that takes connections and ticks, or nil.
	running atomic.Pointer[sandbox.Server]
	// slowness is how many of the bot's ticks one of the server's takes.
	slowness atomic.Int64
	onTick   atomic.Pointer[func()]
}

// Run runs test in a bubble, with the bot in the world and at rest. Inside,
// use the t that test is given; t.Run and t.Parallel work only outside.
func Run(t *testing.T, config Config, test func(t *testing.T, r *Rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &Rig{t: t, config: config, Profile: &access.Profile{Name: "player", Preset: access.Player}}
		r.Protect()
		r.SlowServer(1)
		r.StartServer()
		r.Fleet = botkit.NewFleet(botkit.Config{
			Join: join.Options{Address: "sandbox:25565", Dial: r.Dial, Data: r.data}, MaxBots: 200, Hooks: config.Hooks, Reflexes: config.Reflexes,
			ProtectedAreas: func() []action.Area { return *r.protected.Load() },
		})
		r.tools = dispatch.New(dispatch.Config{Catalog: bots.Bots{Fleet: r.Fleet}.Tools()})
		ticking, stopTicking := context.WithCancel(context.Background())
		go r.tick(ticking)
		defer func() {
			r.Fleet.Close()
			stopTicking()
			r.StopServer()
		}()
		var err error
		r.Bot, err = r.Fleet.Spawn(t.Context(), r.Caller(), Name)
		testkit.Check(t, err)
		testkit.Check(t, r.Do(func(a *action.Actor) error { return a.Wait(5) }))
		r.Origin = r.Senses().Body.Pos.Pos()
		test(t, r)
	})
}

// tick steps the server midway between the bots' ticks.
func (r *Rig) tick(ctx context.Context) {
	began := time.Now()
	next := time.NewTimer(client.TickLength / 2)
	for skipped := int64(0); ; next.Reset(client.TickLength) {
		select {
		case <-ctx.Done():
			return
		case <-next.C:
		}
		server := r.running.Load()
		if skipped++; server != nil && skipped < r.slowness.Load() {
			server.Answer()
			continue
		}
		if skipped = 0; server != nil {
			server.Step()
		}
		if hook := r.onTick.Load(); hook != nil && *hook != nil {
			(*hook)()
		}
		if time.Since(began) > longestTest {
			panic(fmt.Sprintf("%s is still running after %v of game time", r.t.Name(), longestTest))
		}
	}
}

// Dial connects to the server, for a test that makes clients of its own.
func (r *Rig) Dial(context.Context, string) (net.Conn, error) {
	if server := r.running.Load(); server != nil {
		return server.Dial(), nil
	}
	near, far := pipe.New()
	return near, far.Close()
}

func (r *Rig) data(_ context.Context, protocol int) (*gamedata.Release, error) {
	if r.config.Release != nil {
		return r.config.Release, nil
	}
	return gamedata.ByProtocol(protocol)
}

// StartServer starts a new server, with a new world from the same seed or terrain.
func (r *Rig) StartServer() {
	r.t.Helper()
	keys := map[string]string{"max-players": "200"}
	if r.config.Flat {
		keys["level-type"] = "minecraft:flat"
	}
	maps.Copy(keys, r.config.Properties)
	server, err := sandbox.New(sandbox.Config{
		Version: r.config.Version, Release: r.config.Release, Seed: r.config.Seed, Terrain: r.config.Terrain, Properties: keys,
	})
	testkit.Check(r.t, err)
	r.Server = server
	r.running.Store(server)
}

// StopServer stops the server. Until StartServer, its port accepts connections and closes them.
func (r *Rig) StopServer() {
	if server := r.running.Swap(nil); server != nil {
		server.Close()
		if faults := server.Faults(); len(faults) > 0 && !r.config.Faulty {
			r.t.Errorf("the server corrected or kicked a bot: %+v", faults)
		}
	}
}

// SlowServer makes each of the server's ticks take so many of the bots'. In
// between it answers packets, so that a reply can come well before its effects.
func (r *Rig) SlowServer(times int) { r.slowness.Store(int64(times)) }

// EachTick has hook called after each of the server's ticks, on another goroutine. Nil ends that.
func (r *Rig) EachTick(hook func()) { r.onTick.Store(&hook) }

// Step lets so many ticks pass.
func (r *Rig) Step(ticks int) {
	time.Sleep(time.Duration(ticks) * client.TickLength)
	synctest.Wait()
}

// Until steps until holds is true, and fails the test after maxTicks.
func (r *Rig) Until(maxTicks int, what string, holds func() bool) {
	r.t.Helper()
	for ticks := 0; !holds(); ticks++ {
		if ticks == maxTicks {
			r.t.Fatalf("waited %d ticks for %s", maxTicks, what)
		}
		r.Step(1)
	}
}

// At returns the block at an offset from Origin.
func (r *Rig) At(dx, dy, dz int) cube.Pos { return r.Origin.Offset(dx, dy, dz) }

// Command runs a console line, in which each cube.Pos is written as "x y z",
// and waits for the bots to hear of it. It fails the test on a syntax error.
func (r *Rig) Command(format string, values ...any) string {
	r.t.Helper()
	for i, value := range values {
		if pos, ok := value.(cube.Pos); ok {
			values[i] = fmt.Sprintf("%d %d %d", pos.X, pos.Y, pos.Z)
		}
	}
	line := fmt.Sprintf(format, values...)
	replies := strings.Join(r.Server.Command(line), "\n")
	if strings.Contains(replies, "<--[HERE]") {
		r.t.Fatalf("%s: %s", line, replies)
	}
	synctest.Wait()
	return replies
}

// Inject has the server send the bot packets about what the sandbox lacks, and steps until they have arrived.
func (r *Rig) Inject(packets ...proto.Packet) {
	r.t.Helper()
	if !r.Server.Inject(Name, packets...) {
		r.t.Fatal("the bot is not online")
	}
	r.Step(2)
}

// Player returns the bot as the server knows it.
func (r *Rig) Player() *sandbox.Player { return r.Server.Player(Name) }

// Protect replaces the protected areas, for tools, reflexes, Do and Senses alike.
func (r *Rig) Protect(areas ...action.Area) {
	r.Permissions.ProtectedAreas = areas
	r.protected.Store(&areas)
}

// Caller is the library's caller, with the rig's Permissions. Its jobs are Profile's.
func (r *Rig) Caller() botkit.Caller {
	return botkit.Caller{Name: r.Profile.Name, Permissions: r.Permissions}
}

// Do runs an action on the bot, while the clock runs.
func (r *Rig) Do(run func(*action.Actor) error) error {
	_, err := r.Bot.Do(r.t.Context(), r.Caller(), run)
	return err
}

// Senses returns what the bot knows.
func (r *Rig) Senses() action.Senses {
	r.t.Helper()
	senses, err := r.Bot.Survey(r.t.Context(), r.Caller())
	testkit.Check(r.t, err)
	return senses
}
