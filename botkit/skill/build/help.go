package build

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/supply"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// Equal shares take unequal times, so a bot that has finished a stage offers help, and one that has not passes on work.

// stage is how far a member is with its share of a round.
type stage uint8

const (
	resting stage = iota
	digStage
	placeStage
)

// offer is a member's wish for more work.
type offer struct {
	feet cube.Vec
	// stock is what it has to build with, or nil if it has everything.
	stock map[string]int
	// refusedBy holds the members that have nothing for it.
	refusedBy map[*Member]bool
	// work is what it has been given.
	work []cube.Pos
}

// begin says which stage the member is at, and that it has work.
func (m *Member) begin(s stage) {
	m.team.mu.Lock()
	defer m.team.mu.Unlock()
	m.stage, m.offer = s, nil
}

// offerHelp returns work once a mate has passed some on. It reports false while one still might.
func (m *Member) offerHelp(o *offer) (work []cube.Pos, settled bool) {
	m.team.mu.Lock()
	defer m.team.mu.Unlock()
	m.offer = o
	mayGive := func(mate *Member) bool {
		return !mate.gone && mate.stage == m.stage && mate.offer == nil && !o.refusedBy[mate]
	}
	if len(o.work) == 0 && slices.ContainsFunc(m.team.members, mayGive) {
		return nil, false
	}
	if m.offer = nil; len(o.work) == 0 {
		m.stage = resting
	}
	return o.work, true
}

// answerOffers lets choose pick the work for each mate that has offered help with the member's stage.
func (m *Member) answerOffers(choose func(*offer) []cube.Pos) {
	m.team.mu.Lock()
	defer m.team.mu.Unlock()
	for _, mate := range m.team.members {
		if o := mate.offer; o != nil && !mate.gone && mate.stage == m.stage && len(o.work) == 0 && !o.refusedBy[m] {
			o.work = choose(o)
			o.refusedBy[m] = true
		}
	}
}

// workAndHelp does a stage of the bot's share, and then what others pass on of theirs.
func (b *builder) workAndHelp(s stage, places []cube.Pos, do func([]cube.Pos) error) error {
	if !b.shared {
		return do(places)
	}
	defer b.member.begin(resting)
	for b.member.begin(s); ; {
		if err := do(places); err != nil || b.givingUp() {
			return err
		}
		o := &offer{feet: b.Body.Pos, refusedBy: map[*Member]bool{}}
		if s == placeStage && b.GameMode != client.Creative {
			o.stock = without(b.Inventory.Counts(), byName(b.needs))
		}
		for settled := false; !settled; {
			if places, settled = b.member.offerHelp(o); !settled {
				if err := b.Idle(1); err != nil {
					return err
				}
			}
		}
		if len(places) == 0 {
			return nil
		}
		if s == placeStage {
			for item, count := range b.needsOf(places) {
				b.needs[item] += count
			}
		}
	}
}

func (b *builder) needsOf(places []cube.Pos) map[*gamedata.Item]int {
	needs := map[*gamedata.Item]int{}
	for _, pos := range places {
		addNeeds(needs, b.Senses, pos, b.at(pos))
	}
	return needs
}

// passOnWork gives part of the queue to each mate that offers help.
func (b *builder) passOnWork(queue workQueue, s stage) {
	b.member.answerOffers(func(o *offer) []cube.Pos {
		given := b.workFor(o, queue)
		if len(given) < leastShare {
			return nil
		}
		for rank, group := range queue {
			if queue[rank] = slices.DeleteFunc(group, func(pos cube.Pos) bool { return given[pos] }); len(queue[rank]) == 0 {
				delete(queue, rank)
			}
		}
		places := sorting.Sorted(maps.Keys(given), supply.LowestFirst)
		if b.batch = nil; s == placeStage {
			for item, count := range b.needsOf(places) {
				b.needs[item] -= count
			}
		}
		return places
	})
}

// workFor picks up to half of the queue for a mate: whole columns, the nearest to it, for which it has the materials.
func (b *builder) workFor(o *offer, queue workQueue) map[cube.Pos]bool {
	columns, left := map[column][]cube.Pos{}, 0
	for _, group := range queue {
		for _, pos := range group {
			if left++; b.plan.At(pos) != nil { // A hole outside the plan is known only to the bot that dug it.
				columns[columnOf(pos)] = append(columns[columnOf(pos)], pos)
			}
		}
	}
	lead := func(c column) float64 {
		return c.middle().Distance(o.feet.Flat()) - c.middle().Distance(b.Body.Pos.Flat())
	}
	given, stock := map[cube.Pos]bool{}, o.stock
	for _, c := range sorting.Sorted(maps.Keys(columns), func(p, q column) int { return cmp.Or(cmp.Compare(lead(p), lead(q)), p.x-q.x, p.z-q.z) }) {
		if len(given)+len(columns[c]) > left/2 {
			continue
		}
		if o.stock != nil {
			needs := byName(b.needsOf(columns[c]))
			if len(without(needs, stock)) > 0 {
				continue
			}
			stock = without(stock, needs)
		}
		for _, pos := range columns[c] {
			given[pos] = true
		}
	}
	return given
}
