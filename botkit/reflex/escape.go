package reflex

import (
	"errors"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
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
)

var errNoWayOut = errors.New("no way out")

// Escape gets the bot out of what kills in seconds: lava, fire, drowning,
// suffocation and frost. A walk's path never starts in such a place, so it finds its own way.
func Escape() action.Reflex {
	return action.Reflex{Notice: noticeDanger, RestTicks: 20, Forbidden: noPlacing()}
}

func noticeDanger(s action.Situation) (func(*action.Actor) error, string) {
	flee := func(maxSteps int, goal func(action.Senses, cube.Pos) bool) func(*action.Actor) error {
		return func(a *action.Actor) error { return escapeTo(a, maxSteps, goal) }
	}
	hurting := s.LastHurt.At > 0 && s.Now-s.LastHurt.At <= 10
	switch {
	case s.Body.InLava:
		return flee(maxEscapeCells, outOfHarm), "getting out of lava"
	case s.Body.EyesInWater && s.Air < lowAir:
		return surface, "swimming up for air"
	case hurting && s.FlagsAt(s.Eye().Pos()).Has(gamedata.Opaque):
		return digOut, "digging itself free"
	case inPowderSnow(s.Senses):
		return leavePowderSnow, "getting out of powder snow"
	case !hurting && !s.OnFire:
	case path.Harm(s.World, &s.Body) != "":
		return flee(maxEscapeCells, outOfHarm), "stepping away from " + path.Harm(s.World, &s.Body)
	case s.OnFire && !s.Body.InWater && s.Now%10 == 0 && wayOut(s.Senses, waterSteps, wet) != nil:
		return flee(waterSteps, wet), "running for water, being on fire"
	}
	return nil, ""
}

func safeToStand(s action.Senses, cell cube.Pos) bool { return path.SafeToStand(s.World, cell) }

func wet(s action.Senses, cell cube.Pos) bool { return s.FlagsAt(cell).Has(gamedata.Water) }

func outOfHarm(s action.Senses, cell cube.Pos) bool {
	return safeToStand(s, cell) || wet(s, cell) && breathable(s, cell)
}

// breathable reports whether a body at cell, or bobbing up from it, can breathe.
func breathable(s action.Senses, cell cube.Pos) bool {
	return !s.FlagsAt(cell.Side(cube.Up)).Has(gamedata.Water | gamedata.Lava)
}

// wayOut returns the fewest steps, through fluid or over ground, to a cell that goal accepts, or nil.
func wayOut(s action.Senses, maxSteps int, goal func(action.Senses, cube.Pos) bool) []cube.Pos {
	return searchCells(s, maxSteps, goal, stepsFrom)
}

// searchCells returns the fewest of those steps that lead to a cell that goal accepts, or nil.
func searchCells(s action.Senses, maxSteps int, goal func(action.Senses, cube.Pos) bool, stepsFrom func(action.Senses, cube.Pos) []cube.Pos) []cube.Pos {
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
		for _, next := range stepsFrom(s, nodes[i].cell) {
			if !seen[next] && (s.Body.InLava || !s.FlagsAt(next).Has(gamedata.Lava)) {
				seen[next] = true
				nodes = append(nodes, node{next, i, nodes[i].steps + 1})
			}
		}
	}
	return nil
}

func stepsFrom(s action.Senses, cell cube.Pos) (steps []cube.Pos) {
	const fluid = gamedata.Water | gamedata.Lava
	try := func(next cube.Pos) {
		if path.Fits(s.World, next) && (s.FlagsAt(next).Has(fluid) || !s.FlagsAt(next.Side(cube.Down)).Has(gamedata.Passable)) {
			steps = append(steps, next)
		}
	}
	try(cell.Side(cube.Up))
	for _, face := range cube.Faces[2:] {
		beside := cell.Side(face)
		if try(beside); path.Fits(s.World, beside) {
			try(beside.Side(cube.Down))
		} else if path.Fits(s.World, cell.Side(cube.Up)) {
			try(beside.Side(cube.Up))
		}
	}
	try(cell.Side(cube.Down))
	return steps
}

func escapeTo(a *action.Actor, maxSteps int, goal func(action.Senses, cube.Pos) bool) error {
	way := wayOut(a.Senses, maxSteps, goal)
	if way == nil {
		return errNoWayOut
	}
	return action.SteerThrough(a, way)
}

// surface swims to air and stays there until the lungs are full.
func surface(a *action.Actor) error {
	if err := escapeTo(a, maxEscapeCells, breathable); err != nil {
		return err
	}
	_, err := a.Until(100, func() bool {
		a.Input.Jump = a.Body.InWater
		return a.Air >= client.FullAir
	})
	return err
}

// digOut gets the head out of a block, such as fallen gravel.
func digOut(a *action.Actor) error {
	head := a.Eye().Pos()
	if !a.FlagsAt(head).Has(gamedata.Falls) && escapeTo(a, 2, safeToStand) == nil {
		return nil
	}
	_, err := action.Dig(a, head, action.DigOptions{InPlace: true, Force: true})
	return err
}
