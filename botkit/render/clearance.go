package render

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// tileSide is in pixels.
const tileSide = 4

// zones are the distances at which a ray looks up how far it may skip. With only
// the first, a blade of grass beside the eye would cost every ray its head start.
var zones = [...]float64{0, 3, 8, 20, 45, Distance}

// skips holds, for each zone, a distance before which a ray that has come to the zone meets nothing more.
type skips [len(zones) - 1]float32

// clearance knows the skips of each tile of a picture, which spare rays most of
// their steps. It errs only on the near side, so the picture is the same as without it.
type clearance struct {
	*lens
	size  image.Point // in tiles
	tiles []skips
	// zone is the one being surveyed.
	zone int
}

func (c *clearance) at(x, y int) *skips { return &c.tiles[y/tileSide*c.size.X+x/tileSide] }

func newClearance(l *lens, world *blocks) *clearance {
	c := &clearance{lens: l, size: image.Pt((l.Width+tileSide-1)/tileSide, (l.Height+tileSide-1)/tileSide)}
	c.tiles = make([]skips, c.size.X*c.size.Y)
	corners, known := c.sectionsInSight(world)
	// Each zone starts from what lies beyond it.
	for c.zone = len(skips{}) - 1; c.zone >= 0; c.zone-- {
		for i := range c.tiles {
			if tile := &c.tiles[i]; c.zone+1 < len(tile) {
				tile[c.zone] = tile[c.zone+1]
			} else {
				tile[c.zone] = Distance
			}
		}
		for _, corner := range corners {
			if _, _, lowers := c.weigh(corner, 16); lowers {
				c.visit(world.section(corner.X, corner.Y, corner.Z), corner, 16)
			}
		}
	}
	// A ray ends where the loaded land does, so it must not skip to something beyond.
	for i := range c.tiles {
		for zone, distance := range c.tiles[i] {
			if known < distance && distance < Distance {
				c.tiles[i][zone] = known
			}
		}
	}
	return c
}

// sectionsInSight lists corners, nearest first so that near things spare the work
// on far ones. known is the clearance of the nearest column that is not loaded.
func (c *clearance) sectionsInSight(world *blocks) (corners []cube.Pos, known float32) {
	const reach = Distance/16 + 1
	eye, known := c.Eye.Pos(), Distance
	for dz := -reach; dz <= reach; dz++ {
		for dx := -reach; dx <= reach; dx++ {
			corner := cube.Pos{X: eye.X&^15 + 16*dx, Y: eye.Y &^ 15, Z: eye.Z&^15 + 16*dz}
			if !world.view.Loaded(corner) {
				known = min(known, c.distanceTo(corner, 16))
				continue
			}
			for dy := -reach; dy <= reach; dy++ {
				if at := corner.Offset(0, 16*dy, 0); c.distanceTo(at, 16) <= Distance && !c.cover(at, 16).Empty() {
					corners = append(corners, at)
				}
			}
		}
	}
	slices.SortFunc(corners, func(a, b cube.Pos) int { return cmp.Compare(c.distanceTo(a, 16), c.distanceTo(b, 16)) })
	return corners, known
}

// visit enters a cube of blocks, by halves until they are small in the picture.
func (c *clearance) visit(s *section, corner cube.Pos, side int) {
	if !s.mayShow(corner, side) {
		return
	}
	tiles, distance, lowers := c.weigh(corner, side)
	switch {
	case !lowers:
	case side == 1 || float64(side)*c.focus < 3*tileSide*float64(distance):
		for y := tiles.Min.Y; y < tiles.Max.Y; y++ {
			row := c.tiles[y*c.size.X:][tiles.Min.X:tiles.Max.X]
			for i := range row {
				if distance < row[i][c.zone] {
					row[i][c.zone] = distance
				}
			}
		}
	default:
		half := side / 2
		middle := corner.Offset(half, half, half).Vec()
		nearest := bit(c.Eye.X > middle.X) | bit(c.Eye.Y > middle.Y)<<1 | bit(c.Eye.Z > middle.Z)<<2
		for i := range 8 {
			part := i ^ nearest
			c.visit(s, corner.Offset(part&1*half, part>>1&1*half, part>>2*half), half)
		}
	}
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// weigh reports whether a cube could shorten, in the present zone, the skip of any tile that it covers.
func (c *clearance) weigh(corner cube.Pos, side int) (tiles image.Rectangle, distance float32, lowers bool) {
	const diagonal = 1.75 // with room for the margin
	from, to := float32(zones[c.zone]), float32(zones[c.zone+1])
	if distance = c.distanceTo(corner, side); distance >= to || distance+diagonal*float32(side) < from {
		return tiles, distance, false
	}
	tiles, distance = c.cover(corner, side), max(distance, from)
	for y := tiles.Min.Y; y < tiles.Max.Y; y++ {
		row := c.tiles[y*c.size.X:][tiles.Min.X:tiles.Max.X]
		for i := range row {
			if distance < row[i][c.zone] {
				return tiles, distance, true
			}
		}
	}
	return tiles, distance, false
}

// distanceTo stays a little short of a cube, so that rounding cannot start a ray inside it.
func (c *clearance) distanceTo(corner cube.Pos, side int) float32 {
	const margin = 0.01
	half := float64(side) / 2
	gap := func(low int, eye float64) float64 {
		outside := math.Abs(float64(low)+half-eye) - half
		return (outside + math.Abs(outside)) / 2
	}
	distance := cube.Vec{X: gap(corner.X, c.Eye.X), Y: gap(corner.Y, c.Eye.Y), Z: gap(corner.Z, c.Eye.Z)}.Len()
	return float32(max(distance-margin, 0))
}

// cover returns tiles that include all those in which a cube may show.
func (c *clearance) cover(corner cube.Pos, side int) image.Rectangle {
	half := float64(side) / 2
	centre := corner.Vec().Add(cube.Vec{X: half, Y: half, Z: half}).Sub(c.Eye)
	span := func(axis cube.Vec) (low, high float64) {
		middle, reach := centre.Dot(axis), half*(math.Abs(axis.X)+math.Abs(axis.Y)+math.Abs(axis.Z))+1e-3
		return middle - reach, middle + reach
	}
	near, far := span(c.forward)
	if far <= 0 {
		return image.Rectangle{}
	}
	// What lies beside the eye spreads to the edge of the picture.
	nearScale, farScale := c.focus/max(near, 1e-6), c.focus/far
	tiles := func(axis cube.Vec, pixels int) (first, end int) {
		low, high := span(axis)
		lowScale, highScale := nearScale, nearScale
		if low > 0 {
			lowScale = farScale
		} else if high < 0 {
			highScale = farScale
		}
		firstPixel, lastPixel := int(math.Ceil(low*lowScale))+pixels/2, int(math.Floor(high*highScale))+pixels/2
		if firstPixel >= pixels || lastPixel < 0 {
			return 0, 0
		}
		return max(firstPixel, 0) / tileSide, min(lastPixel, pixels-1)/tileSide + 1
	}
	var r image.Rectangle
	r.Min.X, r.Max.X = tiles(c.right, c.Width)
	r.Min.Y, r.Max.Y = tiles(c.up.Scale(-1), c.Height)
	return r
}
