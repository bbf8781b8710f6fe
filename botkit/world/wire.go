package world

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// LoadColumn stores the column that a server sent. On an error the world is
// unchanged. The chunk's bytes are not kept.
func (w *World) LoadColumn(codec *proto.Codec, chunk *proto.LevelChunk) error {
	decoded, err := w.DecodeChunk(codec, chunk)
	if err == nil {
		w.SetChunk(decoded)
	}
	return err
}

// DecodeChunk reads the column that a server sent, for SetChunk.
func (w *World) DecodeChunk(codec *proto.Codec, chunk *proto.LevelChunk) (*Chunk, error) {
	column, data := make(Column, w.view.height>>4), chunk.Data
	for level := range column {
		sent, rest, err := codec.ReadSection(data)
		if err == nil {
			column[level], err = w.pool.fromWire(codec.Release().Protocol, sent.Raw, func() (*Section, error) { return decodeSection(sent) })
		}
		if err != nil {
			return nil, fmt.Errorf("column (%d, %d), section %d: %w", chunk.X, chunk.Z, level, err)
		}
		data = rest
	}
	return &Chunk{link{pos: cube.ColumnPos{X: chunk.X, Z: chunk.Z}, sections: column}}, nil
}

func decodeSection(sent proto.Section) (*Section, error) {
	var biomes [BiomeVolume]Biome
	if err := sent.Biomes.Unpack(biomes[:]); err != nil {
		return nil, err
	}
	var ids [SectionVolume]uint16
	if err := sent.Blocks.Unpack(ids[:]); err != nil {
		return nil, err
	}
	var blocks Blocks
	for i, id := range &ids {
		blocks[i] = gamedata.State(id)
	}
	return NewSection(&blocks, biomes[:]...), nil
}

// EncodeColumn returns the Data of a proto.LevelChunk, or nil if the column is
// not loaded. biomes is the size of the biome registry that the client was sent.
func (v *View) EncodeColumn(codec *proto.Codec, pos cube.ColumnPos, biomes int) []byte {
	var data []byte
	for _, section := range v.Column(pos) {
		data = codec.AppendSection(data, section.encode(codec, biomes))
	}
	return data
}

func (s *Section) encode(codec *proto.Codec, biomeCount int) proto.Section {
	var sent proto.Section
	count := func(state gamedata.State, times int16) {
		flags := codec.Release().Flags(state)
		if !flags.Has(gamedata.IsAir) {
			sent.NonAir += times
		}
		if flags.Has(gamedata.Water | gamedata.Lava) {
			sent.Fluid += times
		}
	}
	if len(s.palette) == 1 {
		count(s.palette[0], SectionVolume)
		sent.Blocks.Palette = []uint32{uint32(s.palette[0])}
	} else {
		var ids [SectionVolume]uint16
		for i := range ids {
			state := s.At(i)
			ids[i] = uint16(state)
			count(state, 1)
		}
		sent.Blocks = codec.PackBlocks(ids[:])
	}
	if len(s.biomes) == 1 {
		sent.Biomes.Palette = []uint32{uint32(s.biomes[0])}
	} else {
		sent.Biomes = proto.PackBiomes(s.biomes, biomeCount)
	}
	return sent
}
