package farm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	// biteTicks is a little over the longest wait for a bite, which is twice as long under a roof.
	biteTicks = 1500
	// flightTicks bounds the flight of a hook, and of a catch.
	flightTicks = 40
	// castRange is how far from the water the bot stands at most, and mostSpots how many blocks of water it chooses from.
	castRange = 5
	mostSpots = 24
)

// Fish casts and reels in until enough holds.
func Fish(a *action.Actor, enough func(Tended) bool) (done Tended, err error) {
	defer func() { err = done.explain(err) }()
	done.Caught = map[string]int{}
	rod := a.Data.Gear(gamedata.FishingRod)
	for failures := 0; !enough(done); {
		switch {
		case supplyOf(a.Senses, rod) == 0:
			return done, cause.Errorf(cause.MissingSupplies, "the bot has no %s", rod.Name)
		case a.Inventory.FreeSlots() == 0:
			return done, cause.Errorf(cause.InventoryFull, "the inventory is full")
		}
		aim, err := goToWater(a)
		if err != nil {
			return done, err
		}
		a.Progress("fishing; caught so far: %s", cmp.Or(action.ListCounts(done.Caught), "nothing"))
		before := a.Frozen()
		if err = castAndReel(a, rod, aim); err == nil {
			err = landCatch(a, before, &done)
		}
		if failures++; err == nil {
			failures = 0
		} else if action.Fatal(err) || errors.Is(err, action.ErrForbidden) || failures >= maxFailures {
			return done, err
		}
	}
	return done, nil
}

// goToWater walks to dry ground from which a cast lands in open water, and returns the look for that cast.
func goToWater(a *action.Actor) (cube.Rotation, error) {
	spots, err := findOpenWater(a, mostSpots)
	if err != nil {
		return cube.Rotation{}, err
	} else if len(spots) == 0 {
		return cube.Rotation{}, fmt.Errorf("the bot knows of no open water within %d blocks, outside protected areas; move to a lake, a river or a pond", 2*Radius)
	}
	if aim, found := findCast(a.Senses, a.Body.Pos, spots); found && a.Body.OnGround {
		return aim, nil
	}
	s := a.Frozen()
	goal := path.Where{Goal: path.Within{Point: spots[0].Centre(), Distance: castRange}, Holds: action.Stance(func(feet cube.Vec, _ float64) bool {
		_, found := findCast(s, feet, spots)
		return found
	}).Around}
	if err := action.Walk(a, goal, action.WalkOptions{}); err != nil {
		return cube.Rotation{}, fmt.Errorf("cannot get to the water at %v: %w", spots[0], err)
	}
	aim, found := findCast(a.Senses, a.Body.Pos, spots)
	if !found {
		return aim, fmt.Errorf("the bot finds no clear cast into the water at %v", spots[0])
	}
	return aim, nil
}

// findCast returns a look that casts from dry feet into one of the spots, with some room for error.
func findCast(s action.Senses, feet cube.Vec, spots []cube.Pos) (cube.Rotation, bool) {
	if s.FlagsAt(feet.Pos()).Has(gamedata.Water) {
		return cube.Rotation{}, false
	}
	eye := physics.Standing.Eye(feet)
	for _, spot := range spots {
		if spot.Centre().Distance(feet) > castRange+1 {
			continue
		}
		aim := cube.Towards(spot.Side(cube.Up).Floor().Sub(eye))
		lands := func(turn float32) bool {
			return landsInWater(s, eye, cube.Rotation{Yaw: aim.Yaw, Pitch: aim.Pitch + turn})
		}
		for range 5 { // The hook sinks on its way.
			if lands(0) && lands(-2) && lands(2) {
				return aim, true
			}
			aim.Pitch -= 3
		}
	}
	return cube.Rotation{}, false
}

// landsInWater follows a hook's flight as the game does, and reports whether it meets open water before any block or creature.
func landsInWater(s action.Senses, eye cube.Vec, look cube.Rotation) bool {
	ahead := cube.Rotation{Yaw: look.Yaw}.Direction()
	way := ahead.Add(cube.Vec{Y: min(max(-math.Tan(float64(look.Pitch)*math.Pi/180), -5), 5)})
	pos, velocity := eye.Add(ahead.Scale(0.3)), way.Scale(0.6/way.Len()+0.5)
	for range flightTicks {
		if s.FlagsAt(pos.Pos()).Has(gamedata.Water) {
			return s.MayChange(pos.Pos()) == nil
		}
		velocity.Y -= 0.03
		swept := cube.Standing(pos, 0.25, 0.25).Sweep(velocity)
		if hit, blocked := s.World.Cast(pos, pos.Add(velocity), s.World.Obstructs); blocked {
			return s.FlagsAt(hit.Pos.Side(hit.Face)).Has(gamedata.Water)
		}
		if slices.ContainsFunc(s.Entities, func(e client.Entity) bool { return !e.OwnHook && e.Box().Grow(0.3).Overlaps(swept) }) {
			return false
		}
		pos, velocity = pos.Add(velocity), velocity.Scale(0.92)
	}
	return false
}

func ownHook(s action.Senses) (client.Entity, bool) {
	at := slices.IndexFunc(s.Entities, func(e client.Entity) bool { return e.OwnHook })
	if at < 0 {
		return client.Entity{}, false
	}
	return s.Entities[at], true
}

// castAndReel casts, and reels in at a bite. Otherwise it drops the line by putting the rod away, which pulls nobody.
func castAndReel(a *action.Actor, rod *gamedata.Item, aim cube.Rotation) error {
	defer a.Concentrate()()
	if _, out := ownHook(a.Senses); out {
		if err := action.HoldNothing(a); err != nil {
			return err
		}
		if _, err := a.Until(flightTicks, func() bool { _, out := ownHook(a.Senses); return !out }); err != nil {
			return err
		}
	}
	if err := action.Hold(a, rod); err != nil {
		return err
	}
	if action.NearlyBroken(a.Senses, a.Inventory.Held()) {
		return cause.Errorf(cause.MissingSupplies, "the bot's %s is named or enchanted, and about to break", rod.Name)
	}
	if err := a.Face(a.Eye().Add(aim.Direction())); err != nil {
		return err
	}
	if err := action.BeginUse(a, proto.MainHand); err != nil {
		return err
	}
	cast, interruptions := a.Now, a.Interruptions()
	var hook client.Entity
	var out bool
	_, err := a.Until(biteTicks, func() bool {
		hook, out = ownHook(a.Senses)
		afloat := out && (a.FlagsAt(hook.Pos.Pos()) | a.FlagsAt(hook.Pos.Sub(cube.Vec{Y: 0.5}).Pos())).Has(gamedata.Water)
		return hook.Biting || a.Interruptions() != interruptions || a.Now-cast > flightTicks && !afloat
	})
	switch {
	case err != nil:
		return err
	case hook.Biting && a.HeldItem() == rod:
		return action.BeginUse(a, proto.MainHand)
	case !out:
		return errors.New("the server showed no hook after the cast, or took it away")
	}
	return errors.Join(fmt.Errorf("nothing bit at the hook at %v", hook.Pos.Pos()), action.HoldNothing(a))
}

// landCatch waits for the catch to fly to the bot, fetches it if it falls short, and counts it.
func landCatch(a *action.Actor, before action.Senses, done *Tended) error {
	had := a.Inventory.Counts()
	gained := func() (more bool) {
		for name, count := range a.Inventory.Counts() {
			if count > had[name] {
				more = true
			}
		}
		return more
	}
	landed, err := a.Until(flightTicks, gained)
	left := ""
	if err == nil && !landed {
		left, err = pickUpNew(a, before, a.Body.Pos, castRange+scatter)
	}
	if err != nil {
		return err
	} else if !gained() {
		return errors.New(cmp.Or(left, "the fish got away"))
	}
	for name, count := range a.Inventory.Counts() {
		if count > had[name] {
			done.Caught[name] += count - had[name]
		}
	}
	return nil
}
