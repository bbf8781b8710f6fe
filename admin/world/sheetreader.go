package world

import (
	"errors"
	"hash/crc32"
	"math"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
)

// sheetReader brings sheets up to date. It belongs to one worker.
type sheetReader struct {
	*worker
	// cache is nil for a view that is not kept: a snapshot's, or one cut at a height.
	cache *sheetCache
	// top, if set, is the height of the highest block that may show.
	top      *int
	surfaces *surfaces
	sheets   map[sheetKind]*sheet
	codec    sheetCodec
	stored   []byte
	// cannotKeep is set once the cache has refused a sheet.
	cannotKeep bool
}

// kept returns a sheet as the cache has it. It is valid until the next call for its kind.
func (r *sheetReader) kept(file regionFile, kind sheetKind) *sheet {
	s := r.sheets[kind]
	if s == nil {
		s = newSheet(kind)
		r.sheets[kind] = s
	}
	if r.cache == nil {
		s.reset()
	} else {
		r.cache.load(&r.codec, file, s)
	}
	return s
}

// refresh brings a sheet up to date within the scan's area, as far as it gets before the scan ends.
func (r *sheetReader) refresh(file regionFile, s *sheet, stamp fileStamp) {
	if s.kind == coarseSheet {
		fine := r.kept(file, fineSheet)
		if !fine.covers(file.Pos, r.area, stamp) {
			r.refresh(file, fine, stamp)
		}
		s.reduce(fine)
	} else if !r.readChanges(file, s, stamp) {
		return
	}
	if r.cache != nil && r.cache.save(&r.codec, file, s) != nil {
		r.cannotKeep = true
	}
}

// readChanges draws the chunks whose bytes are not those that the sheet was drawn from, and reports whether the sheet changed.
func (r *sheetReader) readChanges(file regionFile, s *sheet, stamp fileStamp) (changed bool) {
	notes, source := s.notes, s.source
	f, err := region.Open(file.dimension.FS, file.Path)
	if err != nil {
		r.fail(file.Path, err)
		s.reset()
		for index := range s.notes {
			s.notes[index].State = chunkDamaged
		}
		s.source = stamp
		return s.notes != notes || s.source != source
	}
	defer f.Close()
	s.source = stamp
	for index := range s.notes {
		note := &s.notes[index]
		note.Current = note.Current && stamp == source && stamp.settled()
		switch {
		case note.Current || !r.area.overlaps(chunkArea(f.Pos.Chunk(index))) || r.ctx.Err() != nil:
		case note.State == chunkAbsent && !f.Header[index].Exists() || r.isUnchanged(f, index, *note):
			note.Current, note.Saved = true, f.Header[index].Timestamp
		default:
			*note = r.readChunk(file, f, index, s)
		}
	}
	return s.notes != notes || s.source != source
}

// isUnchanged goes by the bytes, since other programs change chunks and leave their timestamps.
func (r *sheetReader) isUnchanged(f *region.File, index int, note chunkNote) bool {
	if note.State != chunkFinished && note.State != chunkUnfinished {
		return false
	}
	stored, err := f.Stored(index, &r.stored)
	return err == nil && !stored.External && crc32.ChecksumIEEE(stored.Data) == note.Sum
}

func (r *sheetReader) readChunk(file regionFile, f *region.File, index int, s *sheet) chunkNote {
	note := chunkNote{Saved: f.Header[index].Timestamp, State: chunkFinished, Current: true}
	var seen columns
	chunk, err := r.decoder.Read(f, index)
	switch {
	case err != nil:
	case s.kind == entitySheet:
		for range chunk.Entities() {
			note.Value++
		}
	case !chunk.Full:
		note.State = chunkUnfinished
	default:
		note.Value = int32(min(max(chunk.InhabitedTime/ticksPerMinute, 0), math.MaxInt32))
		if err = r.surfaces.draw(chunk, r.viewOf(file.dimension), &r.indices, &seen); err != nil {
			seen, err = columns{}, &anvil.ChunkError{Pos: chunk.Pos, Err: err}
		}
	}
	switch {
	case err == nil:
		note.Sum = crc32.ChecksumIEEE(chunk.Stored.Data)
	case errors.Is(err, region.ErrAbsent):
		note = chunkNote{Current: true}
	case errors.Is(err, anvil.ErrTooOld):
		note.State = chunkTooOld
	default:
		// It is tried again each time, so that each answer names the cause, and one that passes is forgotten.
		note = chunkNote{State: chunkDamaged}
		r.fail(file.Path, err)
	}
	if s.kind == fineSheet {
		s.setChunk(index, &seen)
	}
	return note
}

func (r *sheetReader) viewOf(d *Dimension) viewpoint {
	switch {
	case r.top != nil:
		return viewpoint{top: *r.top}
	case hasRoof(d):
		return viewpoint{top: netherRoof, underRoof: true}
	}
	return viewpoint{top: math.MaxInt16}
}
