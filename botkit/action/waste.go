package action

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// wouldLose returns a function that says whether digging a block with the tools
// that the bot has now would destroy something of worth. Any goroutine may call it.
func wouldLose(s Senses) func(*gamedata.Block) bool {
	var tools []*gamedata.Item
	for _, stack := range s.Inventory.Carried() {
		if item := s.Data.Item(stack.Item); item.Tool.Kind != gamedata.NoTool && !NearlyBroken(s, stack) {
			tools = append(tools, item)
		}
	}
	rules, creative := s.Rules, s.GameMode == client.Creative
	return func(block *gamedata.Block) bool {
		harvests := func(tool *gamedata.Item) bool { return rules.CanHarvest(block, tool) }
		return !creative && (block.Is(gamedata.Irreplaceable) || block.NeedsTool && !block.IsRubble() && !slices.ContainsFunc(tools, harvests))
	}
}

// NearlyBroken reports whether a stack is a named or enchanted tool that is about to break.
func NearlyBroken(s Senses, stack proto.Stack) bool {
	uses, wears := inventory.UsesLeft(s.Data, stack)
	return wears && uses <= spareUses && inventory.Precious(stack)
}

// CheckWaste refuses to destroy the block at pos, which is in that state, if it is of worth.
func CheckWaste(s Senses, pos cube.Pos, state gamedata.State) error {
	switch block := s.Data.Block(state); {
	case !wouldLose(s)(block):
		return nil
	case block.Is(gamedata.Irreplaceable):
		return cause.Errorf(cause.Irreplaceable, "the %s at %v would be lost for good, as no tool makes it drop", block.Name, pos)
	default:
		return cause.Errorf(cause.DropNeedsTool, "the %s at %v would be lost, as it drops nothing without %s",
			block.Name, pos, WeakestHarvester(s, block))
	}
}
