//go:build unix

package cmd

import (
	"io"
	"testing"

	"github.com/mcsteward/mcsteward/systemd"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestInstallingAUnitSparesAnotherServers(t *testing.T) {
	units := t.TempDir()
	install := func(dir, user, name string) error {
		unit := systemd.Unit{Program: "/usr/bin/mcsteward", Args: []string{"run"}, Dir: dir, User: user}
		text, err := unit.Render()
		testkit.Check(t, err)
		return installUnit(io.Discard, unit, text, units, name)
	}
	testkit.Check(t, install("/srv/survival", "alex", "mcsteward"))
	testkit.Check(t, install("/srv/survival", "steve", "mcsteward"))
	testkit.Fails(t, install("/srv/creative", "alex", "mcsteward"), "choose another --name")
	testkit.Fails(t, install("/srv/creative", "alex", "../creative"), "cannot name a service")
	testkit.Check(t, install("/srv/creative", "alex", "creative"))
	testkit.Contains(t, testkit.ReadFile(t, units, "mcsteward.service"), "User=steve\nWorkingDirectory=/srv/survival\n")
}
