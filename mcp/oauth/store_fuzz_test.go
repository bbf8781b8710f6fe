package oauth

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzStoredGrants opens any file. A refusal says which file to delete. Otherwise
// the key is whole, and a new grant and its token last through a restart, beside the others.
func FuzzStoredGrants(f *testing.F) {
	const start = `{"format":1,"key":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=","grants":`
	f.Add(start + `{"a":{"clientId":"b","fingerprint":"c","generation":2,"refreshed":"2027-01-02T03:04:05Z"},"":null}}`)
	f.Add(start + `{"a":{"refreshed":"2027-01-02T03:04:05+24:00"}}}`)
	f.Add(start + `null}`)
	f.Add(`{}`)
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "oauth.json")
		testkit.Check(t, os.WriteFile(path, []byte(text), 0o600))
		s, err := openStore(path)
		if err != nil {
			testkit.Fails(t, err, path, "delete it")
			return
		}
		testkit.Check(t, s.put("new", grant{ClientID: "client"}))
		again, err := openStore(path)
		testkit.Check(t, err)
		if len(again.Key) != 32 || len(again.Grants) != len(s.Grants) || again.Grants["new"].ClientID != "client" ||
			again.verify(forRefresh, s.sign(forRefresh, "new", "1")) == nil {
			t.Errorf("%q reads back as %+v", text, again)
		}
	})
}
