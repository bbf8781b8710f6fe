package diagnose

import (
	"path"
	"strings"

	"github.com/mcsteward/mcsteward/internal/lazy"
)

var (
	placeHeading = &lazy.Regexp{Pattern: `(?m)^\s*-- (?:Entity|Player|Block entity|Tile entity|Block) being \w[\w ]* --`}
	placeThing   = &lazy.Regexp{Pattern: `(?m)^\s*(?:Entity Type: |Name: |Block(?: type)?: Block\{)(([a-z0-9_.-]+):[\w./-]+)`}
	// Up to 1.10, names have no namespace.
	oldThing  = &lazy.Regexp{Pattern: `(?m)^\s*(?:Entity Type|Name): ([\w.]+) (?:\(|// )`}
	placeAt   = &lazy.Regexp{Pattern: `(?m)^\s*(?:Entity's )?Block location: World: \((-?\d+), ?(-?\d+), ?(-?\d+)\)`}
	dimension = &lazy.Regexp{Pattern: `(?m)^\s*Level dimension: (\w+:[\w./-]+)`}
)

// textFacts are values for the rules' sentences that stand on other lines than the rule's own.
// A pattern runs only on a text that has its mark. The first to fit sets the value.
var textFacts = []struct {
	name, mark string
	pattern    *lazy.Regexp
	value      string
}{
	{"heap", "Memory: ", &lazy.Regexp{Pattern: `(?m)^\s*Memory: .* up to \d+ bytes \((\d+ Mi?B)\)`}, ", with a heap limit of $1"},
	{"position", " column ", &lazy.Regexp{Pattern: `(?m)(?:^\s*in '[^']*',|Exception: .* at) (line \d+,? column \d+)`}, " at $1"},
	{"file", "initializeGlobalConfiguration", &lazy.Regexp{Pattern: `initializeGlobalConfiguration`}, "config/paper-global.yml"},
	{"file", "initializeWorldDefaultsConfiguration", &lazy.Regexp{Pattern: `initializeWorldDefaultsConfiguration`}, "config/paper-world-defaults.yml"},
	{"file", "configuration file", &lazy.Regexp{Pattern: `Exception: Failed to load configuration file: ([\w./\\-]+)`}, "$1"},
	{"setting", ".configurate.serialize.", &lazy.Regexp{Pattern: `\.configurate\.serialize\.\w+: \[([\w, -]+)\]`}, " at the keys $1"},
	{"generating", "Exception", &lazy.Regexp{Pattern: `(?m): (?:Feature placement|Exception generating new chunk)$`}, " The error arose while generating new land, which mods and data packs shape."},
	{"file", "config", &lazy.Regexp{Pattern: `(?m)(?:Exception|Error): .*?\b(config[/\\][\w./\\-]+\.(?:json5?|toml|ya?ml|conf|cfg|properties))\b`}, "$1"},
	{"network", "tunnel through proxy", &lazy.Regexp{Pattern: `Proxy returns "HTTP/\S+ 407`}, ": the proxy wants a password, which Java cannot send, so it must admit this machine without one"},
	{"network", "tunnel through proxy", &lazy.Regexp{Pattern: `Proxy returns "HTTP/\S+ (\d+)`}, ": the proxy answered HTTP $1"},
	{"network", "UnknownHostException", &lazy.Regexp{Pattern: `UnknownHostException: ([\w.-]+)`}, ": the name $1 could not be resolved"},
	{"network", "javax.net.ssl.", &lazy.Regexp{Pattern: `javax\.net\.ssl\.SSL`}, ": the secure connection failed, as it does with an old Java or a proxy that inspects traffic"},
	{"network", "java.net.", &lazy.Regexp{Pattern: `java\.net\.(?:Connect|SocketTimeout|NoRouteToHost|Socket)Exception: ([\w ]{1,40})`}, ": $1"},
	{"network", "HTTP response code", &lazy.Regexp{Pattern: `HTTP response code: (\d+)`}, ": the answer was HTTP $1"},
	{"network", "AccessDeniedException", &lazy.Regexp{Pattern: `AccessDeniedException`}, ": it may not write in the server folder"},
	{"nativeFrame", "Problematic frame", &lazy.Regexp{Pattern: `Problematic frame:\s*# [A-Za-z] +\[([\w.-]+)`}, " ($1)"},
	{"dumpFile", "hs_err_pid", &lazy.Regexp{Pattern: `hs_err_pid\d+\.log`}, "$0"},
	{"rival", "merged by ", &lazy.Regexp{Pattern: `(?:merged|previously written) by ([\w.$]+\w)`}, "$1"},
}

func findFacts(text string) map[string]string {
	facts := map[string]string{}
	for _, fact := range textFacts {
		if facts[fact.name] != "" || !strings.Contains(text, fact.mark) {
			continue
		}
		if at := fact.pattern.FindStringSubmatchIndex(text); at != nil {
			facts[fact.name] = clip(string(fact.pattern.ExpandString(nil, fact.value, text, at)), 160)
		}
	}
	if file := facts["file"]; file != "" {
		facts["file"] = path.Clean(strings.ReplaceAll(file, `\`, "/"))
	}
	if strings.Contains(text, " being ") {
		facts["place"], facts["namespace"] = findPlace(text)
	}
	return facts
}

// findPlace reads the entity or block that a crash report has a section on, and the namespace of its id.
func findPlace(text string) (place, namespace string) {
	heading := placeHeading.FindStringIndex(text)
	if heading == nil {
		return "", ""
	}
	section := text[heading[1]:]
	thing, at := placeThing.FindStringSubmatch(section), placeAt.FindStringSubmatch(section)
	switch {
	case thing != nil:
		place, namespace = thing[1], strings.Clone(thing[2])
	case at != nil:
		place = "something"
		if old := oldThing.FindStringSubmatch(section); old != nil {
			place = old[1]
		}
	}
	if at != nil {
		place += " at " + strings.Join(at[1:], ", ")
		if world := dimension.FindStringSubmatch(section); world != nil {
			place += " in " + world[1]
		}
	}
	return clip(place, 200), namespace
}
