package action

import (
	"context"

	"github.com/mcsteward/mcsteward/botkit/path"
)

const (
	// planAheadSteps is how many steps before the end of a partial path the next part is planned.
	planAheadSteps = 20
	// planAheadPause is the least time between two such searches, in ticks.
	planAheadPause = 20
)

// nextPath plans the next part of a long way while the bot walks the one before.
type nextPath struct {
	last   path.Path
	search *Computation
	found  path.Path
	// after is the tick before which no search starts.
	after int64
	// checked says that land has loaded beyond the end of last, and deadEnd that no way leads on from there.
	checked, deadEnd bool
	// early says that the search is only that check, made before a drop.
	// With so little new land, a partial path from it would be poor.
	early bool
}

func (l *nextPath) cancel() {
	if l.search != nil {
		l.search.Cancel()
	}
}

func (w *walk) planAhead(l *nextPath, follower *path.Follower) {
	if l.search != nil {
		if l.search.Done() {
			w.joinNextPath(l, follower)
		}
		return
	}
	if l.last.Outcome != path.Partial || w.options.MayRest != nil || w.Now < l.after {
		return
	}
	if l.early = len(follower.Left()) >= planAheadSteps; l.early && (l.checked || w.SightOnly || !follower.DropsForGood()) {
		return
	}
	view, from, goal, options := w.World, l.last.End(), w.goal, w.pathOptions()
	l.search = w.Background(func(ctx context.Context) {
		l.found, _ = path.Find(ctx, view, from, goal, options) // Done reports the end of ctx.
	})
}

func (w *walk) joinNextPath(l *nextPath, follower *path.Follower) {
	// Only headway is worth keeping: without it, the walk could wander for ever.
	gain := w.goal.Gap(l.last.End()).Len() - w.goal.Gap(l.found.End()).Len()
	l.checked, l.deadEnd = gain > 2 || l.found.Outcome == path.Unreachable, l.found.ShutIn
	if (l.found.Outcome == path.Complete || l.found.Outcome == path.Partial && gain > 2 && !l.early) && follower.Extend(l.found) {
		l.last, l.checked = l.found, false
	}
	l.search, l.after = nil, w.Now+planAheadPause
}
