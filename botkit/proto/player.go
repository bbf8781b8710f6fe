package proto

import (
	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// GameMode is numbered as on the wire.
type GameMode int

// The game modes.
const (
	Survival GameMode = iota
	Creative
	Adventure
	Spectator
)

func (m GameMode) String() string {
	if m < Survival || m > Spectator {
		return "unknown"
	}
	return [...]string{"survival", "creative", "adventure", "spectator"}[m]
}

// GlobalPos is a block in a named dimension.
type GlobalPos struct {
	Dimension string
	Pos       cube.Pos
}

func (w *wire) globalPos(p *GlobalPos) {
	w.identifier(&p.Dimension)
	w.pos(&p.Pos)
}

// SpawnInfo describes the world that a player enters.
type SpawnInfo struct {
	// DimensionType is an id in the registry dimension_type.
	DimensionType int
	Dimension     string
	HashedSeed    int64
	GameMode      GameMode
	Flat          bool
	LastDeath     *GlobalPos
	// SeaLevel is zero before 1.21.2.
	SeaLevel int
}

func (w *wire) spawnInfo(s *SpawnInfo) {
	w.varInt(&s.DimensionType)
	w.identifier(&s.Dimension)
	w.int64(&s.HashedSeed)
	if w.protocol >= v26_3 {
		varInt(w, &s.GameMode)
		w.number(0) // no previous mode
	} else {
		w.int8((*int)(&s.GameMode))
		w.int8(new(-1))
	}
	w.flag(false) // debug world
	w.bool(&s.Flat)
	optional(w, &s.LastDeath, (*wire).globalPos)
	w.number(0) // portal cooldown
	if w.protocol >= v1_21_2 {
		w.varInt(&s.SeaLevel)
	}
}

// Login is the server's first packet in play.
type Login struct {
	Entity     int32
	Hardcore   bool
	Dimensions []string
	MaxPlayers int
	// The distances are in chunks.
	ViewDistance, SimulationDistance int
	// LimitedCrafting allows only the recipes that the player has unlocked.
	LimitedCrafting bool
	SpawnInfo
	// OnlineMode is false before 26.2, whatever the server's mode.
	OnlineMode bool
	// EnforcesSecureChat says that unsigned chat is refused.
	EnforcesSecureChat bool
}

func (p *Login) layout(w *wire) {
	w.int32(&p.Entity)
	w.bool(&p.Hardcore)
	list(w, &p.Dimensions, (*wire).identifier)
	w.varInt(&p.MaxPlayers)
	w.varInt(&p.ViewDistance)
	w.varInt(&p.SimulationDistance)
	w.flag(false) // reduced debug information
	w.flag(true)  // death screen
	w.bool(&p.LimitedCrafting)
	w.spawnInfo(&p.SpawnInfo)
	if w.protocol >= v26_2 {
		w.bool(&p.OnlineMode)
	}
	w.bool(&p.EnforcesSecureChat)
}

// Respawn follows a death or a change of dimension.
type Respawn struct {
	SpawnInfo
	KeepAttributes, KeepEntityData bool
}

func (p *Respawn) layout(w *wire) {
	w.spawnInfo(&p.SpawnInfo)
	w.bits(&p.KeepAttributes, &p.KeepEntityData)
}

// PlayerLoaded tells the server, after Login and each Respawn, that the world has arrived.
type PlayerLoaded struct{ empty }

// PlayerAbilities says what the game mode allows.
type PlayerAbilities struct {
	Invulnerable, Flying, MayFly, InstantBuild bool
	FlyingSpeed, WalkingSpeed                  float32
}

func (p *PlayerAbilities) layout(w *wire) {
	w.bits(&p.Invulnerable, &p.Flying, &p.MayFly, &p.InstantBuild)
	w.float32(&p.FlyingSpeed)
	w.float32(&p.WalkingSpeed)
	w.finite(float64(p.FlyingSpeed))
}

// SetFlying is the client's player_abilities: it has begun or stopped flying.
type SetFlying struct{ Flying bool }

func (p *SetFlying) layout(w *wire) { w.bits(new(bool), &p.Flying) }

// SetHealth gives the player's own health and hunger; no health means death.
type SetHealth struct {
	Health     float32
	Food       int
	Saturation float32
}

func (p *SetHealth) layout(w *wire) {
	w.float32(&p.Health)
	w.varInt(&p.Food)
	w.float32(&p.Saturation)
}

// SetExperience gives the player's experience; Progress runs from 0 to 1.
type SetExperience struct {
	Progress     float32
	Level, Total int
}

func (p *SetExperience) layout(w *wire) {
	w.float32(&p.Progress)
	w.varInt(&p.Level)
	w.varInt(&p.Total)
}

// PlayerCombatKill tells a player how it died.
type PlayerCombatKill struct {
	Entity  int32
	Message Text
}

func (p *PlayerCombatKill) layout(w *wire) {
	w.entity(&p.Entity)
	w.text(&p.Message)
}

// Request is what a ClientCommand asks for.
type Request int

// The requests.
const (
	RequestRespawn Request = iota
	// RequestStats is answered with AwardStats, after every earlier packet has been handled.
	RequestStats
	RequestGameRules
)

// ClientCommand is a request from the client.
type ClientCommand struct{ Request Request }

func (p *ClientCommand) layout(w *wire) { enum(w, &p.Request, RequestGameRules) }

// Stat is a counter; Type says which registry ID belongs to.
type Stat struct{ Type, ID, Value int }

// AwardStats holds the statistics that changed since the last one.
type AwardStats struct{ Stats []Stat }

func (p *AwardStats) layout(w *wire) {
	list(w, &p.Stats, func(w *wire, s *Stat) {
		w.varInt(&s.Type)
		w.varInt(&s.ID)
		w.varInt(&s.Value)
	})
}

// InfoFields says which fields a PlayerInfoUpdate carries.
type InfoFields byte

// The fields. InfoProfile adds the player to the list.
const (
	InfoProfile InfoFields = 1 << iota
	infoChatSession
	InfoGameMode
	InfoListed
	InfoLatency
	InfoDisplayName
	infoListOrder
	infoHat
)

// PlayerInfo is an entry of the player list. Its UUID is always set.
type PlayerInfo struct {
	Profile
	GameMode GameMode
	Listed   bool
	// Latency is in milliseconds.
	Latency     int
	DisplayName Text
}

// PlayerInfoUpdate adds or changes entries of the player list.
type PlayerInfoUpdate struct {
	Fields  InfoFields
	Players []PlayerInfo
}

func (p *PlayerInfoUpdate) layout(w *wire) {
	w.byte((*byte)(&p.Fields))
	list(w, &p.Players, p.Fields.layout)
}

func (f InfoFields) layout(w *wire, info *PlayerInfo) {
	w.uuid(&info.UUID)
	if f&InfoProfile != 0 {
		w.namedProperties(&info.Name)
	}
	if f&infoChatSession != 0 && w.flag(false) {
		w.padding(16 + 8) // id and expiry
		skipBytes(w)      // key
		skipBytes(w)      // Mojang's signature
	}
	if f&InfoGameMode != 0 {
		varInt(w, &info.GameMode)
	}
	if f&InfoListed != 0 {
		w.bool(&info.Listed)
	}
	if f&InfoLatency != 0 {
		w.varInt(&info.Latency)
	}
	if f&InfoDisplayName != 0 {
		w.optionalText(&info.DisplayName)
	}
	if f&infoListOrder != 0 && w.protocol >= v1_21_2 {
		w.number(0)
	}
	if f&infoHat != 0 && w.protocol >= v1_21_4 {
		w.flag(true)
	}
}

// PlayerInfoRemove takes players off the player list.
type PlayerInfoRemove struct{ UUIDs []uuid.UUID }

func (p *PlayerInfoRemove) layout(w *wire) { list(w, &p.UUIDs, (*wire).uuid) }
