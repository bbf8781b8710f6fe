package supply

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
)

// ErrNoSource is what Situation.Find returns when it knows of nothing that a way could use.
var ErrNoSource = errors.New("no source")

// openWay is a way whose source has been found, or can be searched for.
type openWay struct {
	*Way
	unseen bool
	// travel is the price of getting to the source.
	travel float64
}

// surveyWays finds the sources of an item's ways, and surveys what those take.
func (p *planner) surveyWays(item gamedata.ItemID) {
	ways := WaysTo(p.data, p.data.Item(item))
	for _, trade := range p.Trades {
		if trade.Item.ID == item {
			ways = append(ways, trade)
		}
	}
	for _, way := range ways {
		at, err := cube.Pos{}, ErrNoSource
		if p.Find != nil {
			at, err = p.Find(way)
		}
		open := openWay{Way: way, travel: p.travelPrice(at)}
		if errors.Is(err, ErrNoSource) && way.common && p.Find != nil && p.Dimension == "overworld" {
			open.unseen, open.travel = true, searchPrice
		} else if err != nil {
			if p.closed[item] == nil && !way.rare {
				p.closed[item] = &NoSourceError{Way: way, Cause: err}
			}
			continue
		}
		p.ways[item] = append(p.ways[item], open)
		for _, cost := range way.Spends {
			p.survey(cost.Item.ID)
		}
		if way.Tool != nil {
			p.survey(way.Tool.ID)
		}
	}
}

func (p *planner) wayPrice(way openWay) float64 {
	each, once := way.ticks, way.travel
	if way.Method == Hunting && way.Tool != nil {
		once += monsterPrice
	}
	for _, cost := range way.Spends {
		each += float64(cost.Count) * p.usePrice(cost.Item.ID)
	}
	if way.Tool != nil && p.Stock[way.Tool.ID] == 0 && !slices.ContainsFunc(p.Tools, func(tool Tool) bool { return standsIn(tool.Item, way.Tool) }) {
		once += p.makePrice(way.Tool.ID)
	}
	return once + each/way.Yield
}

// standsIn reports whether a tool is at least as good as the one that a way asks for. Gold is quick, but weak.
func standsIn(tool, asked *gamedata.Item) bool {
	return tool.Tool.Kind == asked.Tool.Kind && asked.Tool.Kind != gamedata.NoTool && tool.Tool.Tier >= asked.Tool.Tier &&
		(tool.Tool.Tier != gamedata.Golden || asked.Tool.Tier == gamedata.Wooden)
}

// follow plans what a way uses up, its tool, and then the way.
func (p *planner) follow(d *draft, way openWay, count int) error {
	p.making = append(p.making, way.Item.ID)
	defer func() { p.making = p.making[:len(p.making)-1] }()
	goes := int(math.Ceil(float64(count) / way.Yield))
	step := Step{Item: way.Item, Count: count, Way: way.Way, Unseen: way.unseen, Ingredients: inventory.Stock{}}
	if len(way.Spends) > 0 {
		step.Count = goes * int(way.Yield)
	}
	if way.Method == Trading && goes > way.Limit {
		return fmt.Errorf("it takes %d %s, and the villager that sells it has only %d", count, way.Item.Name, way.Limit*int(way.Yield))
	}
	for _, cost := range way.Spends {
		if err := p.need(d, []gamedata.ItemID{cost.Item.ID}, goes*cost.Count, step.Ingredients); err != nil {
			return err
		}
	}
	err := p.planPrerequisite(func() (err error) {
		switch step.Tool = way.Tool; {
		case way.Tool == nil:
		case way.Tool.Tool.Kind == gamedata.NoTool:
			err = p.borrow(d, way.Tool.ID)
		default:
			step.Tool, err = p.wear(d, goes*way.wear, way.Tool, func(tool *gamedata.Item) bool { return standsIn(tool, way.Tool) })
		}
		return err
	})
	if err != nil {
		return err
	}
	if way.travel > 0 {
		d.near = nil // the way leads away from them
	}
	d.steps = append(d.steps, step)
	d.stock[way.Item.ID] += step.Count
	return nil
}

// borrow provides an item that is used, but not used up.
func (p *planner) borrow(d *draft, item gamedata.ItemID) error {
	err := p.need(d, []gamedata.ItemID{item}, 1, inventory.Stock{})
	d.stock[item]++
	return err
}

// NoSourceError says that a plan takes an item whose usual source the bot does not know of, or may not use.
type NoSourceError struct {
	Way   *Way
	Count int
	// Cause is what Situation.Find returned.
	Cause error
}

func (e *NoSourceError) Error() string {
	if errors.Is(e.Cause, ErrNoSource) {
		return fmt.Sprintf("it takes %d %s, and the bot knows of no %s nearby", e.Count, e.Way.Item.Name, e.Way.Needs())
	}
	return fmt.Sprintf("it takes %d %s, from %s: %v", e.Count, e.Way.Item.Name, e.Way.Needs(), e.Cause)
}

func (e *NoSourceError) Unwrap() error { return e.Cause }
