package memory

import (
	"encoding/json"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzFile reads any file. A memory that opens takes a new sight beside each entry, and can be saved and read again.
func FuzzFile(f *testing.F) {
	f.Add([]byte(`{"version":1,"worlds":{"overworld":7},"entries":[{"kind":"portal","dimension":"overworld","world":"7","pos":{"x":1,"y":2,"z":3}},{"kind":"named","name":"a"}]}`))
	f.Add([]byte("\xef\xbb\xbf" + `{"version":1,"entries":[{"kind":"container","pos":{},"items":{"dirt":-1}},{"kind":"death","pos":{}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		content, err := parse(data)
		if err != nil {
			return
		}
		s := &Store{worlds: content.Worlds, entries: content.Entries}
		for _, e := range append([]Entry{}, content.Entries...) {
			if s.Enter(e.Place); e.Kind == Named {
				continue
			}
			s.Drop(e.Place, e.Kind, *e.Pos)
			seen := Entry{Kind: e.Kind, Place: e.Place, Pos: &cube.Pos{X: 5}, Note: "new"}
			if s.Note(seen); s.In(e.Place, e.Kind)[0].Note != seen.Note {
				t.Fatalf("the new %s is not the latest", e.Kind)
			}
		}
		written, err := json.Marshal(saved{formatVersion, s.worlds, s.entries})
		testkit.Check(t, err)
		if again, err := parse(written); err != nil || len(again.Entries) != len(s.entries) {
			t.Errorf("%s is read back as %v (%v)", written, again, err)
		}
	})
}
