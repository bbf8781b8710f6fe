package build

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Team lets several bots work on one plan. Each calls Build with the same plan and options, but with a Member of
// its own. They meet between the stages of the work and decide alike from what all have said. Any goroutine may use it.
type Team struct {
	mu      sync.Mutex
	members []*Member
	// meetings holds those that some member has yet to leave, by number.
	meetings map[int]*meeting
}

// Member is one bot's place in a team.
type Member struct {
	team *Team
	name string
	// The team's lock guards the rest. met counts the meetings that the member has left.
	met  int
	gone bool
	done Share
	// scaffolds is replaced, never changed.
	scaffolds scaffoldSet
	// stage is what it is doing of its share, and offer is set while it waits for more of that.
	stage stage
	offer *offer
}

// standing is what a member tells the others at a meeting. It does not change afterwards.
type standing struct {
	member    *Member
	dimension string
	feet      cube.Vec
	creative  bool
	stock     map[string]int
	// wants is what it would like to have in all, for its share of the work.
	wants map[string]int
	// work is how the world differs from the plan as this member sees it. It is nil at the meetings between.
	work       *worklist
	scaffolds  []cube.Pos
	failures   map[cube.Pos]error
	opened     int
	putOffWays bool
}

// crew is the members at one meeting, the leader first.
type crew []standing

type meeting struct {
	said map[*Member]standing
	// crew is set once all are there.
	crew crew
}

// NewTeam returns a team of the bots of those names. The first leads, and its Build reports for all.
func NewTeam(names ...string) *Team {
	t := &Team{meetings: map[int]*meeting{}}
	for _, name := range names {
		t.members = append(t.members, &Member{team: t, name: name, done: Share{Bot: name}})
	}
	return t
}

// Member returns the place of the bot at that index of NewTeam's names.
func (t *Team) Member(index int) *Member { return t.members[index] }

// Leave keeps the others from waiting for this member. Build calls it; so must whoever cannot start Build.
func (m *Member) Leave() {
	m.team.mu.Lock()
	defer m.team.mu.Unlock()
	m.gone = true
}

func (m *Member) leads() bool { return m == m.team.members[0] }

// attend says what the member has to say, and returns the crew once all who remain have done so.
func (m *Member) attend(said standing) (crew, bool) {
	t := m.team
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.meetings[m.met] == nil {
		t.meetings[m.met] = &meeting{said: map[*Member]standing{}}
		delete(t.meetings, m.met-2)
	}
	now := t.meetings[m.met]
	if now.crew == nil {
		now.said[m] = said
		var all crew
		for _, member := range t.members {
			if said, there := now.said[member]; there && !member.gone {
				all = append(all, said)
			} else if !member.gone {
				return nil, false
			}
		}
		now.crew = all
	}
	m.met++
	return now.crew, true
}

// report tells the team what the member has done.
func (m *Member) report(built *Built) {
	m.team.mu.Lock()
	defer m.team.mu.Unlock()
	m.done.Placed, m.done.Dug, m.done.land = built.Placed, built.Dug, built.Land
}

// exchangeScaffolds tells the team of the member's scaffolding, and returns that of the others.
func (m *Member) exchangeScaffolds(own scaffoldSet) (others []cube.Pos) {
	m.team.mu.Lock()
	defer m.team.mu.Unlock()
	m.scaffolds = own
	for _, mate := range m.team.members {
		if mate != m && !mate.gone {
			others = slices.AppendSeq(others, maps.Keys(mate.scaffolds))
		}
	}
	return others
}

// isMate reports whether an entity is another bot of the team.
func (m *Member) isMate(e client.Entity) bool {
	return e.Type.Category == gamedata.Player && slices.ContainsFunc(m.team.members, func(mate *Member) bool { return mate != m && mate.name == e.Name })
}

// shares returns what each member has done so far.
func (t *Team) shares() (shares []Share) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, member := range t.members {
		shares = append(shares, member.done)
	}
	return shares
}

var errLeaderGone = errors.New("the bot that leads the build has stopped")

// meet waits for the other bots, and returns how all stand. A bot that works alone does not wait.
func (b *builder) meet(work *worklist, wants map[string]int) (crew, error) {
	said := standing{
		member: b.member, dimension: b.Dimension, feet: b.Body.Pos, creative: b.GameMode == client.Creative, stock: b.stock(), wants: wants,
		work: work, scaffolds: b.scaffolds(), failures: maps.Clone(b.failures), opened: b.result.Opened, putOffWays: b.putOffOpening,
	}
	for b.member.report(&b.result); ; {
		if all, complete := b.member.attend(said); complete && all[0].member.leads() {
			return all, nil
		} else if complete {
			return nil, errLeaderGone
		}
		if err := b.Idle(1); err != nil {
			return nil, err
		}
	}
}

func (c crew) indexOf(member *Member) int {
	return slices.IndexFunc(c, func(s standing) bool { return s.member == member })
}

func (c crew) scaffolds() (all []cube.Pos) {
	for _, mate := range c {
		all = append(all, mate.scaffolds...)
	}
	return all
}

func (c crew) opened() (count int) {
	for _, mate := range c {
		count += mate.opened
	}
	return count
}

// failure returns why the work at pos failed, whoever tried it, or nil.
func (c crew) failure(pos cube.Pos) error {
	for _, mate := range c {
		if err := mate.failures[pos]; err != nil {
			return err
		}
	}
	return nil
}

// wasHindered reports whether some of the remaining work failed for someone who may move on.
func (c crew) wasHindered() bool {
	work := c[0].work
	return slices.ContainsFunc(slices.Concat(work.dig, work.place, c.scaffolds()), func(pos cube.Pos) bool { return isHindrance(c.failure(pos)) })
}
