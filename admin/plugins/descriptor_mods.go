package plugins

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mcsteward/mcsteward/admin/plugins/versions"
)

// readRange reads a string, a list of alternatives, or Quilt's {"any": […]} and {"all": […]}. Anything else sets no limit.
func readRange(syntax versions.Syntax, data json.RawMessage, depth int) (r versions.Range) {
	const maxDepth = 8
	var group struct{ Any, All []json.RawMessage }
	if json.Unmarshal(data, &r.Text) == nil {
		r.Syntax = syntax
	} else if depth < maxDepth && (json.Unmarshal(data, &group.Any) == nil || json.Unmarshal(data, &group) == nil) {
		for _, part := range group.Any {
			r.AnyOf = append(r.AnyOf, readRange(syntax, part, depth+1))
		}
		for _, part := range group.All {
			r.AllOf = append(r.AllOf, readRange(syntax, part, depth+1))
		}
	}
	return r
}

// entrypoint is the class of the first entry point in a list or alone, each a string or an object with a value.
type entrypoint string

func (e *entrypoint) UnmarshalJSON(data []byte) error {
	var list []json.RawMessage
	if json.Unmarshal(data, &list) == nil && len(list) > 0 {
		data = list[0]
	}
	var entry struct{ Value string }
	if json.Unmarshal(data, &entry.Value) == nil || json.Unmarshal(data, &entry) == nil {
		class, _, _ := strings.Cut(entry.Value, "::")
		*e = entrypoint(class)
	}
	return nil
}

func parseFabric(text string) (Descriptor, error) {
	var mod struct {
		ID, Name, Version, Environment        string
		Provides                              []string
		Entrypoints                           struct{ Main, Server entrypoint }
		Depends, Recommends, Suggests, Breaks map[string]json.RawMessage
	}
	if err := decodeLoosely(text, &mod); err != nil {
		return Descriptor{}, err
	}
	d := Descriptor{
		Loader: Fabric, ID: mod.ID, Name: mod.Name, Version: mod.Version, ClientOnly: strings.EqualFold(mod.Environment, "client"),
		mainClass: string(cmp.Or(mod.Entrypoints.Main, mod.Entrypoints.Server)),
	}
	d.provide(mod.Provides)
	for _, id := range slices.Sorted(maps.Keys(mod.Depends)) {
		d.require(id, readRange(versions.Fabric, mod.Depends[id], 0), true)
	}
	// The loader only warns about these, whatever their versions.
	for _, id := range slices.Concat(slices.Sorted(maps.Keys(mod.Recommends)), slices.Sorted(maps.Keys(mod.Suggests))) {
		if id != "minecraft" {
			d.require(id, versions.Range{}, false)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(mod.Breaks)) {
		d.Breaks = append(d.Breaks, Dependency{id, readRange(versions.Fabric, mod.Breaks[id], 0)})
	}
	return d, nil
}

// quiltReference is an id, or an object that has one.
type quiltReference struct {
	ID, Version      string
	Versions, Unless json.RawMessage
	Optional         bool
}

func (r *quiltReference) UnmarshalJSON(data []byte) error {
	type plain quiltReference
	if json.Unmarshal(data, &r.ID) != nil && json.Unmarshal(data, (*plain)(r)) != nil || r.Unless != nil {
		r.ID = "" // A choice between several mods, or a rule with an exception, is certain of none of them.
	}
	r.ID = r.ID[strings.LastIndexByte(r.ID, ':')+1:] // A Maven group may come first.
	return nil
}

func parseQuilt(text string) (Descriptor, error) {
	var file struct {
		Mod struct {
			ID, Version               string
			Metadata                  struct{ Name string }
			Entrypoints               struct{ Init, Main entrypoint }
			Depends, Breaks, Provides []quiltReference
		} `json:"quilt_loader"`
		Minecraft struct{ Environment string }
	}
	if err := decodeLoosely(text, &file); err != nil {
		return Descriptor{}, err
	}
	mod := file.Mod
	d := Descriptor{
		Loader: Quilt, ID: mod.ID, Name: mod.Metadata.Name, Version: mod.Version, ClientOnly: file.Minecraft.Environment == "client",
		mainClass: string(cmp.Or(mod.Entrypoints.Init, mod.Entrypoints.Main)),
	}
	for _, other := range mod.Provides {
		d.Provides = append(d.Provides, Provided{other.ID, cmp.Or(other.Version, mod.Version)})
	}
	for _, need := range mod.Depends {
		d.require(need.ID, readRange(versions.Quilt, need.Versions, 0), !need.Optional)
	}
	for _, rival := range mod.Breaks {
		if rival.ID != "" {
			d.Breaks = append(d.Breaks, Dependency{rival.ID, readRange(versions.Quilt, rival.Versions, 0)})
		}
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
			d.Provides = append(d.Provides, Provided{mod.ModID, mod.Version})
		}
		for _, need := range table.Dependencies[mod.ModID] {
			allowed := versions.Range{Syntax: versions.Maven, Text: need.VersionRange}
			switch kind := strings.ToLower(need.Type); {
			case strings.EqualFold(need.Side, "client") || kind == "discouraged":
			case kind == "incompatible":
				d.Breaks = append(d.Breaks, Dependency{need.ModID, allowed})
			default:
				d.require(need.ModID, allowed, kind == "required" || kind == "" && (need.Mandatory == nil || *need.Mandatory))
			}
		}
	}
	return d, nil
}
