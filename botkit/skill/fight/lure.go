package fight

import (
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

const (
	// blastRange is how far from a creeper its blast breaks blocks or hurts, with a margin.
	blastRange = 7
	// clearance is the distance that a bot with a creeper after it tries to keep from buildings.
	clearance = 14
	// lureTicks bounds the attempt to draw one creeper away, since there may be nowhere to go.
	lureTicks = 300
)

// lure keeps a creeper away from what its blast would damage.
type lure struct {
	creeper Threat
	// spared is the nearest points of buildings and protected areas, as found at the tick foundAt.
	spared           []cube.Vec
	foundAt, beganAt int64
	// active says that the creeper is so near to one that it has to be led away before it is fought.
	active bool
}

// update follows the nearest creeper among the threats.
func (l *lure) update(s action.Senses, threats []Threat) {
	i := slices.IndexFunc(threats, func(t Threat) bool { return t.Type.Is(gamedata.Explodes) })
	if i < 0 {
		l.spared, l.foundAt, l.active = nil, 0, false
		return
	}
	if threats[i].ID != l.creeper.ID {
		l.beganAt = s.Now
	}
	if l.creeper = threats[i]; l.foundAt == 0 || s.Now-l.foundAt >= 10 {
		l.spared, l.foundAt = append(valuablesNear(s, l.creeper.Pos), valuablesNear(s, s.Body.Pos)...), s.Now
	}
	near := min(distanceToAny(l.spared, l.creeper.Pos), distanceToAny(l.spared, s.Body.Pos))
	l.active = near < blastRange && s.Now-l.beganAt < lureTicks && l.creeper.Aggressive && s.May(action.Moving) == nil
}

// cost rates standing at pos. While luring, the bot also stays where the creeper will follow.
func (l *lure) cost(pos cube.Vec) float64 {
	nearness := max(clearance-distanceToAny(l.spared, pos), 0)
	if !l.active {
		return max(nearness-(clearance-blastRange-1), 0)
	}
	return 2*nearness + 3*max(pos.Distance(l.creeper.Pos)-9, 0)
}

func distanceToAny(points []cube.Vec, pos cube.Vec) float64 {
	least := math.Inf(1)
	for _, point := range points {
		least = min(least, point.Distance(pos))
	}
	return least
}

// valuablesNear returns the point nearest to pos of the nearest building and of each protected area, and where other players stand.
func valuablesNear(s action.Senses, pos cube.Vec) (points []cube.Vec) {
	const maxCandidates, maxDepth = 60, 5
	nature, tried := action.NatureOf(s), 0
	for block := range s.World.Nearest(pos.Pos(), clearance+blastRange, func(state gamedata.State) bool { return s.Data.Block(state).Origin <= gamedata.Makeshift }) {
		if tried++; math.Abs(float64(block.Y)-pos.Y) <= maxDepth && nature.NearBuilding(block) {
			points = append(points, block.Centre())
		}
		if len(points) > 0 || tried == maxCandidates {
			break
		}
	}
	for _, area := range s.ProtectedAreas {
		if box := area.From.Box().Union(area.To.Box()); area.Contains(s.Dimension, area.From) {
			points = append(points, box.Nearest(pos))
		}
	}
	for _, e := range s.Entities {
		if e.Type.Category == gamedata.Player {
			points = append(points, e.Pos)
		}
	}
	return points
}
