// Package fight chases and kills an entity.
package fight

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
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
	// EvenIfWounded fights on when wounded, for a bot that cannot get away.
	EvenIfWounded bool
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

// Attack goes after an entity and strikes it with the best weapon, each time at full strength.
func Attack(a *action.Actor, id int32, options AttackOptions) (Fought, error) {
	target, known := a.Entity(id)
	if !known || !a.Sees(target) {
		return Fought{}, fmt.Errorf("entity #%d is not in view", id)
	}
	if options.MaxTicks == 0 {
		options.MaxTicks = fightTicks
	}
	f := &fight{Actor: a, target: target, blowsBefore: target.Blows, deadline: a.Now + int64(options.MaxTicks)}
	before := a.Frozen()
	defer a.Fight(id)()
	err := f.run(options)
	fought := Fought{Target: a.Sight(f.target), Hits: f.hits(), Killed: f.target.Dead && (f.slain || f.hits() > 0)}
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

type fight struct {
	*action.Actor
	// target is as it was last seen.
	target           client.Entity
	blowsBefore      int32
	deadline, seenAt int64
	gone             bool
	// slain says that the target's end came with one of the bot's blows.
	slain bool
}

func (f *fight) hits() int { return int(f.target.Blows - f.blowsBefore) }

// over refreshes the target, and reports whether it is dead or gone.
func (f *fight) over() bool {
	now, known := f.Entity(f.target.ID)
	if f.gone = !known; known && f.Sees(now) {
		f.target, f.seenAt = now, f.Now
	} else if known {
		f.target.Blows, f.target.Dead = now.Blows, now.Dead
	}
	return f.gone || f.target.Dead
}

func (f *fight) run(options AttackOptions) error {
	for misses := 0; !f.over() && (options.Hits == 0 || f.hits() < options.Hits); {
		switch {
		case misses == maxMisses:
			return fmt.Errorf("%d blows in a row did %s no harm; it may be protected", misses, f.Sight(f.target).Label())
		case f.Now-f.seenAt > searchTicks:
			return fmt.Errorf("%s is %w; it was last seen at %v", f.Sight(f.target).Label(), action.ErrUnseen, f.target.Pos.Pos())
		case f.Now >= f.deadline:
			return fmt.Errorf("gave up the fight with %s, which took too long", f.Sight(f.target).Label())
		case f.Health <= WoundedHealth && f.target.Type.Category == gamedata.Hostile && f.GameMode != client.Creative && !options.EvenIfWounded:
			return fmt.Errorf("the bot is too hurt to fight (health %.0f); let it eat and heal", f.Health)
		}
		before := f.hits()
		struck, err := f.round()
		if err != nil && (action.Fatal(err) || !f.over()) {
			return err
		}
		f.slain = struck && f.over()
		if f.hits() > before {
			misses = 0
		} else if struck {
			misses++
		}
	}
	if f.gone && !f.target.Dead {
		if f.target.Type.Category != gamedata.Object || !f.slain {
			return fmt.Errorf("%s vanished or left the bot's view", f.Sight(f.target).Label())
		}
		f.target.Dead = true // An object does not die, it is removed.
	}
	return nil
}

// round closes in, or else waits for the weapon, or else strikes.
func (f *fight) round() (struck bool, err error) {
	if err := MayAttack(f.Senses, f.target); err != nil {
		return false, err
	}
	if err := f.wieldBest(); err != nil || f.over() {
		return false, err
	}
	if f.seenAt < f.Now || !action.CanHit(f.Senses, f.target) {
		return false, action.CloseIn(f.Actor, f.target, int(min(f.deadline-f.Now, 40)))
	}
	f.Body.LookAt(f.target.Box().Centre())
	recharge := max(immuneTicks, int64(math.Ceil(20/float64(f.HeldItem().AttackSpeed)))) + 1
	if f.ChargedTicks() < recharge {
		f.Input.Jump = f.Body.InWater
		return false, f.Tick()
	}
	action.Strike(f.Actor, f.target.ID)
	before := f.hits()
	if _, err = f.Until(immuneTicks, func() bool { return f.over() || f.hits() > before }); err == nil && !f.over() {
		err = f.Tick() // The server may tell of the death a tick after the damage.
		f.over()
	}
	return true, err
}

// wieldBest takes up the weapon that does most harm in a second.
func (f *fight) wieldBest() error {
	sweeps := f.hasBystanders()
	worth := func(stack proto.Stack) float32 {
		item := f.Data.Item(stack.Item)
		if sweeps && item.Tool.Kind == gamedata.Sword || action.NearlyBroken(f.Senses, stack) {
			return -1
		}
		return item.AttackDamage * min(item.AttackSpeed, 20/immuneTicks)
	}
	held := f.Inventory.SlotOf(gamedata.MainHand)
	best := held
	for slot := inventory.OffHandSlot - 1; slot >= inventory.FirstStored; slot-- {
		if worth(f.Inventory.Slot(slot)) > worth(f.Inventory.Slot(best)) {
			best = slot
		}
	}
	if best == held {
		return nil
	}
	return action.Wield(f.Actor, best)
}

// hasBystanders reports whether a sword's sweep could hit a player or an animal beside the target.
func (f *fight) hasBystanders() bool {
	sweep := f.target.Box().Grow(2)
	return slices.ContainsFunc(f.Entities, func(e client.Entity) bool {
		harmless := e.Type.Category == gamedata.Player || e.Type.Category == gamedata.Passive || e.Type.Is(gamedata.Swept)
		return harmless && e.ID != f.target.ID && e.Box().Overlaps(sweep)
	})
}
