// Package game is the sandbox's world and everything in it. It judges what
// bots do, so its checks follow vanilla's server, with Paper's limits on top.
// It has no clock and no goroutines: its owner calls Tick, and serialises all
// access to a Game and to whatever is reached through it.
package game

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/light"
	"github.com/mcsteward/mcsteward/sandbox/roster"
	"github.com/mcsteward/mcsteward/sandbox/serverlog"
	"github.com/mcsteward/mcsteward/sandbox/settings"
	"github.com/mcsteward/mcsteward/sandbox/store"
	"github.com/mcsteward/mcsteward/sandbox/terrain"
)

// TicksPerSecond is the game's rate.
const TicksPerSecond = 20

const autosaveTicks = 6000

// The first protocols in which a rule differs from the release before.
const (
	protocolWideAttackSlack = 768
	protocolEquipmentTag    = 770
	protocolWholeBlockFalls = 770
	protocolSplitSpam       = 776
	protocolSystemChatLabel = 777
)

// Config is what a game is made from.
type Config struct {
	Codec *proto.Codec
	// Version is the release's name, as in "1.21.7".
	Version  string
	Settings settings.Settings
	Roster   *roster.Roster
	Store    *store.Store
	Log      *serverlog.Log
	// Terrain supplies the dimensions that it has. If it is nil, all are generated.
	Terrain *terrain.World
	// Regions saves the land in the game's region files. A world that was once saved so stays so.
	Regions bool
	// SecureChat refuses unsigned chat. Signatures are not verified.
	SecureChat bool
	// RunCommand runs a player's slash command.
	RunCommand func(*Player, string)
}

// Rules are the game rules that the sandbox has.
type Rules struct {
	AdvanceTime, SpawnMobs, KeepInventory, NaturalRegeneration bool
}

// Game is one running world.
type Game struct {
	Config
	Data *gamedata.Release
	// Levels are the overworld and the nether.
	Levels []*Level
	// Players are in the order in which they joined.
	Players []*Player
	Spawn   cube.Pos
	Rules   Rules
	// Age counts ticks since the world was made.
	Age      int64
	Autosave bool
	Faults   Faults
	// OnClick, if set, hears of each click on a block before it is handled.
	OnClick func(Click)
	Random  *rand.Rand

	tagged  *gamedata.Rules
	sky     sky
	light   *light.Meter
	lastID  int32
	packets []proto.Packet
	// gentleLand says that the world was made with worldgen.GentleHills.
	gentleLand bool
	// watcherSearches counts the calls of findWatchers.
	watcherSearches int
}

// New loads the world in the store, or makes one.
func New(config Config) (*Game, error) {
	data := config.Codec.Release()
	g := &Game{
		Config: config, Data: data, tagged: data.Rules(nil), light: light.NewMeter(data), Autosave: true,
		Rules: Rules{AdvanceTime: true, SpawnMobs: true, NaturalRegeneration: true},
	}
	saved, err := g.Store.Read(store.LevelFile)
	if err != nil {
		return nil, err
	}
	if saved.Exists() {
		g.restore(saved.Get("Data"))
	}
	g.Random = rand.New(rand.NewPCG(uint64(g.Settings.Seed), uint64(g.Age)))
	if err = g.addLevels(!saved.Exists()); err == nil && !saved.Exists() {
		err = g.Save(true)
	}
	return g, err
}

// Overworld returns the dimension that holds the world's spawn.
func (g *Game) Overworld() *Level { return g.Levels[0] }

// Level returns a dimension by its name without namespace, or nil.
func (g *Game) Level(name string) *Level {
	return first(g.Levels, func(l *Level) bool { return l.Name == name })
}

// Player returns the player of that name, in any letter case, or nil.
func (g *Game) Player(name string) *Player {
	return first(g.Players, func(p *Player) bool { return strings.EqualFold(p.Name, name) })
}

// PlayerByID returns the player with a UUID, or nil.
func (g *Game) PlayerByID(id uuid.UUID) *Player {
	return first(g.Players, func(p *Player) bool { return p.UUID == id })
}

func first[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return nil
}

// Tick handles what players have sent and advances the world. The order of the
// steps is the game's, since a client can see it in the order of the packets.
func (g *Game) Tick() {
	g.Receive()
	g.Age++
	g.tickSky()
	for _, l := range g.Levels {
		l.tick()
	}
	for _, p := range slices.Clone(g.Players) {
		p.tick()
	}
	g.streamChunks()
	if g.Age%autosaveTicks == 0 {
		if err := g.Save(g.Autosave); err != nil {
			g.Log.Error("Failed to save the world: %v", err)
		}
	}
	g.flush()
}

// Receive handles the packets that have arrived, player by player.
func (g *Game) Receive() {
	for _, p := range slices.Clone(g.Players) {
		p.receive()
	}
}

// Answer handles packets between ticks, and sends only their direct replies.
// What they changed is told in the next tick, as in the game.
func (g *Game) Answer() {
	g.Receive()
	g.flush()
}

// Publish tells the players at once what has changed between ticks.
func (g *Game) Publish() {
	for _, l := range g.Levels {
		l.announceBlocks()
	}
	for _, p := range g.Players {
		p.syncWindow()
		p.syncVitals()
	}
	g.flush()
}

func (g *Game) flush() {
	for _, p := range g.Players {
		p.link.Flush()
	}
}

// sendAll encodes a packet once for many players.
func (g *Game) sendAll(players []*Player, packet proto.Packet) {
	if len(players) == 0 {
		return
	}
	frames, err := players[0].link.Conn.Frame(packet)
	if err != nil {
		g.Log.Error("Error sending packet %T: %v", packet, err)
		return
	}
	for _, p := range players {
		p.link.Conn.WriteFrames(frames)
	}
}

func (g *Game) randomUUID() uuid.UUID {
	return uuid.NewMD5(uuid.Nil, binary.BigEndian.AppendUint64(nil, g.Random.Uint64()))
}

// between returns a random whole number from low to high.
func (g *Game) between(low, high int) int { return low + g.Random.IntN(high-low+1) }

// spread returns a random number within radius of zero.
func (g *Game) spread(radius float64) float64 { return (2*g.Random.Float64() - 1) * radius }

// stack returns so many of an item, or nothing if the release lacks it.
func (g *Game) stack(name string, count int) proto.Stack {
	if item := g.Data.Items.Named(name); item != nil && count > 0 {
		return proto.Stack{Item: item.ID, Count: count}
	}
	return proto.Stack{}
}

func (g *Game) enchantmentLevel(stack proto.Stack, name string) int {
	for _, e := range stack.Enchantments {
		if g.Data.Enchantments.Name(e.ID) == name {
			return e.Level
		}
	}
	return 0
}
