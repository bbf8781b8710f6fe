package blocks

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// Click is a player's use of an item on a block.
type Click struct {
	Pos      cube.Pos
	Face     cube.Face
	Point    cube.Vec
	Looking  cube.Rotation
	Sneaking bool
}

// placing is one attempt to place a block.
type placing struct {
	Click
	kind *gamedata.Block
	// old is what will be replaced, and inPlace tells that it is the clicked block itself.
	old     Block
	inPlace bool
}

// Place returns the blocks that a click with this kind of block makes, or none
// if it cannot go there. Creatures in the way are the caller's to check.
func Place(view *world.View, click Click, kind *gamedata.Block) []Block {
	p := placing{Click: click, kind: kind, old: At(view, click.Pos), inPlace: true}
	if !p.replaces(p.old) {
		p.old, p.inPlace = p.old.Side(click.Face), false
	}
	if !p.replaces(p.old) {
		return nil
	}
	block, fits := p.state()
	if !fits || !block.supported() || block.Has(gamedata.Water) && !p.old.Has(gamedata.Water) {
		return nil
	}
	block = block.Shaped()
	other, twoBlocks := block.otherHalf()
	if !twoBlocks {
		return []Block{block}
	}
	if !p.replaces(At(view, other.Pos)) {
		return nil
	}
	return []Block{block, other}
}

func (p placing) replaces(old Block) bool {
	switch {
	case old.Pos.Y < old.view.MinY() || old.Pos.Y > old.view.MaxY():
		return false
	case old.Name() != p.kind.Name:
		return old.Has(gamedata.Replaceable)
	case p.addsTo(old):
		return true
	case !old.Is("*_slab") || old.Get("type") == "double":
		return false
	case !p.inPlace:
		return true
	}
	// The click must be on the side of the slab's empty half.
	high := choose(level(p.Face), p.upperHalf(), p.Face == cube.Up)
	return high == (old.Get("type") == "bottom")
}

// addsTo reports whether the click puts one more candle, pickle, egg, petal or layer of snow into a block of its kind.
func (p placing) addsTo(old Block) bool {
	count := old.view.Release().Count(old.State)
	if p.kind.PilesUp() {
		return count < 8 && (!p.inPlace || p.Face == cube.Up)
	}
	return p.kind.CountProperty() != "" && count < 4 && !p.Sneaking
}

// upperHalf reports whether the click asks for the top form of a slab or stairs.
func (p placing) upperHalf() bool {
	return p.Face == cube.Down || p.Face != cube.Up && p.Point.Y-float64(p.old.Pos.Y) > 0.5
}

func (p placing) state() (block Block, fits bool) {
	b := p.old.Become(p.kind.Name).Set("waterlogged", p.old.Has(gamedata.Water) && p.old.isSource())
	ahead, half := p.Looking.Facing(), choose(p.upperHalf(), "top", "bottom")
	switch {
	case p.old.Name() == b.Name() && p.kind.CountProperty() != "":
		return p.old.With(p.kind.CountProperty(), strconv.Itoa(b.view.Release().Count(p.old.State)+1)), true
	case b.Is("*_slab") && p.old.Name() == b.Name():
		return b.With("type", "double").Set("waterlogged", false), true
	case b.Is("*_slab"):
		return b.With("type", half), true
	case b.Is("*_stairs"):
		return b.face(ahead).With("half", half), true
	case b.Is("*_door"):
		return b.face(ahead).With("hinge", p.hinge()), true
	case b.Is("*_trapdoor") && !p.inPlace && level(p.Face):
		return b.face(p.Face).With("half", half), true
	case b.Is("*_trapdoor"):
		return b.face(ahead.Opposite()).With("half", choose(p.Face == cube.Up, "bottom", "top")), true
	case b.isChest():
		return p.chest(b), true
	case b.attaches():
		return p.attached(b)
	}
	return p.turned(b).With("axis", axis(p.Face)).Set("persistent", true), true
}

// turned gives the facing of the blocks that have no rule but that.
func (p placing) turned(b Block) Block {
	ahead := p.Looking.Facing()
	switch {
	case b.Is("*_bed", "*_fence_gate", "*campfire", "decorated_pot", "calibrated_sculk_sensor", "bell"):
		return b.face(ahead)
	case b.Is("*anvil"):
		return b.face(clockwise(ahead))
	case b.Is("barrel", "dispenser", "dropper", "*piston", "*command_block"):
		return b.face(p.lookedAt()[0].Opposite())
	case b.Is("observer"):
		return b.face(p.lookedAt()[0])
	case b.Is("*shulker_box", "end_rod", "*lightning_rod", "amethyst_cluster", "*_amethyst_bud"):
		return b.face(p.Face)
	case b.Is("hopper"):
		return b.face(choose(level(p.Face), p.Face.Opposite(), cube.Down))
	}
	return b.face(ahead.Opposite())
}

// lookedAt orders the six directions by how nearly the player looks along them.
func (p placing) lookedAt() []cube.Face {
	faces, view := cube.Faces, p.Looking.Direction()
	sorting.Stable(faces[:], func(a, b cube.Face) int {
		return cmp.Compare(b.Normal().Dot(view), a.Normal().Dot(view))
	})
	return faces[:]
}

func (b Block) attaches() bool {
	return b.Is("ladder", "cocoa", "lever", "*_button", "grindstone", "*torch", "*_sign", "*_banner", "*_skull", "*_head") ||
		b.Get("hanging") != ""
}

// attached tries each direction in which a support could lie, the clicked one first.
func (p placing) attached(b Block) (Block, bool) {
	directions := p.lookedAt()
	if !p.inPlace {
		directions = slices.Insert(directions, 0, p.Face.Opposite())
	}
	for _, toward := range directions {
		if fixed, possible := p.attachedToward(b, toward); possible && fixed.supported() {
			return fixed, true
		}
	}
	return b, false
}

func (p placing) attachedToward(b Block, toward cube.Face) (Block, bool) {
	switch {
	case b.Is("ladder"):
		return b.face(toward.Opposite()), level(toward)
	case b.Is("cocoa"):
		return b.face(toward), level(toward)
	case b.Get("hanging") != "":
		return b.Set("hanging", toward == cube.Up), !level(toward)
	case b.Get("face") != "" && level(toward):
		return b.With("face", "wall").face(toward.Opposite()), true
	case b.Get("face") != "":
		return b.With("face", choose(toward == cube.Up, "ceiling", "floor")).face(p.Looking.Facing()), true
	case !level(toward):
		yaw := float64(p.Looking.Yaw) + choose(b.Is("*_skull", "*_head"), 0.0, 180)
		sixteenths := int(math.Floor(yaw/22.5+0.5)) & 15
		return b.With("rotation", strconv.Itoa(sixteenths)), (toward == cube.Up) == b.Is("*_hanging_sign")
	}
	name := b.Name()
	split := strings.LastIndexByte(strings.Replace(name, "hanging_", "hanging-", 1), '_') + 1
	onWall := name[:split] + "wall_" + name[split:]
	if b.view.Release().Blocks.Named(onWall) == nil {
		return b, false
	}
	return b.Become(onWall).face(toward.Opposite()), true
}

// hinge puts a door's hinge away from a neighbouring door, else at the more
// solid side, else on the side that was clicked.
func (p placing) hinge() string {
	right := clockwise(p.Looking.Facing())
	weigh := func(side cube.Face) (solid int, door bool) {
		low := p.old.Side(side)
		solid = choose(low.Has(gamedata.Solid), 1, 0) + choose(low.Side(cube.Up).Has(gamedata.Solid), 1, 0)
		return solid, low.Is("*_door") && low.Get("half") == "lower"
	}
	solidLeft, doorLeft := weigh(right.Opposite())
	solidRight, doorRight := weigh(right)
	switch {
	case doorLeft && !doorRight || solidRight > solidLeft:
		return "right"
	case doorRight && !doorLeft || solidRight < solidLeft:
		return "left"
	}
	return choose(p.Point.Sub(p.old.Pos.Centre()).Dot(right.Normal()) > 0, "right", "left")
}

// chest joins a single chest alongside. A sneaking player joins only the chest that was clicked.
func (p placing) chest(b Block) Block {
	b = b.face(p.Looking.Facing().Opposite())
	single := func(side cube.Face) bool {
		return b.Side(side).Name() == b.Name() && b.Side(side).Get("type") == "single"
	}
	join := func(side cube.Face) Block {
		facing := b.Side(side).Facing()
		return b.face(facing).With("type", choose(side == clockwise(facing), "left", "right"))
	}
	if clicked := p.Face.Opposite(); p.Sneaking {
		if level(clicked) && single(clicked) && axis(b.Side(clicked).Facing()) != axis(clicked) {
			return join(clicked)
		}
		return b
	}
	for _, side := range []cube.Face{clockwise(b.Facing()), anticlockwise(b.Facing())} {
		if single(side) && b.Side(side).Facing() == b.Facing() {
			return join(side)
		}
	}
	return b
}
