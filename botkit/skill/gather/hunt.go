package gather

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/skill/fight"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// herdingRange is a little over the distance at which an animal follows a player who holds its food.
	herdingRange = 12
	// judgingRange is how near the bot goes before it judges an animal for the last time.
	judgingRange = 10
	// maxApproaches bounds the walks towards one kind of animal that keeps moving away.
	maxApproaches = 4
	// maxFruitlessHunts bounds the animals in a row that yield nothing, as the shorn do.
	maxFruitlessHunts = 8
)

// findWildAnimal returns the nearest grown animal of those kinds that seems to be nobody's.
func (s finder) findWildAnimal(ctx context.Context, kinds ...string) (client.Entity, bool) {
	animals, _ := s.FindEntities("animal", searchRadius) // That word is always known.
	for _, animal := range animals {
		if slices.Contains(kinds, animal.Type.Name) && !animal.Baby && !s.hunted[animal.ID] && fight.MayAttack(s.Senses, animal) == nil &&
			!seemsOwned(s.Senses, animal) && s.nature.RoamsFree(ctx, animal.Pos) {
			return animal, true
		}
	}
	return client.Entity{}, false
}

// seemsOwned reports whether an animal bears a sign of an owner, or may be following a player.
func seemsOwned(s action.Senses, animal client.Entity) bool {
	return animal.Named || animal.Carted || animal.Leashed || animal.Saddled || slices.ContainsFunc(s.Entities, func(e client.Entity) bool {
		return e.Type.Category == gamedata.Player && e.Pos.Distance(animal.Pos) <= herdingRange
	})
}

// huntFor carries out a step that has prey.
func (e *obtainRun) huntFor(step supply.Step) error {
	wanted := supply.Only(step.Item)
	if slices.Contains(e.goal.Items, step.Item.ID) {
		wanted = e.goal // a black sheep's wool is wool too
	}
	switch {
	case !step.Unseen:
		return e.hunt(step.Prey, wanted, e.Inventory.Count(wanted.Items...)+step.Count)
	case len(e.goal.Items) > 1 && step.Item.Food.Points > 0:
		return e.searchForAnimals(gamedata.Livestock...) // the next plan takes whichever meat turns up
	}
	return e.searchForAnimals(step.Prey)
}

// hunt kills wild animals of a kind until the bot has count of what they leave.
func (e *obtainRun) hunt(kind string, wanted supply.Family, count int) error {
	held := func() int { return e.Inventory.Count(wanted.Items...) }
	for fruitless := 0; held() < count && e.held() < e.count; { // A burning sword leaves the meat cooked.
		if err := e.makeRoom(wanted.Items...); err != nil {
			return err
		}
		e.Progress("hunting for %s: %d of %d", wanted.Name, held(), count)
		before := held()
		err := e.huntOne(kind)
		if action.Fatal(err) || errors.Is(err, errNoneNear) || errors.Is(err, action.ErrForbidden) {
			return err
		}
		if fruitless++; held() > before {
			fruitless, e.searches = 0, e.searches%4 // as in gathering
		} else if fruitless >= maxFruitlessHunts {
			e.refusals = maxRefusals // A new plan would only kill more.
			return errors.Join(fmt.Errorf("%d hunts in a row yielded no %s", fruitless, wanted.Name), err)
		}
	}
	return nil
}

// huntOne goes to the nearest wild animal. It kills only one that it has judged
// from close by, since from afar a farm may lie beyond the loaded land.
func (p *trip) huntOne(kind string) error {
	for range maxApproaches {
		var animal client.Entity
		var found bool
		snapshot := p.finder()
		if err := p.Compute(func(ctx context.Context) { animal, found = snapshot.findWildAnimal(ctx, kind) }); err != nil {
			return err
		}
		if !found {
			return fmt.Errorf("%s: %w", kind, errNoneNear)
		}
		if animal.Pos.Distance(p.Body.Pos) <= judgingRange {
			p.hunted[animal.ID] = true // whatever comes of it, there is one try
			_, err := fight.Attack(p.Actor, animal.ID, fight.AttackOptions{Loot: true})
			return err
		}
		// One that comes near is not walked past, least of all by a bot that would lose sight of it.
		near := func() bool {
			now, there := p.Entity(animal.ID)
			return there && now.Pos.Distance(p.Body.Pos) < judgingRange-2 && p.Sees(now)
		}
		if err := p.tunnelTo(path.Within{Point: animal.Pos, Distance: judgingRange / 4.0}, near); err != nil {
			p.hunted[animal.ID] = !errors.Is(err, errToolWorn)
			return err
		}
	}
	return fmt.Errorf("could not get near a %s", kind)
}

// searchForAnimals explores for wild animals of any of those kinds.
func (p *trip) searchForAnimals(kinds ...string) error {
	name := "wild " + kinds[0]
	if len(kinds) > 1 {
		name = "wild animal"
	}
	err := p.explore(name, supply.Habitat{}, func(ctx context.Context, s finder) bool {
		_, found := s.findWildAnimal(ctx, kinds...)
		return found
	})
	if errors.Is(err, errNotFound) {
		return cause.Errorf(cause.NoWildAnimal, "%w. Animals that are named, shut in, or near a building or a player are spared", err)
	}
	return err
}
