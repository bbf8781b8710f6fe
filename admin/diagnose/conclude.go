package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/mcsteward/mcsteward/internal/lazy"
)

// conclude gives the findings of a failure: its causes, or else its situation.
func (x *excerpt) conclude(f failure) []Finding {
	hasFrames := slices.ContainsFunc(f.traces, func(trace []string) bool { return len(trace) > 0 })
	failed := f.situation.kind != "" || hasFrames || f.root != ""
	if f.situation.kind == "" && f.isLostConnection() {
		failed = false
	}
	causes := f.realCauses(failed)
	isUnknown := len(causes) == 0
	if isUnknown && failed {
		causes = f.traceCause()
	}
	if len(causes) == 1 && x.phaseSaysMore(f, causes[0]) {
		causes = nil
	}
	var found []Finding
	switch {
	case f.situation.kind == Dump:
		causes = nil
	case f.isTicking():
		return x.describeTicking(f, causes)
	case f.situation.kind == SaveFailed && len(causes) > 0:
		f.situation.blame = nobody
		found = append(found, x.describeSituation(f))
		f.situation = match{rule: rule{kind: SaveFailed, severity: Broken}, values: map[string]string{}}
	}
	for _, cause := range causes {
		found = append(found, x.explain(f, cause))
	}
	if len(found) == 0 && !failed && f.root == "" {
		return x.describeComplaint()
	}
	if len(found) == 0 && failed {
		found = []Finding{x.describeSituation(f)}
	}
	// The game warns of many exceptions that it recovers from.
	if isUnknown && len(found) == 1 && found[0].onlyLogged && x.origin == loggedWarning && found[0].Culprit == "" {
		return nil
	}
	return found
}

// describeComplaint reports an error that a plugin logged in words of its own, with no exception.
func (x *excerpt) describeComplaint() []Finding {
	if x.origin != loggedError || len(x.lines) == 0 {
		return nil
	}
	name, jar := identify(x.loggingPlugin(), x.installed)
	if name == "" || jar == "" && len(x.installed) > 0 || !strings.ContainsFunc(pluginTag.ReplaceAllString(x.lines[0], ""), unicode.IsLetter) {
		return nil
	}
	return []Finding{{
		Kind: LoggedError, Culprit: name, Jar: jar, Cause: name + " logged an error.", Evidence: x.lines[0], vague: true, onlyLogged: true,
		Next: steps{readLog(regexp.QuoteMeta(name), "and correct what its lines name"), when("otherwise", update(name, ""))},
	}}
}

var unreachable = regexp.MustCompile(`^(?:java\.net\.(?:[^B]|Bad)|javax\.net\.ssl\.|java\.io\.FileNotFoundException: http|` +
	`java\.io\.IOException: (?:Server returned HTTP|Connection reset|Broken pipe)|io\.netty\.channel\.|io\.netty\..*'clientbound/minecraft:disconnect')`)

// isLostConnection tells the errors of a server that is otherwise well: an update
// check got no answer, or a client, a port scanner or the terminal went away.
func (f failure) isLostConnection() bool {
	if slices.ContainsFunc(f.causes, func(m match) bool { return m.kind == Database || m.kind == Download || m.kind == Port }) {
		return false
	}
	return unreachable.MatchString(f.root) || strings.HasPrefix(f.root, "java.io.IOException") && f.hasFrame("jline.")
}

func (f failure) hasFrame(marks ...string) bool {
	return slices.ContainsFunc(slices.Concat(f.traces...), func(frame string) bool { return containsAny(frame, marks) })
}

// realCauses returns the causes that stand by themselves or, failing those, the detail that explains the failure.
func (f failure) realCauses(failed bool) []match {
	var plain, details []match
	for _, cause := range f.causes {
		switch {
		case cause.kind == MissingContent && slices.Contains([]string{"minecraft", "forge"}, cause.values["who"]):
			// Forge says so of itself when it first opens a world.
		case cause.detail:
			details = append(details, cause)
		default:
			plain = append(plain, cause)
		}
	}
	if len(plain) == 0 && len(details) > 0 && failed {
		return []match{bestDetail(details)}
	}
	return plain
}

// bestDetail prefers the deepest cause, unless an outer one says more. A missing class, for
// example, is only the sign of a client-only mod, a wrong Java or a mixin that names its mod.
func bestDetail(details []match) match {
	rank := func(m match) int {
		switch {
		case m.kind == WrongJava && m.values["java"] != "":
			return 4
		case m.kind == WrongJava:
			return 3
		case m.values["who"] != "":
			return 2
		case m.kind == ClientOnly:
			return 1
		case m.vague:
			return -1
		}
		return 0
	}
	deepestFirst := slices.Clone(details)
	slices.Reverse(deepestFirst)
	best := slices.MaxFunc(deepestFirst, func(a, b match) int { return rank(a) - rank(b) })
	// A mixin that fails for want of a client's class belongs to a client-only mod.
	if i := slices.IndexFunc(details, func(m match) bool { return m.kind == ClientOnly }); i >= 0 && best.kind == Mixin {
		details[i].values["who"] = best.values["who"]
		return details[i]
	}
	return best
}

func (f failure) isTicking() bool {
	return f.situation.kind == TickingEntity || f.situation.kind == TickingBlock
}

// describeTicking keeps the entity or block in front, since the server crashes whenever it is loaded.
// A cause on the host comes first, though: the entity only happened to meet it.
func (x *excerpt) describeTicking(f failure, causes []match) (found []Finding) {
	for _, cause := range causes {
		if cause.blame == nobody {
			found = append(found, x.explain(f, cause))
		}
	}
	if len(found) > 0 {
		return found
	}
	if len(causes) == 0 {
		return []Finding{x.describeSituation(f)}
	}
	cause := causes[0]
	f.situation.values["who"] = cause.values["who"]
	ticking := x.describeSituation(f)
	cause.values["blame"] = ""
	ticking.Cause += " " + x.describe(f, cause).Cause
	return []Finding{ticking}
}

// explain gives a cause the severity of its situation, and for a detail its sentence too.
func (x *excerpt) explain(f failure, cause match) Finding {
	found := x.describe(f, cause)
	situation := f.situation
	switch {
	case situation.kind == "" && cause.detail:
		found.Severity, found.vague, found.onlyLogged = Warning, true, true
	case situation.kind == "":
	case cause.detail:
		found.Severity = situation.severity
		if situation.cause != "" && !f.isTicking() {
			found.Cause = x.withSituation(situation, found, cause.blame)
		}
	default:
		found.Severity = max(found.Severity, situation.severity)
	}
	if found.Suspected && found.Severity > Warning && situation.values["who"] == "" {
		found.Cause += x.otherSuspects(f, found.Culprit)
	}
	found.Cause = strings.ReplaceAll(found.Cause, ". a plugin or mod", ". A plugin or mod")
	return found
}

// withSituation joins the sentence of a situation to that of the finding that explains it.
func (x *excerpt) withSituation(situation match, found Finding, blamed blame) string {
	named, _ := identify(situation.values["who"], x.installed)
	sentence, isCulprit := found.Cause, named != "" && found.Culprit != "" && resembles(named, found.Culprit)
	if named != "" && !isCulprit && blamed != nobody {
		return sentence + " The error surfaced in " + named + ", which may not be at fault."
	}
	if rest, ok := strings.CutPrefix(sentence, found.Culprit+" "); ok && isCulprit {
		sentence, named = "It "+rest, found.Culprit
	}
	situation.values["who"] = named
	return situation.fill(situation.cause) + " " + sentence
}

// describeSituation says where a failure happened, when no rule knows why.
func (x *excerpt) describeSituation(f failure) Finding {
	situation := f.situation
	if situation.kind == "" {
		situation = match{rule: rule{kind: Exception, cause: "{error|An error} was logged{blame}.", next: readTrace}, line: x.lines[0], values: map[string]string{}}
	}
	situation.values = cloneWithError(situation.values, f.root)
	found := x.describe(f, situation)
	found.Evidence = clip(cmp.Or(f.quote(), situation.line), maxEvidenceBytes)
	found.vague = !slices.Contains([]Kind{Dump, Watchdog, SaveFailed}, situation.kind) && found.Place == "" && situation.values["at"] == ""
	found.onlyLogged = f.situation.kind == ""
	if callee := x.callee(f); situation.values["who"] != "" && f.situation.values["who"] != "" && callee != "" {
		name, _ := identify(callee, x.installed)
		found.Cause += " The error arose in " + name + ", which it called, so either may be at fault."
	} else if found.Severity > Warning && situation.blame != nobody {
		found.Cause += x.otherSuspects(f, found.Culprit)
	}
	isBare := situation.kind == Crash || found.onlyLogged
	switch {
	case !isBare:
	case found.Culprit != "":
		found.Next = steps{update(found.Culprit, ""), or(disable(found.Culprit))}
	case f.root != "":
		found.Next = unexplainedSteps
	}
	if situation.blame != nobody && situation.kind != Watchdog && !f.addPhase(&found, isBare) && situation.kind == Crash && found.Culprit == "" && f.root != "" {
		found.Cause += " This is not a failure that mcsteward knows."
	}
	found.isAftermath = situation.kind == Crash && len(f.traces) == 0
	if slices.Contains(x.lines, "Thread: Render thread") {
		found.Cause += " This report is from a game client, not from a server."
	}
	return found
}

var exceptionName = &lazy.Regexp{Pattern: `^(?:[a-z][\w$]*\.)+([\w$]{1,80})`}

// cloneWithError adds the values that name the root exception, if there is one.
func cloneWithError(values map[string]string, root string) map[string]string {
	clone := map[string]string{}
	if name := exceptionName.FindStringSubmatch(root); name != nil {
		clone["error"], clone["withError"] = name[1], " with "+name[1]
	}
	for name, value := range values {
		clone[name] = value
	}
	return clone
}

// maxEvidenceBytes leaves the cutting to the caller, since a secret that is cut in two cannot be masked.
const maxEvidenceBytes = maxLineBytes

// describe fills in a rule's sentence and steps.
func (x *excerpt) describe(f failure, m match) Finding {
	found := Finding{
		Kind: m.kind, Severity: m.severity, Place: x.facts["place"], Evidence: clip(m.line, maxEvidenceBytes),
		subject: cmp.Or(m.values["what"], m.subject), vague: m.vague, isAftermath: m.aftermath,
	}
	_, noBlameClause := m.values["blame"]
	for name, value := range x.facts {
		m.values[name] = cmp.Or(m.values[name], value)
	}
	who, basis := x.culprit(f, m)
	found.Culprit, found.Jar = identify(who, x.installed)
	found.Suspected = who != "" && basis != namedByServer
	if m.setCulprit(found.Culprit, basis); noBlameClause {
		m.values["blame"] = ""
	}
	switch library := libraryOf(m.values["missing"], x.installed); {
	case library == "" && !f.asksForOwnClass(m.values["missing"]):
	case library != "" && !isJarOf(found.Culprit, library):
		m.values["library"], m.values["ofLibrary"] = library, " in "+library
	case m.kind == MissingDependency:
		found.Kind, m.cause, m.next = BrokenJar, "{who} lacks its own class {missing}, so its jar is incomplete or was replaced or closed while the server ran, as it is once a plugin has turned itself off.", replaceJar
	}
	if rival := x.facts["rival"]; m.kind == Mixin && rival != "" {
		found.Rival = modOfMixin(rival, x.installed)
	}
	if m.kind == Watchdog {
		m.next = m.setStall(slices.Concat(f.traces[:min(len(f.traces), 1)]...), true)
	}
	found.Cause, found.Next = m.fill(m.cause), m.fillSteps(m.next)
	return found
}
