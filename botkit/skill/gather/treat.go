package gather

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/skill/craft"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// copperGap is a walk after which a block set down beside the bot is over 4 blocks from the others, which would slow its weathering.
	copperGap = 8
	// mostWeathering is how many blocks weather at once, and patience how many times the usual wait the bot gives them.
	mostWeathering = 16
	patience       = 6
)

// treat sets one block down, strips, carves or soaks it, and digs it up.
func (p *trip) treat(way *supply.Way) (err error) {
	var pos cube.Pos
	treated := func() bool { return p.KindAt(pos) == way.Item.Places }
	if way.Treated.By == gamedata.Soaking {
		if pos, err = p.goToFluid(way); err == nil {
			err = p.setDownAt(pos, way.Treated.From)
		}
		if err != nil {
			p.skip(pos)
			return err
		}
	} else {
		tool := action.CheapestTool(p.Senses, way.Tool.Tool.Kind)
		if tool == nil {
			return errToolWorn
		}
		if pos, err = p.setDown(way.Treated.From); err != nil {
			return err
		}
		err = action.ClickWith(p.Actor, pos, tool, "make "+way.Item.Name, treated)
	}
	if action.Fatal(err) {
		return err
	}
	return cmp.Or(p.takeUp(pos), err)
}

// setDown places a block beside the bot, and keeps it in the result until it is taken up.
func (p *trip) setDown(item *gamedata.Item) (cube.Pos, error) {
	pos, err := craft.SetDown(p.Actor, item)
	if err == nil {
		p.land.SetDown = append(p.land.SetDown, pos)
	}
	return pos, err
}

// setDownAt is setDown for a given place, out of which the bot steps first.
func (p *trip) setDownAt(pos cube.Pos, item *gamedata.Item) error {
	if pos.Box().Overlaps(p.Body.Box()) {
		if err := action.Walk(p.Actor, path.Away{Point: pos.Floor(), Distance: 1.5}, action.WalkOptions{}); err != nil {
			return err
		}
	}
	_, err := action.Place(p.Actor, pos, action.PlaceOptions{Item: item})
	if p.noteRefusal(err); err == nil {
		p.land.SetDown = append(p.land.SetDown, pos)
	}
	return err
}

// takeUp digs a block that the bot has set down, and picks up what it leaves.
func (p *trip) takeUp(pos cube.Pos) error {
	before := p.Frozen()
	if err := cmp.Or(p.digUp(pos), p.Wait(2)); err != nil {
		return err
	}
	_, err := action.PickUpAll(p.Actor, action.NewDrops(p.Senses, before, pos.Centre(), 2), true)
	return err
}

// digUp is takeUp that leaves the drop.
func (p *trip) digUp(pos cube.Pos) error {
	_, err := action.Dig(p.Actor, pos, action.DigOptions{})
	if err == nil {
		p.land.SetDown = slices.DeleteFunc(p.land.SetDown, func(other cube.Pos) bool { return other == pos })
	}
	return err
}

// weather sets blocks of copper down well apart, and digs each up when it has aged enough.
func (p *trip) weather(way *supply.Way, count int) error {
	var blocks []cube.Pos
	var failure error
	for len(blocks) < min(count, mostWeathering) && failure == nil {
		var pos cube.Pos
		if pos, failure = p.setDownApart(way.Treated.From, blocks); failure == nil {
			blocks = append(blocks, pos)
		}
	}
	if action.Fatal(failure) || len(blocks) == 0 {
		return failure
	}
	wanted, _ := p.Data.Weathers(way.Item.Places)
	stage := func(pos cube.Pos) int { stage, _ := p.Data.Weathers(p.KindAt(pos)); return stage }
	for deadline := p.Now + patience*int64(way.Treated.Ticks); len(blocks) > 0; {
		p.Progress("waiting for %d %s to weather, which takes about %d minutes", len(blocks), way.Treated.From.Name, way.Treated.Ticks/1200)
		next := -1
		for next < 0 && p.Now < deadline {
			if err := p.Idle(20); err != nil {
				return err
			}
			next = slices.IndexFunc(blocks, func(pos cube.Pos) bool { return stage(pos) >= wanted || stage(pos) < 0 })
		}
		if next < 0 {
			next, failure, p.refusals = 0, fmt.Errorf("the copper did not weather in %d times the usual wait; the server may have random ticks turned off", patience), maxRefusals
		}
		if stage(blocks[next]) >= 0 {
			if err := p.takeUp(blocks[next]); action.Fatal(err) {
				return err
			} else if err != nil {
				failure = err
			}
		}
		blocks = slices.Delete(blocks, next, next+1)
	}
	return failure
}

func (p *trip) setDownApart(item *gamedata.Item, others []cube.Pos) (cube.Pos, error) {
	apart := func(feet cube.Vec) bool {
		return !slices.ContainsFunc(others, func(other cube.Pos) bool { return other.Floor().Distance(feet) < copperGap })
	}
	if len(others) > 0 {
		goal := path.Where{Goal: path.Away{Point: others[0].Floor(), Distance: copperGap}, Holds: apart}
		if err := action.Walk(p.Actor, goal, action.WalkOptions{Budget: action.TunnelBudget}); err != nil {
			return cube.Pos{}, err
		}
	}
	return p.setDown(item)
}
