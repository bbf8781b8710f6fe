package gamedata

import (
	"strings"

	"github.com/mcsteward/mcsteward/internal/affix"
)

// ToolKind is a family of tools.
type ToolKind uint8

// The families.
const (
	NoTool ToolKind = iota
	Pickaxe
	Axe
	Shovel
	Hoe
	Sword
	Shears
)

func (k ToolKind) String() string {
	return [...]string{"hand", "pickaxe", "axe", "shovel", "hoe", "sword", "shears"}[k]
}

// Tier is what a tool is made of, in the order of what it can harvest.
type Tier uint8

// The tiers.
const (
	Wooden Tier = iota
	Golden
	Stone
	Copper
	Iron
	Diamond
	Netherite
	tiers
)

func (t Tier) String() string { return materials[t].name }

// Tool says how an item digs. It is zero for an item that digs like a bare hand.
type Tool struct {
	Kind  ToolKind
	Tier  Tier
	Speed float32 // on the blocks of its family; swords and shears go by the block
}

var materials = [tiers]struct {
	name                string
	digSpeed, damage    float32
	axeDamage, axeSpeed float32
	hoeSpeed            float32
	spearSeconds        float32
}{
	Wooden:    {"wooden", 2, 0, 7, 0.8, 1, 0.65},
	Golden:    {"golden", 12, 0, 7, 1, 1, 0.95},
	Stone:     {"stone", 4, 1, 9, 0.8, 2, 0.75},
	Copper:    {"copper", 5, 1, 9, 0.8, 2, 0.85},
	Iron:      {"iron", 6, 2, 9, 0.9, 3, 0.95},
	Diamond:   {"diamond", 8, 3, 9, 1, 4, 1.05},
	Netherite: {"netherite", 9, 4, 10, 1, 4, 1.15},
}

// splitTier parts "iron_axe" into Iron and "axe"; rest is "" for any other name.
func splitTier(name string) (tier Tier, rest string) {
	material, rest, _ := strings.Cut(name, "_")
	for tier := range tiers {
		if materials[tier].name == material {
			return tier, rest
		}
	}
	return 0, ""
}

func toolOf(name string) Tool {
	if name == "shears" {
		return Tool{Kind: Shears, Speed: 1}
	}
	tier, rest := splitTier(name)
	for kind := Pickaxe; kind <= Sword; kind++ {
		if rest == kind.String() {
			return Tool{kind, tier, materials[tier].digSpeed}
		}
	}
	return Tool{}
}

func attack(name string, tool Tool) (damage, speed float32) {
	material := &materials[tool.Tier]
	switch {
	case tool.Kind == Sword:
		return 4 + material.damage, 1.6
	case tool.Kind == Axe:
		return material.axeDamage, material.axeSpeed
	case tool.Kind == Pickaxe:
		return 2 + material.damage, 1.2
	case tool.Kind == Shovel:
		return 2.5 + material.damage, 1
	case tool.Kind == Hoe:
		return 1, material.hoeSpeed
	case name == "trident":
		return 9, 1.1
	case name == "mace":
		return 6, 0.6
	}
	if tier, rest := splitTier(name); rest == "spear" {
		return 1 + materials[tier].damage, 1 / materials[tier].spearSeconds
	}
	return 1, 4
}

// EquipmentSlot is a place on the body, numbered as in the set_equipment packet.
type EquipmentSlot uint8

// The places. Only animals have the last two, and a saddle is equipment only from 1.21.5.
const (
	MainHand EquipmentSlot = iota
	OffHand
	Feet
	Legs
	Chest
	Head
	Body
	Saddle
)

func (s EquipmentSlot) String() string {
	if s > Saddle {
		return "unknown"
	}
	return [...]string{"hand", "off-hand", "feet", "legs", "torso", "head", "body", "saddle"}[s]
}

func wear(name string) (slot EquipmentSlot, armor int) {
	material, piece, _ := strings.Cut(name, "_")
	switch {
	case piece == "boots":
		slot = Feet
	case piece == "leggings":
		slot = Legs
	case piece == "chestplate" || name == "elytra":
		slot = Chest
	case piece == "helmet" || name == "carved_pumpkin" || affix.HasSuffix(name, "_head", "_skull"):
		slot = Head
	case name == "shield":
		return OffHand, 0
	default:
		return MainHand, 0
	}
	return slot, armorPoints(material)[slot-Feet]
}

// armorPoints gives the points of boots, leggings, chestplate and helmet.
func armorPoints(material string) [4]int {
	switch material {
	case "leather":
		return [4]int{1, 2, 3, 1}
	case "copper":
		return [4]int{1, 3, 4, 2}
	case "golden":
		return [4]int{1, 3, 5, 2}
	case "chainmail":
		return [4]int{1, 4, 5, 2}
	case "iron", "turtle":
		return [4]int{2, 5, 6, 2}
	case "diamond", "netherite":
		return [4]int{3, 6, 8, 3}
	}
	return [4]int{}
}
