package build

import (
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/look"
	"github.com/mcsteward/mcsteward/botkit/skill/gather"
)

// Built is the outcome of a build, or of a dry run.
type Built struct {
	From cube.Pos `json:"from"`
	To   cube.Pos `json:"to"`
	// Blocks counts those of the plan that are not air, and Placed and Dug the work that was done.
	Blocks int `json:"blocks"`
	Placed int `json:"placed"`
	Dug    int `json:"dug"`
	// Poured counts the buckets of water.
	Poured int `json:"poured,omitempty"`
	// Opened counts the blocks that were dug to get at hidden places. All but leaves were put back or filled in.
	Opened int `json:"opened,omitempty"`
	// Gathered says that the bot went to get materials.
	Gathered bool `json:"gathered,omitempty"`
	// Land says how that left the land.
	Land gather.Land `json:"land,omitzero"`
	// Bots says who did what, if several worked.
	Bots []Share `json:"bots,omitempty"`
	// ToDig and Needed are what a dry run found still to be dug and placed, and Missing what the bots lack of that.
	ToDig   int            `json:"toDig,omitempty"`
	Needed  map[string]int `json:"needed,omitempty"`
	Missing map[string]int `json:"missing,omitempty"`
	// NotGatherable says which of those a dry run found no way to, and why.
	NotGatherable string `json:"notGatherable,omitempty"`
	// Demolishes is what a dry run found that the plan would dig out of a building.
	Demolishes *Demolition `json:"demolishes,omitempty"`
	// LeftOut counts a schematic's blocks that a player cannot place.
	LeftOut map[string]int `json:"leftOut,omitempty"`
	// Dry lists the water that is not poured.
	Dry []Dry `json:"dry,omitempty"`
	// Differences lists the states that neither placing nor clicking sets, where they are not the plan's.
	Differences []Difference `json:"differences,omitempty"`

	dryRun  bool
	picture look.Picture
}

// PNG returns a dry run's picture, or nil.
func (b Built) PNG() []byte { return b.picture.PNG() }

// Share is what one bot of a team did.
type Share struct {
	Bot    string `json:"bot"`
	Placed int    `json:"placed"`
	Dug    int    `json:"dug"`
	// Report is for the caller to fill in: what else happened to the bot, or why it left the work.
	Report string `json:"report,omitempty"`

	land gather.Land
}

func (s Share) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s placed %d and dug %d. %s", s.Bot, s.Placed, s.Dug, s.Report))
}

// Dry is a body of water that is left out.
type Dry struct {
	First  cube.Pos `json:"first"`
	Count  int      `json:"count"`
	Reason string   `json:"reason"`
	// open says that it is more than water within blocks.
	open bool
}

func (d Dry) String() string { return fmt.Sprintf("%d from %v (%s)", d.Count, d.First, d.Reason) }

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
	if b.dryRun {
		return b.forecast()
	}
	text := b.work() + " No scaffolding is left."
	if b.leftOver() == "" {
		text = b.work() + " The world matches the plan, and no scaffolding is left."
	}
	if b.Opened > 0 {
		text += fmt.Sprintf(" To get at hidden places the bot dug %d more, and filled in again all but leaves.", b.Opened)
	}
	text += b.leftOver() + b.gathering()
	for _, share := range b.Bots {
		text += "\n" + share.String()
	}
	return text
}

func (b Built) forecast() string {
	text := fmt.Sprintf("The plan has %d blocks from %v to %v. To dig: %d. To place: %s. Missing: %s.",
		b.Blocks, b.From, b.To, b.ToDig, action.ListCounts(b.Needed), action.ListCounts(b.Missing))
	if b.Demolishes != nil {
		text += " " + b.Demolishes.String()
	}
	text += b.leftOver()
	if b.NotGatherable != "" {
		text += "\nThe bot cannot gather:\n" + b.NotGatherable
	}
	if b.PNG() != nil {
		text += "\nThe picture shows the plan in place; nothing has been built. " + b.picture.Heading()
	}
	return text
}

func (b Built) work() string {
	who, poured := "this bot", ""
	if len(b.Bots) > 0 {
		who = "the bots"
	}
	if b.Poured > 0 {
		poured = fmt.Sprintf(" Poured %d buckets of water.", b.Poured)
	}
	switch {
	case b.Blocks == 0:
		return fmt.Sprintf("Cleared from %v to %v: dug %d.%s", b.From, b.To, b.Dug, poured)
	case b.Placed < b.Blocks:
		return fmt.Sprintf("All %d blocks from %v to %v stand: %s placed %d, dug %d, and found the rest in place.%s", b.Blocks, b.From, b.To, who, b.Placed, b.Dug, poured)
	}
	return fmt.Sprintf("Built %d blocks from %v to %v: placed %d, dug %d.%s", b.Blocks, b.From, b.To, b.Placed, b.Dug, poured)
}

// leftOver words what no further work would make as the plan says. Each sentence begins with a space.
func (b Built) leftOver() (text string) {
	if len(b.Differences) > 0 {
		text += " These states differ from the plan, and the bot cannot set them: " + listSome(b.Differences) + "."
	}
	if len(b.Dry) > 0 {
		text += " Places left dry: " + listSome(b.Dry) + "."
	}
	if len(b.LeftOut) > 0 {
		text += " Left out, as no player can place them: " + action.ListCounts(b.LeftOut) + "."
	}
	return text
}

// gathering words, on a line of its own, how the trips for materials left the land.
func (b Built) gathering() string {
	if told := b.Land.Sentences(); told != "" {
		return "\nFrom gathering: " + told
	}
	return ""
}

// listSome words as many entries as a reader can take in. A script gets them all.
func listSome[T fmt.Stringer](entries []T) string {
	const named = 25
	var texts []string
	for _, entry := range entries[:min(len(entries), named)] {
		texts = append(texts, entry.String())
	}
	if more := len(entries) - named; more > 0 {
		texts = append(texts, fmt.Sprintf("and %d more kinds", more))
	}
	return strings.Join(texts, "; ")
}
