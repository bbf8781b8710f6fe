package edit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	gameworld "github.com/mcsteward/mcsteward/botkit/world"
)

// blockChanges is how a chunk of the folder "region" differs from the backup's, within an area.
type blockChanges struct {
	blocks, blockEntities, ticks int
	// sections are the heights, divided by 16, at which blocks differ.
	sections []int
	// columns is indexed by z*16 + x.
	columns [16 * 16]bool
}

func (c *blockChanges) any() bool { return c.blocks+c.blockEntities+c.ticks > 0 }

// mergeBlocks returns now with the blocks, block entities and ticks that then has in area, which lies within the chunk.
func mergeBlocks(now, then *anvil.Chunk, area world.Area) (merged nbt.Raw, changes blockChanges, err error) {
	merged, former := rootOf(now), rootOf(then)
	sections, formerSections := slices.Collect(merged.Get("sections").Items()), slices.Collect(former.Get("sections").Items())
	for _, y := range sectionHeights(now, then) {
		if y*16 > area.Max.Y || y*16+15 < area.Min.Y {
			continue
		}
		at, formerAt := findSection(sections, y), findSection(formerSections, y)
		var ours, theirs unpacked
		if err := cmp.Or(ours.load(now, y, sections, at), theirs.load(then, y, formerSections, formerAt)); err != nil {
			return merged, changes, &anvil.ChunkError{Pos: now.Pos, Err: err}
		}
		if !ours.take(&theirs, y, area, &changes) {
			continue
		}
		if changes.sections = append(changes.sections, y); at < 0 {
			at, sections = len(sections), append(sections, formerSections[formerAt])
		}
		sections[at] = sections[at].With("block_states", ours.pack(sections[at].Get("block_states")))
	}
	if changes.blocks > 0 {
		merged = withoutCaches(merged, sections)
	}
	// The game takes only the low bits of a block entity's x and z, and drops a tick that lies in another chunk.
	inChunk := func(item nbt.Raw) cube.Pos {
		at := blockPos(item)
		return cube.Pos{X: int(now.Pos.X)*16 + at.X&15, Y: at.Y, Z: int(now.Pos.Z)*16 + at.Z&15}
	}
	for _, list := range []struct {
		name  string
		place func(nbt.Raw) cube.Pos
		count *int
	}{{"block_entities", inChunk, &changes.blockEntities}, {"block_ticks", blockPos, &changes.ticks}, {"fluid_ticks", blockPos, &changes.ticks}} {
		items, differing := mergeList(merged.Get(list.name), former.Get(list.name), area, list.place)
		if *list.count += len(differing); len(differing) > 0 {
			merged = merged.With(list.name, nbt.RawList(items))
		}
		for at := range differing {
			changes.columns[at.Z&15*16+at.X&15] = changes.columns[at.Z&15*16+at.X&15] || list.count == &changes.blockEntities
		}
	}
	return merged, changes, nil
}

func blockPos(item nbt.Raw) (at cube.Pos) {
	for name, value := range item.Fields() {
		switch string(name) {
		case "x":
			at.X = int(value.Int())
		case "y":
			at.Y = int(value.Int())
		case "z":
			at.Z = int(value.Int())
		}
	}
	return at
}

// mergeList returns the items of now outside area and those of then inside it, and the places at which that changes anything.
func mergeList(now, then nbt.Raw, area world.Area, place func(nbt.Raw) cube.Pos) (merged []nbt.Raw, differing map[cube.Pos]bool) {
	var replaced []nbt.Raw
	for item := range now.Items() {
		if area.Contains(place(item)) {
			replaced = append(replaced, item)
		} else {
			merged = append(merged, item)
		}
	}
	kept := len(merged)
	for item := range then.Items() {
		if area.Contains(place(item)) {
			merged = append(merged, item)
		}
	}
	differing = map[cube.Pos]bool{}
	for _, item := range unmatched(replaced, merged[kept:]) {
		differing[place(item)] = true
	}
	return merged, differing
}

// unmatched returns the items that one list has more often than the other.
func unmatched(a, b []nbt.Raw) []nbt.Raw {
	balance := map[string]int{}
	for _, item := range a {
		balance[string(item.Encoded())]++
	}
	for _, item := range b {
		balance[string(item.Encoded())]--
	}
	return slices.DeleteFunc(slices.Concat(a, b), func(item nbt.Raw) bool { return balance[string(item.Encoded())] == 0 })
}

// withoutCaches returns the chunk with these sections, and without light and height maps. The game's own --eraseCache
// removes the same, and it works them out when it loads the chunk. Paper also goes by the tags of its light engine.
func withoutCaches(chunk nbt.Raw, sections []nbt.Raw) nbt.Raw {
	var kept []nbt.Raw
	for _, section := range sections {
		section = section.Without("BlockLight", "SkyLight", "starlight.blocklight_state", "starlight.skylight_state")
		// A section just outside the world holds nothing but light.
		for range section.Without("Y").Fields() {
			kept = append(kept, section)
			break
		}
	}
	return chunk.With("sections", nbt.RawList(kept)).Without("Heightmaps", "isLightOn", "starlight.light_version")
}

func sectionHeights(chunks ...*anvil.Chunk) (heights []int) {
	for _, chunk := range chunks {
		for _, section := range chunk.Sections {
			heights = append(heights, section.Y)
		}
	}
	slices.Sort(heights)
	return slices.Compact(heights)
}

// findSection prefers a section with blocks to one with only light. It returns -1 if there is neither.
func findSection(sections []nbt.Raw, y int) (found int) {
	found = -1
	for i, section := range sections {
		if int(int8(section.Get("Y").Int())) == y && (found < 0 || section.Get("block_states").Exists()) {
			found = i
		}
	}
	return found
}

// unpacked is the blocks of a section. entries parallels palette with the saved form of each, or the zero Raw for air that was not saved.
type unpacked struct {
	palette []*anvil.Block
	entries []nbt.Raw
	indices anvil.Indices
}

func (u *unpacked) load(chunk *anvil.Chunk, y int, sections []nbt.Raw, at int) error {
	section := chunk.Section(y * 16)
	if section != nil && at >= 0 {
		u.entries = slices.Collect(sections[at].Get("block_states", "palette").Items())
	}
	if len(u.entries) == 0 {
		u.palette, u.entries = []*anvil.Block{anvil.Air}, []nbt.Raw{{}}
		return nil
	}
	if u.palette = section.Palette; len(u.palette) != len(u.entries) {
		return fmt.Errorf("section %d has more than one palette", y)
	}
	return section.Unpack(&u.indices)
}

// take copies the blocks of other that lie in area and differ, and reports whether there were any.
func (u *unpacked) take(other *unpacked, sectionY int, area world.Area, changes *blockChanges) bool {
	before := changes.blocks
	for y := max(area.Min.Y, sectionY*16); y <= min(area.Max.Y, sectionY*16+15); y++ {
		for z := area.Min.Z; z <= area.Max.Z; z++ {
			for x := area.Min.X; x <= area.Max.X; x++ {
				if i := gameworld.Index(x, y, z); !u.palette[u.indices[i]].Equal(other.palette[other.indices[i]]) {
					u.indices[i] = uint16(len(u.palette)) + other.indices[i]
					changes.blocks++
					changes.columns[z&15*16+x&15] = true
				}
			}
		}
	}
	u.entries = slices.Concat(u.entries, other.entries)
	return changes.blocks > before
}

// pack returns container with these blocks. As the game does, it lists each block that occurs once. It uses u up.
func (u *unpacked) pack(container nbt.Raw) nbt.Raw {
	var palette []nbt.Raw
	places, renumbered := map[string]int{}, slices.Repeat([]int{-1}, len(u.entries))
	for _, index := range &u.indices {
		if renumbered[index] >= 0 {
			continue
		}
		entry := u.entries[index]
		if !entry.Exists() {
			entry = airLike(u.entries)
		}
		if _, known := places[string(entry.Encoded())]; !known {
			places[string(entry.Encoded())], palette = len(palette), append(palette, entry)
		}
		renumbered[index] = places[string(entry.Encoded())]
	}
	if container = container.With("palette", nbt.RawList(palette)); len(palette) == 1 {
		return container.Without("data")
	}
	for i, index := range &u.indices {
		u.indices[i] = uint16(renumbered[index])
	}
	return container.With("data", nbt.RawLongArray(anvil.Pack(u.indices[:], len(palette), anvil.BlockBits)))
}

// airLike returns air in the form that the other entries have. From 26.3 on that is only its name.
func airLike(entries []nbt.Raw) nbt.Raw {
	name := nbt.RawString("minecraft:air")
	if slices.ContainsFunc(entries, func(entry nbt.Raw) bool { return entry.Get("Name").Exists() }) {
		return nbt.Raw{}.With("Name", name)
	}
	return name
}
