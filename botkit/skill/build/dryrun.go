package build

import (
	"context"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/look"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// The size of a plan's picture, in pixels.
const pictureWidth, pictureHeight = 800, 450

// Demolition is what a plan would dig out of a building.
type Demolition struct {
	// Blocks counts them by name. They lie between From and To.
	Blocks map[string]int `json:"blocks"`
	From   cube.Pos       `json:"from"`
	To     cube.Pos       `json:"to"`
}

func (d *Demolition) String() string {
	return fmt.Sprintf("It would dig into a building: %s, from %v to %v.", action.ListCounts(d.Blocks), d.From, d.To)
}

// withDemolition adds to a refusal what else the plan would dig out, since its one block may be the least of it.
func (b *builder) withDemolition(work *worklist) error {
	var found *Demolition
	senses := b.Frozen()
	if err := b.Compute(func(ctx context.Context) { found = demolition(ctx, senses, work.dig) }); err != nil {
		return err
	} else if found != nil {
		return fmt.Errorf("%w\n%v", work.refusal, found)
	}
	return work.refusal
}

// describePlan fills in the result of a dry run.
func (b *builder) describePlan(all crew) error {
	work, result := all[0].work, &b.result
	result.dryRun, result.ToDig, result.Dry = true, len(work.dig), work.dry
	result.Needed, result.Missing = byName(work.needs), without(all.lacking(work.needs), b.options.OthersStock)
	if b.options.Gather {
		if err := b.unobtainable(result.Missing); action.Fatal(err) {
			return err
		} else if err != nil {
			result.NotGatherable = cause.Quote(err).Error()
		}
	}
	var found struct {
		demolition *Demolition
		picture    look.Picture
		err        error
	}
	senses, site, options := b.Frozen(), b.site, b.options
	if err := b.Compute(func(ctx context.Context) {
		if found.demolition = demolition(ctx, senses, work.dig); options.Draw {
			found.picture, found.err = site.draw(ctx, senses, options.Camera)
		}
	}); err != nil {
		return err
	}
	result.Demolishes, result.picture = found.demolition, found.picture
	return found.err
}

// demolition returns the blocks among places that people have probably put there, or nil if there are none.
func demolition(ctx context.Context, s action.Senses, places []cube.Pos) *Demolition {
	nature, blocks := action.NatureOf(s).Caching(), map[string]int{}
	var bounds cube.Box
	for _, pos := range places {
		if ctx.Err() != nil {
			break
		}
		state, known := s.Recall(pos)
		if !known || !isBuilt(s, nature, pos, state) {
			continue
		}
		here := cube.Box{Min: pos.Vec(), Max: pos.Vec()}
		if len(blocks) == 0 {
			bounds = here
		}
		bounds = bounds.Union(here)
		blocks[s.Data.Block(state).Name]++
	}
	if len(blocks) == 0 {
		return nil
	}
	return &Demolition{blocks, bounds.Min.Pos(), bounds.Max.Pos()}
}

func isBuilt(s action.Senses, nature supply.Nature, pos cube.Pos, state gamedata.State) bool {
	switch s.Data.Block(state).Origin {
	case gamedata.Crafted, gamedata.Makeshift:
		return true
	case gamedata.Foliage:
		return s.Data.Property(state, "persistent") == "true"
	case gamedata.Trunk, gamedata.Deposit:
		return !s.SightOnly && !nature.MayTake(pos) && len(nature.TreeAt(pos)) == 0
	case gamedata.Ground: // A wall of soil or rock, and not just the lawn beside a house.
		return !s.SightOnly && nature.InWall(pos)
	}
	return false
}

// draw pictures the world with the plan in place. Without a camera it looks down on the side that the bot is on.
func (s site) draw(ctx context.Context, senses action.Senses, camera *cube.Vec) (look.Picture, error) {
	centre, size := s.bounds().Centre(), s.bounds().Max.Sub(s.bounds().Min)
	if err := action.CheckLoaded(senses, centre.Pos()); err != nil {
		return look.Picture{}, fmt.Errorf("the plan cannot be drawn: %w", err)
	}
	state := *senses.State
	state.World, senses.State = s.finished(senses.World, true), &state
	if camera == nil {
		camera = new(look.Vantage(senses.World, centre, size.Len()/2, senses.Body.Pos))
	}
	return look.ViewFrom(ctx, senses, *camera, cube.Towards(centre.Sub(*camera)), pictureWidth, pictureHeight)
}
