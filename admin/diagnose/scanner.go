package diagnose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/internal/affix"
	"github.com/mcsteward/mcsteward/internal/lazy"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// scanner reads the entries of one log in order. One goroutine owns it.
type scanner struct {
	*examiner
	clock
	// isConsole tells that Java's own lines may follow any entry, even chat.
	isConsole bool

	found findings
	// started, ready and stopped tell that the log has the version, "Done" and a stop command.
	started, ready, stopped bool
	// stopping tells that the server has begun to shut down, for whatever reason.
	stopping bool
	// crashReport is the path that the log gave.
	crashReport string
	// otherErrors counts error lines that no finding accounts for.
	otherErrors int
	// otherCulprits are those known of them.
	otherCulprits []string
	// lastError is the latest error line, and sinceError counts the entries after it.
	lastError  string
	sinceError int
	lag        lagWarnings

	// headerless gathers lines that were printed and not logged, which make sense only together.
	headerless   strings.Builder
	held         heldLines
	dump         threadDump
	selfDisabled selfDisabled
	// overridden maps a mod or a mixin configuration to the one whose mixin took its place.
	overridden map[string]string
}

func (e *examiner) newScanner() *scanner {
	return &scanner{examiner: e, overridden: map[string]string{}}
}

// read takes the next entry. It keeps no part of it.
func (s *scanner) read(entry string) {
	record := logs.ParseRaw(entry)
	if !record.HasHeader || record.Level == logline.Info && isPrinted(record) {
		if s.headerless.Len() > maxExcerptBytes || record.HasHeader && record.Clock != s.last.Clock {
			s.flush()
		}
		if record.HasHeader {
			s.advance(record)
		}
		s.headerless.WriteString(entry)
		return
	}
	_, later, _ := strings.Cut(entry, "\n")
	if s.continuesHeld(record) {
		if s.held.lines = append(s.held.lines, strings.Clone(record.Message)); later != "" {
			s.examineHeld(later)
		}
		return
	}
	s.flush()
	s.advance(record)
	s.sinceError++
	if record.Level < logline.Info || record.Speech() != "" {
		if s.isConsole && later != "" {
			s.examine("", later, unlogged)
		}
		return
	}
	event := record.Event()
	if s.readDump(record, event, entry) {
		return
	}
	if !s.ready && !s.stopping && (s.started || strings.Contains(record.Message, "] Enabling ")) {
		s.started = true
		s.selfDisabled.read(record, s.now)
	}
	s.note(event)
	switch {
	case record.Level >= logline.Warn && event.Kind != logline.Lag:
		s.readWarning(record, event, later)
	case event.Kind == logline.EULA, affix.HasPrefix(record.Message, "This world was created by ", "World ") && !record.System:
		s.examine(record.Message, later, unlogged)
	case later != "" && !strings.Contains(record.Message, " has the following "): // Entity data may hold the pages of a book.
		// The JVM's own last words follow whatever line came before them.
		s.examine("", later, unlogged)
	case strings.Contains(record.Message, " lost connection: "):
		s.readDisconnect(record.Message)
	}
}

// isPrinted tells a line that was written to standard error or output, and only given a header on the way.
func isPrinted(record logline.Record) bool {
	return affix.HasPrefix(record.Logger, "STDERR", "STDOUT") || !record.System && affix.HasPrefix(record.Message,
		"[STDERR]: ", "[STDOUT]: ", "[net.minecraft.", "[java.lang.", "java.", "Exception in thread \"", "Exception: java.", "Caused by: ", "---- Minecraft Crash", "JVMDUMP") && record.Speech() == ""
}

func (s *scanner) readWarning(record logline.Record, event logline.Event, later string) {
	from := loggedWarning
	if record.Level >= logline.Error {
		from = loggedError
	}
	if event.Kind == logline.CrashReport {
		s.examine("", later, unlogged)
		return
	}
	if strings.Contains(record.Message, " conflict") {
		s.readMixinConflict(record.Message)
	}
	message := record.Message
	if from == loggedError && !strings.HasPrefix(message, "[") {
		message = s.tagOf(record.Logger) + message
	}
	if later == "" {
		s.held = heldLines{lines: []string{strings.Clone(message)}, origin: from}
	} else {
		s.examineLogged(message, later, from)
	}
}

func (s *scanner) examineLogged(first, later string, from origin) {
	if from == loggedError {
		s.lastError, s.sinceError = clip(first, maxEvidenceBytes), 0
	}
	if !s.examine(first, later, from) && from == loggedError {
		s.otherErrors++
	}
}

var disconnect = &lazy.Regexp{Pattern: `^\S+(?: \(\S+\))? lost connection: (.+)`}

func (s *scanner) readDisconnect(message string) {
	if parts := disconnect.FindStringSubmatch(message); parts != nil {
		if m, ok := firstMatch(allRules().disconnects, parts[1], true); ok {
			s.add(Finding{Kind: m.kind, Cause: m.cause, Next: m.next, Evidence: clip(message, maxEvidenceBytes), subject: m.subject, vague: m.vague})
		}
	}
}

func (s *scanner) note(event logline.Event) {
	switch event.Kind {
	case logline.Version:
		s.started = true
	case logline.Done:
		s.noteReady()
	case logline.StopRequested:
		s.stopped = true
	case logline.Stopping, logline.Crash:
		s.stopping = true
	case logline.CrashReport:
		s.crashReport = strings.Clone(event.Text)
		s.add(Finding{Kind: Crash, Severity: Fatal, vague: true, isAftermath: true, Cause: "The server crashed.", Next: readTrace})
	case logline.PortInUse:
		s.add(Finding{Kind: Port, Severity: Fatal, vague: true, Cause: portCause, Next: portSteps})
	case logline.Lag:
		s.lag.add(time.Duration(event.Number)*time.Millisecond, s.now)
	}
}

func (s *scanner) noteReady() {
	s.ready, s.stopping = true, false
	s.selfDisabled.report(&s.found, s.installed)
	// Hardly any server with mods starts without a few errors that do no harm.
	s.found = slices.DeleteFunc(s.found, func(f Finding) bool {
		if !f.onlyLogged || f.outlastsStart() {
			return false
		}
		if s.otherErrors += f.Count; f.Culprit != "" && !slices.Contains(s.otherCulprits, f.Culprit) {
			s.otherCulprits = append(s.otherCulprits, f.Culprit)
		}
		return true
	})
	for i, f := range s.found {
		if f.subject != stopsServer {
			s.found[i].Severity = min(f.Severity, Broken) // Whatever failed, the server started in spite of it.
		}
	}
}

func (all findings) limitTo(worst Severity) {
	for i := range all {
		all[i].Severity = min(all[i].Severity, worst)
	}
}

// add dates a finding by the line being read, unless it has a time.
func (s *scanner) add(f Finding) {
	f.First, f.Last = cmp.Or(f.First, s.now), cmp.Or(f.Last, s.now)
	s.found.add(f)
}

// examine reports whether the text, a first line and those after it, held a finding.
func (s *scanner) examine(first, later string, from origin) bool {
	found := s.findingsIn(first, later, from)
	for _, f := range found {
		s.add(f)
	}
	return len(found) > 0
}

// flush examines the lines that were waiting for the next.
func (s *scanner) flush() {
	if len(s.held.lines) > 0 {
		s.examineHeld("")
	}
	if s.headerless.Len() > 0 {
		s.examine("", s.headerless.String(), unlogged)
		s.headerless.Reset()
	}
}

// end takes the end of the log. It may be called more than once.
func (s *scanner) end() {
	s.flush()
	s.endDump()
	s.selfDisabled.report(&s.found, s.installed)
}

// finish returns the findings, worst first.
func (s *scanner) finish() []Finding {
	s.end()
	s.completeMixinFindings()
	s.explainAftermath()
	if s.lag.matters() {
		s.found.add(s.lag.finding())
	}
	return s.found.ranked()
}
