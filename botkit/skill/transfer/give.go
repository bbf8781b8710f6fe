package transfer

import (
	"fmt"
	"maps"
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

// Give walks up to a player and throws items at their feet, as the game has no other way
// to hand things over. It succeeds only if the server says that this player picked them all up.
func Give(a *action.Actor, player string, items ...Items) (Transferred, error) {
	var selections []selection
	for _, some := range items {
		c, err := selectOwn(a, some)
		if err != nil {
			return Transferred{}, err
		}
		selections = append(selections, c)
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
	h := &handover{Actor: a, before: a.Frozen(), taker: taker, thrown: map[string]int{}, drops: map[int32]bool{}}
	for _, c := range selections {
		thrown, err := throw(a, c, taker.Pos.Add(cube.Vec{Y: 0.5}))
		if maps.Copy(h.thrown, thrown); err != nil {
			return Transferred{Moved: h.thrown}, err
		}
	}
	text := fmt.Sprintf("%s to %s", action.ListCounts(h.thrown), taker.Name)
	if err := h.await(); err != nil {
		return Transferred{Moved: h.thrown}, fmt.Errorf("%w, after throwing %s", err, text)
	}
	if fate := h.shortfall(); fate != "" {
		return Transferred{Moved: h.thrown}, fmt.Errorf("threw %s, %s", text, fate)
	}
	return Transferred{Moved: h.thrown, text: fmt.Sprintf("Threw %s; it has been picked up by them.", text)}, nil
}

// handover follows thrown items until someone has them.
type handover struct {
	*action.Actor
	before action.Senses
	taker  client.Entity
	thrown map[string]int
	// drops holds the entities that the items have been, as stacks on the ground merge.
	drops map[int32]bool
}

// ours returns how many of a pile in that drop come from the throw.
func (h *handover) ours(drop int32, pile client.Pile) int {
	old, _ := h.before.Entity(drop)
	return max(pile.Count-old.Item.Count, 0)
}

// lying returns the drops that hold thrown items now, and notes them.
func (h *handover) lying() (lying []client.Entity) {
	for _, drop := range action.DropsNear(h.Senses, h.taker.Pos, 3*handingDistance) {
		_, old := h.before.Entity(drop.ID)
		untold := drop.Item.Count == 0 && !old // Some servers do not say what a drop is.
		if untold || h.thrown[h.Data.Item(drop.Item.Item).Name] > 0 && h.ours(drop.ID, drop.Item) > 0 {
			lying, h.drops[drop.ID] = append(lying, drop), true
		}
	}
	return lying
}

// await steps out of the way, and waits until the items are gone from the ground.
func (h *handover) await() error {
	options := action.WalkOptions{Budget: stepAsideBudget, Until: func() bool { h.lying(); return false }}
	if err := action.WalkNoSync(h.Actor, path.Away{Point: h.taker.Pos, Distance: handingDistance}, options); action.Fatal(err) {
		return err
	}
	if _, err := h.Until(handingTicks, func() bool { return len(h.lying()) == 0 && len(h.drops) > 0 }); err != nil {
		return err
	}
	return h.Sync()
}

// shortfall says what became of the items, unless the taker has them all.
func (h *handover) shortfall() string {
	left, taken := 0, map[int32]int{}
	for _, count := range h.thrown {
		left += count
	}
	total := left
	for _, pickup := range h.PickupsSince(h.before.State) {
		if count := min(h.ours(pickup.Drop, pickup.Pile), left); h.drops[pickup.Drop] && count > 0 {
			taken[pickup.Collector] += count
			left -= count
		}
	}
	if taken[h.taker.ID] == total {
		return ""
	}
	var fates []string
	for _, id := range slices.Sorted(maps.Keys(taken)) {
		switch other, known := h.Entity(id); {
		case id == h.taker.ID:
		case id == h.EntityID:
			fates = append(fates, fmt.Sprintf("the bot picked %d up again", taken[id]))
		case known && h.Sees(other):
			fates = append(fates, fmt.Sprintf("%s took %d", h.Sight(other).Label(), taken[id]))
		default:
			fates = append(fates, fmt.Sprintf("someone else took %d", taken[id]))
		}
	}
	if lying := h.lying(); left > 0 && len(lying) > 0 {
		fates = append(fates, fmt.Sprintf("the rest lies at %v", lying[0].Pos.Pos()))
	} else if left > 0 {
		fates = append(fates, fmt.Sprintf("the server did not say where %d went", left))
	}
	return fmt.Sprintf("who was seen to pick up %d of the %d, and may have no room: %s", taken[h.taker.ID], total, strings.Join(fates, ", and "))
}

func playerNamed(s action.Senses, name string) (client.Entity, error) {
	for _, entity := range s.VisibleEntities() {
		if entity.Type.Category == gamedata.Player && strings.EqualFold(entity.Name, strings.TrimSpace(name)) {
			return entity, nil
		}
	}
	return client.Entity{}, cause.Errorf(cause.PlayerNotFound, "the bot sees no player named %.40q", name)
}
