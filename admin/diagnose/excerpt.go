package diagnose

import (
	"strings"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/internal/lazy"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// excerpt is one entry of the log, or one crash report.
type excerpt struct {
	// lines have no headers, colours or indentation.
	lines  []string
	origin origin
	// facts are values for the rules' sentences that stand elsewhere in the text.
	facts     map[string]string
	installed plugins.List
}

// origin is how the text came to be written.
type origin int

const (
	// unlogged text has no header of its own: it is a crash report, or Java printed it past the logger.
	unlogged origin = iota
	loggedWarning
	loggedError
)

var (
	colourCode = &lazy.Regexp{Pattern: `§.|\x{fffd}[0-9a-fk-or]|(?m:^\?7)`} // In a log from Windows, § is not UTF-8, or has become a "?".
	pluginTag  = &lazy.Regexp{Pattern: `^\[([\w.-]+(?: [\w.-]+){0,3})\] `}
	// inlineException is a message with an exception after it on the same line.
	inlineException = &lazy.Regexp{Pattern: `^(.*?[^:\s])(:?)\s+((?:[a-z][\w$]*\.){2,}[A-Z][\w$]*(?:Exception|Error)(?:[: ].*)?)$`}
	inlineFrame     = &lazy.Regexp{Pattern: `\s+(at [\w$./@+<>-]+\([\w$. :-]*\)|Caused by: )`}
)

// maxLineBytes is more than any rule reads of a line.
const maxLineBytes = 2000

func newExcerpt(text string, from origin, installed plugins.List) *excerpt {
	text = colourCode.ReplaceAllString(console.Clean(strings.TrimPrefix(strings.TrimPrefix(text, "\n"), "\ufeff")), "")
	x := &excerpt{origin: from, facts: findFacts(text), installed: installed}
	inReport, description := false, ""
	if uncaughtInMain.MatchString(text) {
		x.addLine(`Exception in thread "main"`)
	}
	for raw := range strings.Lines(text) {
		line := strings.TrimSpace(withoutStreamTag(logs.ParseRaw(raw).Message))
		if line == "-- System Details --" || line == "-- Thread Dump --" {
			break // What follows lists every mod and thread, which would all look guilty.
		}
		// Plugins describe themselves in the same words as a crash report does a crash, but no exception follows them.
		if inReport = inReport || strings.HasPrefix(line, "---- Minecraft "); !inReport && strings.HasPrefix(line, "Description: ") {
			description = line
			continue
		}
		if description != "" && line != "" {
			if exceptionLine.MatchString(line) {
				x.addLine(description)
			}
			description = ""
		}
		x.addLine(strings.TrimPrefix(line, "- "))
	}
	x.splitFirstLine()
	return x
}

// streamTag is what loaders put before a line that was printed to standard error or output.
var streamTag = &lazy.Regexp{Pattern: `^(?:\[STD(?:ERR|OUT)\]: )?(?:\[[\w.$]+:[\w$<>]+:-?\d+\]: )?`}

// uncaughtInMain is how Forge logs the exception that ends a start. Java's words for it reach only the console.
var uncaughtInMain = &lazy.Regexp{Pattern: `^\s*(?:Exception in thread "main" )?\[[^\]]+\] \[main/INFO\][^\n]{0,30}\[java\.lang\.Thread(?:Group)?:(?:dispatchU|u)ncaughtException:`}

func withoutStreamTag(message string) string {
	if !strings.HasPrefix(message, "[") {
		return message
	}
	return message[len(streamTag.FindString(message)):]
}

func (x *excerpt) addLine(line string) {
	last := len(x.lines) - 1
	switch {
	case line == "":
	case last >= 0 && strings.HasPrefix(line, "Currently, "):
		x.lines[last] += " " + clip(line, maxLineBytes) // Forge breaks its sentence on a dependency there.
	case x.origin != loggedWarning && strings.Count(line, ".java:") > 1:
		// Some log layouts write a whole trace on one line.
		for part := range strings.Lines(inlineFrame.ReplaceAllString(line, "\n$1")) {
			x.lines = append(x.lines, clip(strings.TrimSpace(part), maxLineBytes))
		}
	default:
		x.lines = append(x.lines, clip(line, maxLineBytes))
	}
}

// splitFirstLine gives an exception that follows the message a line of its own. A player's
// words can end a message too, so something else must show that the exception is the server's.
func (x *excerpt) splitFirstLine() {
	if len(x.lines) == 0 || exceptionLine.MatchString(x.lines[0]) {
		return
	}
	parts := inlineException.FindStringSubmatch(x.lines[0])
	if parts == nil {
		return
	}
	message, colon, exception := parts[1], parts[2], parts[3]
	_, isSituation := firstMatch(allRules().situations, message, true)
	hasFrames := len(x.lines) > 1 && strings.HasPrefix(x.lines[1], "at ")
	switch {
	case isSituation:
		x.lines = append([]string{message, exception}, x.lines[1:]...)
	case hasFrames || x.origin == loggedError && colon != "" && !strings.Contains(message, ": /"):
		x.lines = append([]string{x.lines[0], exception}, x.lines[1:]...) // A rule may read the line as a whole.
	}
}

// failure is a part of an excerpt that concerns one culprit.
type failure struct {
	// situation has no rule if no line said what the server was doing.
	situation match
	causes    []match
	// traces holds the frames of each exception, outermost first.
	traces [][]string
	// root is the innermost exception.
	root string
	// exceptions are the whole chain, outermost first, and listing the further lines of the root's message.
	exceptions, listing []string
}

// findings splits the excerpt wherever it turns to another culprit, as a loader's list of failures does.
func (x *excerpt) findings() []Finding {
	rules := allRules()
	var found []Finding
	var f failure
	for i, line := range x.lines {
		if strings.HasPrefix(line, "at ") {
			f.addFrame(line)
			continue
		}
		// An exception that ends a thread is no part of a trace that was printed before it.
		if f.situation.kind == "" && len(f.causes) == 0 && strings.HasPrefix(line, `Exception in thread "main"`) {
			f = failure{}
		}
		if situation, ok := firstMatch(rules.situations, line, i == 0); ok {
			if who := situation.values["who"]; who != "" && f.situation.values["who"] != "" && who != f.situation.values["who"] {
				found, f = append(found, x.conclude(f)...), failure{}
			}
			f.setSituation(situation)
		}
		if cause, ok := firstMatch(rules.causes, line, i == 0); ok {
			f.causes = append(f.causes, cause)
		}
		if exception := exceptionLine.FindStringSubmatch(line); exception != nil {
			f.addException(exception[1])
		} else if cause, ok := strings.CutPrefix(line, "Caused by: "); ok {
			f.addException(cause)
		} else {
			f.addListed(line)
		}
	}
	return append(found, x.conclude(f)...)
}

func (f *failure) addFrame(line string) {
	if len(f.traces) == 0 {
		f.traces = append(f.traces, nil)
	}
	f.traces[len(f.traces)-1] = append(f.traces[len(f.traces)-1], line)
}

// setSituation lets a precise situation replace a bare crash, which it then accounts for.
func (f *failure) setSituation(situation match) {
	if f.situation.kind == "" || f.situation.kind == Crash && (situation.kind != Crash || situation.values["doing"] != "") {
		if situation.kind != Dump {
			situation.severity = max(situation.severity, f.situation.severity)
		}
		f.situation = situation
	}
}
