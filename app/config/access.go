package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/mcp/access"
)

// defaultCallsPerMinute is far above what a model or a script of `call`s makes.
const defaultCallsPerMinute = 30_000

// Profile is one entry under access.
type Profile struct {
	// Token is empty when the profile is switched off.
	Token  string                 `yaml:"token"`
	Preset access.Preset          `yaml:"preset"`
	Tools  map[string]ToolSetting `yaml:"tools"`
	// Ask names the tools whose every call needs the owner's approval.
	Ask            []string `yaml:"ask"`
	Paths          Paths    `yaml:"paths"`
	Bots           []string `yaml:"bots"`
	CallsPerMinute *int     `yaml:"callsPerMinute"`
}

// Paths limits every file tool of a profile.
type Paths struct {
	Allow []string `yaml:"allow"`
	Deny  []string `yaml:"deny"`
}

// ToolSetting is true, false, or options, which imply true. The tool's definition says which options it takes.
type ToolSetting struct {
	off bool
	// options is nil for true and false.
	options *yaml.Node
}

// UnmarshalYAML reads either form.
func (s *ToolSetting) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		s.off = node.Value == "false"
	} else {
		s.options = node
	}
	return nil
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
