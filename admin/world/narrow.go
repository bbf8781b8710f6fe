package world

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"sort"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// Moment is a snapshot's, or the present.
type Moment struct {
	// Backup is "" for the present.
	Backup string
	Time   time.Time
}

// Interval is the two neighbouring states between which a place's loss passed its half.
type Interval struct {
	From, To Moment
	// Intact says that From has none of the loss, and Complete that To has all of it.
	Intact, Complete bool
	// Online are those whose saves were written in between. That is a lead, and no proof.
	Online []Visitor
}

// Visitor is a player who was online in an Interval.
type Visitor struct {
	Name string
	// Gained is how many more they then had of the items that were taken.
	Gained Tally
}

// Timeline is the snapshots between a diff's two sides.
type Timeline struct {
	// Between are oldest first.
	Between []store.Snapshot
	Open    func(store.Snapshot) (*Save, error)
}

// Narrow finds when a place of a Diff took its loss. It compares only that place, in a few of the snapshots.
func (s *Save) Narrow(ctx context.Context, request DiffRequest, place Place, timeline Timeline, progress Progress) (*Interval, error) {
	request.Dimension, request.Area = place.Dimension, place.Box
	// The states are numbered from 0 for request.Before to last for s.
	last := len(timeline.Between) + 1
	states, losses := map[int]*Save{0: request.Before, last: s}, map[int]int{last: place.Loss}
	var err error
	after := 1 + sort.Search(last-1, func(i int) bool {
		snapshot := timeline.Between[i]
		progress(job.Progress{Message: fmt.Sprintf("looking at %v in backup %s", place.Box.Min, snapshot.Name)})
		if err == nil {
			states[i+1], err = timeline.Open(snapshot)
		}
		if err == nil {
			losses[i+1], err = states[i+1].lossSince(ctx, request)
		}
		return 2*losses[i+1] >= place.Loss
	})
	if err != nil {
		return nil, err
	}
	from, to := states[after-1], states[after]
	return &Interval{
		From: from.moment(), To: to.moment(), Intact: losses[after-1] == 0, Complete: losses[after] >= place.Loss,
		Online: visitors(ctx, from, to, place.Taken, request),
	}, context.Cause(ctx)
}

func (s *Save) lossSince(ctx context.Context, request DiffRequest) (int, error) {
	c, all := newComparison(s, request), Change{}
	if err := c.compare(ctx, noProgress); err != nil {
		return 0, err
	}
	if c.coverage.Damaged > 0 {
		return 0, fmt.Errorf("backup %s cannot be read there: %s", s.Snapshot.Snapshot.Name, c.coverage.Damage[0])
	}
	for _, change := range c.cells {
		all.add(change)
	}
	return all.loss(), nil
}

func (s *Save) moment() Moment {
	if s.Snapshot == nil {
		return Moment{Time: time.Now()}
	}
	return Moment{s.Snapshot.Snapshot.Name, s.Snapshot.Snapshot.Time}
}

// visitors goes by the players' saves, which the game writes at each autosave and when they leave. Those who gained most come first.
func visitors(ctx context.Context, from, to *Save, taken Tally, request DiffRequest) (all []Visitor) {
	earlier := map[string]players.Save{}
	for _, file := range from.playerFiles() {
		earlier[file.UUID.String()] = file
	}
	c := &comparison{request: request}
	for _, file := range to.playerFiles() {
		old, known := earlier[file.UUID.String()]
		if known && old.Saved.Equal(file.Saved) || ctx.Err() != nil {
			continue
		}
		var was savedPlayer
		if known {
			was, _ = from.readPlayer(old) // Without it, all that they have counts as gained.
		}
		is, err := to.readPlayer(file)
		if err != nil {
			all = append(all, Visitor{Name: file.Label()})
		} else if !bytes.Equal(was.data.Encoded(), is.data.Encoded()) {
			gained := c.itemsIn(is.data).beyond(c.itemsIn(was.data))
			maps.DeleteFunc(gained, func(id string, _ int) bool { return taken[id] == 0 })
			all = append(all, Visitor{is.name, gained})
		}
	}
	sorting.Sort(all, func(a, b Visitor) int { return cmp.Or(b.Gained.Total()-a.Gained.Total(), cmp.Compare(a.Name, b.Name)) })
	return all
}
