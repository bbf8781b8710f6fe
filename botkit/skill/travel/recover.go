package travel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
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
	// Worn is its armour and shield now.
	Worn []string `json:"worn"`
}

func (r Recovered) String() string {
	text := fmt.Sprintf("Recovered %s from the death at %v.", action.ListCounts(r.Back), r.Death)
	if len(r.Missing) > 0 {
		text += fmt.Sprintf(" Still missing: %s (%s).", action.ListCounts(r.Missing), r.Why)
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
	before := a.Inventory.Counts()
	done := Recovered{Death: *death.Pos, Worn: []string{}}
	// With keepInventory, or after an earlier recovery, there is nothing to go for. Old records do not say what was carried.
	if len(death.Items) == 0 || len(surplus(death.Items, before)) > 0 {
		if err := ToDimension(a, death.Dimension, new(death.Pos.Floor()), action.WalkOptions{}); err != nil {
			return done, fmt.Errorf("cannot get back to the death at %v in %s: %w", *death.Pos, death.Dimension, err)
		}
		if done.Why, err = fetchPile(a, death.Pos.Floor(), death.Items); err != nil {
			return done, fmt.Errorf("cannot get back to the death at %v: %w", *death.Pos, err)
		}
	}
	if err := wearArmour(a); err != nil {
		return done, err
	}
	done.Back, done.Missing = surplus(a.Inventory.Counts(), before), surplus(death.Items, a.Inventory.Counts())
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

// RecoverDrops walks to where the bot died, and picks up what it can of the items that lie there.
func RecoverDrops(a *action.Actor, dimension string, deathPos cube.Vec) error {
	if a.Dimension != dimension {
		return fmt.Errorf("it respawned in %s", a.Dimension)
	}
	death, _ := lastDeath(a.Senses) // Without a record, the bot takes whatever lies there.
	_, err := fetchPile(a, deathPos, death.Items)
	return err
}

// fetchPile picks up the kinds of item in had, or any if that is empty, around a place. It says why it left any.
func fetchPile(a *action.Actor, place cube.Vec, had map[string]int) (left string, _ error) {
	a.Progress("going back to %v", place.Pos())
	// The place itself may be in lava or in the air, so its neighbourhood will do.
	err := walkOrDig(a, path.Within{Point: place, Distance: scatter / 2}, action.WalkOptions{MaxTicks: recoverTicks})
	if action.Fatal(err) || err != nil && a.Body.Pos.Distance(place) > 2*scatter && len(pileAt(a.Senses, place, had)) == 0 {
		return "", err
	}
	if err := a.Sync(); err != nil {
		return "", err
	}
	for tried := map[int32]bool{}; ; {
		drops := slices.DeleteFunc(pileAt(a.Senses, place, had), func(e client.Entity) bool { return tried[e.ID] })
		if len(drops) == 0 {
			break
		}
		drop := slices.MinFunc(drops, func(x, y client.Entity) int {
			return cmp.Compare(x.Pos.Distance(a.Body.Pos), y.Pos.Distance(a.Body.Pos))
		})
		tried[drop.ID] = true
		if err := fetchDrop(a, drop); action.Fatal(err) {
			return "", err
		} else if err != nil {
			left = err.Error()
		}
	}
	if err != nil && len(pileAt(a.Senses, place, had)) == 0 && a.Body.Pos.Distance(place) > scatter {
		left = "the bot could not get all the way there"
	}
	return left, nil
}

func pileAt(s action.Senses, place cube.Vec, had map[string]int) []client.Entity {
	return slices.DeleteFunc(action.DropsNear(s, place, maxSink), func(e client.Entity) bool {
		others := len(had) > 0 && had[s.Data.Item(e.Item.Item).Name] == 0
		return others || e.Pos.Flat().Distance(place.Flat()) > scatter || !s.Sees(e)
	})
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
