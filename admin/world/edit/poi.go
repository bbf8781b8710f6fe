package edit

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// mergePoints returns the points of interest of now with those that then has in area, or the zero Raw if nothing changes.
// Either may be absent. hasNewBlocks says whether blocks are restored in a section.
//
// The game rebuilds a section that is not Valid from its blocks, but keeps any record that it finds at a block's place,
// whatever its type. So the records in the area are replaced too, which also gives villagers back their beds and work.
func mergePoints(now, then nbt.Raw, area world.Area, hasNewBlocks func(sectionY int) bool) nbt.Raw {
	base := now
	// Records of another release are not taken over. Without them, only stale ones are removed.
	mayTake := !now.Exists() || !then.Exists() || versionOf(now) == versionOf(then)
	if !mayTake {
		then = nbt.Raw{}
	} else if !now.Exists() {
		base = then.Without("Sections")
	}
	sections, former := now.Get("Sections"), then.Get("Sections")
	var names []string
	for _, compound := range []nbt.Raw{sections, former} {
		for name := range compound.Fields() {
			names = append(names, string(name))
		}
	}
	isChanged := false
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		y, err := strconv.Atoi(name)
		if err != nil {
			continue
		}
		section := sections.Get(name)
		records, differing := mergeList(section.Get("Records"), former.Get(name, "Records"), area, recordPos)
		if hasNewBlocks(y) && section.Exists() || len(differing) > 0 && mayTake {
			sections, isChanged = sections.With(name, section.With("Valid", nbt.RawByte(0)).With("Records", nbt.RawList(records))), true
		}
	}
	if !isChanged {
		return nbt.Raw{}
	}
	return base.With("Sections", sections)
}

func recordPos(record nbt.Raw) cube.Pos {
	at := ints(record.Get("pos"), 3)
	return cube.Pos{X: at[0], Y: at[1], Z: at[2]}
}

// ints returns the numbers of an int array, or zeros unless it has count of them.
func ints(array nbt.Raw, count int) []int {
	numbers := make([]int, count)
	for i := 0; array.Kind() == nbt.KindIntArray && array.Len() == count && i < count; i++ {
		numbers[i] = int(int32(binary.BigEndian.Uint32(array.Bytes()[4*i:])))
	}
	return numbers
}

func versionOf(chunk nbt.Raw) int { return int(chunk.Get("DataVersion").Int()) }
