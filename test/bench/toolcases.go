package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

func give(item string, count int) string { return fmt.Sprintf("give %s %s %d", worker, item, count) }

// senseCases change nothing, so they can be repeated.
func (w *workshop) senseCases() []toolCase {
	n := w.scale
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
		{tool: "bot_paths", input: "3 bots", want: worker},
		{tool: "remember", input: "100 names", args: args{"name": "place 7", "note": "The chest is empty."}, want: "place 7"},
		{tool: "recall", input: "100 names", want: "place"},
		{tool: "select_bot", args: args{"name": worker}, want: worker},
		{tool: "api_reference", want: "get_position("},
		{tool: "stop", want: "Nothing"},
		{tool: "run_code", input: "10,000 steps", args: args{"code": fmt.Sprintf("let n = 0; while (n < %d) n++; n", 10_000*n)}, want: fmt.Sprint(10_000 * n)},
		{tool: "script_status", want: "Job"},
	}
}

// actionCases mostly take game time, which is counted in ticks of 50 ms.
func (w *workshop) actionCases() []toolCase {
	n, near, guest := w.scale, w.home.Offset(2, 0, 0), args{"name": "Guest"}
	put := func(block string) string { return fmt.Sprintf("setblock %s %s", coordinates(near), block) }
	wall := args{"block": "stone", "from": []int{0, 0, 0}, "to": []int{n - 1, 1, 1}}
	golem := fmt.Sprintf("summon iron_golem %s {NoAI:1b}", coordinates(near))
	fill := func(from, to cube.Pos, block string) string {
		return fmt.Sprintf("fill %s %s %s", coordinates(from), coordinates(to), block)
	}
	sheep := func(count int) (lines []string) {
		for i := range count {
			lines = append(lines, fmt.Sprintf("summon sheep %s {NoAI:1b}", w.at(3+i, 0, 2)))
		}
		return lines
	}
	return []toolCase{
		{
			"mine", "a tunnel of 2", args{"direction": "east", "length": 2 * n}, "cobblestone",
			w.reset(fill(w.home.Offset(1, -1, -2), w.home.Offset(24, 3, 2), "stone"), give("diamond_pickaxe", 1), give("torch", 8)),
		},
		{
			"farm", "3 ripe crops", nil, fmt.Sprintf("+%d wheat", 3*n),
			w.reset(fill(near.Offset(0, -1, -1), near.Offset(n-1, -1, 1), "farmland"), fill(near.Offset(0, 0, -1), near.Offset(n-1, 0, 1), "wheat[age=7]"), give("wheat_seeds", 32)),
		},
		{"tend_animals", "shearing 1 sheep", args{"action": "shear"}, "wool", w.reset(append(sheep(n), give("shears", 1))...)},
		{"recover_items", "5 blocks away", nil, "+64 stone", w.dieAt(w.home.Offset(5*n, 0, 0), give("stone", 64))},
		{"make_portal", "", xyz(near, args{}), "-10 obsidian", w.reset(give("obsidian", 10), give("dirt", 16), give("flint_and_steel", 1))},
		{
			"window", "cutting 6 blocks", xyz(near, args{"action": "cut", "item": "stone_bricks", "count": 6 * n}),
			fmt.Sprintf("+%d stone_bricks", 6*n), w.reset(put("stonecutter"), give("stone", 6*n)),
		},
		{"look_at", "", xyz(near, args{}), "Looking", w.reset()},
		{"jump", "", nil, "Jumped", w.reset()},
		{"move_to_position", "5 blocks", xyz(w.home.Offset(5*n, 0, 0), args{}), "Arrived", w.reset()},
		{"move_in_direction", "200 ms", args{"direction": "forward", "duration": 200 * n}, "", w.reset()},
		{"fly_to", "5 blocks", xyz(w.home.Offset(5*n, 3, 0), args{}), "Flew", w.reset("gamemode creative " + worker)},
		{"follow", "200 ms", args{"target": "sheep", "duration": 200 * n}, "Followed", w.reset(sheep(1)...)},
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

// dieAt returns a preparation that leaves what the lines give the bot at a place, and the bot alive at home.
func (w *workshop) dieAt(place cube.Pos, lines ...string) func() {
	return func() {
		w.reset(append(lines, fmt.Sprint("tp ", worker, " ", coordinates(place)))...)()
		w.t.sleep(time.Second) // The bot takes note of what it carries.
		w.order("kill %s", worker)
		w.t.until("the bot to respawn", func() bool {
			text, _ := w.https.try("get_position", nil)
			return strings.Contains(text, w.home.String())
		})
		w.t.sleep(time.Second) // The items come to rest.
	}
}

func announcement(name string) args {
	return args{"name": name, "at": "0 4 1 1 *", "tool": "server_command", "args": args{"command": "say Happy new year"}}
}

// adminCases end with the one that restarts the server.
func (w *workshop) adminCases() []toolCase {
	const path = regionsFile
	text := pluginSettings(200 * w.scale)
	restore := func() { w.t.writeFile(filepath.Join(w.dir, path), text) }
	edit := args{"path": path, "old": "radius: 7\n", "new": "radius: 70\n"}
	return []toolCase{
		{tool: "server_status", want: "running"},
		{tool: "server_command", args: args{"command": "time query daytime"}, want: "The time is"},
		{tool: "server_logs", input: "errors in 1 MiB", args: args{"level": "error", "lines": 20 * w.scale}, want: "Could not pass event"},
		{tool: "server_diagnose", input: "1 MiB of log, 20 plugins", want: "unhandled exception"},
		{tool: "server_history", input: "3 days", args: args{"since": fmt.Sprint(3*w.scale, "d")}, want: "Tick"},
		{tool: "audit_log", input: "50 of 1,000 entries", args: args{"limit": 50 * w.scale}, want: " owner "},
		{tool: "job_status", want: "(run_code) finished"},
		{tool: "schedule_list", input: "4 entries", want: "entry3"},
		{tool: "schedule_set", input: "4 entries", args: announcement("entry0"), want: "entry0"},
		{tool: "map_players", input: "3 bots, 30 players", want: worker},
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
		{"server_control", "", args{"action": "restart"}, "running", w.awaitReady},
	}
}
