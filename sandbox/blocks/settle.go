package blocks

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Settled returns what the block becomes now that the neighbour on one side has
// changed, and whether that is because it has broken.
func (b Block) Settled(changed cube.Face) (next Block, broken bool) {
	if b.Has(gamedata.Falls) {
		return b.hardened(), false
	}
	if b.Has(gamedata.Solid | gamedata.IsAir) {
		return b, false
	}
	if b.Has(gamedata.Lava) {
		return b.solidified(), false
	}
	if b.Is("nether_portal") {
		return choose(b.portalHolds(changed), b, b.Removed()), false
	}
	other, twoBlocks := b.otherHalf()
	halved := twoBlocks && other.Pos == b.Pos.Side(changed) && b.Side(changed).Name() != b.Name()
	if halved || changed == b.Mount() && !b.supported() {
		return b.Removed(), true
	}
	if b.isChest() {
		return b.paired(), false
	}
	return b.Shaped(), false
}

// otherHalf returns the block that completes a door, bed or tall plant.
func (b Block) otherHalf() (Block, bool) {
	switch half, part := b.Get("half"), b.Get("part"); {
	case half == "lower":
		return b.With("half", "upper").movedTo(b.Pos.Side(cube.Up)), true
	case half == "upper":
		return b.With("half", "lower").movedTo(b.Pos.Side(cube.Down)), true
	case part == "foot":
		return b.With("part", "head").movedTo(b.Pos.Side(b.Facing())), true
	case part == "head":
		return b.With("part", "foot").movedTo(b.Pos.Side(b.Facing().Opposite())), true
	}
	return b, false
}

// Whole returns the block, and its other half if that is there too.
func (b Block) Whole() []Block {
	other, twoBlocks := b.otherHalf()
	if other = At(b.view, other.Pos); twoBlocks && other.Name() == b.Name() {
		return []Block{b, other}
	}
	return []Block{b}
}

// Mount returns the direction of the block that this one stands on or is fixed to.
func (b Block) Mount() cube.Face {
	switch {
	case b.Get("face") == "wall", b.Is("ladder", "*wall_torch", "*_wall_sign", "*_wall_banner"):
		return b.Facing().Opposite()
	case b.Is("cocoa"):
		return b.Facing()
	case b.Get("face") == "ceiling", b.On("hanging"), b.Is("*_hanging_sign"):
		return cube.Up
	}
	return cube.Down
}

func (b Block) supported() bool {
	if isCrop, holds := b.rooted(); isCrop {
		return holds
	}
	below := b.Side(cube.Down)
	switch {
	case b.Get("half") == "upper":
		return true
	case b.Is("lever", "*_button", "ladder", "*wall_torch"):
		return b.Side(b.Mount()).sturdy(b.Mount().Opposite())
	case b.Is("*_wall_sign", "*_wall_banner"):
		return !b.Side(b.Mount()).Has(gamedata.Passable)
	case b.On("hanging"), b.Is("*_hanging_sign") && b.Get("rotation") != "":
		return b.Side(cube.Up).supportsCentre(cube.Down)
	case b.Is("*torch", "*lantern", "*_pressure_plate", "*candle") && !b.Has(gamedata.Solid):
		return below.supportsCentre(cube.Up)
	case b.Is("*_door", "*rail", "redstone_wire", "repeater", "comparator", "snow"):
		return below.sturdy(cube.Up)
	case b.Is("*_carpet"):
		return !below.Has(gamedata.IsAir)
	case b.Is("*_sign", "*_banner", "cake") && !b.Is("*_hanging_sign"):
		return !below.Has(gamedata.Passable)
	case b.isPlant():
		return below.isSoil() || below.Is("farmland")
	}
	return true
}

func (b Block) isPlant() bool {
	return b.Has(gamedata.Passable) && b.Is("*_sapling", "short_grass", "tall_grass", "*fern", "dandelion", "poppy", "*_tulip",
		"allium", "azure_bluet", "blue_orchid", "cornflower", "oxeye_daisy", "lily_of_the_valley", "sunflower", "lilac",
		"rose_bush", "peony", "sweet_berry_bush")
}

func (b Block) isSoil() bool {
	return b.Is("*dirt", "grass_block", "podzol", "mycelium", "*moss_block", "mud")
}

// Shaped works out the properties that depend on neighbours.
func (b Block) Shaped() Block {
	switch {
	case b.Is("*_stairs"):
		return b.With("shape", b.stairShape())
	case b.Is("*_fence") || b.isPane():
		for _, side := range cube.Sides {
			b = b.Set(side.String(), b.joins(side))
		}
	case b.Is("*_wall"):
		return b.wallShape()
	case b.isStem():
		return b.withoutFruit()
	case b.Has(gamedata.Falls):
		return b.hardened()
	case b.Is("*_door", "*_trapdoor", "*_fence_gate"):
		if powered := slices.ContainsFunc(b.Whole(), Block.powered); powered != b.On("powered") {
			b = b.Set("powered", powered).Set("open", powered)
		}
		if b.Is("*_fence_gate") {
			b = b.Set("in_wall", b.Side(clockwise(b.Facing())).Is("*_wall") || b.Side(anticlockwise(b.Facing())).Is("*_wall"))
		}
	}
	return b
}

func (b Block) isPane() bool { return b.Is("*glass_pane", "*_bars") }

// joins reports whether a fence, pane or wall reaches out to a side.
func (b Block) joins(side cube.Face) bool {
	next := b.Side(side)
	switch {
	case next.Is("*_fence_gate"):
		return !b.isPane() && axis(next.Facing()) != axis(side)
	case next.Is("*_fence"):
		return b.Is("*_fence") && b.Is("nether_brick_fence") == next.Is("nether_brick_fence")
	case next.Is("*_wall") || next.isPane():
		return !b.Is("*_fence")
	}
	return next.sturdy(side.Opposite()) && !next.Is("barrier", "*pumpkin", "jack_o_lantern", "melon", "*shulker_box")
}

func (b Block) wallShape() Block {
	above := b.Side(cube.Up)
	for _, side := range cube.Sides {
		covered := above.sturdy(cube.Down) || above.Is("*_wall") && above.Get(side.String()) != "none"
		b = b.With(side.String(), choose(b.joins(side), choose(covered, "tall", "low"), "none"))
	}
	north, east := b.joins(cube.North), b.joins(cube.East)
	straight := north == b.joins(cube.South) && east == b.joins(cube.West) && (north || east)
	return b.Set("up", !straight || above.Is("*_wall") && above.On("up") || above.Is("*torch", "*_sign", "*lantern"))
}

func (b Block) stairShape() string {
	facing := b.Facing()
	sameHalf := func(o Block) bool { return o.Is("*_stairs") && o.Get("half") == b.Get("half") }
	turns := func(o Block) bool { return sameHalf(o) && axis(o.Facing()) != axis(facing) }
	continues := func(side cube.Face) bool { return sameHalf(b.Side(side)) && b.Side(side).Facing() == facing }
	hand := func(o Block) string { return choose(o.Facing() == anticlockwise(facing), "left", "right") }
	if behind := b.Side(facing); turns(behind) && !continues(behind.Facing().Opposite()) {
		return "outer_" + hand(behind)
	}
	if front := b.Side(facing.Opposite()); turns(front) && !continues(front.Facing()) {
		return "inner_" + hand(front)
	}
	return "straight"
}

// powered reports whether a switch is on beside the block, or on a solid block
// beside it. There is no other redstone.
func (b Block) powered() bool {
	isOn := func(o Block) bool { return o.Is("lever", "*_button") && o.On("powered") }
	for _, side := range cube.Faces {
		next := b.Side(side)
		if isOn(next) {
			return true
		}
		for _, face := range cube.Faces {
			if far := next.Side(face); next.Has(gamedata.Opaque) && isOn(far) && far.Mount() == face.Opposite() {
				return true
			}
		}
	}
	return false
}

func (b Block) isChest() bool { return b.Is("*chest") && b.Get("type") != "" }

// Partner returns the other half of a double chest.
func (b Block) Partner() (Block, bool) {
	if !b.isChest() || b.Get("type") == "single" {
		return b, false
	}
	other := b.Side(choose(b.Get("type") == "left", clockwise(b.Facing()), anticlockwise(b.Facing())))
	return other, other.Name() == b.Name()
}

// paired joins a chest to one that has been placed against it, or parts it from one that is gone.
func (b Block) paired() Block {
	if _, double := b.Partner(); double {
		return b
	}
	for _, side := range cube.Sides {
		next := b.Side(side)
		if back, double := next.Partner(); double && back.Pos == b.Pos && next.Facing() == b.Facing() {
			return b.With("type", choose(next.Get("type") == "left", "right", "left"))
		}
	}
	return b.With("type", "single")
}
