package craft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// stationRadius is how far the bot walks to a crafting table or a furnace.
	stationRadius = 32
	// stationsTried bounds the walks to stations that turn out to be out of reach.
	stationsTried = 3
	// stationRoom is how far from its feet the bot sets a station down.
	stationRoom = 2
	// landTicksBeforePlacing bounds the wait for the bot to land before it does so.
	landTicksBeforePlacing = 12
)

var errNoRoom = errors.New("there is no room")

// StationsNear lists the stations of a kind that the caller may use, nearest first.
func StationsNear(ctx context.Context, s action.Senses, station gamedata.Station) (usable []cube.Pos) {
	kind := []*gamedata.Block{s.Data.Blocks.Named(station.String())}
	if station == gamedata.Anvil {
		kind = append(kind, s.Data.Blocks.Named("chipped_anvil"), s.Data.Blocks.Named("damaged_anvil"))
	}
	guarded := action.GuardedLand(s)
	for _, block := range s.FindBlocks(ctx, kind, stationRadius, 32) {
		if s.MayChange(block.Pos) == nil && !guarded.Covers(block.Pos) && (s.May(action.Moving) == nil || s.InReach(block.Pos)) {
			usable = append(usable, block.Pos)
		}
	}
	return usable
}

// StationAtHand returns an error unless a station is near or can be set down.
func StationAtHand(ctx context.Context, s action.Senses, station gamedata.Station) error {
	if len(StationsNear(ctx, s, station)) > 0 {
		return nil
	}
	if s.Inventory.Count(StationItem(s, station).ID) == 0 {
		return fmt.Errorf("it takes a %v, and the bot has none and finds none that it may use within %d blocks; craft one first", station, stationRadius)
	}
	if err := action.MayAlter(s, action.Placing, s.Body.Pos.Pos()); err != nil {
		return fmt.Errorf("it takes a %v, and the bot cannot place its own: %w", station, err)
	}
	return nil
}

// StationItem returns the item that places a station.
func StationItem(s action.Senses, station gamedata.Station) *gamedata.Item {
	return s.Data.Items.Named(station.String())
}

// ReachStation brings a station into reach: one of candidates, or else the bot's own, which it places.
func ReachStation(a *action.Actor, station gamedata.Station, candidates []cube.Pos) (pos cube.Pos, placed bool, err error) {
	err = fmt.Errorf("the bot has no %v", station)
	for _, pos := range candidates[:min(len(candidates), stationsTried)] {
		if err = action.Reach(a, pos); err == nil || action.Fatal(err) {
			return pos, false, err
		}
		err = fmt.Errorf("the %v at %v is out of reach: %w", station, pos, err)
	}
	if a.Inventory.Count(StationItem(a.Senses, station).ID) == 0 {
		return pos, false, err
	}
	pos, err = SetDown(a, StationItem(a.Senses, station))
	return pos, err == nil, err
}

// SetDown places a block near the bot, on land that the server does not protect.
func SetDown(a *action.Actor, item *gamedata.Item) (pos cube.Pos, err error) {
	for range stationsTried {
		if err = leaveGuardedLand(a); action.Fatal(err) {
			break
		}
		// If the bot could not leave, the server's refusal says best what is wrong.
		stayed := err != nil
		pos, err = placeNearby(a, item)
		if errors.Is(err, errNoRoom) && !stayed {
			if walked := walkToOpenGround(a); action.Fatal(walked) {
				return pos, walked
			} else if walked == nil {
				continue
			}
		}
		if stayed || !action.NoteRefusal(a.Senses, err) {
			break
		}
	}
	return pos, err
}

// walkToOpenGround leaves water or a cramped place for the nearest with a free, dry block beside it.
func walkToOpenGround(a *action.Actor) error {
	s, guarded := a.Frozen(), action.GuardedLand(a.Senses)
	dry := func(pos cube.Pos) bool {
		return path.SafeToStand(s.World, pos) && !s.FlagsAt(pos).Has(gamedata.Water) && !guarded.Covers(pos) && s.MayChange(pos) == nil
	}
	roomy := func(feet cube.Vec) bool {
		return dry(feet.Pos()) && slices.ContainsFunc(cube.Sides[:], func(side cube.Face) bool { return dry(feet.Pos().Side(side)) })
	}
	return action.WalkNoSync(a, path.Where{Goal: path.Away{Point: a.Body.Pos, Distance: stationRoom}, Holds: roomy}, action.WalkOptions{Budget: action.TunnelBudget})
}

// leaveGuardedLand walks to where the server would let the bot set a station down on any side.
func leaveGuardedLand(a *action.Actor) error {
	return action.WalkNoSync(a, action.GuardedLand(a.Senses).Outside(stationRoom), action.WalkOptions{})
}

// spotKind is a kind of place for a station, in the order of preference.
type spotKind int

const (
	inTheOpen  spotKind = iota
	inANiche            // carved out of natural rock
	inAPassage          // where it may bar the way
	spotKinds
)

// placeNearby places a block next to the bot.
func placeNearby(a *action.Actor, item *gamedata.Item) (cube.Pos, error) {
	if _, err := a.Until(landTicksBeforePlacing, func() bool { return !a.Falling() }); err != nil {
		return cube.Pos{}, err
	}
	options, nature := action.PlaceOptions{Item: item, InPlace: true}, action.NatureOf(a.Senses)
	guarded := action.GuardedLand(a.Senses)
	failure := fmt.Errorf("%w for a %s near %v; move to open ground", errNoRoom, item.Name, a.Body.Pos.Pos())
	for kind := range spotKinds {
		spots := slices.DeleteFunc(spotsAround(a.Senses), func(pos cube.Pos) bool { return !suits(a.Senses, kind, pos, options, nature) })
		if free := slices.DeleteFunc(slices.Clone(spots), guarded.Covers); !guarded.Covers(a.Body.Pos.Pos()) {
			spots = free
		}
		for _, pos := range spots[:min(len(spots), stationsTried)] {
			var err error
			if kind == inANiche {
				_, err = action.Dig(a, pos, action.DigOptions{InPlace: true})
			}
			if err == nil {
				_, err = action.Place(a, pos, options)
			}
			if err == nil || action.Fatal(err) {
				return pos, err
			}
			failure = fmt.Errorf("could not place the %s: %w", item.Name, err)
		}
	}
	return cube.Pos{}, failure
}

// spotsAround lists the blocks near the bot's feet that its body is not in, nearest first.
func spotsAround(s action.Senses) (spots []cube.Pos) {
	feet := s.Body.Pos.Pos()
	for dy := -1; dy <= 1; dy++ {
		for dx := -stationRoom; dx <= stationRoom; dx++ {
			for dz := -stationRoom; dz <= stationRoom; dz++ {
				if pos := feet.Offset(dx, dy, dz); (dx != 0 || dz != 0) && action.Occupant(s, pos.Box()) == "" {
					spots = append(spots, pos)
				}
			}
		}
	}
	slices.SortStableFunc(spots, func(a, b cube.Pos) int {
		return cmp.Compare(a.Floor().Distance(s.Body.Pos), b.Floor().Distance(s.Body.Pos))
	})
	return spots
}

func suits(s action.Senses, kind spotKind, pos cube.Pos, options action.PlaceOptions, nature supply.Nature) bool {
	if s.MayChange(pos) != nil || !s.FlagsAt(pos.Side(cube.Down)).Has(gamedata.Solid) || s.FlagsAt(pos).Has(gamedata.Lava) {
		return false
	}
	if kind == inANiche { // in a wall, not in the floor or a stair
		return action.CanClick(s, pos) && s.FlagsAt(pos).Has(gamedata.Solid) && s.FlagsAt(pos.Side(cube.Up)).Has(gamedata.Solid) &&
			s.May(action.Digging) == nil && nature.MayTunnel(pos) && action.DigHazard(s, pos) == nil
	}
	return isPassage(s, pos) == (kind == inAPassage) && s.World.Sees(s.Eye(), pos.Centre()) && action.CanPlace(s, pos, options)
}

// isPassage reports whether someone standing at pos would have walls on two sides and ways on the others.
func isPassage(s action.Senses, pos cube.Pos) bool {
	ways := 0
	for _, side := range cube.Sides {
		if s.FlagsAt(pos.Side(cube.Up).Side(side)).Has(gamedata.Passable | gamedata.Openable) {
			ways++
		}
	}
	return ways == 2
}
