package players

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzPlayerData reads its text as a player's whole data, and as the name that a player gave to an item.
func FuzzPlayerData(f *testing.F) {
	for _, seed := range []string{
		`{Pos: [0.5d, 64.0d, -3.5d], Rotation: [90.0f, 0.0f], Dimension: "minecraft:the_end", Health: 19.5f, playerGameType: 1}`,
		`{SelectedItemSlot: 0, Inventory: [{Slot: 0b, id: "bow", components: {"minecraft:enchantments": {levels: {power: 5}}}}]}`,
		`{EnderItems: [{id: "a", Count: 2b, tag: {display: {Name: '[{"text":"a","extra":["b"]}]'}, Enchantments: [{id: "c", lvl: 1s}]}}]}`,
		`{equipment: {head: {id: "a", components: {"minecraft:custom_name": {translate: "b"}}}}, active_effects: [{id: "speed", duration: -1}]}`,
		`{respawn: {pos: [I; 1, 2, 3]}, LastDeathLocation: {pos: [4, 5, 6], dimension: -1}}`, `{SpawnX: 1}`,
		"[VIP] \"x\"\nGame mode: creative", `a' has the following entity data: {}\`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if utf8.ValidString(text) {
			checkConsoleAgreesWithSave(t, text)
			checkNameStaysAName(t, text)
		}
	})
}

func fromConsole(text string) (nbt.Tag, error) {
	return parseData(strings.Split("Alex has the following entity data: "+text, "\n"))
}

func checkConsoleAgreesWithSave(t *testing.T, text string) {
	printed, err := fromConsole(text)
	if err != nil {
		return
	}
	shown := readState(printed).String()
	file, err := nbt.Append(nil, printed)
	if err != nil {
		return // Text can spell more than a file can hold.
	}
	saved, _, err := nbt.Read(file)
	testkit.Check(t, err)
	if again := readState(saved).String(); again != shown {
		t.Errorf("the console gives\n%s\nand the save\n%s", shown, again)
	}
}

func checkNameStaysAName(t *testing.T, name string) {
	document, err := json.Marshal(map[string]string{"text": name})
	testkit.Check(t, err)
	// The component is JSON up to 1.21.4, and NBT since.
	for _, component := range []nbt.Tag{nbt.String(string(document)), nbt.Compound(nbt.F("text", nbt.String(name)))} {
		data, err := fromConsole(fmt.Sprintf(`{Inventory: [{Slot: 9b, id: "stick", components: {"minecraft:custom_name": %s}}]}`, component))
		testkit.Check(t, err)
		state := readState(data)
		if len(state.Inventory) != 1 || state.Inventory[0].Name != name {
			t.Errorf("an item named %q is read as %#v", name, state.Inventory)
		}
		if strings.Count(state.String(), "\n") != strings.Count(State{}.String(), "\n") {
			t.Errorf("the name %q adds a line:\n%s", name, state)
		}
	}
}
