package gather

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// maxSurfaceSearches and maxMineSearches bound the stretches of a search for something that is not in view.
const maxSurfaceSearches, maxMineSearches = 6, 16

var errNotFound = errors.New("a search of the surroundings found no")

// search is explore for a source's blocks.
func (p *trip) search(source supply.Source, habitat supply.Habitat) error {
	return p.explore(source.Blocks[0].Name, habitat, func(ctx context.Context, s finder) bool { return len(s.find(ctx, source, 1)) > 0 })
}

// explore goes one stretch through a habitat, and stops when what it is after
// comes into view. After too many it returns to where the job began, and fails.
func (p *trip) explore(name string, habitat supply.Habitat, inView func(context.Context, finder) bool) error {
	if p.searches >= maxMineSearches || !habitat.Underground && p.searches >= maxSurfaceSearches {
		if err := action.WalkNoSync(p.Actor, path.Within{Point: p.home, Distance: homeRange}, action.WalkOptions{}); action.Fatal(err) {
			return err
		}
		return fmt.Errorf("%w %s in nature; move elsewhere", errNotFound, name)
	}
	if !habitat.Underground {
		if err := p.leaveMine(); endsSearch(err) {
			return err
		}
	}
	// Each stretch turns right of the last, and every other one is longer, so the search spirals out.
	heading := cube.Rotation{Yaw: float32(90 * (p.searches + p.turns))}.Direction()
	stretch := float64(1 + p.searches/2)
	p.searches++
	p.Progress("searching for %s", name)
	var goal path.Goal
	if habitat.Underground {
		end := p.Body.Pos.Add(heading.Scale(16 * stretch)).Pos()
		end.Y = min(habitat.Y, end.Y-supply.SoilDepth)
		if p.Body.Pos.Y < float64(habitat.Y+2*supply.SoilDepth) {
			end.Y = habitat.Y
		}
		// The land may lie lower than the ore's usual height, and a flat world has no rock at all.
		if top, found := highestGround(p.Senses, end); found {
			end.Y = min(end.Y, top.Y-supply.SoilDepth)
		}
		if end.Y <= p.World.MinY() {
			return fmt.Errorf("%w rock to mine for %s; move elsewhere", errNotFound, name)
		}
		goal = path.Near{Pos: end, Range: 2}
	} else {
		end := p.Body.Pos.Add(heading.Scale(64 * stretch)).Pos()
		goal = path.Column{X: end.X, Z: end.Z, Range: 12}
	}
	var lookAround backgroundSearch
	defer lookAround.cancel()
	health, interruptions, attacked := p.Health, p.Interruptions(), false
	err := p.tunnelTo(goal, func() bool {
		attacked = attacked || habitat.Underground && p.Interruptions() > interruptions && p.Health < health
		health, interruptions = p.Health, p.Interruptions()
		return attacked || lookAround.hasFound(p, inView)
	})
	if attacked { // Any rock is as good as that behind a cave's monsters, so the next stretch turns back.
		p.turns++
	}
	if endsSearch(err) {
		return err
	}
	return nil // the next stretch leads elsewhere
}

// endsSearch reports whether a walk failed for a cause that another direction would not mend.
func endsSearch(err error) bool {
	return action.Fatal(err) || errors.Is(err, errToolWorn) || errors.Is(err, action.ErrForbidden)
}

// leaveMine goes back up into the open, since a search for what grows there would otherwise follow the caves.
func (p *trip) leaveMine() error {
	out := func() bool { return p.Body.Pos.Y > p.home.Y-supply.SoilDepth || inTheOpen(p.Senses, p.Eye().Pos()) }
	if out() {
		return nil
	}
	p.Progress("going back to the surface")
	return p.tunnelTo(path.Within{Point: p.home, Distance: homeRange}, out)
}

// backgroundSearch looks around now and then while the bot walks.
type backgroundSearch struct {
	search *action.Computation
	found  bool
	next   int64
}

func (l *backgroundSearch) cancel() {
	if l.search != nil {
		l.search.Cancel()
	}
}

func (l *backgroundSearch) hasFound(p *trip, inView func(context.Context, finder) bool) bool {
	if l.search != nil && (!l.search.Done() || l.found) {
		return l.search.Done()
	}
	if p.Now >= l.next {
		snapshot := p.finder()
		l.next = p.Now + 40
		l.search = p.Background(func(ctx context.Context) { l.found = inView(ctx, snapshot) })
	}
	return false
}
