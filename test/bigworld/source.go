package bigworld

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"hash/adler32"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

const (
	// variants is the number of ways in which each terrain is compressed.
	variants = 2
	// placedBytes is about what a chunk's position and times add.
	placedBytes = 100
	zlibHeader  = "\x78\x9c"
)

// placedLists hold compounds with an x and a z in the world.
var placedLists = []string{"block_entities", "block_ticks", "fluid_ticks"}

// Source is the finished chunks of a real world of 1.18 or later. It is safe for concurrent use.
type Source struct{ templates []template }

// A template is a chunk without its position.
type template struct {
	// terrain is the start of a zlib stream, and sum the state of its checksum at that point.
	terrain, sum [variants][]byte
	origin       cube.ColumnPos
	lists        []nbt.Field
	// updated and inhabited are in ticks.
	updated, inhabited int64
}

// Load reads the folder "region" of a world's folder.
func Load(worldDir string) (*Source, error) {
	s, files := &Source{}, os.DirFS(worldDir)
	names, err := fs.Glob(files, "region/r.*.mca")
	for _, name := range names {
		err = errors.Join(err, s.loadRegion(files, name))
	}
	if err == nil && len(s.templates) == 0 {
		err = fmt.Errorf("%s has no finished chunks", path.Join(worldDir, "region"))
	}
	return s, err
}

func (s *Source) loadRegion(files fs.FS, name string) error {
	file, err := region.Open(files, name)
	if err != nil {
		return err
	}
	defer file.Close()
	var reader region.Reader
	var compressors [variants]*flate.Writer
	for variant := range compressors {
		compressors[variant], _ = flate.NewWriter(nil, 7+variant) // The levels are valid, and pack about as the game does.
	}
	for index, entry := range file.Header {
		if !entry.Exists() {
			continue
		}
		_, plain, err := reader.Read(file, index)
		if err != nil {
			return err
		}
		chunk, err := nbt.ReadNamed(bytes.Clone(plain))
		if err == nil && strings.TrimPrefix(chunk.Get("Status").Text(), "minecraft:") == "full" {
			err = s.add(chunk, file.Pos.Chunk(index), compressors)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Source) add(chunk nbt.Tag, origin cube.ColumnPos, compressors [variants]*flate.Writer) error {
	t := template{origin: origin, updated: chunk.Get("LastUpdate").Int(), inhabited: chunk.Get("InhabitedTime").Int()}
	var fixed []nbt.Field
	for name, value := range chunk.Fields() {
		if slices.Contains(placedLists, name) && value.Len() > 0 {
			t.lists = append(t.lists, nbt.F(name, value))
		} else if !slices.Contains([]string{"xPos", "zPos", "LastUpdate", "InhabitedTime"}, name) {
			fixed = append(fixed, nbt.F(name, value))
		}
	}
	for variant, compressor := range compressors {
		// The order of the fields means nothing to a reader, and changes the compressed bytes.
		plain, err := nbt.AppendNamed(nil, nbt.Compound(fixed...))
		if slices.Reverse(fixed); err != nil {
			return err
		}
		plain = plain[:len(plain)-1] // The compound stays open.
		stream, sum := bytes.NewBufferString(zlibHeader), adler32.New()
		compressor.Reset(stream)
		_, err = compressor.Write(plain)
		if err = errors.Join(err, compressor.Flush()); err != nil {
			return err
		}
		sum.Write(plain)
		t.terrain[variant] = stream.Bytes()
		if t.sum[variant], err = sum.(encoding.BinaryMarshaler).MarshalBinary(); err != nil {
			return err
		}
	}
	s.templates = append(s.templates, t)
	return nil
}

// place returns the compressed chunk at a position, after so many saves a minute apart.
func (t template) place(at cube.ColumnPos, variant, saves int) ([]byte, error) {
	ticks := int64(saves) * 60 * 20
	fields := []nbt.Field{
		nbt.F("xPos", nbt.Int(at.X)), nbt.F("zPos", nbt.Int(at.Z)),
		nbt.F("LastUpdate", nbt.Long(t.updated+ticks)), nbt.F("InhabitedTime", nbt.Long(t.inhabited+ticks)),
	}
	shift := map[string]int32{"x": 16 * (at.X - t.origin.X), "z": 16 * (at.Z - t.origin.Z)}
	for _, list := range t.lists {
		fields = append(fields, nbt.F(list.Name, moved(list.Value, shift)))
	}
	rest, err := nbt.AppendNamed(nil, nbt.Compound(fields...))
	if err != nil {
		return nil, err
	}
	rest = rest[3:] // The terrain has the compound's kind and empty name.
	stream, sum := bytes.NewBuffer(append(make([]byte, 0, len(t.terrain[variant])+2*placedBytes), t.terrain[variant]...)), adler32.New()
	err = errors.Join(flate.StatelessDeflate(stream, rest, true, nil), sum.(encoding.BinaryUnmarshaler).UnmarshalBinary(t.sum[variant]))
	sum.Write(rest)
	return sum.Sum(stream.Bytes()), err
}

func moved(list nbt.Tag, shift map[string]int32) nbt.Tag {
	var items []nbt.Tag
	for item := range list.Items() {
		var fields []nbt.Field
		for name, value := range item.Fields() {
			if by, moves := shift[name]; moves {
				value = nbt.Int(int32(value.Int()) + by)
			}
			fields = append(fields, nbt.F(name, value))
		}
		items = append(items, nbt.Compound(fields...))
	}
	return nbt.List(items...)
}
