package bottest

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// StockUp gives the bot items, each written as for the give command.
func StockUp(r *Rig, items ...string) {
	for _, item := range items {
		r.Command("give %s %s", Name, item)
	}
	r.Step(2)
}

// CheckCarries fails unless the server says that the bot has so many of each item, and the bot agrees on everything.
func CheckCarries(t *testing.T, r *Rig, want map[string]int) {
	t.Helper()
	r.Step(2)
	player, senses := r.Player(), r.Senses()
	if diff := cmp.Diff(player.Items, senses.Inventory.Counts()); diff != "" {
		t.Errorf("the bot's inventory differs (-server +bot):\n%s", diff)
	}
	for item, count := range want {
		if player.Count(item) != count {
			t.Errorf("the bot has %d %s, want %d; it has %v", player.Count(item), item, count, player.Items)
		}
	}
	if player.Window != 0 || !player.Cursor.Empty() || player.Held != senses.Inventory.Selected() {
		t.Errorf("window %d is open, the cursor holds %+v, slot %d is selected", player.Window, player.Cursor, player.Held)
	}
}

// OnFlat runs test on a flat world.
func OnFlat(t *testing.T, test func(t *testing.T, r *Rig)) {
	t.Helper()
	Run(t, Config{Flat: true}, test)
}

// ExpectBlock checks the server's block, or how its description begins.
func ExpectBlock(t *testing.T, r *Rig, pos cube.Pos, want string) {
	t.Helper()
	if got := r.Server.Block(pos); got != want && !strings.HasPrefix(got, want+"[") {
		t.Errorf("the server has %s at %v, not %s", got, pos, want)
	}
}

// CheckNothingDropped fails the test if any item lies on the ground.
func CheckNothingDropped(t *testing.T, r *Rig) {
	t.Helper()
	for _, entity := range r.Server.Entities() {
		if entity.Kind == "item" {
			t.Errorf("%d %s lie on the ground", entity.Count, entity.Item)
		}
	}
}

// OnOldestAndNewest runs a test on the oldest release and the newest, whose window packets differ most.
func OnOldestAndNewest(t *testing.T, test func(t *testing.T, r *Rig)) {
	for _, version := range []string{"1.21.1", "26.1"} {
		t.Run(version, func(t *testing.T) {
			Run(t, Config{Flat: true, Version: version, Properties: map[string]string{"view-distance": "2"}}, test)
		})
	}
}

// CountAlive counts the server's living entities of a kind.
func CountAlive(r *Rig, kind string) (count int) {
	for _, entity := range r.Server.Entities() {
		if entity.Kind == kind && entity.Health > 0 {
			count++
		}
	}
	return count
}

// GrowTree makes an oak of five logs whose foot is at pos.
func GrowTree(r *Rig, foot cube.Pos) {
	r.Command("fill %v %v oak_leaves[distance=1]", foot.Offset(-1, 3, -1), foot.Offset(1, 5, 1))
	r.Command("fill %v %v oak_log", foot, foot.Offset(0, 4, 0))
}

// BlocksIn describes every block of a box, by the server's account.
func BlocksIn(r *Rig, low, high cube.Pos) map[cube.Pos]string {
	blocks := map[cube.Pos]string{}
	for x := low.X; x <= high.X; x++ {
		for y := low.Y; y <= high.Y; y++ {
			for z := low.Z; z <= high.Z; z++ {
				blocks[cube.Pos{X: x, Y: y, Z: z}] = r.Server.Block(cube.Pos{X: x, Y: y, Z: z})
			}
		}
	}
	return blocks
}
