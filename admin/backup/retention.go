package backup

import (
	"context"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup/store"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
	// forever is a span that no age reaches.
	forever = time.Duration(1<<63 - 1)
	// longestGap is the most that one snapshot can age the others by, unless the schedule is slower.
	longestGap = 6 * time.Hour
)

// A tier keeps the first snapshot of each period, up to an age. It is the first, so that no later one displaces it.
type tier struct{ period, upTo time.Duration }

var (
	scheduledTiers = []tier{{time.Hour, day}, {day, 2 * week}, {week, 12 * week}}
	// Those made on request are all kept for requestedGrace.
	requestedTiers = []tier{{day, 12 * week}, {week, forever}}
)

const requestedGrace = 2 * week

// elapsedAt returns About.Elapsed for a new snapshot. A clock that leaps, or a server that lay idle, ages nothing by much.
func elapsedAt(now time.Time, earlier []store.Snapshot, every time.Duration) time.Duration {
	for _, last := range slices.Backward(earlier) {
		if last.Err == nil {
			return last.Elapsed + min(max(0, now.Sub(last.Time)), max(longestGap, 2*every))
		}
	}
	return 0
}

// A retention decides which snapshots have had their time.
type retention struct {
	keep, keepManual int
	// isHeld is asked about each snapshot that the rules would remove.
	isHeld func(store.Snapshot) bool
}

// expired takes all snapshots, oldest first.
func (r retention) expired(all []store.Snapshot) (gone []store.Snapshot) {
	all = slices.DeleteFunc(slices.Clone(all), func(s store.Snapshot) bool { return s.Err != nil })
	if len(all) == 0 {
		return nil
	}
	now := all[len(all)-1].Elapsed
	kept := make([]bool, len(all))
	type slot struct {
		kind, server string
		complete     bool
		tier         tier
		period       time.Duration
	}
	taken := map[slot]bool{}
	for i, s := range all {
		tiers := requestedTiers
		if Kind(s.Kind) == Scheduled {
			tiers = scheduledTiers
		}
		for _, t := range tiers {
			// One that lacks something must not stand in for a complete one.
			key := slot{s.Kind, s.Server, len(s.Warnings) == 0, t, s.Elapsed / t.period}
			kept[i], taken[key] = kept[i] || !taken[key] && now-s.Elapsed <= t.upTo, true
		}
		// The two sides of a loss stay, even once it is accepted.
		kept[i] = kept[i] || s.Label != "" || s.Loss != "" || i == len(all)-1 || all[i+1].Loss != ""
	}
	counted, hasComplete := map[string]int{}, false
	for i, s := range slices.Backward(all) {
		floor := r.keepManual
		if Kind(s.Kind) == Scheduled {
			floor = r.keep
		} else if now-s.Elapsed < requestedGrace {
			continue // It does not count towards the floor yet, so a burst of calls displaces nothing.
		}
		counted[s.Kind]++
		isLastComplete := !hasComplete && len(s.Warnings) == 0
		if hasComplete = hasComplete || isLastComplete; !kept[i] && counted[s.Kind] > floor && !isLastComplete && !r.isHeld(s) {
			gone = append(gone, s)
		}
	}
	slices.Reverse(gone)
	return gone
}

// tidy applies retention, frees the space, and sees what healing has left. The backup stands whatever goes wrong here.
func (c *creation) tidy(ctx context.Context) {
	wasDamaged := c.isDamageKnown(c.store)
	var err error
	// With a schedule, only it removes anything.
	if kind := Kind(c.about.Kind); kind == Scheduled || kind == Manual && c.config.Every == 0 {
		err = c.prune(ctx)
	}
	if err == nil && (len(c.made.Removed) > 0 || wasDamaged || !c.swept) {
		_, err = c.store.Sweep(ctx, func() error { return c.makeRoom(0) })
		c.swept = err == nil
	}
	if wasDamaged {
		if report, err := c.store.Check(ctx); err == nil {
			c.recordDamage(report)
			if len(report.Affected) > 0 {
				c.note("%s", describeDamage(report.Affected))
			}
		}
	}
	if err != nil && ctx.Err() == nil {
		c.note("Old backups could not be cleared away: %v.", err)
	}
}

func (c *creation) prune(ctx context.Context) error {
	all, err := c.store.Snapshots()
	if err != nil {
		return err
	}
	var heldUpTo int64
	for _, s := range c.library.openLosses(all) {
		heldUpTo = s.Sequence
	}
	for _, s := range all {
		if s.Err != nil {
			heldUpTo = max(heldUpTo, s.Sequence) // Its record may have told of a loss.
		}
	}
	var covers []string
	for _, aside := range c.setAside() {
		covers = append(covers, aside.CoveredBy)
	}
	isPrivate := c.library.isPrivate()
	gone := retention{c.config.Keep, c.config.KeepManual, func(s store.Snapshot) bool {
		return s.Sequence <= heldUpTo || s.Server != c.about.Server && !isPrivate || slices.Contains(covers, s.Name)
	}}.expired(all)
	if len(gone) == 0 {
		return nil
	}
	if err := c.store.Remove(ctx, gone...); err != nil {
		return err
	}
	for _, s := range gone {
		c.made.Removed = append(c.made.Removed, s.Name)
	}
	return nil
}
