package worldgen

import "slices"

const (
	// caveCell is the spacing at which cave noise is sampled; between, it is interpolated.
	caveCell  = 4
	caveFloor = MinY + 4
	// lavaLevel is the height up to which caves are flooded, as in the game.
	lavaLevel = -55
	// A tunnel runs where two fields are both within tunnelWidth of zero.
	tunnelWidth     = 0.075
	cavernThreshold = 0.72
)

// caveSample is the value of both tunnel fields and of the cavern field.
type caveSample [3]float64

func (s caveSample) hollow() bool {
	return s[2] > cavernThreshold || max(s[0], -s[0]) < tunnelWidth && max(s[1], -s[1]) < tunnelWidth
}

func (s caveSample) toward(o caveSample, t float64) caveSample {
	return caveSample{lerp(s[0], o[0], t), lerp(s[1], o[1], t), lerp(s[2], o[2], t)}
}

type caveLayer [16/caveCell + 1][16/caveCell + 1]caveSample

func (h *hills) caveLayer(baseX, y, baseZ int) (layer caveLayer) {
	for j := range layer {
		for i := range layer[j] {
			x, z := baseX+i*caveCell, baseZ+j*caveCell
			layer[j][i] = caveSample{h.tunnelA.solid(x, y, z, 44, 30), h.tunnelB.solid(x+17, y+11, z+23, 44, 30), -1}
			if y < 40 {
				layer[j][i][2] = h.caverns.solid(x, y, z, 30, 14)
			}
		}
	}
	return layer
}

// carve hollows out caves, up to the roof given for each block of the footprint.
func (h *hills) carve(baseX, baseZ int, roofs *[16][16]int, c *Column) {
	highest := MinY
	for z := range roofs {
		highest = max(highest, slices.Max(roofs[z][:]))
	}
	below := h.caveLayer(baseX, caveFloor, baseZ)
	for y := caveFloor; y <= highest; y += caveCell {
		above := h.caveLayer(baseX, y+caveCell, baseZ)
		for j := range 16 / caveCell {
			for i := range 16 / caveCell {
				corners := [8]caveSample{
					below[j][i], below[j][i+1], below[j+1][i], below[j+1][i+1],
					above[j][i], above[j][i+1], above[j+1][i], above[j+1][i+1],
				}
				if mayBeHollow(&corners) {
					c.carveCell(i*caveCell, y, j*caveCell, &corners, roofs)
				}
			}
		}
		below = above
	}
}

// mayBeHollow rules out most cells, since interpolation stays between the corners' values.
func mayBeHollow(corners *[8]caveSample) bool {
	var overLow, underHigh [2]bool
	for i := range corners {
		s := &corners[i]
		if s[2] > cavernThreshold {
			return true
		}
		for field := range overLow {
			overLow[field] = overLow[field] || s[field] > -tunnelWidth
			underHigh[field] = underHigh[field] || s[field] < tunnelWidth
		}
	}
	return overLow[0] && underHigh[0] && overLow[1] && underHigh[1]
}

func (c *Column) carveCell(cellX, cellY, cellZ int, corners *[8]caveSample, roofs *[16][16]int) {
	for dz := range caveCell {
		for dx := range caveCell {
			x, z, alongX, alongZ := cellX+dx, cellZ+dz, float64(dx)/caveCell, float64(dz)/caveCell
			low := corners[0].toward(corners[1], alongX).toward(corners[2].toward(corners[3], alongX), alongZ)
			high := corners[4].toward(corners[5], alongX).toward(corners[6].toward(corners[7], alongX), alongZ)
			for y := cellY; y < cellY+caveCell && y <= roofs[z][x]; y++ {
				if low.toward(high, float64(y-cellY)/caveCell).hollow() {
					c.hollowOut(x, y, z)
				}
			}
		}
	}
}

func (c *Column) hollowOut(x, y, z int) {
	if y <= lavaLevel {
		*c.at(x, y, z) = lava
		return
	}
	*c.at(x, y, z) = air
	if plant := c.at(x, y+1, z); *plant >= shortGrass && *plant <= poppy {
		*plant = air
	}
}
