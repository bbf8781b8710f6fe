package bothost

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzProxySettings puts any text in one file of settings, and any secret in Paper's. The secret is read
// whatever the other file holds, and a refusal names that file in fixed words, which can quote no secret.
func FuzzProxySettings(f *testing.F) {
	f.Add(uint8(0), "settings:\n  bungeecord: true\n", "s3cret")
	f.Add(uint8(1), "allowed-tokens: hunter2\n", "a: #'\"")
	f.Add(uint8(2), "\ufeffsecret = \"hunter2", "")
	f.Add(uint8(3), "[[forwarding]]\nsecret = 2027-01-02\n", "null")
	f.Setenv("PAPER_VELOCITY_SECRET", "")
	f.Fuzz(func(t *testing.T, which uint8, text, secret string) {
		if !utf8.ValidString(secret) || strings.ContainsFunc(secret, func(c rune) bool { return !unicode.IsPrint(c) }) {
			return // JSON and YAML escape these differently.
		}
		name, dir := []string{spigotFile, bungeeGuardFile, fabricFile, forgeFile}[which%4], t.TempDir()
		quoted, _ := json.Marshal(secret) // Strings always marshal.
		testkit.WriteFiles(t, dir, map[string]string{name: text, paperFile: fmt.Sprintf("proxies:\n  velocity:\n    enabled: true\n    secret: %s\n", quoted)})
		server, err := folder.Open(dir)
		testkit.Check(t, err)
		defer server.Close()
		expected, err := readProxy(server)
		if expected.VelocitySecret != secret || expected.header {
			t.Errorf("the secret %q gave %+v", secret, expected)
		}
		refusal := "the proxy settings in " + name + " cannot be read, as it is not the %s that the server writes"
		if err != nil && err.Error() != fmt.Sprintf(refusal, "YAML") && err.Error() != fmt.Sprintf(refusal, "TOML") {
			t.Errorf("%q gave %v", text, err)
		}
	})
}
