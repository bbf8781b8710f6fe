package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/mcsteward/mcsteward/test/bigworld"
)

const usualChunks = 2000

// realLand is the real chunks in a workshop's world.
type realLand struct {
	source *bigworld.Source
	world  *bigworld.World
	// saves counts the rewrites, so that each changes other chunks.
	saves uint64
}

// openWorldWorkshop has a running server with real chunks in its folder, one backup of them, and their map drawn.
func (t *trial) openWorldWorkshop(scale int) *workshop {
	source, err := bigworld.Load(t.worldOptions.chunksFrom)
	t.require(err == nil, "%v; name a real world with -chunks-from", err)
	w := t.startSandboxSteward(flatWorld).asWorkshop(scale)
	w.land = &realLand{source: source}
	w.writeLand()
	w.complete(w.https, "backup_create", args{"label": "first"}, "Made and verified")
	w.complete(w.https, "world_map", nil, "")
	w.playOn()
	return w
}

func (w *workshop) writeLand() {
	dir := filepath.Join(w.dir, "world")
	old, err := filepath.Glob(filepath.Join(dir, "region", "*.mca"))
	w.t.check(err)
	for _, file := range old {
		w.t.check(os.Remove(file))
	}
	w.land.world, err = w.land.source.Write(dir, usualChunks*w.scale, w.t.seed)
	w.t.check(err)
}

// playOn saves one chunk in a hundred anew.
func (w *workshop) playOn() {
	w.land.saves++
	_, _, err := w.land.world.Rewrite(0.01, w.t.seed+w.land.saves)
	w.t.check(err)
}

// worldCases end with those that stop the server.
func (w *workshop) worldCases() []toolCase {
	const size, changed = "2,000 chunks", "2,000 chunks, 1 % changed"
	chunks := usualChunks * w.scale
	stop := func() { w.https.try("server_control", args{"action": "stop"}) }
	return []toolCase{
		{"world_info", size, nil, fmt.Sprintf(" %d finished chunks", chunks), once},
		{"world_find", size, args{"block": "spawner"}, "spawner in the chunk", once},
		{tool: "world_diff", input: changed, want: "Chunks saved anew"},
		{"world_map", changed, nil, fmt.Sprintf("Chunks drawn: %d.", chunks), w.playOn},
		{tool: "map_layers", input: size, want: "overworld"},
		{tool: "map_tile", args: args{"zoom": 0, "x": 0, "z": 0}, want: "iVBOR"}, // A PNG begins so in base64.
		{"backup_create", changed, nil, "Made and verified", w.playOn},
		{tool: "backup_list", want: "first"},
		{"backup_restore", size, args{"name": "first"}, "Restored", stop},
		{"world_prune", size, args{"inhabitedUnder": "1000h"}, "Removed", func() {
			stop()
			w.writeLand()
		}},
	}
}
