package action

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/affix"
)

const (
	// effectTicks is how long the results of a right click may trail its handling.
	effectTicks = 3
	// bedDistance is within the 3 blocks across and 2 up from which a server lets a player lie down.
	bedDistance = 2
)

// Used is what the server showed to have come of a right click.
type Used struct {
	Effects []string `json:"effects"`
}

func (u Used) String() string { return "Done: " + strings.Join(u.Effects, "; ") + "." }

// UseItem eats, drinks or throws an item. Nil means the held one.
func UseItem(a *Actor, item *gamedata.Item) (Used, error) {
	item, err := a.takeUp(item)
	switch {
	case err != nil:
		return Used{}, err
	case consumable(item):
		if err := a.consume(item); err != nil {
			return Used{}, err
		}
		return Used{[]string{fmt.Sprintf("consumed %s; food is %d of %d", item.Name, a.Food, client.FullFood)}}, nil
	case item.ID == 0:
		return Used{}, errors.New("the bot holds nothing; name an item, a block or an entity to use")
	case item.Places != nil || aimedByView(item) || spreads(item):
		return Used{}, fmt.Errorf("%s is used on a block; give x, y and z", item.Name)
	}
	if err := errors.Join(a.mayThrow(item), a.paceClick()); err != nil {
		return Used{}, err
	}
	w := a.watchUse()
	sequence := a.pilot.client.UseItem()
	defer a.Send(&proto.PlayerAction{Action: proto.ReleaseUseItem})
	return w.judge(sequence, item.Name)
}

// mayThrow holds a missile to the limits on blows: it knocks down frames, and may harm whoever is near.
func (s Senses) mayThrow(item *gamedata.Item) error {
	if !affix.HasSuffix(item.Name, "snowball", "egg", "splash_potion", "lingering_potion", "crossbow", "fishing_rod") {
		return nil
	}
	if err := s.maySpill(item.Name, s.Body.Pos.Pos()); err != nil || !affix.HasSuffix(item.Name, "_potion", "crossbow") {
		return err
	}
	for _, e := range s.Entities {
		if e.Type.Category == gamedata.Player && !s.AttackPlayers && e.Pos.Distance(s.Body.Pos) < 2*spillReach {
			return fmt.Errorf("%w: this profile may not attack players, and the %s could hit one", ErrForbidden, item.Name)
		}
	}
	return s.May(Attacking)
}

// UseBlock right-clicks the block at pos, holding item: nil means whatever is
// held. A bucket is filled from pos, or emptied into or onto it.
func UseBlock(a *Actor, pos cube.Pos, item *gamedata.Item) (Used, error) {
	if err := errors.Join(a.May(Using), a.MayChange(pos)); err != nil {
		return Used{}, err
	}
	if err := a.approachBlock(pos, false, a.checkUsable); err != nil {
		return Used{}, err
	}
	if strings.HasSuffix(a.nameAt(pos), "_bed") {
		if err := travel(a, path.Within{Point: pos.Floor(), Distance: bedDistance}, WalkOptions{Budget: chaseBudget}); Fatal(err) {
			return Used{}, err // After any other failure the server says whether this is near enough.
		}
	}
	defer a.Concentrate()()
	named, reacts := item != nil, a.flagsAt(pos).Has(gamedata.Interactive)
	item, err := a.takeUp(item)
	if err != nil {
		return Used{}, err
	}
	if !named && !reacts && a.mars(item, pos) {
		return Used{}, fmt.Errorf("the %s at %v does not react to a click, which would use the held %s on it; pass that as item if it is meant", a.nameAt(pos), pos, item.Name)
	}
	if !named && reacts && (item.Places != nil || spreads(item) || aimedByView(item)) {
		// If the block does not react after all, the server would use the item instead.
		if err := HoldNothing(a); err != nil {
			return Used{}, err
		}
		item = a.heldItem()
	}
	if aimedByView(item) && !strings.HasSuffix(a.nameAt(pos), "cauldron") && (named || !reacts) {
		return a.useByView(pos, item)
	}
	if a.flagsAt(pos).Has(gamedata.IsAir | gamedata.Liquid) {
		return Used{}, fmt.Errorf("there is nothing to use at %v: it is %s", pos, a.nameAt(pos))
	}
	_, face := a.aim(pos)
	if err := a.mayUseOn(pos, pos.Side(face), item, named); err != nil {
		return Used{}, err
	}
	w := a.watchUse(pos, pos.Side(face))
	if err := a.ClickBlock(pos); err != nil {
		return Used{}, err
	}
	return w.judge(0, fmt.Sprintf("the %s at %v", a.nameAt(pos), pos))
}

// mars reports whether a click on pos with the item could do lasting harm, as an axe strips a log.
// The bot changes tools by itself, so what it happens to hold is no sign of what the caller means.
func (s Senses) mars(item *gamedata.Item, pos cube.Pos) bool {
	kind := item.Tool.Kind
	return (kind == gamedata.Axe || kind == gamedata.Shovel || kind == gamedata.Hoe) && !s.flagsAt(pos).Has(gamedata.IsAir|gamedata.Liquid)
}

// takeUp holds item, unless it is nil, and returns what is held.
func (a *Actor) takeUp(item *gamedata.Item) (*gamedata.Item, error) {
	if a.GameMode == client.Spectator {
		return nil, errors.New("the bot cannot use anything in spectator mode")
	}
	if err := a.May(Using); err != nil || item == nil {
		return a.heldItem(), err
	}
	return item, Hold(a, item)
}

// checkUsable refuses what would blow up.
func (s Senses) checkUsable(pos cube.Pos) error {
	name := s.nameAt(pos)
	if strings.HasSuffix(name, "_bed") && s.Dimension != "overworld" || name == "respawn_anchor" && s.Dimension != "the_nether" {
		return fmt.Errorf("the %s at %v would explode in %s", name, pos, s.Dimension)
	}
	return nil
}

// mayUseOn checks what item could do to the clicked block and the cell in front of it.
func (s Senses) mayUseOn(pos, front cube.Pos, item *gamedata.Item, named bool) error {
	switch {
	case item.Places != nil && !named && !s.flagsAt(pos).Has(gamedata.Interactive):
		return fmt.Errorf("the %s at %v does not react to a click, which would place the held %s; name an item, or use place_block", s.nameAt(pos), pos, item.Name)
	case item.Places != nil:
		return s.mayPlace(item, front)
	case spreads(item):
		return s.maySpill(item.Name, front)
	case item.ID != 0 && !s.flagsAt(pos).Has(gamedata.Interactive):
		return s.MayChange(front)
	}
	return nil
}

// aimedByView reports whether the server finds the item's target from where the player looks.
func aimedByView(item *gamedata.Item) bool {
	return affix.HasSuffix(item.Name, "bucket", "_boat", "_raft", "glass_bottle", "lily_pad") && item.Name != "milk_bucket" && item.Name != "powder_snow_bucket"
}

// spreads reports whether using the item can change blocks some way off.
func spreads(item *gamedata.Item) bool {
	return affix.HasSuffix(item.Name, "flint_and_steel", "_charge", "end_crystal", "tnt_minecart", "_spawn_egg", "bone_meal") ||
		strings.HasSuffix(item.Name, "_bucket") && aimedByView(item)
}

// useByView looks so that the item acts on pos, or on top of it if it is solid.
func (a *Actor) useByView(pos cube.Pos, item *gamedata.Item) (Used, error) {
	pours := spreads(item)
	if pours && !a.flagsAt(pos).Has(gamedata.Replaceable|gamedata.IsAir) && a.Data.Property(a.World.Block(pos), "waterlogged") == "" {
		pos = pos.Side(cube.Up)
	}
	err := a.MayChange(pos)
	if pours {
		err = errors.Join(a.May(Placing), a.maySpill(item.Name, pos))
	}
	if err != nil {
		return Used{}, err
	}
	point, err := a.findView(pos, item, pours)
	if err != nil {
		return Used{}, err
	}
	if err := a.Face(point); err != nil {
		return Used{}, err
	}
	if err := a.paceClick(); err != nil {
		return Used{}, err
	}
	a.Body.LookAt(point)
	return a.watchUse(pos).judge(a.pilot.client.UseItem(), fmt.Sprintf("%s at %v", item.Name, pos))
}

// findView walks, if it must, to where a look makes the item act on pos, and returns the point to look at.
func (a *Actor) findView(pos cube.Pos, item *gamedata.Item, pours bool) (cube.Vec, error) {
	if !pours && a.flagsAt(pos).Has(gamedata.Liquid) && a.Data.FluidLevel(a.World.Block(pos)) != 0 {
		return cube.Vec{}, fmt.Errorf("the %s at %v is flowing; find its source", a.nameAt(pos), pos)
	}
	frozen, keepOff := a.Frozen(), 0.0
	if item.Name == "lava_bucket" {
		keepOff = 2
	}
	goal := path.Where{Goal: path.Reach{Pos: pos, Distance: a.BlockReach()}, Holds: func(feet cube.Vec) bool {
		_, open := frozen.viewOn(physics.Standing.Eye(feet), pos, pours)
		return open && feet.Distance(pos.Floor()) >= keepOff
	}}
	if err := travel(a, goal, WalkOptions{Budget: chaseBudget}); Fatal(err) {
		return cube.Vec{}, err
	} else if point, open := a.viewOn(a.Eye(), pos, pours); open && err == nil {
		return point, nil
	}
	return cube.Vec{}, fmt.Errorf("the bot finds no safe place with a clear line along which to use %s at %v", item.Name, pos)
}

// viewOn traces looks as the server will. A full bucket passes through fluids
// and pours in front of what it meets; anything else stops at a source.
func (s Senses) viewOn(eye cube.Vec, pos cube.Pos, pours bool) (cube.Vec, bool) {
	stops := func(state gamedata.State) bool {
		flags := s.Data.Flags(state)
		return !flags.Has(gamedata.IsAir) && (!flags.Has(gamedata.Liquid) || !pours && s.Data.FluidLevel(state) == 0)
	}
	points := []cube.Vec{pos.Centre(), pos.Centre().Add(cube.Vec{Y: 0.3})}
	for _, face := range cube.Faces {
		middle := pos.Centre().Add(face.Normal().Scale(0.5))
		points = append(points, middle, middle.Add(cube.Vec{Y: 0.35}))
	}
	for _, point := range points {
		line := point.Sub(eye)
		hit, met := s.World.Cast(eye, eye.Add(line.Scale(s.BlockReach()/line.Len())), stops)
		holds := s.Data.Property(hit.State, "waterlogged") != ""
		if pours && !holds {
			hit.Pos = hit.Pos.Side(hit.Face)
		}
		if met && hit.Pos == pos {
			return point, true
		}
	}
	return cube.Vec{}, false
}

// UseEntity walks up to an entity and right-clicks it, holding item: nil means whatever is held.
func UseEntity(a *Actor, id int32, item *gamedata.Item) (Used, error) {
	if _, err := a.takeUp(item); err != nil {
		return Used{}, err
	}
	for deadline := a.Now + chaseTicks; a.Now < deadline; {
		target, known := a.Entity(id)
		if !known || !a.Sees(target) {
			return Used{}, fmt.Errorf("entity #%d is not in view", id)
		}
		if err := a.MayChange(target.Pos.Pos()); err != nil {
			return Used{}, err
		}
		if held := a.heldItem(); spreads(held) { // A creeper can be lit, for one.
			if err := a.maySpill(held.Name, target.Pos.Pos()); err != nil {
				return Used{}, err
			}
		}
		if a.canHit(target) {
			a.Body.LookAt(target.Box().Centre())
			w := a.watchUse()
			a.Send(&proto.Interact{Entity: id, At: cube.Vec{Y: target.Type.Height / 2}, Sneaking: a.Body.Sneaking})
			if err := a.Sync(); err != nil {
				return Used{}, err
			}
			return w.judge(0, a.Sight(target).Label())
		}
		if err := a.closeIn(target, 40); err != nil {
			return Used{}, err
		}
	}
	return Used{}, fmt.Errorf("could not catch up with entity #%d", id)
}
