package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

var errChanged = errors.New("the world's files changed while they were being restored")

// chunkChange says how a chunk is to be stored in one folder.
type chunkChange struct {
	folder      anvil.Folder
	compression region.Compression
	// bytes is about what it will take.
	bytes                   int64
	isExternal, wasExternal bool
}

// noteChange plans to store content, unless that is the zero Raw. The chunk keeps the compression that it has.
func (c *boxChunk) noteChange(both *sides, folder anvil.Folder, content nbt.Raw) error {
	if !content.Exists() {
		return nil
	}
	change := chunkChange{folder: folder, compression: region.Zlib, bytes: region.SectorBytes}
	for _, side := range []*regionReader{&both.then, &both.now} {
		if f, _ := side.file(folder); f != nil { // Whoever made content has met any error.
			if stored, err := f.Stored(region.Index(c.pos), nil); err == nil && stored.Compression >= region.Gzip && stored.Compression <= region.LZ4 {
				change.compression, change.bytes = stored.Compression, max(change.bytes, int64(len(stored.Data))+region.SectorBytes)
				change.wasExternal = side == &both.now && stored.External
			}
		}
	}
	// No compression doubles its input.
	if size := len(content.Encoded()); size >= region.MaxChunkBytes {
		return &anvil.ChunkError{Pos: c.pos, Err: fmt.Errorf("it would be larger than %d MiB", region.MaxChunkBytes>>20)}
	} else if size > region.MaxInlineBytes/2 {
		data, err := region.Compress(change.compression, content.AppendNamed(nil))
		if err != nil {
			return err
		}
		change.bytes, change.isExternal = int64(len(data)), len(data) > region.MaxInlineBytes
	}
	c.changes = append(c.changes, change)
	return nil
}

func (c *boxChunk) changeIn(folder anvil.Folder) (chunkChange, bool) {
	if at := slices.IndexFunc(c.changes, func(change chunkChange) bool { return change.folder == folder }); at >= 0 {
		return c.changes[at], true
	}
	return chunkChange{}, false
}

// filesOf lists a region's new files. A chunk's own file comes before the region that points to it, and goes after it.
func (p *BoxPlan) filesOf(r *boxRegion) (files []backup.EditedFile) {
	for _, folder := range folders {
		var obsolete []backup.EditedFile
		var added int64
		for _, c := range r.chunks {
			change, ok := c.changeIn(folder)
			if !ok {
				continue
			}
			added += change.bytes
			if name := externalPath(p.now, folder, c.pos); change.isExternal {
				files = append(files, backup.EditedFile{Name: name, Bytes: change.bytes, Write: func(_ context.Context, out *os.File) error {
					return p.writeExternal(out, c, change)
				}})
			} else if change.wasExternal {
				obsolete = append(obsolete, backup.EditedFile{Name: name})
			}
		}
		if name := p.now.Path(folder, r.pos); added > 0 {
			files = append(files, backup.EditedFile{Name: name, Bytes: sizeOf(p.now, name) + added, Write: func(ctx context.Context, out *os.File) error {
				return p.writeRegion(ctx, out, r, folder)
			}})
		}
		files = append(files, obsolete...)
	}
	return files
}

// compressed works out a chunk's new content again.
func (p *BoxPlan) compressed(both *sides, c *boxChunk, change chunkChange) (data []byte, err error) {
	var content nbt.Raw
	switch change.folder {
	case anvil.Blocks:
		content, err = p.blocksOf(both, c)
	case anvil.Entities:
		content, _, err = p.mergeEntities(both, c)
	default:
		content = p.mergePoints(both, c)
	}
	if err != nil || !content.Exists() {
		return nil, cmp.Or(err, errChanged)
	}
	plain := content.AppendNamed(nil)
	if _, err := both.now.decoder.Decode(c.pos, plain); err != nil {
		return nil, fmt.Errorf("the result would not be readable: %w", err)
	}
	return region.Compress(change.compression, plain)
}

func (p *BoxPlan) blocksOf(both *sides, c *boxChunk) (merged nbt.Raw, err error) {
	then, err := p.readThen(both, anvil.Blocks, c)
	if then == nil {
		return merged, err
	} else if c.isWhole {
		return wholeChunk(then), nil
	}
	now, err := both.now.read(anvil.Blocks, c.pos)
	if now != nil {
		merged, _, err = mergeBlocks(now, then, c.area)
	}
	return merged, err
}

func (p *BoxPlan) writeExternal(out *os.File, c *boxChunk, change chunkChange) error {
	both := p.openSides(region.Of(c.pos))
	defer both.close()
	data, err := p.compressed(both, c, change)
	if err == nil {
		_, err = out.Write(data)
	}
	return err
}

// writeRegion copies the region and adds the new chunks, so that every other one stays as it is, even if damaged.
// The game uses the freed sectors again.
func (p *BoxPlan) writeRegion(ctx context.Context, out *os.File, r *boxRegion, folder anvil.Folder) error {
	writer := region.NewWriter(out)
	old, err := p.now.FS.Open(p.now.Path(folder, r.pos))
	if err == nil {
		defer old.Close()
		writer, err = region.Extend(out, old)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	both := p.openSides(r.pos)
	defer both.close()
	for _, c := range r.chunks {
		change, ok := c.changeIn(folder)
		if !ok {
			continue
		}
		chunk := region.Chunk{Index: region.Index(c.pos), Timestamp: uint32(time.Now().Unix()), Compression: change.compression, External: change.isExternal}
		// Maps and diffs take a chunk with the same time for the same chunk.
		if f, _ := both.now.file(folder); f != nil && f.Header[chunk.Index].Timestamp == chunk.Timestamp {
			chunk.Timestamp++
		}
		if !chunk.External {
			if chunk.Data, err = p.compressed(both, c, change); err != nil {
				return err
			}
		}
		if err := cmp.Or(context.Cause(ctx), writer.Put(chunk)); err != nil {
			return err
		}
	}
	_, err = writer.Finish()
	return err
}
