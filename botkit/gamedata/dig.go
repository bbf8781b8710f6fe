package gamedata

import (
	"cmp"
	"math"
)

// smoothFatigueFrom is the first protocol in which Mining Fatigue is a plain power of 0.3.
const smoothFatigueFrom = 777

// digTraits is how each family of tools fares on one kind of block.
type digTraits struct {
	mineable    uint8 // a bit for each ToolKind that is made for it
	tooWeak     uint8 // a bit for each Tier that cannot harvest it
	swordSpeed  float32
	shearsSpeed float32
}

func (r *Rules) deriveDigging() {
	r.digging = make([]digTraits, r.release.Blocks.Len())
	each := func(tag string, set func(*digTraits)) {
		for _, id := range r.BlockTag(tag) {
			set(&r.digging[id])
		}
	}
	for kind := Pickaxe; kind <= Hoe; kind++ {
		each("mineable/"+kind.String(), func(t *digTraits) { t.mineable |= 1 << kind })
	}
	for tier := range tiers {
		each(tier.TooWeakTag(), func(t *digTraits) { t.tooWeak |= 1 << tier })
	}
	// The game takes the first rule that matches, so the last one here wins.
	each("sword_efficient", func(t *digTraits) { t.swordSpeed = 1.5 })
	each("sword_instantly_mines", func(t *digTraits) { t.swordSpeed = math.MaxFloat32 })
	for _, name := range []string{"vine", "glow_lichen"} {
		if block := r.release.Blocks.Named(name); block != nil {
			r.digging[block.ID].shearsSpeed = 2
		}
	}
	each("shears_minor_breaking_speed", func(t *digTraits) { t.shearsSpeed = 2 })
	each("wool", func(t *digTraits) { t.shearsSpeed = 5 })
	each("shears_major_breaking_speed", func(t *digTraits) { t.shearsSpeed = 5 })
	each("leaves", func(t *digTraits) { t.shearsSpeed = 15 })
	each("shears_extreme_breaking_speed", func(t *digTraits) { t.shearsSpeed = 15 })
	if web := r.release.Blocks.Named("cobweb"); web != nil {
		traits := &r.digging[web.ID]
		traits.mineable |= 1<<Sword | 1<<Shears
		traits.swordSpeed, traits.shearsSpeed = 15, 15
	}
}

// TooWeakTag names the block tag of what tools of this tier cannot harvest.
func (t Tier) TooWeakTag() string {
	if t == Golden {
		return "incorrect_for_gold_tool"
	}
	return "incorrect_for_" + t.String() + "_tool"
}

// ToolSpeed returns the speed of an item on a block: 1 for a bare hand, which is nil.
func (r *Rules) ToolSpeed(block *Block, held *Item) float32 {
	if held == nil || block.ID < 0 {
		return 1
	}
	switch traits, tool := r.digging[block.ID], held.Tool; {
	case tool.Kind == Sword:
		return max(1, traits.swordSpeed)
	case tool.Kind == Shears:
		return max(1, traits.shearsSpeed)
	case traits.mineable&(1<<tool.Kind) != 0:
		return tool.Speed
	}
	return 1
}

// CanHarvest reports whether a block leaves its drops when dug with an item, or by hand if that is nil.
func (r *Rules) CanHarvest(block *Block, held *Item) bool {
	if !block.NeedsTool {
		return true
	}
	if held == nil {
		return false
	}
	traits, tool := r.digging[block.ID], held.Tool
	return traits.mineable&(1<<tool.Kind) != 0 && (tool.Kind >= Sword || traits.tooWeak&(1<<tool.Tier) == 0)
}

// Digger is what affects a player's digging apart from the held item. The zero
// value stands on dry ground with no effects and default attributes.
type Digger struct {
	// Efficiency is the mining_efficiency attribute; see EfficiencyBonus.
	Efficiency float64
	// Haste and Fatigue are effect levels, 1 for level I. Conduit Power counts as Haste.
	Haste, Fatigue int
	// BreakSpeed is the block_break_speed attribute, and SubmergedSpeed is
	// submerged_mining_speed. Zero stands for their defaults, 1 and 0.2.
	BreakSpeed, SubmergedSpeed float64
	EyesInWater, Airborne      bool
}

// EfficiencyBonus is what a level of the Efficiency enchantment adds to mining_efficiency.
func EfficiencyBonus(level int) float64 {
	if level <= 0 {
		return 0
	}
	return float64(level*level + 1)
}

// DigProgress returns the share of a block that one tick of digging breaks in
// survival: 0 if it never breaks, and 1 or more if it breaks at once. It rounds
// as the game does.
func (r *Rules) DigProgress(s State, held *Item, digger Digger) float32 {
	block := r.release.Block(s)
	if r.release.Flags(s).Has(Unbreakable) {
		return 0
	}
	if block.Hardness == 0 {
		return 1
	}
	speed := r.ToolSpeed(block, held)
	if speed > 1 {
		speed += float32(digger.Efficiency)
	}
	speed *= 1 + float32(float32(digger.Haste)*0.2)
	speed *= r.fatigueFactor(digger.Fatigue)
	if digger.BreakSpeed != 0 {
		speed *= float32(digger.BreakSpeed)
	}
	if digger.EyesInWater {
		speed *= float32(cmp.Or(digger.SubmergedSpeed, 0.2))
	}
	if digger.Airborne {
		speed /= 5
	}
	if r.CanHarvest(block, held) {
		return speed / block.Hardness / 30
	}
	return speed / block.Hardness / 100
}

// DigTicks returns how many ticks a block takes to dig: 0 if it breaks at once,
// and false if it never does.
func (r *Rules) DigTicks(s State, held *Item, digger Digger) (int, bool) {
	switch progress := r.DigProgress(s, held, digger); {
	case progress <= 0:
		return 0, false
	case progress >= 1:
		return 0, true
	default:
		return int(math.Ceil(float64(1 / progress))), true
	}
}

func (r *Rules) fatigueFactor(level int) float32 {
	if level <= 2 || r.release.Protocol >= smoothFatigueFrom {
		return float32(math.Pow(0.3, float64(max(level, 0))))
	}
	if level == 3 {
		return 0.0027
	}
	return 0.00081
}
