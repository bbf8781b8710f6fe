package schedule

import (
	"encoding/json"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzStoredSchedule reads any file. Each entry that is kept is valid, and is read back whole after the next save.
func FuzzStoredSchedule(f *testing.F) {
	f.Add([]byte(`[{"name":"a","at":"0 4 * * *","timezone":"Asia/Tokyo","tool":"x","args":{"b":"<"},"handled":"2027-01-02T03:04:05Z","last":{"verdict":"done"}}]`))
	f.Add([]byte(`[null,{"name":"a","at":"@every 1s","tool":"x","catchUp":-1},{"na`))
	f.Add([]byte(`null`))
	f.Fuzz(func(t *testing.T, data []byte) {
		records, _ := parseRecords(data) // Damage leaves the sound ones.
		for _, r := range records {
			testkit.Check(t, r.Validate())
		}
		saved, err := json.Marshal(records)
		testkit.Check(t, err)
		again, err := parseRecords(saved)
		testkit.Check(t, err)
		if resaved, _ := json.Marshal(again); string(resaved) != string(saved) {
			t.Errorf("%s is read back as %s", saved, resaved)
		}
	})
}
