package edit

import (
	"context"
	"errors"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// Reason says why a prune keeps a chunk.
type Reason uint8

// The reasons. A chunk has the first that applies.
const (
	absent Reason = iota
	// removable is the lack of a reason.
	removable
	// Unread chunks are damaged, from before 1.18, without a record of the time spent in them, or in a damaged file.
	Unread
	LivedIn
	Built
	Spawn
	Forced
	// Player is where someone is, respawns or died last.
	Player
	Protected
	// Margin chunks lie near one that is Unread, LivedIn or Built.
	Margin
	// Unapproved chunks were not among those that the owner was shown.
	Unapproved
	reasons
)

func (r Reason) String() string {
	return [reasons]string{
		"absent", "removable", "not readable", "lived in", "built on", "round the spawn", "force-loaded", "round players and their beds",
		"protected", "margin", "not approved",
	}[r]
}

// surveyed is what a prune knows of one region.
type surveyed struct {
	pos    region.Pos
	chunks [region.Chunks]Reason
	// external are the files of oversized chunks, by index.
	external map[int][]string
}

// survey reads a region's chunks. under is in ticks.
func survey(ctx context.Context, d *world.Dimension, pos region.Pos, under int64) *surveyed {
	s, reader := &surveyed{pos: pos, external: map[int][]string{}}, regionReader{dimension: d, pos: pos}
	defer reader.close()
	blocks, err := reader.file(anvil.Blocks)
	if blocks == nil {
		for index := 0; err != nil && index < region.Chunks; index++ {
			s.chunks[index] = Unread
		}
		return s
	}
	isIntact, known := s.checkFiles(&reader), origins{d.Name, map[*anvil.Block]origin{}}
	for index := 0; index < region.Chunks && ctx.Err() == nil; index++ {
		if blocks.Header[index].Exists() {
			if s.chunks[index] = judge(&reader, index, under, known); s.chunks[index] == removable && !isIntact {
				s.chunks[index] = Unread
			}
		}
	}
	return s
}

// checkFiles reports whether every chunk of the region's files could be copied to a new file. If not, they are left as they are,
// since a repair may need what lies between the chunks.
func (s *surveyed) checkFiles(reader *regionReader) bool {
	var buffer []byte
	for _, folder := range folders {
		f, err := reader.file(folder)
		if err != nil {
			return false
		}
		for index := 0; f != nil && index < region.Chunks; index++ {
			stored, err := f.Stored(index, &buffer)
			if err != nil && !errors.Is(err, region.ErrAbsent) || len(stored.Data) > region.MaxInlineBytes {
				return false
			} else if stored.External {
				s.external[index] = append(s.external[index], externalPath(reader.dimension, folder, s.pos.Chunk(index)))
			}
		}
	}
	return true
}

func judge(reader *regionReader, index int, under int64, known origins) Reason {
	pos := reader.pos.Chunk(index)
	chunk, err := reader.read(anvil.Blocks, pos)
	switch {
	case err != nil || chunk == nil || chunk.Misplaced || chunk.Status == "":
		return Unread
	case chunk.InhabitedTime >= under:
		return LivedIn
	}
	var hasTime bool
	var structures nbt.Raw
	var scanner nbt.Scanner
	for name, kind := range scanner.Fields(scanner.Reset(chunk.NBT)) {
		if value := scanner.Value(kind); string(name) == "structures" {
			structures = value
		} else if string(name) == "InhabitedTime" {
			hasTime = true
		}
	}
	switch {
	case !hasTime || chunk.InhabitedTime < 0:
		return Unread
	case chunk.Full && known.isBuilt(chunk, structures):
		return Built
	}
	if entities, err := reader.read(anvil.Entities, pos); err != nil {
		return Unread
	} else if entities != nil && hasOwnedEntity(entities) {
		return Built
	}
	return removable
}
