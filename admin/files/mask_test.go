package files_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// In these files every part of a secret is spelled zq, and every setting that must stay readable "plain".
var withSecrets = map[string]string{
	"server.properties": "#rcon.password=zq old\nmotd=plain\nrcon.password=zq one\\\n  zq two\nmanagement-server-secret : zq\n" +
		"management-server-tls-keystore-passwor\\u0064 zq\ntext-filtering-config={\"apiKey\"\\:\"zq\",\"x\"\\:\"zq\"}\nlevel-seed=plain\n",
	"config/paper-global.yml": "proxies:\n  velocity:\n    enabled: true\n    secret: zq1\nmessages:\n  motd: plain\n",
	"plugins/A/config.yml": `motd: plain
# password: zq before
first:
  user: plain
  password: "zq \" zq" # plain
second:
  Password: 'zq''s
    zq'
  host: plain
block:
  api-key: |
    zq
    zq: zq
  after: plain
wrapped:
  token: zq zq
    zq
  secret:
    zq
  passwords:
  - zq
  - zq
  next: plain
flow: {user: plain, password: zq zq, port: plain}
secrets:
  lobby: zq
servers:
  - name: plain
    BotToken: zq1
  - password: zq2
    name: plain
shared: &login zq
db-pass: *login
url: jdbc:mariadb://plain:zq@host/plain?user=plain&password=zq&ssl=plain
hook: https://discord.com/api/webhooks/123/zq
key: zq1234567890abcdef
crate:
  key: plain
bypass: plain
password-rules:
  min-length: plain
`,
	"config/b.json": "{\"motd\": \"plain\", \"a\": {\"password\":\"zq\\\"zq\", \"apiKeys\": [\"zq\", \"zq]\"], \"user\": \"plain\"},\n" +
		"\"Bot Token\":\n  \"zq\", \"headers\": [\"Authorization: Bearer zq\"], \"inner\": \"{\\\"secret\\\":\\\"zq\\\"}\"}\n",
	"config/comments.json": "{\n// plain\n\"motd\": \"plain\",\n\"password\": \"zq\"\n}\n",
	"config/c.toml":        "motd = \"plain\"\n[db]\npassword = 'zq\\' # plain\nsecret = \"\"\"\nzq\nzq\"\"\"\ninline = { token = \"zq\", user = \"plain\" }\n",
	"config/d.conf":        "motd = plain\ndb {\n  password = \"zq\"\n  S:secret=zq zq\n}\n<password>zq</password>\n",
	"notes.txt":            "motd plain\n-----BEGIN PRIVATE KEY-----\nzq+/\nzq==\n-----END PRIVATE KEY-----\nplain\n",
	"start.sh":             "# motd\nexport DB_PASSWORD=zq\njava -Ddb.password=zq -jar plain --token zq plain\nmcrcon -H plain -p zq\n",
}

func TestSecretsAreMaskedAndSurviveAWriteBack(t *testing.T) {
	f := newFixture(t, withSecrets)
	for name, text := range withSecrets {
		shown := f.shown(name)
		if strings.Contains(shown, "zq") || strings.Count(shown, "plain") != strings.Count(text, "plain") {
			t.Errorf("%s is shown as\n%s", name, shown)
			continue
		}
		edit := strings.NewReplacer("motd=plain", "motd=new", "motd: plain", "motd: new").Replace
		if _, err := f.unsafe().Write(name, "\n"+edit(shown)); err != nil {
			t.Errorf("%s: %v\n%s", name, err, shown)
		} else {
			f.wantStored(name, "\n"+edit(text))
		}
	}
	if found, err := f.Search(t.Context(), "zq", "."); err != nil || len(found.Found) > 0 || found.Files != len(withSecrets) {
		t.Errorf("%+v, %v", found, err)
	}
}

func TestSecretsAreMaskedInCopiesAndOtherEncodings(t *testing.T) {
	const text = "motd=plain\r\nrcon.password=zq\r\n"
	f := newFixture(t, map[string]string{
		"server.properties.bak": text, "old.txt.gz": testkit.Gzip(text), "bom.properties": "\uFEFFrcon.password=zq\nmotd=plain",
		"wide.properties": "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00", "cr.properties": strings.ReplaceAll(text, "\n", ""),
		"broken.yml": "a: [\n  password: \"zq\nmotd: plain\n", "forwarding.secret": "zq", ".rcon-cli.env": "zq", ".paper/console_history": "zq",
		"plugins/floodgate/key.pem": "zq", "plugins/Bot/token.txt": "zq", ".ssh/config": "zq",
	})
	for pattern, want := range map[string]int{"zq": 0, "plain": 6} {
		if found, err := f.Search(t.Context(), pattern, "."); err != nil || len(found.Found) != want {
			t.Errorf("%s: %+v, %v", pattern, found, err)
		}
	}
}

func TestASecretReturnsToItsOwnKeyOnly(t *testing.T) {
	const mask = files.Placeholder
	content := map[string]string{
		"server.properties": "motd=hi\nrcon.password=zq\n",
		"a.yml":             "db:\n  password: zq, zq\nweb:\n  password: zq2\nmotd: hi\n",
		"anchored.yml":      "password: &p zq\nmotd: hi\n",
		"broken.yml":        "password: zq\nmotd: [\n",
		"b.json":            `{"db": {"password": "zq"}, "motd": {}}`,
		"c.toml":            "password = \"zq\"\n",
		"d.conf":            "password = zq\nmotd = hi\n",
		"e.cfg":             "password = zq\nmotd = hi\n",
	}
	f := newFixture(t, content)
	for _, c := range [][2]string{
		{"server.properties", "motd=" + mask + "\nrcon.password=" + mask},
		{"server.properties", "motd=hi\\\nrcon.password=" + mask},
		{"server.properties", "motd=rcon.password=" + mask},
		{"server.properties", "rcon.password=x" + mask},
		{"server.properties", "rcon.password=<masked-secret"},
		{"a.yml", "motd: " + mask},
		{"a.yml", "web:\n  password: " + mask},
		{"a.yml", "motd:\n  password: " + mask},
		{"a.yml", "motd: |\n  db:\n    password: " + mask},
		{"a.yml", "motd: '\ndb:\n  password: " + mask + "\n'"},
		{"a.yml", "db: {password: " + mask + "}"},
		{"a.yml", "db: &all\n  password: " + mask + "\nmotd: *all"},
		{"anchored.yml", "password: &p " + mask + "\nmotd: *p"},
		{"broken.yml", "motd: |\n  password: " + mask},
		{"broken.yml", "motd: '\npassword: " + mask + "\n'"},
		{"b.json", `{"db": {}, "motd": {"password": "` + mask + `"}}`},
		{"c.toml", "motd = '''\npassword = \"" + mask + "\"\n'''"},
		{"d.conf", "motd = \"\"\"\npassword = " + mask + "\n\"\"\""},
		{"d.conf", "password = " + mask + "\nmotd = ${password}"},
		{"d.conf", "motd {\npassword = " + mask + "\n}"},
		{"e.cfg", "motd = password = " + mask},
		{"copy.yml", "db:\n  password: " + mask},
	} {
		if _, err := f.unsafe().Write(c[0], c[1]); !files.IsRefusal(err) {
			t.Errorf("%s took %q: %v", c[0], c[1], err)
		}
		f.wantStored(c[0], content[c[0]])
	}
	testkit.Fails(t, errorOf(f.Edit("a.yml", "db:\n  password", "db:\n  name", false)), "line 2: a masked secret")
	f.done(f.Edit("broken.yml", "[", "[]", false))
	f.wantStored("broken.yml", "password: zq\nmotd: []\n")
}

func TestRemovingAListItemKeepsTheOthersSecrets(t *testing.T) {
	f := newFixture(t, map[string]string{"a.yml": "- name: a\n  password: one\n- name: b\n  password: two\n"})
	summary := f.done(f.Edit("a.yml", "- name: a\n  password: "+files.Placeholder+"\n", "", false))
	f.wantStored("a.yml", "- name: b\n  password: two\n")
	if summary.SecretsLost != 1 {
		t.Error(summary)
	}
}

// A client does the same things to two servers that differ only in their secrets, one of which it has guessed.
func TestNoAnswerDependsOnASecret(t *testing.T) {
	transcript := func(secret string) (answers []string) {
		f := newFixture(t, map[string]string{"server.properties": "rcon.password=" + secret + "\n", "a.yml": "password: " + secret + "\n"})
		note := func(answer any, err error) {
			if result, ok := answer.(files.Result); ok {
				result.Before, result.After = "", "" // No client is shown these.
				answer = result
			}
			answers = append(answers, fmt.Sprint(answer, err))
		}
		for name, line := range map[string]string{"server.properties": "rcon.password=", "a.yml": "password: "} {
			note(f.Search(t.Context(), line+"gu", name))
			note(f.Edit(name, "guess", "guess", false))
			note(f.Write(name, line+"guess\n"))
			note(f.Undo(name))
			note(f.Undo(name))
			note(f.Edit(name, "\n", "\n\t{", false))
		}
		return answers
	}
	if right, wrong := transcript("guess"), transcript("other"); !sameSet(right, wrong) {
		t.Errorf("a right guess is answered\n%q\nand a wrong one\n%q", right, wrong)
	}
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// Whatever a client makes of a file's lines, it is refused or the secrets stay hidden.
func TestNoEditRevealsASecret(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	marks := []string{"", "\n", " ", "  ", "#", `"`, "'", `\`, "{", "[", ",", ": ", "|", "x", `"""`, "token: \"", files.Placeholder}
	for _, name := range slices.Sorted(maps.Keys(withSecrets)) {
		shown := files.Shown(name, withSecrets[name])
		for range 300 {
			text := shown
			for range 1 + random.IntN(3) {
				at := random.IntN(len(text))
				text = text[:at] + marks[random.IntN(len(marks))] + text[min(len(text), at+random.IntN(4)):]
			}
			checkStaysHidden(t, name, text)
		}
	}
}

func checkStaysHidden(t *testing.T, name, text string) {
	stored, err := files.WrittenBack(name, withSecrets[name], text)
	if answer := fmt.Sprint(err, files.Shown(name, stored)); strings.Contains(answer, "zq") {
		t.Fatalf("after writing %q to %s, a client sees %q", text, name, answer)
	}
	if strings.Contains(stored, "masked-secret") {
		t.Fatalf("writing %q to %s stores a placeholder: %q", text, name, stored)
	}
	// The game would show the message of the day to anyone.
	if settings, _ := properties.Parse(name, []byte(stored)); name == "server.properties" && strings.Contains(settings.String("motd", ""), "zq") {
		t.Fatalf("writing %q publishes a secret", text)
	}
}

func FuzzWriteBack(f *testing.F) {
	names := slices.Sorted(maps.Keys(withSecrets))
	for i, name := range names {
		f.Add(uint(i), files.Shown(name, withSecrets[name]))
	}
	f.Fuzz(func(t *testing.T, which uint, text string) {
		if !strings.ContainsAny(text, "q\r") && utf8.ValidString(text) {
			checkStaysHidden(t, names[which%uint(len(names))], text)
		}
	})
}
