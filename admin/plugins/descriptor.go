package plugins

import (
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcsteward/mcsteward/admin/plugins/versions"
)

// parserFor returns the reader of the descriptor with that name in a jar, or nil.
func parserFor(name string) func(text string) (Descriptor, error) {
	switch name {
	case "plugin.yml":
		return func(text string) (Descriptor, error) { return parsePlugin(Bukkit, text) }
	case "paper-plugin.yml":
		return func(text string) (Descriptor, error) { return parsePlugin(Paper, text) }
	case "bungee.yml":
		return func(text string) (Descriptor, error) { return parsePlugin(BungeeCord, text) }
	case "velocity-plugin.json":
		return parseVelocity
	case "fabric.mod.json":
		return parseFabric
	case "quilt.mod.json":
		return parseQuilt
	case "META-INF/neoforge.mods.toml":
		return func(text string) (Descriptor, error) { return parseForge(NeoForge, text) }
	case "META-INF/mods.toml":
		return func(text string) (Descriptor, error) { return parseForge(Forge, text) }
	}
	return nil
}

// require files a dependency. The game is never a missing jar.
func (d *Descriptor) require(id string, allowed versions.Range, required bool) {
	switch {
	case id == "":
	case id == "minecraft" && d.Loader.folder() == modsFolder:
		d.Game, d.Limits = allowed.String(), append(d.Limits, Dependency{id, allowed})
	case slices.ContainsFunc(d.Needs, func(need Dependency) bool { return need.ID == id }):
	case required:
		d.Needs = append(d.Needs, Dependency{id, allowed})
		d.Optional = slices.DeleteFunc(d.Optional, func(other string) bool { return other == id })
	default:
		if !slices.Contains(d.Optional, id) {
			d.Optional = append(d.Optional, id)
		}
		if allowed.String() != "" {
			d.Limits = append(d.Limits, Dependency{id, allowed})
		}
	}
}

// provide files other ids under the jar's own version.
func (d *Descriptor) provide(ids []string) {
	for _, id := range ids {
		d.Provides = append(d.Provides, Provided{id, d.Version})
	}
}

// parsePlugin walks nodes, since plugins repeat keys, which Bukkit allows and the decoder does not.
func parsePlugin(loader Loader, text string) (Descriptor, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		return Descriptor{}, err
	}
	root := document.Content[0]
	d := Descriptor{
		Loader: loader, ID: child(root, "name").Value, Version: child(root, "version").Value,
		Game: child(root, "api-version").Value, mainClass: child(root, "main").Value,
		Folia: strings.EqualFold(child(root, "folia-supported").Value, "true"),
	}
	d.provide(words(child(root, "provides")))
	required, optional := "depend", "softdepend"
	if loader == BungeeCord {
		required, optional, d.Game = "depends", "softDepends", ""
	}
	for _, id := range words(child(root, required)) {
		d.require(id, versions.Range{}, true)
	}
	for _, id := range words(child(root, optional)) {
		d.require(id, versions.Range{}, false)
	}
	isRequired := func(settings *yaml.Node) bool { return !strings.EqualFold(child(settings, "required").Value, "false") }
	dependencies := child(root, "dependencies")
	for _, phase := range []string{"bootstrap", "server"} {
		for pair := range slices.Chunk(child(dependencies, phase).Content, 2) {
			d.require(pair[0].Value, versions.Range{}, isRequired(pair[len(pair)-1]))
		}
	}
	if dependencies.Kind == yaml.SequenceNode { // Paper's form before 1.20
		for _, entry := range dependencies.Content {
			d.require(child(entry, "name").Value, versions.Range{}, isRequired(entry))
		}
	}
	return d, nil
}

// child returns the last value of key in a mapping, or an empty node.
func child(mapping *yaml.Node, key string) *yaml.Node {
	for i := len(mapping.Content) - 2; i >= 0 && mapping.Kind == yaml.MappingNode; i -= 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return &yaml.Node{}
}

func words(list *yaml.Node) (values []string) {
	for _, item := range list.Content {
		values = append(values, item.Value)
	}
	return values
}

// decodeLoosely takes what the loaders do: raw line ends and tabs inside strings, and text after the object.
func decodeLoosely(text string, into any) error {
	return json.NewDecoder(strings.NewReader(strings.NewReplacer("\n", " ", "\t", " ").Replace(text))).Decode(into)
}

func parseVelocity(text string) (Descriptor, error) {
	var plugin struct {
		ID, Name, Version, Main string
		Dependencies            []struct {
			ID       string
			Optional bool
		}
	}
	if err := decodeLoosely(text, &plugin); err != nil {
		return Descriptor{}, err
	}
	d := Descriptor{Loader: Velocity, ID: plugin.ID, Name: plugin.Name, Version: plugin.Version, mainClass: plugin.Main}
	for _, need := range plugin.Dependencies {
		d.require(need.ID, versions.Range{}, !need.Optional)
	}
	return d, nil
}
