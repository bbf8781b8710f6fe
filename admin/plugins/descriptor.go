package plugins

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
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

// require files a dependency. The game, Java and the loader are never missing jars.
func (d *Descriptor) require(id, versions string, required bool) {
	if versions == "*" {
		versions = ""
	}
	switch {
	case id == "minecraft" && d.Loader.folder() == modsFolder:
		d.Game = versions
	case id == "" || slices.ContainsFunc(d.Needs, func(need Dependency) bool { return need.ID == id }):
	case required:
		d.Needs = append(d.Needs, Dependency{ID: id, Versions: versions})
	case !slices.Contains(d.Optional, id):
		d.Optional = append(d.Optional, id)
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
		Game: child(root, "api-version").Value, Provides: words(child(root, "provides")),
	}
	required, optional := "depend", "softdepend"
	if loader == BungeeCord {
		required, optional, d.Game = "depends", "softDepends", ""
	}
	for _, id := range words(child(root, required)) {
		d.require(id, "", true)
	}
	for _, id := range words(child(root, optional)) {
		d.require(id, "", false)
	}
	isRequired := func(settings *yaml.Node) bool { return !strings.EqualFold(child(settings, "required").Value, "false") }
	dependencies := child(root, "dependencies")
	for _, phase := range []string{"bootstrap", "server"} {
		for pair := range slices.Chunk(child(dependencies, phase).Content, 2) {
			d.require(pair[0].Value, "", isRequired(pair[len(pair)-1]))
		}
	}
	if dependencies.Kind == yaml.SequenceNode { // Paper's form before 1.20
		for _, entry := range dependencies.Content {
			d.require(child(entry, "name").Value, "", isRequired(entry))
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

// versionRange is a string, or a list of alternatives.
type versionRange string

func (v *versionRange) UnmarshalJSON(data []byte) error {
	var choices []string
	if json.Unmarshal(data, &choices) == nil {
		*v = versionRange(strings.Join(choices, " or "))
	} else if json.Unmarshal(data, (*string)(v)) != nil {
		*v = "" // Quilt's nested forms are not shown.
	}
	return nil
}

// decodeLoosely takes the raw line ends and tabs inside strings that the loaders do.
func decodeLoosely(text string, into any) error {
	return json.Unmarshal([]byte(strings.NewReplacer("\n", " ", "\t", " ").Replace(text)), into)
}

func parseFabric(text string) (Descriptor, error) {
	var mod struct {
		ID, Name, Version, Environment string
		Provides                       []string
		Depends, Recommends, Suggests  map[string]versionRange
	}
	if err := decodeLoosely(text, &mod); err != nil {
		return Descriptor{}, err
	}
	d := Descriptor{Loader: Fabric, ID: mod.ID, Name: mod.Name, Version: mod.Version, Provides: mod.Provides, ClientOnly: mod.Environment == "client"}
	for i, group := range []map[string]versionRange{mod.Depends, mod.Recommends, mod.Suggests} {
		for _, id := range slices.Sorted(maps.Keys(group)) {
			if i == 0 || id != "minecraft" {
				d.require(id, string(group[id]), i == 0)
			}
		}
	}
	return d, nil
}

func parseVelocity(text string) (Descriptor, error) {
	var plugin struct {
		ID, Name, Version string
		Dependencies      []struct {
			ID       string
			Optional bool
		}
	}
	if err := decodeLoosely(text, &plugin); err != nil {
		return Descriptor{}, err
	}
	d := Descriptor{Loader: Velocity, ID: plugin.ID, Name: plugin.Name, Version: plugin.Version}
	for _, need := range plugin.Dependencies {
		d.require(need.ID, "", !need.Optional)
	}
	return d, nil
}

// quiltReference is an id, or an object that has one.
type quiltReference struct {
	ID       string
	Versions versionRange
	Optional bool
}

func (r *quiltReference) UnmarshalJSON(data []byte) error {
	type plain quiltReference
	if json.Unmarshal(data, &r.ID) != nil && json.Unmarshal(data, (*plain)(r)) != nil {
		r.ID = "" // A choice between several mods requires none of them.
	}
	r.ID = r.ID[strings.LastIndexByte(r.ID, ':')+1:] // A Maven group may come first.
	return nil
}

func parseQuilt(text string) (Descriptor, error) {
	var file struct {
		Mod struct {
			ID, Version       string
			Metadata          struct{ Name string }
			Depends, Provides []quiltReference
		} `json:"quilt_loader"`
		Minecraft struct{ Environment string }
	}
	if err := decodeLoosely(text, &file); err != nil {
		return Descriptor{}, err
	}
	mod := file.Mod
	d := Descriptor{Loader: Quilt, ID: mod.ID, Name: mod.Metadata.Name, Version: mod.Version, ClientOnly: file.Minecraft.Environment == "client"}
	for _, other := range mod.Provides {
		d.Provides = append(d.Provides, other.ID)
	}
	for _, need := range mod.Depends {
		d.require(need.ID, string(need.Versions), !need.Optional)
	}
	return d, nil
}

func parseForge(loader Loader, text string) (Descriptor, error) {
	var file struct {
		ClientSideOnly bool
		Mods           []struct{ ModID, Version, DisplayName string }
	}
	if err := toml.Unmarshal([]byte(text), &file); err != nil || len(file.Mods) == 0 {
		return Descriptor{}, err
	}
	first := file.Mods[0]
	d := Descriptor{Loader: loader, ID: first.ModID, Name: first.DisplayName, Version: first.Version, ClientOnly: file.ClientSideOnly}
	var table struct {
		Dependencies map[string][]struct {
			ModID, VersionRange, Type, Side string
			Mandatory                       *bool
		}
	}
	_ = toml.Unmarshal([]byte(text), &table) // The loader too passes over a table of another shape.
	for i, mod := range file.Mods {
		if i > 0 {
			d.Provides = append(d.Provides, mod.ModID)
		}
		for _, need := range table.Dependencies[mod.ModID] {
			kind := strings.ToLower(need.Type)
			if !strings.EqualFold(need.Side, "client") && kind != "incompatible" && kind != "discouraged" {
				d.require(need.ModID, need.VersionRange, kind == "required" || kind == "" && (need.Mandatory == nil || *need.Mandatory))
			}
		}
	}
	return d, nil
}
