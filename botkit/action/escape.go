package action

import (
	"errors"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
)

const (
	// lowAir leaves seven seconds to reach the surface.
	lowAir = 140
	// maxEscapeCells bounds the search for a way out, which runs on the loop.
	maxEscapeCells = 3000
	// waterSteps is how far a burning bot goes for water.
	waterSteps = 10
	// cellTicks bounds one step of an escape. Lava is slow going.
	cellTicks = 60
)

var errNoWayOut = errors.New("no way out")

// noticeDanger watches for what kills in seconds. The paths of Walk never start
// in such places, so an escape finds its own way.
func noticeDanger(s Senses, _ *Actor) (func(*Actor) error, string) {
	flee := func(maxSteps int, goal func(Senses, cube.Pos) bool) func(*Actor) error {
		return func(a *Actor) error { return a.escape(maxSteps, goal) }
	}
	hurting := s.LastHurt.At > 0 && s.Now-s.LastHurt.At <= 10
	switch {
	case s.Body.InLava:
		return flee(maxEscapeCells, Senses.outOfHarm), "getting out of lava"
	case s.Body.EyesInWater && s.Air < lowAir:
		return surface, "swimming up for air"
	case hurting && s.flagsAt(s.Eye().Pos()).Has(gamedata.Opaque):
		return unbury, "digging itself free"
	case !hurting && !s.OnFire:
	case path.Harm(s.World, &s.Body) != "":
		return flee(maxEscapeCells, Senses.outOfHarm), "stepping away from " + path.Harm(s.World, &s.Body)
	case s.OnFire && !s.Body.InWater && s.Now%10 == 0 && s.wayOut(waterSteps, Senses.wet) != nil:
		return flee(waterSteps, Senses.wet), "running for water, being on fire"
	}
	return nil, ""
}

func (s Senses) wet(cell cube.Pos) bool { return s.flagsAt(cell).Has(gamedata.Water) }

func (s Senses) outOfHarm(cell cube.Pos) bool {
	return s.safeToStand(cell) || s.wet(cell) && s.airy(cell)
}

// airy reports whether a body at cell, or bobbing up from it, can breathe.
func (s Senses) airy(cell cube.Pos) bool {
	return !s.flagsAt(cell.Side(cube.Up)).Has(gamedata.Water | gamedata.Lava)
}

func (s Senses) roomy(cell cube.Pos) bool {
	return s.World.Loaded(cell) && s.flagsAt(cell).Has(gamedata.Passable) && s.flagsAt(cell.Side(cube.Up)).Has(gamedata.Passable)
}

func (s Senses) safeToStand(cell cube.Pos) bool {
	floor := s.flagsAt(cell.Side(cube.Down))
	around := floor | s.flagsAt(cell) | s.flagsAt(cell.Side(cube.Up))
	return s.roomy(cell) && !floor.Has(gamedata.Passable|gamedata.Tall) && !around.Has(gamedata.Lava|gamedata.Hurts)
}

// wayOut returns the fewest steps, through fluid or over ground, to a cell that goal accepts, or nil.
func (s Senses) wayOut(maxSteps int, goal func(Senses, cube.Pos) bool) []cube.Pos {
	type node struct {
		cell        cube.Pos
		from, steps int
	}
	start := s.Body.Pos.Add(cube.Vec{Y: 0.2}).Pos()
	nodes, seen := []node{{cell: start}}, map[cube.Pos]bool{start: true}
	for i := 0; i < len(nodes) && i < maxEscapeCells && nodes[i].steps <= maxSteps; i++ {
		if here := nodes[i]; goal(s, here.cell) {
			way := []cube.Pos{here.cell}
			for here = nodes[here.from]; here.steps > 0; here = nodes[here.from] {
				way = append(way, here.cell)
			}
			slices.Reverse(way)
			return way
		}
		for _, next := range s.stepsFrom(nodes[i].cell) {
			if !seen[next] && (s.Body.InLava || !s.flagsAt(next).Has(gamedata.Lava)) {
				seen[next] = true
				nodes = append(nodes, node{next, i, nodes[i].steps + 1})
			}
		}
	}
	return nil
}

func (s Senses) stepsFrom(cell cube.Pos) (steps []cube.Pos) {
	const fluid = gamedata.Water | gamedata.Lava
	try := func(next cube.Pos) {
		if s.roomy(next) && (s.flagsAt(next).Has(fluid) || !s.flagsAt(next.Side(cube.Down)).Has(gamedata.Passable)) {
			steps = append(steps, next)
		}
	}
	try(cell.Side(cube.Up))
	for _, face := range cube.Faces[2:] {
		beside := cell.Side(face)
		if try(beside); s.roomy(beside) {
			try(beside.Side(cube.Down))
		} else if s.roomy(cell.Side(cube.Up)) {
			try(beside.Side(cube.Up))
		}
	}
	try(cell.Side(cube.Down))
	return steps
}

func (a *Actor) escape(maxSteps int, goal func(Senses, cube.Pos) bool) error {
	way := a.wayOut(maxSteps, goal)
	if way == nil {
		return errNoWayOut
	}
	return a.steerThrough(way)
}

// steerThrough heads straight for each cell in turn, swimming or jumping as it must.
func (a *Actor) steerThrough(cells []cube.Pos) error {
	for i, cell := range cells {
		near := 0.4
		if i == len(cells)-1 {
			near = 0.15
		}
		arrived, err := a.Until(cellTicks, func() bool {
			gap, swimming := cell.Floor().Sub(a.Body.Pos), a.Body.InWater || a.Body.InLava
			if a.Input.Forward = gap.Flat().Len() > near; a.Input.Forward {
				a.Body.Rotation.Yaw = cube.Towards(gap).Yaw
			}
			a.Input.Jump = gap.Y > 0.1 && (swimming || a.Body.HorizontalCollision)
			a.Input.Sneak = gap.Y < -0.2 && a.Body.InWater
			return !a.Input.Forward && gap.Y < 0.3 && gap.Y > -1
		})
		if err != nil {
			return err
		}
		if !arrived {
			return errNoWayOut
		}
	}
	return nil
}

// surface swims to air and stays there until the lungs are full.
func surface(a *Actor) error {
	if err := a.escape(maxEscapeCells, Senses.airy); err != nil {
		return err
	}
	_, err := a.Until(100, func() bool {
		a.Input.Jump = a.Body.InWater
		return a.Air >= client.FullAir
	})
	return err
}

// unbury gets the head out of a block, such as fallen gravel.
func unbury(a *Actor) error {
	head := a.Eye().Pos()
	if !a.flagsAt(head).Has(gamedata.Falls) && a.escape(2, Senses.safeToStand) == nil {
		return nil
	}
	_, err := Dig(a, head, DigOptions{InPlace: true, Force: true})
	return err
}
