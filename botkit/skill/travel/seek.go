package travel

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
)

const (
	// viewRadius is as far as any server shows an entity.
	viewRadius = 512
	// askTicks is the time between two questions about where a player is.
	askTicks = 10 * 20
	// mostAsked bounds the players of whom the nearest is sought.
	mostAsked = 16
)

// Locator says where an online player is, from outside the game. It may block.
type Locator func(ctx context.Context, player string) (dimension string, pos cube.Vec, err error)

// target is whom the bot follows. Of a player who is out of view, it knows only the name and the UUID at first.
type target struct {
	client.Entity
	label string
	// dimension is the one that Pos is in.
	dimension string
}

func sighted(s action.Senses, e client.Entity) target {
	return target{e, s.Sight(e).Label(), s.Dimension}
}

// findTarget reads typed as Senses.FindEntities does, but "player" means a person
// as long as one is online, and a player need not be in view.
func findTarget(a *action.Actor, typed string, options FollowOptions) (target, error) {
	anyone := gamedata.Normalize(typed) == "player"
	meant := slices.DeleteFunc(slices.Clone(a.Players), func(p client.Player) bool {
		if anyone {
			return p.Name == a.Name || slices.Contains(options.Bots, p.Name)
		}
		return p.Name == a.Name || !strings.EqualFold(p.Name, strings.TrimSpace(typed)) || a.Data.Entities.Named(gamedata.Normalize(typed)) != nil
	})
	if len(meant) == 0 {
		nearest, err := a.NearestEntity(typed, viewRadius)
		if err != nil {
			return target{}, err
		}
		return sighted(a.Senses, nearest), nil
	}
	near, err := a.FindEntities(typed, viewRadius)
	if err != nil {
		return target{}, err
	}
	for _, e := range near {
		if slices.ContainsFunc(meant, func(p client.Player) bool { return p.UUID == e.UUID }) {
			return sighted(a.Senses, e), nil
		}
	}
	return nearestOutOfView(a, meant[:min(len(meant), mostAsked)], options.Locate)
}

func nearestOutOfView(a *action.Actor, players []client.Player, locate Locator) (nearest target, failure error) {
	distance := func(t target) float64 {
		if t.dimension != a.Dimension {
			return math.MaxFloat64
		}
		return t.Pos.Distance(a.Body.Pos)
	}
	for _, player := range players {
		dimension, pos, err := whereIs(a, player.Name, locate)
		found := target{client.Entity{UUID: player.UUID, Name: player.Name, Pos: pos}, fmt.Sprintf("player %q", player.Name), dimension}
		switch {
		case action.Fatal(err):
			return target{}, err
		case err != nil:
			failure = fmt.Errorf("player %q is online, but %w", player.Name, err)
		case nearest.Name == "" || distance(found) < distance(nearest):
			nearest = found
		}
	}
	if nearest.Name == "" {
		return target{}, failure
	}
	return nearest, nil
}

// whereIs asks for the position of a player who is out of view, and checks that a portal leads there if
// that is another dimension. Its error completes "the player is online, but".
func whereIs(a *action.Actor, name string, locate Locator) (dimension string, pos cube.Vec, err error) {
	if locate == nil || a.SightOnly {
		return "", pos, errors.New("out of the bot's view; ask where they are, and walk there first")
	}
	var answer struct {
		dimension string
		pos       cube.Vec
		err       error
	}
	if err := a.Await(func(ctx context.Context) { answer.dimension, answer.pos, answer.err = locate(ctx, name) }); err != nil {
		return "", pos, err
	}
	switch {
	case answer.err != nil:
		return "", pos, fmt.Errorf("out of the bot's view, and the console does not say where: %w", answer.err)
	case answer.dimension != a.Dimension:
		if _, err := portalsTo(a, answer.dimension); err != nil {
			return "", pos, fmt.Errorf("in %s, and %w", answer.dimension, err)
		}
	}
	return answer.dimension, answer.pos, nil
}

// seek walks towards a player who is out of view, for at most so many ticks. It returns nil if that made headway.
func seek(a *action.Actor, t *target, locate Locator, ticks int) error {
	const near = 4
	dimension, pos, err := whereIs(a, t.Name, locate)
	if err != nil {
		return fmt.Errorf("they are %w", err)
	}
	if t.Pos, t.dimension = pos, dimension; dimension != a.Dimension {
		return madeHeadway(ToDimension(a, dimension, &pos, action.WalkOptions{MaxTicks: ticks}))
	}
	if a.Body.Pos.Distance(pos) <= near {
		return fmt.Errorf("nobody is to be seen at %v", pos.Pos())
	}
	inView := func() bool { return a.Body.OnGround && t.indexIn(a.Senses) >= 0 }
	return madeHeadway(action.WalkNoSync(a, path.Within{Point: pos, Distance: near}, action.WalkOptions{MaxTicks: min(ticks, askTicks), Until: inView}))
}

// madeHeadway drops the error of a walk that was still going when its time ran out.
func madeHeadway(err error) error {
	if errors.Is(err, action.ErrWalkTime) {
		return nil
	}
	return err
}

// portalTaken returns the portal in which a player was last seen, if the bot is still on this side of it.
func (t target) portalTaken(s action.Senses) (cube.Pos, bool) {
	// In creative mode a portal acts at a touch, before the last step is shown.
	for pos := range cube.Standing(t.Pos, 2, 1).Blocks() {
		if t.dimension == s.Dimension && s.KindAt(pos).Is(gamedata.NetherPortal) {
			return pos, true
		}
	}
	return cube.Pos{}, false
}

// indexIn finds the target among the entities in view, or returns -1. A player who comes back into view has a new id.
func (t target) indexIn(s action.Senses) int {
	return slices.IndexFunc(s.Entities, func(e client.Entity) bool { return e.UUID == t.UUID && s.Sees(e) })
}
