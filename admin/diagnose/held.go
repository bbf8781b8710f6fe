package diagnose

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// heldLines is a warning or an error that has no stack trace yet. Servers log what a plugin
// prints line by line, so its exception may follow under headers of its own.
type heldLines struct {
	lines  []string
	origin origin
}

// continuesHeld tells that a record is the exception of the held line, or a further line of its message.
func (s *scanner) continuesHeld(record logline.Record) bool {
	const mostLines = 30
	if len(s.held.lines) == 0 || len(s.held.lines) >= mostLines {
		return false
	}
	isException := func(line string) bool { return exceptionLine.MatchString(withoutStreamTag(line)) }
	if !slices.ContainsFunc(s.held.lines, isException) {
		return isException(record.Message)
	}
	return record.Level >= logline.Warn && record.Clock == s.last.Clock && record.Event().Kind == logline.None &&
		!isException(record.Message) && !pluginTag.MatchString(record.Message)
}

// examineHeld examines the held lines with the trace that ends them, if any.
func (s *scanner) examineHeld(trace string) {
	held := s.held
	s.held = heldLines{}
	s.examineLogged(held.lines[0], strings.Join(append(held.lines[1:], trace), "\n"), held.origin)
}
