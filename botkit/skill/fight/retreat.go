package fight

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
)

const (
	// escapeDistance is a run that leaves a creeper beyond the 16 blocks from which it follows.
	escapeDistance = 36
	retreatTicks   = 200
	retreatBudget  = 10_000
)

// Retreat runs from the first of the threats, on a line that passes none of them. From those
// that shoot, cover will do. With a creeper after it, the bot does not run to a building.
func Retreat(a *action.Actor, threats []Threat) error {
	view, start, from := a.World, a.Body.Pos, threats[0]
	var spared []cube.Vec
	if slices.ContainsFunc(threats, func(t Threat) bool { return t.Type.Is(gamedata.Explodes) }) {
		ahead := start.Add(start.Sub(from.Pos).Flat().Unit().Scale(escapeDistance / 2))
		spared = append(valuablesNear(a.Senses, start), valuablesNear(a.Senses, ahead)...)
	}
	var goal path.Goal = path.Where{Goal: path.Away{Point: from.Pos, Distance: escapeDistance}, Holds: func(feet cube.Vec) bool {
		heading := feet.Sub(start).Flat().Unit()
		onTheWay := func(point cube.Vec) bool {
			along := point.Sub(start).Dot(heading)
			return along > 1 && point.Distance(start.Add(heading.Scale(min(along, escapeDistance)))) < blastRange
		}
		return !slices.ContainsFunc(spared, onTheWay) && !slices.ContainsFunc(threats, func(t Threat) bool { return onTheWay(t.Pos) })
	}}
	if !slices.ContainsFunc(threats, func(t Threat) bool { return !t.Ranged() }) {
		goal = path.Any{goal, path.Where{Goal: path.Away{Point: from.Pos, Distance: from.Distance - 2}, Holds: func(feet cube.Vec) bool {
			// A skeleton moves sideways, so the cover has to be wider than the bot.
			return !slices.ContainsFunc(threats, func(t Threat) bool {
				line := feet.Sub(t.Pos).Flat().Unit()
				eye, aside := physics.Standing.Eye(feet), cube.Vec{X: line.Z, Z: -line.X}.Scale(0.45)
				return sees(view, t.Entity, eye.Add(aside)) || sees(view, t.Entity, eye.Sub(aside))
			})
		}}}
	}
	follows := func(t Threat) bool {
		mob, known := a.Entity(t.ID)
		distance := mob.Pos.Distance(a.Body.Pos)
		return known && !mob.Dead && distance <= ThreatRange+2 && (distance <= holdDistance || mob.Aggressive || t.Attacker)
	}
	shakenOff := func() bool { return !slices.ContainsFunc(threats, follows) }
	return action.WalkNoSync(a, goal, action.WalkOptions{MaxTicks: retreatTicks, Budget: retreatBudget, Urgent: true, Until: shakenOff})
}
