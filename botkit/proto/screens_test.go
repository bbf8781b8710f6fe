package proto

import (
	"reflect"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// screenSamples are the packets of stations, dialogs, signs, books and recipes.
func screenSamples() []sample {
	items := func(ids ...gamedata.ItemID) gamedata.Ingredient { return gamedata.Ingredient{Items: ids} }
	shaped := gamedata.RecipeFacts{Width: 1, Cells: []gamedata.Ingredient{items(3, 4), {}, items(5)}, Result: 9, Count: 4, ResultName: "Wand"}
	loose := gamedata.RecipeFacts{Cells: []gamedata.Ingredient{{Tag: "planks"}, {Items: []gamedata.ItemID{6}, Name: "Ruby"}}, Result: 8, Count: 1}
	cut := gamedata.RecipeFacts{Station: gamedata.Stonecutter, Cells: []gamedata.Ingredient{items(1)}, Result: 2, Count: 2}
	sign, _ := nbt.Append(nil, Sign{Front: [SignLines]string{"Shop"}}.Tag(v26_1))
	offer := Offer{First: Stack{Item: 5, Count: 20}, Second: Stack{Item: 6, Count: 1}, Result: someItem, Uses: 2, MaxUses: 12, Discount: 3, Demand: 4, DemandFactor: 0.5}
	return []sample{
		{packet: &ContainerButtonClick{3, 2}, peerSees: `"windowId":3,"enchantment":2`},
		{packet: &RenameItem{"Edge"}, peerSees: `"name":"Edge"`},
		{packet: &SelectTrade{4}, peerSees: `"slot":4`},
		{packet: &MerchantOffers{3, []Offer{offer}, 2}, peerSees: `"itemId":5,"itemCount":20 "maximumNbTradeUses":12 "specialPrice":-3,"priceMultiplier":0.5,"demand":4 "villagerLevel":2`},
		{packet: &ShowDialog{ID: 2}, since: v1_21_6},
		{packet: &ShowDialog{Definition: nbt.Compound(nbt.F("title", nbt.String("Rules")))}, since: v1_21_6, peerSees: `Rules`},
		{packet: &ClearDialog{}, since: v1_21_6},
		{packet: &CustomClickAction{ID: "shop:buy", Payload: nbt.Compound(nbt.F("count", nbt.Float(2)))}, since: v1_21_6, peerLacks: true},
		{packet: &BlockEntityData{somePos, 7, sign}, peerSees: seesPos + ` Shop`},
		{packet: &LevelChunk{X: -1, Z: 2, Data: []byte{1}, Signs: []BlockEntityData{{cube.Pos{X: -3, Y: -9, Z: 37}, 7, sign}}}, peerSees: `"x":13,"z":5,"y":-9 Shop`},
		{packet: &OpenSignEditor{somePos, true}, peerSees: seesPos + `,"isFrontText":true`},
		{packet: &SignUpdate{somePos, true, [SignLines]string{"a", "b", "", "d"}}, peerSees: `"isFrontText":true,"text1":"a" "text4":"d"`},
		{packet: &OpenBook{OffHand}},
		{packet: &EditBook{2, []string{"one", "two"}, new("Log")}, peerSees: `"hand":2,"pages":["one","two"],"title":"Log"`},
		{packet: &UpdateRecipes{Recipes: []gamedata.RecipeFacts{shaped}, All: true}, until: v1_21_2},
		{packet: &UpdateRecipes{Recipes: []gamedata.RecipeFacts{cut}}, since: v1_21_2, peerSince: v1_21_2, peerSees: `"itemId":2`},
		{packet: &RecipeBookAdd{[]RecipeEntry{{7, shaped}, {8, loose}}, true}, since: v1_21_2, peerSees: `"width":1,"height":3 minecraft:planks Wand Ruby`},
		{packet: &RecipeBookRemove{[]int{7}}, since: v1_21_2},
	}
}

func detailedStacks() []Stack {
	return []Stack{
		{Item: 7, Count: 1, Extra: &Details{ItemName: Plain("Key"), Lore: []Text{Plain("Opens"), Plain("crates")}}},
		{Item: 7, Count: 1, Extra: &Details{Stored: []Enchantment{{3, 2}}, Potion: "strong_healing"}},
		{Item: 7, Count: 1, Extra: &Details{Book: &Book{Pages: []Text{Plain("draft")}}}},
		{Item: 7, Count: 1, Extra: &Details{Book: &Book{Signed: true, Title: "Log", Author: "Ann", Pages: []Text{Plain("day one")}}}},
	}
}

func TestDetailsComeBack(t *testing.T) {
	eachProtocol(t, func(t *testing.T, c *Codec) {
		got, err := c.Decode(gamedata.Play, gamedata.Clientbound, c.mustEncode(t, toClient, &ContainerSetContent{Slots: detailedStacks()})[0])
		testkit.Check(t, err)
		for i, want := range detailedStacks() {
			if stack := got.(*ContainerSetContent).Slots[i]; !reflect.DeepEqual(stack.Extra, want.Extra) {
				t.Errorf("got %+v, want %+v", stack.Extra, want.Extra)
			}
		}
	})
}

func TestPriceFollowsDemandAndDiscount(t *testing.T) {
	data := codecFor(t, v26_1).release
	for want, offer := range map[int]Offer{20: {Demand: -9}, 24: {Demand: 4}, 17: {Discount: 3}, 1: {Discount: 99}, 64: {Demand: 500}} {
		offer.First, offer.DemandFactor = Stack{Item: data.Items.Named("wheat").ID, Count: 20}, 0.05
		if got := offer.Price(data); got != want {
			t.Errorf("%+v costs %d, want %d", offer, got, want)
		}
	}
}

// FuzzScreens aims at the decoders of this file's packets, and at the reader of signs.
func FuzzScreens(f *testing.F) {
	var codecs []*Codec
	for _, protocol := range []int{v1_21, v1_21_2, v1_21_6, v26_1} {
		codecs = append(codecs, codecFor(f, protocol))
	}
	future := *codecs[len(codecs)-1]
	future.protocol = NewestProtocol
	codecs = append(codecs, &future)
	samples := append(screenSamples(), sample{packet: &ContainerSetContent{Slots: detailedStacks()}})
	for release, c := range codecs {
		for i, s := range samples {
			for _, raw := range c.mustEncode(f, c.channelsOf(s.packet)[0], s.packet) {
				f.Add(uint8(release), uint8(i), raw.Data)
			}
		}
	}
	f.Fuzz(func(t *testing.T, release, kind uint8, data []byte) {
		c, s := codecs[int(release)%len(codecs)], samples[int(kind)%len(samples)]
		ch := c.channelsOf(s.packet)[0]
		for _, raw := range c.mustEncode(t, ch, s.packet) {
			raw.Data = data
			switch packet, _ := c.Decode(ch.phase, ch.direction, raw); packet := packet.(type) {
			case *BlockEntityData:
				tag, _, _ := nbt.Read(packet.NBT)
				SignFromTag(c.protocol, tag)
			case *RecipeBookAdd:
				for _, entry := range packet.Entries {
					if recipe := gamedata.Recipe(entry.RecipeFacts); recipe.Width > 3 || recipe.Height() > 3 || recipe.Count < 1 {
						t.Fatalf("kept %+v", recipe)
					}
				}
			}
		}
	})
}
