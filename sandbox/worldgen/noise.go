package worldgen

import "math"

// noise is a seeded field of smooth random values from -1 to 1.
type noise uint64

// field returns an independent field, one for each salt.
func (n noise) field(salt int) noise { return noise(n.hash(salt, 7919, -salt)) }

func (n noise) hash(x, y, z int) uint64 {
	h := uint64(n) + uint64(x)*0x9E3779B97F4A7C15 + uint64(y)*0xC2B2AE3D27D4EB4F + uint64(z)*0x165667B19E3779F9
	h = (h ^ h>>31) * 0xBF58476D1CE4E5B9
	h = (h ^ h>>29) * 0x94D049BB133111EB
	return h ^ h>>32
}

func (n noise) corner(x, y, z int) float64 { return float64(int32(n.hash(x, y, z))) / (1 << 31) }

func (n noise) layer(x, y, z int, alongX, alongZ float64) float64 {
	return lerp(
		lerp(n.corner(x, y, z), n.corner(x+1, y, z), alongX),
		lerp(n.corner(x, y, z+1), n.corner(x+1, y, z+1), alongX), alongZ)
}

// flat samples a two-dimensional field whose features are size blocks wide.
func (n noise) flat(x, z int, size float64) float64 {
	cellX, alongX := split(float64(x) / size)
	cellZ, alongZ := split(float64(z) / size)
	return n.layer(cellX, 0, cellZ, alongX, alongZ)
}

// solid samples a three-dimensional field whose features are so wide and tall.
func (n noise) solid(x, y, z int, wide, tall float64) float64 {
	cellX, alongX := split(float64(x) / wide)
	cellY, alongY := split(float64(y) / tall)
	cellZ, alongZ := split(float64(z) / wide)
	return lerp(n.layer(cellX, cellY, cellZ, alongX, alongZ), n.layer(cellX, cellY+1, cellZ, alongX, alongZ), alongY)
}

// split returns the cell that holds v, and the eased distance across it.
func split(v float64) (cell int, along float64) {
	floor := math.Floor(v)
	t := v - floor
	return int(floor), t * t * (3 - 2*t)
}

func lerp(from, to, t float64) float64 { return from + (to-from)*t }
