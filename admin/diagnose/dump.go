package diagnose

import (
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// threadDump is the main thread's stack, as Bukkit's watchdog logs it: an entry for each line.
type threadDump struct {
	// event began it; its Kind is None outside a dump.
	event logline.Event
	// line is the event's.
	line string
	// inMain holds from the main thread's heading to the next thread's.
	inMain bool
	frames []string
}

// readDump reports whether the entry belongs to a watchdog's dump.
func (s *scanner) readDump(record logline.Record, event logline.Event, entry string) bool {
	if event.Kind == logline.Watchdog || event.Kind == logline.Stalled {
		s.endDump()
		s.dump = threadDump{event: logline.Event{Kind: event.Kind, Number: event.Number}, line: clip(record.Message, maxEvidenceBytes)}
		return true
	}
	d := &s.dump
	if d.event.Kind == logline.None || record.Level < logline.Error || event.Kind != logline.None ||
		record.Thread != "" && !strings.Contains(record.Thread, "Watchdog") {
		return false
	}
	const mostFrames = 200
	for raw := range strings.Lines(entry) {
		line := strings.TrimSpace(logs.ParseRaw(raw).Message)
		if thread, ok := strings.CutPrefix(line, "Current Thread: "); ok {
			d.inMain = len(d.frames) == 0 && (thread == "Server thread" || strings.HasPrefix(thread, "Region Scheduler") || strings.HasPrefix(thread, "Folia Region"))
		} else if d.inMain && strings.HasSuffix(line, ")") && len(d.frames) < mostFrames {
			d.frames = append(d.frames, clip(line, maxLineBytes))
		}
	}
	// The terminal's form names no thread, so there an error with a trace is taken for another's.
	return record.Thread != "" || !strings.Contains(entry, "\n\tat ")
}

func (s *scanner) endDump() {
	d := s.dump
	if s.dump = (threadDump{}); d.event.Kind == logline.None {
		return
	}
	f := Finding{Kind: Watchdog, Severity: Fatal, Evidence: d.line, vague: len(d.frames) == 0}
	f.Culprit, f.Jar = identify(suspect(d.frames, s.installed), s.installed)
	m := match{values: map[string]string{}}
	if len(d.frames) > 0 {
		m.setCulprit(f.Culprit)
	}
	m.setStall(d.frames)
	f.Cause, f.Next = m.fill(watchdogCause), m.fill(watchdogNext)
	if d.event.Kind == logline.Stalled {
		f.Kind, f.Severity, f.vague = Lag, Warning, false
		f.subject = "stall in " + f.Culprit
		f.Cause = m.fill(fmt.Sprintf("The server did not respond for %d s, says the watchdog{activity}{blame}.", d.event.Number))
		f.Next = m.fill("{advice|" + lagNext + "}")
	}
	s.found.add(f)
}

// setStall fills in what a stalled thread was doing, and what helps.
func (m match) setStall(frames []string) {
	if doing, whatHelps := activity(frames); doing != "" {
		m.values["activity"], m.values["advice"] = ". It was "+doing, whatHelps
	}
	if who := m.values["who"]; who != "" {
		m.values["advice"] = strings.TrimSpace("Update " + who + ", or set it aside with plugin_toggle. " + m.values["advice"])
	}
}
