package inventory

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// Stock counts items that may be used up.
type Stock map[gamedata.ItemID]int

// Stock counts the items in storage and hotbar, but for precious ones.
func (v *Inventory) Stock() Stock { return stockOf(v.Carried()) }

func stockOf(slots []Stack) Stock {
	stock := Stock{}
	for _, stack := range slots {
		if stack.Count > 0 && !Precious(stack) {
			stock[stack.Item] += stack.Count
		}
	}
	return stock
}

// Count sums the stock of several items.
func (s Stock) Count(items ...gamedata.ItemID) int {
	count := 0
	for _, item := range items {
		count += s[item]
	}
	return count
}

// Take removes up to count of any of the items, and returns how many were lacking.
func (s Stock) Take(items []gamedata.ItemID, count int) (lacking int) {
	for _, item := range items {
		taken := min(count, s[item])
		s[item] -= taken
		count -= taken
	}
	return count
}

// Missing returns what the stock lacks for so many crafts of a recipe.
func (s Stock) Missing(recipe *gamedata.Recipe, crafts int) []gamedata.Need {
	needs := recipe.Needs()
	// The choosiest go first, lest another take the only item that they accept.
	sorting.Stable(needs, func(a, b gamedata.Need) int { return cmp.Compare(len(a.Items), len(b.Items)) })
	left := maps.Clone(s)
	var missing []gamedata.Need
	for _, need := range needs {
		if need.Count = left.Take(need.Items, need.Count*crafts); need.Count > 0 {
			missing = append(missing, need)
		}
	}
	return missing
}

// Crafts returns how often the stock can pay for a recipe.
func (s Stock) Crafts(recipe *gamedata.Recipe) int {
	crafts := -1
	for _, need := range recipe.Needs() {
		if enough := s.Count(need.Items...) / need.Count; crafts < 0 || enough < crafts {
			crafts = enough
		}
	}
	for crafts > 0 && len(s.Missing(recipe, crafts)) > 0 { // only where ingredients overlap
		crafts--
	}
	return max(crafts, 0)
}

// choose gives each cell one kind of item, and says how many crafts those kinds last for.
func (s Stock) choose(data *gamedata.Release, recipe *gamedata.Recipe) (kinds []gamedata.ItemID, crafts int) {
	order := make([]int, len(recipe.Cells))
	for i := range order {
		order[i] = i
	}
	sorting.Stable(order, func(a, b int) int { return cmp.Compare(len(recipe.Cells[a].Items), len(recipe.Cells[b].Items)) })
	kinds = make([]gamedata.ItemID, len(recipe.Cells))
	cells := map[gamedata.ItemID]int{}
	for _, i := range order {
		if recipe.Cells[i].IsGap() {
			continue
		}
		// The kind that would last longest with one more cell to fill.
		best := 0
		for _, item := range recipe.Cells[i].Items {
			if lasts := s[item] / (cells[item] + 1); lasts > best {
				kinds[i], best = item, lasts
			}
		}
		if best == 0 {
			return nil, 0
		}
		cells[kinds[i]]++
	}
	crafts = -1
	for item, count := range cells {
		if lasts := min(s[item]/count, data.Item(item).StackSize); crafts < 0 || lasts < crafts {
			crafts = lasts
		}
	}
	return kinds, max(crafts, 0)
}

// HasRoomToCraft reports whether the first results of so many crafts would fit once their ingredients are gone.
func (v *Inventory) HasRoomToCraft(recipe *gamedata.Recipe, crafts int) bool {
	const tableSlots = 10
	table := Window{ID: 1, Menu: "crafting", Carried: tableSlots, Slots: append(make([]Stack, tableSlots), v.Carried()...)}
	return (&Plan{Window: table, data: v.data}).FillGrid(recipe, crafts) > 0
}

// FillGrid lays out up to so many crafts in the window's empty grid, and returns
// how many. That is fewer when a cell is full, when the ingredients are of
// several kinds, or when the results would not fit, since the game drops those.
func (p *Plan) FillGrid(recipe *gamedata.Recipe, crafts int) int {
	kinds, most := stockOf(p.In(p.Ours())).choose(p.data, recipe)
	for crafts = min(crafts, most); crafts > 0; crafts-- {
		trial := &Plan{Window: p.Window, data: p.data}
		trial.Slots = slices.Clone(p.Slots)
		if trial.fill(recipe, kinds, crafts) && trial.Room(p.Ours(), Stack{Item: recipe.Result, Count: 1}) >= crafts*recipe.Count {
			p.Slots, p.Clicks = trial.Slots, append(p.Clicks, trial.Clicks...)
			break
		}
	}
	return crafts
}

// GridSlot returns the slot for one of a recipe's cells.
func (w Window) GridSlot(recipe *gamedata.Recipe, cell int) int {
	if recipe.Width == 0 {
		return 1 + cell
	}
	return 1 + cell/recipe.Width*w.GridWidth() + cell%recipe.Width
}

func (p *Plan) fill(recipe *gamedata.Recipe, kinds []gamedata.ItemID, crafts int) bool {
	for i, kind := range kinds {
		wanted := func(stack Stack) bool { return stack.Item == kind && !Precious(stack) }
		if kind != 0 && p.Transfer(p.Ours(), Only(p.GridSlot(recipe, i)), wanted, crafts) < crafts {
			return false
		}
	}
	return true
}
