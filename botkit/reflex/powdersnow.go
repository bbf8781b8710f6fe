package reflex

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
)

const (
	// wadingSteps is how far the bot wades through powder snow rather than digs. It freezes after seven seconds.
	wadingSteps = 5
	// snowTicks bounds each part of getting out, and firmRadius the search for firm ground.
	snowTicks  = 60 * 20
	firmRadius = 12
)

func isPowderSnow(s action.Senses, pos cube.Pos) bool {
	return s.KindAt(pos).Motion == gamedata.PowderSnowMotion
}

// snowAround returns the highest block of powder snow that the body is in.
func snowAround(s action.Senses) (highest cube.Pos, sunk bool) {
	for pos := range s.Body.Box().Grow(-0.001).Blocks() {
		if isPowderSnow(s, pos) {
			highest, sunk = pos, true
		}
	}
	return highest, sunk
}

func inPowderSnow(s action.Senses) bool {
	_, sunk := snowAround(s)
	return sunk
}

// leavePowderSnow climbs out in leather boots, or wades to level ground. No jump leads up
// out of the snow, so otherwise the bot clears it away, and then cuts steps.
func leavePowderSnow(a *action.Actor) error {
	if a.Body.Stats.LeatherBoots {
		if out, err := a.Until(100, func() bool { a.Input.Jump = inPowderSnow(a.Senses); return !a.Input.Jump }); out || err != nil {
			return err
		}
	}
	if _, err := a.Until(40, func() bool { return a.Body.OnGround || !inPowderSnow(a.Senses) }); err != nil {
		return err
	}
	if way := wade(a.Senses, wadingSteps); way != nil {
		if err := action.SteerThrough(a, way); action.Fatal(err) || !inPowderSnow(a.Senses) {
			return err
		}
	}
	firm := firmGround(a.Senses)
	for deadline := a.Now + snowTicks; a.Now < deadline && (inPowderSnow(a.Senses) || a.Falling()); {
		var err error
		if pos, sunk := snowAround(a.Senses); sunk {
			_, err = action.Dig(a, pos, action.DigOptions{InPlace: true, Force: true})
		} else {
			err = a.Tick()
		}
		if way := wade(a.Senses, maxEscapeCells); err != nil && !action.Fatal(err) && way != nil { // It may not dig here.
			return action.SteerThrough(a, way)
		} else if err != nil {
			return err
		}
	}
	if len(firm) == 0 {
		return errNoWayOut
	}
	options := action.TunnelOptions()
	options.MaxTicks = snowTicks
	return action.WalkNoSync(a, firm, options)
}

// wade returns the fewest level steps through the snow to a safe place, or nil.
func wade(s action.Senses, maxSteps int) []cube.Pos {
	return searchCells(s, maxSteps, safeToStand, func(s action.Senses, cell cube.Pos) (steps []cube.Pos) {
		for _, side := range cube.Sides {
			if next := cell.Side(side); path.Fits(s.World, next) && !s.FlagsAt(next.Side(cube.Down)).Has(gamedata.Passable) {
				steps = append(steps, next)
			}
		}
		return steps
	})
}

// firmGround returns a goal of the nearest places, no lower than the bot, at which one can stand clear of the snow.
func firmGround(s action.Senses) (goal path.Any) {
	const most = 8
	feet := s.Body.Pos
	area := cube.Box{Min: feet.Sub(cube.Vec{X: firmRadius, Z: firmRadius}), Max: feet.Add(cube.Vec{X: firmRadius, Y: firmRadius / 2, Z: firmRadius})}
	places := slices.DeleteFunc(slices.Collect(area.Blocks()), func(pos cube.Pos) bool { return !safeToStand(s, pos) })
	slices.SortStableFunc(places, func(p, q cube.Pos) int { return int(100 * (p.Floor().Distance(feet) - q.Floor().Distance(feet))) })
	for _, pos := range places[:min(len(places), most)] {
		goal = append(goal, path.Near{Pos: pos})
	}
	return goal
}
