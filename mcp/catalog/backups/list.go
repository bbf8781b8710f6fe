package backups

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/mcp/access"
)

// mostManual bounds the unlabelled backups made on request in a list, so that a flood of them hides no other.
const mostManual = 60

// Overview lists the backups.
type Overview struct {
	backup.Overview
	// showsResult is false if the latest job is another profile's restore, which may name paths that this one may not see.
	showsResult bool
}

func overviewFor(overview backup.Overview, profile *access.Profile) Overview {
	latest := overview.Latest
	return Overview{overview, latest == nil || latest.Name != "restore" || profile.Controls(latest.Owner)}
}

func (o Overview) String() string {
	lines := []string{"There are no backups yet; backup_create makes one."}
	if len(o.Backups) > 0 {
		lines[0] = fmt.Sprintf("Backups in %s, the last made first, with the space that each added:", o.Dir)
	}
	manual := 0
	for _, b := range o.Backups {
		if b.Kind == backup.Manual && b.Label == "" {
			if manual++; manual > mostManual {
				continue
			}
		}
		lines = append(lines, describe(b))
	}
	if manual > mostManual {
		lines = append(lines, fmt.Sprintf("%d older manual backups are not shown; the owner sees them with mcsteward backup list.", manual-mostManual))
	}
	if slices.ContainsFunc(o.Backups, func(b backup.Backup) bool { return b.Kind == backup.Archive }) {
		lines = append(lines, "An archive holds only the worlds, and stays until the owner deletes it.")
	}
	if o.Config.Every > 0 {
		lines = append(lines, fmt.Sprintf("One is made every %s if anything has changed, the next at %s. At least %d scheduled and %d manual are kept; older ones thin out by age.",
			duration.Text(o.Config.Every), o.Health.Next.Local().Format(time.DateTime), o.Config.Keep, o.Config.KeepManual))
	} else {
		lines = append(lines, "There is no schedule; the owner can set backups.every in config.yml.")
	}
	if lines = slices.Concat(lines, o.Health.Problems, o.Health.Remote.Facts()); !o.Config.Remote.IsSet() {
		lines = append(lines, "There is no copy off this machine; the owner can set backups.remote in config.yml.")
	}
	for _, aside := range o.SetAside {
		lines = append(lines, "Set aside by a restore, and restorable too: "+aside.Name)
	}
	if o.Latest != nil {
		lines = append(lines, o.describeLatest(o.Latest))
	}
	return strings.Join(lines, "\n")
}

func describe(b backup.Backup) string {
	facts := []string{b.Name, humanize.IBytes(uint64(b.Size)), humanize.Time(b.Time)}
	switch s := b.Snapshot; {
	case s == nil:
		facts = append(facts, "archive")
	case s.Err != nil:
		facts = []string{b.Name, "cannot be read"}
	case len(s.Warnings) > 0:
		facts = append(facts, "incomplete")
	case s.Loss != "":
		facts = append(facts, "after a loss")
	}
	if b.Label != "" {
		facts = append(facts, fmt.Sprintf("label %q", b.Label))
	}
	return strings.Join(facts, "  ")
}

func (o Overview) describeLatest(latest *job.Job) string {
	status := latest.Status()
	ended := latest.Started.Add(status.Elapsed).Format(time.DateTime)
	switch {
	case !status.Done:
		return fmt.Sprintf("A %s is under way: %s.", latest.Name, status.Progress.Message)
	case status.Err != nil && o.showsResult:
		return fmt.Sprintf("The last %s failed at %s: %v", latest.Name, ended, status.Err)
	case status.Err != nil:
		return fmt.Sprintf("The last %s failed at %s.", latest.Name, ended)
	case o.showsResult:
		return fmt.Sprintf("The last %s ended at %s. %s", latest.Name, ended, status.Text())
	}
	return fmt.Sprintf("The last %s ended at %s.", latest.Name, ended)
}
