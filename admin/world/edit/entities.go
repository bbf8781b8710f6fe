package edit

import (
	"context"
	"slices"
	"sync"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// uuids is a set of entities, by the bytes of their UUIDs.
type uuids map[string]bool

func uuidOf(entity nbt.Raw) string { return string(entity.Get("UUID").Bytes()) }

// withPassengers returns the entities and all that ride on them.
func withPassengers(entities []nbt.Raw) (all []nbt.Raw) {
	for _, entity := range entities {
		all = append(append(all, entity), withPassengers(slices.Collect(entity.Get("Passengers").Items()))...)
	}
	return all
}

func (set uuids) add(entities []nbt.Raw) {
	for _, entity := range withPassengers(entities) {
		if id := uuidOf(entity); id != "" {
			set[id] = true
		}
	}
}

func (set uuids) minus(other uuids) uuids {
	rest := uuids{}
	for id := range set {
		if !other[id] {
			rest[id] = true
		}
	}
	return rest
}

// splitEntities sorts a chunk's entities by whether they are in area. A passenger counts as where its vehicle is.
func splitEntities(chunk *anvil.Chunk, area world.Area) (inside, outside []nbt.Raw) {
	if chunk == nil {
		return nil, nil
	}
	for entity := range chunk.EntityList.Items() {
		var at cube.Vec
		for number := range entity.Get("Pos").Items() {
			at = cube.Vec{X: at.Y, Y: at.Z, Z: number.Float()}
		}
		if at.Finite() && area.Contains(at.Pos()) {
			inside = append(inside, entity)
		} else {
			outside = append(outside, entity)
		}
	}
	return inside, outside
}

// filterEntities returns the entities and passengers that keep accepts. One whose vehicle goes stands by itself.
func filterEntities(entities []nbt.Raw, keep func(nbt.Raw) bool) []nbt.Raw {
	kept, dismounted := filterRiders(entities, keep)
	return append(kept, dismounted...)
}

func filterRiders(entities []nbt.Raw, keep func(nbt.Raw) bool) (kept, dismounted []nbt.Raw) {
	for _, entity := range entities {
		passengers := slices.Collect(entity.Get("Passengers").Items())
		riding, loose := filterRiders(passengers, keep)
		switch dismounted = append(dismounted, loose...); {
		case !keep(entity):
			dismounted = append(dismounted, riding...)
		case len(passengers) == 0:
			kept = append(kept, entity)
		case len(riding) == 0:
			kept = append(kept, entity.Without("Passengers"))
		default:
			kept = append(kept, entity.With("Passengers", nbt.RawList(riding)))
		}
	}
	return kept, dismounted
}

// findEntities returns those of wanted that are anywhere in home's world, or saved with a player. unread counts the
// chunks and files that it could not look into.
func findEntities(ctx context.Context, save *world.Save, home *world.Dimension, wanted uuids, progress world.Progress) (found uuids, unread int, err error) {
	if found = (uuids{}); len(wanted) == 0 {
		return found, 0, nil
	}
	var mu sync.Mutex
	note := func(id string, err error) {
		if err == nil && !wanted[id] {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		if err != nil {
			unread++
		} else {
			found[id] = true
		}
	}
	for _, d := range home.World().Dimensions {
		regions, err := d.Regions(anvil.Entities)
		note("", err)
		err = inParallel(ctx, len(regions), "looking for entities that have moved", progress, func(_ context.Context, i int) error {
			for chunk, err := range d.ChunksOf(regions[i : i+1]) {
				if note("", err); err == nil {
					for entity := range chunk.Entities() {
						note(uuidOf(entity.Data), nil)
					}
				}
			}
			return nil
		})
		if err != nil {
			return nil, 0, err
		}
	}
	for _, file := range save.PlayerFiles() {
		player, err := file.Read()
		note("", err)
		carried := []nbt.Tag{player.Get("RootVehicle", "Entity"), player.Get("ShoulderEntityLeft"), player.Get("ShoulderEntityRight")}
		for carried = slices.AppendSeq(carried, player.Get("ender_pearls").Items()); len(carried) > 0; carried = carried[1:] {
			note(string(carried[0].Get("UUID").Bytes()), nil)
			carried = slices.AppendSeq(carried, carried[0].Get("Passengers").Items())
		}
	}
	return found, unread, context.Cause(ctx)
}
