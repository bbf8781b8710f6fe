// Package diagnose reads a server's log and crash report, and says what is wrong,
// which plugin or mod is at fault, and what to do next.
package diagnose

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// Doctor diagnoses one server. It is safe for concurrent use.
type Doctor struct {
	Dir     *folder.Folder
	Logs    *logs.Reader
	Plugins *plugins.Shelf
	// Status is a status.Monitor's Report.
	Status func(context.Context) status.Report
}

// Diagnosis is what is wrong with a server, if anything.
type Diagnosis struct {
	State wrapper.State
	// Sources are the files that Findings come from.
	Sources []string
	// Findings concern the last run, worst first.
	Findings []Finding
	// Earlier is set if a run before the last went wrong not long ago.
	Earlier *Earlier
	// Notes are sentences on what is no fault, or was not read.
	Notes []string
}

// Earlier is what went wrong in an earlier run.
type Earlier struct {
	Source   string
	Time     time.Time
	Findings []Finding
}

// timeLimit bounds the reading, so that an answer comes before clients give up.
const timeLimit = 25 * time.Second

// examination is one diagnosis in the making.
type examination struct {
	Diagnosis
	dir          *folder.Folder
	status       status.Report
	history      []logs.Log
	installed    plugins.List
	worldRelease string
	report       crashReport
}

// Diagnose examines the last run, and the one before it if that crashed.
func (d Doctor) Diagnose(ctx context.Context) (Diagnosis, error) {
	x := &examination{dir: d.Dir, status: d.Status(ctx), worldRelease: readWorldRelease(d.Dir)}
	x.State = x.status.State
	history := d.Logs.History()
	defer history.Close()
	x.history = history.Logs
	x.warn(history.Unreadable)
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	var err error
	x.installed, err = d.Plugins.List(limited)
	x.warn(err)
	x.report, err = newestReport(d.Dir)
	x.warn(err)

	x.examineLastRun(limited)
	if !slices.ContainsFunc(x.Findings, isFatal) {
		x.examineEarlierRun(limited)
	}
	for _, fault := range properties.Misreadings(d.Dir.Dir()) {
		x.note("%s.", fault)
	}
	return x.Diagnosis, ctx.Err()
}

func isFatal(f Finding) bool { return f.Severity == Fatal }

func (x *examination) note(format string, values ...any) {
	x.Notes = append(x.Notes, fmt.Sprintf(format, values...))
}

func (x *examination) warn(err error) {
	if err != nil {
		x.note("Not everything could be read: %v.", err)
	}
}

func (x *examination) scan(ctx context.Context, log logs.Log) *scanner {
	s := newScanner(x.installed, x.worldRelease)
	x.warn(log.Each(ctx, func(entry string) bool { s.read(entry); return true }))
	s.flushLoose()
	if skipped := log.Skipped(); skipped > 0 {
		x.note("%s in the middle of %s were not read.", humanize.IBytes(uint64(skipped)), log.Source)
	}
	return s
}

func (x *examination) examineLastRun(ctx context.Context) {
	s := newScanner(x.installed, x.worldRelease)
	if len(x.history) > 0 {
		s = x.scan(ctx, x.history[0])
		x.Sources = append(x.Sources, x.history[0].Source)
		x.addStartUp(ctx, s)
	}
	if x.reportIsOfLastRun(s) {
		s.examine("", x.report.text, false)
		x.Sources, x.report = append(x.Sources, x.report.name), crashReport{}
	}
	if exit := x.status.LastExit; exit != nil && x.State.Down() && !exit.Cause.Clean() {
		explainExit(s, exit)
	}
	x.addLiveTrouble(s)
	x.Findings = s.finish()
	if x.State == wrapper.Running && len(x.history) > 0 && x.history[0].Written().After(x.status.Since) {
		for i := range x.Findings { // It runs on, as it may even after running out of memory.
			x.Findings[i].Severity = min(x.Findings[i].Severity, Broken)
		}
	}
	if s.lagCount > 0 && !s.isLagging() {
		x.note("The server fell behind %d time(s), by up to %.1f s. So little lag is usual, above all just after a start.", s.lagCount, s.worstLag.Seconds())
	}
	if s.otherErrors > 0 && !slices.ContainsFunc(x.Findings, isFatal) {
		from := ""
		if len(s.otherCulprits) > 0 {
			from = ", some from " + brief.List(s.otherCulprits, 5) + ","
		}
		x.note("%d other error(s)%s match no known failure; server_logs with level error shows them.", s.otherErrors, from)
	}
	if s.started && !s.ready && len(x.Findings) == 0 && x.State != wrapper.Running {
		x.note("The log ends before the server had finished starting.")
	}
}

// addStartUp finds what failed to load when a server has run past midnight, which begins a new log.
func (x *examination) addStartUp(ctx context.Context, today *scanner) {
	if today.started || x.State != wrapper.Running || x.history[0].Source != logs.Latest {
		return
	}
	const mostDays = 31
	for _, log := range x.history[1:min(len(x.history), mostDays)] {
		if log.Written().Before(x.status.Started) {
			return
		}
		if s := x.scan(ctx, log); s.started {
			for _, f := range s.finish() {
				if f.Severity == Broken {
					today.found.add(f)
				}
			}
			x.Sources = append(x.Sources, log.Source)
			return
		}
	}
}

// explainExit accounts for an end that the log does not, as when Java itself died.
func explainExit(s *scanner, exit *wrapper.Exit) {
	if s.endDump(); !slices.ContainsFunc(s.found, isFatal) {
		last := newScanner(s.installed, s.worldRelease)
		for _, line := range exit.LastLines {
			last.read(line + "\n")
		}
		for _, f := range last.finish() {
			if isFatal(f) {
				s.found.add(f)
			}
		}
	}
	if slices.ContainsFunc(s.found, isFatal) {
		return
	}
	f := Finding{Kind: Crash, Severity: Fatal, Cause: "The log shows no cause. The last exit: " + exit.String() + ".", Next: "Read the last lines with server_logs, and try a start with server_control."}
	if exit.Signal == "SIGKILL" || exit.Code == 137 {
		f.Next = "Look for the out-of-memory killer in the system's log. If it struck, lower -Xmx so that a quarter of the memory stays free."
	}
	if last := len(exit.LastLines) - 1; last >= 0 && logs.ParseRaw(exit.LastLines[last]).Level != logline.Info {
		f.Evidence = clip(exit.LastLines[last], maxEvidenceBytes)
	}
	s.found.add(f)
}

// addLiveTrouble matters most on Paper, which no longer logs that it cannot keep up.
func (x *examination) addLiveTrouble(s *scanner) {
	if x.status.Frozen {
		s.found.add(Finding{Kind: Lag, Severity: Broken, subject: "now", Cause: "The server is not answering commands: its main thread is stalled.",
			Next: "Wait a minute and ask again. If it stays so, restart it with server_control."})
	} else if ticks := x.status.Ticks; ticks != nil && ticks.Overloaded() {
		s.found.add(Finding{Kind: Lag, Severity: Broken, subject: "now", Next: lagNext,
			Cause: fmt.Sprintf("The server is overloaded now: a tick takes %.0f ms of the %.0f allowed (%.1f ticks a second).", ticks.Average, ticks.Budget, ticks.PerSecond())})
	}
}

// examineEarlierRun answers "why did it crash?" for a server that has been restarted since.
func (x *examination) examineEarlierRun(ctx context.Context) {
	const recent = 7 * 24 * time.Hour
	exit := x.status.LastExit
	crashed := exit != nil && !exit.Cause.Clean() && !x.State.Down()
	// A run that has not touched the latest log leaves it as the news of the one before.
	unlogged := len(x.history) > 1 && x.history[1].Source == logs.Latest
	s, earlier := newScanner(x.installed, x.worldRelease), Earlier{}
	if len(x.history) > 1 && (unlogged || crashed && x.history[1].Written().After(exit.Started)) {
		s, earlier = x.scan(ctx, x.history[1]), Earlier{Source: x.history[1].Source, Time: x.history[1].Written()}
	}
	if report := x.report; report.name != "" && time.Since(report.written) < recent && (!crashed || report.written.After(exit.Started)) {
		s.examine("", report.text, false)
		earlier = Earlier{Source: report.name, Time: report.written}
	}
	if crashed {
		explainExit(s, exit)
		if earlier.Source == "" {
			earlier = Earlier{Source: logs.ConsoleSource, Time: exit.Time}
		}
	}
	earlier.Findings = slices.DeleteFunc(s.finish(), func(f Finding) bool { return !unlogged && !isFatal(f) && f.Kind != Dump })
	if len(earlier.Findings) > 0 {
		x.Earlier = &earlier
	}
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
