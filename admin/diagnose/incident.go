package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// incident is one entry of the log, or one crash report.
type incident struct {
	// lines have no headers, colours or indentation.
	lines []string
	// logged tells that the server itself called it an error.
	logged bool
	// facts are values for the rules' sentences that stand elsewhere in the text.
	facts     map[string]string
	installed plugins.List
}

var (
	colourCode   = regexp.MustCompile(`§.`)
	pluginTag    = regexp.MustCompile(`^\[([\w.-]+)\] `)
	tickedThing  = regexp.MustCompile(`(?m)^\s*(?:Entity Type: |Name: |Block: Block\{)(([a-z0-9_.-]+):[\w./-]+)`)
	tickedPlace  = regexp.MustCompile(`(?m)^\s*(?:Entity's )?Block location: World: \((-?\d+),(-?\d+),(-?\d+)\)`)
	dimension    = regexp.MustCompile(`(?m)^\s*Level dimension: ([\w:./-]+)`)
	heapLimit    = regexp.MustCompile(`(?m)^\s*Memory: .* up to \d+ bytes \((\d+ Mi?B)\)`)
	yamlPosition = regexp.MustCompile(`(?m)^\s*in '[^']*', (line \d+, column \d+)`)
)

const (
	// maxLineBytes is more than any rule reads of a line.
	maxLineBytes = 2000
)

func newIncident(text string, logged bool, installed plugins.List) *incident {
	text = colourCode.ReplaceAllString(console.Clean(text), "")
	in := &incident{logged: logged, facts: findFacts(text), installed: installed}
	for raw := range strings.Lines(text) {
		line := strings.TrimSpace(logs.ParseRaw(raw).Message)
		if line == "-- System Details --" || line == "-- Thread Dump --" {
			break // What follows lists every mod and thread, which would all look guilty.
		}
		line = clip(strings.TrimPrefix(line, "- "), maxLineBytes)
		if last := len(in.lines) - 1; last >= 0 && strings.HasPrefix(line, "Currently, ") {
			in.lines[last] += " " + line // Forge breaks its sentence on a dependency there.
		} else if line != "" {
			in.lines = append(in.lines, line)
		}
	}
	return in
}

func findFacts(text string) map[string]string {
	facts := map[string]string{}
	if _, section, ok := strings.Cut(text, " being ticked --"); ok || strings.Contains(text, " being updated --") {
		section = cmp.Or(section, text)
		if thing := tickedThing.FindStringSubmatch(section); thing != nil {
			facts["thing"], facts["namespace"] = thing[1], thing[2]
		}
		if place := tickedPlace.FindStringSubmatch(section); place != nil {
			facts["place"] = " at " + strings.Join(place[1:], ", ")
			if world := dimension.FindStringSubmatch(section); world != nil {
				facts["place"] += " in " + world[1]
			}
		}
	}
	if strings.Contains(text, "Memory: ") {
		if heap := heapLimit.FindStringSubmatch(text); heap != nil {
			facts["heap"] = ", with a heap limit of " + heap[1]
		}
	}
	if strings.Contains(text, ", column ") {
		if position := yamlPosition.FindStringSubmatch(text); position != nil {
			facts["position"] = " at " + position[1]
		}
	}
	if strings.Contains(text, "initializeGlobalConfiguration") {
		facts["file"] = "config/paper-global.yml"
	}
	return facts
}

// episode is a part of an incident that concerns one culprit.
type episode struct {
	// scene has no rule if no line said what the server was doing.
	scene  match
	causes []match
	// traces holds the frames of each exception, outermost first.
	traces [][]string
	// root is the innermost exception.
	root string
}

// findings splits the incident wherever it turns to another culprit, as a loader's list of failures does.
func (in *incident) findings() []Finding {
	book := rulebook()
	var found []Finding
	var e episode
	for _, line := range in.lines {
		if strings.HasPrefix(line, "at ") {
			e.addFrame(line)
			continue
		}
		if scene, ok := firstMatch(book.scenes, line); ok {
			if who := scene.values["who"]; who != "" && e.scene.values["who"] != "" && who != e.scene.values["who"] {
				found, e = append(found, in.conclude(e)...), episode{}
			}
			e.setScene(scene)
		}
		if cause, ok := firstMatch(book.causes, line); ok {
			e.causes = append(e.causes, cause)
		}
		if exception := exceptionLine.FindStringSubmatch(line); exception != nil {
			e.root, e.traces = exception[1], append(e.traces, nil)
		} else if cause, ok := strings.CutPrefix(line, "Caused by: "); ok {
			e.root, e.traces = cause, append(e.traces, nil)
		}
	}
	return append(found, in.conclude(e)...)
}

func (e *episode) addFrame(line string) {
	if len(e.traces) == 0 {
		e.traces = append(e.traces, nil)
	}
	e.traces[len(e.traces)-1] = append(e.traces[len(e.traces)-1], line)
}

// setScene lets a precise scene replace a bare crash, which it then accounts for.
func (e *episode) setScene(scene match) {
	if e.scene.kind == "" || e.scene.kind == Crash && (scene.kind != Crash || scene.values["doing"] != "") {
		if scene.kind != Dump {
			scene.severity = max(scene.severity, e.scene.severity)
		}
		e.scene = scene
	}
}

// conclude gives the findings of an episode: its causes, or else its scene.
func (in *incident) conclude(e episode) []Finding {
	failed := e.scene.kind != "" || in.logged && len(e.traces) > 0
	causes := slices.DeleteFunc(e.causes, func(m match) bool { return m.detail && !failed })
	if plain := slices.DeleteFunc(slices.Clone(causes), func(m match) bool { return m.detail }); len(plain) > 0 {
		causes = plain
	} else if len(causes) > 0 {
		causes = []match{innermost(causes)}
	}
	// Where it happened is the heart of a ticking crash, whatever was thrown there.
	ticking := e.scene.kind == TickingEntity || e.scene.kind == TickingBlock
	if ticking && !slices.ContainsFunc(causes, func(m match) bool { return m.blameless }) || e.scene.kind == Dump {
		causes = nil
	}
	var found []Finding
	for _, cause := range causes {
		f := in.describe(e, cause)
		if e.scene.kind != "" && (cause.detail || e.scene.severity > f.Severity) {
			f.Severity = e.scene.severity
		} else if cause.detail {
			f.Severity = Warning
		}
		found = append(found, f)
	}
	if len(found) > 0 || !failed {
		return found
	}
	scene := e.scene
	if scene.kind == "" {
		scene = match{rule: rule{kind: Exception, cause: "An error was logged, in {who|the server's own code}.", next: readTrace}, line: in.lines[0], values: map[string]string{}}
	}
	f := in.describe(e, scene)
	f.Evidence = clip(cmp.Or(e.root, scene.line), maxEvidenceBytes)
	f.vague = !ticking && scene.kind != Dump && scene.kind != Watchdog || ticking && in.facts["thing"] == "" && scene.values["at"] == ""
	if f.Culprit != "" && (scene.kind == Crash || e.scene.kind == "") {
		f.Next = "Update " + f.Culprit + ", or set it aside with plugin_toggle and restart. The stack trace points to it, but does not prove it at fault."
	}
	return []Finding{f}
}

const maxEvidenceBytes = 300

// innermost prefers the deepest cause, but one that names its culprit over one that does not.
func innermost(causes []match) match {
	for _, cause := range slices.Backward(causes) {
		if cause.values["who"] != "" || cause.kind == ClientOnly {
			return cause
		}
	}
	return causes[len(causes)-1]
}

func (in *incident) describe(e episode, m match) Finding {
	f := Finding{Kind: m.kind, Severity: m.severity, subject: m.values["what"], Evidence: clip(m.line, maxEvidenceBytes)}
	for name, value := range in.facts {
		m.values[name] = cmp.Or(m.values[name], value)
	}
	if !m.blameless {
		f.Culprit, f.Jar = identify(in.culprit(e, m), in.installed)
	}
	if m.values["who"] = f.Culprit; f.Culprit != "" {
		m.values["orOlderBuild"] = ", or use an older build of " + f.Culprit
	}
	if m.kind == Watchdog && len(e.traces) > 0 {
		m.values["activity"], m.values["advice"] = activity(e.traces[0])
	}
	f.Cause, f.Next = m.fill(m.cause), m.fill(m.next)
	return f
}

// culprit trusts what the server says over what a stack trace suggests.
func (in *incident) culprit(e episode, m match) string {
	if who := cmp.Or(m.values["who"], e.scene.values["who"]); who != "" || m.kind == Dump {
		return who
	}
	if class := strings.ReplaceAll(m.values["class"], "/", "."); !isPlatform(class) && e.scene.severity != Fatal {
		return ownerOf(class, "", in.installed)
	}
	for _, trace := range slices.Backward(e.traces) {
		if who := suspect(trace, in.installed); who != "" {
			return who
		}
	}
	if namespace := in.facts["namespace"]; namespace != "" && namespace != "minecraft" {
		return namespace
	}
	if tag := pluginTag.FindStringSubmatch(in.lines[0]); tag != nil && !strings.Contains(tag[1], "PluginLoadingStrategy") {
		return tag[1]
	}
	return ""
}

// identify turns a file, an id, or a mixin configuration into the plugin's own name and jar.
func identify(who string, installed plugins.List) (name, jar string) {
	found := installed.Find(who)
	if p, ok := installed.Holding(who); len(found) == 0 && ok && strings.HasSuffix(who, ".json") {
		found = plugins.List{p}
	}
	if len(found) == 0 {
		return clip(who, 100), ""
	}
	if len(found) == 1 {
		jar = found[0].File
	}
	return clip(strings.Join(strings.Fields(found[0].Name), " "), 100), jar
}
