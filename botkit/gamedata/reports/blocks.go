package reports

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/gamedata/internal/jsonfile"
)

type blockEntry struct {
	Properties map[string][]string
	States     []struct {
		ID         int
		Default    bool
		Properties map[string]string
	}
}

func (im *importer) readBlocks() error {
	file, err := jsonfile.Read[map[string]blockEntry](im.files, blocksFile)
	if err != nil {
		return err
	}
	im.facts.Shapes = im.base.Facts().Shapes
	for _, name := range im.registries["block"].names {
		entry := file["minecraft:"+name]
		block, err := entry.facts(name, im.states)
		if err != nil {
			return fmt.Errorf("%s: block %s: %w", blocksFile, name, err)
		}
		im.carryBlock(&block, entry)
		im.facts.Blocks = append(im.facts.Blocks, block)
		im.states += len(entry.States)
	}
	return nil
}

// facts checks that the states are numbered as Release assumes: on from first,
// with properties in alphabetical order and the last changing fastest.
func (e blockEntry) facts(name string, first int) (gamedata.BlockFacts, error) {
	block := gamedata.BlockFacts{Name: name}
	for _, property := range slices.Sorted(maps.Keys(e.Properties)) {
		block.Properties = append(block.Properties, gamedata.Property{Name: property, Values: e.Properties[property]})
	}
	if len(e.States) == 0 || len(e.States) != block.StateCount() {
		return block, errors.New("its states are missing or do not span its properties")
	}
	for offset, state := range e.States {
		inOrder := state.ID == first+offset
		for _, property := range slices.Backward(block.Properties) {
			inOrder = inOrder && state.Properties[property.Name] == property.Values[offset%len(property.Values)]
			offset /= len(property.Values)
		}
		if !inOrder {
			return block, fmt.Errorf("its state %d is out of order", state.ID)
		}
		if state.Default {
			block.Default = gamedata.State(state.ID)
		}
	}
	return block, nil
}
