package land

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// regions is a folder of region files in which a land is kept, as a real server keeps it.
type regions struct {
	dir string
	// saved reads the folder. What it has comes before the land's own source.
	saved Source
	// holds is the columns that the folder is known to have, and unsaved those to be written.
	holds, unsaved map[cube.ColumnPos]bool
}

// KeepInRegions makes the land save every column that it loads in dir, which saved must read.
// The map and the other tools for worlds then see it, and what they write there is loaded.
func (l *Land) KeepInRegions(dir string, saved Source) {
	l.regions = &regions{dir: dir, saved: saved, holds: map[cube.ColumnPos]bool{}, unsaved: map[cube.ColumnPos]bool{}}
}

// InRegions reports whether KeepInRegions was called.
func (l *Land) InRegions() bool { return l.regions != nil }

// MarkUnsaved has the next SaveRegions write a column.
func (l *Land) MarkUnsaved(pos cube.ColumnPos) {
	if l.regions != nil {
		l.regions.unsaved[pos] = true
	}
}

// SaveRegions writes the columns that are new or have changed. live holds the block entities that may differ from the source's.
func (l *Land) SaveRegions(live map[cube.Pos]nbt.Tag) error {
	byRegion := map[region.Pos][]cube.ColumnPos{}
	for pos := range l.regions.unsaved {
		if !l.Missing(pos) {
			byRegion[region.Of(pos)] = append(byRegion[region.Of(pos)], pos)
		}
	}
	for pos, columns := range byRegion {
		if err := l.saveRegion(pos, columns, live); err != nil {
			return err
		}
		for _, column := range columns {
			l.regions.holds[column] = true
		}
	}
	clear(l.regions.unsaved)
	return nil
}

func (l *Land) saveRegion(pos region.Pos, columns []cube.ColumnPos, live map[cube.Pos]nbt.Tag) error {
	chunks, err := readRegion(l.regions.dir, pos)
	if err != nil {
		return err
	}
	for _, column := range columns {
		data, err := nbt.AppendNamed(nil, l.chunkTag(column, l.blockEntitiesToSave(column, live)))
		if err == nil {
			data, err = region.Compress(region.Zlib, data)
		}
		if err != nil {
			return err
		}
		index := region.Index(column)
		chunks[index] = region.Chunk{Index: index, Timestamp: uint32(time.Now().Unix()), Compression: region.Zlib, Data: data}
	}
	var file bytes.Buffer
	inOrder := sorting.Sorted(maps.Values(chunks), func(a, b region.Chunk) int { return a.Index - b.Index })
	if err := errors.Join(region.Write(&file, inOrder), os.MkdirAll(l.regions.dir, 0o755)); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(l.regions.dir, pos.Name()), file.Bytes(), 0o644)
}

// readRegion returns a region's chunks by index. One that is damaged is left out, and so made anew, as in the game.
func readRegion(dir string, pos region.Pos) (map[int]region.Chunk, error) {
	chunks := map[int]region.Chunk{}
	file, err := region.Open(os.DirFS(dir), pos.Name())
	if errors.Is(err, fs.ErrNotExist) {
		return chunks, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	for index := range region.Chunks {
		if chunk, err := file.Stored(index, new([]byte)); err == nil {
			chunks[index] = chunk
		}
	}
	return chunks, nil
}

func (l *Land) blockEntitiesToSave(column cube.ColumnPos, live map[cube.Pos]nbt.Tag) (tags []nbt.Tag) {
	for pos, tag := range l.sourceOf(column).BlockEntities(column) {
		if _, changed := l.changed[column][pos]; !changed && !live[pos].Exists() {
			tags = append(tags, tag)
		}
	}
	for pos, tag := range live {
		if pos.Column() == column {
			tags = append(tags, tag)
		}
	}
	return tags
}

// sourceOf returns where a loaded column came from, or has been saved to.
func (l *Land) sourceOf(pos cube.ColumnPos) Source {
	if l.regions != nil && l.regions.holds[pos] {
		return l.regions.saved
	}
	return l.source
}
