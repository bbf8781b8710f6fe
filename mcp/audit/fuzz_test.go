package audit

import (
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzEntryAfterDamage records a call with any arguments at the end of any file. It is read back as the one new entry.
func FuzzEntryAfterDamage(f *testing.F) {
	f.Add(`{"time":"2027-01-02T03:04:05Z","event":"call","profile":"adm`, `{"command":"say \"}\n{\"event\":\"login\"}"}`)
	f.Add("\x00\x00", `{"a":[1],"":null}`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, earlier, args string) {
		testkit.WriteFiles(t, dir, map[string]string{FileName: earlier})
		before, err := Read(t.Context(), dir, Query{})
		testkit.Check(t, err)
		log := Open(dir)
		log.Call(Call{Profile: "admin", Via: ViaCall, Tool: "work", Args: []byte(args), Outcome: OK})
		testkit.Check(t, log.Close())
		after, err := Read(t.Context(), dir, Query{})
		testkit.Check(t, err)
		if count := len(after.Entries); count != len(before.Entries)+1 || after.Damaged != before.Damaged || after.Entries[count-1].Tool != "work" {
			t.Errorf("the log went from %+v to %+v", before, after)
		}
	})
}
