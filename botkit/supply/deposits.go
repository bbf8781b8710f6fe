package supply

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// largestDeposit bounds the search through a cluster of glowstone or a fossil.
const largestDeposit = 256

// inItsBed reports whether a block that people also build with lies as the game generates
// it: its cluster is set in the right rock, and touches nothing else that is built.
func (w Nature) inItsBed(pos cube.Pos) bool {
	kind := w.data.Block(w.view.Block(pos))
	bed, beds, buried := kind.Bed(), 0, 0
	if pos.Y > bed.MaxY {
		return false
	}
	cluster := []cube.Pos{pos}
	for i := 0; i < len(cluster) && len(cluster) < largestDeposit && beds < bed.Faces; i++ {
		for _, face := range cube.Faces {
			next := cluster[i].Side(face)
			switch block := w.data.Block(w.view.Block(next)); {
			case block == kind && !slices.Contains(cluster, next):
				cluster = append(cluster, next)
			case block.Origin == gamedata.Crafted:
				return false
			case slices.Contains(bed.Blocks, block.Name) && (!bed.Hangs || face == cube.Up):
				beds++
			case face == cube.Up && (block.Origin == gamedata.Ground || block.Origin == gamedata.Ore):
				buried++
			}
		}
		if bed.Buried && buried >= 3 {
			return true
		}
	}
	return beds >= bed.Faces
}
