package web

import (
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/health"
	"github.com/mcsteward/mcsteward/admin/history"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/internal/printable"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/catalog/auditlog"
	"github.com/mcsteward/mcsteward/mcp/catalog/backups"
	"github.com/mcsteward/mcsteward/mcp/catalog/diagnosis"
	statustools "github.com/mcsteward/mcsteward/mcp/catalog/status"
	"github.com/mcsteward/mcsteward/wrapper"
)

type statusView struct {
	State              wrapper.State
	Detail, Software   string
	Asleep             bool
	Started, NextStart time.Time `json:",omitzero"`
	Level              health.Level
	Problems           []health.Problem
	WhitelistEmpty     bool
	Online             players.Online
	health.Readings
	Usage *status.Usage
	// LastExit and LastLines tell of an unclean exit, and StartLines of a start that has stalled.
	LastExit, LastLines, StartLines string
	LastBackup, NextBackup          time.Time `json:",omitzero"`
}

func statusOf(r statustools.Report) statusView {
	view := statusView{
		State: r.State, Detail: r.Detail, Software: r.Software.String(), Asleep: r.Asleep, Started: r.Started, NextStart: r.NextStart,
		Level: r.Health.Level(), Problems: r.Health.Problems, WhitelistEmpty: r.WhitelistEmpty, Online: r.Online, Readings: r.Readings, Usage: r.Usage,
		StartLines: r.StartLines,
	}
	if exit := r.LastExit; exit != nil && !exit.Cause.Clean() {
		view.LastExit, view.LastLines = exit.String(), r.LastLines
	}
	if r.Backups != nil {
		if view.NextBackup = r.Backups.Next; r.Backups.Latest != nil {
			view.LastBackup = r.Backups.Latest.Time
		}
	}
	return view
}

type historyView struct {
	From, To time.Time
	// Times are Unix seconds, and each figure has a value or null for each of them.
	Times     []int64
	Figures   map[string][]*float32
	Incidents []history.Incident
}

// historyOf thins a long period to about what a chart can show. A point keeps the worst of its minutes, so that no spike is lost.
func historyOf(h statustools.History) historyView {
	const mostPoints, mostIncidents = 720, 200
	step := max(1, int64(h.To.Sub(h.From).Round(time.Minute).Minutes())/mostPoints) * 60
	first := h.From.Unix() / step
	view := historyView{From: h.From, To: h.To, Figures: map[string][]*float32{}, Incidents: h.Incidents[max(0, len(h.Incidents)-mostIncidents):]}
	for point := first; point <= h.To.Unix()/step; point++ {
		view.Times = append(view.Times, point*step)
	}
	for name, figure := range map[string]history.Figure{
		"tick": history.Tick, "players": history.Players, "heap": history.Heap, "cpu": history.CPU, "disk": history.DiskFree,
	} {
		values := make([]*float32, len(view.Times))
		for _, minute := range h.Minutes {
			value, measured := minute.Get(figure)
			i := int(minute.Time.Unix()/step - first)
			if !measured || i < 0 || i >= len(values) {
				continue
			}
			if lessIsWorse := figure == history.DiskFree; values[i] == nil || float32(value) < *values[i] == lessIsWorse {
				values[i] = new(float32(value))
			}
		}
		view.Figures[name] = values
	}
	return view
}

type findingView struct{ Cause, Next, Evidence string }

func findingsOf(d diagnosis.Diagnosis) []findingView {
	views := []findingView{}
	for _, finding := range d.Findings {
		views = append(views, findingView{finding.String(), diagnosis.DescribeSteps(finding.Next), finding.Evidence})
	}
	return views
}

type backupView struct {
	Name, Label, Reason string
	Kind                backup.Kind
	Time                time.Time
	// Added is by how many bytes the store grew, and Holds the bytes of its files.
	Added, Holds int64
	Worlds       []string
	Warnings     []string
	Unreadable   bool
}

type jobView struct {
	Name, Text   string
	Done, Failed bool
	// Share is from 0 to 1, and 0 if unknown.
	Share float64
}

type backupsView struct {
	Backups []backupView
	// LatestWhole names the last backup that is whole, if there is one.
	LatestWhole string
	SetAside    []string
	Problems    []string
	Next        time.Time `json:",omitzero"`
	// Remote holds sentences, and is empty if there is no remote.
	Remote       []string
	RemoteFailed bool
	Latest       *jobView
}

func backupsOf(o backups.Overview) backupsView {
	view := backupsView{Problems: o.Health.Problems, Next: o.Health.Next, Remote: o.Health.Remote.Facts(), RemoteFailed: o.Health.Remote.Failure != ""}
	if o.Health.Latest != nil {
		view.LatestWhole = o.Health.Latest.Name
	}
	for _, b := range o.Backups {
		one := backupView{Name: b.Name, Label: b.Label, Kind: b.Kind, Time: b.Time, Added: b.Size}
		if s := b.Snapshot; s != nil {
			one.Reason, one.Holds, one.Unreadable = s.Reason, s.Bytes, s.Err != nil
			one.Warnings = slices.DeleteFunc(append([]string{s.Loss}, s.Warnings...), func(text string) bool { return text == "" })
			for _, world := range s.Worlds {
				one.Worlds = append(one.Worlds, world.Name)
			}
		}
		view.Backups = append(view.Backups, one)
	}
	for _, aside := range o.SetAside {
		view.SetAside = append(view.SetAside, aside.Name)
	}
	if o.Latest != nil {
		state := o.Latest.Status()
		view.Latest = &jobView{Name: o.Latest.Name, Text: state.Progress.Message, Done: state.Done, Failed: state.Err != nil}
		switch {
		case state.Err != nil:
			view.Latest.Text = state.Err.Error()
		case state.Done:
			view.Latest.Text = state.Text()
		case state.Progress.Total > 0:
			view.Latest.Share = float64(state.Progress.Done) / float64(state.Progress.Total)
		}
	}
	return view
}

type entryView struct {
	audit.Entry
	// Reads marks the call of a built-in tool that changes nothing.
	Reads bool `json:"reads"`
}

type activityView struct {
	Entries []entryView
	Cut     bool
}

func (p *Page) activityOf(x auditlog.Excerpt) activityView {
	view := activityView{Entries: make([]entryView, len(x.Entries)), Cut: x.Cut}
	for i, entry := range x.Entries {
		entry.Change = printable.Block("", entry.Change)
		for name, value := range entry.Args {
			entry.Args[name] = printable.Line(value)
		}
		view.Entries[i] = entryView{entry, p.reads(entry.Tool)}
	}
	return view
}
