package diagnose

import (
	"context"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// examinePreviousRun answers "why did it crash?" for a server that has been restarted since.
func (d *diagnosing) examinePreviousRun(ctx context.Context) {
	const recent = 7 * 24 * time.Hour
	history, exit := d.history.Logs, d.status.LastExit
	crashed := d.crashedBefore()
	// If the last run has not touched the latest log, that log is the previous run's.
	notRotated := len(history) > 1 && history[1].Source == logs.Latest
	s, run := d.newScanner(), Run{}
	if len(history) > 1 && (notRotated || crashed && history[1].Written().After(exit.Started)) {
		s, run = d.scan(ctx, history[1]), Run{Source: history[1].Source, Time: history[1].Written()}
	}
	if len(d.reports) > 0 && time.Since(d.reports[0].written) < recent && (!crashed || d.reports[0].written.After(exit.Started)) {
		report := d.takeReport(s, 0)
		run = Run{Source: report.name, Time: report.written}
	}
	if crashed {
		explainExit(s, exit)
		if run.Source == "" {
			run = Run{Source: logs.ConsoleSource, Time: exit.Time}
		}
	}
	d.addEarlier(run, slices.DeleteFunc(s.finish(), func(f Finding) bool { return !notRotated && !isFatal(f) && f.Kind != Dump }))
}

// crashedBefore tells that the server is up again after a crash.
func (d *diagnosing) crashedBefore() bool {
	exit := d.status.LastExit
	return exit != nil && !exit.Cause.Clean() && !d.status.State.Down()
}

func (d *diagnosing) addEarlier(run Run, found []Finding) {
	if run.Findings = d.checkSteps(found); len(found) > 0 {
		d.result.Earlier = append(d.result.Earlier, run)
	}
}

// maxReportsRead bounds the work on a folder that a crash loop has filled.
const maxReportsRead = 50

// examinePeriod examines the logs of a period, newest first, and the crash reports that none of them names.
func (d *diagnosing) examinePeriod(ctx context.Context, period []logs.Log) {
	exit := d.status.LastExit
	exitIsOpen := d.crashedBefore() && exit.Time.After(d.result.Since)
	for _, log := range period {
		if log.Source == d.history.Logs[0].Source {
			continue
		}
		if ctx.Err() != nil {
			d.note("Time ran out: %s and older logs were not read.", log.Source)
			break
		}
		s := d.scan(ctx, log)
		if i := slices.IndexFunc(d.reports, s.named); i >= 0 {
			d.takeReport(s, i)
		}
		if exitIsOpen && log.Written().After(exit.Started) && (s.now.Before(exit.Time) || s.started) {
			explainExit(s, exit)
			exitIsOpen = false
		}
		run := Run{Source: log.Source, Time: s.now}
		if run.Time.IsZero() {
			run.Time = log.Written()
		}
		d.addEarlier(run, s.finish())
	}
	if exitIsOpen {
		s := d.newScanner()
		explainExit(s, exit)
		d.addEarlier(Run{Source: logs.ConsoleSource, Time: exit.Time}, s.finish())
	}
	for read := 0; len(d.reports) > 0 && d.reports[0].written.After(d.result.Since); read++ {
		if read == maxReportsRead || ctx.Err() != nil {
			d.note("%s and older crash reports were not read.", d.reports[0].name)
			break
		}
		s := d.newScanner()
		report := d.takeReport(s, 0)
		d.addEarlier(Run{Source: report.name, Time: report.written}, s.finish())
	}
	sorting.Stable(d.result.Earlier, func(a, b Run) int { return b.Time.Compare(a.Time) })
}
