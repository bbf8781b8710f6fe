package game

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/link"
	"github.com/mcsteward/mcsteward/sandbox/roster"
)

// Admit returns the message that refuses a player, or nil. A player who is in
// the game under the same UUID is disconnected.
func (g *Game) Admit(profile proto.Profile) error {
	g.Receive() // A player who has disconnected must not count towards the limit.
	defer g.flush()
	operator, _ := g.Roster.Operators.Find(profile.UUID)
	bypasses := operator.BypassesPlayerLimit != nil && *operator.BypassesPlayerLimit
	switch ban, banned := g.Roster.Bans.Find(profile.UUID); {
	case banned && !ban.Expired():
		return lang.New("multiplayer.disconnect.banned.reason", "You are banned from this server.\nReason: %s", ban.Reason)
	case !g.whitelisted(profile.UUID):
		return notWhitelisted()
	case len(g.Players) >= g.Settings.MaxPlayers && !bypasses:
		return lang.New("multiplayer.disconnect.server_full", "The server is full!")
	}
	if earlier := g.PlayerByID(profile.UUID); earlier != nil {
		earlier.Disconnect(lang.New("multiplayer.disconnect.duplicate_login", "You logged in from another location"))
	}
	return nil
}

func (g *Game) whitelisted(id uuid.UUID) bool {
	return !g.Settings.Whitelist || g.Roster.Whitelist.Has(id) || g.Roster.Operators.Has(id)
}

func notWhitelisted() lang.Message {
	return lang.New("multiplayer.disconnect.not_whitelisted", "You are not white-listed on this server!")
}

// EnforceWhitelist disconnects those who are not on it, if the settings say to.
func (g *Game) EnforceWhitelist() {
	for _, p := range slices.Clone(g.Players) {
		if g.Settings.EnforceWhitelist && !g.whitelisted(p.UUID) {
			p.Disconnect(notWhitelisted())
		}
	}
}

// Join puts a client that has finished configuration into the world.
func (g *Game) Join(l *link.Link) error {
	if err := g.Admit(l.Profile); err != nil {
		return err
	}
	p := g.newPlayer(l)
	if err := p.restore(); err != nil {
		g.Log.Error("Couldn't place player in world: %v", err)
		return lang.New("multiplayer.disconnect.invalid_player_data", "Invalid player data")
	}
	known := roster.Entry{ID: p.UUID, Name: p.Name, ExpiresOn: roster.Date(time.Now().AddDate(0, 1, 0))}
	if err := g.Roster.Cache.Put(known); err != nil {
		g.Log.Warn("Failed to save the user cache: %v", err)
	}
	g.Log.Info("%s[/%s] logged in with entity id %d at (%s, %s, %s)",
		p.Name, l.Conn.Socket().RemoteAddr(), p.ID, lang.Double(p.Pos.X), lang.Double(p.Pos.Y), lang.Double(p.Pos.Z))
	p.send(&proto.Login{
		Entity: p.ID, Dimensions: []string{g.Levels[0].Name, g.Levels[1].Name}, MaxPlayers: g.Settings.MaxPlayers,
		ViewDistance: g.Settings.ViewDistance, SimulationDistance: g.Settings.ViewDistance, SpawnInfo: p.spawnInfo(p.Level),
		OnlineMode: g.Settings.OnlineMode, EnforcesSecureChat: g.SecureChat,
	}, p.abilities(), &proto.SetHeldSlot{Slot: p.Inventory.Held})
	g.Broadcast(lang.New("multiplayer.player.joined", "%s joined the game", p.Name))
	g.list(p)
	p.awaitLoad()
	p.enter(p.Level)
	g.flush()
	return nil
}

func (g *Game) newPlayer(l *link.Link) *Player {
	p := &Player{
		Entity: g.newEntity(g.Data.Entities.Named("player"), g.Overworld().standingPlace(g.Spawn)),
		Mode:   proto.GameMode(g.Settings.GameMode), hunger: newHunger(),
		link: l, viewDistance: l.ViewDistance, sequence: -1, chunks: chunkStream{rate: firstChunkRate},
	}
	p.Player, p.UUID, p.Name, p.Level = p, l.Profile.UUID, l.Profile.Name, g.Overworld()
	p.Flying = p.Mode == proto.Spectator
	p.initWindows()
	return p
}

// list adds a player to the game's list, and to each client's.
func (g *Game) list(p *Player) {
	const fields = proto.InfoProfile | proto.InfoGameMode | proto.InfoListed | proto.InfoLatency | proto.InfoDisplayName
	others := &proto.PlayerInfoUpdate{Fields: fields}
	for _, other := range g.Players {
		others.Players = append(others.Players, other.info())
	}
	p.send(others)
	g.Players = append(g.Players, p)
	g.sendAll(g.Players, &proto.PlayerInfoUpdate{Fields: fields, Players: []proto.PlayerInfo{p.info()}})
}

func (p *Player) awaitLoad() {
	if p.game.Codec.Traits().PlayerLoaded {
		p.loading = loadTimeout
	}
}

func (p *Player) spawnInfo(l *Level) proto.SpawnInfo {
	return proto.SpawnInfo{
		DimensionType: l.Type, Dimension: l.Name, GameMode: p.Mode, Flat: p.game.Settings.Flat && !l.Ultrawarm && p.game.Terrain == nil,
		LastDeath: p.lastDeath, SeaLevel: l.SeaLevel, HashedSeed: hashSeed(p.game.Settings.Seed),
	}
}

// hashSeed is what the game sends in place of the seed.
func hashSeed(seed int64) int64 {
	sum := sha256.Sum256(binary.LittleEndian.AppendUint64(nil, uint64(seed)))
	return int64(binary.LittleEndian.Uint64(sum[:]))
}

// enter tells a client that has no world yet about its level and its body.
func (p *Player) enter(l *Level) {
	g := p.game
	p.chunks.sent, p.chunks.distance, p.digging, p.lastSent = map[cube.ColumnPos]bool{}, 0, digging{}, lastSent{}
	l.add(p.Entity)
	p.send(&proto.ChangeDifficulty{Difficulty: g.Settings.Difficulty})
	p.AnnouncePermissions()
	p.teleport(p.Pos, p.Rotation)
	p.send(l.WorldBorder().packet(), g.timePacket(), g.spawnPacket())
	if g.sky.weather != Clear && !l.Ultrawarm {
		p.send(g.weatherPackets()...)
	}
	p.send(&proto.GameEvent{Event: proto.ChunksLoadStart}, p.metadata())
	for _, effect := range p.Effects {
		p.send(p.effectPacket(effect))
	}
	p.sendWindow()
	p.syncVitals()
	p.sendChunks(new(firstChunkRate))
}

func (g *Game) spawnPacket() *proto.SetDefaultSpawnPosition {
	return &proto.SetDefaultSpawnPosition{GlobalPos: proto.GlobalPos{Dimension: g.Overworld().Name, Pos: g.Spawn}}
}

// SetSpawn moves the world's spawn.
func (g *Game) SetSpawn(pos cube.Pos) {
	g.Spawn = pos
	g.sendAll(g.Players, g.spawnPacket())
}

// standingPlace returns the nearest place above or below pos where a player can stand.
func (l *Level) standingPlace(pos cube.Pos) cube.Vec {
	view := l.Around(pos.Box())
	for l.Holds(pos) && !l.fits(pos) {
		pos.Y++
	}
	for l.Holds(pos.Side(cube.Down)) && l.flags(view, pos.Side(cube.Down)).Has(gamedata.IsAir) {
		pos.Y--
	}
	return pos.Floor()
}

// fits reports whether a standing player has room at pos.
func (l *Level) fits(pos cube.Pos) bool {
	box := physics.Standing.Box(pos.Floor())
	return !physics.Mover{Box: box}.Blocked(l.Around(box), box)
}

// travel is a teleport by command.
func (p *Player) travel(to *Level, pos cube.Vec, rotation cube.Rotation) {
	p.wake()
	if p.fallen = 0; to == p.Level {
		p.teleport(pos, rotation)
		p.OnGround = true
		return
	}
	p.closeWindow()
	p.remove()
	p.Pos, p.Rotation = pos, rotation
	p.send(&proto.Respawn{SpawnInfo: p.spawnInfo(to), KeepAttributes: true, KeepEntityData: true},
		p.abilities(), &proto.SetHeldSlot{Slot: p.Inventory.Held})
	p.enter(to)
}

func (p *Player) respawn() {
	if p.Alive() {
		return
	}
	p.remove()
	level, pos := p.respawnPlace()
	p.Placement, p.life, p.hunger = proto.Placement{Pos: pos}, newLife(p.Kind), newHunger()
	p.pose, p.sneaking, p.sprinting = physics.Standing, false, false
	// The game makes a new player, and says nothing of the hotbar slot that it starts with.
	if p.Flying = p.Mode == proto.Spectator; !p.game.Rules.KeepInventory {
		p.Inventory.Held = 0
	}
	p.send(p.abilities(), &proto.Respawn{SpawnInfo: p.spawnInfo(level)})
	p.awaitLoad()
	p.enter(level)
}

func (p *Player) respawnPlace() (*Level, cube.Vec) {
	g := p.game
	if home := p.Home; home != nil {
		level := g.Level(home.Dimension)
		if level != nil && home.Forced {
			return level, level.standingPlace(home.Pos)
		}
		if level != nil && level.Block(home.Pos).Is("*_bed") {
			return level, level.besideBed(home.Pos)
		}
		p.Home = nil
		p.send(&proto.GameEvent{Event: proto.NoRespawnBlock})
	}
	return g.Overworld(), g.Overworld().standingPlace(g.Spawn)
}

// Disconnect ends the player's connection for a reason that is not the client's fault.
func (p *Player) Disconnect(reason lang.Message) { p.drop(link.End{Reason: reason}) }

// kick is Disconnect for a broken rule. detail says more than the game does, for tests.
func (p *Player) kick(reason lang.Message, detail string) {
	if !p.gone {
		p.game.RecordFault(Kick, p.Name, fmt.Sprintf("%s (%s)", reason.English, detail))
		p.Disconnect(reason)
	}
}

func (p *Player) drop(end link.End) {
	if p.gone {
		return
	}
	if end.Fault {
		p.game.RecordFault(Kick, p.Name, end.Reason.English)
	}
	p.link.Close(end)
	p.game.Log.Info("%s lost connection: %s", p.Name, end.Reason.English)
	p.leave()
}

// Reconfigure sends the client back to configuration, after which it joins again.
func (p *Player) Reconfigure() {
	p.leave()
	p.link.Reconfigure()
}

// Transfer asks the client to move to another server.
func (p *Player) Transfer(host string, port int) { p.send(&proto.Transfer{Host: host, Port: port}) }

func (p *Player) leave() {
	g := p.game
	p.gone, g.Players = true, without(g.Players, p)
	p.wake()
	p.closeWindow()
	p.remove()
	g.Broadcast(lang.New("multiplayer.player.left", "%s left the game", p.Name))
	g.sendAll(g.Players, &proto.PlayerInfoRemove{UUIDs: []uuid.UUID{p.UUID}})
	if err := p.save(); err != nil {
		g.Log.Warn("Failed to save player data for %s: %v", p.Name, err)
	}
}
