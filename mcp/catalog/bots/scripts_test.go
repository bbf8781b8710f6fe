package bots_test

import (
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMain(m *testing.M) { bottest.Main(m) }

func TestScriptIsOneJobOfManyActions(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		r.Command("fill %v %v oak_log", r.At(5, 0, 0), r.At(5, 2, 0))
		r.Call("run_code", bottest.Code(`
			for (const block of find_blocks("log", 16, 5)) log(dig_block(block).inventoryChange)
			const placed = placeBlock(2, -60, 2, {item: "oak_log"})
			return [placed.name, placed.properties.axis, typeof placed.position.x]`),
			`["oak_log","y","number"]`, `{"oak_log":1}`, "Inventory: +2 oak_log.")
		if job := r.Bot.LastJob(); job.ID != 2 || r.Server.Block(r.At(2, 0, 2)) != "oak_log[axis=y]" {
			t.Errorf("job %d left %s", job.ID, r.Server.Block(r.At(2, 0, 2)))
		}
		r.Fails("run_code", bottest.Code("log('before')\njump()\ndig_block(0, 0, 0)"), "line 3", "it is air", "before", "Position")
		r.Fails("run_code", bottest.Code("dig_block(1, 0 / 0, 2)"), "y is null")
		r.Call("run_code", bottest.Code("try { dig_block(0, 0, 0) } catch (e) { 'caught' }"), "caught")
	})
}

func TestScriptsAsModelsWriteThem(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		furnish(r)
		for code, want := range map[string]string{
			`[0, 1].forEach(async y => { await digBlock(0, y, 0) })`:                                                           "2 of its 2 calls failed",
			`async function main() { jump() }`:                                                                                 "call that",
			`follow(findEntity("cow")[0], {duration: 100})`:                                                                    "cow",
			`attack({entity: findEntity("cow")[0], hits: 1}).hits`:                                                             "1",
			`build({origin: findBlocks("lever")[0], dryRun: true, shapes: [{block: "stone", from: {x: 0, y: 5, z: 0}}]}).from`: `{"x":-3,"y":-55,"z":0}`,
		} {
			r.Call("run_code", bottest.Code("%s", code), want)
		}
		r.Fails("run_code", bottest.Code(`digBlok(1, 2, 3)`), "did you mean dig_block")
		r.Fails("run_code", bottest.Code(`mineflayer.chat("hi")`), "api_reference")
		r.Fails("run_code", bottest.Code(`bot.chat("hi")`), "api_reference")
		r.Fails("run_code", bottest.Code(`dig_block(find_blocks("beacon")[0])`), "did a search find nothing")
		r.Fails("run_code", bottest.Code(`use(find_blocks("beacon")[0])`), "did a search find nothing")
		r.Call("run_code", bottest.Code(`move_to_position(9, 12, {range: 0})`), "(9, -60, 12)")
		r.Call("run_code", bottest.Code(`move_to_position(7, 10, {y: -60, range: 0})`), "(7, -60, 10)")
		if err := r.Fails("run_code", bottest.Code(`dig_block(0, 0, 0)`)); strings.Count(err.Error(), "Position") != 1 {
			t.Errorf("the position is not told once: %v", err)
		}
		failed := r.Fails("run_code", bottest.Code(`dig_block(9, -61, 10); dig_block(0, 0, 0)`), "Broke 1 grass_block", "+1 dirt")
		if strings.Count(failed.Error(), "Inventory") != 1 {
			t.Errorf("the inventory is not told once: %v", failed)
		}
		r.Fails("run_code", bottest.Code(`try { dig_block(0, 0, 0) } catch { throw new Error("my own") }`), "my own", "Position")
	})
}

func TestLongScriptShowsItsLogAndCanBeStopped(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		r.Call("spawn_bot", `{"name":"Alex"}`)
		result, err := r.Invoke(t.Context(), "run_code", bottest.Code(`
			log("setting off")
			for (;;) try { move_to_position({x: 9000, z: 0, bot: "Alex"}) } catch {}`), nil)
		testkit.Check(t, err)
		testkit.Contains(t, result.Text, "is running", "setting off")
		r.Call("list_bots", "", "(run_code)", "(move_to_position)")
		began := time.Now()
		r.Call("stop", "", "Stopped")
		if took := time.Since(began); took > 2*client.TickLength {
			t.Errorf("stopping took %v", took)
		}
		testkit.Lacks(t, r.Call("list_bots", ""), "running")
		r.Call("script_status", "", "was stopped after", "setting off")
	})
}

func TestScriptCannotWaitForItsOwnBot(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		r.Call("run_code", bottest.Code(`jump({bot: "steward", replace: true}); [typeof stop, typeof run_code]`), `["undefined","undefined"]`)
		r.Fails("run_code", bottest.Code(`remove_bot("Steward"); jump()`), "Steward was removed")
	})
}

func TestEveryLimitOfAProfileHoldsInItsScripts(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true}, func(t *testing.T, r *bottest.Rig) {
		r.Call("spawn_bot", `{"name":"Alex"}`)
		r.Command("tp Alex %v", r.At(0, 0, 3))
		r.Command("setblock %v diamond_ore", r.At(0, -3, 0))
		r.Command("op Steward")
		r.Call("run_code", bottest.Code(`log(find_blocks("diamond_ore"))`), "diamond_ore")
		r.Protect(action.Area{From: r.At(2, -1, 0), To: r.At(2, -1, 0)})
		r.Profile = &access.Profile{
			Name: "friend", Preset: access.Companion, Tools: map[string]bool{"place_block": false},
			Bots: access.BotRules{SightOnly: true, Names: []string{bottest.Name}},
		}
		testkit.Lacks(t, r.Call("script_status", "", "finished"), "diamond_ore")
		for code, want := range map[string]string{
			`get_block_info(0, -63, 0)`: "out of sight",
			`place_block(1, -60, 0)`:    "'place_block' is not defined",
			`spawn_bot("Extra")`:        "'spawn_bot' is not defined",
			`server_command("list")`:    "'server_command' is not defined",
			`jump({bot: "Alex"})`:       "only these bots",
			`attack("Alex")`:            "may not attack players",
			`say("/gamemode creative")`: "no slash commands",
			`dig_block(2, -61, 0)`:      "protected area",
		} {
			r.Fails("run_code", bottest.Code("%s", code), want)
		}
		r.Call("run_code", bottest.Code(`[find_blocks("diamond_ore"), dig_block(-2, -61, 0).block]`), `[[],"grass_block"]`)
		if reference := r.Call("api_reference", ""); strings.Contains(reference, "\nplace_block(") || !strings.Contains(reference, "\ndig_block(") {
			t.Errorf("the reference does not follow the profile:\n%s", reference)
		}
	})
}
