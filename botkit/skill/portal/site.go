package portal

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/skill/travel"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	// The size of the smallest frame, with its corners.
	width, height = 4, 5
	// workroom is the blocks in front of the frame that the bot works from.
	workroom = 2
	// siteRadius and siteRise bound the search for a site, across and in height.
	siteRadius, siteRise = 20, 4
	// washReach is how far water runs on level ground.
	washReach = 7
	// exitReach is how far from the matching position the game may build the other side, frame included.
	exitReach = 16 + width
)

// frame is where a portal stands.
type frame struct {
	// corner is its lowest north-west block, from which it runs along east or south.
	corner       cube.Pos
	along, front cube.Face
}

// framesAt returns the four ways in which a frame can stand at a corner.
func framesAt(corner cube.Pos) []frame {
	return []frame{{corner, cube.East, cube.South}, {corner, cube.East, cube.North}, {corner, cube.South, cube.East}, {corner, cube.South, cube.West}}
}

// at returns the position so far along the frame, up it, and in front of it.
func (f frame) at(along, up, out int) cube.Pos {
	return f.corner.Offset(0, up, 0).Centre().Add(f.along.Normal().Scale(float64(along))).Add(f.front.Normal().Scale(float64(out))).Pos()
}

// layer returns the blocks of the frame's size so far in front of it, from the top down.
func (f frame) layer(out int) (cells []cube.Pos) {
	for i := range width * height {
		cells = append(cells, f.at(i%width, height-1-i/width, out))
	}
	return cells
}

func (f frame) corners() []cube.Pos {
	return []cube.Pos{f.at(0, 0, 0), f.at(width-1, 0, 0), f.at(0, height-1, 0), f.at(width-1, height-1, 0)}
}

// around yields the frame's blocks, and those within margin of them.
func (f frame) around(margin int) iter.Seq[cube.Pos] {
	return f.corner.Box().Union(f.at(width-1, height-1, 0).Box()).Grow(float64(margin) - 0.1).Blocks()
}

// piece is one block of obsidian, and the place beside it where the water goes if it is cast.
type piece struct{ pos, water cube.Pos }

// pieces returns the ten that a portal needs, from the top down: one that is cast hides those above it from the ground.
func (f frame) pieces() []piece {
	pieces := []piece{{f.at(1, 4, 0), f.at(0, 4, 0)}, {f.at(2, 4, 0), f.at(3, 4, 0)}}
	for up := 3; up > 0; up-- {
		pieces = append(pieces, piece{f.at(0, up, 0), f.at(1, up, 0)}, piece{f.at(3, up, 0), f.at(2, up, 0)})
	}
	return append(pieces, piece{f.at(1, 0, 0), f.at(1, 1, 0)}, piece{f.at(2, 0, 0), f.at(2, 1, 0)})
}

// missing returns the pieces that are not obsidian yet.
func (f frame) missing(s action.Senses) []piece {
	return slices.DeleteFunc(f.pieces(), func(p piece) bool { return s.KindAt(p.pos) == s.Data.PortalFrame().Places })
}

func (f frame) lit(s action.Senses) bool { return s.KindAt(f.at(1, 1, 0)).Is(gamedata.NetherPortal) }

// mustCast returns how many of the missing pieces the bot has no obsidian for.
func (f frame) mustCast(s action.Senses) int {
	return max(len(f.missing(s))-carried(s, s.Data.PortalFrame()), 0)
}

func isFree(s action.Senses, pos cube.Pos) bool {
	flags := s.FlagsAt(pos)
	return s.World.Loaded(pos) && flags.Has(gamedata.IsAir|gamedata.Replaceable) && !flags.Has(gamedata.Water|gamedata.Lava|gamedata.Hurts)
}

// checkRoom returns what keeps the frame from standing there. What is right already does not.
func (f frame) checkRoom(s action.Senses) error {
	missing, outs := f.missing(s), workroom
	if len(missing) == 0 {
		outs = 0
	}
	for out := 0; out <= outs; out++ {
		for _, pos := range f.layer(out) {
			isPiece := func(p piece) bool { return p.pos == pos }
			stands := slices.ContainsFunc(f.pieces(), isPiece) && !slices.ContainsFunc(missing, isPiece)
			spare := slices.Contains(f.corners(), pos) && (pos.Y == f.corner.Y || f.mustCast(s) == 0 || !slices.ContainsFunc(missing, func(p piece) bool { return p.water == pos }))
			switch {
			case stands || spare || isFree(s, pos):
			case slices.Contains(f.corners(), pos):
				return blocked(s, pos, "is where water must go to cast the block beside it; dig it away, or bring the obsidian that the frame lacks")
			default:
				return blocked(s, pos, "is in the way")
			}
		}
		for along := 1; along < width-1 && len(missing) > 0; along++ {
			if ground := f.at(along, -1, out); !s.FlagsAt(ground).Has(gamedata.Solid) || s.FlagsAt(ground).Has(gamedata.Hurts|gamedata.Leaves) {
				return blocked(s, ground, "is no ground to build on")
			}
		}
	}
	return nil
}

func blocked(s action.Senses, pos cube.Pos, how string) error {
	if !s.Knows(pos) {
		return fmt.Errorf("%v is %w", pos, action.ErrUnseen)
	}
	return fmt.Errorf("the %s at %v %s", s.KindAt(pos).Name, pos, how)
}

// checkAllowed holds the site, and the place where the game would build the other side, to the protected areas.
func (f frame) checkAllowed(s action.Senses) error {
	for pos := range f.around(1) {
		if err := cmp.Or(action.MayAlter(s, action.Placing, pos), action.MaySpill(s, "water or fire", pos)); err != nil {
			return err
		}
	}
	dimension, exit := travel.OtherSide(s.Dimension, f.at(1, 1, 0).Centre())
	_, farExit := travel.OtherSide(s.Dimension, f.at(2, 1, 0).Centre())
	for _, area := range s.ProtectedAreas {
		box := area.From.Box().Union(area.To.Box())
		nearest := box.Grow(-0.5).Nearest(exit)
		if gap := nearest.Sub(exit); area.Contains(dimension, nearest.Pos()) && max(gap.X, -gap.X, gap.Z, -gap.Z) <= exitReach+farExit.Distance(exit) {
			return fmt.Errorf("%w: the game could build the portal's other side in the protected area %v of %s", action.ErrForbidden, area, dimension)
		}
	}
	return nil
}

// checkWatertight returns what stands in the way of a casting, or what its water could harm or run into.
func (f frame) checkWatertight(s action.Senses) error {
	for _, pos := range f.layer(-1) {
		// Leaves would soak the water up, and a click on a chest or a table would open it.
		if flags := s.FlagsAt(pos); !isFree(s, pos) && (!flags.Has(gamedata.Solid) || flags.Has(gamedata.Leaves|gamedata.Interactive)) {
			return blocked(s, pos, "is where the wall to pour against must stand")
		}
	}
	for pos := range f.around(2) {
		if s.FlagsAt(pos).Has(gamedata.Water|gamedata.Lava) && pos.Y >= f.corner.Y-1 {
			return blocked(s, pos, "is too near to cast beside")
		}
	}
	nature := action.NatureOf(s).Caching()
	for pos := range f.around(washReach) {
		flags, origin := s.FlagsAt(pos), s.KindAt(pos).Origin
		if pos.Y >= f.corner.Y+height || pos.Y < f.corner.Y-2 || flags.Has(gamedata.Solid|gamedata.IsAir|gamedata.Liquid) {
			continue
		}
		// A plant by a building is someone's, unless it is a weed.
		if origin <= gamedata.Makeshift || origin == gamedata.Plant && !flags.Has(gamedata.Replaceable) && nature.InYard(pos) {
			return blocked(s, pos, "could be washed away or flooded")
		}
	}
	return nil
}

func (f frame) check(s action.Senses) error {
	if err := f.checkRoom(s); err != nil {
		return err
	}
	if err := f.checkAllowed(s); err != nil || f.mustCast(s) == 0 {
		return err
	}
	return f.checkWatertight(s)
}

// siteAt chooses how a frame stands at a corner. One that was begun is gone on with.
func siteAt(s action.Senses, corner cube.Pos) (frame, error) {
	frames := framesAt(corner)
	sorting.Stable(frames, func(f, g frame) int { return len(f.missing(s)) - len(g.missing(s)) })
	var first error
	for _, f := range frames {
		if f.lit(s) {
			return f, nil
		} else if len(f.missing(s)) > len(frames[0].missing(s)) {
			break
		}
		err := f.check(s)
		if err == nil {
			return f, nil
		}
		first = cmp.Or(first, err)
	}
	return frame{}, fmt.Errorf("no portal can be made at %v: %w", corner, first)
}

// findSite returns the nearest open ground that is clear of buildings. s must be frozen.
func findSite(s action.Senses) (frame, error) {
	feet, nature, guarded := s.Body.Pos.Pos(), action.NatureOf(s), action.GuardedLand(s)
	var corners []cube.Pos
	for pos := range (cube.Box{Min: feet.Offset(-siteRadius, -siteRise, -siteRadius).Centre(), Max: feet.Offset(siteRadius, siteRise, siteRadius).Centre()}).Blocks() {
		if ground := pos.Side(cube.Down); isFree(s, pos) && s.FlagsAt(ground).Has(gamedata.Solid) && s.Knows(ground) {
			corners = append(corners, pos)
		}
	}
	slices.SortStableFunc(corners, func(p, q cube.Pos) int {
		return cmp.Compare(p.Floor().Distance(s.Body.Pos), q.Floor().Distance(s.Body.Pos))
	})
	var forbidden error
	for _, corner := range corners {
		for _, f := range framesAt(corner) {
			if f.checkRoom(s) != nil || slices.ContainsFunc(f.corners(), func(pos cube.Pos) bool { return nature.NearBuilding(pos) || guarded.Covers(pos) }) {
				continue
			}
			if err := f.check(s); err == nil {
				return f, nil
			} else if errors.Is(err, action.ErrForbidden) {
				forbidden = cmp.Or(forbidden, err)
			}
		}
	}
	err := fmt.Errorf("within %d blocks there is no level ground of %d by %d with %d free blocks above it, clear of buildings, fluids and protected land; move on, or level some",
		siteRadius, width, workroom+1, height)
	if forbidden != nil {
		err = fmt.Errorf("%w (%w)", err, forbidden)
	}
	return frame{}, err
}
