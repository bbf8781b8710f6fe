package action

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
)

// Drop throws items on the ground, far enough not to pick them up again if there is room.
func Drop(a *Actor, parcel Parcel) (Transferred, error) {
	c, err := a.consignOwn(parcel)
	if err != nil {
		return Transferred{}, err
	}
	moved, err := a.throw(c, a.openSpace())
	return Transferred{Moved: moved, text: "Dropped " + spellCounts(moved) + "."}, err
}

// openSpace returns a point at eye height in the direction with most room, ahead if that is clear.
func (s Senses) openSpace() cube.Vec {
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

func (a *Actor) throw(c consignment, towards cube.Vec) (map[string]int, error) {
	if err := a.Face(towards); err != nil {
		return nil, err
	}
	CloseWindow(a)
	plan := a.Inventory.Plan()
	planned := plan.Throw(plan.Ours(), c.wanted, c.count)
	moved, total, err := a.move(plan, c, -1)
	if err == nil {
		err = c.shortfall("dropped", total, planned, "the bot no longer has the rest")
	}
	return moved, err
}

// Give walks up to a player and throws items at their feet, as the game has no other way to hand things over.
func Give(a *Actor, player string, parcel Parcel) (Transferred, error) {
	c, err := a.consignOwn(parcel)
	if err != nil {
		return Transferred{}, err
	}
	taker, err := a.playerNamed(player)
	if err != nil {
		return Transferred{}, err
	}
	if err := Approach(a, taker.ID, handingDistance); err != nil {
		return Transferred{}, err
	}
	if taker, err = a.playerNamed(player); err != nil {
		return Transferred{}, err
	}
	earlier := a.dropsNear(a.Body.Pos, 2*handingDistance)
	moved, err := a.throw(c, taker.Pos.Add(cube.Vec{Y: 0.5}))
	if err != nil {
		return Transferred{Moved: moved}, err
	}
	kept := countWanted(a.Inventory.Carried(), c.wanted)
	taken, err := a.awaitTaker(taker.Pos, earlier)
	text := fmt.Sprintf("Threw %s to %s", spellCounts(moved), taker.Name)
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
func (a *Actor) awaitTaker(point cube.Vec, earlier []client.Entity) (bool, error) {
	if err := travel(a, path.Away{Point: point, Distance: handingDistance}, WalkOptions{Budget: quickBudget}); Fatal(err) {
		return false, err
	}
	if err := a.Wait(2); err != nil { // the thrown items appear
		return false, err
	}
	taken, err := a.Until(handingTicks, func() bool {
		return !slices.ContainsFunc(a.dropsNear(point, 2*handingDistance), func(drop client.Entity) bool {
			return !slices.ContainsFunc(earlier, func(old client.Entity) bool { return old.ID == drop.ID })
		})
	})
	if err != nil {
		return false, err
	}
	return taken, a.Sync()
}

func (s Senses) playerNamed(name string) (client.Entity, error) {
	for _, entity := range s.VisibleEntities() {
		if entity.Type.Category == gamedata.Player && strings.EqualFold(entity.Name, strings.TrimSpace(name)) {
			return entity, nil
		}
	}
	return client.Entity{}, fmt.Errorf("the bot sees no player named %.40q; find_entity lists those near", name)
}

// dropsNear returns the dropped items within a distance of a point.
func (s Senses) dropsNear(point cube.Vec, distance float64) (drops []client.Entity) {
	for _, entity := range s.Entities {
		if entity.Type.Name == "item" && entity.Pos.Distance(point) <= distance {
			drops = append(drops, entity)
		}
	}
	return drops
}
