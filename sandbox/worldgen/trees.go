package worldgen

import "github.com/mcsteward/mcsteward/botkit/cube"

const (
	// plotSize is the side of the squares that hold at most one tree each, or denseTrees in a dense wood.
	plotSize    = 8
	denseTrees  = 3
	crownRadius = 2
)

type tree struct {
	foot   cube.Pos
	log    Material
	height int
}

func (h *hills) wooded(x, z int) bool { return h.woods.flat(x, z, 80) > -0.1 }

func (h *hills) dense(x, z int) bool {
	return !h.gentle && h.wooded(x, z) && h.thickets.flat(x, z, 70) > 0.35
}

// treesIn returns the trees whose trunks stand in a rectangle, edges included.
func (h *hills) treesIn(minX, minZ, maxX, maxZ int) []tree {
	var trees []tree
	for plotX := minX &^ (plotSize - 1); plotX <= maxX; plotX += plotSize {
		for plotZ := minZ &^ (plotSize - 1); plotZ <= maxZ; plotZ += plotSize {
			count := 1
			if h.dense(plotX, plotZ) {
				count = denseTrees
			}
			for i := range count {
				t, grows := h.treeOf(plotX, plotZ, i, count > 1)
				if grows && t.foot.X >= minX && t.foot.X <= maxX && t.foot.Z >= minZ && t.foot.Z <= maxZ {
					trees = append(trees, t)
				}
			}
		}
	}
	return trees
}

func (h *hills) treeOf(plotX, plotZ, index int, dense bool) (tree, bool) {
	chance := h.scatter.hash(plotX, 1+index, plotZ)
	roll := func(sides uint64) int {
		n := chance % sides
		chance /= sides
		return int(n)
	}
	x, z := plotX+roll(plotSize-crownRadius), plotZ+roll(plotSize-crownRadius)
	if dense { // Each has a quarter of the plot.
		x, z = plotX+(index%2)*plotSize/2+roll(3), plotZ+(index/2)*plotSize/2+roll(3)
	}
	t := tree{foot: cube.Pos{X: x, Y: h.surface(x, z) + 1, Z: z}, log: oakLog, height: 5 + roll(2)}
	if roll(5) == 0 {
		t.log = birchLog
	}
	if dense && roll(2) == 0 {
		t.log, t.height = spruceLog, 9+roll(12)
	}
	percent := 8
	if h.wooded(x, z) {
		percent = 80
	}
	return t, roll(100) < percent && !h.sandy(x, z, t.foot.Y-1) && !h.mayOpen(x, z, t.foot.Y-1)
}

func (h *hills) plantTrees(baseX, baseZ int, c *Column) {
	for _, t := range h.treesIn(baseX-crownRadius, baseZ-crownRadius, baseX+15+crownRadius, baseZ+15+crownRadius) {
		for dx := -crownRadius; dx <= crownRadius; dx++ {
			for dz := -crownRadius; dz <= crownRadius; dz++ {
				if x, z := t.foot.X+dx-baseX, t.foot.Z+dz-baseZ; x >= 0 && x < 16 && z >= 0 && z < 16 {
					t.grow(c, x, z, max(dx, -dx), max(dz, -dz))
				}
			}
		}
	}
}

// grow places the part of the tree over one block, dx and dz away from the trunk.
func (t tree) grow(c *Column, x, z, dx, dz int) {
	top, distance := t.foot.Y+t.height, dx+dz
	if distance == 0 {
		*c.at(x, t.foot.Y-1, z) = dirt
		for y := t.foot.Y; y < top; y++ {
			*c.at(x, y, z) = t.log
		}
	}
	leaf := func(y, distance int) {
		if block := c.at(x, y, z); *block == air {
			*block = t.log + Material(distance)
		}
	}
	if distance < 2*crownRadius {
		leaf(top-3, distance)
		leaf(top-2, distance)
	}
	for y := top - 4; t.log == spruceLog && y > t.foot.Y+t.height/3; y-- { // tiers, narrow and wide by turns
		if distance <= 1+2*((top-y)&1) {
			leaf(y, distance)
		}
	}
	if max(dx, dz) <= 1 {
		leaf(top-1, distance)
	}
	if distance <= 1 {
		leaf(top, distance+1)
	}
}
