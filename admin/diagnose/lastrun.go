package diagnose

import (
	"context"
	"slices"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// examineLastRun returns the findings of the last run together with those about the present.
func (d *diagnosing) examineLastRun(ctx context.Context, present []Finding) []Finding {
	s, state := d.newScanner(), d.status.State
	if len(d.history.Logs) > 0 {
		latest := d.history.Logs[0]
		s = d.scan(ctx, latest)
		d.result.Sources = append(d.result.Sources, latest.Source)
		d.addStartUp(ctx, s)
	}
	if d.newestReportIsOfLastRun(s) {
		d.result.Sources = append(d.result.Sources, d.takeReport(s, 0).name)
	}
	d.addConsole(ctx, s)
	if exit := d.status.LastExit; exit != nil && state.Down() && !exit.Cause.Clean() {
		explainExit(s, exit)
	}
	found := findings(s.finish())
	if state == wrapper.Running && len(d.history.Logs) > 0 && (!d.status.Started.IsZero() || d.history.Logs[0].Written().After(d.status.Since)) {
		found.limitTo(Broken) // It runs on, as it may even after running out of memory.
	}
	// A warning from before the period is over, whereas what broke then is still broken.
	found = slices.DeleteFunc(found, func(f Finding) bool {
		return f.Severity == Warning && !f.Last.IsZero() && f.Last.Before(d.result.Since)
	})
	if s.lag.count > 0 && !s.lag.matters() {
		d.note("The server fell behind %d time(s), by up to %.1f s. So little lag is usual, above all just after a start.", s.lag.count, s.lag.worst.Seconds())
	}
	if !slices.ContainsFunc(found, func(f Finding) bool { return isFatal(f) && !f.vague }) {
		d.result.OtherErrors, d.result.OtherCulprits = s.otherErrors, s.otherCulprits
	}
	if s.started && !s.ready && !slices.ContainsFunc(found, isFatal) && state != wrapper.Running {
		d.note("The log ends before the server had finished starting.")
	}
	found = append(found, jarProblems(d.installed, found, state)...)
	return d.checkSteps(append(found, present...).ranked())
}

// addStartUp finds what failed to load when a server has run past midnight, which begins a new log.
func (d *diagnosing) addStartUp(ctx context.Context, today *scanner) {
	history := d.history.Logs
	if today.started || d.status.State != wrapper.Running || history[0].Source != logs.Latest {
		return
	}
	const mostDays = 31
	for _, log := range history[1:min(len(history), mostDays)] {
		if log.Written().Before(d.status.Started) {
			return
		}
		if s := d.scan(ctx, log); s.started {
			for _, f := range s.finish() {
				if f.Severity == Broken {
					today.found.add(f)
				}
			}
			d.result.Sources = append(d.result.Sources, log.Source)
			return
		}
	}
}

// addConsole adds what only the console shows: Java's own messages, and lines that the log file could not take.
func (d *diagnosing) addConsole(ctx context.Context, s *scanner) {
	if d.history.Console == nil || d.status.LastStarted().IsZero() {
		return // The server is not our child, so all that we hear of it is its log.
	}
	console := d.scan(ctx, *d.history.Console)
	logged, added := slices.Clone(s.found), false
	for _, f := range console.found {
		// The console's traces lack the names of jars, so the same error may seem to have another culprit.
		isLogged := func(other Finding) bool {
			return f.sameAs(other) && f.detailScore() <= other.detailScore() || f.Evidence != "" && f.Evidence == other.Evidence
		}
		if !slices.ContainsFunc(logged, isLogged) {
			s.found.add(f)
			added = true
		}
	}
	if added {
		d.result.Sources = append(d.result.Sources, logs.ConsoleSource)
	}
}

// explainExit accounts for an end that the log does not, as when Java itself died.
func explainExit(s *scanner, exit *wrapper.Exit) {
	if exit.Frozen {
		s.found.add(Finding{Kind: Freeze, Severity: Fatal, First: exit.Time, Last: exit.Time, Cause: "mcsteward ended the server, which was " + exit.Reason + ".",
			Next: steps{{Action: ReadHistory, Detail: "for the freeze, and the file with its threads"}}})
		return
	}
	if !slices.ContainsFunc(s.found, isFatal) {
		last := s.newScanner()
		for _, line := range exit.LastLines {
			last.read(line + "\n")
		}
		for _, f := range last.finish() {
			if isFatal(f) {
				f.First, f.Last = exit.Time, exit.Time
				s.found.add(f)
			}
		}
	}
	if slices.ContainsFunc(s.found, isFatal) {
		return
	}
	f := Finding{Kind: Crash, Severity: Fatal, First: exit.Time, Last: exit.Time, Cause: "The log shows no cause. The last exit: " + exit.String() + ".",
		Next: steps{readLog("", "and the last lines"), {Action: Restart}, when("if it goes on", findCulprit)}}
	if last := len(exit.LastLines) - 1; last >= 0 && logs.ParseRaw(exit.LastLines[last]).Level != logline.Info {
		f.Evidence = clip(exit.LastLines[last], maxEvidenceBytes)
	}
	const fewEntries = 30 // A shutdown logs about that many.
	switch i := s.latestFinding(); {
	case exit.Signal == "SIGKILL" || exit.Code == 137:
		f.Next = killedSteps
	case slices.Contains([]string{"SIGSEGV", "SIGABRT", "SIGBUS", "SIGILL"}, exit.Signal) || exit.Code == 134 || exit.Code == 139:
		f.Kind, f.Cause, f.Next = NativeCrash, "Java itself crashed, in native code. The last exit: "+exit.String()+".", match{}.fillSteps(nativeSteps)
	case i >= 0:
		last := &s.found[i]
		last.Severity, last.vague = Fatal, false
		last.Cause = "The server ended without saying why: " + exit.String() + ". Its last error may be the cause. " + last.Cause
		return
	case s.lastError != "" && s.sinceError < fewEntries:
		f.Cause, f.Evidence = "The log shows no cause that mcsteward knows; its last error is quoted. The last exit: "+exit.String()+".", s.lastError
	}
	s.found.add(f)
}

// latestFinding returns the index of the error that was logged at the very end of the log, or -1.
func (s *scanner) latestFinding() int {
	const lastSeconds = 5
	// A server goes on without a plugin that fails to load.
	canEndAStart := []Kind{Mixin, DamagedWorld, MissingContent, DiskFull, Host}
	for i, f := range slices.Backward(s.found) {
		if (f.onlyLogged || !s.ready && slices.Contains(canEndAStart, f.Kind)) && (f.Last.IsZero() || s.now.Sub(f.Last).Seconds() <= lastSeconds) {
			return i
		}
	}
	return -1
}
