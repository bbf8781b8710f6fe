// Package build makes the world match a blueprint, as a player would.
package build

import (
	"context"
	"errors"
	"fmt"
	"maps"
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
	// A round that gained nothing because someone was in the way is repeated so often, so many ticks later.
	mostWaits, waitTicks = 3, 20
	// lateDigTicks is how long after deciding on a dig a bot may begin it.
	lateDigTicks = 8
	// siteRadius is how near the bot goes to a site that is not loaded.
	siteRadius = 12
)

// ErrMissingMaterials is wrapped when a build does not start for lack of items.
var ErrMissingMaterials = errors.New("missing materials")

// BuildOptions tunes Build.
type BuildOptions struct {
	// DryRun only counts the work and the materials.
	DryRun bool
	// Draw adds to a dry run a picture of the plan in place, from Camera if that is set.
	Draw   bool
	Camera *cube.Vec
	// Partial starts although materials are missing, as they must be for more than an inventory holds.
	Partial bool
	// Gather obtains the missing materials, a load at a time.
	Gather bool
	// SkipUnplaceable leaves out the blocks that no item places, and water that would run out, instead of refusing the plan.
	SkipUnplaceable bool
	// OthersStock is for a dry run: what the bots that would share the work carry, by name.
	OthersStock map[string]int
	// Member is the bot's place in a team, or nil if it works alone.
	Member *Member
}

// builder is one call of Build.
type builder struct {
	*action.Actor
	site
	options BuildOptions
	member  *Member
	result  Built
	// needs counts the items that the round has yet to place.
	needs map[*gamedata.Item]int
	// batch holds the places that are to be filled next, from where the bot stands.
	batch []cube.Pos
	// teamResult is the finished building, while the bot shares a round with others and cannot fly.
	teamResult *layout
	// nextClick is the first tick of the next right-click.
	nextClick int64
	// failures holds the last error at each place, and inARow counts those since the last success.
	failures map[cube.Pos]error
	inARow   int
	// notGathered holds why an item could not be obtained, and notHanded why some could not be passed on.
	notGathered map[string]error
	notHanded   error
	openings
}

// Build makes the world match the plan, as a player would. What is right
// already is left alone, so the same call resumes a build that was stopped. It
// fails unless, in the end, every block is right and no scaffolding is left.
func Build(a *action.Actor, plan *blueprint.Plan, options BuildOptions) (Built, error) {
	b := &builder{
		Actor: a, site: site{plan: plan, home: a.Body.Pos}, options: options, member: options.Member,
		failures: map[cube.Pos]error{}, notGathered: map[string]error{}, openings: openings{timesOpened: map[cube.Pos]int{}},
	}
	if b.member == nil {
		b.member = NewTeam("").Member(0)
	}
	defer b.member.Leave()
	all, err := b.prepare()
	if err != nil {
		return b.result, err
	} else if options.DryRun {
		return b.result, b.describePlan(all)
	}
	if all, err = b.workInRounds(all); err != nil {
		b.addShares()
		return b.result, fmt.Errorf("%w, after placing %d blocks; the same call goes on from here%s", err, b.result.Placed, b.result.gathering())
	}
	if !b.member.leads() {
		return b.result, nil
	}
	b.addShares()
	b.result.Opened, b.result.Differences, b.result.Dry = all.opened(), all[0].work.differences, all[0].work.dry
	return b.result, b.checkFinished(all)
}

// prepare goes to the site, and refuses a build that cannot or may not be finished before anything is touched.
func (b *builder) prepare() (crew, error) {
	if b.plan.Min.Y < b.World.MinY() || b.plan.Max.Y > b.World.MaxY() {
		return nil, fmt.Errorf("the plan runs from y %d to %d, and the world from %d to %d", b.plan.Min.Y, b.plan.Max.Y, b.World.MinY(), b.World.MaxY())
	}
	if all, err := b.meet(nil, nil); err != nil {
		return nil, err
	} else if all[0].dimension != b.Dimension {
		return nil, fmt.Errorf("the bot is in %s, and the site in %s", b.Dimension, all[0].dimension)
	}
	if far := b.bounds().Distance(b.Body.Pos) > 2*siteRadius; !b.options.DryRun && (far && !b.member.leads() || !b.World.Loaded(b.bounds().Centre().Pos())) {
		if err := b.walkToSite(); err != nil {
			return nil, fmt.Errorf("cannot get to the site: %w", err)
		}
		b.home = b.Body.Pos
	}
	b.before = b.Frozen()
	all, err := b.inspect()
	if err != nil {
		return nil, err
	}
	b.result = Built{From: b.plan.Min, To: b.plan.Max, Blocks: all[0].work.blocks, LeftOut: all[0].work.unplaceable}
	if b.member.leads() {
		if err := b.checkFeasible(all); err != nil {
			return nil, err
		}
	}
	_, err = b.meet(nil, nil) // The others start only if the leader does.
	return all, err
}

func (b *builder) walkToSite() error {
	middle := b.bounds().Centre().Pos()
	radius := max(siteRadius, b.bounds().Max.Sub(b.bounds().Min).Flat().Len()/2)
	if !b.World.Loaded(middle) {
		radius = siteRadius
	}
	return action.WalkOrFly(b.Actor, path.Column{X: middle.X, Z: middle.Z, Range: radius}, action.WalkOptions{})
}

// returnToSite comes back from gathering, by digging if the way is closed. It returns only an error that ends the build.
func (b *builder) returnToSite() error {
	err := action.WalkNoSync(b.Actor, path.Within{Point: b.home, Distance: siteRadius / 2}, action.TunnelOptions())
	if err != nil && !action.Fatal(err) {
		err = b.walkToSite()
	}
	if err != nil {
		return fmt.Errorf("cannot get back to the site: %w", err)
	}
	return nil
}

// inspect compares the world with the plan, once all bots have paused and the server has caught up.
func (b *builder) inspect() (crew, error) {
	if _, err := b.meet(nil, nil); err != nil {
		return nil, err
	}
	if err := b.Sync(); err != nil {
		return nil, err
	}
	b.updateHoles()
	var work *worklist
	if b.member.leads() {
		senses, site, gathers := b.Frozen(), b.site, b.options.Gather && b.notGathered[b.Data.Gear(gamedata.WaterBucket).Name] == nil
		if err := b.Compute(func(ctx context.Context) { work = compare(ctx, senses, site, gathers) }); err != nil {
			return nil, err
		}
	}
	return b.meet(work, nil)
}

func (b *builder) checkFeasible(all crew) error {
	work := all[0].work
	missing := all.lacking(work.needs)
	spilt := slices.IndexFunc(work.dry, func(dry Dry) bool { return dry.open })
	switch {
	case len(work.unplaceable) > 0 && !b.options.SkipUnplaceable:
		return cause.Errorf(cause.Unplaceable, "no item places %s; take that out of the plan", action.ListCounts(work.unplaceable))
	case spilt >= 0 && !b.options.SkipUnplaceable:
		return fmt.Errorf("the water at %v cannot be poured: %s. Nothing was changed", work.dry[spilt].First, work.dry[spilt].Reason)
	case work.refusal != nil && b.options.DryRun:
		return b.withDemolition(work)
	case work.refusal != nil:
		return work.refusal
	case len(missing) == 0 || b.options.DryRun || b.options.Partial:
		return nil
	case !b.options.Gather:
		return cause.Errorf(cause.MissingMaterials, "%w: %s. Nothing was changed", ErrMissingMaterials, action.ListCounts(missing))
	}
	err := b.unobtainable(missing)
	if err == nil || action.Fatal(err) {
		return err
	}
	return cause.Errorf(cause.NotGatherable, "%w that the bot cannot gather:\n%w\nNothing was changed", ErrMissingMaterials, cause.Quote(err))
}

// workInRounds returns how things stand once a round has gained nothing, so that a second call would gain nothing either.
func (b *builder) workInRounds(all crew) (crew, error) {
	// Taking scaffolding down counts for less than a block of the plan.
	left := func() int { return all[0].work.size()<<16 + len(all.scaffolds()) }
	for least, mayShare, waits := math.MaxInt, true, 0; left() > 0; {
		work, opened := all[0].work, all.opened()
		shared := mayShare && len(all) > 1 && len(work.dig)+len(work.place) >= leastShare*len(all)
		least = min(least, left())
		err := b.round(all, shared)
		if err == nil {
			all, err = b.inspect()
		}
		switch {
		case err != nil:
			return nil, err
		case left() < least:
		case shared:
			mayShare = false
		case all.opened() > opened: // A way may have been left open, which the next round closes.
		case !b.opensAnywhere && all[0].putOffWays:
			b.opensAnywhere = true
		case waits < mostWaits && all.wasHindered():
			waits++
			if err := b.Idle(waitTicks); err != nil {
				return nil, err
			}
		default:
			return all, nil
		}
	}
	return all, nil
}

// round tries everything once: it clears from the top, builds from the bottom, takes the scaffolding down, and pours.
func (b *builder) round(all crew, shared bool) error {
	mine, middle := b.myShare(all, shared)
	if b.shared, b.teamResult = shared, nil; shared && !b.mayFly() && !b.SightOnly {
		b.teamResult = new(b.layout(nil, false))
		b.teamResult.view = b.finished(b.World, false)
	}
	b.needs, b.inARow, b.reopened, b.fetched = maps.Clone(mine.needs), 0, nil, map[int32]bool{}
	if len(all) > 1 {
		if err := b.shareMaterials(all, mine, middle); err != nil {
			return err
		}
	}
	if b.options.Gather {
		if err := b.gatherLoad(mine); err != nil {
			return err
		}
	}
	if err := b.clearAndPlace(mine); err != nil {
		return err
	}
	if len(all) > 1 {
		// One bot may stand on another's scaffolding, so none comes down until all have finished.
		if len(b.scaffolds()) == 0 && !b.member.leads() {
			if err := b.stepOff(); err != nil {
				return err
			}
		}
		if _, err := b.meet(nil, nil); err != nil {
			return err
		}
	}
	b.inARow = 0
	if err := b.removeScaffolds(); err != nil {
		return err
	}
	if err := b.closeOpenings(); err != nil {
		return err
	}
	if err := b.pourAll(mine.pour); err != nil {
		return err
	}
	if left, err := b.leave(); action.Fatal(err) {
		return err
	} else if left || len(mine.pour) > 0 {
		if err := b.removeScaffolds(); err != nil {
			return err
		}
	}
	if b.member.leads() {
		return nil
	}
	return b.stepOff()
}

func (b *builder) clearAndPlace(work *worklist) error {
	if err := b.workAndHelp(digStage, work.dig, b.clearAll); err != nil {
		return err
	}
	// Another bot may be about to dig the same last place, and must see it empty before a block of the plan goes there.
	if len(work.dig) > 0 && !b.shared {
		if err := b.Idle(lateDigTicks); err != nil {
			return err
		}
	}
	if err := b.fetchNeededDrops(); err != nil {
		return err
	}
	places := slices.Concat(work.place, b.reopened)
	b.reopened = nil
	return b.workAndHelp(placeStage, places, b.placeAll)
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
	// What fails before the bot has moved or clicked costs nothing, and says nothing about the rest.
	if b.failures[pos] = err; !errors.Is(err, ErrMissingMaterials) && !errors.Is(err, errNeedsWater) && !errors.Is(err, errNeedsNeighbour) {
		b.inARow++
	}
	return nil
}

func (b *builder) givingUp() bool { return b.inARow >= maxFailuresInARow }

// addShares makes the result that of the whole team.
func (b *builder) addShares() {
	b.member.report(&b.result)
	if shares := b.member.team.shares(); len(shares) > 1 && b.member.leads() {
		b.result.Bots = shares
		for _, share := range shares[1:] {
			b.result.Placed, b.result.Dug = b.result.Placed+share.Placed, b.result.Dug+share.Dug
			b.result.Land = b.result.Land.Plus(share.land)
		}
	}
}
