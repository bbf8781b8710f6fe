package config

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestNoProfileReachesBackupsInTheServerFolder(t *testing.T) {
	profile, err := rightsOf("backups: {dir: ./backups/}\naccess: {a: {token: '" + secret + "', preset: owner}}")
	testkit.Check(t, err)
	for name, want := range map[string]bool{"backups": false, "backups/snapshots/1.json": false, "plugins/Foo/backups/a.yml": true} {
		if profile.Files.Permits(name) != want {
			t.Errorf("%s is permitted: %v", name, !want)
		}
	}
}
