package client

import (
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// maxSignBytes bounds the signs that a bot keeps. It is enough for about 50,000.
const maxSignBytes = 16 << 20

// signIndex holds the signs of the loaded columns, unparsed. It is copied on write, as snapshots share it.
type signIndex struct {
	columns map[cube.ColumnPos][]proto.BlockEntityData
	bytes   int
}

func sizeOfSigns(signs []proto.BlockEntityData) (size int) {
	const overhead = 64
	for _, sign := range signs {
		size += overhead + len(sign.NBT)
	}
	return size
}

func (x *signIndex) setColumn(column cube.ColumnPos, signs []proto.BlockEntityData) {
	if len(signs)+len(x.columns[column]) == 0 {
		return
	}
	next := signIndex{map[cube.ColumnPos][]proto.BlockEntityData{}, x.bytes - sizeOfSigns(x.columns[column])}
	maps.Copy(next.columns, x.columns)
	delete(next.columns, column)
	if size := sizeOfSigns(signs); size > 0 && next.bytes+size <= maxSignBytes {
		next.columns[column], next.bytes = signs, next.bytes+size
	}
	*x = next
}

func (x *signIndex) set(entity proto.BlockEntityData) {
	old := x.columns[entity.Pos.Column()]
	signs := slices.DeleteFunc(slices.Clone(old), func(sign proto.BlockEntityData) bool { return sign.Pos == entity.Pos })
	if entity.IsSign() {
		signs = append(signs, entity)
	} else if len(signs) == len(old) {
		return
	}
	x.setColumn(entity.Pos.Column(), signs)
}

// Sign returns what the sign at pos says, and false if there is none or the server has not said.
func (s *State) Sign(pos cube.Pos) (proto.Sign, bool) {
	for _, sign := range s.signs.columns[pos.Column()] {
		if sign.Pos == pos && s.Data.Block(s.World.Block(pos)).IsSign() {
			tag, _, err := nbt.Read(sign.NBT)
			return proto.SignFromTag(s.Data.Protocol, tag), err == nil
		}
	}
	return proto.Sign{}, false
}
