package action

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
)

const (
	// usualSpawnRadius is the game's default for spawn protection.
	usualSpawnRadius = 16
	// claimRadius is the ground given up around a first refusal away from spawn.
	claimRadius = 8
	// refusalTicks is how long a refusal is believed, since claims and operators change.
	refusalTicks = 20 * 60 * 20
	// spawnRadiusTicks is how long the server's settings are taken to be unchanged.
	spawnRadiusTicks = 100
	// maxClaims bounds the refused squares that a bot remembers.
	maxClaims = 64
)

// Square is land of any height in which the server lets the bot change nothing.
type Square struct {
	Centre cube.Pos
	Radius int
	// Known says that the server's settings give the square. Otherwise it is guessed from refusals.
	Known bool
	// refusedAt is the tick of the latest refusal.
	refusedAt int64
}

func (q Square) distance(pos cube.Pos) int {
	return max(pos.X-q.Centre.X, q.Centre.X-pos.X, pos.Z-q.Centre.Z, q.Centre.Z-pos.Z)
}

func (q Square) String() string {
	if q.Known {
		return fmt.Sprintf("spawn protection covers everything within %d blocks of x=%d, z=%d", q.Radius, q.Centre.X, q.Centre.Z)
	}
	return fmt.Sprintf("the server has refused changes within %d blocks of x=%d, z=%d", q.Radius, q.Centre.X, q.Centre.Z)
}

// Guarded is what the server protects, as far as the bot knows. It binds only what
// the bot chooses for itself: a block that a caller names is tried, and the server decides.
type Guarded []Square

// Covering returns a square that holds pos.
func (g Guarded) Covering(pos cube.Pos) (Square, bool) {
	for _, square := range g {
		if square.distance(pos) <= square.Radius {
			return square, true
		}
	}
	return Square{}, false
}

// Covers reports whether a square holds pos.
func (g Guarded) Covers(pos cube.Pos) bool {
	_, covered := g.Covering(pos)
	return covered
}

// Outside is the goal of being at least margin blocks clear of every square.
func (g Guarded) Outside(margin int) path.Goal { return outside{g, margin} }

type outside struct {
	squares Guarded
	margin  int
}

func (o outside) Reached(feet cube.Vec) bool { return o.Gap(feet) == cube.Vec{} }

func (o outside) Gap(feet cube.Vec) (gap cube.Vec) {
	pos := feet.Pos()
	for _, square := range o.squares {
		short := float64(square.Radius + o.margin + 1 - square.distance(pos))
		if short <= gap.Len() {
			continue
		}
		switch square.distance(pos) {
		case pos.X - square.Centre.X:
			gap = cube.Vec{X: short}
		case square.Centre.X - pos.X:
			gap = cube.Vec{X: -short}
		case pos.Z - square.Centre.Z:
			gap = cube.Vec{Z: short}
		default:
			gap = cube.Vec{Z: -short}
		}
	}
	return gap
}

// GuardedLand returns what the server protects in the bot's dimension. Any goroutine may use the result.
func GuardedLand(s Senses) (guarded Guarded) {
	if s.memory == nil {
		return nil
	}
	s.memory.with(s.Dimension, func(m *Memory) {
		// The clock starts again with each connection.
		m.refused = slices.DeleteFunc(m.refused, func(q Square) bool { return q.refusedAt > s.Now || q.refusedAt+refusalTicks < s.Now })
		if m.SpawnProtection != nil && s.Dimension == "overworld" {
			if s.Now >= m.spawnRadiusUntil || s.Now < m.spawnRadiusUntil-spawnRadiusTicks {
				m.spawnRadius, m.spawnRadiusUntil = m.SpawnProtection(), s.Now+spawnRadiusTicks
			}
			if m.spawnRadius > 0 {
				guarded = Guarded{{Centre: s.Spawn, Radius: m.spawnRadius, Known: true}}
			}
		}
		guarded = append(guarded, m.refused...)
	})
	return guarded
}

// NoteRefusal keeps later plans away from where err says that the server refused a
// change, and reports whether it says so. A refusal just outside land that was
// given up doubles that land's width, so that a claim of any size costs few tries.
func NoteRefusal(s Senses, err error) bool {
	refusal, refused := errors.AsType[*RefusedError](err)
	if !refused || GuardedLand(s).Covers(refusal.Pos) {
		return refused
	}
	s.memory.with(s.Dimension, func(m *Memory) {
		square := Square{Centre: refusal.Pos, Radius: claimRadius}
		spawn := Square{Centre: s.Spawn, Radius: usualSpawnRadius}
		if i := slices.IndexFunc(m.refused, func(q Square) bool { return q.distance(refusal.Pos) <= 2*q.Radius }); i >= 0 {
			square = Square{Centre: m.refused[i].Centre, Radius: 2 * m.refused[i].Radius}
			m.refused = slices.Delete(m.refused, i, i+1)
		} else if s.Dimension == "overworld" && spawn.distance(refusal.Pos) <= spawn.Radius {
			square = spawn
		}
		square.refusedAt = s.Now
		m.refused = append(m.refused[max(0, len(m.refused)-maxClaims+1):], square)
	})
	return true
}

// ForgetRefusals lets the next plan try the land that was given up, in case the server has relented.
func ForgetRefusals(s Senses) {
	s.memory.with(s.Dimension, func(m *Memory) { m.refused = nil })
}
