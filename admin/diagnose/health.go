package diagnose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/health"
	"github.com/mcsteward/mcsteward/admin/history"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/profile"
)

// The kinds of finding that only the health verdict and the history give.
const (
	Freeze      Kind = "freeze"
	CrashLoop   Kind = "crash loop"
	Backups     Kind = "backups"
	Certificate Kind = "certificate"
)

// healthFindings gives each problem of the verdict its next steps. The logs say why a server is down.
func healthFindings(verdict health.Verdict, installed plugins.List) (found []Finding) {
	waitOrRestart := steps{byHand("wait a minute and ask again"), when("if it stays so", Step{Action: Restart})}
	for _, problem := range verdict.Problems {
		f := Finding{Severity: Broken, Cause: problem.Text, subject: "now"}
		switch problem.Condition {
		case health.Down:
			continue
		case health.Frozen:
			f.Kind, f.Next = Freeze, slices.Concat(waitOrRestart, f.blame(problem.Cause, installed))
		case health.NotAnswering:
			f.Kind, f.Next = Lag, waitOrRestart
		case health.Lagging:
			f.Kind, f.Next = Lag, orLagSteps(f.blame(problem.Cause, installed))
		case health.CrashLoop:
			if verdict.Has(health.Down) {
				continue
			}
			f.Kind, f.Severity, f.Next = CrashLoop, Warning, steps{{Action: ReadHistory, Detail: "for each crash"}}
		case health.HeapFull:
			f.Kind, f.Next = OutOfMemory, steps{setMemory("raise -Xmx if the machine has room, and restart"), when("if it fills again", byHand("look for a plugin or mod that leaks"))}
		case health.DiskLow:
			if f.Kind, f.Next = DiskFull, freeDiskSteps; !problem.Urgent {
				f.Severity = Warning
			}
		case health.Backups:
			f.Kind, f.Next = Backups, steps{when("once that is mended", makeBackup)}
		case health.Certificate:
			f.Kind, f.Severity, f.Next = Certificate, Warning, steps{byHand("see to its renewal; a renewed one is used without a restart")}
		}
		found = append(found, f)
	}
	return found
}

// blame names the culprit of a sampled cause, and returns what helps.
func (f *Finding) blame(cause profile.Cause, installed plugins.List) (next []Step) {
	if cause.Culprit != "" {
		f.Culprit, f.Jar = identify(cause.Culprit, installed)
		next = steps{update(f.Culprit, ""), or(disable(f.Culprit))}
	}
	if cause.Helps != "" {
		next = append(next, byHand(cause.Helps))
	}
	return next
}

func orLagSteps(next []Step) []Step {
	if next == nil {
		return lagSteps
	}
	return next
}

// sampledLag makes a finding of each cause of the spikes and freezes since the period began, or in the last day.
func (d *diagnosing) sampledLag() (found []Finding) {
	if d.History == nil {
		return nil
	}
	incidents, err := d.History.Incidents(cmp.Or(d.result.Since, time.Now().Add(-24*time.Hour)), time.Now())
	d.warn(err)
	for _, incident := range incidents {
		kind, sampled := map[history.Kind]Kind{history.Spike: Lag, history.Freeze: Freeze}[incident.Kind]
		isPresent := func(p health.Problem) bool {
			return p.Cause == incident.Cause && (p.Condition == health.Frozen) == (kind == Freeze) && p.Cause != profile.Cause{}
		}
		// The log's own warnings cover the spikes whose cause is unknown.
		if !sampled || kind == Lag && incident.Cause == (profile.Cause{}) || slices.ContainsFunc(d.status.Health.Problems, isPresent) {
			continue
		}
		f := Finding{Kind: kind, Cause: incident.Text, subject: cmp.Or(incident.Cause.Culprit, incident.Cause.Doing), Count: 1, First: incident.Time, Last: incident.Time}
		f.Next = orLagSteps(f.blame(incident.Cause, d.installed))
		if i := slices.IndexFunc(found, func(other Finding) bool { return other.Kind == kind && other.subject == f.subject }); i >= 0 {
			f.Count, f.First = found[i].Count+1, found[i].First
			found[i] = f
		} else {
			found = append(found, f)
		}
	}
	return found
}

// Explainer returns a reader of the main thread's stacks, which blames as the diagnosis of a crash does.
func Explainer(installed plugins.List) profile.Explain {
	return func(frames []string) (cause profile.Cause) {
		if who := suspect(frames, installed); who != "" {
			cause.Culprit, _ = identify(who, installed)
			cause.Method = methodOf(who, frames, installed)
		}
		// Most work looks up chunks that are loaded. Only a thread that waits there is held up by one.
		if len(frames) > 0 && !containsAny(frames[0], []string{"Unsafe.park", "Thread.yield"}) {
			frames = slices.DeleteFunc(slices.Clone(frames), func(line string) bool {
				return containsAny(line, []string{"getChunk", "ServerChunkCache", "class_3215."}) && !strings.Contains(line, "tickChunks")
			})
		}
		cause.Doing, cause.Helps = activity(frames)
		return cause
	}
}

// methodOf returns the innermost method of a culprit, as Class.method.
func methodOf(who string, frames []string, installed plugins.List) string {
	for i := range frames {
		if f, ok := parseFrame(frames[i]); ok && suspect(frames[i:i+1], installed) == who {
			return clip(f.class[strings.LastIndexByte(f.class, '.')+1:]+"."+f.method, 100)
		}
	}
	return ""
}
