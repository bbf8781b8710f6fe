package plugins

// Problem is something that will keep a plugin or mod from loading.
type Problem struct {
	Kind ProblemKind
	// Needs is the id of the other plugin or mod, for UnmetNeed, WrongVersion and Conflict.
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
	// WrongLoader is a jar for another loader, such as a proxy's plugin on a game server.
	WrongLoader
	InstalledTwice
	// UnmetNeed is a dependency that is missing or disabled.
	UnmetNeed
	// WrongVersion is a dependency that is there in a version that does not do.
	WrongVersion
	// Conflict is a mod that this one says it cannot be loaded with.
	Conflict
	// WrongRelease, WrongLoaderVersion and WrongJava are needs that the server itself does not meet.
	WrongRelease
	WrongLoaderVersion
	WrongJava
)

// ConcernsOthers tells a problem between jars from one between a jar and the server.
func (p Problem) ConcernsOthers() bool { return p.Needs != "" || p.Kind == InstalledTwice }
