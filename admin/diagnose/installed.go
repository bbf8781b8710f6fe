package diagnose

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/plugins/versions"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/internal/affix"
	"github.com/mcsteward/mcsteward/wrapper"
)

// jarProblems turns what the jars themselves show into findings, unless the log has said the same.
func jarProblems(installed plugins.List, logged []Finding, state wrapper.State) []Finding {
	var found findings
	for _, p := range installed {
		if !p.Enabled {
			continue
		}
		for _, problem := range p.Problems {
			f := Finding{Kind: BrokenJar, Severity: Broken}
			f.Culprit, f.Jar = identify(p.File, installed)
			f.Cause = "The jar of " + f.Culprit + " shows that " + clip(strings.Join(strings.Fields(problem.Text), " "), 400) + "."
			m := match{rule: rule{next: replaceJar}, values: map[string]string{"who": f.Culprit, "what": clip(problem.Needs, 100)}}
			switch problem.Kind {
			case plugins.InstalledTwice:
				f.Kind, f.Jar, m.next = Duplicate, "", keepNewest
			case plugins.UnmetNeed:
				f.Kind, f.subject, m.next = MissingDependency, m.values["what"], installOrDisable
			case plugins.WrongVersion:
				f.Kind, f.subject, m.next = WrongDependency, m.values["what"], steps{update("{what}", ""), or(update("{who|}", "")), or(disable("{who|}"))}
			case plugins.Conflict:
				f.Kind, m.next = Incompatible, updateBoth
			case plugins.WrongRelease:
				f.Kind, m.next = WrongRelease, updateOrDisable
			case plugins.WrongLoaderVersion:
				f.Kind, m.next = WrongDependency, steps{update("the server and its loader", ""), or(disable("{who|}"))}
			case plugins.WrongJava:
				f.Kind, m.next = WrongJava, steps{byHand("run the server on that Java"), or(update("{who|}", "to a build for this server")), or(disable("{who|}"))}
			case plugins.Unreadable:
				// Loaders accept some jars that describe no mod, such as libraries.
				f.Severity, f.Cause = Warning, p.File+" cannot be read as a plugin or mod: "+clip(problem.Text, 200)+"."
			}
			if p.IsMod() && state == wrapper.Running {
				f.Severity = Warning // A mod loader that minded would not have started.
			}
			f.Next = m.fillSteps(m.next)
			isLogged := func(other Finding) bool {
				return other.blames(f.Culprit) && (other.Kind == f.Kind || f.Kind != Duplicate && f.Kind != MissingDependency && other.Severity >= Broken || f.Kind == BrokenJar)
			}
			if !slices.ContainsFunc(logged, isLogged) {
				found.add(f)
			}
		}
	}
	return found
}

// checkSteps fits the steps, which the rules wrote from the log alone, to what is in the folder.
func (d *diagnosing) checkSteps(found []Finding) []Finding {
	for i, f := range found {
		next := slices.Clone(f.Next)
		for j := range next {
			step := &next[j]
			switch {
			case step.Action == Install:
				*step = fitInstall(*step, d.installed)
			case step.Action == Disable && step.Target == olderJar:
				if jars := enabledOnly(d.installed.Find(f.Culprit)); len(jars) > 1 {
					step.Target = slices.MinFunc(jars, compareVersions).File
				}
			case (step.Action == EditFile || step.Action == ResetFile) && step.Target == "" && f.Culprit == "":
				if i := slices.IndexFunc(serverSettings, d.holdsNoText); i >= 0 {
					step.Target = serverSettings[i]
				}
			case step.Action == EditFile || step.Action == ResetFile:
				step.Target = d.locateSettings(step.Target)
			}
			step.Action = d.fitToLaunch(*step)
			step.NamesJar = namesJar(*step, d.installed)
		}
		next = slices.DeleteFunc(next, func(step Step) bool { return step.Action == ResetFile && step.Target == "" })
		if len(next) > 0 && next[0].Action == EditFile && d.holdsNoText(next[0].Target) {
			found[i].Cause += " The file is empty or full of zero bytes, as after a power cut."
			next = steps{{Action: ResetFile, Target: next[0].Target}, or(restore("that file", ""))}
		}
		found[i].Next = next
	}
	return found
}

// serverSettings are the files that the server may fail to read without naming them.
var serverSettings = []string{"bukkit.yml", "spigot.yml", "paper.yml", "purpur.yml", "config/paper-global.yml", "config/paper-world-defaults.yml", "commands.yml"}

const olderJar = "the older jar"

func enabledOnly(list plugins.List) plugins.List {
	return slices.DeleteFunc(slices.Clone(list), func(p plugins.Plugin) bool { return !p.Enabled })
}

// fitInstall does not advise installing what is already there.
func fitInstall(step Step, installed plugins.List) Step {
	switch there := installed.Find(step.Target); {
	case len(there) == 0:
	case len(enabledOnly(there)) == 0:
		step.Action, step.Target, step.Versions = Enable, slices.MaxFunc(there, compareVersions).File, ""
	default:
		step.Action, step.Detail = Update, "(it is installed, so it failed to load, is the wrong version or was added after the start)"
	}
	return step
}

// namesJar tells a step's target from the rules' descriptions, such as "the mod that the class belongs to".
func namesJar(step Step, installed plugins.List) bool {
	if step.Action == Update {
		return len(installed.Find(step.Target)) > 0
	}
	isDescription := affix.HasPrefix(step.Target, "a ", "the ") || strings.Contains(step.Target, " or ") || strings.Contains(step.Target, ",")
	return step.Action == Install && step.Target != "" && !isDescription && !plugins.IsBuiltIn(strings.ToLower(step.Target))
}

func compareVersions(a, b plugins.Plugin) int { return versions.CompareNumbers(a.Version, b.Version) }

// locateSettings returns the path of a settings file that Forge gives by its name alone.
func (d *diagnosing) locateSettings(name string) string {
	if _, err := d.Dir.Stat(name); name == "" || err == nil {
		return name
	}
	places := []string{"config"}
	if found, err := worlds.Find(d.Dir); err == nil {
		places = []string{path.Join(found[0].Name, "serverconfig"), "config"}
	}
	for _, place := range places {
		if _, err := d.Dir.Stat(path.Join(place, name)); err == nil {
			return path.Join(place, name)
		}
	}
	return name
}

// holdsNoText tells a file that no edit can repair.
func (d *diagnosing) holdsNoText(name string) bool {
	data, err := d.Dir.ReadFile(name, maxExcerptBytes)
	return err == nil && (len(data) == 0 || bytes.Contains(data, []byte{0, 0, 0, 0}))
}
