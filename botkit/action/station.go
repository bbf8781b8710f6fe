package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// stationRadius is how far the bot walks to a crafting table or a furnace.
	stationRadius = 32
	// stationsTried bounds the walks to stations that turn out to be out of reach.
	stationsTried = 3
	// stationRoom is how far from its feet the bot sets a station down.
	stationRoom = 2
)

// stationsNear lists the stations of a kind that the caller may use, nearest first.
func (s Senses) stationsNear(ctx context.Context, station gamedata.Station) (usable []cube.Pos) {
	kind := []*gamedata.Block{s.Data.Blocks.Named(station.String())}
	for _, block := range s.FindBlocks(ctx, kind, stationRadius, 32) {
		if s.MayChange(block.Pos) == nil && (s.May(Moving) == nil || s.inReach(block.Pos)) {
			usable = append(usable, block.Pos)
		}
	}
	return usable
}

// stationAtHand returns an error unless a station is near or can be set down.
func (s Senses) stationAtHand(ctx context.Context, station gamedata.Station) error {
	if len(s.stationsNear(ctx, station)) > 0 {
		return nil
	}
	if s.Inventory.Count(s.stationItem(station).ID) == 0 {
		return fmt.Errorf("it takes a %v, and the bot has none and finds none that it may use within %d blocks; craft one first", station, stationRadius)
	}
	if err := s.mayAlter(Placing, s.Body.Pos.Pos()); err != nil {
		return fmt.Errorf("it takes a %v, and the bot cannot place its own: %w", station, err)
	}
	return nil
}

func (s Senses) stationItem(station gamedata.Station) *gamedata.Item {
	return s.Data.Items.Named(station.String())
}

// reachStation brings a station into reach: one of candidates, or else the bot's own, which it places.
func (a *Actor) reachStation(station gamedata.Station, candidates []cube.Pos) (pos cube.Pos, placed bool, err error) {
	err = fmt.Errorf("the bot has no %v", station)
	for _, pos := range candidates[:min(len(candidates), stationsTried)] {
		if err = Reach(a, pos); err == nil || Fatal(err) {
			return pos, false, err
		}
		err = fmt.Errorf("the %v at %v is out of reach: %w", station, pos, err)
	}
	if a.Inventory.Count(a.stationItem(station).ID) == 0 {
		return pos, false, err
	}
	pos, err = a.setDown(a.stationItem(station))
	return pos, err == nil, err
}

// siting is a kind of place for a station, in the order of preference.
type siting int

const (
	inTheOpen  siting = iota
	inANiche          // carved out of natural rock
	inAPassage        // where it may bar the way
	sitings
)

// setDown places a block next to the bot.
func (a *Actor) setDown(item *gamedata.Item) (cube.Pos, error) {
	if _, err := a.Until(landingTicks, func() bool { return !a.falling() }); err != nil {
		return cube.Pos{}, err
	}
	options, wilds := PlaceOptions{Item: item, InPlace: true}, supply.NewWilds(a.World)
	failure := fmt.Errorf("there is no room for a %s near %v; move to open ground", item.Name, a.Body.Pos.Pos())
	for kind := range sitings {
		spots := slices.DeleteFunc(a.spotsAround(), func(pos cube.Pos) bool { return !a.suits(kind, pos, options, wilds) })
		for _, pos := range spots[:min(len(spots), stationsTried)] {
			var err error
			if kind == inANiche {
				_, err = Dig(a, pos, DigOptions{InPlace: true})
			}
			if err == nil {
				_, err = Place(a, pos, options)
			}
			if err == nil || Fatal(err) {
				return pos, err
			}
			failure = fmt.Errorf("could not place the %s: %w", item.Name, err)
		}
	}
	return cube.Pos{}, failure
}

// spotsAround lists the blocks near the bot's feet that its body is not in, nearest first.
func (s Senses) spotsAround() (spots []cube.Pos) {
	feet := s.Body.Pos.Pos()
	for dy := -1; dy <= 1; dy++ {
		for dx := -stationRoom; dx <= stationRoom; dx++ {
			for dz := -stationRoom; dz <= stationRoom; dz++ {
				if pos := feet.Offset(dx, dy, dz); (dx != 0 || dz != 0) && s.occupant(pos.Box()) == "" {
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

func (s Senses) suits(kind siting, pos cube.Pos, options PlaceOptions, wilds supply.Wilds) bool {
	if s.MayChange(pos) != nil || !s.flagsAt(pos.Side(cube.Down)).Has(gamedata.Solid) || s.flagsAt(pos).Has(gamedata.Lava) {
		return false
	}
	if kind == inANiche { // in a wall, not in the floor or a stair
		_, seen := s.World.Aim(s.Eye(), pos, s.World.Obstructs)
		return seen && s.flagsAt(pos).Has(gamedata.Solid) && s.flagsAt(pos.Side(cube.Up)).Has(gamedata.Solid) &&
			s.May(Digging) == nil && wilds.MayTunnel(pos) && s.DigHazard(pos) == nil
	}
	return s.isPassage(pos) == (kind == inAPassage) && s.World.Sees(s.Eye(), pos.Centre()) && s.CanPlace(pos, options)
}

// isPassage reports whether someone standing at pos would have walls on two sides and ways on the others.
func (s Senses) isPassage(pos cube.Pos) bool {
	ways := 0
	for _, side := range cube.Sides {
		if s.flagsAt(pos.Side(cube.Up).Side(side)).Has(gamedata.Passable | gamedata.Openable) {
			ways++
		}
	}
	return ways == 2
}
