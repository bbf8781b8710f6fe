package botkit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
)

// Report is where an action left the bot, whether it succeeded or not. It never changes.
type Report struct {
	Position cube.Vec `json:"position"`
	// Change holds the items gained, and as negative numbers those lost.
	Change map[string]int `json:"inventoryChange"`
	// Broke holds every block that the bot broke, on purpose or on the way.
	Broke action.Breakage `json:"broke,omitempty"`
	// Revivals counts the deaths after which the action went on.
	Revivals int `json:"revivals,omitempty"`
}

func reportOf(outcome action.Outcome) *Report {
	if outcome.After == nil {
		return nil
	}
	change := map[string]int{}
	addCounts(change, outcome.After.Inventory.Counts(), 1)
	addCounts(change, outcome.Carried, -1)
	return &Report{Position: outcome.After.Body.Pos, Change: change, Broke: outcome.Broken}
}

// followedBy returns the report of two actions in a row. Either may be nil.
func (r *Report) followedBy(next *Report) *Report {
	if r == nil {
		return next
	}
	if next == nil {
		return r
	}
	change := maps.Clone(r.Change)
	addCounts(change, next.Change, 1)
	return &Report{Position: next.Position, Change: change, Broke: r.Broke.Plus(next.Broke), Revivals: r.Revivals + next.Revivals}
}

func addCounts(sum, counts map[string]int, sign int) {
	for item, count := range counts {
		if sum[item] += sign * count; sum[item] == 0 {
			delete(sum, item)
		}
	}
}

func (r *Report) String() string {
	text := fmt.Sprintf("Position %v.", r.Position)
	if len(r.Broke) > 0 {
		text = fmt.Sprintf("Broke %v. %s", r.Broke, text)
	}
	if r.Revivals > 0 {
		text = fmt.Sprintf("Deaths on the way: %d. %s", r.Revivals, text)
	}
	if len(r.Change) == 0 {
		return text + " Inventory unchanged."
	}
	var changes []string
	for _, item := range slices.Sorted(maps.Keys(r.Change)) {
		changes = append(changes, fmt.Sprintf("%+d %s", r.Change[item], item))
	}
	return fmt.Sprintf("%s Inventory: %s.", text, strings.Join(changes, ", "))
}
