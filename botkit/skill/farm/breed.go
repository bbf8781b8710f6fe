package farm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

const (
	// mateRange is how far an animal looks for a mate, and loveTicks for how long after it is fed.
	mateRange = 8
	loveTicks = 600
	// mostRefusals bounds the animals in a row that take no food, as those do that have bred in the last five minutes.
	mostRefusals = 32
)

// Breed feeds pairs of grown animals of one kind until count young are born. With a count of 0 it feeds every pair.
func Breed(a *action.Actor, kind *gamedata.Entity, herd Herd, count int) (done Tended, err error) {
	foods := a.Rules.BreedingFood(kind)
	if len(foods) == 0 {
		return done, fmt.Errorf("the bot cannot breed a %s; it breeds cows, mooshrooms, sheep, goats, pigs, chickens and rabbits", kind.Name)
	}
	b := &breeding{round: newRound(a, herd), kind: kind, foods: foods, before: a.Frozen()}
	failure := b.feedPairs(count)
	if action.Fatal(failure) {
		return Tended{Fed: b.fed}, failure
	}
	_, err = a.Until(loveTicks, func() bool { return b.born() >= b.pairs })
	done = Tended{Fed: b.fed, Born: min(b.born(), b.pairs)}
	switch {
	case err != nil:
	case done.Born < b.pairs:
		err = fmt.Errorf("%d of the pairs that were fed had no young; a fence or a drop may keep them apart", b.pairs-done.Born)
	case count > 0 || done.Born == 0:
		err = failure
	}
	return done, done.explain(err)
}

type breeding struct {
	*round
	kind   *gamedata.Entity
	foods  []gamedata.ItemID
	before action.Senses
	// fed counts the animals that took food, pairs the couples among them, and refused those in a row that took none.
	fed, pairs, refused int
}

// born counts the young that have appeared near the bot since the job began.
func (b *breeding) born() (young int) {
	for _, e := range b.VisibleEntities() {
		if _, old := b.before.Entity(e.ID); !old && e.Type == b.kind && e.Baby && e.Pos.Distance(b.Body.Pos) <= 2*b.Radius {
			young++
		}
	}
	return young
}

func (b *breeding) feedPairs(count int) error {
	for count == 0 || b.pairs < count {
		if _, portions := b.food(); portions < 2 {
			var names []string
			for _, food := range b.foods {
				names = append(names, b.Data.Item(food).Name)
			}
			return cause.Errorf(cause.MissingSupplies, "a pair of %s takes 2 %s, and the bot has %d", b.kind.Name, strings.Join(names, " or "), portions)
		}
		first, err := b.feedOne(func(e client.Entity) bool { return len(b.matesFor(e)) > 0 })
		if err != nil {
			return err
		}
		_, err = b.feedOne(func(e client.Entity) bool {
			now, there := b.Entity(first)
			return there && e.Pos.Distance(now.Pos) <= mateRange
		})
		if err != nil {
			return err
		}
		b.pairs++
	}
	return nil
}

func (b *breeding) isKind(e client.Entity) bool { return e.Type == b.kind }

func (b *breeding) matesFor(animal client.Entity) []client.Entity {
	return b.untried(func(e client.Entity) bool {
		return b.isKind(e) && e.ID != animal.ID && e.Pos.Distance(animal.Pos) <= mateRange
	})
}

// feedOne offers food to the animals that suit, nearest first, until one takes it.
func (b *breeding) feedOne(suits func(client.Entity) bool) (id int32, err error) {
	for ; b.refused < mostRefusals; b.refused++ {
		b.failures = 0
		animals := b.untried(b.isKind)
		next := slices.IndexFunc(animals, suits)
		if next < 0 {
			break
		}
		animal := animals[next]
		food, _ := b.food()
		fed, err := b.click(animal, food, func(now client.Entity) bool { return now.Hearts != animal.Hearts })
		if fed {
			b.fed, b.refused = b.fed+1, 0
		}
		if fed || err != nil {
			return animal.ID, err
		}
	}
	if b.failure != nil {
		return 0, fmt.Errorf("no further %s took food; one that has bred takes none for five minutes (the last try: %w)", b.kind.Name, b.failure)
	}
	return 0, b.noneLeft(fmt.Sprintf("pair of grown %s, %d blocks apart or less,", b.kind.Name, mateRange))
}

// food returns the kind of food that the bot has most of, and how many portions it has of all kinds.
func (b *breeding) food() (most *gamedata.Item, portions int) {
	most = b.Data.Item(slices.MaxFunc(b.foods, func(x, y gamedata.ItemID) int { return cmp.Compare(b.Inventory.Count(x), b.Inventory.Count(y)) }))
	return most, max(b.Inventory.Count(b.foods...), supplyOf(b.Senses, most))
}
