package world

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

const (
	latestBackup = "latest"
	// mostNarrowed bounds the places for which the time is looked for, and mostVisitors the players named for each.
	mostNarrowed, mostVisitors = 5, 12
)

type diffArgs struct {
	Backup    string    `json:"backup" default:"latest" doc:"name or label of a backup from before the change"`
	From      []float64 `json:"from,omitempty" doc:"with to, only this box: a corner, as [x, y, z] or [x, z]"`
	To        []float64 `json:"to,omitempty" doc:"the opposite corner"`
	Dimension string    `json:"dimension,omitempty" doc:"default: all, or with a box the overworld"`
	Count     int       `json:"count" default:"10" min:"1" max:"200" doc:"how many places to list"`
}

func (args diffArgs) area() (world.Area, error) {
	if len(args.From)+len(args.To) == 0 {
		return world.Everywhere, nil
	}
	return BoxArea(args.From, args.To)
}

func (f family) diff(ctx context.Context, call *tool.Call, args diffArgs) (_ tool.Result, err error) {
	request := world.DiffRequest{Limit: args.Count, Mask: call.Profile.Logs.Mask}
	if request.Area, err = args.area(); err != nil {
		return tool.Result{}, err
	}
	if request.Before, err = f.open(call, cmp.Or(args.Backup, latestBackup)); err != nil {
		return tool.Result{}, err
	}
	now, err := f.open(call, "")
	if errors.Is(err, world.ErrNoWorld) {
		return tool.Result{}, fmt.Errorf("%w; backup_restore brings back the backup's", err)
	} else if err != nil {
		return tool.Result{}, err
	}
	if args.Dimension != "" || request.Area != world.Everywhere {
		d, err := request.Before.Dimension(args.Dimension) // It may be gone since, or new.
		if err != nil {
			if d, err = now.Dimension(args.Dimension); err != nil {
				return tool.Result{}, markRefusal(err)
			}
		}
		request.Dimension = d.Label
	}
	return f.follow(ctx, call, "world comparison", func(ctx context.Context, progress world.Progress) (fmt.Stringer, error) {
		found, err := now.Diff(ctx, request, progress)
		if err != nil {
			return nil, err
		}
		since := request.Before.Snapshot.Snapshot
		diff := Diff{Diff: found, Since: world.Moment{Backup: since.Name, Time: since.Time}}
		timeline, older, err := f.timeline(call, since)
		diff.OlderBackups = older
		for i := 0; i < min(len(diff.Places), diff.WithLoss, mostNarrowed) && err == nil; i++ {
			place := &diff.Places[i]
			if place.When, err = now.Narrow(ctx, request, *place, timeline, progress); err == nil {
				f.addVisitors(ctx, call, place.When)
			}
		}
		if err != nil {
			diff.NotNarrowed = err.Error()
		}
		return diff, context.Cause(ctx)
	})
}

// timeline returns the snapshots after one, and counts those before it.
func (f family) timeline(call *tool.Call, since store.Snapshot) (timeline world.Timeline, older int, err error) {
	kept, err := f.backups.Library().Store()
	if err != nil {
		return timeline, 0, err
	}
	snapshots, err := kept.Snapshots()
	for _, snapshot := range snapshots {
		switch {
		case snapshot.Err != nil || snapshot.Server != since.Server: // A copy of the server may share the store.
		case snapshot.Sequence > since.Sequence:
			timeline.Between = append(timeline.Between, snapshot)
		case snapshot.Sequence < since.Sequence:
			older++
		}
	}
	timeline.Open = func(snapshot store.Snapshot) (*world.Save, error) {
		view, err := kept.View(snapshot)
		if err != nil {
			return nil, err
		}
		return f.openView(call, view)
	}
	return timeline, older, err
}

// addVisitors adds those whom the saves do not show: who came or went according to the log, and who is online now.
func (f family) addVisitors(ctx context.Context, call *tool.Call, when *world.Interval) {
	add := func(name string) {
		if !slices.ContainsFunc(when.Online, func(v world.Visitor) bool { return v.Name == name }) {
			when.Online = append(when.Online, world.Visitor{Name: name})
		}
	}
	if when.To.Backup == "" {
		for _, who := range f.players.Tracked().Players {
			add(who.Label())
		}
	}
	if call.Profile.LimitsPaths && !call.Profile.Files.Permits(logs.Latest) {
		return
	}
	const mostLines = 5000
	// Logs that are gone or unreadable only make the lead shorter.
	found, _ := f.logs.Read(ctx, logs.Rules{MaxLines: mostLines, MaxBytes: 200 * mostLines, ShowAddresses: true}, logs.Query{
		Lines: mostLines, Pattern: "logged in with entity id| lost connection: ", Timeout: 5 * time.Second,
		Since: when.From.Time.Format(time.RFC3339), Until: when.To.Time.Format(time.RFC3339),
	})
	for _, part := range found.Parts {
		for _, line := range part.Lines {
			if event := logs.ParseRaw(line).Event(); event.Kind == logline.Login || event.Kind == logline.LostConnection {
				add(event.Name)
			}
		}
	}
}

// Diff is what changed since a backup.
type Diff struct {
	world.Diff
	Since        world.Moment
	OlderBackups int
	// NotNarrowed is why a place's time could not be found, or "".
	NotNarrowed string
}

func describeMoment(m world.Moment) string {
	if m.Backup == "" {
		return "now"
	}
	return fmt.Sprintf("backup %s (%s, %s)", m.Backup, m.Time.Local().Format(time.DateTime), duration.Ago(m.Time))
}

func (d Diff) String() string {
	lines := []string{fmt.Sprintf("Since %s, places that changed: %d, of which %d lost something.", describeMoment(d.Since), d.PlaceCount, d.WithLoss)}
	var listing []string
	for i, place := range d.Places {
		listing = append(listing, d.describePlace(i+1, place)...)
	}
	if len(listing) > 0 {
		lines = append(lines, quote(listing))
	}
	if d.PlaceCount > len(d.Places) {
		lines = append(lines, fmt.Sprintf("Only the first %d places are listed; raise count, or narrow it with from and to.", len(d.Places)))
	}
	lines = append(lines, fmt.Sprintf("Chunks saved anew: %d. Newly generated: %d. No longer saved: %d. Not listed are %d blocks that grew, decayed, flowed or were harvested.",
		d.Compared-d.NewChunks-d.ChunksGone, d.NewChunks, d.ChunksGone, d.Natural))
	return strings.Join(slices.Concat(lines, d.advice(), describeCoverage(d.Coverage)), "\n")
}

func (d Diff) advice() (lines []string) {
	if d.NotNarrowed != "" {
		lines = append(lines, "The time could not be narrowed:", quote([]string{d.NotNarrowed}))
	}
	if d.WithLoss > 0 {
		lines = append(lines, "Who was online is a lead and no proof: owners take their own things, and creepers and fire need no player.")
	}
	if len(d.Places) > 0 {
		lines = append(lines, "To undo a place, give backup_restore the arguments after \"Undo\", with dryRun first: it also undoes whatever else was done in that box. "+
			"world_map with overlay changes shows the places.")
	}
	if min(d.WithLoss, len(d.Places)) > mostNarrowed {
		lines = append(lines, fmt.Sprintf("The time is narrowed for the first %d; give another's box as from and to for its own.", mostNarrowed))
	}
	if d.OlderBackups > 0 {
		lines = append(lines, fmt.Sprintf("What happened before this backup does not show. Older backups: %d; backup_list names them.", d.OlderBackups))
	}
	return lines
}

func (d Diff) describePlace(number int, p world.Place) []string {
	lines := []string{fmt.Sprintf("%d. %v to %v in %s", number, p.Box.Min, p.Box.Max, p.Dimension)}
	count := func(what string, count int) {
		if count > 0 {
			lines = append(lines, fmt.Sprintf("   %s: %d", what, count))
		}
	}
	tally := func(what string, things world.Tally) {
		if count(what, things.Total()); len(things) > 0 {
			lines[len(lines)-1] += fmt.Sprintf(" (%v)", things)
		}
	}
	count("Chunks that were lived in and are gone", p.ChunksGone)
	tally("Built blocks lost", p.Lost)
	count("Containers emptied", p.Emptied)
	tally("Items taken", p.Taken)
	tally("Entities dead or far away", p.EntitiesGone)
	count("Signs rewritten", p.SignsRewritten)
	tally("Blocks placed", p.Placed)
	tally("Ground dug or trees felled", p.Dug)
	source := d.Since.Backup
	if p.When != nil {
		if lines = append(lines, describeInterval(p.When)...); p.When.Intact {
			source = p.When.From.Backup // It has the most of the work that was done there.
		}
	}
	a := p.UndoBox()
	return append(lines, fmt.Sprintf(`   Undo: {"name": %q, "from": [%d, %d, %d], "to": [%d, %d, %d], "dimension": %q}`,
		source, a.Min.X, a.Min.Y, a.Min.Z, a.Max.X, a.Max.Y, a.Max.Z, p.Dimension))
}

func describeInterval(when *world.Interval) []string {
	extent := "between"
	if !when.Intact || !when.Complete {
		extent = "over a longer time, and partly between"
	}
	var names []string
	for _, who := range when.Online {
		if names = append(names, who.Name); len(who.Gained) > 0 {
			names[len(names)-1] += fmt.Sprintf(" (gained %v)", who.Gained)
		}
	}
	return []string{
		fmt.Sprintf("   When: %s %s and %s", extent, describeMoment(when.From), describeMoment(when.To)),
		"   Online then: " + cmp.Or(brief.List(names, mostVisitors), "nobody whom the saves or the logs show"),
	}
}
