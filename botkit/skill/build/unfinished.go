package build

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// namedFaults is how many wrong blocks a result lists with their reasons. The others are counted by kind.
const namedFaults = 8

// checkFinished returns an error that lists what is still wrong, if anything is.
func (b *builder) checkFinished(all crew) error {
	work, scaffolds := all[0].work, all.scaffolds()
	wrong := slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(work.place, work.dig, work.pour)), supply.LowestFirst))
	if len(wrong) == 0 && len(scaffolds) == 0 {
		return nil
	}
	who := "The bot"
	if len(b.result.Bots) > 0 {
		who = "The bots"
	}
	lines := []error{fmt.Errorf("the build is unfinished: %d places differ from the plan, and %d blocks of scaffolding are left. %s placed %d and dug %d",
		len(wrong), len(scaffolds), who, b.result.Placed, b.result.Dug)}
	hint := "Repeating the call gets no further until that is put right, or the plan is changed."
	if slices.ContainsFunc(wrong, func(pos cube.Pos) bool { return errors.Is(all.failure(pos), errNoScaffolding) }) {
		hint = "With some dirt, or with gather set, the same call goes on from here."
	}
	if missing := all.lacking(work.needs); len(missing) > 0 {
		hint = "With what is missing, the same call goes on from here."
		lines = append(lines, fmt.Errorf("Missing: %s", action.ListCounts(missing))) //nolint:staticcheck // It is a line of a report.
		for _, name := range slices.Sorted(maps.Keys(missing)) {
			if err := b.notGathered[name]; err != nil {
				lines = append(lines, fmt.Errorf("gathering %s failed: %w", name, err))
			}
		}
	}
	lines = append(lines, b.notHanded)
	lines = append(lines, b.describeWrong(all, wrong)...)
	for _, pos := range scaffolds[:min(len(scaffolds), namedFaults)] {
		lines = append(lines, fmt.Errorf("scaffolding at %v: %w", pos, b.whyWrong(all, pos)))
	}
	if notes := b.result.leftOver() + b.result.gathering(); notes != "" {
		lines = append(lines, errors.New(notes[1:]))
	}
	return fmt.Errorf("%w\n%s", cause.Quote(errors.Join(lines...)), hint)
}

// describeWrong gives the reasons for a few places, one of each kind of block before a second of any.
func (b *builder) describeWrong(all crew, wrong []cube.Pos) (lines []error) {
	// Those that were tried come first: the others mostly wait for them.
	tried := slices.DeleteFunc(slices.Clone(wrong), func(pos cube.Pos) bool { return all.failure(pos) == nil })
	wrong = append(tried, slices.DeleteFunc(wrong, func(pos cube.Pos) bool { return all.failure(pos) != nil })...)
	kinds, turn := map[string]int{}, map[cube.Pos]int{}
	for _, pos := range wrong {
		turn[pos] = kinds[b.at(pos).Block.Name]
		kinds[b.at(pos).Block.Name]++
	}
	slices.SortStableFunc(wrong, func(p, q cube.Pos) int { return turn[p] - turn[q] })
	for _, pos := range wrong[:min(len(wrong), namedFaults)] {
		lines = append(lines, fmt.Errorf("%v should be %v: %w", pos, b.at(pos), b.whyWrong(all, pos)))
	}
	if len(wrong) > namedFaults {
		lines = append(lines, fmt.Errorf("In all, these are not as planned: %s.", action.ListCounts(kinds))) //nolint:staticcheck // It is a line of a report.
	}
	return lines
}

func (b *builder) whyWrong(all crew, pos cube.Pos) error {
	if err := all.failure(pos); err != nil {
		return err
	}
	block, err := b.BlockAt(pos)
	if err != nil {
		return err
	}
	return fmt.Errorf("there is %v", block)
}
