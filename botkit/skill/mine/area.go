package mine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

const (
	// MaxSide and MaxVolume bound an area.
	MaxSide, MaxVolume = 64, 32_768
	// bandHeight is how many layers the bot digs from one floor.
	bandHeight = 4
)

// area is a box that is cleared from the top, in bands of layers.
type area struct {
	low, high cube.Pos
	// nature is the land before the work.
	nature supply.Nature
	// kept holds the blocks that stay as stairs, and failed why others had to.
	kept   map[cube.Pos]bool
	failed map[cube.Pos]error
	// level is the height of the bot's feet in the present band.
	level int
}

func (r *area) contains(pos cube.Pos) bool { return r.clamp(pos) == pos }

func (r *area) clamp(pos cube.Pos) cube.Pos {
	return cube.Pos{X: min(max(pos.X, r.low.X), r.high.X), Y: min(max(pos.Y, r.low.Y), r.high.Y), Z: min(max(pos.Z, r.low.Z), r.high.Z)}
}

// wasNatural also accepts a tree, and the soil under one that goes too.
func (r *area) wasNatural(pos cube.Pos) bool {
	felled := func(pos cube.Pos) bool {
		return r.contains(pos) && !r.nature.IsGround(pos) && r.nature.TreeAt(pos) != nil
	}
	return r.nature.MayTunnel(pos) || r.nature.MayTake(pos) ||
		r.nature.IsGround(pos) && !r.nature.NearBuilding(pos) && (felled(pos.Offset(0, 1, 0)) || felled(pos.Offset(0, 2, 0)))
}

// mayTakeOre leaves the ores inside to their turn, and those in the floor that the work stands on.
func (r *area) mayTakeOre(pos cube.Pos) bool { return !r.contains(pos) && pos.Y >= r.level }

// spared returns where a walk from feet may not dig or build: at the stairs, and once the bot is at the area, outside it.
func (r *area) spared(feet cube.Pos) func(cube.Pos) bool {
	kept, arrived := maps.Clone(r.kept), r.clamp(feet).Vec().Distance(feet.Vec()) < 2
	return func(pos cube.Pos) bool { return kept[pos] || arrived && !r.contains(pos) }
}

// rim lists the columns along the walls in order, from the one nearest to pos. For a trench it runs from the nearer end.
func (r *area) rim(pos cube.Pos) (rim []cube.Pos, closed bool) {
	at, width, depth := cube.Pos{X: r.low.X, Y: pos.Y, Z: r.low.Z}, r.high.X-r.low.X, r.high.Z-r.low.Z
	for i, direction := range []cube.Face{cube.East, cube.South, cube.West, cube.North} {
		for range []int{width, depth}[i%2] {
			rim, at = append(rim, at), at.Side(direction)
		}
	}
	nearer := func(a, b cube.Pos) int { return cmp.Compare(a.Vec().Distance(pos.Vec()), b.Vec().Distance(pos.Vec())) }
	if width > 0 && depth > 0 {
		first := slices.Index(rim, slices.MinFunc(rim, nearer))
		return slices.Concat(rim[first:], rim[:first]), true
	}
	if rim = append(rim, at)[:width+depth+1]; nearer(rim[0], rim[len(rim)-1]) > 0 {
		slices.Reverse(rim)
	}
	return rim, false
}

// Clear digs out the natural blocks of a box, and lights its floor. Where that lies below the bot, it leaves stairs along the walls.
func Clear(a *action.Actor, from, to cube.Pos) (Mined, error) {
	r := &area{kept: map[cube.Pos]bool{}, failed: map[cube.Pos]error{}}
	r.low = cube.Pos{X: min(from.X, to.X), Y: min(from.Y, to.Y), Z: min(from.Z, to.Z)}
	r.high = cube.Pos{X: max(from.X, to.X), Y: max(from.Y, to.Y), Z: max(from.Z, to.Z)}
	for _, corner := range []cube.Pos{r.low, r.high} {
		if err := action.CheckLoaded(a.Senses, corner); err != nil {
			return Mined{}, err
		}
	}
	if x, y, z := r.high.X-r.low.X+1, r.high.Y-r.low.Y+1, r.high.Z-r.low.Z+1; max(x, y, z) > MaxSide || x*y*z > MaxVolume {
		return Mined{}, fmt.Errorf("the area is %d by %d by %d; it may be %d blocks a side, and %d in all", x, y, z, MaxSide, MaxVolume)
	}
	m, err := newMiner(a)
	if err != nil {
		return Mined{}, err
	}
	m.area, r.nature = r, supply.NewNature(a.World).Owning(maps.Clone(m.placed)).Caching()
	// Whether there is work in a hidden box would tell what it holds. Snow may cover its top.
	if !slices.ContainsFunc(m.cellsOf(r.low.Y, r.high.Y), func(pos cube.Pos) bool { return m.Knows(pos) || m.Knows(pos.Side(cube.Up)) }) {
		return Mined{}, fmt.Errorf("all of the area is %w; move or dig to where a part of it can be seen", action.ErrUnseen)
	}
	if err = m.clearBands(); err == nil {
		err = m.lightFloor()
	}
	if err != nil {
		err = fmt.Errorf("stopped: %w", err)
	} else {
		err = m.checkCleared()
	}
	return m.finish(err)
}

func (m *miner) cellsOf(low, high int) (cells []cube.Pos) {
	for y := low; y <= min(high, m.area.high.Y); y++ {
		for x := m.area.low.X; x <= m.area.high.X; x++ {
			for z := m.area.low.Z; z <= m.area.high.Z; z++ {
				cells = append(cells, cube.Pos{X: x, Y: y, Z: z})
			}
		}
	}
	return cells
}

// clearBands first clears what lies above the level at which the bot enters, and then works its way down.
func (m *miner) clearBands() error {
	r, entry := m.area, m.area.clamp(m.feet())
	if m.feet().Y > r.high.Y {
		if entry.Y++; m.isShut(entry) && m.feet().Y > entry.Y+1 { // A buried area is entered from its side or top.
			entry.Y = max(r.high.Y-1, r.low.Y)
		}
	}
	rim, closed := r.rim(entry)
	// On a slope the stairs begin where the ground is.
	for ; entry.Y > r.low.Y && !m.isShut(rim[0]) && !m.isShut(rim[0].Side(cube.Down)); entry.Y-- {
		rim[0].Y--
	}
	if depth := entry.Y - r.low.Y; !closed && depth > len(rim) {
		return fmt.Errorf("an area one block wide and %d long has no room for stairs %d deep; make it at least 2 by 2", len(rim), depth)
	}
	for level := entry.Y + (r.high.Y-entry.Y)/bandHeight*bandHeight; level >= entry.Y; level -= bandHeight {
		if err := m.clearBand(level, level+bandHeight-1); err != nil {
			return err
		}
	}
	// The stairs begin outside if they can, so that the first of them is one step down.
	at := rim[0]
	if outside, found := m.standBeside(at, func(pos cube.Pos) bool { return !r.contains(r.clamp(at).Offset(pos.X-at.X, 0, pos.Z-at.Z)) }); found {
		at = outside
	} else if entry.Y > r.low.Y {
		if rim = append(rim[1:], at); !closed && entry.Y-r.low.Y >= len(rim) {
			return fmt.Errorf("there is no place beside %v for the stairs to begin", at)
		}
		r.kept[at.Side(cube.Down)] = true
	}
	for cleared, i := entry.Y, 0; at.Y > r.low.Y; i++ {
		next := rim[i%len(rim)]
		next.Y, r.level = at.Y-1, at.Y-1
		s := passageStep(at, next)
		for below := next.Side(cube.Down); r.contains(below); below.Y-- {
			r.kept[below] = true
		}
		for _, cell := range s.cells {
			delete(r.kept, cell)
		}
		if err := m.take(s); err != nil {
			return err
		}
		if m.trail, at = append(m.trail, s), next; cleared-at.Y == bandHeight-1 || at.Y == r.low.Y {
			if err := m.clearBand(at.Y, cleared-1); err != nil {
				return err
			}
			cleared = at.Y
		}
	}
	return nil
}

// standBeside returns the nearest place next to pos, at its height, where the bot can stand and that suits.
func (m *miner) standBeside(pos cube.Pos, suits func(cube.Pos) bool) (stand cube.Pos, found bool) {
	for _, face := range cube.Sides {
		side := pos.Side(face)
		if m.canStand(side) && suits(side) && (!found || side.Floor().Distance(m.Body.Pos) < stand.Floor().Distance(m.Body.Pos)) {
			stand, found = side, true
		}
	}
	return stand, found
}

func (m *miner) canStand(pos cube.Pos) bool {
	return !m.isShut(pos) && !m.isShut(pos.Side(cube.Up)) && m.isFloor(pos.Side(cube.Down))
}

// workIn returns the cells of a column, from level to top, that are still to be dug. Each hides the next from the bot's eyes.
func (m *miner) workIn(column cube.Pos, top int) (cells []cube.Pos) {
	for _, rise := range [bandHeight]int{1, 0, 2, 3} {
		pos := column.Offset(0, rise, 0)
		if pos.Y > top || !m.area.contains(pos) || m.area.kept[pos] || m.area.failed[pos] != nil || !m.isShut(pos) {
			continue
		}
		if err := m.mayDig(pos); err != nil {
			m.area.failed[pos] = err
		} else {
			cells = append(cells, pos)
		}
	}
	return cells
}

// clearBand digs the layers from level to top, always the nearest column that it can stand beside.
func (m *miner) clearBand(level, top int) error {
	r, columns := m.area, m.cellsOf(level, level)
	anywhere := func(cube.Pos) bool { return true }
	for r.level = level; ; {
		if columns = slices.DeleteFunc(columns, func(c cube.Pos) bool { return len(m.workIn(c, top)) == 0 }); len(columns) == 0 {
			return nil
		}
		m.Progress("clearing the area at y=%d", level)
		slices.SortStableFunc(columns, func(a, b cube.Pos) int {
			return cmp.Compare(a.Floor().Distance(m.Body.Pos), b.Floor().Distance(m.Body.Pos))
		})
		i := slices.IndexFunc(columns, func(c cube.Pos) bool { _, found := m.standBeside(c, anywhere); return found })
		column := columns[max(i, 0)]
		columns = slices.Delete(columns, max(i, 0), max(i, 0)+1)
		stand, found := m.standBeside(column, anywhere)
		var err error
		if !found {
			stand, err = m.digTowards(column)
		}
		if cells := m.workIn(column, top); err == nil {
			if err = m.open(stand, cells); err == nil {
				err = m.enter(stand, column)
			}
		}
		if err != nil && !isBlocked(err) {
			return err
		}
		for _, pos := range m.workIn(column, top) {
			if err != nil {
				r.failed[pos] = err
				if m.failures++; m.failures > maxFailures {
					return fmt.Errorf("too many blocks in a row could not be dug: %w", err)
				}
			}
		}
		if err == nil {
			m.failures = 0
		}
	}
}

// maxFailures ends the work on an area that the bot cannot get at.
const maxFailures = 64

// digTowards makes a way to beside a column that has no place to stand next to it.
func (m *miner) digTowards(column cube.Pos) (cube.Pos, error) {
	options := action.TunnelOptions()
	options.OnPlace, options.Spare = m.notePlaced, m.area.spared(m.feet())
	beside := path.Where{Goal: path.Within{Point: column.Floor(), Distance: 2}, Holds: func(feet cube.Vec) bool {
		pos := feet.Pos()
		return pos.Vec().Distance(column.Vec()) == 1 && pos.Y == column.Y
	}}
	if err := action.WalkNoSync(m.Actor, beside, options); err != nil {
		return column, blocked("cannot get beside %v: %w", column, err)
	}
	return m.feet(), nil
}

// enter steps into a cleared column, which picks up its rubble, and takes the ores that show in the walls.
func (m *miner) enter(stand, column cube.Pos) error {
	if m.canStand(column) {
		if err := m.goTo(column); err != nil {
			return err
		}
		stand = column
	}
	return m.takeOres(stand)
}

// lightFloor lights what the bot can stand on: the bottom, and the stairs.
func (m *miner) lightFloor() error {
	places := m.cellsOf(m.area.low.Y, m.area.low.Y)
	for _, s := range slices.Backward(m.trail) {
		places = append(places, s.to)
	}
	for _, pos := range places {
		if m.canStand(pos) && m.MayChange(pos) == nil && m.area.nature.MayTunnel(pos) {
			if err := m.light(pos); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkCleared counts what the caller can know to be still there, and returns an error for whatever is not stairs.
func (m *miner) checkCleared() error {
	left, why := 0, error(nil)
	for _, pos := range m.cellsOf(m.area.low.Y, m.area.high.Y) {
		switch {
		case !m.isShut(pos) || m.FlagsAt(pos).Has(gamedata.IsAir):
		case m.area.kept[pos]:
			m.done.Steps++
		case m.Knows(pos):
			if left++; why == nil {
				why = m.area.failed[pos]
			}
		}
	}
	if left == 0 && m.SightOnly && len(m.area.failed) > 0 {
		return errors.New("could not clear all of the area, and what is left is out of sight")
	} else if left == 0 {
		return nil
	}
	return fmt.Errorf("left %d blocks of the area; for one, %w", left, cmp.Or(why, blocked("they fell, flowed or were placed there during the work")))
}
