package logline

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/fixtures"
)

func TestMadeUpLogsOfEachFamily(t *testing.T) {
	for _, log := range fixtures.StartLogs {
		seen := map[Kind]Event{}
		for line := range strings.Lines(log.Text) {
			record := Parse(strings.TrimRight(line, "\r\n"))
			if record.HasHeader != (line[0] == '[') {
				t.Errorf("header = %t in %q", record.HasHeader, line)
			}
			seen[record.Event().Kind] = record.Event()
		}
		if seen[Flavour].Name != log.Flavour || seen[Version].Text != log.Release || seen[Done].Kind != Done || seen[WrongJava].Kind == WrongJava {
			t.Errorf("%s %s gave %+v", log.Flavour, log.Release, seen)
		}
	}
}
