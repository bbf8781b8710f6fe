package wrapper

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/fixtures"
)

func TestMadeUpCrashesThatExitWithZero(t *testing.T) {
	for _, log := range fixtures.StartLogs {
		if exit := verdict(log.Text+fixtures.CrashLog, Exit{}); exit.Cause != CauseCrash {
			t.Errorf("%s: %s", log.Flavour, &exit)
		}
		if exit := verdict(log.Text+"[09:00:00] [Server thread/INFO]: Stopping server\n", Exit{}); exit.Cause != CauseCleanStop {
			t.Errorf("%s without the crash: %s", log.Flavour, &exit)
		}
	}
}
