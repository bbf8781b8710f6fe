package config

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func grants(profile *access.Profile, name string) bool {
	t, found := catalog.Listing().Find(name)
	return found && profile.Grants(t.Access())
}

func TestWhoeverCanChangeTheServerCanFollowTheJob(t *testing.T) {
	for tools, want := range map[string]bool{
		"backup_create: true": true, "backup_list: true": false, "backup_create: true, job_status: false": false, "dig_block: true": false,
	} {
		profile, err := rightsOf("access: {a: {token: '" + secret + "', tools: {" + tools + "}}}")
		testkit.Check(t, err)
		if grants(profile, "job_status") != want {
			t.Errorf("%s: want job_status %v", tools, want)
		}
	}
}

func TestTurningOffAFileToolClosesItsOtherWays(t *testing.T) {
	for tools, want := range map[string]string{
		"fs_write: false":                "fs_read fs_search",
		"fs_write: false, fs_edit: true": "fs_read fs_search fs_edit",
		"fs_read: false":                 "fs_write fs_edit fs_undo",
	} {
		profile, err := rightsOf("access: {a: {token: '" + secret + "', preset: admin, tools: {" + tools + "}}}")
		testkit.Check(t, err)
		granted := slices.DeleteFunc(strings.Fields("fs_read fs_search fs_write fs_edit fs_undo"),
			func(name string) bool { return !grants(profile, name) })
		if got := strings.Join(granted, " "); got != want {
			t.Errorf("%s grants %q, want %q", tools, got, want)
		}
	}
}

func TestAnEmptyAllowListDoesNotAllowEverything(t *testing.T) {
	_, err := rightsOf("access: {a: {token: '" + secret + "', preset: admin, paths: {allow: []}}}")
	testkit.Fails(t, err, "line 1: access.a.paths.allow: is empty")
}
