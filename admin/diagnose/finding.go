package diagnose

import (
	"cmp"
	"slices"
	"strings"
)

// Kind is a kind of failure, in words.
type Kind string

// The kinds of failure.
const (
	MissingDependency Kind = "missing dependency"
	WrongDependency   Kind = "wrong version of a dependency"
	WrongRelease      Kind = "made for another Minecraft version"
	Duplicate         Kind = "duplicate"
	Incompatible      Kind = "incompatible"
	ClientOnly        Kind = "client-only mod"
	BrokenJar         Kind = "broken or foreign jar"
	WrongJava         Kind = "wrong Java version"
	WrongAPI          Kind = "unsupported API version"
	LoadFailed        Kind = "failed to load"
	EnableFailed      Kind = "failed to enable"
	EntryPoint        Kind = "failed entrypoint"
	Mixin             Kind = "mixin failure"
	TickingEntity     Kind = "ticking entity"
	TickingBlock      Kind = "ticking block entity"
	OutOfMemory       Kind = "out of memory"
	Watchdog          Kind = "watchdog"
	NewerWorld        Kind = "world from a newer version"
	DamagedWorld      Kind = "damaged world data"
	MissingContent    Kind = "mod missing from the world"
	DataPack          Kind = "broken data pack"
	BadSettings       Kind = "bad configuration"
	EULA              Kind = "EULA not accepted"
	Port              Kind = "port unavailable"
	WorldLocked       Kind = "world in use"
	Host              Kind = "trouble on the host"
	Launch            Kind = "Java could not start"
	Authentication    Kind = "authentication servers unreachable"
	Threading         Kind = "concurrent change"
	Lag               Kind = "lag"
	Exception         Kind = "unhandled exception"
	Crash             Kind = "crash"
	// Dump is a crash report that someone asked for.
	Dump Kind = "debug report"
)

// Severity says how much a finding matters. A greater one matters more.
type Severity int

// The severities.
const (
	// Warning is trouble that everything survived.
	Warning Severity = iota
	// Broken kept a plugin, a mod or a world from working.
	Broken
	// Fatal ended the server or kept it from starting.
	Fatal
)

// Finding is one thing that is wrong.
type Finding struct {
	Kind     Kind
	Severity Severity
	// Culprit names the plugin or mod at fault, if one is known.
	Culprit string
	// Jar is the culprit's file, if it is in the server folder.
	Jar string
	// Others are further culprits with the same trouble.
	Others []string
	// Cause and Next, the next step, are sentences.
	Cause, Next string
	// Evidence is a line of the log. It is not masked, and players may have written part of it.
	Evidence string
	// Count is how often it happened.
	Count int

	// subject is what the trouble is about, such as the missing dependency.
	subject string
	// vague marks a finding that only says that something failed.
	vague bool
	// stray marks an error that was merely logged, with no sign that it broke anything.
	stray bool
}

// findings merges those that tell of the same thing. One goroutine owns it.
type findings []Finding

const maxFindings = 200

func (all *findings) add(f Finding) {
	f.Count = max(f.Count, 1)
	i := slices.IndexFunc(*all, f.sameAs)
	if i < 0 {
		if len(*all) < maxFindings || f.Severity == Fatal && len(*all) < 2*maxFindings {
			*all = append(*all, f)
		}
		return
	}
	known := &(*all)[i]
	stray := known.stray && f.stray
	if f.Culprit == "" || known.Culprit == "" || known.blames(f.Culprit) {
		known.Count += f.Count
	} else if len(known.Others) < maxFindings {
		known.Others = append(known.Others, f.Culprit)
	}
	// A crash report says more than the log, and a later line may name the culprit.
	if f.weight() > known.weight() && len(known.Others) == 0 {
		f.Count, f.Others, f.Severity = known.Count, known.Others, max(f.Severity, known.Severity)
		*known = f
	}
	known.Severity, known.stray = max(known.Severity, f.Severity), stray
}

// weight ranks two findings on one thing by how much they tell.
func (f Finding) weight() (weight int) {
	for _, has := range []bool{!f.vague, f.Culprit != "", f.Evidence != ""} {
		if weight *= 2; has {
			weight++
		}
	}
	return weight
}

func (f Finding) sameAs(other Finding) bool {
	if f.Kind != other.Kind || !strings.EqualFold(f.subject, other.subject) {
		return false
	}
	return f.subject != "" || f.Culprit == "" || other.Culprit == "" || other.blames(f.Culprit)
}

func (f Finding) blames(name string) bool {
	same := func(other string) bool { return simplify(other) == simplify(name) }
	return name != "" && (same(f.Culprit) || slices.ContainsFunc(f.Others, same))
}

// simplify makes a mod's name and its id compare equal, as they mostly do but for punctuation.
func simplify(name string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(" _-'.", c) {
			return -1
		}
		return c
	}, strings.ToLower(name))
}

// ranked returns the worst first, less those that another explains.
func (all findings) ranked() []Finding {
	var kept []Finding
	for _, f := range all {
		if !slices.ContainsFunc(all, f.explainedBy) {
			kept = append(kept, f)
		}
	}
	slices.SortStableFunc(kept, func(a, b Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	return kept
}

func (f Finding) explainedBy(other Finding) bool {
	switch {
	case !f.vague || other.Severity < f.Severity:
		return false
	case other.Severity > f.Severity:
		// A plugin that failed to enable goes on to fail in other ways, and a crash brings errors with it.
		return other.blames(f.Culprit) || f.Severity == Warning && other.Severity == Fatal
	}
	saysMore := !other.vague || f.Kind == Crash && other.Kind != Crash
	return saysMore && (other.blames(f.Culprit) || f.Culprit == "" && f.Severity == Fatal)
}
