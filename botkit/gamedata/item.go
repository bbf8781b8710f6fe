package gamedata

import "strings"

// ItemID is an item's id on the wire; 0 is air.
type ItemID = int32

// Food is what eating an item restores. It is zero for what cannot be eaten.
type Food struct {
	Points     int // of the 20 on the hunger bar
	Saturation float32
}

// ItemFacts is what an importer knows about a kind of item.
type ItemFacts struct {
	Name       string
	StackSize  int
	Durability int // uses until it breaks; 0 if it never wears
	Food       Food
}

// Item is a kind of item, with the components that it has by default.
type Item struct {
	ItemFacts
	ID     ItemID
	Places *Block // the block that it becomes on the ground, or nil
	// Remainder is what crafting with it or burning it leaves behind, or nil.
	Remainder *Item

	Tool         Tool
	Slot         EquipmentSlot // where it is worn
	Armor        int           // armour points while worn
	AttackDamage float32       // of a full blow, the fist's 1 included
	AttackSpeed  float32       // full blows a second
	BurnTicks    int           // as fuel in a plain furnace; 0 if it does not burn

	traits ItemTrait
}

var unknownItem = Item{ItemFacts: ItemFacts{Name: "unknown", StackSize: 64}, ID: -1, AttackDamage: 1, AttackSpeed: 4}

// Item returns the item with a wire id, never nil: an id that the release lacks
// is an item named "unknown" with no uses.
func (r *Release) Item(id ItemID) *Item {
	if item := r.Items.ByID(int(id)); item != nil {
		return item
	}
	return &unknownItem
}

func (r *Release) deriveItems() {
	items := make([]Item, len(r.facts.Items))
	names := make([]string, len(items))
	for id, facts := range r.facts.Items {
		item := &items[id]
		*item = Item{ItemFacts: facts, ID: ItemID(id), Tool: toolOf(facts.Name), BurnTicks: burnTicks(facts.Name), traits: itemTraits.of(facts.Name)}
		item.Slot, item.Armor = wear(facts.Name)
		item.AttackDamage, item.AttackSpeed = attack(facts.Name, item.Tool)
		names[id] = facts.Name
	}
	r.Items = Table[Item]{newNames("item", names), items}
	for id := range items {
		items[id].Remainder = r.Items.Named(remainder(items[id].Name))
	}
	for id := range r.Blocks.entries {
		block := &r.Blocks.entries[id]
		name, onWall := placedWith(block.Name)
		if block.Item = r.Items.Named(name); block.Item != nil && !onWall {
			block.Item.Places = block
		}
	}
}

func remainder(name string) string {
	switch name {
	case "water_bucket", "lava_bucket", "milk_bucket":
		return "bucket"
	case "honey_bottle", "dragon_breath":
		return "glass_bottle"
	}
	return ""
}

// placedWith names the item that places a block, and says whether the block is
// only the form that the item takes on a wall.
func placedWith(block string) (item string, onWall bool) {
	switch block {
	case "air":
		return "", false
	case "wheat":
		return "wheat_seeds", false
	case "beetroots":
		return "beetroot_seeds", false
	case "carrots":
		return "carrot", false
	case "potatoes":
		return "potato", false
	case "melon_stem":
		return "melon_seeds", false
	case "pumpkin_stem":
		return "pumpkin_seeds", false
	case "torchflower_crop":
		return "torchflower_seeds", false
	case "pitcher_crop":
		return "pitcher_pod", false
	case "cocoa":
		return "cocoa_beans", false
	case "sweet_berry_bush":
		return "sweet_berries", false
	case "cave_vines":
		return "glow_berries", false
	case "redstone_wire":
		return "redstone", false
	case "tripwire":
		return "string", false
	case "powder_snow":
		return "powder_snow_bucket", false
	}
	if before, after, found := strings.Cut(block, "wall_"); found {
		return before + after, true
	}
	return block, false
}
