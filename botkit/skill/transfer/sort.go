package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// MaxChests bounds the containers of one Sort.
const MaxChests = 64

// Sorting says what to put away, and where.
type Sorting struct {
	// Chests may be opened, and so may the plain chests and barrels within Range of the bot. No others are.
	Chests []cube.Pos
	Range  float64
	// Item is what to put away, as in Items. Empty means all but the bot's kit and its named or enchanted items.
	Item string
	// Keep names more items, families or custom names that stay.
	Keep []string
}

// Stored is what went into one container.
type Stored struct {
	cube.Pos
	Block string         `json:"block"`
	Items map[string]int `json:"items"`
}

// chest is a container, and what the bot last saw in it.
type chest struct {
	Stored
	holds []*gamedata.Item
	// offered holds the kinds that it has taken all it can of.
	offered map[gamedata.ItemID]bool
	free    int
	failed  error
}

// sorter is one call of Sort.
type sorter struct {
	*action.Actor
	goes   func(proto.Stack) bool
	chests []*chest
}

// Sort puts items away: each into a chest that holds the same, or else the most alike, or else an empty one. It takes nothing out.
func Sort(a *action.Actor, order Sorting) (done Transferred, err error) {
	s := &sorter{Actor: a}
	if err := a.May(action.Transferring); err != nil {
		return done, err
	}
	if s.goes, err = order.selection(a.Senses); err != nil {
		return done, err
	}
	if s.chests, err = order.chests(a); err != nil {
		return done, err
	}
	for unseen := slices.Clone(s.chests); len(unseen) > 0 && len(s.kindsLeft()) > 0; unseen = unseen[1:] {
		slices.SortStableFunc(unseen, func(x, y *chest) int { return cmp.Compare(x.Centre().Distance(a.Eye()), y.Centre().Distance(a.Eye())) })
		if err := s.visit(unseen[0], nil); err != nil {
			return done, err
		}
	}
	for {
		next, kinds := s.nextChest()
		if next == nil {
			return s.result()
		}
		if err := s.visit(next, kinds); err != nil {
			return done, err
		}
	}
}

func (o Sorting) selection(s action.Senses) (func(proto.Stack) bool, error) {
	chosen := func(stack proto.Stack) bool { return !s.Data.Item(stack.Item).IsKit() && !inventory.Precious(stack) }
	if o.Item != "" {
		c, err := matchItems(s, o.Item, s.Inventory.Carried(), "the bot")
		if err != nil {
			return nil, err
		}
		chosen = c.wanted
	}
	var kept []func(proto.Stack) bool
	for _, typed := range o.Keep {
		if named, found := action.ByName(s, typed, s.Inventory.Carried()); found {
			kept = append(kept, named.Matches)
			continue
		}
		kinds, err := supply.MatchItems(s.Data, typed)
		if err != nil {
			return nil, fmt.Errorf("cannot tell what to keep: %w", err)
		}
		kept = append(kept, func(stack proto.Stack) bool { return slices.Contains(kinds, s.Data.Item(stack.Item)) })
	}
	return func(stack proto.Stack) bool {
		return stack.Count > 0 && chosen(stack) && !slices.ContainsFunc(kept, func(keeps func(proto.Stack) bool) bool { return keeps(stack) })
	}, nil
}

func (o Sorting) chests(a *action.Actor) (chests []*chest, _ error) {
	places := slices.Clone(o.Chests)
	if o.Range > 0 {
		var kinds []*gamedata.Block
		for id := range a.Data.Blocks.Len() {
			if block := a.Data.Blocks.ByID(id); block.IsPlainStorage() {
				kinds = append(kinds, block)
			}
		}
		for _, found := range a.FindBlocks(a.Context(), kinds, o.Range, 2*MaxChests+1) {
			places = append(places, found.Pos)
		}
	}
	for _, pos := range places {
		// The halves of a large chest are one.
		other, large := a.Data.OtherHalf(pos, a.World.Block(pos))
		if slices.ContainsFunc(chests, func(c *chest) bool { return c.Pos == pos || large && c.Pos == other }) {
			continue
		}
		c := &chest{Stored: Stored{Pos: pos, Items: map[string]int{}}, offered: map[gamedata.ItemID]bool{}, failed: a.MayChange(pos)}
		if large && c.failed == nil {
			c.failed = a.MayChange(other)
		}
		chests = append(chests, c)
	}
	switch {
	case len(chests) == 0:
		return nil, fmt.Errorf("the bot knows of no chest or barrel within %.0f blocks", o.Range)
	case len(chests) > MaxChests:
		return nil, fmt.Errorf("that is over %d chests; name fewer, or give a smaller range", MaxChests)
	}
	return chests, nil
}

// visit puts those kinds into a chest, and whatever it holds already. Its only error is a fatal one.
func (s *sorter) visit(c *chest, kinds []*gamedata.Item) error {
	for attempt := 0; c.failed == nil; attempt++ {
		s.Progress("sorting into the chest at %v", c.Pos)
		err := action.InWindow(s.Actor, c.Pos, func() error { return s.fill(c, kinds) })
		if err == nil || action.Fatal(err) {
			return err
		}
		if !errors.Is(err, action.ErrWindowClosed) || attempt == 2 {
			c.failed = err
		}
	}
	return nil
}

func (s *sorter) fill(c *chest, kinds []*gamedata.Item) error {
	plan := s.Inventory.Plan()
	if c.Block = s.KindAt(c.Pos).Name; !strings.HasPrefix(plan.Menu, "generic_9") && plan.Menu != "shulker_box" {
		return fmt.Errorf("the %s is not for storage", c.Block)
	}
	c.look(s.Senses)
	kinds = slices.Concat(kinds, c.holds)
	inlet := inlets(s.Senses, plan.Window)[0]
	wanted := func(stack proto.Stack) bool {
		item := s.Data.Item(stack.Item)
		return s.goes(stack) && slices.Contains(kinds, item) && inlet.accepts(item)
	}
	planned := plan.Transfer(plan.Ours(), inlet.Span, wanted, countWanted(plan.In(plan.Ours()), wanted))
	moved, total, err := action.MoveItems(s.Actor, plan, wanted, action.Lost)
	for name, count := range moved {
		c.Items[name] += count
	}
	if err != nil {
		return err
	} else if total < planned {
		return errors.New("the server refused some of the items")
	}
	for _, kind := range kinds {
		c.offered[kind.ID] = true
	}
	c.look(s.Senses)
	return nil
}

// look notes what the chest's open window shows.
func (c *chest) look(s action.Senses) {
	window := s.Inventory.Window()
	c.holds, c.free = nil, 0
	for _, stack := range window.In(window.Theirs()) {
		if item := s.Data.Item(stack.Item); stack.Empty() {
			c.free++
		} else if !slices.Contains(c.holds, item) {
			c.holds = append(c.holds, item)
		}
	}
}

func (s *sorter) kindsLeft() (kinds []*gamedata.Item) {
	for _, stack := range s.Inventory.Carried() {
		if item := s.Data.Item(stack.Item); s.goes(stack) && !slices.Contains(kinds, item) {
			kinds = append(kinds, item)
		}
	}
	return kinds
}

// nextChest returns the best chest for the first kind that has one, with all the kinds for which it is best.
func (s *sorter) nextChest() (next *chest, kinds []*gamedata.Item) {
	for _, kind := range s.kindsLeft() {
		open := slices.DeleteFunc(slices.Clone(s.chests), func(c *chest) bool { return c.failed != nil || c.free == 0 || c.offered[kind.ID] })
		if len(open) == 0 {
			continue
		}
		best := slices.MaxFunc(open, func(x, y *chest) int { return cmp.Or(x.suits(kind)-y.suits(kind), x.free-y.free) })
		if next = cmp.Or(next, best); best != next {
			continue
		}
		// An empty chest first gets one kind and its like, so that other kinds can have chests of their own.
		if len(best.holds) > 0 || len(kinds) == 0 || likeness(kind, kinds[0]) > unlike {
			kinds = append(kinds, kind)
		}
	}
	return next, kinds
}

// suits rates the chest for a kind. An empty one is better than one of unlike things.
func (c *chest) suits(kind *gamedata.Item) int {
	best := unlike
	if len(c.holds) == 0 {
		best = emptyChest
	}
	for _, held := range c.holds {
		best = max(best, likeness(kind, held))
	}
	return best
}

// How well an item goes with another, the worst first.
const (
	unlike = iota
	emptyChest
	sameUse
	sameWord
	sameLastWord
)

// likeness goes by names, in which the last word is the shape (oak_log) and the others the material (raw_iron), and then by use.
func likeness(a, b *gamedata.Item) int {
	x, y := strings.Split(a.Name, "_"), strings.Split(b.Name, "_")
	rubble := func(item *gamedata.Item) bool {
		return item.Places != nil && item.Places.IsRubble() && item.Places.Origin != gamedata.Plant
	}
	switch last := x[len(x)-1]; {
	case last == y[len(y)-1] && last != "block":
		return sameLastWord
	case slices.ContainsFunc(x, func(word string) bool { return word != "block" && word != "of" && slices.Contains(y, word) }):
		return sameWord
	case a.Food.Points > 0 && b.Food.Points > 0, a.Durability > 0 && b.Durability > 0, rubble(a) && rubble(b):
		return sameUse
	}
	return unlike
}

func (s *sorter) result() (Transferred, error) {
	done := Transferred{Moved: map[string]int{}}
	var lines []string
	for _, c := range s.chests {
		if len(c.Items) > 0 {
			done.Stored = append(done.Stored, c.Stored)
			lines = append(lines, fmt.Sprintf("Put %s into the %s at %v.", action.ListCounts(c.Items), c.Block, c.Pos))
		}
		for name, count := range c.Items {
			done.Moved[name] += count
		}
		if c.failed != nil {
			lines = append(lines, fmt.Sprintf("Could not use %v: %v.", c.Pos, c.failed))
		}
	}
	kept, left := map[string]int{}, map[string]int{}
	for _, stack := range s.Inventory.Carried() {
		if name := s.Data.Item(stack.Item).Name; s.goes(stack) {
			left[name] += stack.Count
		} else if stack.Count > 0 {
			kept[name] += stack.Count
		}
	}
	if len(done.Moved) == 0 {
		lines = append(lines, "Put nothing away.")
	}
	done.text = strings.Join(append(lines, "Kept "+action.ListCounts(kept)+"."), "\n")
	if len(left) > 0 {
		return done, fmt.Errorf("found no room for %s.\n%s", action.ListCounts(left), done.text)
	}
	return done, nil
}
