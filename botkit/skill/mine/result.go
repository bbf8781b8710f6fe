package mine

import (
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
)

// maxNotes bounds Mined.Notes.
const maxNotes = 12

// Mined is what one call did. The job's report lists every block that was broken on the way too.
type Mined struct {
	// From is where the bot began, and To where it ended.
	From cube.Pos `json:"from"`
	To   cube.Pos `json:"to"`
	// Length is that of a passage, without its Branches.
	Length   int `json:"length"`
	Branches int `json:"branches,omitempty"`
	// Level counts the steps of stairs that bridge a cave, and so lead no deeper.
	Level int `json:"levelSteps,omitempty"`
	// Dug counts the blocks of the passage or area and of its veins. Ores counts the ores among them.
	Dug  int            `json:"dug"`
	Ores map[string]int `json:"ores"`
	// Torches were set, TorchesMade and Pickaxes crafted.
	Torches     int `json:"torches"`
	TorchesMade int `json:"torchesMade,omitempty"`
	Pickaxes    int `json:"pickaxesMade,omitempty"`
	// Sealed counts the blocks put into water and lava, and Discarded the rubble thrown away to make room.
	Sealed    int `json:"sealed,omitempty"`
	Discarded int `json:"discarded,omitempty"`
	// Steps counts the blocks of an area that stay as a way out.
	Steps int `json:"stepsLeft,omitempty"`
	// Dark counts the places to stand that got too little light.
	Dark int `json:"dark,omitempty"`
	// Notes says what was left undone and why, and MoreNotes how many such notes did not fit.
	Notes     []string `json:"notes,omitempty"`
	MoreNotes int      `json:"moreNotes,omitempty"`

	whyDark string
}

func (d *Mined) note(text string) {
	if len(d.Notes) == maxNotes {
		d.MoreNotes++
		return
	}
	d.Notes = append(d.Notes, text)
}

func (d *Mined) noteDark(pos cube.Pos, why string) {
	if d.Dark++; d.Dark == 1 {
		d.whyDark = fmt.Sprintf("first at %v: %s", pos, why)
	}
}

func (d Mined) String() string {
	var text strings.Builder
	add := func(count int, format string) {
		if count > 0 {
			fmt.Fprintf(&text, format, count)
		}
	}
	fmt.Fprintf(&text, "Mined %d blocks. The bot began at %v and is at %v.", d.Dug, d.From, d.To)
	add(d.Length, " Length: %d.")
	add(d.Level, " Steps that cross a cave on the level: %d.")
	add(d.Branches, " Branches: %d.")
	if len(d.Ores) > 0 {
		fmt.Fprintf(&text, " Ores: %s.", action.ListCounts(d.Ores))
	}
	add(d.Torches, " Torches set: %d.")
	add(d.TorchesMade, " Torches made: %d.")
	add(d.Pickaxes, " Pickaxes made: %d.")
	add(d.Sealed, " Blocks of water or lava sealed: %d.")
	add(d.Discarded, " Rubble thrown away to make room: %d.")
	add(d.Steps, " Blocks left as stairs out: %d.")
	if d.Dark > 0 {
		fmt.Fprintf(&text, "\nMonsters may spawn: %d places are unlit, %s.", d.Dark, d.whyDark)
	}
	for _, note := range d.Notes {
		fmt.Fprintf(&text, "\n- %s", note)
	}
	add(d.MoreNotes, "\n- and %d more")
	return text.String()
}
