package bots

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzSynonyms gives any arguments to every bot tool. Renaming loses no value, moves none
// that has one of the tool's own names, and comes out the same each time.
func FuzzSynonyms(f *testing.F) {
	f.Add(`{"item_name":"stone","quantity":3,"radius":"8"}`)
	f.Add(`{"block":"stone","name":"dirt","item_name":"sand","amount":1,"quantity":2}`)
	f.Add(`{"text":"hello","Message":"bye","target":null,"type":"cow","Range":1}`)
	f.Add(`null`)
	tools := Bots{}.Tools().Tools
	f.Fuzz(func(t *testing.T, args string) {
		var given map[string]any
		if json.Unmarshal([]byte(args), &given) != nil {
			return
		}
		for _, each := range tools {
			renamed, changed := withOwnNames(each.Input, json.RawMessage(args))
			if !changed {
				continue
			}
			var got map[string]any
			testkit.Check(t, json.Unmarshal(renamed, &got))
			if !slices.Equal(sortedValues(got), sortedValues(given)) {
				t.Errorf("%s takes %s as %s", each.Name, args, renamed)
			}
			for _, own := range each.Input.Properties.Names() {
				if value, isGiven := given[own]; isGiven && !reflect.DeepEqual(got[own], value) {
					t.Errorf("%s has %s, and yet takes %s as %s", each.Name, own, args, renamed)
				}
			}
			if again, _ := withOwnNames(each.Input, json.RawMessage(args)); string(again) != string(renamed) {
				t.Errorf("%s takes %s as %s, and then as %s", each.Name, args, renamed, again)
			}
		}
	})
}

func sortedValues(members map[string]any) (values []string) {
	for _, value := range members {
		text, _ := json.Marshal(value) // It was read from JSON.
		values = append(values, string(text))
	}
	slices.Sort(values)
	return values
}
