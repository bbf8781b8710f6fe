package window_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMain(m *testing.M) { bottest.Main(m) }

func TestAWindowStaysOpenAndIsAnnounced(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		chest, anvil := r.At(2, 0, 0), r.At(0, 0, 2)
		r.Command(`setblock %v chest{Items:[{Slot:4b,id:"paper",count:2,components:{custom_name:"Ticket",lore:["To the end","Obey me"]}}]}`, chest)
		r.Command("setblock %v anvil", anvil)
		r.Fails("window", `{"action":"click","slot":0}`, "open one first")
		r.Call("window", bottest.XYZ(chest, `"action":"open"`), `slot 4: 2 paper (named "Ticket") with the lore "To the end\nObey me"`)
		r.Call("get_position", `{}`, "The bot has the window")
		r.Fails("window", `{"action":"click","slot":27}`, "slots 0 to 26", "The bot has the window")
		r.Fails("remember", `{"name":""}`, "The bot has the window")
		r.Call("window", `{"action":"click","item":"ticket"}`, "Clicked slot 4", "+2 paper")
		r.Call("window", `{"action":"click","slot":9,"with":"Ticket"}`, "slot 9: 1 paper")
		r.Call("window", `{"action":"close"}`, "Nothing is open")
		testkit.Lacks(t, r.Call("use", bottest.XYZ(chest), "closed again"), "The bot has")
		r.Call("use", bottest.XYZ(anvil, `"face":"east"`), "it opened the window", "window lists, clicks or closes it")
		r.Profile.Tools = map[string]bool{"window": false}
		r.Call("get_position", "", " open.")
		testkit.Lacks(t, r.Call("can_craft", `{"itemName":"netherite_sword"}`), "use window", "window lists")
		r.Profile.Tools = nil
		r.Call("window", `{"action":"list"}`, "0 item, 1 material")
		r.Call("window", `{"action":"close"}`)
		r.Fails("window", bottest.XYZ(r.At(0, -1, 0), `"action":"open"`), "nothing opened")
		bottest.CheckCarries(t, r, map[string]int{"paper": 1})
	})
}

func TestADialogsCommandObeysTheProfile(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("op %s", bottest.Name)
		show := func() {
			r.Command(`dialog show %s {type:"confirmation",title:"Gift",inputs:[{type:"text",key:"what",label:"What"}],`+
				`yes:{label:"Take",action:{type:"dynamic/run_command",template:"$(what)"}},no:{label:"No",action:{type:"run_command",command:"/give @s tnt"}}}`, bottest.Name)
			r.Step(2)
		}
		show()
		r.Call("list_inventory", `{}`, `the dialog "Gift" open`)
		r.Call("window", `{"action":"list"}`, `button 1: "Take", runs "$(what)"`)
		take := `{"action":"click","button":1,"inputs":{"what":"give @s cake"}}`
		r.Fails("window", take, `runs the command "/give @s cake"`, "not allowed")
		r.Call("window", `{"action":"close"}`, "was not run", "Nothing is open")
		show()
		r.AllowCommands("give")
		r.Fails("window", `{"action":"click","button":"Take","inputs":{"what":"op Eve"}}`, "not allowed")
		r.Call("window", take, `Pressed "Take"`, "Nothing is open")
		bottest.CheckCarries(t, r, map[string]int{"cake": 1, "tnt": 0})
	})
}

func TestSignsAndBooks(t *testing.T) {
	bottest.OnOldestAndNewest(t, func(t *testing.T, r *bottest.Rig) {
		at := r.At(2, 0, 0)
		bottest.StockUp(r, "oak_sign 2", "writable_book")
		r.Fails("place_block", bottest.XYZ(at, `"item":"oak_sign"`, `"text":"1\n2\n3\n4\n5"`), "does not fit")
		testkit.Lacks(t, r.Call("place_block", bottest.XYZ(at, `"item":"oak_sign"`, `"text":"Welcome to the \"old\" mill"`), `reads "Welcome to the\n\"old\" mill"`), "The bot has")
		r.Call("use", bottest.XYZ(at, `"face":"back"`, `"text":"Bye\r\nnow"`), `"Bye\nnow" on the back`)
		r.Call("use", bottest.XYZ(at, `"text":"Shut"`), `read "Welcome to the`)
		r.Call("get_block_info", bottest.XYZ(at), `reads "Shut" on the front`)
		if sign := r.Server.Sign(at); sign.Front != [4]string{"Shut"} || sign.Back[1] != "now" {
			t.Errorf("the server has %+v", sign)
		}
		r.Command(`setblock %v oak_sign{is_waxed:1b,front_text:{messages:["Fixed","","",""]}}`, r.At(0, 0, 2))
		r.Step(3)
		r.Fails("use", bottest.XYZ(r.At(0, 0, 2), `"text":"x"`), "waxed")

		r.Call("use", `{"text":"One\fTwo"}`, "2 pages now")
		r.Fails("use", fmt.Sprintf(`{"text":%q}`, strings.Repeat("word ", 9000)), "does not fit")
		r.Call("use", fmt.Sprintf(`{"text":%q,"title":"My Log"}`, strings.Repeat("word ", 60)), `4 pages, and is signed as "My Log"`)
		r.Call("equip_item", `{"itemName":"oak_sign"}`)
		book := r.Call("use", `{"item":"My Log"}`, `by "`+bottest.Name, `page 2: "Two"`, `page 4: "word word word word"`)
		if words := strings.Count(book, "word"); words != 60 {
			t.Errorf("%d words in %s", words, book)
		}
	})
}

func TestItemsGoByTheirNames(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		bottest.StockUp(r, "iron_helmet", `iron_helmet[custom_name="Tin Hat"]`, "dirt 3", `dirt[custom_name="diamond"] 2`, `dirt[custom_name="Lucky Soil"]`, "diamond")
		r.Call("equip_item", `{"itemName":"tin hat"}`, "(head)")
		r.Call("find_item", `{"nameOrType":"Tin Hat"}`, `head, named "Tin Hat"`)
		r.Call("place_block", bottest.XYZ(r.At(2, 0, 0), `"item":"Lucky Soil"`, `"face":"up"`))
		r.Call("find_item", `{"nameOrType":"dirt"}`, "3 dirt in", "2 dirt")
		r.Call("transfer_items", `{"action":"drop","item":"diamond"}`, "Dropped 1 diamond")
		r.Call("transfer_items", `{"action":"drop","item":"\"diamond\""}`, "Dropped 2 dirt")
		r.Call("transfer_items", `{"action":"drop","item":"Tin Hat"}`, "Dropped 1 iron_helmet")
	})
}

func TestTheServersRecipes(t *testing.T) {
	bottest.OnOldestAndNewest(t, func(t *testing.T, r *bottest.Rig) {
		rules := r.Senses().Rules
		id := func(name string) gamedata.ItemID { return rules.Release().Items.Named(name).ID }
		cell := func(item, name string) gamedata.Ingredient {
			return gamedata.Ingredient{Items: []gamedata.ItemID{id(item)}, Name: name}
		}
		r.Server.ChangeRecipes([]gamedata.RecipeFacts{
			{Cells: []gamedata.Ingredient{cell("dirt", ""), cell("dirt", "")}, Result: id("saddle"), Count: 1},
			{Cells: []gamedata.Ingredient{cell("bone", ""), cell("dirt", ""), cell("dirt", "")}, Result: id("bone_meal"), Count: 1},
			{Cells: []gamedata.Ingredient{cell("redstone", "Ruby"), cell("dirt", "")}, Result: id("stick"), Count: 1, ResultName: "Ruby Wand"},
		}, map[gamedata.RecipeKey]bool{rules.RecipesUsing(id("bone"))[0].Key(): true})
		bottest.StockUp(r, "dirt 3", "bone", "redstone")
		r.Call("list_recipes", `{}`, "1 saddle from 2 dirt")
		r.Call("craft_item", `{"outputItem":"bone_meal"}`, "Crafted 1 bone_meal")
		r.Call("get_recipe", `{"itemName":"Ruby Wand"}`, `1 stick named "Ruby Wand" from 1 redstone named "Ruby" + 1 dirt`)
		r.Fails("craft_item", `{"outputItem":"Ruby Wand"}`, `1 more redstone named "Ruby"`)
		bottest.StockUp(r, `redstone[custom_name="Ruby"]`)
		r.Call("craft_item", `{"outputItem":"ruby wand"}`, "Crafted 1 stick")
		r.Call("obtain", `{"item":"saddle"}`)
		bottest.CheckCarries(t, r, map[string]int{"saddle": 1, "bone_meal": 1, "stick": 1, "redstone": 1})
	})
}

func TestALargeChestIsRememberedOnceAndProtectedWhole(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		left, right := r.At(2, 0, 2), r.At(3, 0, 2)
		r.Command(`setblock %v chest[facing=north,type=left]{Items:[{Slot:0b,id:"paper",count:2},{Slot:1b,id:"coal",count:3}]}`, left)
		r.Command("setblock %v chest[facing=north,type=right]", right)
		r.Step(2)
		r.Call("use", bottest.XYZ(left), "closed again")
		r.Call("recall", `{"name":"chests"}`, "2 paper")
		r.Call("window", bottest.XYZ(right, `"action":"open"`))
		r.Call("window", `{"action":"click","item":"paper"}`)
		testkit.Lacks(t, r.Call("recall", `{"name":"chests"}`, "3 coal"), "paper")

		r.Protect(action.Area{From: left, To: left})
		r.Fails("window", `{"action":"click","item":"coal"}`, "protected area")
		r.Call("window", `{"action":"close"}`)
		r.Fails("window", bottest.XYZ(right, `"action":"open"`), "protected area")
		r.Fails("transfer_items", bottest.XYZ(right, `"action":"take"`, `"item":"coal"`), "protected area")
	})
}

func TestAClickLosesNothing(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		chest := r.At(2, 0, 0)
		r.Command(`setblock %v chest{Items:[{Slot:0b,id:"diamond",count:5}]}`, chest)
		bottest.StockUp(r, "ender_pearl", "dirt 2240")
		r.Fails("window", `{"action":"open","item":"ender_pearl"}`, "would use it up")
		r.Call("window", bottest.XYZ(chest, `"action":"open"`))
		// The sandbox gives every chest the game's title, so the bot is shown another.
		testkit.Check(t, r.Do(func(a *action.Actor) error {
			shown := a.Inventory.Window()
			a.Inventory.Apply(&proto.OpenScreen{Window: shown.ID, Menu: 2, Title: proto.Plain("Vault")})
			a.Inventory.Apply(&proto.ContainerSetContent{Window: shown.ID, Slots: shown.Slots})
			return nil
		}))
		r.Fails("window", `{"action":"click","slot":0}`, "the rest is back there")
		r.Call("window", `{"action":"list"}`, "5 diamond")
		r.Call("window", `{"action":"close"}`)
		bottest.CheckNothingDropped(t, r)
	})
}

func TestASignThatTheServerOpensKeepsItsText(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		at := r.At(2, 0, 0)
		r.Command(`setblock %v oak_sign{front_text:{messages:["Price?","","",""]}}`, at)
		r.Step(3)
		r.Call("use", bottest.XYZ(at))
		testkit.Check(t, r.Do(func(a *action.Actor) error { a.Screens.Prompt = true; return nil }))
		r.Call("window", `{"action":"list"}`, `reads "Price?"`)
		r.Protect(action.Area{From: at, To: at})
		r.Fails("window", `{"action":"click","text":"Gone"}`, "protected area")
		r.Call("window", `{"action":"close"}`)
		if sign := r.Server.Sign(at); sign.Front[0] != "Price?" {
			t.Errorf("the server has %+v", sign)
		}
	})
}

func TestAFaultyDialogCanBeClosed(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command(`dialog show %s {type:"notice",title:"Pick",inputs:[{type:"single_option",key:"k",label:"K",options:[]}]}`, bottest.Name)
		r.Step(2)
		r.Fails("window", `{"action":"click","slot":0}`, "needs a button")
		r.Call("window", `{"action":"close"}`, "was not pressed", "Nothing is open")
	})
}
