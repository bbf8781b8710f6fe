package players

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestLocatingTakesOneCommandWhileAPlayerStaysInADimension(t *testing.T) {
	for canTest, wantCommands := range map[bool]string{true: "[1 3 1 3 1]", false: "[3 2 2 2 2]"} {
		synctest.Test(t, func(t *testing.T) {
			f, dimension := newFixture(t, nil), ""
			synctest.Wait() // On starting, the directory forgets what it knows of a stopped server.
			f.replies, f.answer = map[string]string{}, func(command string) string {
				switch isTest := strings.HasPrefix(command, "execute if data entity Ann {"); {
				case isTest && !canTest:
					return "Unknown command"
				case isTest && !strings.Contains(command, `{Dimension:"minecraft:`+dimension+`"}`):
					return ""
				case strings.HasSuffix(command, "data get entity Ann Pos"):
					return "Ann has the following entity data: [1.5d, 64.0d, -3.0d]"
				}
				return `Ann has the following entity data: "minecraft:` + dimension + `"`
			}
			var commands []int
			for _, dimension = range []string{"overworld", "the_nether", "the_nether", "overworld", "overworld"} {
				f.sent = nil
				found, pos, err := f.Locate(t.Context(), "Ann")
				if testkit.Check(t, err); found != dimension || pos.X != 1.5 {
					t.Errorf("found at %v in %s, not in %s", pos, found, dimension)
				}
				commands = append(commands, len(f.sent))
			}
			if fmt.Sprint(commands) != wantCommands {
				t.Errorf("it took %v commands, want %s", commands, wantCommands)
			}
		})
	}
}
