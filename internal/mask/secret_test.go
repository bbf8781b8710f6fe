package mask

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// Every secret in these tests holds "zq", and "plain" must stay readable.
var filler = strings.Repeat("zq7A", 10)

var secretsInAnyText = []string{
	"jdbc:mysql://plain/x?password=zq&plain=1", "mongodb://plain:zq@plain/x", "https://discord.com/api/webhooks/12/zq plain",
	"https://hooks.slack.com/services/zq/zq plain", "https://plain/x?api_key=zq&plain", "Config{user=plain, password=zq zq, port=plain}",
	`{"user":"plain","token":"zq-zq"}`, "mysqldump -u plain -pzq plain", "mysql -p'zq zq' plain", "/usr/bin/mariadb-dump --all -pzq plain",
	"sshpass -p zq plain", "redis-cli -h plain -a zq", "curl -s -u plain:zq plain", "run --password zq plain", "run --db-password=zq plain",
	"CREATE USER plain IDENTIFIED BY 'zq zq'", "plain with password zq12 plain", "plain password 'zq'", "plain Authorization: Basic zqzq",
	"plain $2a$10$" + filler, "plain $SHA$" + filler + "$" + filler, "plain $argon2id$v=19$m=65536,t=2,p=1$" + filler + " plain",
	"plain ghp_" + filler, "plain sk-" + filler, "https://plain/bot12345678:AA" + filler + "/plain", "plain eyJhbGciOiJIUzI1NiJ9.eyJzq.zq plain",
	"plain MTIzNDU2Nzg5MDEyMzQ1Njc4.Gzqzqz." + filler, "-----BEGIN RSA PRIVATE KEY-----\nzq\nzq==\n-----END RSA PRIVATE KEY----- plain",
	"mysql-pw: zq", "senha: zq", "Contraseña: zq", "ПАРОЛЬ: zq", "数据库密码: zq", "DB_PASS=zq", "mysqlPw=zq", "mot-de-passe: zq", "pass-hash: zqzq",
	"ïàðîëü: zq", "Êý¾Ý¿âÃÜÂë: zq", "password-db: zq", "passwordMySQL: zq", "senha-mysql: zq", "mdp_bdd: zq", "token-discord: zqzq", "api: " + filler, "auth-code: " + filler,
	"mysql://plain:zq/zq@zq@plain/x", "https://" + filler + "@plain/a.git", "https://plain/a?X-Amz-Signature=zq&plain", "zip -r -P zq plain", "lftp -u plain,zq plain",
	"plain hf_" + filler, "plain sk-or-v1-" + filler,
	"password: My zq has fleas!", "db-password: '&czq zq'", "APIKey: zqzq", "token: '&azqzq'", "api-token: '&a{1}" + filler + "'", "hash: " + filler, "bot-token: Bot zqzq",
}

func checkMasked(t *testing.T, text, got string) {
	t.Helper()
	if strings.Contains(got, "zq") || strings.Count(got, "plain") != strings.Count(text, "plain") {
		t.Errorf("%q became %q", text, got)
	}
}

func maskFile(f Finder, text string) string {
	spans := f.Find(text)
	return Replace(text, spans, func(i int) string { return spans[i].Quote + Secret + spans[i].Quote })
}

func TestSecretsAreMaskedInLogsAndFiles(t *testing.T) {
	for _, text := range secretsInAnyText {
		for _, header := range []string{"", "[12:00:00] [Server thread/INFO]: [Shop] "} {
			got := Rules{ShowAddresses: true, ShowPasswords: true}.Text(header + text + "\nplain\n")
			checkMasked(t, text+"plain", got)
			if again := Secrets(got); again != got || strings.Count(got, "\n") != strings.Count(text, "\n")+2 {
				t.Errorf("%q became %q and then %q", text, got, again)
			}
		}
		for _, f := range []Finder{{Syntax: Plain}, {Syntax: YAML}} {
			shown := maskFile(f, text)
			checkMasked(t, text, shown)
			if len(f.Find(shown)) != len(f.Find(text)) {
				t.Errorf("the placeholder in %q is not found again", shown)
			}
		}
	}
}

func TestMessagesAndSettingsAreShown(t *testing.T) {
	for _, text := range []string{
		"not_enough_tokens: '&cYou cannot afford that.'", "wrong-password: Try again", "no-tokens: '&#ff00aa&lInsufficient funds'", "no-token: '&cNone'", "tokens: 'You have %tokens%'",
		"give-token: You were given a token.", "reset-password: '<red>Type it once more'", "secret: '&aYou found a secret'", "reward-token: 5",
		"max-tokens: 100000", "tokens:\n  enabled: true\n  name: Coin", "passwordHash: SHA256", "battle-pass: Season one", "bypass: staff",
		"require-password: yes", "crate-key: legendary_crate_2024", "min-password-length: 8", "resource-pack-hash: " + filler,
		"token-api: true", "tokens-database: mysql", "api: https://x/v1", "url: https://x:8443/@map", "api: v1", "zip-code: 12345",
		"driver: mysql-plugin", "url: https://x/?license_key={LICENSEKEY}", "key: <secondary>{0}", "price: $5$", "task-" + filler, "texture: eyJ0ZXh0dXJlcyI6" + filler,
	} {
		if got := maskFile(Finder{Syntax: YAML}, text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, text := range []string{
		"Access denied for user 'mc'@'localhost' (using password: YES)", "Unexpected token: '}'", "Invalid token: check the file",
		"No rcon password set in server.properties, rcon disabled!", "Tokens: 5000", "Wrong password for Ann",
	} {
		if got := Secrets("[12:00:00 INFO]: " + text); got != "[12:00:00 INFO]: "+text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAGroupOfTokensWithASecretStaysMasked(t *testing.T) {
	for _, text := range []string{"tokens:\n  enabled: true\n  lobby: " + filler, "allowed-tokens:\n- zq\n- zq", "tokens:\n  enabled: true\n  password: zq"} {
		checkMasked(t, text, maskFile(Finder{Syntax: YAML}, text))
	}
}

func TestEveryKnownNamePassesTheQuickTest(t *testing.T) {
	for _, name := range slices.Concat(passwordEndings, credentialEndings, strings.Fields("passwords secrets apikeys tokens pw psw pswd mdp pass key salt last-ip")) {
		if secrecyOf("my_"+strings.ToUpper(name)) == public {
			t.Errorf("%s is public", name)
		}
	}
}

func TestALineOfAPrivateKeyIsMaskedInALog(t *testing.T) {
	sum := strings.Repeat("0a1b", 16)
	text := "[12:00:00 INFO]: " + strings.Repeat("zq7A", 16) + "\n[12:00:00 INFO]: " + sum
	if got := Secrets(text); got != "[12:00:00 INFO]: <masked-secret>\n[12:00:00 INFO]: "+sum {
		t.Errorf("got %q", got)
	}
}

func TestCommand(t *testing.T) {
	for typed, want := range map[string]string{"login zq": "login <hidden>", " /l zq": " /l <hidden>", "say hi": "say hi", "": ""} {
		if got := (Rules{}).Command(typed); got != want {
			t.Errorf("%q became %q", typed, got)
		}
	}
}

func TestRealLogsLoseNothingToTheSecretMask(t *testing.T) {
	names, _ := filepath.Glob(testkit.RealData(t, "logs", "*.log"))
	for _, name := range names {
		data, _ := os.ReadFile(name)
		for line := range strings.Lines(string(data)) {
			if got := Secrets(line); got != line {
				t.Errorf("%s: %.300q", name, got)
			}
		}
	}
}

func FuzzFind(f *testing.F) {
	for i, text := range secretsInAnyText {
		f.Add(uint8(i), text)
	}
	f.Fuzz(func(t *testing.T, syntax uint8, text string) {
		end := 0
		for _, s := range (Finder{Syntax: Syntax(syntax) % (Log + 1)}).Find(text) {
			if s.Start < end || s.End < s.Start || s.End > len(text) {
				t.Fatalf("the span %+v is out of order", s)
			}
			end = s.End
		}
		var lines strings.Builder
		for line := range strings.Lines(text) {
			lines.WriteString(Secrets(line))
		}
		if whole := Secrets(text); IsLineByLine(text) && whole != lines.String() {
			t.Fatalf("%q as a whole, but %q by lines", whole, lines.String())
		}
	})
}

func BenchmarkText(b *testing.B) {
	const line = "[12:00:00] [Server thread/INFO]: Alex lost connection: Disconnected at (-94.42, 68.0, -3.61)\n"
	b.SetBytes(int64(len(line)))
	b.ReportAllocs()
	for b.Loop() {
		Rules{}.Text(line)
	}
}
