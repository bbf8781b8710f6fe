package action

import (
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// wasteful returns a function that says whether digging a block with the tools
// that the bot has now would destroy something of worth. Any goroutine may call it.
func (s Senses) wasteful() func(*gamedata.Block) bool {
	var tools []*gamedata.Item
	for _, stack := range s.Inventory.Carried() {
		if item := s.Data.Item(stack.Item); item.Tool.Kind != gamedata.NoTool && !s.putBy(stack) {
			tools = append(tools, item)
		}
	}
	rules, creative := s.Rules, s.GameMode == client.Creative
	return func(block *gamedata.Block) bool {
		harvests := func(tool *gamedata.Item) bool { return rules.CanHarvest(block, tool) }
		return !creative && (irreplaceable(block) || block.NeedsTool && !supply.IsRubble(block) && !slices.ContainsFunc(tools, harvests))
	}
}

// irreplaceable lists the blocks that players build farms around, and that no tool brings back.
func irreplaceable(block *gamedata.Block) bool {
	return slices.Contains([]string{"spawner", "trial_spawner", "vault", "budding_amethyst"}, block.Name)
}

// putBy reports whether a stack is a named or enchanted tool that is about to break.
func (s Senses) putBy(stack proto.Stack) bool {
	uses, wears := inventory.UsesLeft(s.Data, stack)
	return wears && uses <= spareUses && inventory.Precious(stack)
}

// checkWaste refuses to destroy the block at pos, which is in that state, if it is of worth.
func (s Senses) checkWaste(pos cube.Pos, state gamedata.State) error {
	const insist = "dig_block with force destroys it all the same"
	switch block := s.Data.Block(state); {
	case !s.wasteful()(block):
		return nil
	case irreplaceable(block):
		return fmt.Errorf("the %s at %v would be lost for good, as no tool makes it drop; %s", block.Name, pos, insist)
	default:
		return fmt.Errorf("the %s at %v would be lost, as it drops nothing without %s; obtain makes one, and %s",
			block.Name, pos, s.weakestHarvester(block), insist)
	}
}
