package supply

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// NotFetchedError says that a plan takes an everyday item which plans do not get:
// a crop, a filled bucket or a mob's loot. Fields are always someone's and
// monsters are a risk, so those choices are left to the caller.
type NotFetchedError struct {
	Item  *gamedata.Item
	Count int
	// MayHunt says whether the plan was allowed to kill animals.
	MayHunt bool
}

func (e *NotFetchedError) Error() string {
	return fmt.Sprintf("it takes %d %s, which the bot does not fetch by itself", e.Count, e.Item.Name)
}

func hasOtherSource(item *gamedata.Item) bool {
	_, dropped := item.Loot()
	source, _ := item.FilledFrom()
	return dropped || source != "" || item.Is(gamedata.Crop)
}

// oreDrop names what an ore leaves when it is dug, or returns "" for any other item.
func (p *planner) oreDrop(item gamedata.ItemID) string {
	if block := p.data.Item(item).Places; block != nil && block.Origin == gamedata.Ore && len(p.making) == 0 {
		for _, drop := range p.data.Drops(block.Default) {
			return drop.Item.Name
		}
	}
	return ""
}
