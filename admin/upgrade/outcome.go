package upgrade

import (
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/admin/diagnose"
)

// End is how a change ended.
type End string

// The ends of a change.
const (
	// Kept is in place, and the server started well with it.
	Kept End = "kept"
	// Unwatched is in place, but the start is up to whatever runs the server.
	Unwatched End = "unwatched"
	// RolledBack failed, and everything is as it was before.
	RolledBack End = "rolled back"
	// KeptAfterPlay failed, but stays in place since someone has played.
	KeptAfterPlay End = "kept after play"
	// KeptStillFailing stays in place: the server did not start before either, and now fails for another cause.
	KeptStillFailing End = "kept, still failing"
	// Undone was taken back on request.
	Undone End = "undone"
)

// Outcome is what became of a change.
type Outcome struct {
	End   End
	Title string
	// Backup names the snapshot from before the change.
	Backup string
	// Converts tells that going back means going back to Backup, with the world.
	Converts bool
	// HasMods tells that mods changed, whose blocks and items a world loses with them.
	HasMods bool
	// Fault is a clause on what went wrong. It quotes nothing from the log but plugins' names.
	Fault string
	// Findings are the diagnosis of the start that failed. They are not masked, and String leaves them out.
	Findings []diagnose.Finding
	// Notes are sentences on the rest, such as how the server stands now.
	Notes []string
}

// Failed reports whether the server did not work with the change.
func (o Outcome) Failed() bool { return o.Fault != "" }

func (o Outcome) String() string {
	var heading string
	switch o.End {
	case Kept:
		heading = fmt.Sprintf("Finished %s, and the server started with it.", o.Title)
	case Unwatched:
		heading = fmt.Sprintf("The files of %s are in place. The start was not tried, since something else runs this server.", o.Title)
	case RolledBack:
		heading = fmt.Sprintf("Rolled back %s, since %s.", o.Title, o.Fault)
	case KeptAfterPlay:
		heading = fmt.Sprintf("After %s, %s. It was not rolled back, since a player has joined meanwhile.", o.Title, o.Fault)
	case KeptStillFailing:
		heading = fmt.Sprintf("After %s, %s. It stays in place, since the server did not start before either, and the cause is now another.", o.Title, o.Fault)
	case Undone:
		heading = fmt.Sprintf("Took back %s.", o.Title)
	}
	lines := append([]string{heading}, o.Notes...)
	if o.End != RolledBack && o.End != Undone {
		lines = append(lines, fmt.Sprintf("The server as it was before is in the backup %s.", o.Backup))
	}
	return strings.Join(lines, "\n")
}
