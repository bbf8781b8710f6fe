package files

import (
	"path"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/affix"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// A format is a settings syntax that we can parse.
type format int

const (
	plainText format = iota
	yamlFormat
	jsonFormat
	json5Format
	tomlFormat
	propertiesFormat
	hoconFormat
	xmlFormat
	// keyValueFormat is any file with a setting on each line: INI, Forge's .cfg, the SNBT of FTB's mods.
	keyValueFormat
)

func (f format) String() string {
	return [...]string{"text", "YAML", "JSON", "JSON5", "TOML", "a properties file", "HOCON", "XML", "a list of settings"}[f]
}

// formatOf goes by the last extension that it knows, so that config.yml.bak is still YAML.
func formatOf(name string) format {
	if hasExtension(name, "json5", "jsonc") {
		return json5Format
	}
	if hasExtension(name, "txt") && matches(name, "**/dynmap/{configuration,worlds,shaders,perspectives,lightings,custom-*,templates/*}.txt") {
		return yamlFormat
	}
	_, extensions, _ := strings.Cut(folder.Fold(path.Base(name)), ".")
	for _, extension := range slices.Backward(strings.FieldsFunc(extensions, func(c rune) bool { return c < 'a' || c > 'z' })) {
		switch extension {
		case "yml", "yaml":
			return yamlFormat
		case "json", "mcmeta":
			return jsonFormat
		case "toml":
			return tomlFormat
		case "properties":
			return propertiesFormat
		case "conf", "hocon":
			return hoconFormat
		case "xml":
			return xmlFormat
		case "cfg", "ini", "snbt":
			return keyValueFormat
		}
	}
	return plainText
}

// formatByContent corrects formatOf by a file's text, since plugins and mods choose their endings freely.
func formatByContent(name, text string) format {
	byName := formatOf(name)
	switch {
	case byName == jsonFormat && commentLine().MatchString(text):
		return json5Format
	case byName == hoconFormat && parses(hoconFormat, text), hasExtension(name, "snbt", "ini", "md", "csv", "sk"):
	case byName != plainText && byName != hoconFormat && byName != keyValueFormat:
	case isYAMLSettings(text):
		return yamlFormat
	case byName == plainText && strings.HasPrefix(text, "{") && parses(jsonFormat, text):
		return jsonFormat
	case byName == hoconFormat && strings.TrimSpace(text) != "" && !strings.ContainsAny(text, "{=") && !strings.Contains(text, ": "):
		return keyValueFormat // Carpet writes "rule value".
	}
	return byName
}

func parses(syntax format, text string) bool {
	_, err := flatten(syntax, text)
	return err == nil
}

// isYAMLSettings tells settings from prose that happens to be YAML, such as "Rule 1: be kind".
func isYAMLSettings(text string) bool {
	settings, err := flatten(yamlFormat, text)
	isProse := func(s setting) bool {
		top, _, _ := strings.Cut(s.path, ".")
		return top == "" || strings.ContainsAny(top, " =")
	}
	isTelling := func(s setting) bool { return s.isLiteral() || strings.Contains(s.path, ".") }
	return err == nil && len(settings) > 1 && !slices.ContainsFunc(settings, isProse) && slices.ContainsFunc(settings, isTelling)
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.TrimPrefix(path.Ext(folder.Fold(name)), "."))
}

// matches reports whether one of globs, which are in lower case, covers name.
func matches(name string, globs ...string) bool {
	name = folder.Fold(name)
	return slices.ContainsFunc(globs, func(glob string) bool { return covers(glob, name) })
}

func isNBT(name string) bool {
	return hasExtension(name, "dat", "dat_old", "nbt", "schem", "schematic", "litematic")
}

// isBinary spares a search from opening the bulk of a server's files.
func isBinary(name string) bool {
	return hasExtension(name, "mca", "mcc", "mcr", "jar", "zip", "zst", "png", "class", "so", "db", "sqlite")
}

// isLog reports whether name is output of the server, which may show addresses and typed passwords.
func isLog(name string) bool {
	if strings.HasPrefix(name, "logs/") {
		return true
	}
	return matches(name, "**/{logs,log,crash-reports}/*", "debug/*", "**/*.{log,out}", "**/*.log.*", "**/screenlog.*") &&
		(formatOf(name) == plainText || matches(name, "logs"))
}

// looksLikeLog recognises a log that was saved under another name, by its first line.
func looksLikeLog(head []byte) bool {
	first, _, _ := strings.Cut(string(head[:min(len(head), 512)]), "\n")
	return logline.Parse(strings.TrimSpace(first)).HasHeader
}

// isAllSecret reports whether name is a secret as a whole, with no keys by which to mask it.
func isAllSecret(name string) bool {
	name = folder.Fold(name)
	base := strings.TrimSuffix(path.Base(name), ".txt")
	lastWord := base[strings.LastIndexAny(base, "-_")+1:]
	if base == "keystore" || slices.Contains([]string{"secret", "secrets", "password", "token", "key"}, strings.TrimPrefix(lastWord, ".")) {
		return true
	}
	// This runs for every file of a search, where globs would take as long as the reading.
	return slices.ContainsFunc(strings.Split(name, "/"), isSecretName) || strings.Contains("/"+name, "/secrets/")
}

// isSecretName reports whether a file or folder of that name, in lower case, holds only secrets.
func isSecretName(base string) bool {
	endings := strings.Split(base, ".")[1:]
	for i, ending := range endings {
		switch ending {
		case "pem", "key", "secret", "hprof":
			return true
		case "jks", "keystore", "p12", "pfx", "ppk", "token", "jfr":
			if i == len(endings)-1 {
				return true
			}
		}
	}
	switch base {
	// The server folder is often its user's home.
	case ".ssh", ".gnupg", ".aws", ".docker", ".kube", ".config", ".local", ".git", ".git-credentials", ".netrc", ".pgpass", ".my.cnf", ".npmrc",
		".secrets", ".env", "console_history":
		return true
	}
	return affix.HasPrefix(base, "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".rcon-cli.", ".env.") ||
		strings.HasPrefix(base, ".") && strings.HasSuffix(base, "_history")
}
