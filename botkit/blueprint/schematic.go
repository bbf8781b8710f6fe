package blueprint

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// Schematic is a saved building: a Sponge schematic, a Litematica file or one of the game's structure files.
// Its entities, biomes and the contents of its blocks are left out.
type Schematic struct {
	size cube.Pos
	// palette holds blocks as commands write them. Its first entry stands for a place that the file leaves as it is.
	palette []string
	// cells holds an index into palette for each place, in the order y, z, x.
	cells []uint16
}

// Folder is where a server keeps its schematics.
const Folder = "schematics"

// endings are tried in this order for a name that has none.
var endings = []string{".schem", ".litematic", ".nbt", ".schematic"}

var errDamaged = errors.New("the schematic is damaged: its blocks do not fit its size or its palette")

// OpenSchematic reads a schematic by its name in Folder, with or without its
// ending. open is given a slash-separated path within the server's folder.
func OpenSchematic(open func(path string) (io.ReadCloser, error), name string) (*Schematic, error) {
	name = strings.TrimPrefix(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"), Folder+"/")
	if !fs.ValidPath(name) {
		return nil, fmt.Errorf("it must be the name of a file in the server's %s folder", Folder)
	}
	name = path.Join(Folder, name)
	tried, wanted := endings, name+" with any of the endings "+strings.Join(endings, ", ")
	if ending := strings.ToLower(path.Ext(name)); ending == ".mcstructure" {
		return nil, errors.New(".mcstructure files are Bedrock's and cannot be read; convert it to .schem, .litematic or .nbt")
	} else if slices.Contains(endings, ending) {
		tried, wanted = []string{""}, name
	}
	for _, ending := range tried {
		file, err := open(name + ending)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		defer file.Close()
		return ReadSchematic(file)
	}
	return nil, fmt.Errorf("the server's folder has no %s: %w", wanted, fs.ErrNotExist)
}

// ReadSchematic reads a file of any of the formats, which it tells apart by their content.
func ReadSchematic(file io.Reader) (*Schematic, error) {
	root, err := nbt.ReadGzip(file)
	if err != nil {
		return nil, err
	}
	switch {
	case root.Get("Regions").Exists():
		return readLitematic(root)
	case root.Get("size").Exists() && root.Get("blocks").Exists():
		return readStructure(root)
	case root.Get("Materials").Exists():
		return nil, errors.New("it is an MCEdit file from before Minecraft 1.13; load it in WorldEdit and save it again, as .schem")
	}
	return readSponge(root)
}

// newSchematic checks the size before it takes any memory.
func newSchematic(size cube.Pos) (*Schematic, error) {
	if min(size.X, size.Y, size.Z) <= 0 {
		return nil, errors.New("its width, height or length is missing")
	}
	if err := checkSize(size.X, size.Y, size.Z); err != nil {
		return nil, err
	}
	return &Schematic{size: size, palette: []string{"structure_void"}, cells: make([]uint16, size.X*size.Y*size.Z)}, nil
}

// cell returns the entry of cells for a place within the size.
func (s *Schematic) cell(pos cube.Pos) *uint16 {
	return &s.cells[(pos.Y*s.size.Z+pos.Z)*s.size.X+pos.X]
}

// addBlock appends to the palette, and returns the index.
func (s *Schematic) addBlock(text string) (uint16, error) {
	if len(s.palette) > maxPieces {
		return 0, fmt.Errorf("it has over %d different blocks", maxPieces)
	}
	s.palette = append(s.palette, text)
	return uint16(len(s.palette) - 1), nil
}

// addPalette adds a list of block states as the game saves them, and returns their indices.
func (s *Schematic) addPalette(list nbt.Tag) (indices []uint16, err error) {
	for entry := range list.Items() {
		// From 26.3 on the keys are id and properties, and a default state is only its name.
		block := cmp.Or(entry.Text(), entry.Get("Name").Text(), entry.Get("id").Text())
		if block == "" {
			return nil, errDamaged
		}
		var pairs []string
		for _, spelling := range []string{"Properties", "properties"} {
			for name, value := range entry.Get(spelling).Fields() {
				pairs = append(pairs, name+"="+value.Text())
			}
		}
		index, err := s.addBlock(block + "[" + strings.Join(pairs, ",") + "]")
		if err != nil {
			return nil, err
		}
		indices = append(indices, index)
	}
	return indices, nil
}

// placesIn yields the places of a box of that size at corner, in the order y, z, x.
func placesIn(corner, size cube.Pos) iter.Seq[cube.Pos] {
	return cube.Box{Min: corner.Vec(), Max: corner.Offset(size.X-1, size.Y-1, size.Z-1).Vec()}.Blocks()
}

// Plan puts the schematic's lowest north-west corner at origin.
func (s *Schematic) Plan(data *gamedata.Release, origin cube.Pos) (*Plan, error) {
	p, err := newPlan(data, origin, origin.Offset(s.size.X-1, s.size.Y-1, s.size.Z-1))
	if err != nil {
		return nil, err
	}
	pieces, counts := make([]uint16, len(s.palette)), make([]int, len(s.palette))
	for i, text := range s.palette {
		pieces[i] = p.addSaved(text)
	}
	for pos := range placesIn(cube.Pos{}, s.size) {
		p.set(origin.Offset(pos.X, pos.Y, pos.Z), pieces[*s.cell(pos)])
		counts[*s.cell(pos)]++
	}
	p.Unknown = map[string]int{}
	for i, text := range s.palette {
		if name, _ := split(text); pieces[i] == 0 && counts[i] > 0 && name != "structure_void" {
			p.Unknown[fmt.Sprintf("%.60s", strings.ToValidUTF8(strings.Join(strings.Fields(name), " "), ""))] += counts[i]
		}
	}
	return p.finish()
}

// renamed holds the blocks that another release calls by another name.
var renamed = map[string]string{
	"grass": "short_grass", "grass_path": "dirt_path", "chain": "iron_chain", "iron_chain": "chain", "sign": "oak_sign", "wall_sign": "oak_wall_sign",
}

// addSaved is parse for a file that another release may have saved. It guesses
// at no name, drops unknown properties, and returns 0 for an unknown block.
func (p *Plan) addSaved(text string) uint16 {
	name, properties := split(text)
	if level := properties["level"]; name == "cauldron" && level != "" && level != "0" {
		name = "water_cauldron" // It became a block of its own in 1.17.
	}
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
