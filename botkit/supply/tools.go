package supply

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	// ReservedUses is the durability that a good pickaxe keeps for the ore which needs it.
	ReservedUses = 16
	// digsPerLevel is what a stair takes for each block of depth.
	digsPerLevel = 3
	// SoilDepth is how far below the surface rock begins.
	SoilDepth = 4
	// searchDigs is a guess at the tunnel that finds an ore which is not in view.
	searchDigs = 120
	// mostTools bounds the tools made for one step; the plan is made anew when they are worn out.
	mostTools = 6
)

// WeakestTool returns the cheapest tool that makes a block drop, or nil if none is needed or none will do.
func WeakestTool(rules *gamedata.Rules, block *gamedata.Block) *gamedata.Item {
	if !block.NeedsTool {
		return nil
	}
	for _, tier := range []gamedata.Tier{gamedata.Wooden, gamedata.Stone, gamedata.Iron, gamedata.Diamond} {
		for kind := gamedata.Pickaxe; kind <= gamedata.Sword; kind++ {
			if tool := rules.Release().Items.Named(tier.String() + "_" + kind.String()); rules.CanHarvest(block, tool) {
				return tool
			}
		}
	}
	return nil
}

// gather plans the tools that a deposit and the way to it wear out, and then the digging.
func (p *planner) gather(d *draft, item gamedata.ItemID, from deposit, count int) error {
	step := Step{Item: p.data.Item(item), Count: count, Source: from.Source, Unseen: from.unseen, InNether: from.inNether}
	block, weakest := from.Blocks[0], WeakestTool(p.Rules, from.Blocks[0])
	suits := func(tool *gamedata.Item) bool { return p.Rules.CanHarvest(block, tool) }
	if from.Sheared {
		weakest = p.data.Gear(gamedata.ShearsItem)
		suits = func(tool *gamedata.Item) bool { return tool == weakest }
	}
	if weakest != nil {
		digs := int(math.Ceil(float64(float32(count) / from.Yield)))
		err := p.planPrerequisite(func() (err error) {
			step.Tool, err = p.wear(d, digs, weakest, suits)
			if err == nil && !from.Sheared && weakest.Tool.Tier > gamedata.Wooden {
				p.tunnel(d, from)
			}
			return err
		})
		if err != nil {
			return err
		}
		d.near = nil // the mine leads away from them
	}
	d.steps = append(d.steps, step)
	d.stock[item] += count
	return nil
}

// tunnel provides pickaxes for the way down to a deposit, from where the plan has dug to already.
func (p *planner) tunnel(d *draft, to deposit) {
	depth := p.Feet.Y - to.at.Y
	digs := digsPerLevel * max(depth-max(d.depth, SoilDepth), 0)
	if d.depth = max(d.depth, depth); to.unseen {
		digs += searchDigs
	}
	if digs == 0 {
		return
	}
	isPickaxe := func(tool *gamedata.Item) bool { return tool.Tool.Kind == gamedata.Pickaxe }
	// Without spares the bot can still set out, and make do when the time comes.
	_ = p.attempt(d, func(d *draft) error {
		_, err := p.wear(d, digs+ReservedUses, p.data.Items.Named("stone_pickaxe"), isPickaxe)
		return err
	})
	if to.unseen { // A search tunnels far and breaks into caves, where a pickaxe loses to a skeleton.
		sword := p.data.Items.Named("stone_sword")
		_ = p.attempt(d, func(d *draft) error {
			_, err := p.wear(d, 1, sword, func(tool *gamedata.Item) bool { return standsIn(tool, sword) })
			return err
		})
	}
}

// wear takes so many digs out of the suitable tools, the best first as the bot
// does, and makes fresh ones as they run out. It returns the first tool used.
func (p *planner) wear(d *draft, digs int, fresh *gamedata.Item, suits func(*gamedata.Item) bool) (first *gamedata.Item, err error) {
	for made := 0; made <= mostTools; made++ {
		sorting.Stable(d.tools, func(a, b Tool) int { return int(b.Item.Tool.Speed - a.Item.Tool.Speed) })
		for i := range d.tools {
			if tool := &d.tools[i]; tool.Uses > 0 && digs > 0 && suits(tool.Item) {
				if first == nil {
					first = tool.Item
				}
				used := min(digs, tool.Uses)
				tool.Uses, digs = tool.Uses-used, digs-used
			}
		}
		if digs == 0 || made == mostTools {
			break
		}
		delete(d.stock, fresh.ID) // those in stock are among d.tools already
		if err := p.need(d, []gamedata.ItemID{fresh.ID}, 1, inventory.Stock{}); err != nil {
			if first != nil {
				break
			}
			return nil, err
		}
		d.tools = append(d.tools, Tool{fresh, fresh.Durability})
	}
	return first, nil
}
