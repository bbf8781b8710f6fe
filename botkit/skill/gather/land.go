package gather

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
)

// Land says how a job left the land.
type Land struct {
	// Felled counts trees, and Planted saplings.
	Felled  int `json:"felled,omitempty"`
	Planted int `json:"planted,omitempty"`
	// Harvested counts plants, and Sown those of them that were sown again.
	Harvested int `json:"harvested,omitempty"`
	Sown      int `json:"sown,omitempty"`
	// Bare are the places that could not be sown again.
	Bare []cube.Pos `json:"bare,omitempty"`
	// SetDown are the blocks that the bot placed to work on them, and has not taken up again.
	SetDown []cube.Pos `json:"setDown,omitempty"`
	// Standing are the logs and the blocks of pillars that the bot could not take down.
	Standing []cube.Pos `json:"standing,omitempty"`
	// WhyStanding is the last reason for that.
	WhyStanding string `json:"whyStanding,omitempty"`
	// Dropped is the junk that was thrown away for room.
	Dropped map[string]int `json:"dropped,omitempty"`
	// CutOffFrom is where the bot set out, if it could make no way back there.
	CutOffFrom *cube.Pos `json:"cutOffFrom,omitempty"`
}

func (l *Land) noteStanding(work *clearing) {
	if left := work.left(); len(left) > 0 {
		l.Standing, l.WhyStanding = append(l.Standing, left...), "there is no ground to work from"
		if work.failure != nil {
			l.WhyStanding = work.failure.Error()
		}
	}
}

func (l *Land) noteDropped(items map[string]int) {
	for name, count := range items {
		if l.Dropped == nil {
			l.Dropped = map[string]int{}
		}
		l.Dropped[name] += count
	}
}

// Plus returns the sum of two jobs' marks on the land. It leaves out the way back, which is each job's own.
func (l Land) Plus(later Land) Land {
	sum := Land{
		Felled: l.Felled + later.Felled, Planted: l.Planted + later.Planted, Harvested: l.Harvested + later.Harvested, Sown: l.Sown + later.Sown,
		Bare: slices.Concat(l.Bare, later.Bare), SetDown: slices.Concat(l.SetDown, later.SetDown),
		Standing: slices.Concat(l.Standing, later.Standing), WhyStanding: cmp.Or(later.WhyStanding, l.WhyStanding),
	}
	sum.noteDropped(l.Dropped)
	sum.noteDropped(later.Dropped)
	return sum
}

// Sentences words it. It is empty if there is nothing to tell.
func (l Land) Sentences() string {
	var told []string
	if l.Felled > 0 {
		told = append(told, fmt.Sprintf("Trees felled: %d; saplings planted: %d.", l.Felled, l.Planted))
	}
	if l.Harvested > 0 {
		told = append(told, fmt.Sprintf("Plants harvested: %d; sown again: %d.", l.Harvested, l.Sown))
	}
	if len(l.Bare) > 0 {
		told = append(told, fmt.Sprintf("Places that it could not sow again: %d, from %v.", len(l.Bare), l.Bare[0]))
	}
	if len(l.SetDown) > 0 {
		told = append(told, fmt.Sprintf("Blocks that it set down and left: %d, from %v.", len(l.SetDown), l.SetDown[0]))
	}
	if len(l.Standing) > 0 {
		told = append(told, fmt.Sprintf("Logs or pillar blocks that it could not take down: %d, from %v (%s).", len(l.Standing), l.Standing[0], l.WhyStanding))
	}
	if len(l.Dropped) > 0 {
		told = append(told, "Dropped for room: "+action.ListCounts(l.Dropped)+".")
	}
	if l.CutOffFrom != nil {
		told = append(told, fmt.Sprintf("The bot could make no way back to %v.", *l.CutOffFrom))
	}
	return strings.Join(told, " ")
}

// after appends to text what there is to tell.
func (l Land) after(text, separator string) string {
	if told := l.Sentences(); told != "" {
		return text + separator + told
	}
	return text
}

// explain adds to a failure what there is to tell, in front, since advice follows an error's text.
func (l Land) explain(err error) error {
	if told := l.Sentences(); err != nil && told != "" && !action.Fatal(err) {
		return fmt.Errorf("(%s) %w", told, err)
	}
	if err != nil && len(l.Bare) > 0 {
		err = fmt.Errorf("%w (harvested but not sown again: %s)", err, strings.Trim(fmt.Sprint(l.Bare), "[]"))
	}
	if err != nil && len(l.SetDown) > 0 {
		return fmt.Errorf("%w (blocks that the bot had set down still stand at %s)", err, strings.Trim(fmt.Sprint(l.SetDown), "[]"))
	}
	return err
}
