package fight

import (
	"maps"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

const (
	// The bot turns to a monster that comes within engageDistance, and stays with those within holdDistance.
	engageDistance = 5.5
	holdDistance   = 11
	// stallTicks is how long a defence goes on without a blow landing.
	stallTicks = 160
	// snubTime is how long a monster that could not be fought is left alone, unless it comes close.
	snubTime = 15 * time.Second
)

// snubs holds the time until which each such monster is left alone.
type snubs map[int32]time.Time

func newSnubs() snubs { return snubs{} }

// fightable drops the threats that a bot does not take on by itself.
func (n snubs) fightable(s action.Senses, threats []Threat) []Threat {
	return slices.DeleteFunc(threats, func(t Threat) bool {
		snubbed := time.Now().Before(n[t.ID]) && !t.Attacker && !t.Swelling && !action.CanHit(s, t.Entity)
		return snubbed || t.Kept() || t.Type.Category != gamedata.Hostile || t.Type.Is(gamedata.Dangerous)
	})
}

// Pressing returns a monster that the bot has to turn to now, other than the one that its task is fighting.
func Pressing(s action.Situation) (Threat, bool) {
	threats := Threats(s.Senses)
	if len(threats) == 0 {
		return Threat{}, false
	}
	still := !s.Busy || s.Body.Vel.Flat().Len() < 0.05
	heading := s.Body.Vel.Flat().Unit()
	for _, t := range action.KeptIn(s, newSnubs).fightable(s.Senses, threats) {
		// A creeper is met early, so that there is room to lead it away.
		near := t.Distance <= engageDistance || t.Type.Is(gamedata.Explodes) && (t.Distance <= safeDistance || still && t.Distance <= holdDistance)
		// Arrows seldom hit a bot that is under way, unless it heads for the archer.
		if t.ID != s.Foe && (near || t.Attacker || t.Ranged() && (still || heading.Dot(t.Pos.Sub(s.Body.Pos).Flat().Unit()) > 0.9)) {
			return t, true
		}
	}
	return Threat{}, false
}

// killWatch holds whom Defend tells of its kills, if anyone.
type killWatch struct{ tell func(client.Entity) }

func killWatchOf(a *action.Actor) *killWatch {
	return action.Kept(a, func() *killWatch { return &killWatch{} })
}

// WatchDefence tells a job of the monsters that Defend kills while it is paused, each perhaps several times, until stop is called.
func WatchDefence(a *action.Actor, tell func(killed client.Entity)) (stop func()) {
	watch := killWatchOf(a)
	watch.tell = tell
	return func() { watch.tell = nil }
}

func (w *killWatch) noteKills(s action.Senses) {
	for _, e := range s.Entities {
		if w.tell != nil && e.Dead && e.JustStruck {
			w.tell(e)
		}
	}
}

// Defend fights the monsters that threaten the bot until none is left. It lets
// them come, except those that shoot: it closes in on those, or else takes cover.
func Defend(a *action.Actor) error {
	if err := action.GetUp(a); err != nil {
		return err
	}
	snubbed := action.Kept(a, newSnubs)
	f := &fight{Actor: a, defensive: true}
	defer f.lowerShield()
	for headwayAt, calm := a.Now, 0; calm < immuneTicks; {
		killWatchOf(a).noteKills(a.Senses)
		target, found := f.mostUrgent(snubbed.fightable(a.Senses, Threats(a.Senses)))
		if !found {
			// One that was knocked out of sight is soon back.
			if calm++; a.Idle(1) != nil {
				return a.Tick()
			}
			continue
		}
		if calm = 0; target.ID != f.target.ID {
			f.aimAt(target.Entity)
		}
		if a.Now-f.struckAt < immuneTicks || target.Blows > f.target.Blows || f.lure.active {
			headwayAt = a.Now
		}
		f.over()
		err := f.round()
		if action.Fatal(err) {
			return err
		}
		if err != nil || a.Now-headwayAt > stallTicks || f.misses >= maxMisses {
			return f.giveUp(snubbed, target, err)
		}
	}
	return nil
}

// mostUrgent picks what is at hand, then what shoots, then what is on its way.
func (f *fight) mostUrgent(threats []Threat) (Threat, bool) {
	for _, suits := range []func(Threat) bool{
		func(t Threat) bool { return action.CanHit(f.Senses, t.Entity) },
		func(t Threat) bool { return t.Distance < engageDistance-1 },
		func(t Threat) bool { return t.Ranged() && t.ID == f.target.ID },
		Threat.Ranged,
		func(t Threat) bool { return t.Distance <= holdDistance },
	} {
		if i := slices.IndexFunc(threats, suits); i >= 0 {
			return threats[i], true
		}
	}
	return Threat{}, false
}

// giveUp leaves a monster alone for a while, and gets out of its line of fire.
func (f *fight) giveUp(snubbed snubs, t Threat, why error) error {
	maps.DeleteFunc(snubbed, func(_ int32, until time.Time) bool { return time.Now().After(until) })
	snubbed[t.ID] = time.Now().Add(snubTime)
	if f.lowerShield(); t.Ranged() {
		return Retreat(f.Actor, []Threat{t})
	}
	return why
}
