package blueprint

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// Schematic is a Sponge schematic of version 1, 2 or 3, as WorldEdit saves it.
// Its entities, biomes and the contents of its blocks are left out.
type Schematic struct {
	width, height, length int
	palette               map[uint64]string
	// blocks holds a varint for each place, in the order y, z, x.
	blocks []byte
}

// Folder is where a server keeps its schematics.
const Folder = "schematics"

// OpenSchematic reads a schematic by its name in Folder, with or without its
// ending. open is given a slash-separated path within the server's folder.
func OpenSchematic(open func(path string) (io.ReadCloser, error), name string) (*Schematic, error) {
	name = strings.TrimPrefix(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"), Folder+"/")
	if !fs.ValidPath(name) {
		return nil, fmt.Errorf("it must be the name of a file in the server's %s folder", Folder)
	}
	switch ending := strings.ToLower(path.Ext(name)); ending {
	case ".schem", ".schematic":
	case ".litematic", ".nbt", ".mcstructure":
		return nil, fmt.Errorf("%s files cannot be read; paste it into a world and save it with WorldEdit as .schem, or convert it to that", ending)
	default:
		name += ".schem"
	}
	file, err := open(path.Join(Folder, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the server's folder has no %s: %w", path.Join(Folder, name), fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadSchematic(file)
}

// ReadSchematic reads a .schem file.
func ReadSchematic(file io.Reader) (*Schematic, error) {
	root, err := nbt.ReadGzip(file)
	if err != nil {
		return nil, err
	}
	if inner := root.Get("Schematic"); inner.Exists() {
		root = inner
	}
	palette, blocks := root.Get("Palette"), root.Get("BlockData")
	if root.Get("Version").Int() >= 3 {
		palette, blocks = root.Get("Blocks", "Palette"), root.Get("Blocks", "Data")
	}
	if palette.Len() == 0 || !blocks.Exists() {
		return nil, errors.New("it is not a Sponge schematic with blocks; MCEdit, Litematica and structure files must be saved as .schem first")
	}
	if palette.Len() > maxPieces {
		return nil, fmt.Errorf("it has over %d different blocks", maxPieces)
	}
	size := func(name string) int { return int(uint16(root.Get(name).Int())) }
	s := &Schematic{size("Width"), size("Height"), size("Length"), map[uint64]string{}, blocks.Bytes()}
	if min(s.width, s.height, s.length) == 0 {
		return nil, errors.New("its width, height or length is missing")
	}
	for text, id := range palette.Fields() {
		s.palette[uint64(id.Int())] = text
	}
	return s, nil
}

// Plan puts the schematic's lowest north-west corner at origin.
func (s *Schematic) Plan(data *gamedata.Release, origin cube.Pos) (*Plan, error) {
	far := origin.Offset(s.width-1, s.height-1, s.length-1)
	p, err := newPlan(data, origin, far)
	if err != nil {
		return nil, err
	}
	type entry struct {
		piece uint16
		count int
	}
	entries := map[uint64]*entry{}
	for id, text := range s.palette {
		entries[id] = &entry{piece: p.addSaved(text)}
	}
	rest := s.blocks
	for pos := range (cube.Box{Min: origin.Vec(), Max: far.Vec()}).Blocks() {
		id, size := binary.Uvarint(rest)
		found := entries[id]
		if size <= 0 || found == nil {
			return nil, errors.New("the schematic is damaged: its blocks do not fit its size or its palette")
		}
		p.set(pos, found.piece)
		rest, found.count = rest[size:], found.count+1
	}
	p.Unknown = map[string]int{}
	for id, found := range entries {
		if name, _ := split(s.palette[id]); found.piece == 0 && found.count > 0 && name != "structure_void" {
			p.Unknown[name] += found.count
		}
	}
	return p.finish()
}

// renamed holds the blocks that another release calls by another name.
var renamed = map[string]string{"grass": "short_grass", "grass_path": "dirt_path", "chain": "iron_chain", "iron_chain": "chain"}

// addSaved is parse for a file that another release may have saved. It guesses
// at no name, drops unknown properties, and returns 0 for an unknown block.
func (p *Plan) addSaved(text string) uint16 {
	name, properties := split(text)
	block := p.data.Blocks.Named(name)
	if block == nil {
		block = p.data.Blocks.Named(renamed[name])
	}
	if block == nil || name == "structure_void" {
		return 0
	}
	maps.DeleteFunc(properties, func(key, value string) bool {
		_, valid := p.data.With(block.Default, key, value)
		return !valid
	})
	return p.add(block, properties)
}
