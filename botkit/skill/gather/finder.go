package gather

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// searchRadius is how far sources are looked for, and sightRadius the same for a sight-only caller.
	searchRadius = 128
	sightRadius  = 40
	// maxCompared is how many blocks or trees are compared, and maxTargets how many of them a path may choose from.
	maxCompared = 48
	maxTargets  = 4
	// maxJudged bounds the blocks that one search judges. In a town the nearest are all in walls.
	maxJudged = 12_000
	// maxPassed bounds those that it passes over as submerged, without judging them.
	maxPassed = 300_000
	// iceDepth is how far under the top of the land water still counts as open.
	iceDepth = 2
	// veinRadius is how far apart the blocks of one vein of ore lie.
	veinRadius = 3
	// logEffort is the blocks of level way that are worth going to fell one log fewer.
	logEffort = 5
)

// objection is why a block is left where it is. It completes "3 are".
type objection string

const (
	none        objection = ""
	triedBefore objection = "out of reach or part of the way back"
	inArea      objection = "in or beside a protected area"
	onGuarded   objection = "on land that the server protects"
	besideLava  objection = "beside lava"
	built       objection = "in or near what looks built"
	unripe      objection = "not ready to drop anything"
)

// finder searches the world as a trip saw it at one moment. One goroutine at a time may use it.
type finder struct {
	action.Senses
	nature  supply.Nature
	guarded action.Guarded
	skipped map[cube.Pos]bool
	footing map[cube.Pos]bool
	hunted  map[int32]bool
	// blocksWanted is how many the job is after, if it says.
	blocksWanted int
	// passedOver counts the blocks that find has left out.
	passedOver map[objection]int
	// onSurface says that the bot is in the open, and waterLevels holds the height of open water by x and z.
	onSurface   bool
	waterLevels map[cube.Pos]int
}

// liveFinder returns a finder for use before the next tick.
func (p *trip) liveFinder() finder {
	return finder{
		Senses: p.Senses, nature: action.NatureOf(p.Senses).Caching(), guarded: action.GuardedLand(p.Senses),
		skipped: p.skipped, footing: p.past.footing, hunted: p.hunted, passedOver: map[objection]int{},
		onSurface: inTheOpen(p.Senses, p.Eye().Pos()), waterLevels: map[cube.Pos]int{},
	}
}

// finder returns one for another goroutine.
func (p *trip) finder() finder {
	s := p.liveFinder()
	s.Senses, s.skipped, s.footing, s.hunted = p.Frozen(), maps.Clone(s.skipped), maps.Clone(s.footing), maps.Clone(s.hunted)
	return s
}

// objectionToDigging leaves aside whether the block is nature's.
func (s finder) objectionToDigging(pos cube.Pos) objection {
	switch {
	case s.guarded.Covers(pos):
		return onGuarded
	case s.skipped[pos] || s.footing[pos] && s.KindAt(pos).Origin != gamedata.Ore: // Ore is worth a new way back.
		return triedBefore
	case s.MayChange(pos) != nil || action.MayDisturbNeighbours(s.Senses, pos) != nil:
		return inArea
	case borders(s.Senses, pos, gamedata.Lava):
		return besideLava
	}
	return none
}

func (s finder) objectionTo(pos cube.Pos) objection {
	switch why := s.objectionToDigging(pos); {
	case why != none:
		return why
	case !s.nature.MayTake(pos):
		return built
	case len(s.Data.Drops(s.World.Block(pos))) == 0 && s.Data.Sheared(s.World.Block(pos)) == nil:
		return unripe
	}
	return none
}

// objectionToTree judges a tree as a whole, since it is felled whole.
func (s finder) objectionToTree(tree supply.Tree) objection {
	if tree == nil {
		return built
	}
	for _, log := range tree {
		if why := s.objectionToDigging(log); why != none {
			return why
		}
	}
	return none
}

// borders reports whether something with the traits lies above or beside pos.
func borders(s action.Senses, pos cube.Pos, traits gamedata.Flags) bool {
	return slices.ContainsFunc(cube.Faces[1:], func(face cube.Face) bool { return s.FlagsAt(pos.Side(face)).Has(traits) })
}

// effort ranks a block by how hard it is to get, in about the blocks of level way.
func (s finder) effort(pos cube.Pos) float64 {
	way := pos.Floor().Sub(s.Body.Pos)
	effort := way.Flat().Len() + 4*max(-way.Y, way.Y-3, 0)
	if !borders(s.Senses, pos, gamedata.Passable) {
		effort += 12 + 2*way.Flat().Len()
	}
	if s.isSubmerged(pos) {
		effort += 4 * searchRadius // Nearly any dry block is handier.
	}
	return effort
}

// isSubmerged reports whether a block touches water or, for a bot on the surface, lies under a lake or the sea, where no tunnel can begin.
func (s finder) isSubmerged(pos cube.Pos) bool {
	column := cube.Pos{X: pos.X, Z: pos.Z}
	level, known := s.waterLevels[column]
	if !known {
		level = s.World.MinY()
		top, found := s.World.Highest(pos.X, pos.Z, func(state gamedata.State) bool { return s.Data.Flags(state).Has(gamedata.Water) })
		if ground, _ := highestGround(s.Senses, pos); s.onSurface && found && top.Y >= ground.Y-iceDepth {
			level = top.Y
		}
		s.waterLevels[column] = level
	}
	return pos.Y < level || borders(s.Senses, pos, gamedata.Water)
}

// candidates yields the blocks of a source that the caller may know of, nearest first.
func (s finder) candidates(ctx context.Context, source supply.Source) iter.Seq[cube.Pos] {
	return func(yield func(cube.Pos) bool) {
		if s.SightOnly {
			for _, block := range s.FindBlocks(ctx, source.Blocks, sightRadius, maxJudged) {
				if !yield(block.Pos) {
					return
				}
			}
			return
		}
		// On protected land the nearest that may be had are those nearest to its edge.
		origin := s.Body.Pos.Add(s.guarded.Outside(0).Gap(s.Body.Pos)).Pos()
		wanted := func(state gamedata.State) bool { return slices.Contains(source.Blocks, s.Data.Block(state)) }
		for pos := range s.World.Nearest(origin, searchRadius, wanted) {
			if ctx.Err() != nil || !yield(pos) {
				return
			}
		}
	}
}

// find returns the handiest blocks of a source that may be taken, the best first. Of a tree it returns the lowest log.
func (s finder) find(ctx context.Context, source supply.Source, count int) (found []cube.Pos) {
	efforts, inTree, judged, dry, passed := map[cube.Pos]float64{}, map[cube.Pos]bool{}, 0, 0, 0
	for pos := range s.candidates(ctx, source) {
		if inTree[pos] {
			continue
		}
		if len(found)-dry >= maxCompared && s.isSubmerged(pos) {
			if passed++; passed > maxPassed {
				break
			}
			continue
		}
		var why objection
		extra := 0.0
		if source.IsWood() {
			tree := s.nature.TreeAt(pos)
			for _, log := range tree {
				inTree[log] = true
			}
			if why = s.objectionToTree(tree); why == none {
				pos, extra = tree[0], logEffort*float64(len(tree))
			}
		} else {
			why = s.objectionTo(pos)
		}
		if why != none {
			s.passedOver[why]++
		} else if found, efforts[pos] = append(found, pos), s.effort(pos)+extra; !s.isSubmerged(pos) {
			dry++
		}
		if judged++; dry >= maxCompared || judged >= maxJudged || judged >= 16*maxCompared && dry >= maxTargets {
			break
		}
	}
	if s.blocksWanted > 1 && source.Blocks[0].Origin == gamedata.Ore { // One tunnel serves a whole vein.
		for _, pos := range found {
			vein := 0
			for _, other := range found {
				if other.Vec().Distance(pos.Vec()) <= veinRadius {
					vein++
				}
			}
			efforts[pos] /= float64(min(vein, s.blocksWanted))
		}
	}
	slices.SortStableFunc(found, func(a, b cube.Pos) int { return cmp.Compare(efforts[a], efforts[b]) })
	if source.IsWood() { // A path goes to the nearest target, so a much bigger tree must not be one.
		found = slices.DeleteFunc(slices.Clone(found), func(pos cube.Pos) bool { return efforts[pos] > efforts[found[0]]+4*logEffort })
	}
	return found[:min(count, len(found))]
}

// noneNear words a search that found nothing.
func (s finder) noneNear(source supply.Source) error {
	names := make([]string, min(len(source.Blocks), 3))
	for i := range names {
		names[i] = source.Blocks[i].Name
	}
	if len(s.passedOver) == 0 {
		return fmt.Errorf("%s: %w", strings.Join(names, ", "), errNoneNear)
	}
	var reasons []string
	for _, why := range slices.Sorted(maps.Keys(s.passedOver)) {
		reasons = append(reasons, fmt.Sprintf("%d %s", s.passedOver[why], why))
	}
	return fmt.Errorf("%s: %w that the bot may take (it left %s)", strings.Join(names, ", "), errNoneNear, strings.Join(reasons, ", "))
}

// isUnderfoot reports whether a block lies under the bot's body, at any depth.
func isUnderfoot(s action.Senses, pos cube.Pos) bool {
	depth := s.Body.Pos.Add(cube.Vec{Y: 0.2}).Pos().Y - pos.Y
	return depth > 0 && pos.Offset(0, depth, 0).Box().Overlaps(s.Body.Box())
}

func (s finder) mayDigNow(pos cube.Pos) bool {
	if isUnderfoot(s.Senses, pos) || pos.Box().Distance(s.Eye()) > s.BlockReach() {
		return false
	}
	return action.CanClick(s.Senses, pos) && s.objectionTo(pos) == none && s.Knows(pos) && action.DigHazard(s.Senses, pos) == nil
}
