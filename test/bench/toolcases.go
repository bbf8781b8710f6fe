package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

func give(item string, count int) string { return fmt.Sprintf("give %s %s %d", worker, item, count) }

// senseCases change nothing, so they can be repeated.
func (w *workshop) senseCases() []toolCase {
	n := w.scale
	w.reset(give("oak_planks", 64*n), give("stick", 16*n), give("iron_ingot", 8*n), give("iron_pickaxe", n))()
	side := map[int]int{1: 100, 10: 316}[n] // Ten times the area, in hundredths.
	return []toolCase{
		{tool: "get_position", want: "overworld"},
		{tool: "detect_gamemode", want: "survival"},
		{tool: "get_block_info", args: xyz(w.home.Offset(0, -1, 0), args{}), want: "dirt"},
		{tool: "find_blocks", input: "10 blocks", args: args{"blockType": ore, "maxDistance": 32, "count": 10 * n}, want: ore},
		{tool: "find_path", input: "12 blocks", args: args{"x": w.home.X + 12*n, "z": w.home.Z}, want: foundPath},
		{tool: "find_entity", input: "10 sheep", args: args{"type": "sheep", "maxDistance": 32, "count": 10 * n}, want: "sheep"},
		{tool: "observe", input: "10 sheep, 3 bots", want: "sheep"},
		{tool: "look", input: "320x180", args: args{"width": 320 * side / 100}, want: "dirt"},
		{tool: "look", input: "a map of radius 32", args: args{"view": "map", "radius": 32 * side / 100}, want: "dirt"},
		{tool: "list_inventory", input: "4 stacks", want: "oak_planks"},
		{tool: "find_item", input: "4 stacks", args: args{"nameOrType": "pickaxe"}, want: "iron_pickaxe"},
		{tool: "list_recipes", input: "4 stacks", want: "stick"},
		{tool: "get_recipe", args: args{"itemName": "torch"}, want: "stick"},
		{tool: "can_craft", input: "4 stacks", args: args{"itemName": "stick"}, want: "stick"},
		{tool: "read_chat", input: "10 lines", args: args{"count": 10 * n}, want: "of the chat"},
		{tool: "list_bots", input: "3 bots", want: "Idler1"},
		{tool: "select_bot", args: args{"name": worker}, want: worker},
		{tool: "api_reference", want: "get_position("},
		{tool: "script_status", want: "Job"},
		{tool: "stop", want: "Nothing"},
		{tool: "run_code", input: "10,000 steps", args: args{"code": fmt.Sprintf("let n = 0; while (n < %d) n++; n", 10_000*n)}, want: fmt.Sprint(10_000 * n)},
	}
}

// actionCases mostly take game time, which is counted in ticks of 50 ms.
func (w *workshop) actionCases() []toolCase {
	n, near, guest := w.scale, w.home.Offset(2, 0, 0), args{"name": "Guest"}
	put := func(block string) string { return fmt.Sprintf("setblock %s %s", coordinates(near), block) }
	wall := args{"block": "stone", "from": []int{0, 0, 0}, "to": []int{n - 1, 1, 1}}
	golem := fmt.Sprintf("summon iron_golem %s {NoAI:1b}", coordinates(near))
	return []toolCase{
		{"look_at", "", xyz(near, args{}), "Looking", w.reset()},
		{"jump", "", nil, "Jumped", w.reset()},
		{"move_to_position", "5 blocks", xyz(w.home.Offset(5*n, 0, 0), args{}), "Arrived", w.reset()},
		{"move_in_direction", "200 ms", args{"direction": "forward", "duration": 200 * n}, "", w.reset()},
		{"fly_to", "5 blocks", xyz(w.home.Offset(5*n, 3, 0), args{}), "Flew", w.reset("gamemode creative " + worker)},
		{"follow", "200 ms", args{"target": "sheep", "duration": 200 * n}, "Followed", w.reset()},
		{"dig_block", "", xyz(near, args{}), "+1 dirt", w.reset(put("dirt"), give("iron_shovel", 1))},
		{"place_block", "", xyz(near, args{"item": "stone"}), "-1 stone", w.reset(give("stone", 1))},
		{"collect", "1 block", args{"item": "dirt", "count": n}, "dirt", w.reset(give("iron_shovel", 1))},
		{"build", "4 blocks", args{"origin": []int{near.X, near.Y, near.Z}, "shapes": []args{wall}}, fmt.Sprintf("-%d stone", 4*n), w.reset(give("stone", 64))},
		{"equip_item", "", args{"itemName": "iron_helmet", "destination": "head"}, "iron_helmet", w.reset(give("iron_helmet", 1))},
		{"use", "", xyz(near, args{}), "lever", w.reset(put("lever[face=floor]"))},
		{"transfer_items", "2 stacks", xyz(near, args{"action": "put", "item": "all"}), fmt.Sprintf("-%d stone", 128*n), w.reset(put("chest"), give("stone", 128*n))},
		{"craft_item", "8 crafts", args{"outputItem": "stick", "amount": 8 * n}, fmt.Sprintf("+%d stick", 32*n), w.reset(give("oak_planks", 16*n))},
		{
			"smelt_item", "loading 6 items", xyz(near, args{"inputItem": "raw_iron", "inputCount": 6 * n, "takeOutput": false}),
			fmt.Sprintf("-%d raw_iron", 6*n), w.reset(put("furnace"), give("raw_iron", 6*n), give("coal", 8)),
		},
		{"obtain", "1 chest, from logs in hand", args{"item": "chest", "count": n}, fmt.Sprintf("+%d chest", n), w.reset(give("oak_log", 2*n+1))},
		{"attack", "1 hit", args{"entity": "iron_golem", "hits": n}, "iron_golem", w.reset(golem)},
		{"send_chat", "", args{"message": "hello"}, "", func() { w.t.sleep(time.Second) }}, // The bot keeps below the server's spam limit.
		{"spawn_bot", "", guest, "Guest", func() { w.https.try("remove_bot", guest) }},
		{"remove_bot", "", guest, "Guest", func() { w.https.try("spawn_bot", guest) }},
	}
}

// adminCases end with those that stop the server.
func (w *workshop) adminCases() []toolCase {
	const path = "plugins/Plugin0/regions.yml"
	text := pluginSettings(200 * w.scale)
	restore := func() { w.t.writeFile(filepath.Join(w.dir, path), text) }
	restore()
	edit := args{"path": path, "old": "radius: 7\n", "new": "radius: 70\n"}
	restoring := args{}
	return []toolCase{
		{tool: "server_status", want: "running"},
		{tool: "server_command", args: args{"command": "time query daytime"}, want: "The time is"},
		{tool: "server_logs", input: "errors in 1 MiB", args: args{"level": "error", "lines": 20 * w.scale}, want: "Could not pass event"},
		{tool: "server_diagnose", input: "1 MiB of log, 20 plugins", want: "unhandled exception"},
		{tool: "players_list", input: "30 players", args: args{"offline": 30 * w.scale}, want: "last seen"},
		{tool: "player_get", input: "30 players", args: args{"name": formerPlayer(7)}, want: formerPlayer(7)},
		{tool: "plugins_list", input: "20 plugins", want: "Plugin19"},
		{tool: "fs_list", input: "40 entries", args: args{"path": "plugins"}, want: "Plugin0.jar"},
		{tool: "fs_read", input: "200 lines", args: args{"path": path}, want: "region 7."},
		{tool: "fs_search", input: "20 files of 200 lines", args: args{"path": "plugins", "pattern": "radius: 49$"}, want: "config.yml"},
		{"fs_write", "200 lines", args{"path": path, "content": strings.ReplaceAll(text, "radius: ", "radius: 1")}, "regions.yml", restore},
		{"fs_edit", "200 lines", edit, "regions.yml", restore},
		{"fs_undo", "200 lines", args{"path": path}, "regions.yml", func() {
			restore()
			w.https.call("fs_edit", edit, "")
		}},
		{"plugin_toggle", "20 plugins", args{"name": "Plugin3", "enabled": false}, "Plugin3", func() {
			w.https.try("plugin_toggle", args{"name": "Plugin3", "enabled": true})
		}},
		{"backup_create", "64 MiB", nil, "", w.readyPageCache},
		{tool: "backup_list"},
		{"server_control", "restarting the sandbox", args{"action": "restart"}, "running", w.awaitReady},
		{"backup_restore", "64 MiB", restoring, "", func() {
			w.https.try("server_control", args{"action": "stop"})
			restoring["name"] = "latest"
			w.readyPageCache()
		}},
	}
}
