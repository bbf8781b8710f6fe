package world

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/brief"
)

// machines use up or pass on what they hold, so their items count only when they are gone themselves.
var machines = []string{"hopper", "furnace", "blast_furnace", "smoker", "brewing_stand", "campfire", "crafter", "dropper", "dispenser", "hopper_minecart"}

// itemsIn counts what a holder has by id. An item with a name counts apart.
func (c *comparison) itemsIn(holder nbt.Raw) (items Tally) {
	eachStack(holder, func(s stack) {
		name := s.name()
		if s.inside = ""; name != "" {
			name = c.request.Mask(name)
		}
		items.add(s.describe(name), s.count)
	})
	return items
}

// compareItems returns how a holder's items changed. One that has lost nine tenths is emptied.
func compareItems(was, is Tally) (change Change) {
	change.Taken, change.added = was.beyond(is), is.beyond(was)
	if had := was.Total(); had > 0 && 10*is.Total() <= had {
		change.Emptied = 1
	}
	return change
}

func (c *chunkComparer) compareBlockEntities(dimension string, was, is *anvil.Chunk) {
	if bytes.Equal(was.BlockEntityList.Encoded(), is.BlockEntityList.Encoded()) {
		return
	}
	before, now := blockEntitiesIn(was, c.request.Area), blockEntitiesIn(is, c.request.Area)
	for pos, old := range before {
		current, stands := now[pos]
		if delete(now, pos); bytes.Equal(old.Data.Encoded(), current.Data.Encoded()) {
			continue
		}
		var change Change
		if stands = stands && current.ID == old.ID; !stands || !slices.Contains(machines, old.ID) {
			change = compareItems(c.itemsIn(old.Data), c.itemsIn(current.Data))
		}
		if writing := writingOn(old.Data); stands && strings.HasSuffix(old.ID, "sign") && writing != "" && writing != writingOn(current.Data) {
			change.SignsRewritten = 1
		}
		if len(change.Taken)+len(change.added)+change.SignsRewritten > 0 {
			c.noteAt(dimension, pos, change)
		}
	}
	for pos, placed := range now {
		if items := c.itemsIn(placed.Data); len(items) > 0 {
			c.noteAt(dimension, pos, Change{added: items})
		}
	}
}

func blockEntitiesIn(chunk *anvil.Chunk, area Area) map[cube.Pos]anvil.BlockEntity {
	all := map[cube.Pos]anvil.BlockEntity{}
	for e := range chunk.BlockEntities() {
		if area.holds(e.Pos) {
			all[e.Pos] = e
		}
	}
	return all
}

// keptEntity is an entity that someone would miss. Wild animals, monsters and dropped items come and go.
type keptEntity struct {
	dimension, description string
	pos                    cube.Pos
	// items is nil for what is no container, such as a villager.
	items Tally
}

func holdsItems(id string) bool {
	return strings.HasSuffix(id, "item_frame") || id == "armor_stand" || strings.Contains(id, "chest_")
}

func isKept(e anvil.Entity) bool {
	// An arrow and a dropped item have an Owner too.
	tamed := e.Data.Get("Owner").Exists() && e.Data.Get("Health").Exists() && e.ID != "item"
	return tamed || holdsItems(e.ID) || slices.Contains([]string{"villager", "painting"}, e.ID) ||
		e.Data.Get("PlayerCreated").Int() != 0 || e.Data.Get("CustomName").Exists() && e.ID != "item"
}

// noteEntities takes nil for a chunk that a side lacks, as the game drops one without entities.
func (c *comparison) noteEntities(dimension string, chunk *anvil.Chunk, into map[string]keptEntity) {
	if chunk == nil {
		return
	}
	for e := range chunk.Entities() {
		id := e.Data.Get("UUID")
		if !id.Exists() || !isKept(e) {
			continue
		}
		kept := keptEntity{dimension: dimension, description: e.ID, pos: e.Pos.Pos()}
		if name := plainText(e.Data.Get("CustomName")); name != "" {
			kept.description += fmt.Sprintf(" named %q", brief.Text(c.request.Mask(name), longestName))
		}
		if holdsItems(e.ID) {
			kept.items = c.itemsIn(e.Data)
		}
		c.mu.Lock()
		into[string(id.Encoded())] = kept
		c.mu.Unlock()
	}
}

// compareEntities goes by UUID once all chunks are read, since an entity may have moved to any of them.
func (c *comparison) compareEntities() {
	for id, was := range c.keptBefore {
		is, lives := c.keptNow[id]
		change := compareItems(was.items, is.items)
		if !lives {
			change.EntitiesGone = Tally{was.description: 1}
		}
		if c.request.Area.holds(was.pos) && len(change.Taken)+len(change.EntitiesGone) > 0 {
			c.noteAt(was.dimension, was.pos, change)
		}
	}
}
