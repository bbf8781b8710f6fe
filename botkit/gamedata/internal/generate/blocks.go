package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

type blockEntry struct {
	Name         string
	Hardness     float32
	Material     string
	Transparent  bool
	DefaultState gamedata.State
	HarvestTools map[gamedata.ItemID]bool
	States       []struct {
		Name, Type string
		Count      int `json:"num_values"`
		Values     []string
	}
}

func (b *blockEntry) properties() []gamedata.Property {
	var properties []gamedata.Property
	for _, state := range b.States {
		values := state.Values
		if state.Type == "bool" {
			values = []string{"true", "false"}
		}
		for len(values) < state.Count {
			values = append(values, strconv.Itoa(len(values)))
		}
		properties = append(properties, gamedata.Property{Name: state.Name, Values: values})
	}
	return properties
}

// shapeList is a block's shape numbers, written bare when all states share one.
type shapeList []int

func (l *shapeList) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	return json.Unmarshal(text, (*[]int)(l))
}

func (im *importer) readBlocks() (err error) {
	if im.blocks, err = read[[]blockEntry](im, "blocks"); err != nil {
		return err
	}
	collisions, err := read[struct {
		Blocks map[string]shapeList
		Shapes map[int][][6]float64
	}](im, "blockCollisionShapes")
	if err != nil {
		return err
	}
	distinct := map[string]uint16{}
	for _, entry := range im.blocks {
		block := gamedata.BlockFacts{
			Name: entry.Name, Properties: entry.properties(), Default: entry.DefaultState,
			Hardness: entry.Hardness, NeedsTool: len(entry.HarvestTools) > 0, Transparent: entry.Transparent,
		}
		for _, number := range collisions.Blocks[entry.Name] {
			block.Shapes = append(block.Shapes, im.internShape(distinct, collisions.Shapes[number]))
		}
		if len(slices.Compact(slices.Clone(block.Shapes))) == 1 {
			block.Shapes = block.Shapes[:1]
		}
		im.facts.Blocks = append(im.facts.Blocks, block)
	}
	return nil
}

func (im *importer) internShape(distinct map[string]uint16, corners [][6]float64) uint16 {
	key := fmt.Sprint(corners)
	index, ok := distinct[key]
	if !ok {
		var boxes []cube.Box
		for _, c := range corners {
			boxes = append(boxes, cube.Box{Min: cube.Vec{X: c[0], Y: c[1], Z: c[2]}, Max: cube.Vec{X: c[3], Y: c[4], Z: c[5]}})
		}
		index = uint16(len(im.facts.Shapes))
		distinct[key] = index
		im.facts.Shapes = append(im.facts.Shapes, boxes)
	}
	return index
}
