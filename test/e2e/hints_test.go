package e2e

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestEveryListedToolSetsAllItsHints(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", flatOffline))
	for listed, err := range s.as("owner").Tools(t.Context(), nil) {
		testkit.Check(t, err)
		hints := listed.Annotations
		if hints.DestructiveHint == nil || hints.OpenWorldHint == nil {
			t.Fatalf("%s has the hints %+v", listed.Name, hints)
		}
		if listed.Name == "move_to_position" && (*hints.DestructiveHint || *hints.OpenWorldHint) {
			t.Error("a client would ask before every walk")
		}
	}
}
