package fight

import (
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// A shield blocks 5 ticks after it is raised. A skeleton shoots after drawing for 20, and a creeper explodes after 30.
const (
	arrowWarning = 11
	blastWarning = 18
	arrowSpeed   = 1.4
)

func hasShield(s action.Senses) bool {
	stack := s.Inventory.Equipped(gamedata.OffHand)
	return s.Data.Item(stack.Item).Is(gamedata.Shield) && !action.NearlyBroken(s, stack) && s.May(action.Using) == nil
}

// shooting reports whether the mob's arrow is about to fly, or is in the air.
func (t Threat) shooting(now int64) bool {
	if t.Drawing {
		return now-t.Since >= arrowWarning
	}
	return t.Type.Is(gamedata.Shoots) && t.Since > 0 && float64(now-t.Since) <= t.Distance/arrowSpeed+1
}

// blockWorthy returns the threat that a shield should face now. urgent says that it matters more than a blow.
func (f *fight) blockWorthy(threats []Threat) (worst *Threat, urgent bool) {
	if !hasShield(f.Senses) {
		return nil, false
	}
	for i := range threats {
		switch t := &threats[i]; {
		case t.Swelling && t.Distance < safeDistance-1 && f.Now-t.Since >= blastWarning:
			return t, true
		case t.Swelling:
			return nil, false // A raised shield would slow the retreat.
		case t.shooting(f.Now) && !urgent:
			worst, urgent = t, true
		case worst == nil && !t.Type.Is(gamedata.Explodes|gamedata.Shoots) && t.Distance < 2.2+t.Type.Width/2:
			worst = t
		}
	}
	return worst, urgent
}

func (f *fight) raiseShield() error {
	if f.shieldUp {
		return nil
	}
	f.shieldUp = true
	return action.BeginUse(f.Actor, proto.OffHand)
}

func (f *fight) lowerShield() {
	if f.shieldUp {
		f.shieldUp = false
		action.EndUse(f.Actor)
	}
}
