package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/plugins"
)

// conclude gives the findings of an episode: its causes, or else its scene.
func (in *incident) conclude(e episode) []Finding {
	failed := e.scene.kind != "" || in.logged && len(e.traces) > 0
	var found []Finding
	for _, cause := range e.realCauses(failed) {
		found = append(found, in.explain(e, cause))
	}
	if len(found) > 0 || !failed || e.scene.kind == "" && e.isLostContact() {
		return found
	}
	return []Finding{in.describeScene(e)}
}

var unreachable = regexp.MustCompile(`^(?:java\.net\.|javax\.net\.ssl\.|java\.io\.FileNotFoundException: http|` +
	`java\.io\.IOException: (?:Server returned HTTP|Connection reset|Broken pipe)|io\.netty\.channel\.|io\.netty\..*'clientbound/minecraft:disconnect')`)

// isLostContact tells the errors of a server that is otherwise well: an update
// check got no answer, or a client, a port scanner or the terminal went away.
func (e episode) isLostContact() bool {
	return unreachable.MatchString(e.root) ||
		strings.HasPrefix(e.root, "java.io.IOException") && containsAny(strings.Join(slices.Concat(e.traces...), "\n"), []string{"jline."})
}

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
		f.Severity, f.vague, f.stray = Warning, true, true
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
	f.stray = e.scene.kind == ""
	if others := in.bystanders(e, f.Culprit); f.Severity == Fatal && len(others) > 0 {
		f.Cause += " Also in the trace: " + strings.Join(others, ", ") + "."
	}
	if scene.kind != Crash && !f.stray {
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

// bystanders names other plugins and mods in the traces. Where two clash, the one
// that throws is often not the one at fault.
func (in *incident) bystanders(e episode, culprit string) (names []string) {
	const most, framesRead = 3, 60
	for _, trace := range slices.Backward(e.traces) {
		for who := range suspects(trace[:min(len(trace), framesRead)], in.installed) {
			name, _ := identify(who, in.installed)
			if len(names) < most && !slices.ContainsFunc(append(names, culprit), func(known string) bool { return resembles(name, known) }) {
				names = append(names, name)
			}
		}
	}
	return names
}

// resembles tells that two names, of a mod, its jar or its packages, are likely one mod's.
func resembles(a, b string) bool {
	root := func(name string) string {
		parts := strings.Split(name, ".")
		return simplify(strings.Join(parts[:min(len(parts), 2)], ""))
	}
	return strings.Contains(simplify(a), root(b)) || strings.Contains(simplify(b), root(a))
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
	if tag := pluginTag.FindStringSubmatch(in.lines[0]); tag != nil && !containsAny(tag[1], paperLoaders) {
		return tag[1]
	}
	return ""
}

// paperLoaders are parts of Paper that tag their lines as plugins do.
var paperLoaders = []string{"PluginLoadingStrategy", "ProviderSource", "ProviderStorage", "EntrypointUtil", "PluginInitializerManager", "PluginRemapper"}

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
