package fight

import (
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/path"
)

// Repel gets between a creeper and the ward that it is after, and knocks it back. It returns
// once the creeper is dead, or turns out to be after the bot.
func Repel(a *action.Actor, creeper, ward client.Entity) (Fought, error) {
	const repelTicks, legTicks, armsLength = 200, 6, 2
	f := &fight{Actor: a}
	f.aimAt(creeper)
	defer a.Fight(creeper.ID)()
	err := MayAttack(a.Senses, creeper)
	for end, lit := a.Now+repelTicks, creeper.Swelling; err == nil && a.Now < end && !f.over(); {
		if now, known := a.Entity(ward.ID); known && a.Sees(now) {
			ward = now
		}
		toWard := ward.Pos.Sub(f.target.Pos)
		// It lights its fuse only near its victim.
		if f.target.Swelling && !lit && toWard.Len() > fuseDistance+1 {
			break
		}
		lit = f.target.Swelling
		// A blow throws the creeper straight away from the bot.
		throwsAway := f.target.Pos.Sub(a.Body.Pos).Flat().Unit().Dot(toWard.Flat().Unit()) < 0
		if !throwsAway || !action.CanHit(a.Senses, f.target) {
			between := path.Within{Point: f.target.Pos.Add(toWard.Unit().Scale(armsLength)), Distance: 1}
			if err := action.WalkNoSync(a, between, action.WalkOptions{MaxTicks: legTicks, Budget: action.ChaseBudget, Urgent: true}); action.Fatal(err) {
				return Fought{}, err
			}
		} else if err = f.wieldBest(); err == nil && a.Now-f.struckAt > immuneTicks {
			a.Body.LookAt(f.target.Box().Centre())
			f.strike()
		}
		if err == nil {
			err = a.Tick()
		}
	}
	return Fought{Target: a.Sight(f.target), Hits: f.hits(), Killed: f.target.Dead && f.target.JustStruck}, err
}
