package approval

import (
	"os"
	"reflect"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzStoredRequest loads any file. It is either dropped from the disk or taken under its own id and stage,
// and once it is marked as running it never waits again.
func FuzzStoredRequest(f *testing.F) {
	f.Add(`{"id":7,"created":"2027-01-02T03:04:05Z","profile":"a","tool":"b","args":{"c":1},"digests":["d"]}`)
	f.Add(`{"id":8}`)
	f.Add(`{"id":7,"args":`)
	f.Add(`null`)
	f.Fuzz(func(t *testing.T, text string) {
		s := store(t.TempDir())
		testkit.Check(t, os.WriteFile(s.path(7, waiting), []byte(text), 0o600))
		before := s.load()
		if _, err := os.Stat(s.path(7, waiting)); (err == nil) != (len(before[waiting]) == 1) || len(before[running]) > 0 {
			t.Fatalf("%q gave %+v, and its file %v", text, before, err)
		}
		for _, request := range before[waiting] {
			testkit.Contains(t, request.String(), "Request 7: ", "End of request 7, ")
			testkit.Check(t, s.markRunning(request.ID))
			if after := s.load(); len(after[waiting]) > 0 || !reflect.DeepEqual(after[running], before[waiting]) {
				t.Errorf("once it runs, %q gives %+v", text, after)
			}
		}
	})
}
