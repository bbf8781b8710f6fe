package diagnose

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/lazy"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// A rule reads one line of an excerpt. Its pattern is matched from the start of
// the line, or of a message that exceptions wrap, where no player's text stands.
//
// Named groups fill the {names} in its sentences and steps. The group "who" is the culprit,
// and "what" the subject by which findings are merged. Where a rule names no culprit,
// {who} is whoever its blame allows, and {blame} is a clause that says how that was inferred.
type rule struct {
	kind     Kind
	severity Severity
	pattern  string
	cause    string
	next     []Step
	blame    blame
	// detail marks a rule that explains a failure but is no sign of one by itself.
	detail bool
	// vague marks a rule that any more exact finding replaces.
	vague bool
	// aftermath marks a rule for an error that only follows from an earlier one.
	aftermath bool
	// listed marks a rule that starts with a free name. It reads only the later lines
	// of an entry, where loaders list their failures and no player's words can be.
	listed bool
	// subject stands in for a "what" group.
	subject string
	// frames are parts of the lines of a stack trace; see traceRules.
	frames []string

	compiled *regexp.Regexp
}

// blame says where to look for a culprit if the rule's line has no "who".
type blame int

const (
	// anywhere is the situation, the message and the stack trace, in that order.
	anywhere blame = iota
	// thrower is anywhere, but for the plugin in whose own code the error arose, even if another called it.
	thrower
	// inMessage is for a failure that surfaces in whichever mod happens to run first.
	inMessage
	// nobody is for a failure that is not the fault of the code that met it.
	nobody
)

// ruleSet holds the rules by what they read.
type ruleSet struct {
	// situations say what the server was doing, and causes why that failed.
	situations, causes []rule
	// disconnects read the reason for which a player was dropped.
	disconnects []rule
	// traces are tried on a failure that no cause explains.
	traces []rule
	// complaints read the words in which a plugin says why it gives up.
	complaints []rule
}

// allRules is compiled at the first diagnosis, so that it costs nothing at start-up. The first rule that fits wins.
var allRules = sync.OnceValue(func() ruleSet {
	set := ruleSet{
		situations:  situationRules(),
		causes:      slices.Concat(javaRules(), launchRules(), pluginRules(), fabricRules(), forgeRules(), mixinRules(), clashRules(), worldRules(), settingsRules(), codeRules(), hostRules()),
		disconnects: disconnectRules(),
		traces:      slices.Concat(traceRules(), complaintRules(), exceptionRules()),
		complaints:  complaintRules(),
	}
	for _, rules := range [][]rule{set.situations, set.causes, set.disconnects, set.traces, set.complaints} {
		for i := range rules {
			rules[i].compiled = regexp.MustCompile(`^(?:` + rules[i].pattern + `)`)
		}
	}
	return set
})

// match is a rule that fitted a line.
type match struct {
	rule
	line   string
	values map[string]string
}

// firstMatch tries each rule on the line, and on each message nested in it.
func firstMatch(rules []rule, line string, isFirst bool) (match, bool) {
	messages := unwrap(line)
	for i := range rules {
		r := &rules[i]
		for _, message := range messages {
			if r.listed && isFirst || !r.compiled.MatchString(message) {
				continue
			}
			m := match{rule: *r, line: line, values: map[string]string{}}
			groups := r.compiled.FindStringSubmatch(message)
			for i, name := range r.compiled.SubexpNames() {
				if name != "" && groups[i] != "" {
					m.values[name] = clip(strings.TrimSpace(groups[i]), 160)
				}
			}
			m.setJava(message)
			return m, true
		}
	}
	return match{}, false
}

// setJava turns a class file version, from the group "major" or from Java's own wording, into {java}.
func (m match) setJava(message string) {
	if major := m.values["major"]; major != "" {
		message = "(class file version " + major
	}
	if needed := logline.JavaNeeded(message); needed > 0 {
		m.values["java"] = strconv.Itoa(needed)
	}
}

var placeholder = &lazy.Regexp{Pattern: `\{(\w+)(?:\|([^}]*))?\}`}

// fill replaces each {name}, or {name|fallback}, in a sentence.
func (m match) fill(sentence string) string {
	if !strings.Contains(sentence, "{") {
		return sentence
	}
	filled := placeholder.ReplaceAllStringFunc(sentence, func(slot string) string {
		parts := placeholder.FindStringSubmatch(slot)
		if value := m.values[parts[1]]; value != "" {
			return value
		}
		if slot == "{who}" {
			return "a plugin or mod"
		}
		return parts[2]
	})
	return strings.ReplaceAll(strings.ReplaceAll(filled, " ,", ","), "  ", " ")
}

// clip shortens text and copies it, so that a finding does not keep a block of the log alive.
func clip(text string, limit int) string { return strings.Clone(brief.Text(text, limit)) }
