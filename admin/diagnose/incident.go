package diagnose

import (
	"cmp"
	"regexp"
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
	colourCode   = regexp.MustCompile(`§.|\x{fffd}[0-9a-fk-or]`) // In a log from Windows, § is not UTF-8.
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
