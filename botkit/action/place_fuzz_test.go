package action_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzParsePlacement reads any item with any properties. What passes is a block with values that it
// or its wall form can have, and reads back as itself.
func FuzzParsePlacement(f *testing.F) {
	f.Add("minecraft:Oak Log[ axis = X ]", "", "")
	f.Add("stone_slab[half=top,]", "type", "")
	f.Add("torch", "facing", "North")
	f.Add("oak_sign[rotation=4,facing=west]", "", "")
	f.Add("oak_hanging_sign[hanging=true", "face", "wall")
	f.Add("[=]", "half", "top")
	data, err := gamedata.ByVersion("1.21.11")
	testkit.Check(f, err)
	senses := action.Senses{State: &client.State{Data: data, Inventory: inventory.New(data)}}
	f.Fuzz(func(t *testing.T, typed, property, value string) {
		options, err := action.ParsePlacement(senses, typed, map[string]string{property: value})
		if err != nil {
			return
		}
		known := options.Item.Places.Properties
		if wall := data.WallForm(options.Item.Places); wall != nil {
			known = slices.Concat(known, wall.Properties)
		}
		var pairs []string
		for name, value := range options.Properties {
			pairs = append(pairs, name+"="+value)
			if !slices.ContainsFunc(known, func(p gamedata.Property) bool {
				return (p.Name == name || p.Name == "type" && name == "half") && slices.Contains(p.Values, value)
			}) {
				t.Errorf("%s cannot have %s=%q", options.Item.Name, name, value)
			}
		}
		written := options.Item.Name + "[" + strings.Join(pairs, ",") + "]"
		if again, err := action.ParsePlacement(senses, written, nil); err != nil || again.Item != options.Item || !maps.Equal(again.Properties, options.Properties) {
			t.Errorf("%s reads back as %v (%v)", written, again.Properties, err)
		}
	})
}
