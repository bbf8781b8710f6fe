//go:build long

package gather_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/mcsteward/mcsteward/test/bottest"
)

var wayBackSeeds = flag.Int64("wayback.seeds", 4, "how many worlds each way-back test plays")

func TestAPlainWalkLeadsBackFromEveryMine(t *testing.T) {
	mines := map[string]func(*bottest.Rig){
		"stone":   func(r *bottest.Rig) { r.Call("collect", `{"item":"cobblestone","count":40}`) },
		"iron":    func(r *bottest.Rig) { r.Call("collect", `{"item":"raw_iron","count":12}`) },
		"diamond": func(r *bottest.Rig) { r.Call("collect", `{"item":"diamond","count":3}`) },
		"tunnel":  func(r *bottest.Rig) { r.Call("move_to_position", bottest.XYZ(r.At(9, -60, 4), `"dig":true,"range":4`)) },
	}
	for name, mine := range mines {
		for seed := range *wayBackSeeds {
			t.Run(fmt.Sprint(name, seed+1), func(t *testing.T) {
				config := bottest.Config{Seed: seed + 1, Properties: map[string]string{"difficulty": "peaceful"}}
				bottest.Run(t, config, func(_ *testing.T, r *bottest.Rig) {
					bottest.StockUp(r, "diamond_pickaxe")
					mine(r)
					r.Call("move_to_position", bottest.XYZ(r.Origin, `"range":4`))
				})
			})
		}
	}
}
