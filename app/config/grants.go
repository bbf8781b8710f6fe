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
	"github.com/mcsteward/mcsteward/internal/suggest"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// Grants returns the rights of each token. builtin gives the tools' names and options.
func (c *Config) Grants(builtin tool.Set) (map[string]*access.Profile, error) {
	known := tool.Join(builtin)
	for _, name := range slices.Sorted(maps.Keys(c.CommandTools)) {
		if _, taken := builtin.Find(name); taken {
			return nil, fmt.Errorf("%s: %w", Path(c.Dir), c.wrong(errors.New("a built-in tool has this name"), "commandTools", name))
		}
		known.Tools = append(known.Tools, tool.Tool{Spec: tool.Spec{Name: name}})
	}
	if err := c.checkScheduledCalls(known); err != nil {
		return nil, err
	}
	grants := map[string]*access.Profile{}
	for _, name := range c.ProfileNames() {
		profile, err := c.rights(name, known)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", Path(c.Dir), err)
		}
		if token := c.Access[name].Token; token != "" {
			grants[token] = profile
		}
	}
	return grants, nil
}

func (c *Config) rights(name string, known tool.Set) (*access.Profile, error) {
	written := c.Access[name]
	profile := &access.Profile{
		Name: name, Preset: written.Preset, Tools: map[string]bool{}, Ask: map[string]bool{}, Options: map[string]access.Options{},
		LimitsPaths:    len(written.Paths.Allow)+len(written.Paths.Deny) > 0,
		CallsPerMinute: *cmp.Or(written.CallsPerMinute, new(defaultCallsPerMinute)),
		Files:          files.Rules{Allow: written.Paths.Allow, Deny: append(c.privatePaths(), written.Paths.Deny...)},
		Bots:           access.BotRules{Names: written.Bots, SightOnly: written.Preset == access.Companion},
	}
	if written.Preset == "" && written.Tools == nil {
		profile.Preset = access.Observer
	}
	spelling, err := c.readTools(profile, known)
	if err != nil {
		return nil, err
	}
	for _, typed := range written.Ask {
		id, err := c.policyID(typed, known)
		if err != nil {
			return nil, c.wrong(err, "access", name, "ask")
		}
		profile.Ask[id] = true
	}
	addImpliedTools(profile, known)
	for _, t := range known.Tools {
		if t.Options == nil {
			continue
		}
		options := cmp.Or(profile.Options[t.Name], t.Options())
		if err := options.Apply(profile, profile.Grants(t.Access())); err != nil {
			return nil, c.wrong(err, "access", name, "tools", cmp.Or(spelling[t.Name], t.Name))
		}
	}
	return profile, nil
}

// readTools fills in the profile's Tools and Options, and returns how the file spells each tool's name.
func (c *Config) readTools(profile *access.Profile, known tool.Set) (spelling map[string]string, err error) {
	spelling = map[string]string{}
	written := c.Access[profile.Name].Tools
	for _, typed := range slices.Sorted(maps.Keys(written)) {
		path := []string{"access", profile.Name, "tools", typed}
		name, err := c.policyID(typed, known)
		if err == nil && spelling[name] != "" {
			err = fmt.Errorf("%s is listed twice", name)
		}
		if err != nil {
			return nil, c.wrong(err, path...)
		}
		spelling[name], profile.Tools[name] = typed, !written[typed].off
		if node := written[typed].options; node != nil {
			t, _ := known.Find(name) // A pattern or a mounted tool takes no options.
			if profile.Options[name], err = decodeOptions(node, t, strings.Join(path, ".")); err != nil {
				return nil, err
			}
		}
	}
	return spelling, nil
}

// decodeOptions returns nil for a tool that takes none.
func decodeOptions(node *yaml.Node, t tool.Tool, path string) (access.Options, error) {
	if t.Options == nil {
		return nil, conform(node, reflect.TypeFor[struct{}](), path)
	}
	options := t.Options()
	if err := conform(node, reflect.TypeOf(options), path); err != nil {
		return nil, err
	}
	return options, node.Decode(options)
}

// toolsWithOption names the built-in tools that take the option.
func toolsWithOption(key string) (names []string) {
	for _, t := range catalog.Listing().Tools {
		if t.Options != nil && yamlFields(reflect.TypeOf(t.Options()).Elem())[key] != nil {
			names = append(names, t.Name)
		}
	}
	return names
}

// addImpliedTools sets the tools that the profile does not name, but that follow from those it does.
func addImpliedTools(profile *access.Profile, known tool.Set) {
	// A change may take long or wait for approval, and its caller must be able to learn how it ended.
	makesChanges := len(profile.Ask) > 0 || slices.ContainsFunc(known.Tools, func(t tool.Tool) bool {
		return t.Toolset != "" && t.Family == access.AdminTools && t.Effect != tool.Reads && profile.Grants(t.Access())
	})
	for _, t := range known.Tools {
		if t.OffWith != "" && profile.Asks(t.OffWith) {
			profile.Ask[t.Name] = true
		}
		_, named := profile.Tools[t.Name]
		switch on, set := profile.Tools[t.OffWith]; {
		case named:
		case set && !on:
			profile.Tools[t.Name] = false
		case t.Toolset == access.Jobs && makesChanges && !profile.Grants(t.Access()) && !profile.TurnsOff(t.Name):
			profile.Tools[t.Name] = true
		}
	}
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

// privatePaths returns globs for the certificate files and the backups that the owner keeps inside the server's folder.
func (c *Config) privatePaths() []string {
	paths := []string{c.SSL.CertFile, c.SSL.KeyFile}
	for _, prefix := range slices.Sorted(maps.Keys(c.Mounts)) {
		paths = append(paths, c.Mounts[prefix].CAFile)
	}
	var globs []string
	add := func(path, suffix string) {
		if inside, err := filepath.Rel(c.Dir, c.Resolve(path)); path != "" && err == nil && filepath.IsLocal(inside) && inside != "." {
			globs = append(globs, regexp.MustCompile(`[][{}*\\]`).ReplaceAllLiteralString(filepath.ToSlash(inside), "?")+suffix)
		}
	}
	for _, path := range paths {
		add(path, "")
	}
	add(c.Backups.Dir, "/**") // A glob with no slash would apply at every depth.
	return globs
}
