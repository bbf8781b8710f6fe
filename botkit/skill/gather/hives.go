package gather

import (
	"cmp"
	"context"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// smokeReach is how far above a campfire its smoke calms bees.
const smokeReach = 5

// hearthOf returns the place under a hive from which smoke would rise to it, and whether a fire burns there.
func hearthOf(s action.Senses, hive cube.Pos) (hearth cube.Pos, burning, found bool) {
	burns := func(pos cube.Pos) bool {
		return s.Data.Property(s.World.Block(pos), "signal_fire") != "" && s.FlagsAt(pos).Has(gamedata.Hurts)
	}
	for depth := 1; depth <= smokeReach+1; depth++ {
		below := hive.Offset(0, -depth, 0)
		if s.FlagsAt(below).Has(gamedata.Passable) {
			continue
		}
		if depth <= smokeReach && (burns(below) || burns(below.Side(cube.Down))) {
			return below, true, true
		}
		hearth = below.Side(cube.Up)
		return hearth, false, s.FlagsAt(hearth).Has(gamedata.Replaceable) && !s.FlagsAt(hearth).Has(gamedata.Water|gamedata.Lava)
	}
	return hearth, false, false
}

// findHive returns the nearest full hive that has a fire under it or, unless smoked, room for one.
// Only a wild one gets a fire, which may burn bees.
func (s finder) findHive(ctx context.Context, smoked bool) (cube.Pos, bool) {
	for pos := range s.World.Nearest(s.Body.Pos.Pos(), searchRadius, s.Data.IsFullHive) {
		hearth, burning, found := hearthOf(s.Senses, pos)
		if _, known := s.Recall(pos); known && found && burning == smoked && !s.skipped[pos] && !s.guarded.Covers(pos) && cmp.Or(s.MayChange(pos), s.MayChange(hearth)) == nil &&
			(smoked || !s.nature.InYard(pos)) {
			return pos, true
		}
		if ctx.Err() != nil {
			break
		}
	}
	return cube.Pos{}, false
}

// emptyHive takes the honey of one hive, over smoke, since bees that sting die. It takes its own campfire away again.
func (p *trip) emptyHive(way *supply.Way) error {
	hive, err := p.locateSource(way)
	if err != nil {
		return err
	}
	p.skip(hive) // whatever comes of it, there is one try
	hearth, burning, _ := hearthOf(p.Senses, hive)
	if err := p.goNear(hearth, workingReach); err != nil {
		return err
	}
	if !burning {
		if err := p.setDownAt(hearth, p.Data.Gear(gamedata.Campfire)); err != nil {
			return err
		}
	}
	with, _ := way.Item.TakenFromHive()
	err = action.ClickWith(p.Actor, hive, p.Data.Gear(with), "give up the honey", func() bool { return !p.Data.IsFullHive(p.World.Block(hive)) })
	if !burning && !action.Fatal(err) {
		err = cmp.Or(p.takeUp(hearth), err)
	}
	if err != nil {
		return err
	}
	return p.fetchFresh(way.Item)
}
