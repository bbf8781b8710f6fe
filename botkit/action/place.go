package action

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// ErrNoSupport is wrapped when no neighbouring block offers a click that places what was asked for.
var ErrNoSupport = errors.New("nothing to place it against")

// ErrInTheWay is wrapped when a creature stands where a block should go.
var ErrInTheWay = errors.New("in the way")

// errMaybeInTheWay is a refusal while a body was so near that it may have been the cause.
var errMaybeInTheWay = errors.New("someone was close to the place")

// After such a refusal a click is made again so often, so many ticks apart.
const nearMissRetries, nearMissTicks = 4, 4

// PlaceOptions tunes Place.
type PlaceOptions struct {
	// Item is what to place. Nil means the held item.
	Item *gamedata.Item
	// Support is the side on which to try first for a block to place against.
	Support *cube.Face
	// Properties are those that the block should have. Only the ones that a
	// player can choose count: facing, half, type (of a slab), axis, hinge,
	// face, hanging and rotation.
	Properties map[string]string
	// InPlace fails instead of walking into reach.
	InPlace bool
}

// Placed is a block that the server confirmed.
type Placed struct {
	Block
	// ByOther says that someone else got there first, and the bot used no item.
	ByOther bool `json:"byOther,omitempty"`
}

func (p Placed) String() string {
	if p.ByOther {
		return "There is " + p.Block.String() + " now, but someone else placed it first."
	}
	return "Placed " + p.Block.String() + "."
}

// Place puts a block at pos.
func Place(a *Actor, pos cube.Pos, options PlaceOptions) (Placed, error) {
	if options.Item == nil {
		options.Item = a.HeldItem()
	}
	p, err := newPlacement(a.Senses, pos, options)
	if err != nil {
		return Placed{}, err
	}
	if err := mayPlace(a.Senses, p.item, pos); err != nil {
		return Placed{}, err
	}
	if a.GameMode != client.Creative && a.Inventory.Count(p.item.ID) == 0 {
		return Placed{}, fmt.Errorf("the bot has no %s", p.item.Name)
	}
	heard := a.pilot.client.Chat.Cursor()
	for retries := 0; ; {
		if err := a.approachFor(p.stance, pos, options.InPlace, func(cube.Pos) error { return p.check(a.Senses) }); err != nil {
			return Placed{}, err
		}
		err := p.perform(a, heard)
		if errors.Is(err, errMaybeInTheWay) && retries < nearMissRetries {
			retries++
			if _, err = a.holdUntil(nearMissTicks, func() bool { return false }); err == nil {
				continue
			}
		}
		if err != nil {
			return Placed{}, err
		}
		if !p.completesSlab(a.Senses) {
			return p.checkPlaced(a.Senses)
		}
	}
}

func mayPlace(s Senses, item *gamedata.Item, pos cube.Pos) error {
	if err := MayAlter(s, Placing, pos); err != nil || item.Places == nil {
		return err
	}
	switch {
	case item.Is(gamedata.Disruptive):
		return maySpill(s, item.Name, pos)
	case item.Is(gamedata.DrainsAbove):
		return s.MayChange(pos.Side(cube.Up))
	}
	return nil
}

// placement is one block to place.
type placement struct {
	pos     cube.Pos
	item    *gamedata.Item
	support *cube.Face
	// wanted holds the properties that were asked for and can be chosen.
	wanted map[string]string
	// guarded is where the server refuses a click, even one that places a block outside.
	guarded Guarded
	// byOther is as in Placed.
	byOther bool
	// missed holds points that seemed in view and that the crosshair does not reach, as the ray grazes an edge.
	missed []cube.Vec
}

func newPlacement(s Senses, pos cube.Pos, options PlaceOptions) (*placement, error) {
	p := &placement{pos: pos, item: options.Item, support: options.Support, wanted: map[string]string{}, guarded: GuardedLand(s)}
	switch {
	case p.item.ID == 0:
		return nil, errors.New("the bot holds nothing; name an item to place")
	case p.item.Places == nil:
		return nil, cause.Errorf(cause.NotABlock, "%s is not a block; name an item to place", p.item.Name)
	}
	for name, value := range options.Properties {
		if name == "half" && s.Data.Property(p.item.Places.Default, "half") == "" {
			name = "type" // A slab's half goes by another name.
		}
		if s.Data.PlacerChooses(p.item.Places, name) {
			p.wanted[name] = value
		}
	}
	return p, nil
}

// check returns why the block cannot be placed in the world as it is.
func (p *placement) check(s Senses) error {
	if !s.FlagsAt(p.pos).Has(gamedata.Replaceable|gamedata.IsAir) && !p.completesSlab(s) {
		return fmt.Errorf("%s is already at %v; dig it first", s.KindAt(p.pos).Name, p.pos)
	}
	falls := s.Data.Flags(p.item.Places.Default).Has(gamedata.Falls) && !p.item.Places.Is(gamedata.Scaffolding)
	if falls && hangs(s, p.pos.Side(cube.Down)) {
		return fmt.Errorf("%s at %v would fall: %w below", p.item.Name, p.pos, ErrNoSupport)
	}
	return p.checkSupport(s)
}

// completesSlab reports whether a double slab is wanted and one half of it is there.
func (p *placement) completesSlab(s Senses) bool {
	state := s.World.Block(p.pos)
	return p.wanted["type"] == "double" && s.Data.Block(state) == p.item.Places && s.Data.Property(state, "type") != "double"
}

// perform makes one click, and waits for the server's answer.
func (p *placement) perform(a *Actor, heard int) error {
	defer a.Concentrate()()
	release, err := a.claim(p.pos)
	if err != nil {
		return err
	}
	defer release()
	if err := Hold(a, p.item); err != nil {
		return err
	}
	best, err := p.takeAim(a)
	if Fatal(err) {
		return err
	}
	if err := cmp.Or(p.check(a.Senses), err); err != nil { // The place may have been filled meanwhile.
		return err
	}
	if err := p.checkRoom(a.Senses, best.state); err != nil {
		return err
	}
	if a.otherBotIn(p.room(a.Data, best.state)) || a.otherBotWorksOn(best.on) {
		return fmt.Errorf("another bot is %w at %v", ErrInTheWay, p.pos)
	}
	if a.HeldItem() != p.item {
		return fmt.Errorf("the bot was disturbed before it could place %s at %v", p.item.Name, p.pos)
	}
	before, earlier := a.World.Block(p.pos), a.Frozen()
	placed, err := a.awaitOutcome(a.rightClick(world.Hit{Pos: best.on, Face: best.face, Point: best.point}), 2, func() bool {
		if now := a.World.Block(p.pos); now != before && p.item.Becomes(a.Data.Block(now)) {
			return true
		}
		for _, box := range a.Data.Shape(best.state) {
			a.stopShortOf(box.Move(p.pos.Vec()))
		}
		return false
	})
	if err != nil {
		return err
	} else if placed {
		return p.checkSpent(a, earlier)
	}
	if err := p.checkRoom(a.Senses, best.state); err != nil {
		return err
	}
	err = a.refusal("place "+p.item.Name, p.pos, heard)
	if !a.Data.Flags(best.state).Has(gamedata.Solid) {
		err = fmt.Errorf("%w (or %s cannot stand on or hang from what is there)", err, p.item.Name)
	}
	if len(a.Data.Shape(best.state)) > 0 && len(a.serverSaid(heard)) == 0 && (bodyNear(earlier, p.pos) || bodyNear(a.Senses, p.pos)) {
		err = fmt.Errorf("%w (%w, and may have been in it)", err, errMaybeInTheWay)
	}
	return err
}

// room returns the boxes that the block and its other half take up.
func (p *placement) room(data *gamedata.Release, state gamedata.State) (room []cube.Box) {
	other, joined := data.OtherHalf(p.pos, state)
	for _, box := range data.Shape(state) {
		if room = append(room, box.Move(p.pos.Vec())); joined {
			room = append(room, box.Move(other.Vec()))
		}
	}
	return room
}

// checkSpent tells the bot's block from one that another player placed at the same moment, by whether it cost an item.
func (p *placement) checkSpent(a *Actor, earlier Senses) error {
	if a.GameMode == client.Creative || !rivalNear(a.Senses, p.pos) || a.pilot.client.IsThirdPartyServer() {
		return nil
	}
	spent, err := a.holdUntil(slowestServer, func() bool {
		had := earlier.Inventory.Count(p.item.ID)
		for _, pickup := range a.PickupsSince(earlier.State) {
			if pickup.Collector == a.EntityID && pickup.Item == p.item.ID {
				had += pickup.Count
			}
		}
		return a.Inventory.Count(p.item.ID) < had
	})
	p.byOther = !spent
	return err
}

// stopShortOf ends a slide or a fall into a block that is being placed. The
// game's own client has the block at once; the bot hears of it a round trip later.
func (a *Actor) stopShortOf(block cube.Box) {
	body := &a.Body
	if !body.OnGround && body.Box().Sweep(cube.Vec{Y: body.Vel.Y}).Overlaps(block) {
		body.Vel.Y = 0
	}
	way := body.Vel
	if body.OnGround {
		way = way.Flat()
	}
	if body.Box().Sweep(way).Overlaps(block) {
		body.Vel.X, body.Vel.Z = 0, 0
	}
}

// checkRoom returns what stands in the way of the block, or of its other half.
func (p *placement) checkRoom(s Senses, state gamedata.State) error {
	if other, joined := s.Data.OtherHalf(p.pos, state); joined {
		if err := s.MayChange(other); err != nil {
			return err
		}
		if !s.FlagsAt(other).Has(gamedata.Replaceable|gamedata.IsAir) && s.Knows(other) {
			return fmt.Errorf("%s needs room at %v too, where there is %s", p.item.Name, other, s.KindAt(other).Name)
		}
	}
	for _, box := range s.Data.Shape(state) {
		if who := Occupant(s, box.Move(p.pos.Vec())); who != "" {
			return fmt.Errorf("%s is %w at %v", who, ErrInTheWay, p.pos)
		}
	}
	return nil
}

// Occupant names a creature that overlaps box, or returns "".
func Occupant(s Senses, box cube.Box) string {
	if s.Body.Box().Overlaps(box) {
		return "the bot itself"
	}
	for _, entity := range s.Entities {
		solid := entity.Type.IsMob() || entity.Type.Category == gamedata.Player
		if solid && !entity.Dead && entity.Box().Grow(-0.05).Overlaps(box) && s.Sees(entity) {
			return s.Sight(entity).Label()
		}
	}
	return ""
}

// checkPlaced compares what the server placed with what was asked for.
func (p *placement) checkPlaced(s Senses) (Placed, error) {
	state := s.World.Block(p.pos)
	if !p.item.Becomes(s.Data.Block(state)) {
		return Placed{}, fmt.Errorf("the %s that the bot placed at %v is gone again", p.item.Name, p.pos)
	}
	placed := Placed{s.Describe(p.pos, state), p.byOther}
	for name, value := range p.wanted {
		if placed.Properties[name] != value {
			return placed, fmt.Errorf("the server placed %v, not with %s; dig it to try again", placed.Block, p.describeWanted())
		}
	}
	return placed, nil
}

// describeWanted spells the wanted properties.
func (p *placement) describeWanted() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(p.wanted)) {
		pairs = append(pairs, name+"="+p.wanted[name])
	}
	return strings.Join(pairs, ", ")
}

// CanPlace reports whether some click would place the block at pos in the world
// as the senses show it, leaving aside reach, creatures and what the bot holds.
func CanPlace(s Senses, pos cube.Pos, options PlaceOptions) bool {
	p, err := newPlacement(s, pos, options)
	return err == nil && p.check(s) == nil
}

// ParsePlacement reads an item as someone typed it, with optional properties as
// in "oak_log[axis=x]"; "" is the held item. Empty values of more are ignored.
// It refuses a property that the block lacks, or that placing does not decide.
func ParsePlacement(s Senses, typed string, more map[string]string) (options PlaceOptions, err error) {
	name, list, _ := strings.Cut(strings.TrimSpace(typed), "[")
	if options.Item = s.HeldItem(); name != "" {
		if options.Item, err = ItemToHold(s, name); err != nil {
			return options, err
		}
	}
	options.Properties = map[string]string{}
	for pair := range strings.SplitSeq(strings.TrimSuffix(list, "]"), ",") {
		if property, value, _ := strings.Cut(pair, "="); strings.TrimSpace(pair) != "" {
			options.Properties[gamedata.Normalize(property)] = gamedata.Normalize(value)
		}
	}
	for property, value := range more {
		if value != "" {
			options.Properties[property] = gamedata.Normalize(value)
		}
	}
	p, err := newPlacement(s, cube.Pos{}, options)
	if err != nil {
		return options, err
	}
	if len(p.wanted) < len(options.Properties) {
		return options, fmt.Errorf("placing %s does not decide all of: %s", p.item.Name, strings.Join(slices.Sorted(maps.Keys(options.Properties)), ", "))
	}
	for property, value := range p.wanted {
		block := p.item.Places
		if wall := s.Data.WallForm(block); wall != nil && property == "facing" {
			block = wall
		}
		known := block.Properties[slices.IndexFunc(block.Properties, func(k gamedata.Property) bool { return k.Name == property })]
		if !slices.Contains(known.Values, value) {
			return options, fmt.Errorf("the %s of %s must be one of %s, not %.40q", property, p.item.Name, strings.Join(known.Values, ", "), value)
		}
	}
	return options, nil
}
