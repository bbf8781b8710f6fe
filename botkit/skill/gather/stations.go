package gather

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/craft"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// nearbyStations lists other people's stations that are worth trying.
func (e *obtainRun) nearbyStations(station gamedata.Station) []cube.Pos {
	return slices.DeleteFunc(craft.StationsNear(e.Context(), e.Senses, station), func(pos cube.Pos) bool {
		way := pos.Floor().Sub(e.Body.Pos)
		return slices.Contains(e.useless, pos) || way.Len() > nearbyStationRadius || max(way.Y, -way.Y) > nearbyStationRadius/3 ||
			e.Data.Property(e.World.Block(pos), "lit") == "true"
	})
}

// setUp brings a station into reach: the one that the bot has set down, the one that it carries, or someone else's.
func (e *obtainRun) setUp(station gamedata.Station) (cube.Pos, error) {
	if pos, ok := e.own[station]; ok {
		err := action.Reach(e.Actor, pos)
		if err != nil || e.KindAt(pos).Name != station.String() {
			delete(e.own, station)
			return pos, errors.Join(fmt.Errorf("the bot has lost its %v", station), err)
		}
		return pos, nil
	}
	others := e.nearbyStations(station)
	pos, placed, err := craft.ReachStation(e.Actor, station, others)
	if placed {
		e.own[station] = pos
	}
	if placed || err != nil {
		e.useless = append(e.useless, others...)
	}
	return pos, err
}

func (e *obtainRun) smelt(step supply.Step, furnace cube.Pos) error {
	fuels := slices.Sorted(maps.Keys(step.Fuel))
	for _, input := range slices.Sorted(maps.Keys(step.Ingredients)) {
		order := craft.SmeltOrder{Input: e.Data.Item(input), Count: step.Ingredients[input], EmptyOnly: e.own[gamedata.Furnace] != furnace}
		if _, err := craft.SmeltWith(e.Actor, furnace, order, fuels, step.Fuel); err != nil {
			return err
		}
	}
	return nil
}

// collectStations digs up the bot's own stations, with whatever is in them. One that cannot be had back is left.
func (e *obtainRun) collectStations() error {
	for _, station := range slices.Sorted(maps.Keys(e.own)) {
		pos := e.own[station]
		delete(e.own, station)
		kind := supply.Source{Blocks: []*gamedata.Block{craft.StationItem(e.Senses, station).Places}}
		if err := e.makeRoom(kind.Blocks[0].Item.ID); action.Fatal(err) {
			return err
		}
		if e.KindAt(pos).Name != station.String() || len(harvestable(e.Senses, kind).Blocks) == 0 || e.Inventory.FreeSlots() == 0 {
			continue
		}
		before := e.Frozen()
		_, err := action.Dig(e.Actor, pos, action.DigOptions{})
		if err == nil {
			err = e.Wait(2)
		}
		for _, id := range action.NewDrops(e.Senses, before, pos.Centre(), 2) {
			if err == nil {
				err = e.fetch(id)
			}
		}
		if action.Fatal(err) {
			return err
		}
	}
	return nil
}
