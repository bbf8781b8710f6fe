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
	dimension    = regexp.MustCompile(`(?m)^\s*Level dimension: (\w+:[\w./-]+)`)
	heapLimit    = regexp.MustCompile(`(?m)^\s*Memory: .* up to \d+ bytes \((\d+ Mi?B)\)`)
	yamlPosition = regexp.MustCompile(`(?m)^\s*in '[^']*', (line \d+, column \d+)`)
)

const (
	// maxLineBytes is more than any rule reads of a line.
	maxLineBytes = 2000
)

func newIncident(text string, logged bool, installed plugins.List) *incident {
	text = colourCode.ReplaceAllString(console.Clean(strings.TrimPrefix(strings.TrimPrefix(text, "\n"), "\ufeff")), "")
	in := &incident{logged: logged, facts: findFacts(text), installed: installed}
	inReport := false
	for raw := range strings.Lines(text) {
		line := strings.TrimSpace(logs.ParseRaw(raw).Message)
		if line == "-- System Details --" || line == "-- Thread Dump --" {
			break // What follows lists every mod and thread, which would all look guilty.
		}
		if inReport = inReport || strings.HasPrefix(line, "---- Minecraft "); !inReport && strings.HasPrefix(line, "Description: ") {
			continue // Plugins describe themselves in the same words as a crash report does a crash.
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
	for i, line := range in.lines {
		if strings.HasPrefix(line, "at ") {
			e.addFrame(line)
			continue
		}
		if scene, ok := firstMatch(book.scenes, line, i == 0); ok {
			if who := scene.values["who"]; who != "" && e.scene.values["who"] != "" && who != e.scene.values["who"] {
				found, e = append(found, in.conclude(e)...), episode{}
			}
			e.setScene(scene)
		}
		if cause, ok := firstMatch(book.causes, line, i == 0); ok {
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
	var found []Finding
	for _, cause := range e.realCauses(failed) {
		found = append(found, in.explain(e, cause))
	}
	if len(found) > 0 || !failed || e.scene.kind == "" && unreachable.MatchString(e.root) {
		return found
	}
	return []Finding{in.describeScene(e)}
}

// unreachable is what update checks and metrics throw on a server that is otherwise well.
var unreachable = regexp.MustCompile(`^(?:java\.net\.|javax\.net\.ssl\.|java\.io\.FileNotFoundException: http|java\.io\.IOException: Server returned HTTP)`)

func (e episode) realCauses(failed bool) []match {
	var plain, details []match
	for _, cause := range e.causes {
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
		plain = []match{innermost(details)}
	}
	// Where it happened is the heart of a ticking crash, whatever was thrown there.
	if e.isTicking() || e.scene.kind == Dump {
		return slices.DeleteFunc(plain, func(m match) bool { return m.kind != OutOfMemory })
	}
	return plain
}

func (e episode) isTicking() bool {
	return e.scene.kind == TickingEntity || e.scene.kind == TickingBlock
}

// explain gives a cause the weight of its scene.
func (in *incident) explain(e episode, cause match) Finding {
	f := in.describe(e, cause)
	switch {
	case e.scene.kind == "" && cause.detail:
		f.Severity, f.vague = Warning, true
	case e.scene.kind == "":
	case cause.detail:
		f.Severity = e.scene.severity
		e.scene.values["who"] = f.Culprit
		if rest, ok := strings.CutPrefix(f.Cause, f.Culprit+" "); ok && e.scene.kind != Crash {
			f.Cause = "It " + rest
		}
		f.Cause = e.scene.fill(e.scene.cause) + " " + f.Cause
	default:
		f.Severity = max(f.Severity, e.scene.severity)
	}
	return f
}

// describeScene says where a failure happened, when no rule knows why.
func (in *incident) describeScene(e episode) Finding {
	scene := e.scene
	if scene.kind == "" {
		scene = match{rule: rule{kind: Exception, cause: "An error was logged{blame}.", next: readTrace}, line: in.lines[0], values: map[string]string{}}
	}
	f := in.describe(e, scene)
	f.Evidence = clip(cmp.Or(e.root, scene.line), maxEvidenceBytes)
	f.vague = scene.kind != Dump && scene.kind != Watchdog && in.facts["thing"] == "" && scene.values["at"] == ""
	if scene.kind != Crash && e.scene.kind != "" {
		return f
	}
	switch {
	case f.Culprit != "":
		f.Next = "Update " + f.Culprit + ", or set it aside with plugin_toggle and restart. The trace does not prove it at fault."
	case containsAny(strings.Join(slices.Concat(e.traces...), "\n"), chunkReading):
		f.Kind, f.vague, f.Next = DamagedWorld, false, damagedChunkNext
		f.Cause += " It was reading a chunk, which is probably corrupt."
	}
	if slices.Contains(in.lines, "Thread: Render thread") {
		f.Cause += " This report is from a game client, not from a server."
	}
	return f
}

// chunkReading marks the frames that turn a saved chunk into a loaded one.
var chunkReading = []string{"ChunkRegionLoader.", "ChunkSerializer.", "SerializableChunkData.", "RegionFile.", "RegionFileStorage.", "AnvilChunkLoader."}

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
	f := Finding{Kind: m.kind, Severity: m.severity, subject: cmp.Or(m.values["what"], m.subject), Evidence: clip(m.line, maxEvidenceBytes)}
	for name, value := range in.facts {
		m.values[name] = cmp.Or(m.values[name], value)
	}
	if !m.blameless {
		f.Culprit, f.Jar = identify(in.culprit(e, m), in.installed)
	}
	if m.setCulprit(f.Culprit); len(e.traces) == 0 {
		m.values["blame"] = ""
	} else if m.kind == Watchdog {
		m.setStall(e.traces[0])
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
