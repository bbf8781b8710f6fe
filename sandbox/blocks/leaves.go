package blocks

import (
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// farthestLeaf is the distance from a log at which leaves decay.
const farthestLeaf = 7

// AtItsDistance returns leaves with their distance from a log worked out from their neighbours.
func (b Block) AtItsDistance() Block {
	distance := farthestLeaf
	for _, face := range cube.Faces {
		if next := b.Side(face); next.Has(gamedata.Leaves) {
			steps, _ := strconv.Atoi(next.Get("distance"))
			distance = min(distance, steps+1)
		} else if next.Has(gamedata.Solid) && next.isLog() {
			distance = 1
		}
	}
	return b.With("distance", strconv.Itoa(distance))
}

// isLog follows the game's tag of logs, which has bark blocks and the nether's stems too.
func (b Block) isLog() bool {
	return b.Is("*_log", "*_wood", "*_hyphae") || b.Is("*_stem") && !strings.HasPrefix(b.Name(), "mushroom")
}
