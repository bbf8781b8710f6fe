package action

import (
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// FillBucket dips an empty bucket into the source of water or lava, the waterlogged block
// or the powder snow at pos. It returns the full bucket once the server has handed it over.
func FillBucket(a *Actor, pos cube.Pos) (*gamedata.Item, error) {
	if err := errors.Join(MayAlter(a.Senses, Using, pos), CheckLoaded(a.Senses, pos)); err != nil {
		return nil, err
	}
	state := a.World.Block(pos)
	full := a.Data.FullBucket(state)
	if full == nil {
		if !a.Knows(pos) {
			return nil, fmt.Errorf("%v is %w; move to where it can be seen", pos, ErrUnseen)
		}
		return nil, fmt.Errorf("a bucket cannot be filled from the %s at %v; it takes a source of water or lava, or powder snow", a.Data.Describe(state), pos)
	}
	had := a.Inventory.Count(full.ID)
	return full, a.useAlongView(pos, a.Data.Gear(gamedata.Bucket), "fill a bucket", func() bool {
		return a.Inventory.Count(full.ID) > had || a.GameMode == client.Creative && a.World.Block(pos) != state
	})
}

// FillBottle fills a glass bottle from the source of water at pos.
func FillBottle(a *Actor, pos cube.Pos) error {
	if err := errors.Join(a.May(Using), a.MayChange(pos), CheckLoaded(a.Senses, pos)); err != nil {
		return err
	}
	full := a.Data.Gear(gamedata.WaterBottle)
	had := a.Inventory.Count(full.ID)
	return a.useAlongView(pos, a.Data.Gear(gamedata.GlassBottle), "fill a bottle", func() bool { return a.Inventory.Count(full.ID) > had })
}

// PourBucket empties a bucket of water, lava or powder snow into pos, which needs a neighbour
// with a solid shape to pour against. Water also goes into a block that can be waterlogged.
// A weed at pos is dug first. It returns once the server shows the contents there.
func PourBucket(a *Actor, pos cube.Pos, full *gamedata.Item) error {
	if full.Places != nil {
		_, err := Place(a, pos, PlaceOptions{Item: full})
		return err
	}
	poured := func() bool { return a.Data.FullBucket(a.World.Block(pos)) == full }
	if err := errors.Join(a.May(Using), MayAlter(a.Senses, Placing, pos), maySpill(a.Senses, full.Name, pos), CheckLoaded(a.Senses, pos)); err != nil {
		return err
	}
	source, animal := full.FilledFrom()
	water := full == a.Data.Gear(gamedata.WaterBucket)
	switch flags := a.FlagsAt(pos); {
	case source == "" || animal:
		return fmt.Errorf("%s cannot be poured", full.Name)
	case water && a.Dimension == "the_nether":
		return errBoils
	case poured():
		return nil
	case flags.Has(gamedata.IsAir | gamedata.Liquid), water && a.Data.Property(a.World.Block(pos), "waterlogged") != "":
	case flags.Has(gamedata.Replaceable): // The look would stop at it, and the fluid land in front.
		if _, err := Dig(a, pos, DigOptions{}); err != nil {
			return err
		}
	default:
		return fmt.Errorf("%s is already at %v; dig it first", a.KindAt(pos).Name, pos)
	}
	had := a.Inventory.Count(full.ID)
	// Lava that water touches turns to obsidian at once, so the empty bucket counts too.
	return a.useAlongView(pos, full, "pour "+source, func() bool { return poured() || a.Inventory.Count(full.ID) < had })
}

// useAlongView uses an item that acts where the bot looks on pos, and returns once done holds.
func (a *Actor) useAlongView(pos cube.Pos, item *gamedata.Item, attempt string, done func() bool) error {
	if a.GameMode != client.Creative && a.Inventory.Count(item.ID) == 0 {
		return fmt.Errorf("the bot has no %s", item.Name)
	}
	pours := item.Is(gamedata.Spreads)
	if !pours && a.Inventory.Count(item.ID) > 1 && a.Inventory.FreeSlots() == 0 {
		return fmt.Errorf("the inventory has no room for a full %s", item.Name)
	}
	if a.Body.Pos.Distance(pos.Centre()) > 4*a.BlockReach() {
		if err := ReachWith(a, pos, WalkOptions{}); Fatal(err) {
			return err // After any other failure findView says what is wrong.
		}
	}
	if _, err := a.findView(pos, item, pours); err != nil {
		return err
	}
	defer a.Concentrate()()
	if err := Hold(a, item); err != nil {
		return err
	}
	if err := a.paceClick(); err != nil {
		return err
	}
	// The server traces the look from where it last heard that the bot is, so the body must be at rest.
	if _, err := a.holdUntil(aimTicks, func() bool { return a.Body.Vel.Flat().Len() < 0.003 }); err != nil {
		return err
	}
	point, open := viewOn(a.Senses, a.Eye(), pos, pours)
	if !open {
		return fmt.Errorf("the bot lost its clear line to %v", pos)
	}
	if err := a.Face(point); err != nil {
		return err
	}
	heard := a.pilot.client.Chat.Cursor()
	worked, err := a.awaitOutcome(a.pilot.client.UseItem(), slowestServer, done)
	if err != nil {
		return err
	} else if !worked {
		return a.refusal(attempt, pos, heard)
	}
	return a.Sync()
}

// MaySpill returns an error if a fluid at pos could run into a protected area.
func MaySpill(s Senses, fluid string, pos cube.Pos) error { return maySpill(s, fluid, pos) }
