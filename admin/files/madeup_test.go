package files_test

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/fixtures"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMadeUpLogsAndSavesRead(t *testing.T) {
	save := fixtures.PlayerSave(t)
	f := newFixture(t, map[string]string{"world/playerdata/a.dat": save, "logs/latest.log": fixtures.CrashLog})
	want, err := nbt.ReadGzip(strings.NewReader(save))
	testkit.Check(t, err)
	if shown, err := nbt.Parse(f.shown("world/playerdata/a.dat")); err != nil || !shown.Equal(want) {
		t.Errorf("the save reads as %s, %v", shown, err)
	}
	if shown := f.shown("logs/latest.log"); shown != fixtures.CrashLog {
		t.Errorf("the log reads as:\n%s", shown)
	}
}
