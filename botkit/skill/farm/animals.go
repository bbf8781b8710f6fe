package farm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// answerTicks is how long the effect of a click on an animal may trail the server's handling of it.
const answerTicks = 10

// Tended is the work with animals that the server confirmed.
type Tended struct {
	Shorn  int `json:"shorn,omitempty"`
	Milked int `json:"milked,omitempty"`
	// Fed counts the animals that took food and showed hearts, and Born the young that then appeared.
	Fed  int `json:"fed,omitempty"`
	Born int `json:"born,omitempty"`
	// Caught counts what the bot has fished up and holds.
	Caught map[string]int `json:"caught,omitempty"`
	// Left says why something is still on the ground.
	Left string `json:"left,omitempty"`
}

func (t Tended) String() string {
	text := "Nothing was done."
	switch {
	case t.Shorn > 0:
		text = fmt.Sprintf("Sheep shorn: %d.", t.Shorn)
	case t.Milked > 0:
		text = fmt.Sprintf("Buckets of milk filled: %d.", t.Milked)
	case t.Fed > 0:
		text = fmt.Sprintf("Animals fed: %d; young born: %d.", t.Fed, t.Born)
	case len(t.Caught) > 0:
		text = fmt.Sprintf("Caught %s.", action.ListCounts(t.Caught))
	}
	if t.Left != "" {
		text += " Not all was picked up: " + t.Left + "."
	}
	return text
}

// Catches counts the items that were caught.
func (t Tended) Catches() (total int) {
	for _, count := range t.Caught {
		total += count
	}
	return total
}

// explain puts what was done in front of a failure, since advice follows an error's text.
func (t Tended) explain(err error) error {
	if err == nil || t.Shorn+t.Milked+t.Fed+len(t.Caught) == 0 {
		return err
	}
	return fmt.Errorf("(%v) %w", t, err)
}

// Herd picks the animals that a job is about.
type Herd struct {
	// Radius is how far from the bot they may be.
	Radius float64
	// Match narrows them further. Nil takes all that suit the job.
	Match func(client.Entity) bool
}

// Find returns the grown animals of the herd that suit, outside protected areas, nearest first.
func (h Herd) Find(s action.Senses, suits func(client.Entity) bool) []client.Entity {
	animals, _ := s.FindEntities("animal", h.Radius) // That word is always known.
	return slices.DeleteFunc(animals, func(e client.Entity) bool {
		return e.Baby || !suits(e) || h.Match != nil && !h.Match(e) || s.MayChange(e.Pos.Pos()) != nil
	})
}

// HasWool reports whether an animal can be shorn, if it is grown. On one that is tied up, shears would cut the lead instead.
func HasWool(e client.Entity) bool { return e.Type.Is(gamedata.Woolly) && !e.Shorn && !e.Leashed }

// GivesMilk reports whether an animal can be milked, if it is grown.
func GivesMilk(e client.Entity) bool { return e.Type.Is(gamedata.Milked) }

// round goes from one animal to the next, and remembers those that it has tried.
type round struct {
	*action.Actor
	Herd
	tried map[int32]bool
	// failure is why the last one that failed did, and failures counts those in a row.
	failure  error
	failures int
}

func newRound(a *action.Actor, herd Herd) *round {
	return &round{Actor: a, Herd: herd, tried: map[int32]bool{}}
}

// untried lists the animals that suit and have yet to be tried. It is empty after too many failures.
func (r *round) untried(suits func(client.Entity) bool) []client.Entity {
	if r.failures >= maxFailures {
		return nil
	}
	return r.Find(r.Senses, func(e client.Entity) bool { return !r.tried[e.ID] && suits(e) })
}

// click uses an item on an animal, and reports whether worked then holds. Its only errors are those that end the job.
func (r *round) click(animal client.Entity, item *gamedata.Item, worked func(now client.Entity) bool) (bool, error) {
	if supplyOf(r.Senses, item) == 0 {
		return false, cause.Errorf(cause.MissingSupplies, "the bot has no %s", item.Name)
	}
	r.tried[animal.ID] = true
	_, failure := action.UseEntity(r.Actor, animal.ID, item)
	if _, forbidden := errors.AsType[*action.AbilityError](failure); forbidden || action.Fatal(failure) {
		return false, failure
	}
	ok, err := r.Until(answerTicks, func() bool {
		now, there := r.Entity(animal.ID)
		return there && worked(now)
	})
	if r.failures++; ok {
		r.failures = 0
	} else {
		r.failure = cmp.Or(failure, fmt.Errorf("%s did not take the %s", r.Sight(animal).Label(), item.Name))
	}
	return ok, err
}

// noneLeft words the end of the animals that suit.
func (r *round) noneLeft(what string) error {
	if r.failure != nil {
		return fmt.Errorf("no further %s could be had; the last try: %w", what, r.failure)
	}
	return cause.Errorf(cause.EntityNotFound, "there is no further %s within %.0f blocks, outside protected areas", what, r.Radius)
}

// Shear shears sheep and picks up their wool until enough holds. With a nil enough it shears all.
func Shear(a *action.Actor, herd Herd, enough func(Tended) bool) (done Tended, err error) {
	defer func() { err = done.explain(err) }()
	for r := newRound(a, herd); enough == nil || !enough(done); {
		sheep := r.untried(HasWool)
		if len(sheep) == 0 && enough == nil && done.Shorn > 0 && r.failure == nil {
			break
		} else if len(sheep) == 0 {
			return done, r.noneLeft("grown sheep with wool and no lead")
		}
		if a.Inventory.Room(a.Data.Wool(sheep[0].Colour).ID) == 0 {
			return done, cause.Errorf(cause.InventoryFull, "the inventory is full")
		}
		before := a.Frozen()
		shorn, err := r.click(sheep[0], a.Data.Gear(gamedata.ShearsItem), func(now client.Entity) bool { return now.Shorn })
		if shorn {
			done.Shorn++
			var left string
			left, err = pickUpNew(a, before, a.Body.Pos, 2*scatter)
			done.Left = cmp.Or(left, done.Left)
		}
		if err != nil {
			return done, err
		}
	}
	return done, nil
}

// Milk fills count buckets with milk.
func Milk(a *action.Actor, herd Herd, count int) (done Tended, err error) {
	defer func() { err = done.explain(err) }()
	bucket, milk := a.Data.Gear(gamedata.Bucket), a.Data.Gear(gamedata.MilkBucket)
	for r := newRound(a, herd); done.Milked < count; {
		cows, had := r.untried(GivesMilk), a.Inventory.Count(milk.ID)
		if len(cows) == 0 {
			return done, r.noneLeft("grown cow or goat")
		}
		if a.Inventory.Count(bucket.ID) > 1 && a.Inventory.FreeSlots() == 0 {
			return done, cause.Errorf(cause.InventoryFull, "the inventory is full")
		}
		milked, err := r.click(cows[0], bucket, func(client.Entity) bool { return a.Inventory.Count(milk.ID) > had })
		if err != nil {
			return done, err
		}
		if milked {
			done.Milked++
			delete(r.tried, cows[0].ID) // It never runs dry.
		}
	}
	return done, nil
}
