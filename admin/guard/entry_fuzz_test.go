package guard_test

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/guard"
)

// FuzzEntry puts any valid entry on the lists. Its spacing does not matter, and as a blacklist
// it forbids the command that it spells and every command that it would allow as a whitelist.
func FuzzEntry(f *testing.F) {
	f.Add("/give  * tnt", "minecraft:give Ann TNT 64")
	f.Add("time query $", "time query daytime")
	f.Add("//set\tstone", "//set stone")
	f.Add("lp user *", "luckperms user Ann info")
	f.Add("tp * *", "tp @a[tag=a, tag=b] Ann")
	f.Fuzz(func(t *testing.T, entry, command string) {
		allowing, forbidding := guard.Rules{Whitelist: []string{entry}}, guard.Rules{Whitelist: []string{"*"}, Blacklist: []string{entry}}
		if allowing.Validate() != nil {
			return
		}
		respaced := guard.Rules{Whitelist: []string{" " + strings.Join(strings.Fields(entry), "\t ") + " "}}
		if passes(allowing, command) != passes(respaced, command) {
			t.Errorf("the spacing of %q decides about %q", entry, command)
		}
		if passes(allowing, command) && passes(forbidding, command) {
			t.Errorf("%q allows %q, and does not forbid it", entry, command)
		}
		if spelled := strings.TrimSuffix(strings.Join(strings.Fields(entry), " "), " $"); passes(forbidding, spelled) {
			t.Errorf("%q does not forbid %q", entry, spelled)
		}
	})
}
