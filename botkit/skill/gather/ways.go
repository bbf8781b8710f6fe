package gather

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/skill/farm"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// layingTicks is a little over the longest that a hen takes to lay.
	layingTicks = 12_500
	// mostFluidJudged bounds the blocks of water, lava or snow that one search judges.
	mostFluidJudged = 20_000
)

// abilitiesFor lists what a caller must be allowed for a way.
func abilitiesFor(way *supply.Way) []action.Ability {
	switch {
	case way.Method == supply.Hunting:
		return []action.Ability{action.Attacking}
	case way.Method == supply.Nesting:
		return nil
	case way.Method == supply.Harvesting:
		return farm.AbilitiesFor(way.Crop)
	case way.Method == supply.Shearing, way.Method == supply.Fishing, way.Method == supply.Handling:
		return []action.Ability{action.Tending, action.Using}
	case way.Method == supply.Treating, way.Method == supply.Beekeeping && !way.Smoked:
		return []action.Ability{action.Using, action.Placing, action.Digging}
	}
	return []action.Ability{action.Using}
}

// findSource is supply.Situation's Find.
func (s finder) findSource(ctx context.Context, way *supply.Way) (at cube.Pos, err error) {
	for _, ability := range abilitiesFor(way) {
		if err := s.May(ability); err != nil {
			return at, err
		}
	}
	at, found := s.Body.Pos.Pos(), true
	switch {
	case way.Creature != "":
		var creature client.Entity
		creature, found = s.findCreature(ctx, way)
		at = creature.Pos.Pos()
	case way.Method == supply.Harvesting:
		ripe := s.findRipe(ctx, way.Crop)
		if found = len(ripe) > 0; found {
			at = ripe[0]
		}
	case way.Method == supply.Beekeeping:
		at, found = s.findHive(ctx, way.Smoked)
	case way.Method == supply.Filling, way.Method == supply.Fishing, way.Method == supply.Treating && way.Treated.By == gamedata.Soaking:
		at, found = s.findFluid(ctx, way)
	}
	if !found {
		return at, supply.ErrNoSource
	}
	return at, nil
}

func (s finder) findRipe(ctx context.Context, crop gamedata.FarmCrop) []cube.Pos {
	return slices.DeleteFunc(farm.FindRipe(ctx, s.Senses, crop, searchRadius), func(pos cube.Pos) bool { return s.skipped[pos] })
}

// findFluid returns the handiest place at which a way can fill something, fish or soak. Water
// must fill up again, and lava or powder snow lie open and away from buildings.
func (s finder) findFluid(ctx context.Context, way *supply.Way) (best cube.Pos, found bool) {
	full := s.Data.Gear(gamedata.WaterBucket)
	source, _ := way.Item.FilledFrom()
	suits := func(pos cube.Pos) bool {
		shallow := s.FlagsAt(pos.Side(cube.Down)).Has(gamedata.Solid)
		return farm.IsOpenWater(s.Senses, pos) && (way.Method != supply.Treating || shallow && !s.nature.NearBuilding(pos))
	}
	if source != "" && way.Item != full {
		full, suits = way.Item, func(pos cube.Pos) bool {
			return s.FlagsAt(pos.Side(cube.Up)).Has(gamedata.IsAir) && !s.nature.InYard(pos)
		}
	} else {
		source = "water"
	}
	kind, judged, compared, lowest := s.Data.Blocks.Named(source), 0, 0, math.Inf(1)
	for pos := range s.candidates(ctx, supply.Source{Blocks: []*gamedata.Block{kind}}) {
		if judged++; judged > mostFluidJudged || compared >= maxCompared {
			break
		}
		if _, banked := bankOf(s.Senses, pos); !banked || s.skipped[pos] || s.guarded.Covers(pos) || s.MayChange(pos) != nil ||
			s.Data.FullBucket(s.World.Block(pos)) != full || !suits(pos) {
			continue
		}
		off := pos.Floor().Sub(s.Body.Pos)
		if compared++; off.Flat().Len()+8*math.Abs(off.Y) < lowest {
			best, found, lowest = pos, true, off.Flat().Len()+8*math.Abs(off.Y)
		}
	}
	return best, found
}

// bankOf returns a dry place to stand beside the fluid at pos.
func bankOf(s action.Senses, pos cube.Pos) (cube.Pos, bool) {
	for _, side := range cube.Sides {
		for rise := 1; rise <= 2; rise++ {
			feet := pos.Side(side).Offset(0, rise, 0)
			if s.FlagsAt(feet.Side(cube.Down)).Has(gamedata.Solid) && s.FlagsAt(feet).Has(gamedata.Replaceable) && !s.FlagsAt(feet).Has(gamedata.Liquid) {
				return feet, true
			}
		}
	}
	return pos, false
}

// locateSource finds a way's source anew, off the bot's loop.
func (p *trip) locateSource(way *supply.Way) (at cube.Pos, err error) {
	var found struct {
		at  cube.Pos
		err error
	}
	snapshot := p.finder()
	if err := p.Compute(func(ctx context.Context) { found.at, found.err = snapshot.findSource(ctx, way) }); err != nil {
		return at, err
	}
	if errors.Is(found.err, supply.ErrNoSource) {
		return at, fmt.Errorf("%s: %w", way.Needs(), errNoneNear)
	}
	return found.at, found.err
}

// goToFluid finds the fluid for a way, and goes to its bank.
func (p *trip) goToFluid(way *supply.Way) (cube.Pos, error) {
	pos, err := p.locateSource(way)
	if err != nil {
		return pos, err
	}
	bank, _ := bankOf(p.Senses, pos)
	if err = p.goNear(bank, 1); err != nil && !errors.Is(err, errToolWorn) {
		p.skipAround([]cube.Pos{pos})
	}
	return pos, err
}

// goNear walks to within so many blocks of pos, and tunnels only if it must.
func (p *trip) goNear(pos cube.Pos, within float64) error {
	return p.tunnelTo(path.Within{Point: pos.Floor(), Distance: within + 0.5}, func() bool { return false })
}

// follow carries out a step that goes a way.
func (e *obtainRun) follow(step supply.Step) error {
	e.wanted[step.Item.ID] = true
	if err := e.makeRoom(step.Item.ID); err != nil && (len(step.Ingredients) == 0 || action.Fatal(err)) {
		return err
	}
	count := e.Inventory.Count(step.Item.ID) + step.Count
	lacking := func() int { return count - e.Inventory.Count(step.Item.ID) }
	switch way := step.Way; {
	case step.Unseen:
		return e.searchFor(step)
	case way.Method == supply.Hunting:
		return e.hunt(step)
	case way.Method == supply.Harvesting:
		return e.harvest(way, lacking)
	case way.Method == supply.Fishing:
		return e.fish(way, lacking)
	case way.Method == supply.Taking:
		return e.withdraw(step)
	case way.Method == supply.Trading:
		return e.trade(step)
	case way.Method == supply.Treating && way.Treated.By == gamedata.Weathering:
		return e.weather(way, step.Count)
	}
	once := map[supply.Method]func(*supply.Way) error{
		supply.Shearing: e.handle, supply.Handling: e.handle, supply.Filling: e.fill, supply.Beekeeping: e.emptyHive,
		supply.Nesting: e.awaitEgg, supply.Treating: e.treat,
	}[step.Way.Method]
	for lacking() > 0 {
		before := lacking()
		if err := once(step.Way); err != nil {
			return err
		} else if lacking() >= before {
			return fmt.Errorf("the bot got no %s from that", step.Item.Name)
		}
	}
	return nil
}

func (p *trip) harvest(way *supply.Way, lacking func() int) error {
	var ripe []cube.Pos
	snapshot := p.finder()
	if err := p.Compute(func(ctx context.Context) { ripe = snapshot.findRipe(ctx, way.Crop) }); err != nil {
		return err
	} else if len(ripe) == 0 {
		return fmt.Errorf("%s: %w", way.Needs(), errNoneNear)
	}
	// A field is entered on foot, but the way out of a mine may have to be dug.
	if ripe[0].Floor().Distance(p.Body.Pos) > farm.Radius/2 || !inTheOpen(p.Senses, p.Eye().Pos()) {
		if err := p.goNear(ripe[0], farm.Radius/4); action.Fatal(err) || errors.Is(err, errToolWorn) {
			return err
		}
	}
	done, err := farm.Harvest(p.Actor, way.Crop, ripe, func() int { return int(math.Ceil(float64(lacking()) / way.Yield)) })
	p.land.Harvested, p.land.Sown = p.land.Harvested+done.Harvested[way.Crop.Name()], p.land.Sown+done.Sown[way.Crop.Name()]
	if p.land.Bare = append(p.land.Bare, done.Bare...); len(done.Bare) > 0 {
		p.refusals = maxRefusals // A new plan would only leave more of the field bare.
	} else if err != nil {
		p.skipAround(ripe[:1])
	}
	return err
}

func (p *trip) fish(way *supply.Way, lacking func() int) error {
	if _, err := p.goToFluid(way); err != nil {
		return err
	}
	_, err := farm.Fish(p.Actor, func(farm.Tended) bool { return lacking() <= 0 })
	return err
}

func (p *trip) fill(way *supply.Way) error {
	pos, err := p.goToFluid(way)
	if err != nil {
		return err
	}
	if way.Item == p.Data.Gear(gamedata.WaterBottle) {
		err = action.FillBottle(p.Actor, pos)
	} else {
		_, err = action.FillBucket(p.Actor, pos)
	}
	if err != nil && !p.noteRefusal(err) {
		p.skip(pos)
	}
	return err
}

// handle uses an item on a creature, and picks up what that drops.
func (p *trip) handle(way *supply.Way) error {
	creature, err := p.goToCreature(way)
	if err != nil {
		return err
	}
	item, had := way.Tool, p.Inventory.Count(way.Item.ID)
	if item == nil {
		item = way.Spends[0].Item
	}
	if _, err = action.UseEntity(p.Actor, creature.ID, item); err != nil {
		p.hunted[creature.ID] = true
		return err
	}
	if way.Tool == nil {
		_, err = p.Until(action.PickUpDelay, func() bool { return p.Inventory.Count(way.Item.ID) > had })
		return err
	}
	return p.fetchFresh(way.Item)
}

// fetchFresh picks up what has just dropped of an item. Its only error is a fatal one.
func (p *trip) fetchFresh(item *gamedata.Item) error {
	never := func() bool { return false }
	if err := cmp.Or(p.Wait(2), p.fetchAll(fetchRadius, never, item.ID)); err != nil {
		return err
	}
	for _, drop := range action.DropsNear(p.Senses, p.Body.Pos, workingReach+2) {
		if drop.Item.Item != item.ID || drop.Pos.Y < p.Body.Pos.Y+2 || p.tries[drop.ID] > fetchTries || p.MayChange(drop.Pos.Pos()) != nil {
			continue
		}
		// What has landed on top of a hive is within the reach of a jump.
		p.tries[drop.ID]++
		if _, err := action.Jump(p.Actor); action.Fatal(err) {
			return err
		}
	}
	return p.Wait(2)
}

// awaitEgg keeps near a hen until an egg lies about, and picks that up.
func (p *trip) awaitEgg(way *supply.Way) error {
	had := p.Inventory.Count(way.Item.ID)
	laid := func() bool { return p.Inventory.Count(way.Item.ID) > had }
	for deadline := p.Now + layingTicks; p.Now < deadline && !laid(); {
		if _, err := p.goToCreature(way); err != nil {
			return err
		}
		p.Progress("waiting for a %s to lay", way.Creature)
		if err := cmp.Or(p.Idle(100), p.fetchAll(lyingRadius, laid, way.Item.ID)); err != nil {
			return err
		}
	}
	if !laid() {
		p.refusals = maxRefusals // Another ten minutes would bring no more.
		return fmt.Errorf("no %s was laid in ten minutes; the hens here may lay another kind, or a hopper may take them", way.Item.Name)
	}
	return nil
}
