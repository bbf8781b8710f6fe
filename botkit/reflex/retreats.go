package reflex

import (
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/skill/fight"
)

// After so many stays in a shelter, or flights, from one monster, the bot takes it that the monster will not leave.
const maxStays, maxFlights = 2, 6

// retreats counts how often the bot has given way to each monster. A job leads it back
// to one that stays put, so without a limit it would hide and come out until it starved.
type retreats map[int32]retreatCount

type retreatCount struct{ stays, flights int }

func retreatsOf(s action.Situation) retreats {
	return action.KeptIn(s, func() retreats { return retreats{} })
}

// add counts a retreat from each of the threats, and forgets the monsters that are gone.
func (r retreats) add(s action.Senses, threats []fight.Threat, more retreatCount) {
	maps.DeleteFunc(r, func(id int32, _ retreatCount) bool { _, known := s.Entity(id); return !known })
	for _, t := range threats {
		r[t.ID] = retreatCount{r[t.ID].stays + more.stays, r[t.ID].flights + more.flights}
	}
}

func (r retreats) staysPut(id int32) bool {
	return r[id].stays >= maxStays || r[id].flights >= maxFlights
}

// worthAvoiding drops the threats that a bot with a job has to face, as giving way has not got it past them.
// One that may not fight still runs from them, but no longer keeps its job waiting in a shelter.
func worthAvoiding(s action.Situation, threats []fight.Threat) []fight.Threat {
	if !s.Busy {
		return threats
	}
	r := retreatsOf(s)
	return slices.DeleteFunc(slices.Clone(threats), func(t fight.Threat) bool { return r.staysPut(t.ID) })
}

// lurking returns those of the monsters that are still near enough to go for the bot once it comes out.
func lurking(s action.Senses, monsters []fight.Threat) (near []client.Entity) {
	for _, t := range monsters {
		if e, known := s.Entity(t.ID); known && !e.Dead && e.Pos.Distance(s.Body.Pos) <= fight.ThreatRange {
			near = append(near, e)
		}
	}
	return near
}
