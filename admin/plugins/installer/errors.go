package installer

import (
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/admin/plugins/repository"
)

// NotFoundError means that no service has a project of that name for this server.
type NotFoundError struct {
	Name string
	// Similar are the references of what a search found instead.
	Similar []string
}

func (e *NotFoundError) Error() string {
	return fmt.Sprintf("no plugin or mod called %.80q was found for this server", e.Name)
}

// Cause is why a project cannot be installed.
type Cause int

// The causes.
const (
	// OtherLoader and OtherRelease mean that no build is marked for the server's.
	OtherLoader Cause = iota
	OtherRelease
	ClientOnly
	// NoSuchVersion means that the version asked for is not among the builds.
	NoSuchVersion
	// OtherPlugin means that the jar is not the plugin or mod of that name.
	OtherPlugin
	// BadBuild is a file that is refused, or a jar that would not load.
	BadBuild
)

// UnfitError means that a project has no build that can be installed.
type UnfitError struct {
	Project repository.Project
	Cause   Cause
	// Detail is a clause about the project.
	Detail string
	// Newest is the newest version for the loader, under OtherRelease.
	Newest string
}

func (e *UnfitError) Error() string {
	return fmt.Sprintf("%q (%s), which cannot be installed: %s", clean(e.Project.Title, 60), clean(e.Project.Reference(), 80), e.Detail)
}

// DisabledError means that a dependency is installed but set aside, which its owner may have meant.
type DisabledError struct{ Name, NeededBy string }

func (e *DisabledError) Error() string {
	return fmt.Sprintf("%q needs %q, which is installed but set aside", e.NeededBy, e.Name)
}

// CycleError means that new projects need each other.
type CycleError struct {
	// Titles go once round the cycle, and end with the first.
	Titles []string
	// Together are the references of its projects if they are mods, which load in a cycle and are installed if all are named.
	Together []string
}

func (e *CycleError) Error() string {
	text := "the dependencies form a cycle (" + strings.Join(e.Titles, " needs ") + ")"
	if len(e.Together) == 0 {
		text += ", so none of them can be loaded first; their authors must mend that"
	}
	return text
}
