// Package authplugins recognises the plugins and mods that decide who a player is or what a player may do.
// Changing their files and turning them on or off both wait for the owner's approval.
package authplugins

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// The patterns see a name's letters in lower case. Most such plugins say what they do; the rest are listed.
var (
	logins = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`auth(?:$|[^o]|oriz)|login|logon|password|twofactor|totp|whitelist|allowlist|` +
			`jpremium|bungeeguard|safenet|floodgate|geyser|fabricproxy|proxycompatible|^pcf|forwarding|bungeeforge|crossstitch|opguard|opprotect|antiop`)
	})
	permissions = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`permission|perms|groupmanager|powerranks|ftbranks|playerroles|^roles(?:json)?$|^vault(?:unlocked)?(?:jar)?(?:disabled)?$`)
	})
)

// Role returns what the plugin, jar, folder or file called name decides, as the end of
// a sentence that starts with the name. It returns "" for any other plugin.
func Role(name string) string {
	lower := strings.ToLower(strings.ToUpper(name))
	letters := strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) {
			return c
		}
		return -1
	}, lower)
	switch {
	case permissions().MatchString(letters):
		return "decides what players may do"
	case logins().MatchString(letters), strings.Contains(lower, "2fa") && !isHexadecimal(lower):
		return "decides who may join, or who a player is taken to be"
	}
	return ""
}

// isHexadecimal recognises a file that is named after a UUID or a hash, in which "2fa" means nothing.
func isHexadecimal(name string) bool {
	base, _, _ := strings.Cut(name, ".")
	return len(base) >= 32 && strings.Trim(base, "0123456789abcdef-") == ""
}
