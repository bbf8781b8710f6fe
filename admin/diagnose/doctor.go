// Package diagnose reads a server's logs, console, crash reports and folder, and
// says what is wrong, which plugin or mod is at fault, and what to do next.
package diagnose

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/health"
	"github.com/mcsteward/mcsteward/admin/history"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/wrapper"
)

// Doctor diagnoses one server. It is safe for concurrent use.
type Doctor struct {
	Dir     *folder.Folder
	Logs    *logs.Reader
	Plugins *plugins.Installed
	// Status is a status.Monitor's Report.
	Status func(context.Context) status.Report
	// History, if set, has the spikes and freezes that were sampled.
	History *history.Store
	// Checks add findings about the present, such as WhitelistCheck's.
	Checks []Check
}

// Check looks at something other than the logs. It should return within a second or so.
// A finding needs a Kind, a Cause and a next step. An error becomes a note beside the findings.
type Check func(context.Context, status.Report) ([]Finding, error)

// Diagnosis is what is wrong with a server, if anything.
type Diagnosis struct {
	State wrapper.State
	// Health is the verdict. Its problems are among the findings.
	Health health.Verdict
	// Sources are the logs and reports of the last run.
	Sources []string
	// Findings concern the last run and the present, worst first.
	Findings []Finding
	// Since is the start of the period that was asked for, or zero.
	Since time.Time
	// Earlier are the earlier runs that went wrong, newest first. Without Since, that is at most a recent crash.
	Earlier []Run
	// OlderLogs tells that there are logs of earlier runs.
	OlderLogs bool
	// OtherErrors counts the last run's errors that match no known failure and broke nothing.
	// OtherCulprits are the plugins and mods known to have logged some of them.
	OtherErrors   int
	OtherCulprits []string
	// Notes are sentences on what is no fault, or was not read.
	Notes []string
}

// Run is what went wrong in one earlier log or crash report.
type Run struct {
	Source   string
	Time     time.Time
	Findings []Finding
}

// timeLimit bounds the reading, so that an answer comes before clients give up.
const timeLimit = 25 * time.Second

// diagnosing is one diagnosis in the making.
type diagnosing struct {
	Doctor
	*examiner
	result  Diagnosis
	status  status.Report
	history *logs.History
	// reports are those that no run has taken yet, newest first.
	reports []crashReport
}

// Diagnose examines the last run, and the one before it if that crashed. With since,
// in the forms of logs.Query.Since, it examines every log from that time on instead.
func (doctor Doctor) Diagnose(ctx context.Context, since string) (Diagnosis, error) {
	d := &diagnosing{Doctor: doctor, status: doctor.Status(ctx), history: doctor.Logs.History()}
	defer d.history.Close()
	d.result.State, d.result.OlderLogs = d.status.State, len(d.history.Logs) > 1
	d.result.Health = d.status.Health
	d.warn(d.history.Unreadable)
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	var period []logs.Log
	var err error
	if since != "" {
		if d.result.Since, period, err = d.history.Since(limited, since); err != nil {
			return Diagnosis{}, err
		}
	}
	installed, err := d.Plugins.List(limited)
	d.warn(err)
	d.examiner = newExaminer(installed, readWorldRelease(d.Dir))
	d.reports, err = listReports(d.Dir)
	d.warn(err)

	d.result.Findings = d.examineLastRun(limited, d.runChecks(limited))
	if since != "" {
		d.examinePeriod(limited, period)
	} else if !slices.ContainsFunc(d.result.Findings, isFatal) {
		d.examinePreviousRun(limited)
	}
	for _, fault := range properties.Misreadings(d.Dir.Dir()) {
		d.note("%s.", fault)
	}
	return d.result, ctx.Err()
}

func (d *diagnosing) runChecks(ctx context.Context) []Finding {
	found := slices.Concat(healthFindings(d.status.Health, d.installed), d.sampledLag(), waitingStart(d.status))
	for _, check := range d.Checks {
		more, err := check(ctx, d.status)
		d.warn(err)
		found = append(found, more...)
	}
	return found
}

func (d *diagnosing) note(format string, values ...any) {
	if note := fmt.Sprintf(format, values...); !slices.Contains(d.result.Notes, note) {
		d.result.Notes = append(d.result.Notes, note)
	}
}

func (d *diagnosing) warn(err error) {
	if err != nil {
		d.note("Not everything could be read: %v.", err)
	}
}

func (d *diagnosing) scan(ctx context.Context, log logs.Log) *scanner {
	s := d.newScanner()
	s.isConsole, s.lag.wanted = log.Source == logs.ConsoleSource, !d.result.Since.IsZero()
	d.warn(log.Each(ctx, func(entry string) bool { s.read(entry); return true }))
	s.end()
	s.setDates(log)
	if skipped := log.Skipped(); skipped > 0 {
		d.note("%s in the middle of %s were not read.", humanize.IBytes(uint64(skipped)), log.Source)
	}
	return s
}

// readWorldRelease returns "" if level.dat does not say, since it only adds to a sentence.
func readWorldRelease(dir *folder.Folder) string {
	found, err := worlds.Find(dir)
	if err != nil {
		return ""
	}
	file, err := dir.Open(path.Join(found[0].Name, "level.dat"))
	if err != nil {
		return ""
	}
	defer file.Close()
	level, _ := nbt.ReadGzip(file)
	return clip(level.Get("Data", "Version", "Name").Text(), 40)
}
