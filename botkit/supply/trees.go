package supply

import (
	"cmp"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

const (
	// widestTree is how far apart two logs of one tree may be, to the side. A cherry's boughs span about 10.
	widestTree = 12
	// mostLogs bounds the search through logs that touch each other. A giant jungle tree has about 130.
	mostLogs = 1500
	// crownLeaves is how many leaves lie around a log that carries a crown.
	crownLeaves = 3
)

// Tree is the logs of one tree, lowest first.
type Tree []cube.Pos

// TreeAt returns the tree of which the log at pos is a part, or nil if it is none's. A log
// is part of a tree if logs lead from it, level or upward, to leaves that grew there. No
// log of its trunk or boughs may be near a building, or stand in a row of three as a wall's do.
func (w Nature) TreeAt(pos cube.Pos) Tree {
	if w.at(pos) != gamedata.Trunk {
		return nil
	}
	cluster := w.logsJoinedTo(pos)
	if len(cluster) > mostLogs {
		return nil
	}
	joined := w.ofOneTrunk(cluster, pos)
	var tree Tree
	taken := map[cube.Pos]bool{}
	for log := range joined {
		if w.NearBuilding(log) || w.footInRow(log) {
			return nil
		}
		if w.touches(log, gamedata.Foliage) >= crownLeaves {
			tree, taken[log] = append(tree, log), true
		}
	}
	for i := 0; i < len(tree); i++ {
		for j := range 18 { // level and below
			if log := around(tree[i], j); joined[log] && !taken[log] {
				tree, taken[log] = append(tree, log), true
			}
		}
	}
	if !taken[pos] {
		return nil
	}
	slices.SortFunc(tree, LowestFirst)
	return tree
}

// logsJoinedTo returns the logs of one kind that touch each other, up to a few more than mostLogs.
func (w Nature) logsJoinedTo(pos cube.Pos) []cube.Pos {
	kind, logs, seen := w.data.Block(w.view.Block(pos)), []cube.Pos{pos}, map[cube.Pos]bool{pos: true}
	for i := 0; i < len(logs) && len(logs) <= mostLogs; i++ {
		for j := range 27 {
			next := around(logs[i], j)
			near := max(next.X-pos.X, pos.X-next.X, next.Z-pos.Z, pos.Z-next.Z) <= widestTree
			if state := w.view.Block(next); state >= kind.First && state <= kind.Last && near && !seen[next] {
				logs, seen[next] = append(logs, next), true
			}
		}
	}
	slices.SortFunc(logs, LowestFirst)
	return logs
}

// ofOneTrunk parts the trees that touch in a dense wood. Each log goes to the trunk that is the fewest
// logs away, and those that go with pos are returned. Feet that touch each other are one trunk.
func (w Nature) ofOneTrunk(cluster []cube.Pos, pos cube.Pos) map[cube.Pos]bool {
	const unclaimed = -1
	trunk := make(map[cube.Pos]int, len(cluster))
	for _, log := range cluster {
		trunk[log] = unclaimed
	}
	// spread hands each log's trunk on to the unclaimed logs around it that pass, and returns all that then have one.
	spread := func(queue []cube.Pos, passes func(cube.Pos) bool) []cube.Pos {
		for i := 0; i < len(queue); i++ {
			for j := range 27 {
				if next := around(queue[i], j); trunk[next] == unclaimed && passes(next) {
					trunk[next], queue = trunk[queue[i]], append(queue, next)
				}
			}
		}
		return queue
	}
	isFoot := func(log cube.Pos) bool {
		return w.IsGround(log.Side(cube.Down)) && w.data.Property(w.view.Block(log), "axis") == "y"
	}
	var feet []cube.Pos
	for i, log := range cluster {
		if trunk[log] == unclaimed && isFoot(log) {
			trunk[log] = i + 1
			feet = append(feet, spread([]cube.Pos{log}, isFoot)...)
		}
	}
	spread(feet, func(cube.Pos) bool { return true })
	own := map[cube.Pos]bool{}
	for _, log := range cluster {
		if trunk[log] == trunk[pos] {
			own[log] = true
		}
	}
	return own
}

// LowestFirst orders blocks by height, and then by place.
func LowestFirst(a, b cube.Pos) int { return cmp.Or(a.Y-b.Y, a.X-b.X, a.Z-b.Z) }

// footInRow reports whether three logs stand side by side on the ground, with this one in the middle.
func (w Nature) footInRow(log cube.Pos) bool {
	isFoot := func(pos cube.Pos) bool { return w.at(pos) == gamedata.Trunk && w.IsGround(pos.Side(cube.Down)) }
	between := func(side cube.Face) bool { return isFoot(log.Side(side)) && isFoot(log.Side(side.Opposite())) }
	// A bough may lie along a hillside, but then among leaves.
	return isFoot(log) && (between(cube.East) || between(cube.South)) && w.touches(log, gamedata.Foliage) < 2*crownLeaves
}

// around returns one of the 27 blocks of the cube about pos, by layers from below.
func around(pos cube.Pos, i int) cube.Pos { return pos.Offset(i%3-1, i/9-1, i/3%3-1) }

// touches counts the blocks of an origin among the 26 around pos.
func (w Nature) touches(pos cube.Pos, wanted gamedata.Origin) (count int) {
	for i := range 27 {
		if w.at(around(pos, i)) == wanted {
			count++
		}
	}
	return count
}
