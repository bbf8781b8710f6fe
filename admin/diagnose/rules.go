package diagnose

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// A rule reads one line of an incident. Its pattern is matched from the start of
// the line, or of a message that exceptions wrap, where no player's text stands.
//
// Named groups fill the {names} in its sentences. The group "who" is the culprit,
// and "what" the subject by which findings are merged. Where a rule names no
// culprit, {who} is whoever the scene or the stack trace does, and {blame} a clause that says so.
type rule struct {
	kind        Kind
	severity    Severity
	pattern     string
	cause, next string
	// detail marks a rule that explains a failure but is no sign of one by itself.
	detail bool
	// blameless marks a failure for which the code that met it is not at fault.
	blameless bool
	// listed marks a rule that starts with a free name. It reads only the later lines
	// of an entry, where loaders list their failures and no player's words can be.
	listed bool
	// subject stands in for a "what" group.
	subject string

	compiled *regexp.Regexp
}

// rulebook is compiled at the first diagnosis, so that it costs nothing at start-up.
var rulebook = sync.OnceValue(func() (book struct{ scenes, causes []rule }) {
	book.scenes = sceneRules()
	book.causes = slices.Concat(pluginRules(), fabricRules(), forgeRules(), codeRules(), worldRules(), hostRules())
	for _, rules := range [][]rule{book.scenes, book.causes} {
		for i := range rules {
			rules[i].compiled = regexp.MustCompile(`^(?:` + rules[i].pattern + `)`)
		}
	}
	return book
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
	for _, r := range rules {
		for _, message := range messages {
			groups := r.compiled.FindStringSubmatch(message)
			if groups == nil || r.listed && isFirst {
				continue
			}
			m := match{rule: r, line: line, values: map[string]string{}}
			for i, name := range r.compiled.SubexpNames() {
				if name != "" && groups[i] != "" {
					m.values[name] = clip(strings.TrimSpace(groups[i]), 160)
				}
			}
			if needed := logline.JavaNeeded(message); needed > 0 {
				m.values["java"] = strconv.Itoa(needed)
			}
			return m, true
		}
	}
	return match{}, false
}

var placeholder = regexp.MustCompile(`\{(\w+)(?:\|([^}]*))?\}`)

// fill replaces each {name}, or {name|fallback}, in a sentence.
func (m match) fill(sentence string) string {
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
	return strings.ReplaceAll(filled, " ,", ",")
}

// setCulprit fills in the values that speak of the culprit, who may be "".
func (m match) setCulprit(who string) {
	m.values["who"], m.values["blame"] = who, "; no plugin or mod is in the stack trace"
	if who != "" {
		m.values["blame"], m.values["ofWho"], m.values["orOlderBuild"] = "; the stack trace points to "+who, " of "+who, ", or use an older build of "+who
	}
}

// Next steps that many rules share.
const (
	updateOrDisable = "Update {who|it} to a build for this server, or set it aside with plugin_toggle, and restart."
	disable         = "Set {who|it} aside with plugin_toggle, and restart."
	install         = "Install {what}, or set {who|what needs it} aside with plugin_toggle, and restart."
	keepOne         = "Keep the newest jar, set the other aside with plugin_toggle, and restart."
	readTrace       = "Read the stack trace with server_logs (level error). If a plugin or mod was just added or updated, set it aside with plugin_toggle."
)

// sceneRules say what the server was doing when it failed, and for whom. Their
// own sentences stand only if no other rule explains the lines that follow.
func sceneRules() []rule {
	const threw = "{who} threw an exception "
	const crashed = "The server crashed ({doing|unexpected exception}){blame}."
	return []rule{
		{kind: LoadFailed, severity: Broken, cause: "{who} could not be loaded.", next: updateOrDisable,
			pattern: "(?:Could not load(?: plugin)?|Error (?:loading plugin|preparing plugin context):?(?: [\\w.]+: Directory)?|Failed to (?:open|remap) plugin jar|Failed to run bootstrapper for) " +
				"['`]?(?:[^'`]*[/\\\\])?(?P<who>[^'`/\\\\]+\\.jar)"},
		{kind: LoadFailed, severity: Broken, cause: "{who} threw an exception while loading.", next: updateOrDisable,
			pattern: `Error initializing plugin '(?P<who>[^']+)'|.{0,200}initializing (?P<who>\S+) v\S.*\(Is it up to date\?\)`},
		{kind: EnableFailed, severity: Broken, cause: threw + "while being enabled, so it is not running.",
			next:    "Mend what the exception names, such as a setting or a plugin that it needs; otherwise update {who}, or set it aside with plugin_toggle.",
			pattern: `Error occurred (?:\(in the plugin loader\) )?while enabling (?P<who>.+?) v\S.*\(Is it up to date\?\)`},
		{kind: Exception, cause: threw + "while being disabled.", next: updateOrDisable,
			pattern: `Error occurred (?:\(in the plugin loader\) )?while disabling (?P<who>.+?) v\S`},
		{kind: Exception, cause: threw + "while handling {event}.", next: updateOrDisable,
			pattern: `Could not pass event (?P<event>\w+) to (?P<who>.+?) v\S`},
		{kind: Exception, cause: threw + "in a scheduled task.", next: updateOrDisable,
			pattern: `Task #\d+ for (?P<who>.+?) v\S.* generated an exception|Plugin (?P<who>.+?) v\S.* generated an exception while executing task`},
		{kind: Exception, cause: threw + "in a command.", next: updateOrDisable,
			pattern: `org\.bukkit\.command\.CommandException: (?:Unhandled exception|Cannot execute command) .* in plugin (?P<who>\S+) v`},
		{kind: EntryPoint, severity: Fatal, cause: "{who} threw an exception in its '{stage}' entrypoint.", next: updateOrDisable,
			pattern: `(?:Could not execute entrypoint stage|Exception while loading entries for entrypoint) '(?P<stage>\w+)'.* provided by '(?P<who>[^']+)'`},
		{kind: LoadFailed, severity: Fatal, cause: "The mod {who} failed while loading.", next: updateOrDisable,
			pattern: `Failed to (?:create mod instance|register automatic subscribers)\. ModID: (?P<who>[\w-]+)|-- (?:Mod loading issue for:|MOD) (?P<who>\S+) --|` +
				`Caught exception from (?:.* \((?P<who>[\w-]+)\)|(?P<who>[\w|-]+))$|Caught exception during event .* dispatch for modid (?P<who>\S+)|` +
				`U[LCHIJAD]*E\s+(?P<who>[\w|-]+)\{`},
		{kind: LoadFailed, severity: Fatal, listed: true, cause: "The mod {who} failed while loading.", next: updateOrDisable,
			pattern: `[^:]{1,80} \((?P<who>[\w-]+)\) (?:has failed to load correctly|has class loading errors|encountered an error|is missing a feature)`},
		{kind: TickingEntity, severity: Fatal, pattern: `(?:Description: )?Ticking (?:entity|player)$`,
			cause: "The server crashed while ticking {thing|an entity}{place}{blame}.", next: tickingNext("entity")},
		{kind: TickingBlock, severity: Fatal, pattern: `(?:Description: )?(?:Ticking block entity|Exception while (?:ticking a block|updating neighbours))$`,
			cause: "The server crashed while ticking {thing|a block}{place}{blame}.", next: tickingNext("block")},
		{kind: TickingEntity, severity: Broken, pattern: `Entity threw exception at (?P<at>\S+)`,
			cause: "An entity at {at} threw an exception and was removed{blame}.", next: "If it happens again, update the server and any plugin in the stack trace."},
		{kind: TickingBlock, severity: Broken, pattern: `(?:Block|Tile)Entity threw exception at (?P<at>\S+)`,
			cause: "A block entity at {at} threw an exception and was removed{blame}.", next: "If it happens again, update the server and any plugin in the stack trace."},
		{kind: Watchdog, severity: Fatal, pattern: `Description: Watching Server`, cause: watchdogCause, next: watchdogNext},
		{kind: Dump, pattern: `(?:Description: )?(?P<doing>Level dump|Manually triggered debug crash)$`,
			cause: "This crash report was asked for ({doing}), and shows no fault.", next: "Nothing needs doing."},
		{kind: Crash, severity: Fatal, cause: crashed, next: readTrace,
			pattern: `Description: (?P<doing>[\w ,;/'-]{1,100})|(?:Encountered an unexpected exception|Reported exception thrown!|Minecraft has crashed!)$|(?P<doing>Exception in server tick loop)$`},
		{kind: Crash, severity: Fatal, cause: "The server failed to start{blame}.", next: readTrace,
			pattern: `(?:Failed to start the minecraft server|A critical error occurred|Incompatible mod(?:s found| set)!|Unable to launch)$|` +
				`Exception in thread "(?:main|ServerMain)"|Uncaught exception in thread "main"|Error during pre-loading phase|Error: LinkageError|Fatal errors were detected`},
		{kind: DataPack, severity: Fatal, pattern: `Failed to load datapacks, can't proceed`,
			cause: "The world's data packs could not be loaded.",
			next:  "Read the errors before it with server_logs to find the pack, and update it or take it out of the world's datapacks folder. Make a backup first."},
	}
}

func tickingNext(thing string) string {
	return "Make a backup. Then update {who|the server}; if it still crashes, remove that " + thing + " (on Forge and NeoForge, " +
		"with removeErroringEntities or removeErroringBlockEntities in the server configuration for one start), or restore a backup."
}

const (
	watchdogCause = "One tick took so long that the watchdog ended the server{activity}{blame}."
	watchdogNext  = "{advice|Profile the server with spark to find the slow work.} Raising max-tick-time only hides the stall."
)

// clip shortens text and copies it, so that a finding does not keep a block of the log alive.
func clip(text string, limit int) string { return strings.Clone(brief.Text(text, limit)) }
