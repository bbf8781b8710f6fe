package reports

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/gamedata/internal/jsonfile"
)

// tagValue is a member's name, or another tag's after "#".
type tagValue string

func (v *tagValue) UnmarshalJSON(text []byte) error {
	if text[0] == '{' { // an optional member
		return json.Unmarshal(text, &struct{ ID *string }{(*string)(v)})
	}
	return json.Unmarshal(text, (*string)(v))
}

func (im *importer) readTags() error {
	for _, kind := range []string{"block", "item", "fluid", "entity_type"} {
		folder := path.Join(tagFolder, kind)
		names, err := listJSON(im.files, folder)
		if err != nil {
			return err
		}
		tags := map[string][]tagValue{}
		for _, name := range names {
			file, err := jsonfile.Read[struct{ Values []tagValue }](im.files, jsonFile(folder, name))
			if err != nil {
				return fmt.Errorf("tag %s: %w", name, err)
			}
			tags[name] = file.Values
		}
		for _, name := range names {
			ids := resolve(tags, name, im.registries[kind], map[string]bool{})
			slices.Sort(ids)
			im.facts.Tags = append(im.facts.Tags, gamedata.TagFacts{Registry: kind, Name: name, IDs: slices.Compact(ids)})
		}
	}
	return nil
}

// resolve lists a tag's members, and those of the tags in it that are not yet seen.
func resolve(tags map[string][]tagValue, name string, members registry, seen map[string]bool) []int32 {
	if seen[name] {
		return nil
	}
	seen[name] = true
	var ids []int32
	for _, value := range tags[name] {
		if nested, ok := strings.CutPrefix(string(value), "#"); ok {
			ids = append(ids, resolve(tags, gamedata.Bare(nested), members, seen)...)
		} else if id, ok := members.ids[gamedata.Bare(string(value))]; ok {
			ids = append(ids, id)
		}
	}
	return ids
}

// tagged reports whether the named member of a registry is in any of tags.
func (im *importer) tagged(kind, member string, tags ...string) bool {
	id := im.registries[kind].ids[member]
	return slices.ContainsFunc(im.facts.Tags, func(tag gamedata.TagFacts) bool {
		return tag.Registry == kind && slices.Contains(tags, tag.Name) && slices.Contains(tag.IDs, id)
	})
}
