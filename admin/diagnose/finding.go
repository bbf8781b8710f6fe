package diagnose

import "time"

// Kind is a kind of failure, in words. A Check may bring kinds of its own.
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
	SaveFailed        Kind = "failed save"
	MissingContent    Kind = "mod missing from the world"
	DataPack          Kind = "broken data pack"
	WorldGeneration   Kind = "conflict in world generation"
	BadSettings       Kind = "bad configuration"
	Database          Kind = "database"
	EULA              Kind = "EULA not accepted"
	Port              Kind = "port unavailable"
	WorldLocked       Kind = "world in use"
	DiskFull          Kind = "disk space"
	Permissions       Kind = "file permissions"
	Files             Kind = "missing or misplaced file"
	Host              Kind = "trouble on the host"
	Launch            Kind = "the server could not be launched"
	Download          Kind = "failed download"
	NativeCrash       Kind = "native crash"
	Authentication    Kind = "authentication servers unreachable"
	Joining           Kind = "players cannot join"
	Threading         Kind = "concurrent change"
	Recursion         Kind = "endless recursion"
	Lag               Kind = "lag"
	Exception         Kind = "unhandled exception"
	LoggedError       Kind = "logged error"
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

// Finding is one thing that is wrong. Its text comes partly from the log, and is not masked.
type Finding struct {
	Kind     Kind
	Severity Severity
	// Culprit names the plugin or mod at fault, if one is known.
	Culprit string
	// Suspected tells that Culprit was inferred from a stack trace or an id in a message, and not named by the server.
	Suspected bool
	// Jar is the culprit's file, if it is in the server folder.
	Jar string
	// Rival is a mod that changes the same code as the culprit.
	Rival string
	// Others are further culprits with the same trouble.
	Others []string
	// Cause is one or more sentences.
	Cause string
	// Place is the entity or block that the server was working on, with its position.
	Place string
	// Next is what to do, in order.
	Next []Step
	// Evidence is a line of the log. Players may have written part of it.
	Evidence string
	// Count is how often it was logged, and First and Last when. They are zero if unknown.
	Count       int
	First, Last time.Time

	// subject is what the trouble is about, such as the missing dependency.
	subject string
	// vague marks a finding that only says that something failed.
	vague bool
	// onlyLogged marks an error with no sign that it broke anything.
	onlyLogged bool
	// isAftermath marks a failure that only follows from an earlier one.
	isAftermath bool
	// isGuess marks an error that is taken for the cause of an aftermath only because it came before it.
	isGuess bool
}

func isFatal(f Finding) bool { return f.Severity == Fatal }

// outlastsStart tells the logged errors that leave a plugin running, but without its data, port or settings.
func (f Finding) outlastsStart() bool {
	return f.Kind == Database || f.Kind == Port || f.Kind == Permissions || f.Kind == BadSettings && f.Culprit != "" && !f.Suspected
}
