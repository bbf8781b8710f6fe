package gamedata

import (
	"slices"
	"strconv"
	"strings"
)

var countProperties = []string{"candles", "pickles", "eggs", "layers", "flower_amount", "segment_amount"}

// CountProperty returns the property that one more click with the block's own item raises, as for candles, or "".
func (b *Block) CountProperty() string {
	for _, property := range b.Properties {
		if slices.Contains(countProperties, property.Name) {
			return property.Name
		}
	}
	return ""
}

// PilesUp reports whether only a click on the block's top adds to it, as for snow.
func (b *Block) PilesUp() bool { return b.CountProperty() == "layers" }

// Count returns how many of its item a state holds by its CountProperty, or 1.
func (r *Release) Count(s State) int {
	count, _ := strconv.Atoi(r.Property(s, r.Block(s).CountProperty())) // Without the property that gives 0.
	return max(count, 1)
}

// Potted returns the empty pot and the plant that make up a potted plant, or nil for any other block.
func (r *Release) Potted(block *Block) (pot *Block, plant *Item) {
	if !strings.HasPrefix(block.Name, "potted_") {
		return nil, nil
	}
	return r.Blocks.Named("flower_pot"), r.Items.Named(plantIn(block.Name))
}

// plantIn returns the name of the item in a potted plant.
func plantIn(potted string) string {
	return strings.Replace(strings.TrimPrefix(potted, "potted_"), "azalea_bush", "azalea", 1)
}
