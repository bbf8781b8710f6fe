package mask

import (
	"bytes"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mcsteward/mcsteward/internal/affix"
)

// secrecy is what a key's name says of its value.
type secrecy int

const (
	public secrecy = iota
	// ifAddress is for the keys under which players' addresses are stored.
	ifAddress
	// ifRandom is for keys such as "key", which hold ordinary names as often as secrets.
	ifRandom
	// credential is a secret that a machine made, such as a token. It is never a sentence.
	credential
	// password is a secret that a person chose. It may be anything.
	password
	// secretGroup covers whatever is nested below the key.
	secretGroup
)

// These are compared with a key's letters in lower case.
var (
	passwordEndings = []string{
		"password", "passwd", "passphrase", "pwd", "passcode", "passwort", "kennwort", "senha", "contrasena", "contraseña", "motdepasse",
		"wachtwoord", "haslo", "hasło", "heslo", "parola", "parol", "sifre", "şifre", "losenord", "lösenord", "passord", "salasana",
		"jelszo", "jelszó", "matkhau", "katasandi", "пароль", "密码", "密碼", "パスワード", "비밀번호",
		// A file in an older encoding is read as Latin-1. These are пароль in cp1251 and KOI8-R, 密码 in GBK, and şifre in cp1254.
		"ïàðîëü", "ðáòïìø", "ãüâë", "þifre",
		"dbpass", "dbpw", "sqlpass", "sqlpw", "basepass", "rconpass", "redispass", "mailpass", "smtppass", "storepass", "keypass",
		"userpass", "adminpass", "rootpass", "ftppass", "requirepass",
	}
	credentialEndings = []string{
		"secret", "token", "credential", "credentials", "authorization", "webhook", "webhookurl", "dsn", "textfilteringconfig",
		"passwordhash", "passhash", "pwhash", "pwdhash", "apikey", "secretkey", "accesskey", "privatekey", "licensekey", "licencekey",
		"authkey", "encryptionkey", "signingkey", "serverkey", "secreto", "segredo", "токен", "密钥",
	}
	// serviceWords may follow the name of a secret, as in password-db or senhaMySQL. They say only what it is for.
	serviceWords = []string{
		"db", "bd", "bdd", "database", "banco", "my", "sql", "mysql", "maria", "mariadb", "postgres", "redis", "mongo", "mongodb",
		"discord", "telegram", "bot", "api", "rcon", "smtp", "ftp", "sftp", "proxy",
	}
	// gamePasses are the words before "pass" that make it a feature of the game.
	gamePasses = []string{"battle", "season", "game", "premium", "free", "vip", "by", "can", "allow", "per", "first", "second", "render"}
	// messageWords in a key tell that its value is a message about a secret.
	messageWords = []string{
		"not", "no", "enough", "wrong", "invalid", "incorrect", "missing", "insufficient", "enter", "error", "usage",
		"msg", "message", "prompt", "bad", "empty", "expired", "short", "long", "weak", "unsafe", "forgot", "confirm", "change", "changed",
	}
)

// KeyWords splits a key such as "db.rootPassword_2" into its words, in lower case.
func KeyWords(key string) []string {
	var words []string
	start, previous := 0, ' '
	for at, c := range key + " " {
		next, _ := utf8.DecodeRuneInString(key[min(at+1, len(key)):])
		opensWord := unicode.IsUpper(c) && (unicode.IsLower(previous) || unicode.IsLower(next) && next != 's')
		if unicode.IsLetter(previous) && (opensWord || !unicode.IsLetter(c)) {
			words = append(words, strings.ToLower(key[start:at]))
		}
		if opensWord || !unicode.IsLetter(previous) {
			start = at
		}
		previous = c
	}
	return words
}

func secrecyOf(key string) secrecy {
	if !mayNameSecret(key) {
		return public
	}
	words := KeyWords(key)
	end := len(words)
	for end > 0 && slices.Contains(serviceWords, words[end-1]) {
		end--
	}
	if level := secrecyOfWords(words[:end]); end == len(words) || level == password || level == credential {
		return level
	}
	return secrecyOfWords(words)
}

func secrecyOfWords(words []string) secrecy {
	if len(words) == 0 {
		return public
	}
	name, last := strings.Join(words, ""), words[len(words)-1]
	endsIn := func(ends ...string) bool { return affix.HasSuffix(name, ends...) }
	switch {
	case endsIn("passwords", "secrets", "apikeys", "tokens", "senhas") && !endsIn("unsafepasswords"):
		return secretGroup
	case endsIn(passwordEndings...), last == "pw", last == "psw", last == "pswd", last == "mdp", name == "clave",
		last == "pass" && (len(words) == 1 || !slices.Contains(gamePasses, words[len(words)-2])):
		return password
	case endsIn(credentialEndings...):
		return credential
	case endsIn("key", "keys", "license", "licence", "salt", "auth", "pepper", "cookie", "authcode", "accesscode", "recoverycode"), name == "api", name == "hash",
		strings.Contains(name, "password"), strings.Contains(name, "secret"), strings.Contains(name, "token"):
		return ifRandom
	case endsIn("ip", "ipaddress", "loginaddress"):
		return ifAddress
	}
	return public
}

// knownEndings holds the end of every name that secrecyOf knows, by its last letter.
var knownEndings = sync.OnceValue(func() (table *[utf8.RuneSelf][]string) {
	table = new([utf8.RuneSelf][]string)
	others := strings.Fields("senhas pw psw pswd mdp clave pass key keys license licence salt auth pepper cookie code hash ip address")
	for _, ending := range slices.Concat(passwordEndings, credentialEndings, serviceWords, others) {
		if last := ending[len(ending)-1]; last < utf8.RuneSelf {
			table[last] = append(table[last], ending)
		}
	}
	return table
})

// mayNameSecret rules out most keys without allocating, since every log line has a few.
func mayNameSecret(key string) bool {
	letters := make([]byte, 0, maxKeyBytes)
	for i := range len(key) {
		if c := key[i]; c >= utf8.RuneSelf {
			return true
		} else if isLetter(c) {
			letters = append(letters, c|0x20)
		}
	}
	if len(letters) < 2 {
		return false
	}
	for _, ending := range knownEndings()[letters[len(letters)-1]] {
		if start := len(letters) - len(ending); start >= 0 && letters[start] == ending[0] && string(letters[start:]) == ending {
			return true
		}
	}
	return bytes.Contains(letters, []byte("password")) || bytes.Contains(letters, []byte("secret")) || bytes.Contains(letters, []byte("token"))
}

// hides reports whether value, without its quotes, must be masked under a key of this secrecy.
func (s secrecy) hides(value string) bool {
	switch {
	case strings.HasPrefix(value, SecretPrefix):
		return s != public
	case s == ifAddress:
		address, err := netip.ParseAddr(value)
		return err == nil && !address.IsUnspecified() && !address.IsLoopback()
	case s == ifRandom:
		return looksRandom(value)
	case s == secretGroup && isNumber(value):
		return false // Economy plugins count in tokens.
	}
	return s != public && !isAnyOf(value, "", "true", "false", "yes", "no", "null", "none", "~", "[]", "{}")
}

func isNumber(value string) bool { return strings.Trim(value, "0123456789.-") == "" }

var (
	// plainName matches a name such as legendary_crate_2024.
	plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[A-Z]?[a-z]{2,12}[_.-]){2,}\d{1,4}$`) })
	// formatting matches a colour at the start of a text, or a plugin's variable in it.
	formatting = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[&§](?:#\w{6}|[0-9a-fk-orA-FK-OR])|<(?:[a-z_]+|#\w{6})(?::[#\w:]+)?>)+|%[a-z_]{2,}%|\{(?:\d|[a-zA-Z_]{2,})\}`)
	})
	// plainEntry matches a line of a YAML map that holds a switch or a small number.
	plainEntry = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m): +(?:true|false|-?[\d.]{1,6})$`) })
)

func looksRandom(value string) bool {
	return len(value) >= 12 && !strings.ContainsAny(value, " :") &&
		strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter) && !plainName().MatchString(value)
}

// isOrdinary recognises a message or a game's setting under a key that would otherwise be secret.
func (s secrecy) isOrdinary(key, value string) bool {
	if strings.Contains(value, SecretPrefix) {
		return false
	}
	if s < credential {
		return s == ifRandom && strings.HasPrefix(value, "<") && formatting().MatchString(value)
	}
	if s == credential && formatting().FindString(value) == value {
		return true // The plugin fills in this variable.
	}
	parts, words := strings.Fields(value), KeyWords(key)
	name := strings.Join(words, "")
	if slices.ContainsFunc(parts, func(part string) bool { return looksRandom(formatting().ReplaceAllString(part, "")) }) {
		return false
	}
	if strings.Contains(value, "\n") {
		return strings.HasSuffix(name, "tokens") && plainEntry().MatchString(value)
	}
	isFormatted := formatting().MatchString(value)
	first, _ := utf8.DecodeRuneInString(value)
	switch {
	case slices.ContainsFunc(words, func(word string) bool { return slices.Contains(messageWords, word) }):
		return isFormatted || len(parts) > 1
	case s == password:
		return len(words) > 1 && isFormatted && len(parts) > 2
	case strings.HasSuffix(name, "hash"):
		return affix.HasPrefix(value, "SHA", "BCRYPT", "ARGON2", "PBKDF2", "MD5") && len(value) < 14
	case strings.Contains(name, "token") && (isFormatted && (len(parts) > 1 || len(words) > 1) || len(words) > 1 && len(value) <= 5 && isNumber(value)):
		return true
	}
	return len(parts) > 2 && (isFormatted || unicode.IsUpper(first) && affix.HasSuffix(value, ".", "!", "?"))
}
