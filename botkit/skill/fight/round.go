package fight

import (
	"errors"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// patienceTicks is how long the bot waits for a monster that has stopped coming nearer.
const patienceTicks = 40

// errNotComing ends a defence against a monster that cannot get at the bot.
var errNotComing = errors.New("the monster comes no nearer")

// round makes the next move against the target, which takes at least a tick.
func (f *fight) round() error {
	if err := MayAttack(f.Senses, f.target); err != nil {
		return err
	}
	var threats []Threat
	if f.GameMode != proto.Creative {
		threats = Threats(f.Senses)
	}
	f.lure.update(f.Senses, threats)
	block, urgent := f.blockWorthy(threats)
	if slot, found := f.bowToUse(threats); found && !urgent {
		return f.shoot(slot)
	}
	if err := f.wieldBest(); err != nil || f.over() {
		return err
	}
	inReach, overdue := f.seenAt == f.Now && action.CanHit(f.Senses, f.target), f.ChargedTicks()-rechargeTicks(f.HeldItem())
	// A creeper near a building is struck only if the bot cannot keep away from it.
	holdBack := f.lure.active && f.target.Type.Is(gamedata.Explodes) && !f.target.Swelling
	if f.Body.LookAt(f.target.Box().Centre()); inReach && overdue >= 0 && !holdBack && (!urgent || overdue > 20 && !block.Swelling) {
		if f.Body.Sprinting && f.target.Type.Is(gamedata.Shoots) {
			return f.Tick() // A sprinting blow would throw it back to where it can shoot again.
		}
		f.strike()
		return f.step(threats, false)
	}
	if block != nil {
		f.Body.LookAt(block.Box().Centre())
		if err := f.raiseShield(); err != nil {
			return err
		}
		return f.step(threats, !inReach && !f.targetComes())
	}
	f.lowerShield()
	if inReach || f.lure.active || f.targetComes() || slices.ContainsFunc(threats, func(t Threat) bool { return t.Swelling }) {
		return f.step(threats, false)
	}
	if f.defensive && !f.target.Type.Is(gamedata.Shoots) && f.Now-f.nearestAt >= patienceTicks && f.target.Pos.Distance(f.Body.Pos) > guardDistance+1 {
		return errNotComing
	}
	return f.closeIn(threats)
}

func (f *fight) strike() {
	if f.misses++; f.struck.ID != f.target.ID || f.target.Blows > f.struck.Blows {
		f.misses = 0
	}
	f.lowerShield()
	f.struck, f.struckAt, f.nearest, f.nearestAt = f.target, f.Now, math.Inf(1), f.Now
	action.Strike(f.Actor, f.target.ID)
}

// targetComes reports whether the target is on its way to the bot, which then gets the first blow by waiting.
func (f *fight) targetComes() bool {
	distance := f.target.Pos.Distance(f.Body.Pos)
	if distance < f.nearest-0.3 || f.target.Swelling || f.Now-f.struckAt < immuneTicks {
		f.nearest, f.nearestAt = distance, f.Now
	}
	comes := f.target.Aggressive || f.target.Type.Is(gamedata.Explodes) && f.Now-f.target.Since < patienceTicks
	return comes && !f.target.Type.Is(gamedata.Shoots) && f.Now-f.nearestAt < patienceTicks
}

// closeIn goes straight for a monster while the ground allows, which lets the bot dodge. Otherwise it follows a path.
func (f *fight) closeIn(threats []Threat) error {
	const pathTicks, legTicks, calmLegTicks = 60, 12, 40
	if len(threats) == 0 {
		return action.CloseIn(f.Actor, f.target, int(min(f.deadline-f.Now, calmLegTicks)))
	}
	if f.Now >= f.pathUntil && f.seenAt == f.Now {
		keys, end := f.footwork(threats, true)
		if end.Distance(f.target.Pos) < f.Body.Pos.Distance(f.target.Pos)-0.4 || pressed(threats, guardDistance) && threats[0].ID != f.target.ID {
			f.Input = keys
			return f.Tick()
		}
		f.pathUntil = f.Now + pathTicks
	}
	return action.CloseIn(f.Actor, f.target, legTicks)
}

// step lets a tick pass with the best footwork.
func (f *fight) step(threats []Threat, advance bool) error {
	f.Input, _ = f.footwork(threats, advance)
	return f.Tick()
}
