package action

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// surfaceLegs and mineLegs bound the stretches of a search for something that is not in view.
const surfaceLegs, mineLegs = 6, 16

var errSearchedOut = errors.New("a search of the surroundings found no")

// search is roam for a source's blocks.
func (p *prospect) search(source supply.Source, habitat supply.Habitat) error {
	return p.roam(source.Blocks[0].Name, habitat, func(ctx context.Context, s scout) bool { return len(s.find(ctx, source, 1)) > 0 })
}

// roam goes one stretch through a habitat, and stops when what it is after
// comes into view. After too many it returns to where the job began, and fails.
func (p *prospect) roam(name string, habitat supply.Habitat, inView func(context.Context, scout) bool) error {
	if p.legs >= mineLegs || !habitat.Underground && p.legs >= surfaceLegs {
		if err := travel(p.Actor, path.Within{Point: p.home, Distance: homeRange}, WalkOptions{}); Fatal(err) {
			return err
		}
		return fmt.Errorf("%w %s in nature; move elsewhere", errSearchedOut, name)
	}
	// Each stretch turns right of the last, and every other one is longer, so the search spirals out.
	heading := cube.Rotation{Yaw: float32(90 * p.legs)}.Direction()
	stretch := float64(1 + p.legs/2)
	p.legs++
	p.Progress("searching for %s", name)
	var goal path.Goal
	if habitat.Underground {
		end := p.Body.Pos.Add(heading.Scale(16 * stretch)).Pos()
		end.Y = min(habitat.Y, end.Y-supply.SoilDepth)
		if p.Body.Pos.Y < float64(habitat.Y+2*supply.SoilDepth) {
			end.Y = habitat.Y
		}
		goal = path.Near{Pos: end, Range: 2}
	} else {
		end := p.Body.Pos.Add(heading.Scale(64 * stretch)).Pos()
		goal = path.Column{X: end.X, Z: end.Z, Range: 12}
	}
	var lookout sighting
	defer lookout.cancel()
	err := p.tunnelTo(goal, func() bool { return lookout.spots(p, inView) })
	if Fatal(err) || errors.Is(err, errToolWorn) || errors.Is(err, ErrForbidden) {
		return err
	}
	return nil // the next stretch leads elsewhere
}

// sighting looks around now and then while the bot walks.
type sighting struct {
	search *Computation
	found  bool
	next   int64
}

func (l *sighting) cancel() {
	if l.search != nil {
		l.search.Cancel()
	}
}

func (l *sighting) spots(p *prospect, inView func(context.Context, scout) bool) bool {
	if l.search != nil && (!l.search.Done() || l.found) {
		return l.search.Done()
	}
	if p.Now >= l.next {
		scout := p.scout()
		l.next = p.Now + 40
		l.search = p.Background(func(ctx context.Context) { l.found = inView(ctx, scout) })
	}
	return false
}
