package catalog

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/mcp/tool"
)

// synonymsOf lists the names that other bot tools, or callers, have for an argument.
func synonymsOf(name string) (synonyms []string) {
	for _, group := range [][]string{
		{"item", "itemName", "outputItem", "inputItem", "nameOrType", "blockType", "block", "name"},
		{"type", "blockType", "nameOrType"},
		{"entity", "target", "type", "player", "name"},
		{"count", "amount", "inputCount", "quantity"},
		{"maxDistance", "radius", "range", "distance"},
		{"message", "text"},
	} {
		if slices.ContainsFunc(group, func(word string) bool { return strings.EqualFold(word, strings.ReplaceAll(name, "_", "")) }) {
			synonyms = append(synonyms, group...)
		}
	}
	return synonyms
}

// decodeLeniently is Decode, which also takes an argument under a synonym.
func decodeLeniently[In any](schema *tool.Schema, raw json.RawMessage, args *routed[In]) error {
	err := schema.Decode(raw, args)
	if err == nil {
		return nil
	}
	if renamed, changed := withOwnNames(schema, raw); changed {
		return schema.Decode(renamed, args)
	}
	return err
}

// withOwnNames renames each argument that the schema lacks, if it can mean only
// one that the schema has. The tools keep the names that users of other bots know,
// so the same thing is item here and outputItem there.
func withOwnNames(schema *tool.Schema, args json.RawMessage) (renamed json.RawMessage, changed bool) {
	var given map[string]json.RawMessage
	if json.Unmarshal(args, &given) != nil {
		return nil, false
	}
	own, members := schema.Properties.Names(), map[string]json.RawMessage{}
	for name, value := range given {
		synonyms := synonymsOf(name)
		meant := slices.DeleteFunc(slices.Clone(own), func(known string) bool { return !slices.Contains(synonyms, known) })
		if len(meant) == 1 && given[meant[0]] == nil && members[meant[0]] == nil {
			name, changed = meant[0], true
		}
		members[name] = value
	}
	renamed, err := json.Marshal(members)
	return renamed, changed && err == nil
}
