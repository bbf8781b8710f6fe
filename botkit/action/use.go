package action

import (
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/memory"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/physics"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	// effectTicks is how long the results of a right click may trail its handling.
	effectTicks = 3
	// bedDistance is within the 3 blocks across and 2 up from which a server lets a player lie down.
	bedDistance = 2
)

// Used is what the server showed to have come of a right click.
type Used struct {
	Effects []Effect `json:"effects"`
}

func (u Used) String() string { return "Done: " + joinEffects(u.Effects) + "." }

// UseItem eats, drinks or throws an item. Nil means the held one.
func UseItem(a *Actor, item *gamedata.Item) (Used, error) {
	item, err := a.holdForUse(item)
	switch {
	case err != nil:
		return Used{}, err
	case consumable(item):
		if err := Consume(a, item); err != nil {
			return Used{}, err
		}
		return Used{[]Effect{effectf("consumed %s; food is %d of %d", item.Name, a.Food, client.FullFood)}}, nil
	case item.ID == 0:
		return Used{}, errors.New("the bot holds nothing; name an item, a block or an entity to use")
	case item.Places != nil && a.Inventory.Held().Name() == "" || item.Is(gamedata.AimedByView|gamedata.Spreads): // A named block may open a plugin's menu.
		return Used{}, cause.Errorf(cause.NeedsPosition, "%s is used on a block", item.Name)
	}
	if err := errors.Join(mayThrow(a.Senses, item), a.paceClick()); err != nil {
		return Used{}, err
	}
	w := a.watchUse()
	sequence := a.pilot.client.UseItem()
	defer a.Send(&proto.PlayerAction{Action: proto.ReleaseUseItem})
	return w.outcome(sequence, item.Name)
}

// mayThrow holds a missile to the limits on blows: it knocks down frames, and may harm whoever is near.
func mayThrow(s Senses, item *gamedata.Item) error {
	if !item.Is(gamedata.Missile) {
		return nil
	}
	if err := maySpill(s, item.Name, s.Body.Pos.Pos()); err != nil || !item.Is(gamedata.HarmfulMissile) {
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
	if err := a.approachBlock(pos, false, func(pos cube.Pos) error { return checkUsable(a.Senses, pos) }); err != nil {
		return Used{}, err
	}
	if a.KindAt(pos).Is(gamedata.Bed) {
		if err := WalkNoSync(a, path.Within{Point: pos.Floor(), Distance: bedDistance}, WalkOptions{Budget: ChaseBudget}); Fatal(err) {
			return Used{}, err // After any other failure the server says whether this is near enough.
		}
	}
	defer a.Concentrate()()
	named, reacts := item != nil, a.FlagsAt(pos).Has(gamedata.Interactive)
	item, err := a.holdForUse(item)
	if err != nil {
		return Used{}, err
	}
	if !named && !reacts && damagesBlock(a.Senses, item, pos) {
		return Used{}, cause.Errorf(cause.WouldDamage, "the %s at %v does not react to a click, which would use the held %s on it", a.KindAt(pos).Name, pos, item.Name)
	}
	if !named && reacts && (item.Places != nil || item.Is(gamedata.AimedByView|gamedata.Spreads)) {
		// If the block does not react after all, the server would use the item instead.
		if err := HoldNothing(a); err != nil {
			return Used{}, err
		}
		item = a.HeldItem()
	}
	if item.Is(gamedata.AimedByView) && !a.KindAt(pos).Is(gamedata.Cauldron) && (named || !reacts) {
		return a.useByView(pos, item)
	}
	if a.FlagsAt(pos).Has(gamedata.IsAir | gamedata.Liquid) {
		return Used{}, fmt.Errorf("there is nothing to use at %v: it is %s", pos, a.KindAt(pos).Name)
	}
	hit, err := a.aimAt(pos)
	if err != nil {
		return Used{}, err
	}
	if err := mayUseOn(a.Senses, pos, pos.Side(hit.Face), item, named); err != nil {
		return Used{}, err
	}
	w := a.watchUse(pos, pos.Side(hit.Face))
	if err := a.ClickBlock(pos); err != nil {
		return Used{}, err
	}
	if a.KindAt(pos).Is(gamedata.Bed) {
		NoteBlock(a.Senses, memory.Bed, pos)
	}
	return w.outcome(0, fmt.Sprintf("the %s at %v", a.KindAt(pos).Name, pos))
}

// damagesBlock reports whether a click on pos with the item could do lasting harm, as an axe strips a log.
// The bot changes tools by itself, so what it happens to hold is no sign of what the caller means.
func damagesBlock(s Senses, item *gamedata.Item, pos cube.Pos) bool {
	kind := item.Tool.Kind
	return (kind == gamedata.Axe || kind == gamedata.Shovel || kind == gamedata.Hoe) && !s.FlagsAt(pos).Has(gamedata.IsAir|gamedata.Liquid)
}

// holdForUse holds item, unless it is nil, and returns what is held.
func (a *Actor) holdForUse(item *gamedata.Item) (*gamedata.Item, error) {
	if a.GameMode == client.Spectator {
		return nil, errors.New("the bot cannot use anything in spectator mode")
	}
	if err := a.May(Using); err != nil || item == nil {
		return a.HeldItem(), err
	}
	return item, Hold(a, item)
}

// checkUsable refuses what would blow up.
func checkUsable(s Senses, pos cube.Pos) error {
	if block := s.KindAt(pos); block.ExplodesIn(s.Dimension) {
		return fmt.Errorf("the %s at %v would explode in %s", block.Name, pos, s.Dimension)
	}
	return nil
}

// mayUseOn checks what item could do to the clicked block and the cell in front of it.
func mayUseOn(s Senses, pos, front cube.Pos, item *gamedata.Item, named bool) error {
	switch {
	case item.Places != nil && !named && !s.FlagsAt(pos).Has(gamedata.Interactive):
		return cause.Errorf(cause.WouldPlace, "the %s at %v does not react to a click, which would place the held %s", s.KindAt(pos).Name, pos, item.Name)
	case item.Places != nil:
		return mayPlace(s, item, front)
	case item.Is(gamedata.Spreads):
		return maySpill(s, item.Name, front)
	case item.ID != 0 && !s.FlagsAt(pos).Has(gamedata.Interactive):
		return s.MayChange(front)
	}
	return nil
}

// useByView looks so that the item acts on pos, or on top of it if it is solid.
func (a *Actor) useByView(pos cube.Pos, item *gamedata.Item) (Used, error) {
	pours := item.Is(gamedata.Spreads)
	if pours && !a.FlagsAt(pos).Has(gamedata.Replaceable|gamedata.IsAir) && a.Data.Property(a.World.Block(pos), "waterlogged") == "" {
		pos = pos.Side(cube.Up)
	}
	err := a.MayChange(pos)
	if pours {
		err = errors.Join(a.May(Placing), maySpill(a.Senses, item.Name, pos))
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
	return a.watchUse(pos).outcome(a.pilot.client.UseItem(), fmt.Sprintf("%s at %v", item.Name, pos))
}

// findView walks, if it must, to where a look makes the item act on pos, and returns the point to look at.
func (a *Actor) findView(pos cube.Pos, item *gamedata.Item, pours bool) (cube.Vec, error) {
	if !pours && a.FlagsAt(pos).Has(gamedata.Liquid) && a.Data.FluidLevel(a.World.Block(pos)) != 0 {
		return cube.Vec{}, fmt.Errorf("the %s at %v is flowing; find its source", a.KindAt(pos).Name, pos)
	}
	frozen, keepOff := a.Frozen(), 0.0
	if item.Is(gamedata.Scalding) {
		keepOff = 2
	}
	goal := path.Where{Goal: path.Reach{Pos: pos, Distance: a.BlockReach()}, Holds: func(feet cube.Vec) bool {
		_, open := viewOn(frozen, physics.Standing.Eye(feet), pos, pours)
		return open && feet.Distance(pos.Floor()) >= keepOff
	}}
	if err := WalkNoSync(a, goal, WalkOptions{Budget: ChaseBudget}); Fatal(err) {
		return cube.Vec{}, err
	} else if point, open := viewOn(a.Senses, a.Eye(), pos, pours); open && err == nil {
		return point, nil
	}
	return cube.Vec{}, fmt.Errorf("the bot finds no safe place with a clear line along which to use %s at %v", item.Name, pos)
}

// viewOn traces looks as the server will. A full bucket passes through fluids
// and pours in front of what it meets; anything else stops at a source.
func viewOn(s Senses, eye cube.Vec, pos cube.Pos, pours bool) (cube.Vec, bool) {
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
		if pours && s.Data.Flags(hit.State).Has(gamedata.Passable) {
			continue // Its outline is smaller than the block, so the server's look might pass it by.
		}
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
	if _, err := a.holdForUse(item); err != nil {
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
		if held := a.HeldItem(); held.Is(gamedata.Spreads) { // A creeper can be lit, for one.
			if err := maySpill(a.Senses, held.Name, target.Pos.Pos()); err != nil {
				return Used{}, err
			}
		}
		if CanHit(a.Senses, target) {
			if err := a.Face(target.Box().Centre()); err != nil {
				return Used{}, err
			}
			w := a.watchUse()
			a.Send(&proto.Interact{Entity: id, At: cube.Vec{Y: target.Type.Height / 2}, Sneaking: a.Body.Sneaking})
			if err := a.Sync(); err != nil {
				return Used{}, err
			}
			return w.outcome(0, a.Sight(target).Label())
		}
		if err := CloseIn(a, target, 40); err != nil {
			return Used{}, err
		}
	}
	return Used{}, fmt.Errorf("could not catch up with entity #%d", id)
}
