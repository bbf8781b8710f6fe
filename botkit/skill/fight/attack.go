// Package fight attacks an entity, and defends a bot against monsters.
package fight

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

const (
	// immuneTicks is how long a creature takes no harm from further blows.
	immuneTicks = 10
	// maxMisses ends a fight in which blow after blow does nothing.
	maxMisses = 5
	// fightTicks bounds a fight, unless the caller does.
	fightTicks = 2 * 60 * 20
	// searchTicks is how long a sight-only caller looks for a target that it has lost.
	searchTicks = 100
	// WoundedHealth is where a bot stops fighting and runs.
	WoundedHealth = 6
)

// AttackOptions tunes Attack.
type AttackOptions struct {
	// Hits ends the fight after so many blows have landed. Zero fights to the kill.
	Hits int
	// MaxTicks bounds the fight. Zero means two minutes.
	MaxTicks int
	// Loot picks up what the target leaves, unless it is a player.
	Loot bool
}

// Fought is the outcome of a fight, as the server confirmed it.
type Fought struct {
	Target action.Sighting `json:"target"`
	Hits   int             `json:"hits"`
	Killed bool            `json:"killed"`
	// Left says why some of the loot is still on the ground.
	Left string `json:"left,omitempty"`
}

func (f Fought) String() string {
	if f.Left != "" {
		return fmt.Sprintf("Killed %s at %v, but %s.", f.Target.Label(), f.Target.Pos(), f.Left)
	}
	if f.Killed {
		return fmt.Sprintf("Killed %s at %v; hits landed: %d.", f.Target.Label(), f.Target.Pos(), f.Hits)
	}
	return fmt.Sprintf("%s at %v is still alive; hits landed: %d.", f.Target.Label(), f.Target.Pos(), f.Hits)
}

// Attack goes after an entity and strikes it with the best weapon, each time at
// full strength. Against a monster it also uses a bow and a shield, if the bot has them.
func Attack(a *action.Actor, id int32, options AttackOptions) (Fought, error) {
	target, known := a.Entity(id)
	if !known || !a.Sees(target) {
		return Fought{}, fmt.Errorf("entity #%d is not in view", id)
	}
	if options.MaxTicks == 0 {
		options.MaxTicks = fightTicks
	}
	f := &fight{Actor: a, deadline: a.Now + int64(options.MaxTicks)}
	f.aimAt(target)
	before := a.Frozen()
	defer a.Fight(id)()
	err := f.run(options)
	f.lowerShield()
	fought := Fought{Target: a.Sight(f.target), Hits: f.hits(), Killed: f.target.Dead && (f.target.JustStruck || f.endedByBlow())}
	if err == nil && f.target.Dead && !fought.Killed {
		err = fmt.Errorf("%s died at %v, but not by the bot's blow", fought.Target.Label(), fought.Target.Pos())
	}
	if err == nil && fought.Killed && options.Loot && target.Type.Category != gamedata.Player {
		fought.Left, err = f.loot(before)
	}
	if err != nil && fought.Hits > 0 {
		err = fmt.Errorf("%w; hits landed: %d", err, fought.Hits)
	}
	return fought, err
}

// loot picks up what has appeared around the dead target, and says why it left any.
func (f *fight) loot(before action.Senses) (left string, err error) {
	const scatter = 3
	if err := f.Sync(); err != nil {
		return "", err
	}
	return action.PickUpAll(f.Actor, action.NewDrops(f.Senses, before, f.target.Pos, scatter), false)
}

// MayAttack returns why the bot may not or cannot hit the entity, or nil.
func MayAttack(s action.Senses, target client.Entity) error {
	label := s.Sight(target).Label()
	switch kind := target.Type; {
	case s.GameMode == client.Spectator:
		return errors.New("the bot cannot attack in spectator mode")
	case kind.Category == gamedata.Player && !s.AttackPlayers:
		return fmt.Errorf("%w: this profile may not attack players", action.ErrForbidden)
	case kind.Category == gamedata.Projectile, kind.Category == gamedata.Object && !kind.Is(gamedata.Breakable):
		return fmt.Errorf("%s cannot be attacked", label)
	case kind.Category == gamedata.Passive || kind.Category == gamedata.Object:
		if err := s.MayChange(target.Pos.Pos()); err != nil {
			return fmt.Errorf("%w, and %s is there", err, label)
		}
	}
	return s.May(action.Attacking)
}

// fight is one bout. It belongs to the action that runs it.
type fight struct {
	*action.Actor
	// target is as it was last seen.
	target           client.Entity
	blowsBefore      int32
	deadline, seenAt int64
	gone             bool
	// defensive is set where the bot only answers an attack, and so chases nothing that could come to it.
	defensive bool
	// struck is the target as it was at the latest blow or shot, which was at the tick struckAt.
	struck   client.Entity
	struckAt int64
	// misses counts the blows in a row that did nothing, and wasted the arrows.
	misses, wasted int
	// nearest is the least distance to the target since the last blow, first reached at nearestAt.
	nearest   float64
	nearestAt int64
	// pathUntil is the tick until which the bot follows paths, having found the straight way blocked.
	pathUntil int64
	shieldUp  bool
	lure      lure
}

// aimAt makes another entity the target.
func (f *fight) aimAt(target client.Entity) {
	f.target, f.blowsBefore, f.seenAt, f.gone, f.misses = target, target.Blows, f.Now, false, 0
	f.nearest, f.nearestAt = math.Inf(1), f.Now
}

func (f *fight) hits() int { return int(f.target.Blows - f.blowsBefore) }

// over refreshes the target, and reports whether it is dead or gone.
func (f *fight) over() bool {
	now, known := f.Entity(f.target.ID)
	if f.gone = !known; f.gone {
		// A reflex may have finished it while this action waited.
		if i := slices.IndexFunc(f.Fallen, func(e client.Entity) bool { return e.UUID == f.target.UUID }); i >= 0 {
			now, known = f.Fallen[i], true
		}
	}
	if known && f.Sees(now) {
		f.target, f.seenAt = now, f.Now
	} else if known {
		now.Pos = f.target.Pos
		f.target = now
	}
	return f.gone || f.target.Dead
}

// endedByBlow reports whether the target's end came with a blow of the bot's that the server did not tell of.
// That is so for a blow that closely follows other harm, and for one that breaks an object.
func (f *fight) endedByBlow() bool {
	return f.struck.ID == f.target.ID && f.Now-f.struckAt <= immuneTicks && f.target.OtherBlows == f.struck.OtherBlows && f.target.Blows == f.struck.Blows
}

func (f *fight) run(options AttackOptions) error {
	for !f.over() && (options.Hits == 0 || f.hits() < options.Hits) {
		switch {
		case f.misses == maxMisses:
			return fmt.Errorf("%d blows in a row did %s no harm; it may be protected", f.misses, f.Sight(f.target).Label())
		case f.Now-f.seenAt > searchTicks:
			return fmt.Errorf("%s is %w; it was last seen at %v", f.Sight(f.target).Label(), action.ErrUnseen, f.target.Pos.Pos())
		case f.Now >= f.deadline:
			return fmt.Errorf("gave up the fight with %s, which took too long", f.Sight(f.target).Label())
		case f.Health <= WoundedHealth && f.target.Type.Category == gamedata.Hostile && f.GameMode != client.Creative:
			return fmt.Errorf("the bot is too hurt to fight (health %.0f); let it eat and heal", f.Health)
		}
		if err := f.round(); err != nil && (action.Fatal(err) || !f.over()) {
			return err
		}
	}
	if !f.over() {
		if err := f.Tick(); err != nil { // The server may tell of the death a tick after the damage.
			return err
		}
		f.over()
	}
	switch label := f.Sight(f.target).Label(); {
	case !f.gone || f.target.Dead:
	case f.target.Type.Category == gamedata.Object && f.endedByBlow():
		f.target.Dead = true // An object does not die, it is removed.
	case f.target.Swelling:
		return fmt.Errorf("%s exploded at %v", label, f.target.Pos.Pos())
	default:
		return fmt.Errorf("%s vanished or left the bot's view", label)
	}
	return nil
}
