package diagnose

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// scanner reads the entries of one log in order. One goroutine owns it.
type scanner struct {
	installed plugins.List
	// worldRelease is the release that last saved the world, or "".
	worldRelease string

	found findings
	// started, ready and stopped tell that the log has the version, "Done" and a stop command.
	started, ready, stopped bool
	// crashReport is the path that the log gave.
	crashReport string
	// otherErrors counts error lines that no finding accounts for.
	otherErrors int
	// otherCulprits are those known of them.
	otherCulprits []string
	lagCount      int
	worstLag      time.Duration

	// loose gathers lines without a header, which make sense only together.
	loose strings.Builder
	dump  threadDump
	// quitters are the plugins that were disabled during the start.
	quitters quitters
	// seen spares reading an error that repeats every tick more than once.
	seen map[uint64][]Finding
	seed maphash.Seed
}

const (
	maxLooseBytes = 1 << 20
	maxRemembered = 10_000
)

func newScanner(installed plugins.List, worldRelease string) *scanner {
	return &scanner{installed: installed, worldRelease: worldRelease, seen: map[uint64][]Finding{}, seed: maphash.MakeSeed()}
}

// read takes the next entry. It keeps no part of it.
func (s *scanner) read(entry string) {
	record := logs.ParseRaw(entry)
	if !record.HasHeader {
		if s.loose.Len() > maxLooseBytes {
			s.flushLoose()
		}
		s.loose.WriteString(entry)
		return
	}
	s.flushLoose()
	if record.Level < logline.Info || record.Speech() != "" {
		return
	}
	event := record.Event()
	if s.readDump(record, event, entry) {
		return
	}
	if s.started && !s.ready {
		s.quitters.read(record)
	}
	s.note(event)
	_, later, _ := strings.Cut(entry, "\n")
	switch {
	case record.Level >= logline.Warn, event.Kind == logline.EULA, strings.HasPrefix(record.Logger, "STDERR"),
		strings.HasPrefix(record.Message, "This world was created by "), strings.HasPrefix(record.Message, "World ") && !record.System:
		isError := record.Level >= logline.Error
		if !s.examine(record.Message, later, isError) && isError && event.Kind != logline.CrashReport {
			s.otherErrors++
		}
	case later != "" && !strings.Contains(record.Message, " has the following "): // Entity data may hold the pages of a book.
		// The JVM's own last words follow whatever line came before them.
		s.examine("", later, false)
	}
}

func (s *scanner) note(event logline.Event) {
	switch event.Kind {
	case logline.Version:
		s.started = true
	case logline.Done:
		s.ready = true
		s.quitters.report(&s.found, s.installed)
		// Hardly any server with mods starts without a few errors that do no harm.
		s.found = slices.DeleteFunc(s.found, func(f Finding) bool {
			if f.stray {
				s.otherErrors += f.Count
				if f.Culprit != "" {
					s.otherCulprits = append(s.otherCulprits, f.Culprit)
				}
			}
			return f.stray
		})
		for i := range s.found { // Whatever failed, the server started in spite of it.
			s.found[i].Severity = min(s.found[i].Severity, Broken)
		}
	case logline.StopRequested:
		s.stopped = true
	case logline.CrashReport:
		s.crashReport = strings.Clone(event.Text)
		s.found.add(Finding{Kind: Crash, Severity: Fatal, vague: true, Cause: "The server crashed.", Next: readTrace})
	case logline.PortInUse:
		s.found.add(Finding{Kind: Port, Severity: Fatal, vague: true, Cause: portCause, Next: portNext})
	case logline.Lag:
		s.lagCount++
		s.worstLag = max(s.worstLag, time.Duration(event.Number)*time.Millisecond)
	}
}

// examine reports whether the text, a first line and those after it, held a finding.
func (s *scanner) examine(first, later string, logged bool) bool {
	key := maphash.Comparable(s.seed, struct {
		first, later string
		logged       bool
	}{first, later, logged})
	found, known := s.seen[key]
	if !known {
		in := newIncident(first+"\n"+later, logged, s.installed)
		if s.worldRelease != "" {
			in.facts["worldRelease"] = " (level.dat says " + s.worldRelease + ")"
		}
		if found = in.findings(); len(s.seen) < maxRemembered {
			s.seen[key] = found
		}
	}
	for _, f := range found {
		s.found.add(f)
	}
	return len(found) > 0
}

func (s *scanner) flushLoose() {
	if s.loose.Len() > 0 {
		s.examine("", s.loose.String(), false)
		s.loose.Reset()
	}
}

// finish returns the findings, worst first.
func (s *scanner) finish() []Finding {
	s.flushLoose()
	s.endDump()
	// A mixin that fails is logged apart from the crash that it brings on.
	if !s.ready && slices.ContainsFunc(s.found, func(f Finding) bool { return isFatal(f) && f.vague && f.Culprit == "" }) {
		for i, f := range s.found {
			if f.Kind == Mixin && f.Severity == Broken {
				s.found[i].Severity = Fatal
			}
		}
	}
	if s.isLagging() {
		s.found.add(Finding{Kind: Lag, Count: s.lagCount, Cause: fmt.Sprintf("The server could not keep up, and fell behind by up to %.1f s.", s.worstLag.Seconds()), Next: lagNext})
	}
	return s.found.ranked()
}

// isLagging overlooks the warning or two that healthy servers give as they start.
func (s *scanner) isLagging() bool { return s.lagCount >= 3 || s.worstLag >= 10*time.Second }

const lagNext = "See tick time, CPU and memory in server_status, and what precedes the warnings in server_logs. " +
	"Lowering simulation-distance and view-distance, pre-generating the world and thinning out entities help most often; spark shows the exact cause."
