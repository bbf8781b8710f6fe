package plugins

// Problem is something that will keep a plugin or mod from loading.
type Problem struct {
	Kind ProblemKind
	// Needs is the id of the dependency, for UnmetNeed.
	Needs string
	// Text is a clause about the plugin.
	Text string
}

// ProblemKind tells the problems apart.
type ProblemKind int

// The kinds of problem.
const (
	// Unreadable is a jar that is damaged or describes no plugin or mod.
	Unreadable ProblemKind = iota
	// WrongFolder is a plugin among the mods, or the reverse.
	WrongFolder
	// WrongLoader is a proxy's plugin on a game server, or the reverse.
	WrongLoader
	InstalledTwice
	// UnmetNeed is a dependency that is missing or disabled.
	UnmetNeed
)
