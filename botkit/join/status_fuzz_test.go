package join

import (
	"encoding/json"
	"slices"
	"testing"
)

// FuzzStatus reads a status with any description and any field of a mod's. If that is JSON, the version and the players are still known.
func FuzzStatus(f *testing.F) {
	f.Add(`"§aA server"`, `{"modList":[]}`)
	f.Add(`{"text":"a","extra":[{"translate":"%2$s%s","with":[1,[null]]},"b"]}`, `1e999`)
	f.Add(`[]`, `[`)
	f.Fuzz(func(t *testing.T, description, extra string) {
		status, ok := parseStatus(`{"description":` + description + `,"forgeData":` + extra +
			`,"version":{"name":"Paper 1.21.4","protocol":769},"players":{"online":1,"max":20,"sample":[{"name":"Ann","id":""}]}}`)
		const shallow = 1000 // JSON that is nested far deeper is refused.
		if !json.Valid([]byte(description)) || !json.Valid([]byte(extra)) || len(description+extra) > shallow {
			return
		}
		if !ok || status.Protocol != 769 || status.Online != 1 || !slices.Equal(status.Sample, []string{"Ann"}) {
			t.Errorf("got %+v", status)
		}
	})
}
