// Package mine digs lit tunnels, stairs, branch mines and areas that can be walked back.
package mine

import (
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// branchSpacing leaves two blocks between branches, so that each shows in a wall.
const branchSpacing = 3

// Passage is a way, one block wide, that begins beside the bot.
type Passage struct {
	// Direction is one of cube.Sides.
	Direction cube.Face
	Length    int
	// Rise is the change in height with each step: 0 for a tunnel, and -1 or 1 for stairs.
	Rise int
	// Branches is the length of the tunnels that leave it on both sides, or 0.
	Branches int
}

// miner is one call. It belongs to the action that runs it.
type miner struct {
	*action.Actor
	done Mined
	// carried is what the bot had at the start. None of that is thrown away.
	carried map[string]int
	placed  placedBlocks
	// trail is the way back, and ores holds the ores that have shown and wait to be dug.
	trail []step
	ores  []cube.Pos
	// drops are those of dug ores, and leftOres are in the result already.
	drops    []int32
	leftOres map[cube.Pos]bool
	// views holds the world as it was before each of the last few steps.
	views []*world.View
	// area is set while one is cleared.
	area *area
	// failures counts the blocks of the area that could not be dug, since the last that could.
	failures int
}

// blockedError ends one passage. Another may well get through.
type blockedError struct{ error }

func (e blockedError) Unwrap() error { return e.error }

func blocked(format string, values ...any) error { return blockedError{fmt.Errorf(format, values...)} }

func isBlocked(err error) bool {
	_, is := errors.AsType[blockedError](err)
	return is && !action.Fatal(err)
}

func newMiner(a *action.Actor) (*miner, error) {
	if err := errors.Join(a.May(action.Moving), a.May(action.Digging)); err != nil {
		return nil, err
	}
	if err := action.GetUp(a); err != nil {
		return nil, err
	}
	a.SetFlying(false)
	if err := a.AwaitLanding(); err != nil {
		return nil, err
	}
	m := &miner{Actor: a, carried: a.Inventory.Counts(), placed: placedIn(a), leftOres: map[cube.Pos]bool{}}
	m.done = Mined{From: m.feet(), Ores: map[string]int{}}
	return m, nil
}

// Dig makes a passage, and leaves the bot at its end. After a failure the result says how far it got.
func Dig(a *action.Actor, p Passage) (Mined, error) {
	m, err := newMiner(a)
	if err != nil {
		return Mined{}, err
	}
	at := m.done.From
	for err == nil && m.done.Length < p.Length {
		a.Progress("mining %v: %d of %d blocks", p.Direction, m.done.Length, p.Length)
		next := at.Side(p.Direction).Offset(0, p.Rise, 0)
		if err = m.advance(passageStep(at, next)); errors.Is(err, errNoHold) && p.Rise < 0 {
			// Nothing can be built downwards into a cave, so the stairs cross it on the level.
			next = at.Side(p.Direction)
			if err = m.advance(passageStep(at, next)); err == nil {
				m.done.Level++
			}
		}
		if err != nil {
			break
		}
		at = next
		if m.done.Length++; p.Branches > 0 && m.done.Length%branchSpacing == 0 {
			if err = m.branch(at, p.Direction.Clockwise(), p.Branches); err == nil {
				err = m.branch(at, p.Direction.Clockwise().Opposite(), p.Branches)
			}
		}
	}
	if err != nil {
		err = fmt.Errorf("stopped after %d of %d blocks: %w", m.done.Length, p.Length, err)
	}
	return m.finish(err)
}

// branch digs a side tunnel as far as it can, and comes back.
func (m *miner) branch(start cube.Pos, direction cube.Face, length int) error {
	corridor := len(m.trail)
	for at := start; len(m.trail) < corridor+length; at = at.Side(direction) {
		if err := m.advance(passageStep(at, at.Side(direction))); isBlocked(err) {
			m.done.note(fmt.Sprintf("the branch %v from %v ends early: %v", direction, start, err))
			break
		} else if err != nil {
			return err
		}
	}
	if len(m.trail) > corridor {
		m.done.Branches++
	}
	m.trail = m.trail[:corridor]
	return m.goTo(start)
}

// finish completes the result, and words it into a failure too, which is all that a caller then sees.
func (m *miner) finish(err error) (Mined, error) {
	if !action.Fatal(err) {
		// The last drop cannot be taken at once.
		if waited := m.Idle(action.PickUpDelay); err == nil {
			err = waited
		}
	}
	m.done.To = m.feet()
	for _, pos := range m.ores {
		m.leaveOre(pos, "the work ended first")
	}
	if err != nil {
		err = fmt.Errorf("%v\nIt %w", m.done, err)
	}
	return m.done, err
}

// feet returns the block in which the bot stands. On a path or a slab that is the one above it.
func (m *miner) feet() cube.Pos { return m.Body.Pos.Add(cube.Vec{Y: 0.5}).Pos() }

// goTo walks to a place. It digs and bridges only if no plain walk leads there, as after going down for an ore.
func (m *miner) goTo(pos cube.Pos) error {
	const walkBudget = 20_000
	goal := path.Where{Goal: path.Within{Point: pos.Floor(), Distance: 1}, Holds: func(feet cube.Vec) bool {
		// The whole body has to be in the column, or it is in the way of a floor or a plug.
		return feet.Flat().Distance(pos.Floor().Flat()) < 0.45 && feet.Add(cube.Vec{Y: 0.5}).Pos() == pos
	}}
	err := action.WalkNoSync(m.Actor, goal, action.WalkOptions{Budget: walkBudget})
	if err != nil && !action.Fatal(err) {
		options := action.TunnelOptions()
		options.OnPlace = m.notePlaced
		if m.area != nil {
			options.Spare = m.area.spared(m.feet())
		}
		err = action.WalkNoSync(m.Actor, goal, options)
	}
	if err != nil {
		return blocked("cannot get to %v: %w", pos, err)
	}
	return nil
}
