package action

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
)

const (
	// quickBudget is a search small enough to run on the bot's loop, which saves a tick.
	quickBudget = 600
	// loadingTicks is how long a walk waits for the server to send more of the world.
	loadingTicks = 100
	// slowestDig leaves alone the blocks that would take longer, in ticks.
	slowestDig = 400
	// maxBridge bounds the blocks that one plan places.
	maxBridge = 256
)

// nextFiller returns the item to bridge with next, and how many such blocks the bot has in all.
func nextFiller(s Senses, material *gamedata.Item) (next *gamedata.Item, count int) {
	names := gamedata.Fillers
	if material != nil {
		names = []string{material.Name}
	}
	for _, name := range slices.Backward(names) {
		item := s.Data.Items.Named(name)
		if held := s.Inventory.Count(item.ID); held > 0 {
			next, count = item, count+held
		} else if s.GameMode == client.Creative {
			next, count = item, maxBridge
		}
	}
	return next, min(count, maxBridge)
}

// digTimer returns a function, for one goroutine at a time, that says how long
// a block takes with the best tool that the bot has now.
func digTimer(s Senses) func(gamedata.State) (int, bool) {
	tools := []*gamedata.Item{nil}
	for _, stack := range s.Inventory.All() {
		if item := s.Data.Item(stack.Item); item.Tool.Kind != gamedata.NoTool {
			tools = append(tools, item)
		}
	}
	data, rules, creative, known := s.Data, s.Rules, s.GameMode == client.Creative, map[gamedata.State]int{}
	wasteful := wouldLose(s)
	return func(state gamedata.State) (int, bool) {
		if data.Flags(state).Has(gamedata.Interactive | gamedata.Unbreakable) {
			return 0, false
		}
		best, ok := known[state]
		if !ok && !creative {
			best = slowestDig
			for _, tool := range tools {
				if ticks, breaks := rules.DigTicks(state, tool, gamedata.Digger{}); breaks && !wasteful(data.Block(state)) {
					best = min(best, ticks)
				}
			}
			known[state] = best
		}
		return best, best < slowestDig
	}
}

// pathOptions returns what the next search may do. It shares nothing mutable with the bot.
func (w *walk) pathOptions() path.Options {
	options := path.Options{Fly: w.fly, Avoid: slices.Clone(w.avoid), Budget: w.options.Budget, Shafts: w.options.Shafts}
	permissions, dimension, guarded := w.Permissions, w.Dimension, GuardedLand(w.Senses)
	options.Protected = func(pos cube.Pos) bool {
		_, protected := permissions.Protecting(dimension, pos)
		square, covered := guarded.Covering(pos)
		return protected || covered && square.Known // Many claims let doors be opened.
	}
	built, spare, keepClear := builtBlocks(w.Senses), w.options.Spare, w.options.ClearOfBuildings
	options.Spared = func(pos cube.Pos) bool {
		return guarded.Covers(pos) || spare != nil && spare(pos) || keepClear && built(pos)
	}
	if !w.options.DigsBuilt && !keepClear {
		options.Undiggable = built
		if nature := NatureOf(w.Senses); w.breaksOut {
			options.Undiggable = func(pos cube.Pos) bool { return !nature.IsGround(pos) && built(pos) }
		}
	}
	options.Seen, options.WorthALook = seenPlaces(w.Senses), w.worthALook()
	mayAlter := w.GameMode == client.Survival || w.GameMode == client.Creative
	if w.options.Dig && mayAlter && w.May(Digging) == nil {
		options.DigTicks = digTimer(w.Senses)
	}
	if w.options.Bridge && mayAlter && w.May(Placing) == nil {
		_, options.Blocks = nextFiller(w.Senses, w.options.Material)
	}
	options.KeepDoors, options.LongFalls = w.May(Using) != nil, w.MayFly
	options.NoSpans = w.options.MayRest != nil // a builder has to take down again what it puts up
	// A leap takes a sprint, and a builder must not count on one to get out.
	options.NoLeaps = w.Body.Stats.Hungry || w.Body.Stats.Blindness || w.options.MayRest != nil
	return options
}

// PathOptions returns what the search for a walk with those options may do. It does not fly.
func PathOptions(s Senses, options WalkOptions) path.Options {
	return (&walk{Actor: &Actor{Senses: s}, options: options}).pathOptions()
}

// mayBreakOut reports whether a walk that was asked to dig is shut in a small space. It
// may then go through a wall of soil or rock, such as the bot's own shelter for the night.
func (w *walk) mayBreakOut() bool {
	const cell = 64
	if !w.options.Dig || w.options.DigsBuilt || w.options.ClearOfBuildings || w.breaksOut {
		return false
	}
	room, err := path.Find(w.ctx, w.World, w.Body.Pos, path.Away{Point: w.Body.Pos, Distance: cell}, path.Options{Budget: cell, LongFalls: true})
	return err == nil && room.Outcome == path.Unreachable && room.Visited <= cell
}

// plan finds a path that leads somewhere, waiting for the world to load if it must.
func (w *walk) plan(options path.Options) (path.Path, error) {
	for waited := 0; ; waited++ {
		found, err := w.search(options)
		if err != nil || found.Outcome == path.Complete || found.Outcome == path.Partial && len(found.Steps) > 1 {
			return found, err
		}
		if found.Outcome == path.Unreachable && !w.Loading && found.Visited > 0 || waited >= loadingTicks/5 {
			return found, w.noPath(found)
		}
		for range 5 {
			if err := w.pause(); err != nil {
				return found, err
			}
		}
	}
}

func (w *walk) search(options path.Options) (found path.Path, err error) {
	view, from, goal, mayRest := w.World, w.Body.Pos, w.goal, w.options.MayRest
	if quick := options; mayRest == nil {
		quick.Budget = quickBudget
		if found, err = path.Find(w.ctx, view, from, goal, quick); err == nil && found.Outcome == path.Complete {
			return found, nil
		}
	}
	var result path.Path // not found itself, which a search that outlives a stop would write to
	err = w.Compute(func(ctx context.Context) {
		result, _ = path.Find(ctx, view, from, goal, options) // Compute reports the end of ctx.
		if result.Outcome == path.Partial && mayRest != nil && !mayRest(result.End()) {
			result.Outcome = path.Unreachable
		}
	})
	if err != nil {
		return path.Path{}, err
	}
	return result, nil
}

func (w *walk) noPath(found path.Path) error {
	err := w.whyNoPath(found)
	if square, covered := GuardedLand(w.Senses).Covering(found.End().Pos()); covered && (square.Known || w.options.Dig || w.options.Bridge) {
		return fmt.Errorf("%w (%v, so the bot changes no block there)", err, square)
	}
	return err
}

func (w *walk) whyNoPath(found path.Path) error {
	here := w.Body.Pos.Pos()
	switch {
	case found.Trap:
		return fmt.Errorf("%w from %v but a dive into a place that the bot could not walk out of", ErrNoPath, here)
	case w.lastFailure != nil:
		return fmt.Errorf("%w at %v: %w, and there is no other way", ErrStuck, here, cause.Quote(w.lastFailure))
	case found.Outcome == path.Partial || found.Visited == 0:
		return fmt.Errorf("%w from %v: the server sends no more of the world in that direction", ErrNoPath, here)
	case found.Visited == 1:
		return fmt.Errorf("%w from %v: the bot is boxed in", ErrNoPath, here)
	case w.SightOnly: // How near one can get would tell of things out of sight.
		return fmt.Errorf("%w from %v", ErrNoPath, here)
	}
	end := found.End()
	return fmt.Errorf("%w from %v: the nearest that the bot can get is %v, %.0f blocks short",
		ErrNoPath, here, end.Pos(), max(1, w.goal.Gap(end).Len()))
}
