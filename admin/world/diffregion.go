package world

import (
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
)

// regionSide is one side's region file. Without a file, it has no chunks.
type regionSide struct {
	regionFile
	file *region.File
	// listed is what a snapshot says of each chunk. It is zero for one of which it says nothing.
	listed [region.Chunks]store.ChunkInfo
}

func (s *regionSide) has(index int) bool { return s.file != nil && s.file.Header[index].Exists() }

func (s *regionSide) close() {
	if s.file != nil {
		s.file.Close()
	}
}

func (c *chunkComparer) open(save *Save, file regionFile, into *regionSide) (err error) {
	if *into = (regionSide{regionFile: file}); file.Path == "" {
		return nil
	}
	if into.file, err = region.Open(file.dimension.FS, file.Path); err != nil {
		c.failIn(save, file, err)
		return err
	}
	if save.Snapshot != nil {
		chunks, _ := save.Snapshot.Chunks(file.Path) // Without the list, every chunk is compared.
		for _, chunk := range chunks {
			into.listed[chunk.Index] = chunk
		}
	}
	return nil
}

func (c *chunkComparer) failIn(save *Save, file regionFile, err error) {
	name := file.Path
	if save == c.request.Before {
		name = fmt.Sprintf("%s in backup %s", name, save.Snapshot.Snapshot.Name)
	}
	c.worker.fail(name, err)
}

func (c *chunkComparer) compareFiles(either regionFile, pair filePair) {
	was, is := &c.sides[0], &c.sides[1]
	err := errors.Join(c.open(c.request.Before, pair.was, was), c.open(c.worker.save, pair.is, is))
	defer was.close()
	defer is.close()
	if err != nil {
		return
	}
	area, byGame := c.request.Area, savedByGame(was, is)
	if either.folder == anvil.Entities {
		area = c.worker.area
	}
	for index := range region.Chunks {
		pos := either.Pos.Chunk(index)
		if !was.has(index) && !is.has(index) || !area.overlaps(chunkArea(pos)) || c.ctx.Err() != nil || c.isSame(was, is, index, byGame) {
			continue
		}
		before, wasErr := c.read(c.request.Before, was, &c.earlier, index)
		now, isErr := c.read(c.worker.save, is, &c.decoder, index)
		if now != nil {
			c.worker.noteSave(now.Stored.Timestamp)
		}
		switch label := either.dimension.Label; {
		case wasErr != nil || isErr != nil:
		case either.folder == anvil.Entities:
			c.noteEntities(label, before, c.keptBefore)
			c.noteEntities(label, now, c.keptNow)
		default:
			c.compareChunks(label, pos, before, now)
		}
	}
}

// savedByGame reports whether some chunk has a later time. If none has, whatever wrote the file keeps times, and they prove nothing.
func savedByGame(was, is *regionSide) bool {
	if was.file == nil || is.file == nil {
		return false
	}
	for index, entry := range &is.file.Header {
		if entry.Timestamp > was.file.Header[index].Timestamp {
			return true
		}
	}
	return false
}

// isSame tells without inflating that a chunk is as it was.
func (c *chunkComparer) isSame(was, is *regionSide, index int, byGame bool) bool {
	old := was.listed[index]
	if old.Size == 0 || !is.has(index) {
		return false
	}
	if later := is.listed[index]; later.Size > 0 {
		return later.Hash == old.Hash
	}
	// A chunk that was saved in the second of the snapshot may have been saved again within it.
	if byGame && is.file.Header[index].Timestamp == old.Timestamp && int64(old.Timestamp) < was.Modified.Unix()-1 {
		size, err := is.file.StoredSize(index)
		return err == nil && size == old.Size
	}
	stored, err := is.file.Stored(index, &c.stored)
	return err == nil && len(stored.Data) == old.Size && store.HashChunk(stored.Data) == old.Hash
}

// read returns nil for a chunk that a side lacks.
func (c *chunkComparer) read(save *Save, side *regionSide, decoder *anvil.Decoder, index int) (chunk *anvil.Chunk, err error) {
	if side.has(index) {
		chunk, err = decoder.Read(side.file, index)
	}
	if err == nil || errors.Is(err, region.ErrAbsent) {
		return chunk, nil
	}
	c.failIn(save, side.regionFile, err)
	return nil, err
}
