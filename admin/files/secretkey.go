package files

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"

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
	secret
	// secretGroup covers whatever is nested below the key.
	secretGroup
)

func secrecyOf(key string) secrecy {
	name := strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, key)
	endsIn := func(ends ...string) bool { return affix.HasSuffix(name, ends...) }
	switch {
	case endsIn("passwords", "secrets", "apikeys", "tokens") && !endsIn("unsafepasswords"):
		return secretGroup
	case endsIn("password", "passwd", "passwort", "passphrase", "pwd", "secret", "token", "credential", "credentials",
		"authorization", "webhook", "webhookurl", "dsn", "textfilteringconfig", "passwordhash",
		"apikey", "secretkey", "accesskey", "privatekey", "licensekey", "licencekey", "authkey", "encryptionkey", "signingkey", "serverkey",
		"dbpass", "dbpw", "sqlpass", "basepass", "rconpass", "redispass", "mailpass", "smtppass", "storepass", "keypass"),
		name == "pass", name == "pw", strings.HasSuffix(strings.ToLower(key), ".pass"):
		return secret
	case endsIn("key", "keys", "license", "licence", "salt", "auth"),
		strings.Contains(name, "password"), strings.Contains(name, "secret"), strings.Contains(name, "token"):
		return ifRandom
	case endsIn("ip", "ipaddress", "loginaddress"):
		return ifAddress
	}
	return public
}

// hides reports whether value, without its quotes, must be masked under a key of this secrecy.
func (s secrecy) hides(value string) bool {
	switch {
	case strings.HasPrefix(value, placeholderStart):
		return s != public
	case s == ifAddress:
		address, err := netip.ParseAddr(value)
		return err == nil && !address.IsUnspecified() && !address.IsLoopback()
	case s == ifRandom:
		return len(value) >= 12 && !strings.ContainsAny(value, " :") &&
			strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter)
	case s == secretGroup && strings.Trim(value, "0123456789.") == "":
		return false // Economy plugins count in tokens.
	}
	return s != public && !slices.Contains([]string{"", "true", "false", "null", "~", "[]", "{}"}, value)
}
