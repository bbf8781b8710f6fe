package path

import (
	"context"

	"github.com/mcsteward/mcsteward/botkit/world"
)

// trapSize is the most places that a pit or a cave may have to count as a trap.
const trapSize = 20_000

// avoidTraps keeps a walker that can change no block from getting shut in. It takes
// no dive into a place with no way out, and no drop into one short of the goal.
func avoidTraps(ctx context.Context, view *world.View, found Path, goal Goal, options Options) (Path, error) {
	if dive := lastDrop(found, safeDrop); dive > 0 && found.Outcome != Unreachable && endsShutIn(ctx, view, found, dive, goal, options, trapSize) {
		options.noDives = true
		dry, err := find(ctx, view, found.Steps[0].Feet, goal, options)
		if err != nil {
			return dry, err
		}
		found, found.Trap = dry, dry.Outcome == Unreachable
	}
	for found.Outcome == Partial && options.Seen == nil {
		drop := lastDrop(found, jumpHeight)
		if drop == 0 || !endsShutIn(ctx, view, found, drop, goal, options, min(options.Budget, trapSize)) {
			break
		}
		if found.Steps = found.Steps[:drop]; goal.Gap(found.End()).Len() > goal.Gap(found.Steps[0].Feet).Len()-worthwhile {
			found.Outcome = Unreachable
		}
	}
	return found, ctx.Err()
}

// lastDrop returns the index of the last step that goes down more than height, or 0.
func lastDrop(found Path, height int32) int {
	for i := len(found.Steps) - 1; i > 0; i-- {
		if found.Steps[i-1].spot.feet-found.Steps[i].spot.feet > height {
			return i
		}
	}
	return 0
}

// DropsForGood reports whether the rest of the path goes down further than a jump leads up again.
func (f *Follower) DropsForGood() bool {
	return lastDrop(Path{Steps: f.pilot.steps[max(f.pilot.next-1, 0):]}, jumpHeight) > 0
}

// endsShutIn reports whether the end of a path lies among at most size places, from
// which no walk leads back to before a step or, for a partial path, on to the goal.
func endsShutIn(ctx context.Context, view *world.View, found Path, step int, goal Goal, options Options, size int) bool {
	exits := Any{Within{Point: found.Steps[step-1].Feet, Distance: 0.5}}
	if found.Outcome == Partial {
		exits = append(exits, goal)
	}
	options.Budget, options.Seen = size, nil
	out, _ := find(ctx, view, found.End(), exits, options) // The caller reports the end of ctx.
	return out.ShutIn
}
