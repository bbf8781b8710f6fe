package gamedata

import (
	"slices"
	"strings"
	"testing"
)

func TestBrewingSteps(t *testing.T) {
	water := Bottle{"potion", WaterPotion}
	for to, want := range map[Bottle]string{
		{"potion", "weakness"}:                 "fermented_spider_eye",
		{"potion", "mundane"}:                  "redstone",
		{"potion", "long_invisibility"}:        "nether_wart golden_carrot redstone fermented_spider_eye",
		{"lingering_potion", "strong_healing"}: "nether_wart glistering_melon_slice glowstone_dust gunpowder dragon_breath",
	} {
		if steps, _ := BrewingSteps(water, to, BrewingIngredients()); strings.Join(steps, " ") != want {
			t.Errorf("%v takes %v, want %s", to, steps, want)
		}
	}
	mixes := 0
	for _, potion := range Potions().All() {
		if _, brewable := BrewingSteps(water, Bottle{"potion", potion}, BrewingIngredients()); brewable == (potion == "luck") {
			t.Errorf("%s can be brewed: %v", potion, brewable)
		}
		for _, ingredient := range BrewingIngredients() {
			if _, works := (Bottle{"lingering_potion", potion}).Brewed(ingredient); works {
				mixes++
			}
		}
	}
	if mixes != 63 { // The game registers 41 single mixes, and 11 that count twice.
		t.Errorf("%d mixes", mixes)
	}
}

func TestAServersRecipesComeFirstAndNamedOnesStayApart(t *testing.T) {
	data, err := ByProtocol(NewestEmbedded)
	if err != nil {
		t.Fatal(err)
	}
	base, stick, cells := data.Rules(nil), data.Items.Named("stick").ID, []Ingredient{{Tag: "logs"}}
	usual := base.RecipesFor(stick)
	rules := base.WithRecipes([]RecipeFacts{{Cells: cells, Result: stick, Count: 16}, {Cells: cells, Result: stick, Count: 1, ResultName: "Wand"}},
		map[RecipeKey]bool{usual[0].Key(): true})
	got := rules.RecipesFor(stick)
	if len(got) != len(usual) || got[0].Count != 16 || len(got[0].Cells[0].Items) == 0 || got[1].Key() != usual[1].Key() {
		t.Errorf("got %+v", got)
	}
	if len(rules.CustomRecipes()) != 1 || !slices.Equal(base.RecipesFor(stick), usual) {
		t.Errorf("custom recipes: %v; the shared book: %v", rules.CustomRecipes(), base.RecipesFor(stick))
	}
}
