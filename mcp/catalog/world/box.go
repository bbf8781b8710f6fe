package world

import (
	"cmp"
	"errors"

	"github.com/mcsteward/mcsteward/admin/world"
)

// BoxArea reads the arguments from and to, which are a box's opposite corners.
func BoxArea(from, to []float64) (world.Area, error) {
	if len(from) == 0 || len(from) != len(to) {
		return world.Area{}, errors.New("give both from and to, each as [x, y, z] or each as [x, z]")
	}
	a, err := position("from", from)
	b, toErr := position("to", to)
	area := world.Between(a, b)
	if len(from) == 2 {
		area.Min.Y, area.Max.Y = world.Everywhere.Min.Y, world.Everywhere.Max.Y
	}
	return area, cmp.Or(err, toErr)
}
