package config

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcsteward/mcsteward/internal/textfile"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog"
	"github.com/mcsteward/mcsteward/test/testkit"
)

const secret = "0123456789012345678901234567890123456789012345678901234567890123"

// rightsOf returns the rights of the token secret in a configuration.
func rightsOf(text string) (*access.Profile, error) {
	config, err := parse("/srv", text, textfile.Form{})
	if err != nil {
		return nil, err
	}
	grants, err := config.Grants(catalog.Listing())
	return grants[secret], err
}

func TestFirstRunWritesPrivateRandomTokens(t *testing.T) {
	dir := t.TempDir()
	first, created, err := LoadOrCreate(dir)
	testkit.Check(t, err)
	again, createdAgain, err := LoadOrCreate(dir)
	testkit.Check(t, err)
	grants, err := again.Grants(catalog.Listing())
	testkit.Check(t, err)
	if !created || createdAgain || len(grants) != 3 || len(first.Access["owner"].Token) != 64 || grants[first.Access["player"].Token].Name != "player" {
		t.Errorf("created %t then %t, with %d tokens", created, createdAgain, len(grants))
	}
	for path, mode := range map[string]os.FileMode{StateDir(dir): 0o700, Path(dir): 0o600} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != mode && runtime.GOOS != "windows" {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
}

func TestFilesAsPeopleSaveThemReadTheSame(t *testing.T) {
	clean := "port: 8766\nssl:\n  enabled: false\nbackups:\n  every: 90m\nbots:\n  protectedAreas:\n    - {name: Café, from: [1, 2, 3], to: [4, 5, 6]}\naccess:\n  a:\n    token: \"" + secret + "\"\n"
	latin1, _ := charmap.ISO8859_1.NewEncoder().String(clean)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	load := func(text string) *Config {
		dir := t.TempDir()
		testkit.WriteFiles(t, dir, map[string]string{".mcsteward/config.yml": text})
		config, err := Load(dir)
		testkit.Check(t, err)
		return config
	}
	for name, text := range map[string]string{
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "byte-order mark": "\ufeff" + clean, "Latin-1": latin1, "UTF-16": utf16,
		"quoted":         strings.NewReplacer("8766", `"8766"`, "false", `'False'`, "[1,", `["1",`).Replace(clean),
		"loose":          strings.NewReplacer("8766", "08766", "false", "no", "90m", "1h 30m").Replace(clean),
		"unquoted token": strings.ReplaceAll(clean, `"`, ""), "document marks": "---\n" + clean + "---\n", "empty section": clean + "server:\n",
	} {
		if diff := cmp.Diff(load(clean), load(text), cmpopts.IgnoreFields(Config{}, "Dir"), cmpopts.IgnoreUnexported(Config{})); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestMistakesNameTheLineAndNeverAToken(t *testing.T) {
	profile := "access:\n  a:\n    token: " + secret + "\n"
	for text, want := range map[string]string{
		"port: 1\nbindAdress: x":                          `line 2: unknown key "bindAdress"; did you mean bindAddress?`,
		"port: 1\nmcpPath:\u00a0/a\nssl: {}":              "line 2 holds a no-break space",
		"```yaml\nport: 1\n```":                           "line 1 is a Markdown fence",
		"ssl:\n  enabled: true\n\n  extraNames: []\n - a": "line 5",
		"port: 87 65":                                     "line 1: port must be a whole number",
		"port:":                                           "line 1: port must be a whole number",
		"port: 70000":                                     "line 1: port: must be from",
		"port: 1\nport: 2":                                `line 2: mapping key "port" already defined at line 1; a key may stand only once, so join the two there`,
		"port: 1\n---\nport: 2":                           "second YAML document",
		"ssl:\n\tenabled: true":                           "line 2 is indented with a tab",
		"bindAddress: 0.0.0.0\nssl: {enabled: false}":     "line 2: ssl.enabled: plain HTTP",
		"publicUrl: http://mc.example.org":                "line 1: publicUrl: must be an https address",
		"memory: 4G":                                      `unknown key "memory"; it belongs, indented, under server`,
		profile + "    commandWhitelist: [op]":            "under access.*.tools.server_command",
		profile + "    tools: {server_command: {commandWhitelist: [*]}}": "line 4 has a value that starts with *",
		profile + "    deny: [plugins/Old-*]\nport: [1":                  "line 5",
		"backups: {every: 1.5d}":                                         "6h or 1d",
		"mcpPath: /sse":                                                  "used by the endpoint",
		"backups: {every: 6}":                                            "with its unit",
		"bots: {protectedAreas: [{from: [1, 2], to: []}]}":               "needs from: [x, y, z]",
		"mounts: {a: {url: 'http://10.example', token: x}}":              "unencrypted",
		"access:\n  a: " + secret:                                        "line 2: access.a must hold",
		"access:\n  a:\n    token:" + secret:                             "line 3: access.a must hold",
		"access: {a: {token:" + secret + "}}":                            "unknown key",
		"access: {a: {token: short}}":                                    "at least 16",
		"commandTools: {fs_read: {description: d, command: c}}":          "a built-in tool has this name",
		profile + "  b:\n    token: " + secret:                           "line 5: access.b.token: is also the token of a",
		profile + "    preset: root":                                     "line 4: access.a.preset: must be one of",
		profile + "    tools: {fs_reed: true}":                           "line 4: access.a.tools.fs_reed: unknown tool; did you mean fs_read",
		profile + "    tools: {fs_read: }":                               "must be true or false",
		profile + "    tools: {fs_read: true, fs-read: false}":           "listed twice",
		profile + "    tools: {server_logs: {maxLoglines: 5}}":           "did you mean maxLogLines",
		profile + "    tools: {fs_read: {unsafeWrites: true}}":           "is an option of fs_edit and fs_write",
		profile + "    tools: {server_command: {commandWhitelist: }}":    "must be a list",
		profile + "    tools: {server_command: {commandWhitelist: [~]}}": "line 4",
	} {
		_, err := rightsOf(text)
		if testkit.Fails(t, err, want); err != nil {
			testkit.Lacks(t, err.Error(), secret[:20])
		}
	}
}

func TestMistakesNeverShowAWebhook(t *testing.T) {
	const hook = "https://ntfy.sh/our-topic"
	for _, entry := range []string{hook, "{" + hook + "}", "{url:" + hook + "}", "{" + hook + ": ntfy}", "{url: " + hook + ", format: x}"} {
		_, err := rightsOf("notify: [" + entry + "]")
		if testkit.Fails(t, err, "line 1"); err != nil {
			testkit.Lacks(t, err.Error(), "our-topic")
		}
	}
}

func TestToolsAddToTuneAndRemoveFromThePreset(t *testing.T) {
	rights := func(body string) *access.Profile {
		profile, err := rightsOf("access: {a: {token: '" + secret + "', " + body + "}}")
		testkit.Check(t, err)
		return profile
	}
	for body, want := range map[string]string{
		"":                       "players_list server_logs",
		"tools: {}":              "",
		"tools: {FS-Read: true}": "fs_read",
		"preset: observer, tools: {server_logs: false, fs_read: {}}": "fs_read players_list",
		"preset: admin, tools: {fs_*: off, fs_read: yes}":            "fs_read players_list server_command server_logs",
	} {
		granted := slices.DeleteFunc([]string{"fs_read", "fs_write", "players_list", "server_command", "server_logs"},
			func(name string) bool { return !grants(rights(body), name) })
		if got := strings.Join(granted, " "); got != want {
			t.Errorf("%s grants %q, want %q", body, got, want)
		}
	}
	for body, want := range map[string]string{
		"preset: owner":  "list",
		"preset: player": "",
		"preset: owner, tools: {server_command: false}":                                "",
		"tools: {server_command: {commandWhitelist: []}}":                              "",
		"tools: {server_command: {commandWhitelist: ['*'], commandBlacklist: [list]}}": "op",
	} {
		allowed := slices.DeleteFunc([]string{"list", "op"}, func(command string) bool {
			_, err := rights(body).Commands.Check(command)
			return err != nil
		})
		if got := strings.Join(allowed, " "); got != want {
			t.Errorf("%s allows %q, want %q", body, got, want)
		}
	}
}

func TestEditsKeepTheOwnersLayout(t *testing.T) {
	for before, after := range map[string]string{
		"access:\n\n  a:   # me\n    token: '" + secret + "'  # old\n": "access:\n\n  a:   # me\n    token: \"NEW\"  # old\n",
		"access: {a: {preset: admin, token: " + secret + "}}":          "access: {a: {preset: admin, token: \"NEW\"}}",
		"access:\n  a:\n    token:   # none\n":                         "access:\n  a:\n    token: \"NEW\"   # none\n",
		"access:\n  a:\n    preset: admin\n":                           "access:\n  a:\n    token: \"NEW\"\n    preset: admin\n",
		"access: {a: {preset: admin}}":                                 "access: {a: {token: \"NEW\", preset: admin}}",
		"access:\n  a:":                                                "access:\n  a:\n    token: \"NEW\"\n",
		"access:\n  a:\n    token: >-\n      " + secret + "\n":         "",
	} {
		token := NewToken()
		config, err := parse("/srv", before, textfile.Form{})
		if err == nil {
			config, err = config.WithToken("a", token)
		}
		if after == "" {
			testkit.Fails(t, err)
		} else if err != nil || config.source.text != strings.ReplaceAll(after, "NEW", token) {
			t.Errorf("%q became %+v, %v", before, config, err)
		}
	}
}

func TestEditAddsAMissingSection(t *testing.T) {
	config, err := parse("/srv", "port: 1 # mine", textfile.Form{})
	testkit.Check(t, err)
	if config, err = config.WithVouching(); err != nil || config.source.text != "port: 1 # mine\nbots: {vouch: true}\n" {
		t.Errorf("got %+v, %v", config, err)
	}
}

func FuzzParseAndEdit(f *testing.F) {
	f.Add(strings.ReplaceAll(template, "NEW_TOKEN", ""))
	f.Add("access: {a: &p {token: '', tools: {fs_*: no}}, b: {<<: *p}}\nport: 1")
	f.Fuzz(func(t *testing.T, text string) {
		config, err := parse("/srv", text, textfile.Form{})
		if err != nil {
			return
		}
		if edited, err := config.WithPort(4321); err == nil && edited.Port != 4321 {
			t.Errorf("the port of %q became %d", text, edited.Port)
		}
		for name := range config.Access {
			if edited, err := config.WithToken(name, secret); err == nil && edited.Access[name].Token != secret {
				t.Errorf("the token in %q was not set", text)
			}
		}
	})
}

func TestTimesMayBeInDays(t *testing.T) {
	for text, want := range map[string]time.Duration{"0": 0, "1d": 24 * time.Hour, "7 d": 168 * time.Hour, "1d 12h": 36 * time.Hour} {
		config, err := parse(t.TempDir(), "backups: {every: "+text+"}", textfile.Form{})
		if testkit.Check(t, err); config.Backups.Every != want {
			t.Errorf("%s is %s", text, config.Backups.Every)
		}
	}
}
