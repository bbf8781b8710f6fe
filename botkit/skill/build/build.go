// Package build makes the world match a blueprint, as a player would.
package build

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/blueprint"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
)

const (
	// maxFailuresInARow ends a round in which nothing works, as under spawn protection.
	maxFailuresInARow = 8
	// namedFaults is how many wrong blocks a result lists.
	namedFaults = 5
	// siteRadius is how near the bot goes to a site that is not loaded.
	siteRadius = 12
)

// ErrMissingMaterials is wrapped when a build does not start for lack of items.
var ErrMissingMaterials = errors.New("missing materials")

// BuildOptions tunes Build.
type BuildOptions struct {
	// DryRun only counts the work and the materials.
	DryRun bool
	// Partial starts although materials are missing, as they must be for more than an inventory holds.
	Partial bool
	// SkipUnplaceable leaves out the blocks that no item places, instead of refusing the plan.
	SkipUnplaceable bool
}

// builder is one call of Build.
type builder struct {
	*action.Actor
	site
	result Built
	// needs counts the items that the round has yet to place.
	needs map[*gamedata.Item]int
	// failures holds the last error at each place, and inARow counts those since the last success.
	failures map[cube.Pos]error
	inARow   int
	// reopened holds the places that were right, and that the round has dug to get at what lay behind them.
	reopened []cube.Pos
	// timesOpened counts that for each place, over all rounds.
	timesOpened map[cube.Pos]int
	// lastOpened is the tick of the last such dig, and fetched holds the drops that the round has gone after.
	lastOpened int64
	fetched    map[int32]bool
	// A place under the open sky often comes into view as the work goes on. So a way to
	// it is put off, until a round has gained nothing and opensAnywhere is set.
	putOffOpening, opensAnywhere bool
	// before is the site as the bot found it.
	before action.Senses
}

// Build makes the world match the plan, as a player would. What is right
// already is left alone, so the same call resumes a build that was stopped. It
// fails unless, in the end, every block is right and no scaffolding is left.
func Build(a *action.Actor, plan *blueprint.Plan, options BuildOptions) (Built, error) {
	b := &builder{Actor: a, site: site{plan: plan, home: a.Body.Pos}, failures: map[cube.Pos]error{}, timesOpened: map[cube.Pos]int{}}
	if plan.Min.Y < a.World.MinY() || plan.Max.Y > a.World.MaxY() {
		return Built{}, fmt.Errorf("the plan runs from y %d to %d, and the world from %d to %d", plan.Min.Y, plan.Max.Y, a.World.MinY(), a.World.MaxY())
	}
	if !options.DryRun {
		if err := b.goToSite(); err != nil {
			return Built{}, err
		}
	}
	b.before = b.Frozen()
	work, err := b.inspect()
	if err == nil {
		err = b.checkFeasible(work, options)
	}
	if err != nil || options.DryRun {
		return b.result, err
	}
	// A round that gains nothing ends the build, so a second call would gain nothing either.
	for least := math.MaxInt; ; {
		wrong, scaffolds := work.size(), len(b.scaffolds())
		if wrong+scaffolds == 0 {
			break
		}
		opened := b.result.Opened
		if err := b.round(work); err != nil {
			return b.result, fmt.Errorf("%w, after placing %d blocks; the same call goes on from here", err, b.result.Placed)
		}
		if work, err = b.inspect(); err != nil {
			return b.result, err
		}
		// Taking scaffolding down counts for less than a block of the plan.
		least = min(least, wrong<<16+scaffolds)
		// A round that has opened a way may have left it open, and the next closes it.
		if work.size()<<16+len(b.scaffolds()) >= least && b.result.Opened == opened {
			if b.opensAnywhere || !b.putOffOpening {
				break
			}
			b.opensAnywhere = true
		}
	}
	b.result.Differences = work.differences
	return b.result, b.checkFinished(work)
}

func (b *builder) goToSite() error {
	middle := b.bounds().Centre().Pos()
	if b.World.Loaded(middle) {
		return nil
	}
	if err := action.WalkOrFly(b.Actor, path.Column{X: middle.X, Z: middle.Z, Range: siteRadius}, action.WalkOptions{}); err != nil {
		return fmt.Errorf("cannot get to the site: %w", err)
	}
	b.home = b.Body.Pos
	return nil
}

// inspect compares the world with the plan, once the server has caught up.
func (b *builder) inspect() (*worklist, error) {
	if err := b.Sync(); err != nil {
		return nil, err
	}
	var work *worklist
	b.updateHoles()
	senses, site := b.Frozen(), b.site
	if err := b.Compute(func(ctx context.Context) { work = compare(ctx, senses, site) }); err != nil {
		return nil, err
	}
	return work, nil
}

// checkFeasible refuses a build that cannot or may not be finished, before anything is touched.
func (b *builder) checkFeasible(work *worklist, options BuildOptions) error {
	missing := b.lacking(work.needs)
	b.result = Built{From: b.plan.Min, To: b.plan.Max, Blocks: work.blocks, LeftOut: work.unplaceable}
	switch {
	case len(work.unplaceable) > 0 && !options.SkipUnplaceable:
		return cause.Errorf(cause.Unplaceable, "no item places %s; take that out of the plan", action.ListCounts(work.unplaceable))
	case work.refusal != nil:
		return work.refusal
	case options.DryRun:
		b.result.dryRun, b.result.toDig, b.result.Needed, b.result.Missing = true, len(work.dig), byName(work.needs), missing
	case len(missing) > 0 && !options.Partial:
		return cause.Errorf(cause.MissingMaterials, "%w: %s. Nothing was changed", ErrMissingMaterials, action.ListCounts(missing))
	}
	return nil
}

// round tries everything once: it clears from the top, builds from the bottom, and takes the scaffolding down.
func (b *builder) round(work *worklist) error {
	b.needs, b.inARow, b.reopened, b.fetched = work.needs, 0, nil, map[int32]bool{}
	if err := b.clearAll(work.dig); err != nil {
		return err
	}
	places := slices.Concat(work.place, b.reopened)
	if err := b.fetchNeededDrops(); err != nil {
		return err
	}
	b.reopened = nil
	if err := b.placeAll(places); err != nil {
		return err
	}
	b.inARow = 0
	if err := b.removeScaffolds(); err != nil {
		return err
	}
	if err := b.closeOpenings(); err != nil {
		return err
	}
	if left, err := b.leave(); !left {
		return b.note(b.Body.Pos.Pos(), err)
	}
	return b.removeScaffolds()
}

// note records how the work at pos went. It returns only an error that ends the build.
func (b *builder) note(pos cube.Pos, err error) error {
	if err == nil {
		b.inARow = 0
		return nil
	}
	if action.Fatal(err) {
		return err
	}
	if b.failures[pos] = err; !errors.Is(err, ErrMissingMaterials) {
		b.inARow++
	}
	return nil
}

func (b *builder) givingUp() bool { return b.inARow >= maxFailuresInARow }

// checkFinished returns an error that lists what is still wrong, if anything is.
func (b *builder) checkFinished(work *worklist) error {
	wrong := slices.Concat(work.place, slices.DeleteFunc(slices.Clone(work.dig), func(pos cube.Pos) bool { return !isAir(b.Data, b.at(pos)) }))
	left := b.scaffolds()
	if len(wrong) == 0 && len(left) == 0 {
		return nil
	}
	// Those that were tried come first: the others mostly wait for them.
	slices.SortStableFunc(wrong, func(p, q cube.Pos) int { return b.untried(p) - b.untried(q) })
	lines := []error{fmt.Errorf("the build is unfinished: %d places differ from the plan, and %d blocks of scaffolding are left",
		len(wrong), len(left))}
	lines[0] = fmt.Errorf("%w. The bot placed %d and dug %d", lines[0], b.result.Placed, b.result.Dug)
	hint := "Repeating the call gets no further until that is put right, or the plan is changed."
	if missing := b.lacking(work.needs); len(missing) > 0 {
		hint = "With what is missing, the same call goes on from here."
		lines[0] = fmt.Errorf("%w\nMissing: %s", lines[0], action.ListCounts(missing))
	}
	for _, pos := range wrong[:min(len(wrong), namedFaults)] {
		lines = append(lines, fmt.Errorf("%v should be %v: %w", pos, b.at(pos), b.whyWrong(pos)))
	}
	for _, pos := range left[:min(len(left), namedFaults)] {
		lines = append(lines, fmt.Errorf("scaffolding at %v: %w", pos, b.whyWrong(pos)))
	}
	return fmt.Errorf("%w\n%s", cause.Quote(errors.Join(lines...)), hint)
}

func (b *builder) untried(pos cube.Pos) int {
	if b.failures[pos] == nil {
		return 1
	}
	return 0
}

func (b *builder) whyWrong(pos cube.Pos) error {
	if err := b.failures[pos]; err != nil {
		return err
	}
	block, err := b.BlockAt(pos)
	if err != nil {
		return err
	}
	return fmt.Errorf("there is %v", block)
}
