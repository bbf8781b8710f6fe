package logs

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/fixtures"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMadeUpLogsReadWhole(t *testing.T) {
	for _, log := range fixtures.StartLogs {
		f := newFixture(t)
		f.rules = Rules{MaxLines: 1000, MaxBytes: 1 << 20, ShowAddresses: true}
		f.write(log.Text)
		want := strings.ReplaceAll(log.Text, "\r", "")
		f.expect(Query{Lines: 1000}, want)
		f.rotate("2026-01-01-1")
		f.expect(Query{Lines: 1000, Since: "2000-01-01"}, want)
		f.rules.ShowAddresses = false
		testkit.Lacks(t, f.read(Query{Lines: 1000}).text(), "192.0.2.1")
	}
}
