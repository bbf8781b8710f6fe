package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/admin/guard"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/internal/suggest"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// defaultCallsPerMinute is far above what a model or a script of `call`s makes.
const defaultCallsPerMinute = 30_000

// Profile is one entry under access.
type Profile struct {
	// Token is empty when the profile is switched off.
	Token          string                 `yaml:"token"`
	Preset         access.Preset          `yaml:"preset"`
	Tools          map[string]ToolSetting `yaml:"tools"`
	Paths          Paths                  `yaml:"paths"`
	Bots           []string               `yaml:"bots"`
	CallsPerMinute *int                   `yaml:"callsPerMinute"`
}

// Paths limits every file tool of a profile.
type Paths struct {
	Allow []string `yaml:"allow"`
	Deny  []string `yaml:"deny"`
}

// ToolSetting is true, false, or options, which imply true. Each option's tag names the tools that take it.
type ToolSetting struct {
	Off bool `yaml:"-"`

	MaxLogLines      *int     `yaml:"maxLogLines" tools:"server_logs"`
	MaxLogBytes      *int     `yaml:"maxLogBytes" tools:"server_logs"`
	ShowAddresses    bool     `yaml:"showAddresses" tools:"server_logs"`
	ShowPasswords    bool     `yaml:"showPasswords" tools:"server_logs"`
	CommandWhitelist []string `yaml:"commandWhitelist" tools:"server_command"`
	CommandBlacklist []string `yaml:"commandBlacklist" tools:"server_command"`
	UnsafeWrites     bool     `yaml:"unsafeWrites" tools:"fs_write fs_edit"`
	AllowPlayers     bool     `yaml:"allowPlayers" tools:"attack"`
}

// UnmarshalYAML reads either form.
func (s *ToolSetting) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		s.Off = node.Value == "false"
		return nil
	}
	type options ToolSetting
	return node.Decode((*options)(s))
}

func (s ToolSetting) check(toolName string) error {
	value := reflect.ValueOf(s)
	for _, field := range reflect.VisibleFields(value.Type()) {
		takers := strings.Fields(field.Tag.Get("tools"))
		if len(takers) > 0 && !value.FieldByIndex(field.Index).IsZero() && !slices.Contains(takers, toolName) {
			return fmt.Errorf("%s is an option of %s", field.Tag.Get("yaml"), takers[0])
		}
	}
	if s.MaxLogLines != nil && *s.MaxLogLines < 1 || s.MaxLogBytes != nil && *s.MaxLogBytes < 1 {
		return errors.New("maxLogLines and maxLogBytes must be at least 1")
	}
	return guard.Rules{Whitelist: s.CommandWhitelist, Blacklist: s.CommandBlacklist}.Validate()
}

// ProfileNames lists the profiles in alphabetical order.
func (c *Config) ProfileNames() []string { return slices.Sorted(maps.Keys(c.Access)) }

func (c *Config) checkAccess() error {
	profileName, token := regexp.MustCompile(`^\w[\w-]{0,39}$`), regexp.MustCompile(`^[\w.~+/=-]{16,512}$`)
	holders := map[string]string{}
	for _, name := range c.ProfileNames() {
		profile := c.Access[name]
		switch {
		case !profileName.MatchString(name):
			return c.wrong(errors.New("a profile's name is up to 40 letters, digits, hyphens and underscores"), "access", withoutTokens(name))
		case profile.Token != "" && !token.MatchString(profile.Token):
			return c.wrong(fmt.Errorf(`must be at least 16 letters and digits; set it to "" and run: mcsteward token new %s`, name), "access", name, "token")
		case profile.Token != "" && holders[profile.Token] != "":
			return c.wrong(fmt.Errorf("is also the token of %s; each profile needs its own", holders[profile.Token]), "access", name, "token")
		case profile.Preset != "" && !slices.Contains(access.Presets, profile.Preset):
			return c.wrong(fmt.Errorf("must be one of %s", strings.Trim(fmt.Sprint(access.Presets), "[]")), "access", name, "preset")
		case profile.CallsPerMinute != nil && *profile.CallsPerMinute < 1:
			return c.wrong(errors.New("must be at least 1"), "access", name, "callsPerMinute")
		case profile.Bots != nil && len(profile.Bots) == 0:
			return c.wrong(errors.New("is empty; name the bots that the profile may use, or remove the key to allow all"), "access", name, "bots")
		case profile.Paths.Allow != nil && len(profile.Paths.Allow) == 0:
			return c.wrong(errors.New("is empty; name the paths that the profile may use, or remove the key to allow all"), "access", name, "paths", "allow")
		}
		if err := (files.Rules{Allow: profile.Paths.Allow, Deny: profile.Paths.Deny}).Validate(); err != nil {
			return c.wrong(err, "access", name, "paths")
		}
		holders[profile.Token] = name
	}
	return nil
}

// Grants returns the rights of each token. builtin is needed to check the tools' names.
func (c *Config) Grants(builtin tool.Set) (map[string]*access.Profile, error) {
	known := tool.Join(builtin)
	for _, name := range slices.Sorted(maps.Keys(c.CommandTools)) {
		if _, taken := builtin.Find(name); taken {
			return nil, fmt.Errorf("%s: %w", Path(c.Dir), c.wrong(errors.New("a built-in tool has this name"), "commandTools", name))
		}
		known.Tools = append(known.Tools, tool.Tool{Spec: tool.Spec{Name: name}})
	}
	grants := map[string]*access.Profile{}
	for _, name := range c.ProfileNames() {
		settings, err := c.toolSettings(name, known)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", Path(c.Dir), err)
		}
		if token := c.Access[name].Token; token != "" {
			grants[token] = c.rights(name, settings)
		}
	}
	return grants, nil
}

// toolSettings returns a profile's tools under their canonical names.
func (c *Config) toolSettings(profile string, known tool.Set) (map[string]ToolSetting, error) {
	settings := map[string]ToolSetting{}
	for _, typed := range slices.Sorted(maps.Keys(c.Access[profile].Tools)) {
		setting := c.Access[profile].Tools[typed]
		name, err := c.policyID(typed, known)
		if _, twice := settings[name]; err == nil && twice {
			err = fmt.Errorf("%s is listed twice", name)
		}
		if err = cmp.Or(err, setting.check(name)); err != nil {
			return nil, c.wrong(err, "access", profile, "tools", typed)
		}
		settings[name] = setting
	}
	return settings, nil
}

// policyID resolves a key under tools. A mounted server's tools are not known until it answers.
func (c *Config) policyID(typed string, known tool.Set) (string, error) {
	if t, ok := known.Find(typed); ok {
		return t.Name, nil
	}
	name := tool.CanonicalName(typed)
	start, wild := strings.CutSuffix(name, "*")
	if wild && slices.ContainsFunc(known.Names(), func(name string) bool { return strings.HasPrefix(name, start) }) {
		return name, nil
	}
	for prefix := range c.Mounts {
		if strings.HasPrefix(name, prefix+"_") {
			return name, nil
		}
	}
	return "", fmt.Errorf("unknown tool%s", suggest.Hint(name, known.Names()))
}

func (c *Config) rights(name string, settings map[string]ToolSetting) *access.Profile {
	written, logTool := c.Access[name], settings["server_logs"]
	profile := &access.Profile{
		Name: name, Preset: written.Preset, Tools: map[string]bool{},
		CallsPerMinute: valueOr(written.CallsPerMinute, defaultCallsPerMinute),
		Files: files.Rules{
			Allow: written.Paths.Allow, Deny: append(c.privatePaths(), written.Paths.Deny...),
			UnsafeWrites: settings["fs_write"].UnsafeWrites || settings["fs_edit"].UnsafeWrites,
		},
		Logs: logs.Rules{
			MaxLines: valueOr(logTool.MaxLogLines, 0), MaxBytes: valueOr(logTool.MaxLogBytes, 0),
			ShowAddresses: logTool.ShowAddresses, ShowPasswords: logTool.ShowPasswords,
		},
		Bots: access.BotRules{
			Names: written.Bots, AttackPlayers: settings["attack"].AllowPlayers, SightOnly: written.Preset == access.Companion,
		},
	}
	if written.Preset == "" && written.Tools == nil {
		profile.Preset = access.Observer
	}
	for toolName, setting := range settings {
		profile.Tools[toolName] = !setting.Off
	}
	// Whoever turns off reading or writing means the other ways to do it too.
	for other, main := range map[string]string{"fs_edit": "fs_write", "fs_undo": "fs_write", "fs_search": "fs_read"} {
		if _, named := settings[other]; !named && settings[main].Off {
			profile.Tools[other] = false
		}
	}
	if profile.Grants("server_command", access.AdminTools) {
		command := settings["server_command"]
		profile.Commands = guard.Rules{Whitelist: command.CommandWhitelist, Blacklist: command.CommandBlacklist}
		if command.CommandWhitelist == nil {
			profile.Commands.Whitelist = guard.DefaultWhitelist()
		}
	}
	return profile
}

// privatePaths returns globs for the certificate files that the owner keeps inside the server's folder.
func (c *Config) privatePaths() []string {
	paths := []string{c.SSL.CertFile, c.SSL.KeyFile}
	for _, prefix := range slices.Sorted(maps.Keys(c.Mounts)) {
		paths = append(paths, c.Mounts[prefix].CAFile)
	}
	var globs []string
	for _, path := range paths {
		if inside, err := filepath.Rel(c.Dir, c.Resolve(path)); path != "" && err == nil && filepath.IsLocal(inside) {
			globs = append(globs, regexp.MustCompile(`[][{}*\\]`).ReplaceAllLiteralString(filepath.ToSlash(inside), "?"))
		}
	}
	return globs
}

func valueOr(value *int, fallback int) int {
	if value == nil {
		return fallback
	}
	return *value
}

// Pick returns name if it is a profile. For "" it picks owner, or the only profile there is.
func (c *Config) Pick(name string) (string, error) {
	names := c.ProfileNames()
	if name == "" && len(names) == 1 {
		return names[0], nil
	}
	if name = cmp.Or(name, "owner"); !slices.Contains(names, name) {
		return "", fmt.Errorf("%s has no profile %q; it has: %s", Path(c.Dir), name, cmp.Or(strings.Join(names, ", "), "none"))
	}
	return name, nil
}

// Token returns the token of the profile that Pick chooses.
func (c *Config) Token(profile string) (string, error) {
	name, err := c.Pick(profile)
	if err == nil && c.Access[name].Token == "" {
		err = fmt.Errorf("the profile %s has no token; make one with: mcsteward token new %[1]s", name)
	}
	return c.Access[name].Token, err
}
