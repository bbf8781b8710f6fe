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
	"github.com/mcsteward/mcsteward/botkit/skill/farm"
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
	// Before it goes after a monster the bot waits, for up to recoveryTicks, to have fightingHealth. It heals only with healingFood.
	fightingHealth, healingFood, recoveryTicks = 17, 18, 1600
	// maxFruitlessHunts bounds the animals in a row that yield nothing, unless their drop is rare.
	maxFruitlessHunts = 8
)

var errTooHurt = errors.New("the bot is too hurt to go after a monster, and needs food to heal")

// findCreature returns the nearest grown creature that a way may use.
func (s finder) findCreature(ctx context.Context, way *supply.Way) (client.Entity, bool) {
	creatures, _ := s.FindEntities(way.Creature, searchRadius) // A way names only kinds that the game has.
	for _, e := range creatures {
		if e.Type.Name == way.Creature && !e.Baby && !s.hunted[e.ID] && s.MayChange(e.Pos.Pos()) == nil &&
			(way.Fleece == nil || farm.HasWool(e) && s.Data.Wool(e.Colour) == way.Fleece) && s.mayUse(ctx, e, way) {
			return e, true
		}
	}
	return client.Entity{}, false
}

// mayUse lets a way kill or carry off only what seems to be nobody's. Milk, wool and eggs come again.
func (s finder) mayUse(ctx context.Context, e client.Entity, way *supply.Way) bool {
	switch {
	case way.Method != supply.Hunting:
		return s.Data.Scooped(way.Item) == "" || !seemsOwned(s.Senses, e) && !s.nature.NearFarm(e.Pos)
	case fight.MayAttack(s.Senses, e) != nil || seemsOwned(s.Senses, e):
		return false
	case e.Type.Category == gamedata.Hostile: // The nether's fortresses look built, and a creeper must not be led to a building.
		return s.Dimension != "overworld" || !s.nature.NearFarm(e.Pos)
	case s.FlagsAt(e.Pos.Pos()).Has(gamedata.Water) && !slices.Contains(gamedata.Livestock, e.Type.Name):
		return !s.nature.NearFarm(e.Pos)
	}
	return s.nature.RoamsFree(ctx, e.Pos)
}

// seemsOwned reports whether an animal bears a sign of an owner, or may be following a player.
func seemsOwned(s action.Senses, animal client.Entity) bool {
	return animal.Named || animal.Carted || animal.Leashed || animal.Saddled || slices.ContainsFunc(s.Entities, func(e client.Entity) bool {
		return e.Type.Category == gamedata.Player && e.Pos.Distance(animal.Pos) <= herdingRange
	})
}

// hunt kills wild creatures until the bot has what a step asks for.
func (e *obtainRun) hunt(step supply.Step) error {
	wanted := supply.Only(step.Item)
	held := func() int { return e.Inventory.Count(wanted.Items...) }
	count, mostFruitless := held()+step.Count, max(maxFruitlessHunts, int(4/step.Way.Yield))
	for fruitless := 0; held() < count && !e.satisfied(); { // A burning sword leaves the meat cooked.
		if err := e.makeRoom(wanted.Items...); err != nil {
			return err
		}
		e.Progress("hunting for %s: %d of %d", wanted.Name, held(), count)
		before := held()
		err := e.huntOne(step.Way)
		if action.Fatal(err) || errors.Is(err, errNoneNear) || errors.Is(err, errTooHurt) || errors.Is(err, action.ErrForbidden) {
			return err
		}
		if fruitless++; held() > before {
			fruitless, e.searches = 0, e.searches%4 // as in gathering
		} else if fruitless >= mostFruitless {
			e.refusals = maxRefusals // A new plan would only kill more.
			return errors.Join(fmt.Errorf("%d hunts in a row yielded no %s", fruitless, wanted.Name), err)
		}
	}
	return nil
}

// fetchMeal gets food for a bot that is too hungry to heal, which then eats it by itself. Its only error is a fatal one.
func (e *obtainRun) fetchMeal() (done []string, err error) {
	const portions = 3
	goals := e.goals
	defer func() { e.goals = goals }()
	food, _ := supply.FindFamily(e.Data, "food") // That word is always known.
	if slices.ContainsFunc(goals, func(goal supply.Goal) bool { return goal.IsFood() }) {
		return nil, nil
	}
	e.goals = []supply.Goal{{Family: food.WorthGetting(e.Rules), Count: portions}}
	if done, err = e.run(Order{}); action.Fatal(err) {
		return done, err
	}
	return done, nil
}

// huntOne kills the nearest wild creature that a way is after.
func (p *trip) huntOne(way *supply.Way) error {
	if way.Tool != nil {
		if fit, err := p.Until(recoveryTicks, func() bool { return p.Health >= fightingHealth || p.Food < healingFood }); err != nil {
			return err
		} else if !fit || p.Health <= 2*fight.WoundedHealth {
			return errTooHurt
		}
	}
	prey, err := p.goToCreature(way)
	if err == nil {
		p.hunted[prey.ID] = true // whatever comes of it, there is one try
		_, err = fight.Attack(p.Actor, prey.ID, fight.AttackOptions{Loot: true})
	}
	return err
}

// goToCreature returns only a creature that it has judged from close by, since from afar a farm may lie beyond the loaded land.
func (p *trip) goToCreature(way *supply.Way) (client.Entity, error) {
	for range maxApproaches {
		var animal client.Entity
		var found bool
		snapshot := p.finder()
		if err := p.Compute(func(ctx context.Context) { animal, found = snapshot.findCreature(ctx, way) }); err != nil {
			return animal, err
		}
		if !found {
			return animal, fmt.Errorf("%s: %w", way.Creature, errNoneNear)
		}
		if animal.Pos.Distance(p.Body.Pos) <= judgingRange && (way.Tool == nil || way.Method != supply.Hunting || action.Exposed(p.Senses, animal)) {
			return animal, nil
		}
		// One that comes near is not walked past, least of all by a bot that would lose sight of it.
		near := func() bool {
			now, there := p.Entity(animal.ID)
			return !there || now.Pos.Distance(p.Body.Pos) < judgingRange-2 && p.Sees(now) &&
				(now.Type.Category != gamedata.Hostile || action.Exposed(p.Senses, now))
		}
		if err := p.tunnelTo(path.Within{Point: animal.Pos, Distance: judgingRange / 4.0}, near); err != nil {
			p.hunted[animal.ID] = !errors.Is(err, errToolWorn)
			return animal, err
		}
	}
	return client.Entity{}, fmt.Errorf("could not get near a %s", way.Creature)
}

// searchFor explores for the creature of a step. For food in general, any livestock will do.
func (e *obtainRun) searchFor(step supply.Step) error {
	ways, name := []*supply.Way{step.Way}, step.Way.Needs()
	if step.Way.Method == supply.Hunting && step.Item.Food.Points > 0 && slices.ContainsFunc(e.goals, func(goal supply.Goal) bool { return goal.IsFood() }) {
		name = "wild animal"
		for _, kind := range gamedata.Livestock {
			ways = append(ways, &supply.Way{Method: supply.Hunting, Creature: kind})
		}
	}
	err := e.explore(name, supply.Habitat{}, func(ctx context.Context, s finder) bool {
		return slices.ContainsFunc(ways, func(way *supply.Way) bool { _, found := s.findCreature(ctx, way); return found })
	})
	switch {
	case !errors.Is(err, errNotFound) || step.Way.Method != supply.Hunting:
		return err
	case step.Way.Tool != nil:
		return fmt.Errorf("%w, or call again at night", err)
	}
	return cause.Errorf(cause.NoWildAnimal, "%w. Animals that are named, shut in, or near a building or a player are spared", err)
}
