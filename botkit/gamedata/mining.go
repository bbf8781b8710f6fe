package gamedata

import "strings"

// The items that a miner makes on the way.
const (
	TorchItem    = "torch"
	SparePickaxe = "stone_pickaxe"
)

// IsPlainStorage reports whether the block only keeps items. A trapped chest sets
// something off, an ender chest is each player's own, and a shulker box gets carried away.
func (b *Block) IsPlainStorage() bool {
	return b.Name == "chest" || b.Name == "barrel" || strings.HasSuffix(b.Name, "copper_chest")
}

// IsKit reports whether a player would keep the item when putting things away: a tool, a weapon, armour, food or light.
func (i *Item) IsKit() bool {
	return i.Durability > 0 || i.Armor > 0 || i.Is(Arrow) || i.Food.Points > 0 && !i.Is(UnsafeFood|PoorFood) ||
		i.Name == TorchItem || i.Name == "totem_of_undying" || i.Name == "bucket" || i.Name == "water_bucket"
}
