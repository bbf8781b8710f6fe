package diagnose

import "strings"

// Action is the kind of a next step.
type Action string

// The actions. Each comment says what Step.Target is. It is empty if that is unknown.
const (
	Install       Action = "install"        // a plugin or mod
	Update        Action = "update"         // a plugin or mod
	Disable       Action = "disable"        // a plugin or mod, or its jar
	Enable        Action = "enable"         // a jar
	EditFile      Action = "edit file"      // a file
	ResetFile     Action = "reset file"     // a settings file to set aside, so that its program writes a new one
	ReadFile      Action = "read file"      // a file
	ReadLog       Action = "read log"       // a pattern to search for; without one, the errors
	RunCommand    Action = "run command"    // a console command
	MakeBackup    Action = "make backup"    // nothing
	RestoreBackup Action = "restore backup" // what to restore, in words
	Restart       Action = "restart"        // nothing
	TakeProfile   Action = "take profile"   // nothing
	ReadHistory   Action = "read history"   // nothing
	UpgradeServer Action = "upgrade server" // the server, in words
	// SetMemory and FindCulprit have the whole instruction in Step.Detail. Unless mcsteward launches the server, they become ByHand.
	SetMemory   Action = "set memory"
	FindCulprit Action = "find culprit"
	// ByHand is something that no tool does. Step.Detail is the whole instruction.
	ByHand Action = "by hand"
)

// Step is one thing to do about a finding. The caller words it.
type Step struct {
	Action Action
	Target string
	// NamesJar tells that the Target of Install or Update is one plugin's or mod's name, and not a description.
	NamesJar bool
	// Versions are those that Install or Update should get, in the loader's own words.
	Versions string
	// Detail is a phrase that follows the action and its target, with no full stop.
	Detail string
	// Condition is a clause such as "if it still crashes".
	Condition string
	// Alternative marks a step to take instead of the one before it.
	Alternative bool
}

// NeedsRestart tells that the step takes effect at the next start.
func (s Step) NeedsRestart() bool {
	switch s.Action {
	case Install, Update, Disable, Enable, EditFile, ResetFile:
		return true
	}
	return false
}

// steps shortens the rules' tables, as do the functions below.
type steps = []Step

func install(target, versions string) Step {
	return Step{Action: Install, Target: target, Versions: versions}
}
func update(target, detail string) Step { return Step{Action: Update, Target: target, Detail: detail} }
func disable(target string) Step        { return Step{Action: Disable, Target: target} }
func edit(file, detail string) Step     { return Step{Action: EditFile, Target: file, Detail: detail} }
func readLog(text, detail string) Step  { return Step{Action: ReadLog, Target: text, Detail: detail} }
func restore(target, detail string) Step {
	return Step{Action: RestoreBackup, Target: target, Detail: detail}
}
func byHand(instruction string) Step    { return Step{Action: ByHand, Detail: instruction} }
func setMemory(instruction string) Step { return Step{Action: SetMemory, Detail: instruction} }

func or(s Step) Step {
	s.Alternative = true
	return s
}

func when(condition string, s Step) Step {
	s.Condition = condition
	return s
}

// Steps that many rules share.
var (
	findCulprit      = Step{Action: FindCulprit, Detail: "on a copy of the server, take out half of the plugins or mods at a time until it stops"}
	makeBackup       = Step{Action: MakeBackup}
	updateOrDisable  = steps{update("{who|}", "to a build for this server"), or(disable("{who|}"))}
	updateBoth       = steps{update("{who|}", ""), update("{what}", ""), or(disable("{who|}")), or(disable("{what}"))}
	disableCulprit   = steps{disable("{who|}")}
	installOrDisable = steps{install("{what}", "{range}"), or(disable("{who|}"))}
	replaceJar       = steps{byHand("download {who|it} again, making sure that it is the build for this kind of server and this Minecraft version"), or(disable("{who|}"))}
	keepNewest       = steps{disable(olderJar)}
	readTrace        = steps{readLog("", ""), when("if a plugin or mod was just added or updated", disable("it"))}
	lagSteps         = steps{when("while it lags", Step{Action: TakeProfile}), {Action: ReadHistory, Detail: "for when it lagged, and why"}, readLog("Can't keep up|has not responded", "and read what precedes those lines"),
		byHand("lowering simulation-distance and view-distance, pre-generating the world and thinning out entities help most often")}
)

// fillSteps puts the match's values into steps. A list of things to install becomes a step for each.
func (m match) fillSteps(templates []Step) (filled []Step) {
	for _, s := range templates {
		s.Target, s.Versions, s.Detail, s.Condition = m.fill(s.Target), m.fill(s.Versions), m.fill(s.Detail), m.fill(s.Condition)
		if s.Action != Install {
			filled = append(filled, s)
			continue
		}
		if s.Versions == "any version" || s.Versions == "*" {
			s.Versions = ""
		}
		for name := range strings.SplitSeq(s.Target, ", ") {
			one := s
			if id, versions, ok := strings.Cut(name, "@"); ok { // Forge up to 1.12 writes id@range.
				name, one.Versions = id, versions
			}
			one.Target = name
			filled = append(filled, one)
		}
	}
	return filled
}
