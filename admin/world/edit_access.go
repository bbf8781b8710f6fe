package world

import (
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
)

// World returns the world that the dimension belongs to.
func (d *Dimension) World() *anvil.World { return d.world }

// PlayerFiles lists the players' saves, the latest first.
func (s *Save) PlayerFiles() []players.Save { return s.playerFiles() }

// Permits reports whether the profile for which s was opened may use a file.
func (s *Save) Permits(name string) bool { return s.files.permits(name) }

// ChunkArea returns a chunk's blocks, of every height.
func ChunkArea(pos cube.ColumnPos) Area { return chunkArea(pos) }

// RegionArea returns a region's blocks, of every height.
func RegionArea(pos region.Pos) Area { return regionArea(pos) }

// Between returns the area with these opposite corners.
func Between(a, b cube.Pos) Area { return Area{a, a}.Union(Area{b, b}) }

// Contains reports whether pos is in the area.
func (a Area) Contains(pos cube.Pos) bool { return a.holds(pos) }

// Intersect returns what lies in both areas, and whether anything does.
func (a Area) Intersect(b Area) (Area, bool) {
	return Area{
		cube.Pos{X: max(a.Min.X, b.Min.X), Y: max(a.Min.Y, b.Min.Y), Z: max(a.Min.Z, b.Min.Z)},
		cube.Pos{X: min(a.Max.X, b.Max.X), Y: min(a.Max.Y, b.Max.Y), Z: min(a.Max.Z, b.Max.Z)},
	}, a.overlaps(b)
}
