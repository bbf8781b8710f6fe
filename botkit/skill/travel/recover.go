package travel

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/memory"
	"github.com/mcsteward/mcsteward/botkit/path"
)

const (
	// recoverTicks bounds the way back to a place of death. Items last five minutes, but only while someone is near.
	recoverTicks = 10 * 60 * 20
	dropLifetime = 5 * time.Minute
	// scatter is how far to the side of that place they may lie, and maxSink how far below or above.
	scatter, maxSink = 8, 24
	// dropTicks bounds the way to one of them.
	dropTicks = 30 * 20
)

// Recovered compares what the bot has now with what it had when it died.
type Recovered struct {
	Death cube.Pos       `json:"death"`
	Back  map[string]int `json:"recovered"`
	// Missing is what it had then and lacks now, and Why says what is known of that.
	Missing map[string]int `json:"missing"`
	Why     string         `json:"why,omitempty"`
	// Others is what the bot picked up in passing, and had not dropped.
	Others map[string]int `json:"notItsOwn,omitempty"`
	// Worn is its armour and shield now.
	Worn []string `json:"worn"`
}

func (r Recovered) String() string {
	text := fmt.Sprintf("Recovered %s from the death at %v.", action.ListCounts(r.Back), r.Death)
	if len(r.Missing) > 0 {
		text += fmt.Sprintf(" Still missing: %s (%s).", action.ListCounts(r.Missing), r.Why)
	}
	if len(r.Others) > 0 {
		text += fmt.Sprintf(" In passing it also picked up %s, which it had not dropped.", action.ListCounts(r.Others))
	}
	if len(r.Worn) > 0 {
		text += " Wearing " + strings.Join(r.Worn, ", ") + "."
	}
	return text
}

// RecoverLastDeath fetches what the bot dropped at its latest death, and puts its armour on again.
func RecoverLastDeath(a *action.Actor) (Recovered, error) {
	death, err := lastDeath(a.Senses)
	if err != nil {
		return Recovered{}, err
	}
	done := Recovered{Death: *death.Pos, Back: map[string]int{}, Worn: []string{}}
	// With keepInventory, or after an earlier recovery, there is nothing to go for.
	if len(surplus(death.Items, a.Inventory.Counts())) > 0 {
		if err := ToDimension(a, death.Dimension, new(death.Pos.Floor()), action.WalkOptions{}); err != nil {
			return done, fmt.Errorf("cannot get back to the death at %v in %s: %w", *death.Pos, death.Dimension, err)
		}
		own := newPile(a, death)
		if done.Why, err = own.fetch(); err != nil {
			return done, fmt.Errorf("cannot get back to the death at %v: %w", *death.Pos, err)
		}
		done.Back, done.Others = own.taken()
	}
	if err := wearArmour(a); err != nil {
		return done, err
	}
	done.Missing = surplus(death.Items, surplus(a.Inventory.Counts(), done.Others))
	for place := gamedata.OffHand; place <= gamedata.Head; place++ {
		if worn := a.Inventory.Equipped(place); !worn.Empty() {
			done.Worn = append(done.Worn, a.Data.Item(worn.Item).Name)
		}
	}
	switch {
	case len(done.Missing) == 0:
		done.Why = ""
	case done.Why != "":
	case time.Since(death.Time) > dropLifetime:
		done.Why = "the bot finds no more there, and dropped items vanish after five minutes"
	default:
		done.Why = "the bot finds no more there; it may have burnt, drifted off or been taken"
	}
	return done, nil
}

func lastDeath(s action.Senses) (last memory.Entry, _ error) {
	store, _ := action.SavedMemory(s)
	entries, _, err := store.Entries()
	for _, e := range entries {
		if e.Kind == memory.Death && e.Pos != nil && e.Time.After(last.Time) {
			last = e
		}
	}
	if last.Pos == nil {
		return last, cmp.Or(err, errors.New("the bot remembers no death in this world"))
	}
	return last, nil
}

// surplus returns how many more of each item there are in counts than in others.
func surplus(counts, others map[string]int) map[string]int {
	more := map[string]int{}
	for name, count := range counts {
		if count > others[name] {
			more[name] = count - others[name]
		}
	}
	return more
}

// RecoverDrops walks to where the bot last died, and picks up what it can of the items that it dropped.
func RecoverDrops(a *action.Actor, dimension string) error {
	if a.Dimension != dimension {
		return fmt.Errorf("it respawned in %s", a.Dimension)
	}
	death, err := lastDeath(a.Senses)
	if err == nil {
		_, err = newPile(a, death).fetch()
	}
	return err
}

func fetchDrop(a *action.Actor, drop client.Entity) error {
	if a.FlagsAt(drop.Pos.Pos()).Has(gamedata.Lava) {
		return fmt.Errorf("some lies in the lava at %v", drop.Pos.Pos())
	}
	gone := func() bool { _, there := a.Entity(drop.ID); return !there }
	if a.Inventory.Room(drop.Item.Item) > 0 {
		near := path.Within{Point: action.Landing(a.Senses, drop.Pos), Distance: 2}
		if err := walkOrDig(a, near, action.WalkOptions{MaxTicks: dropTicks, Until: gone}); err != nil {
			return fmt.Errorf("some lies out of reach at %v: %w", drop.Pos.Pos(), err)
		}
	}
	err := action.PickUp(a, drop.ID)
	if errors.Is(err, action.ErrNoPath) && a.May(action.Digging) == nil { // A wall is in between.
		if err = action.TunnelToDrop(a, drop); err == nil {
			err = action.PickUp(a, drop.ID)
		}
	}
	return err
}

// walkOrDig digs and bridges through nature if no plain walk will do.
func walkOrDig(a *action.Actor, goal path.Goal, options action.WalkOptions) error {
	err := action.WalkNoSync(a, goal, options)
	if errors.Is(err, action.ErrNoPath) && a.May(action.Digging) == nil {
		digging := action.TunnelOptions()
		digging.MaxTicks, digging.Until = options.MaxTicks, options.Until
		err = action.WalkNoSync(a, goal, digging)
	}
	return err
}

// wearArmour puts on the best that the bot carries. Its only error is a fatal one.
func wearArmour(a *action.Actor) error {
	for range gamedata.Head + 1 {
		if item := action.BetterGear(a.Senses); item != nil {
			if _, err := action.Equip(a, item.Name, item.Slot); action.Fatal(err) {
				return err
			}
		}
	}
	return nil
}
