package build

import (
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
)

// Built is the outcome of a build, or of a dry run.
type Built struct {
	From cube.Pos `json:"from"`
	To   cube.Pos `json:"to"`
	// Blocks counts those of the plan that are not air, and Placed and Dug the work that this bot did.
	Blocks int `json:"blocks"`
	Placed int `json:"placed"`
	Dug    int `json:"dug"`
	// Opened counts the blocks that were dug to get at hidden places. All but leaves were put back or filled in.
	Opened int `json:"opened,omitempty"`
	// Needed is what a dry run found still to be placed, and Missing what the bot lacks of that.
	Needed  map[string]int `json:"needed,omitempty"`
	Missing map[string]int `json:"missing,omitempty"`
	// LeftOut counts a schematic's blocks that a player cannot place.
	LeftOut map[string]int `json:"leftOut,omitempty"`
	// Differences lists the states that neither placing nor clicking sets, where they are not the plan's.
	Differences []Difference `json:"differences,omitempty"`

	dryRun bool
	toDig  int
}

// Difference is one property in which blocks of one kind differ from the plan.
type Difference struct {
	Block    string `json:"block"`
	Property string `json:"property"`
	Count    int    `json:"count"`
	// Got and Wanted are the values at First.
	First  cube.Pos `json:"first"`
	Got    string   `json:"got"`
	Wanted string   `json:"wanted"`
}

func (d Difference) String() string {
	text := fmt.Sprintf("%s at %v has %s=%s, not %s", d.Block, d.First, d.Property, d.Got, d.Wanted)
	if d.Count > 1 {
		text += fmt.Sprintf(" (%d differ in that)", d.Count)
	}
	return text
}

func (b Built) String() string {
	text := b.work() + " " + b.verdict()
	if b.dryRun {
		text = fmt.Sprintf("The plan has %d blocks from %v to %v. To dig: %d. To place: %s. Missing: %s.",
			b.Blocks, b.From, b.To, b.toDig, action.ListCounts(b.Needed), action.ListCounts(b.Missing))
	}
	if b.Opened > 0 {
		text += fmt.Sprintf(" To get at hidden places the bot dug %d more, and filled in again all but leaves.", b.Opened)
	}
	if len(b.LeftOut) > 0 {
		text += " Left out, as no player can place them: " + action.ListCounts(b.LeftOut) + "."
	}
	return text
}

func (b Built) work() string {
	switch {
	case b.Blocks == 0:
		return fmt.Sprintf("Cleared from %v to %v: dug %d.", b.From, b.To, b.Dug)
	case b.Placed < b.Blocks:
		return fmt.Sprintf("All %d blocks from %v to %v stand: this bot placed %d, dug %d, and found the rest in place.", b.Blocks, b.From, b.To, b.Placed, b.Dug)
	}
	return fmt.Sprintf("Built %d blocks from %v to %v: placed %d, dug %d.", b.Blocks, b.From, b.To, b.Placed, b.Dug)
}

func (b Built) verdict() string {
	const named = 10
	if len(b.Differences) == 0 && len(b.LeftOut) == 0 {
		return "The world matches the plan, and no scaffolding is left."
	} else if len(b.Differences) == 0 {
		return "No scaffolding is left."
	}
	var texts []string
	for _, difference := range b.Differences[:min(len(b.Differences), named)] {
		texts = append(texts, difference.String())
	}
	if more := len(b.Differences) - named; more > 0 {
		texts = append(texts, fmt.Sprintf("and %d more kinds", more))
	}
	return "No scaffolding is left. These states differ from the plan, and the bot cannot set them: " + strings.Join(texts, "; ") + "."
}
