package transfer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
)

// stepAsideBudget bounds the search for a place out of the way of thrown items.
const stepAsideBudget = 600

// Drop throws items on the ground, far enough not to pick them up again if there is room.
func Drop(a *action.Actor, items Items) (Transferred, error) {
	c, err := selectOwn(a, items)
	if err != nil {
		return Transferred{}, err
	}
	moved, err := throw(a, c, openSpace(a.Senses))
	return Transferred{Moved: moved, text: "Dropped " + action.ListCounts(moved) + "."}, err
}

// openSpace returns a point at eye height in the direction with most room, ahead if that is clear.
func openSpace(s action.Senses) cube.Vec {
	const enough = 4
	eye, most := s.Eye(), -1.0
	var best cube.Vec
	for turn := range 8 {
		end := eye.Add(cube.Rotation{Yaw: s.Body.Rotation.Yaw + float32(45*turn)}.Direction().Scale(enough))
		room := float64(enough)
		if hit, ok := s.World.Cast(eye.Sub(cube.Vec{Y: 0.8}), end.Sub(cube.Vec{Y: 0.8}), s.World.Obstructs); ok {
			room = hit.Point.Flat().Distance(eye.Flat())
		}
		if room > most {
			best, most = end, room
		}
	}
	return best
}

func throw(a *action.Actor, c selection, towards cube.Vec) (map[string]int, error) {
	if err := a.Face(towards); err != nil {
		return nil, err
	}
	action.CloseWindow(a)
	plan := a.Inventory.Plan()
	planned := plan.Throw(plan.Ours(), c.wanted, c.count)
	moved, total, err := action.MoveItems(a, plan, c.wanted, action.Lost)
	if err == nil {
		err = c.shortfall("dropped", total, planned, "the bot no longer has the rest")
	}
	return moved, err
}

// Give walks up to a player and throws items at their feet, as the game has no other way to hand things over.
func Give(a *action.Actor, player string, items Items) (Transferred, error) {
	c, err := selectOwn(a, items)
	if err != nil {
		return Transferred{}, err
	}
	taker, err := playerNamed(a.Senses, player)
	if err != nil {
		return Transferred{}, err
	}
	if err := action.Approach(a, taker.ID, handingDistance, 0); err != nil {
		return Transferred{}, err
	}
	if taker, err = playerNamed(a.Senses, player); err != nil {
		return Transferred{}, err
	}
	earlier := action.DropsNear(a.Senses, a.Body.Pos, 2*handingDistance)
	moved, err := throw(a, c, taker.Pos.Add(cube.Vec{Y: 0.5}))
	if err != nil {
		return Transferred{Moved: moved}, err
	}
	kept := countWanted(a.Inventory.Carried(), c.wanted)
	taken, err := awaitTaker(a, taker.Pos, earlier)
	text := fmt.Sprintf("Threw %s to %s", action.ListCounts(moved), taker.Name)
	switch {
	case err != nil:
	case countWanted(a.Inventory.Carried(), c.wanted) > kept:
		err = fmt.Errorf("%s did not take the %s, and the bot picked it up again", taker.Name, c.name)
	case taken:
		text += "; it has been picked up."
	default:
		text += "; it still lies on the ground."
	}
	return Transferred{Moved: moved, text: text}, err
}

// awaitTaker steps out of the way and waits until no drops but the earlier ones lie near a point.
func awaitTaker(a *action.Actor, point cube.Vec, earlier []client.Entity) (bool, error) {
	if err := action.WalkNoSync(a, path.Away{Point: point, Distance: handingDistance}, action.WalkOptions{Budget: stepAsideBudget}); action.Fatal(err) {
		return false, err
	}
	if err := a.Wait(2); err != nil { // the thrown items appear
		return false, err
	}
	taken, err := a.Until(handingTicks, func() bool {
		return !slices.ContainsFunc(action.DropsNear(a.Senses, point, 2*handingDistance), func(drop client.Entity) bool {
			return !slices.ContainsFunc(earlier, func(old client.Entity) bool { return old.ID == drop.ID })
		})
	})
	if err != nil {
		return false, err
	}
	return taken, a.Sync()
}

func playerNamed(s action.Senses, name string) (client.Entity, error) {
	for _, entity := range s.VisibleEntities() {
		if entity.Type.Category == gamedata.Player && strings.EqualFold(entity.Name, strings.TrimSpace(name)) {
			return entity, nil
		}
	}
	return client.Entity{}, cause.Errorf(cause.PlayerNotFound, "the bot sees no player named %.40q", name)
}
