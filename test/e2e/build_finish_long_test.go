//go:build long

package e2e

import (
	"fmt"
	"testing"
)

func TestBuildPoursWaterSetsStatesAndWarnsOfABuilding(t *testing.T) {
	t.Parallel()
	owner := startSandbox(t, serverFolder(t, "", "level-type=minecraft:flat\ngamemode=creative\nspawn-protection=0")).as("owner")
	expect := func(at, block string) {
		t.Helper()
		owner.call("server_command", args{"command": fmt.Sprintf("execute if block %s %s", at, block)}, "Test passed")
	}

	owner.call("build", args{"shapes": []args{
		{"block": "water", "from": []int{0, -61, 3}},
		{"block": "repeater[delay=3]", "from": []int{2, -60, 2}},
		{"block": "candle[candles=2]", "from": []int{-2, -60, 2}},
		{"block": "bricks", "from": []int{2, -60, 4}},
	}}, "Poured 1 bucket", "The world matches the plan")
	expect("0 -61 3", "water[level=0]")
	expect("2 -60 2", "repeater[delay=3]")
	expect("-2 -60 2", "candle[candles=2]")

	owner.call("build", args{"dryRun": true, "shapes": []args{{"block": "air", "from": []int{2, -60, 4}, "to": []int{3, -59, 5}}}},
		"It would dig into a building: 1 bricks, from (2, -60, 4) to (2, -60, 4)")
	expect("2 -60 4", "bricks")
}
