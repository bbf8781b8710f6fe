package terrain

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// maxWarnings bounds each kind of warning, since a modded or old world has thousands of causes.
const maxWarnings = 20

// Config says what a dimension's chunks are turned into.
type Config struct {
	Data         *gamedata.Release
	MinY, Height int
	// Warn hears of chunks that cannot be read, and of blocks and biomes that are replaced.
	Warn func(format string, values ...any)
}

// Dimension reads one dimension's chunks as they are asked for. Its owner serialises access.
type Dimension struct {
	config     Config
	world      *World
	saved      *anvil.Dimension
	decoder    anvil.Decoder
	translator *anvil.Translator
	warnings   map[string]int
}

// Dimension returns nil if the world lacks a dimension of that name.
func (w *World) Dimension(name string, config Config) *Dimension {
	saved := w.saved.Dimension(name)
	if saved == nil {
		return nil
	}
	d := newDimension(saved, config)
	d.world = w
	return d
}

// ReadRegions reads the region files in dir, which need not exist yet. Its result has no Spawn.
func ReadRegions(name, dir string, config Config) *Dimension {
	return newDimension(&anvil.Dimension{Name: name, FS: os.DirFS(filepath.Dir(dir)), Dir: "."}, config)
}

func newDimension(saved *anvil.Dimension, config Config) *Dimension {
	d := &Dimension{config: config, saved: saved, translator: anvil.NewTranslator(config.Data), warnings: map[string]int{}}
	d.translator.Lacks = func(kind, name string) {
		standIn := map[string]string{"block": "stone", "biome": "plains"}[kind]
		d.warn("unknown "+kind+"s", "The terrain has the %s %.80q, which %s lacks; it becomes %s", kind, name, config.Data.Version, standIn)
	}
	return d
}

func (d *Dimension) warn(kind, format string, values ...any) {
	switch d.warnings[kind]++; {
	case d.warnings[kind] <= maxWarnings:
		d.config.Warn(format, values...)
	case d.warnings[kind] == maxWarnings+1:
		d.config.Warn("The terrain has further %s, which are not listed", kind)
	}
}

// Column returns nil for a chunk that is absent, unfinished or unreadable.
func (d *Dimension) Column(pos cube.ColumnPos) world.Column {
	var column world.Column
	chunk, err := d.saved.Chunk(&d.decoder, anvil.Blocks, pos)
	if err == nil && chunk.Full {
		column, err = d.translator.Column(chunk, d.config.MinY, d.config.Height)
	}
	if err != nil && !errors.Is(err, region.ErrAbsent) {
		d.warn("unreadable chunks", "Left out of the terrain of %s: %v", d.saved.Name, err)
	}
	return column
}

// BlockEntities returns the saved data of a column's blocks.
func (d *Dimension) BlockEntities(pos cube.ColumnPos) map[cube.Pos]nbt.Tag {
	chunk, err := d.saved.Chunk(&d.decoder, anvil.Blocks, pos)
	if err != nil {
		d.warn("unreadable containers", "Cannot read what the blocks of a chunk hold: %v", err)
		return nil
	}
	tags := map[cube.Pos]nbt.Tag{}
	for entity := range chunk.BlockEntities() {
		if tags[entity.Pos], err = entity.Data.Tag(); err != nil {
			d.warn("unreadable containers", "Cannot read what the block at %s holds: %v", entity.Pos, err)
			delete(tags, entity.Pos)
		}
	}
	return tags
}
