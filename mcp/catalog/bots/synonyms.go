package bots

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/mcp/tool"
)

// synonymsOf lists the names that other bot tools, or callers, have for an argument. They
// do not all go both ways: a search's range is its maxDistance, but a walk's is not.
func synonymsOf(own string) []string {
	thing := []string{"item", "itemName", "block", "name"}
	switch own {
	case "item", "itemName", "outputItem":
		return append(thing, "outputItem", "nameOrType", "blockType")
	case "blockType", "nameOrType":
		return append(thing, "type", "nameOrType", "blockType")
	case "inputItem":
		return append(thing, own)
	case "entity", "target", "type", "player", "name":
		return []string{"entity", "target", "type", "player", "name"}
	case "count", "amount", "inputCount":
		return []string{own, "count", "amount", "quantity"}
	case "maxDistance", "radius", "range", "distance":
		return []string{own, "radius", "range", "distance"}
	case "message":
		return []string{"text"}
	}
	return nil
}

// decodeLeniently is Decode, which also takes an argument under a synonym.
func decodeLeniently(schema *tool.Schema, raw json.RawMessage, args *routed) error {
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
	for _, name := range slices.Sorted(maps.Keys(given)) { // Of two synonyms, the same one is refused each time.
		value := given[name]
		isName := func(word string) bool { return strings.EqualFold(word, strings.ReplaceAll(name, "_", "")) }
		meant := slices.DeleteFunc(slices.Clone(own), func(known string) bool { return !slices.ContainsFunc(synonymsOf(known), isName) })
		if len(meant) == 1 && given[meant[0]] == nil && members[meant[0]] == nil {
			name, changed = meant[0], true
		}
		members[name] = value
	}
	renamed, err := json.Marshal(members)
	return renamed, changed && err == nil
}
