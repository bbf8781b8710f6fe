package game

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/link"
	"github.com/mcsteward/mcsteward/sandbox/menu"
)

// loadTimeout is how many ticks the server waits for PlayerLoaded.
const loadTimeout = 60

// Player is a connected client and its body.
type Player struct {
	*Entity
	Mode      proto.GameMode
	Inventory menu.Inventory
	Flying    bool
	hunger
	// Home is where the player respawns, if not at the world's spawn.
	Home *Home
	// watchedIn is the last of the game's watcherSearches that found the player watching already.
	watchedIn int

	link *link.Link
	// gone is set once the player has left; what it had sent is then dropped.
	gone         bool
	viewDistance int
	// loading is the ticks for which the client may still be loading the world.
	loading int

	pose                          physics.Pose
	sneaking, sprinting, swimming bool
	// charge is the ticks since the last swing or change of item.
	charge    int
	using     itemUse
	sleep     *sleep
	lastDeath *proto.GlobalPos
	// playTicks and deaths are statistics.
	playTicks, deaths int64
	// chatIndex counts the players' messages that it was sent, and unacknowledged the signed ones that it has not acknowledged.
	chatIndex, unacknowledged int

	chunks   chunkStream
	movement movement
	digging  digging
	limits   limits
	windows  windows
	// levels is its experience level, and editing the sign that it may write on.
	levels, sentLevels int
	editing            *cube.Pos
	// sequence is the highest block action that has yet to be acknowledged, or -1.
	sequence int
	lastSent lastSent

	portalStay portalStay
	// vehicle is what the player sits in, or nil.
	vehicle *Entity
}

// Home is a place to respawn.
type Home struct {
	proto.GlobalPos
	// Forced is set by a command; otherwise a bed must still be there.
	Forced bool
}

func (p *Player) send(packets ...proto.Packet) {
	if !p.gone {
		p.link.Send(packets...)
	}
}

// Inject sends packets that nothing in the game accounts for.
func (p *Player) Inject(packets ...proto.Packet) { p.send(packets...) }

// Creative reports whether the player has endless materials.
func (p *Player) Creative() bool { return p.Mode == proto.Creative }

func (p *Player) mayFly() bool { return p.Mode == proto.Creative || p.Mode == proto.Spectator }

func (p *Player) mayBuild() bool { return p.Mode == proto.Survival || p.Mode == proto.Creative }

// PermissionLevel returns the player's operator level, or 0.
func (p *Player) PermissionLevel() int {
	entry, _ := p.game.Roster.Operators.Find(p.UUID)
	return entry.Level
}

// AnnouncePermissions tells the client its operator level.
func (p *Player) AnnouncePermissions() {
	p.send(&proto.EntityEvent{Entity: p.ID, Status: proto.StatusOperatorLevel0 + byte(min(max(p.PermissionLevel(), 0), 4))})
}

// SetMode changes the game mode.
func (p *Player) SetMode(mode proto.GameMode) {
	p.Mode = mode
	p.Flying = mode == proto.Spectator || p.Flying && mode == proto.Creative
	p.send(p.abilities())
	p.game.sendAll(p.game.Players, &proto.PlayerInfoUpdate{Fields: proto.InfoGameMode, Players: []proto.PlayerInfo{p.info()}})
	p.send(&proto.GameEvent{Event: proto.ChangeGameMode, Value: float32(mode)})
}

func (p *Player) abilities() *proto.PlayerAbilities {
	return &proto.PlayerAbilities{
		Invulnerable: p.mayFly(), Flying: p.Flying, MayFly: p.mayFly(), InstantBuild: p.Creative(),
		FlyingSpeed: 0.05, WalkingSpeed: 0.1,
	}
}

func (p *Player) info() proto.PlayerInfo {
	return proto.PlayerInfo{Profile: p.link.Profile, GameMode: p.Mode, Listed: true}
}

// active reports whether the player's moves, digs, uses and attacks count.
func (p *Player) active() bool { return p.loading == 0 && p.Alive() }

// reaches applies the game's test of reach: from the eye to the box, with some slack.
func (p *Player) reaches(box cube.Box, survival, creative, slack float64) bool {
	if p.Creative() {
		survival = creative
	}
	return box.Distance(p.Eye()) < survival+slack
}

func (p *Player) tick() {
	if p.sequence >= 0 {
		p.send(&proto.BlockChangedAck{Sequence: p.sequence})
		p.sequence = -1
	}
	p.loading = max(p.loading-1, 0)
	p.playTicks++
	p.charge++
	p.tickRiding()
	if p.Alive() {
		p.choosePose()
		p.tickLife()
		p.tickPortal()
	}
	if p.Alive() && p.Mode != proto.Spectator {
		p.pickUpItems()
		p.tickHunger()
		p.tickMeal()
		p.tickDigging()
	}
	p.syncVitals()
	p.tickMovement()
	p.tickLimits()
}

// choosePose takes the pose that the player wants, or a lower one if that does not fit.
func (p *Player) choosePose() {
	view := p.Level.Around(p.Box())
	p.swimming = p.sprinting && !p.Flying && p.inWater(view) && (p.swimming || physics.Submerged(view, p.Eye()))
	wanted := physics.Standing
	if p.swimming {
		wanted = physics.Prone
	} else if p.sneaking && !p.Flying {
		wanted = physics.Crouching
	}
	for pose := wanted; pose <= physics.Prone; pose++ {
		if p.Mode == proto.Spectator || !p.mover().Blocked(view, pose.Box(p.Pos).Grow(-1e-7)) {
			p.pose = pose
			return
		}
	}
}
