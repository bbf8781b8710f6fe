package action

import (
	"cmp"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// maxCover is the most blocks that a line of an arm's length crosses.
const maxCover = 9

// uncover digs the natural blocks that hide pos, as a player would have to. It never digs the bot's own floor.
func (a *Actor) uncover(pos cube.Pos) error {
	nature := supply.NewNature(a.World)
	underfoot := func(cover cube.Pos) bool { return cover.Box().Overlaps(a.Body.Box().Sweep(cube.Vec{Y: -1})) }
	if cover, covered := coverOf(a.Senses, pos); covered && underfoot(cover) && nature.MayTunnel(cover) {
		aside := path.Where{
			Goal:  path.Reach{Pos: pos, Distance: a.BlockReach() - ReachMargin},
			Holds: func(feet cube.Vec) bool { return feet.Flat().Distance(pos.Floor().Flat()) >= 1.9 },
		}
		if err := WalkNoSync(a, aside, WalkOptions{Budget: quickBudget}); Fatal(err) {
			return err
		}
	}
	for range maxCover {
		cover, covered := coverOf(a.Senses, pos)
		if !covered || CanClick(a.Senses, pos) {
			return nil
		}
		if !nature.MayTunnel(cover) || underfoot(cover) {
			return cmp.Or(DigHazard(a.Senses, pos), cannotClick(a.Senses, pos))
		}
		if _, err := Dig(a, cover, DigOptions{InPlace: true}); err != nil {
			return fmt.Errorf("%v is behind the %s at %v: %w", pos, a.KindAt(cover).Name, cover, err)
		}
	}
	return nil
}
