package reflex

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/skill/fight"
)

const (
	// restlessTicks is how long a bot waits for its next task before it counts as having nothing to do.
	restlessTicks = 400
	// shelterRange is how far it goes to find ground that it may dig.
	shelterRange  = 40
	shelterBudget = 6000
	// settleTicks is about what it takes to stop and begin.
	settleTicks = 10
)

var errPushedOut = errors.New("the bot was pushed out of its shelter")

// Hide has the bot shut itself in where it stands, if a fight would go badly and there is time.
func Hide() action.Reflex {
	return action.Reflex{Notice: noticeOdds, RestTicks: 60, Post: action.LeavesPost, Alert: monsterNear}
}

// DigIn has an idle bot spend the night in a covered hole, away from buildings, if there are monsters about and it has no roof.
func DigIn() action.Reflex {
	return action.Reflex{Notice: noticeNightfall, RestTicks: 100, Post: action.LeavesPost, IdleOnly: true}
}

func noticeOdds(s action.Situation) (func(*action.Actor) error, string) {
	threats := slices.DeleteFunc(fight.Threats(s.Senses), func(t fight.Threat) bool { return t.Type.Category != gamedata.Hostile })
	if len(threats) == 0 || !s.Body.OnGround || s.Sleeping || campOf(s).sheltered(s.Senses) {
		return nil, ""
	}
	// A creeper would wait by the shelter, and can be kept off or outrun.
	avoided := worthAvoiding(s, threats)
	others := withoutCreepers(avoided)
	outmatched := fight.Outmatched(s.Senses, others) || len(others) > 0 && s.May(action.Attacking) != nil || len(avoided) >= crowd && campOf(s).inShaft(s.Senses)
	creeper := len(avoided) > 0 && avoided[0].Type.Is(gamedata.Explodes) && avoided[0].Distance < 7
	if !outmatched && !creeper {
		return nil, ""
	}
	plan, found := planShelter(s.Senses, action.NatureOf(s.Senses), s.Body.Pos.Pos())
	// In a dead end there is no room to back away from a creeper.
	deadEnd := plan.den == plan.top && len(plan.fill) <= 2
	tooNear := func(t fight.Threat) bool { return t.TicksAway() < plan.ticks+settleTicks }
	if !found || !outmatched && !deadEnd || slices.ContainsFunc(threats, tooNear) {
		return nil, ""
	}
	counts := retreatsOf(s)
	return func(a *action.Actor) error {
		c := action.Kept(a, newCamp)
		c.hidAt, c.hidFrom = time.Now(), threats
		c.hidBefore = slices.ContainsFunc(threats, func(t fight.Threat) bool { return counts[t.ID].stays > 0 })
		err := c.build(a, plan)
		if err == nil {
			counts.add(a.Senses, threats, retreatCount{stays: 1})
		}
		return err
	}, "shutting itself in, away from a " + threats[0].Type.Name
}

func noticeNightfall(s action.Situation) (func(*action.Actor) error, string) {
	const tooLate = 23_000
	if !dark(s.State) || s.DayTime > tooLate || s.DayTime < dusk || s.IdleTicks < restlessTicks || s.Sleeping || campOf(s).sheltered(s.Senses) {
		return nil, ""
	}
	hostile := func(e client.Entity) bool { return e.Type.Category == gamedata.Hostile }
	if !slices.ContainsFunc(s.Entities, hostile) || s.GameMode != client.Survival || s.May(action.Digging) != nil ||
		s.May(action.Placing) != nil || s.Vehicle != proto.NoEntity || indoors(s.Senses) {
		return nil, ""
	}
	return digIn, "looking for a place to dig in for the night"
}

// indoors reports whether the bot is under a roof that someone built.
func indoors(s action.Senses) bool {
	const highestRoof = 12
	roof, found := s.World.Cast(s.Eye(), s.Eye().Add(cube.Vec{Y: highestRoof}), s.World.Obstructs)
	return found && action.NatureOf(s).NearBuilding(roof.Pos)
}

func digIn(a *action.Actor) error {
	frozen, start := a.Frozen(), a.Body.Pos
	nature := action.NatureOf(frozen).Caching()
	site := path.Where{Goal: path.Within{Point: start, Distance: shelterRange}, Holds: func(feet cube.Vec) bool {
		if nature.InYard(feet.Pos()) {
			return false
		}
		_, found := planShelter(frozen, nature, feet.Pos())
		return found
	}}
	// The search comes first, since a walk would set out even with no site to go to.
	var way path.Path
	options := action.PathOptions(frozen, action.WalkOptions{Budget: shelterBudget})
	if err := a.Compute(func(ctx context.Context) { way, _ = path.Find(ctx, frozen.World, start, site, options) }); err != nil {
		return err
	}
	if way.Outcome != path.Complete {
		return action.ErrNoPath
	}
	top := way.End().Pos()
	if err := action.WalkNoSync(a, path.Near{Pos: top}, action.WalkOptions{Budget: action.ChaseBudget}); err != nil {
		return err
	}
	plan, found := planShelter(a.Senses, action.NatureOf(a.Senses), top)
	if !found {
		return action.ErrNoPath
	}
	c := action.Kept(a, newCamp)
	c.hidAt, c.hidFrom, c.hidBefore = time.Time{}, nil, false
	return c.build(a, plan)
}

// build carries out a plan, from its top.
func (c *camp) build(a *action.Actor, plan shelterPlan) (err error) {
	defer c.beginWork()()
	defer func() { action.NoteRefusal(a.Senses, err) }()
	c.sealed = false
	for feet := plan.top; ; feet = feet.Side(cube.Down) {
		if err := settleIn(a, feet); err != nil {
			return err
		}
		if feet == plan.den {
			break
		}
		floor := feet.Side(cube.Down)
		c.record(a.Senses, change{pos: floor, block: a.KindAt(floor)})
		if _, err := action.Dig(a, floor, action.DigOptions{InPlace: true}); err != nil {
			return err
		}
	}
	for _, pos := range plan.fill {
		if err := c.placeWall(a, pos); err != nil {
			return err
		}
	}
	if a.Body.Pos.Pos() != plan.den {
		return errPushedOut
	}
	c.sealed, c.den, c.dimension = true, plan.den, a.Dimension
	return nil
}

func (c *camp) placeWall(a *action.Actor, pos cube.Pos) error {
	const pickUpTicks = 20
	if has, err := a.Until(pickUpTicks, func() bool { return spareBlock(a.Senses) != nil }); !has {
		return cmp.Or(err, errors.New("the bot has no block to close its shelter with"))
	}
	item := spareBlock(a.Senses)
	c.record(a.Senses, change{pos: pos, block: item.Places, placed: true})
	_, err := action.Place(a, pos, action.PlaceOptions{Item: item, InPlace: true})
	return err
}

// settleIn brings the bot to rest in the middle of a block, where it touches no neighbour and fits down a shaft.
func settleIn(a *action.Actor, feet cube.Pos) error {
	const maxTicks, tolerance = 30, 0.15
	settled, err := a.Until(maxTicks, func() bool {
		_, kept := a.Body.Grip(a.World)
		off := feet.Floor().Sub(a.Body.Pos)
		gap := off.Flat().Sub(a.Body.Vel.Flat().Scale(1 / (1 - kept)))
		if a.Input.Forward = gap.Len() > tolerance && a.Body.OnGround; a.Input.Forward {
			a.Body.Rotation.Yaw = cube.Towards(gap).Yaw
		}
		return !a.Input.Forward && a.Body.OnGround && a.Body.Pos.Pos() == feet && max(math.Abs(off.X), math.Abs(off.Z)) < 0.19
	})
	if err == nil && !settled {
		return errPushedOut
	}
	return err
}
