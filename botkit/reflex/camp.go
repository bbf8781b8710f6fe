package reflex

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/skill/craft"
	"github.com/mcsteward/mcsteward/botkit/skill/fight"
)

const (
	// Beds work from a little before dusk. By morning the monsters of the night have burnt.
	dusk, morning = 12_600, 400
	// campRange is how far the bot goes back to undo a change.
	// A job gives up a fight's shelter from beyond fightCampRange, since the way back leads to the monsters.
	campRange, fightCampRange = 128, 16
	// A bot waits in a shelter for up to shortWait, for health to return and for
	// monsters to leave. If it is badly hurt or besieged, it waits out a night,
	// but by day only once for the same monsters.
	shortWait, longWait = time.Minute, 10 * time.Minute
)

// camp is what a bot has done to sleep or shelter, and has yet to undo.
type camp struct {
	dimension string
	// changes are undone from the last to the first.
	changes []change
	// forbidden is what the bot was forbidden when it made them. Undoing needs no more than that allowed.
	forbidden []action.Ability
	// surveyed says that the bot has looked whether it joined inside a shelter.
	surveyed bool
	// building is set while a reflex is at work on it.
	building bool
	// sealed says that the shelter with its feet at den was finished.
	sealed bool
	den    cube.Pos
	// hidAt is when the bot took to it from a fight, and zero for a night's shelter. Ticks would not do, as they begin anew with each connection.
	hidAt time.Time
	// hidFrom holds the monsters of that fight.
	hidFrom []fight.Threat
	// hidBefore says that it has hidden from one of them before.
	hidBefore bool
	// bed is where the bot lay down by itself, if inBed.
	bed   cube.Pos
	inBed bool
	// nextSearch is when it may look for a bed again, and steppedOut when it last left for others to sleep.
	nextSearch, steppedOut time.Time
}

// change is a block that was placed, or else dug.
type change struct {
	pos    cube.Pos
	block  *gamedata.Block
	placed bool
}

func newCamp() *camp { return &camp{} }

func campOf(s action.Situation) *camp { return action.KeptIn(s, newCamp) }

// dark reports whether it is the time to be in bed or under cover.
func dark(s *client.State) bool {
	return s.Dimension == "overworld" && (s.DayTime >= dusk || s.DayTime < morning)
}

// record notes a change before it is made, since an attempt that is cut short may still count.
func (c *camp) record(s action.Senses, made change) {
	if c.dimension != s.Dimension {
		c.changes = nil
	}
	c.dimension, c.forbidden, c.changes = s.Dimension, s.Forbidden, append(c.changes, made)
}

// beginWork keeps the changes from being undone until done is called.
func (c *camp) beginWork() (done func()) {
	c.building = true
	return func() { c.building = false }
}

func (c *camp) sheltered(s action.Senses) bool {
	return c.sealed && c.dimension == s.Dimension && s.Body.Pos.Pos() == c.den
}

// inShaft reports whether the bot stands in a hole that it has yet to fill.
func (c *camp) inShaft(s action.Senses) bool {
	return slices.ContainsFunc(c.changes, func(made change) bool { return !made.placed && made.pos == s.Body.Pos.Pos() })
}

// Emerge ends the bot's stay in a bed or a shelter, in the morning or for a task,
// and puts back what it dug and takes up what it placed.
func Emerge() action.Reflex { return action.Reflex{Notice: noticeEndOfStay, RestTicks: 100} }

func noticeEndOfStay(s action.Situation) (func(*action.Actor) error, string) {
	c := campOf(s)
	if !c.surveyed && !s.Loading && s.LoadedAround(0) {
		c.surveyed = true
		c.adoptShelter(s.Senses)
	}
	c.inBed = c.inBed && s.Sleeping
	if len(c.changes) == 0 && !c.inBed || c.building || s.Loading {
		return nil, ""
	}
	sheltered := c.sheltered(s.Senses)
	switch {
	case s.Busy && sheltered && !c.hidAt.IsZero() && c.unsafe(s.Senses):
		return func(a *action.Actor) error {
			_, err := a.Until(int(longWait/client.TickLength), func() bool { return !c.unsafe(a.Senses) })
			return err
		}, "waiting in its shelter, to heal or for monsters to leave"
	case s.Busy:
	case c.inBed && !bedWanted(s.Senses, c), sheltered && (dark(s.State) || c.unsafe(s.Senses) || c.trapped(s)):
		return nil, ""
	}
	farthest := campRange
	if s.Busy && !c.hidAt.IsZero() {
		farthest = fightCampRange
	}
	return func(a *action.Actor) error { return c.undoAll(a, float64(farthest)) }, "getting up, and putting back what it changed"
}

// unsafe reports whether it is better to stay in the shelter a little longer.
func (c *camp) unsafe(s action.Senses) bool {
	const fitHealth, nearby, doorstep, lateMorning = 16, 9, 7, 3000
	monsters := monstersWithin(s.State, s.Body.Pos, nearby)
	besieged := len(monsters) >= crowd || slices.ContainsFunc(monsters, func(e client.Entity) bool {
		return e.Type.Is(gamedata.Explodes) && e.Pos.Distance(s.Body.Pos) < doorstep
	})
	patience := shortWait
	if (besieged || s.Health <= desperateHealth) && (!c.hidBefore || dark(s.State)) {
		patience = longWait
	}
	waiting := time.Since(c.hidAt) < patience || c.hidAt.IsZero() && (s.DayTime < lateMorning || besieged)
	return waiting && (len(monsters)+len(lurking(s, c.hidFrom)) > 0 || s.Health < fitHealth && s.Food >= healingFood)
}

// trapped reports whether a monster that has driven the bot in again and again is still there. Without a job, nothing is gained by facing it.
func (c *camp) trapped(s action.Situation) bool {
	return slices.ContainsFunc(lurking(s.Senses, c.hidFrom), func(e client.Entity) bool { return retreatsOf(s).staysPut(e.ID) })
}

// undoAll undoes the changes within farthest, and says in the events which it could not.
func (c *camp) undoAll(a *action.Actor, farthest float64) error {
	if err := action.GetUp(a); err != nil {
		return err
	}
	wasIn := c.sheltered(a.Senses)
	c.sealed, c.inBed, a.Forbidden = false, false, c.forbidden
	var surface *cube.Pos
	for ; len(c.changes) > 0; c.changes = c.changes[:len(c.changes)-1] {
		last := c.changes[len(c.changes)-1]
		err := errors.New("the bot is no longer near")
		if c.dimension == a.Dimension && last.pos.Floor().Distance(a.Body.Pos) <= farthest && a.World.Loaded(last.pos) {
			err = c.undo(a, last)
		}
		switch {
		case action.Fatal(err):
			return err
		case err != nil && last.placed:
			a.Note(fmt.Sprintf("could not take up the %s that it placed at %v: %v", last.block.Name, last.pos, err))
		case err != nil:
			a.Note(fmt.Sprintf("could not put back the %s that it dug at %v: %v", last.block.Name, last.pos, err))
			surface = new(last.pos.Side(cube.Up))
		}
	}
	if surface == nil || !wasIn {
		return nil
	}
	return action.WalkNoSync(a, path.Near{Pos: *surface, Range: 2}, action.TunnelOptions())
}

func (c *camp) undo(a *action.Actor, made change) error {
	now := a.KindAt(made.pos)
	if made.placed {
		if now != made.block && !made.block.MayGrowInto(now) {
			return nil
		}
		return takeUp(a, made.pos)
	}
	if !a.FlagsAt(made.pos).Has(gamedata.IsAir | gamedata.Replaceable) {
		return nil
	}
	item, err := c.refill(a)
	if err != nil {
		return err
	}
	if a.Body.Box().Overlaps(made.pos.Box()) {
		if err := jumpClear(a, made.pos, item); err != nil {
			return err
		}
	}
	_, err = action.Place(a, made.pos, action.PlaceOptions{Item: item, InPlace: a.InReach(made.pos)})
	return err
}

// takeUp digs a block and gets its item. From a shaft the bot cannot walk, and the item falls to it.
func takeUp(a *action.Actor, pos cube.Pos) error {
	const fallTicks = 30
	before := a.Frozen()
	if _, err := action.Dig(a, pos, action.DigOptions{}); err != nil {
		return err
	}
	if err := a.Sync(); err != nil {
		return err
	}
	if a.Body.Pos.Pos() != pos.Offset(0, -2, 0) {
		_, err := action.PickUpAll(a, action.NewDrops(a.Senses, before, pos.Centre(), 3), false)
		return err
	}
	_, err := a.Until(fallTicks, func() bool { return len(action.DropsNear(a.Senses, pos.Centre(), 2)) == 0 })
	return err
}

// refill returns what goes into the last hole: what was dug from it, or else any cheap block.
// If a drop has jumped out of the shaft, the blocks of the other holes get the bot up to where it lies.
func (c *camp) refill(a *action.Actor) (*gamedata.Item, error) {
	for _, made := range slices.Backward(c.changes) {
		if made.placed {
			continue
		}
		if item, err := refillFor(a, made.block); item != nil || err != nil {
			return item, err
		}
	}
	last := c.changes[len(c.changes)-1]
	wanted := droppedBlock(a.Data, last.block)
	for _, drop := range action.DropsNear(a.Senses, last.pos.Centre(), 4) {
		if item := a.Data.Item(drop.Item.Item); item == wanted || slices.Contains(gamedata.Fillers, item.Name) {
			return item, action.PickUp(a, drop.ID)
		}
	}
	return nil, errors.New("the bot has no block left")
}

// refillFor returns an item that the bot has to stand in for a block, or nil. Its only error is a fatal one.
func refillFor(a *action.Actor, block *gamedata.Block) (*gamedata.Item, error) {
	if block.Is(gamedata.Crumbles) && a.Inventory.Count(block.Item.ID) == 0 {
		if _, err := craft.Craft(a, block.Item, 1); action.Fatal(err) {
			return nil, err
		}
	}
	for _, item := range []*gamedata.Item{droppedBlock(a.Data, block), block.Item, spareBlock(a.Senses)} {
		if item != nil && a.Inventory.Count(item.ID) > 0 {
			return item, nil
		}
	}
	return nil, nil
}

// jumpClear jumps, and returns while the body is above the block at pos.
func jumpClear(a *action.Actor, pos cube.Pos, item *gamedata.Item) error {
	if err := action.Hold(a, item); err != nil {
		return err
	}
	_, err := a.Until(40, func() bool {
		a.Body.Rotation.Pitch, a.Input.Jump = 90, true
		return a.Body.Pos.Y > float64(pos.Y+1) && a.Body.Vel.Y > 0
	})
	a.Input.Jump = false
	return err
}
