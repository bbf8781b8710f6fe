// Package portal builds and lights a nether portal, from obsidian that the bot carries or casts in place.
package portal

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/blueprint"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/memory"
	"github.com/mcsteward/mcsteward/botkit/path"
	"github.com/mcsteward/mcsteward/botkit/skill/build"
	"github.com/mcsteward/mcsteward/botkit/skill/travel"
)

// Made is a portal that the server shows as lit.
type Made struct {
	// Corner is the frame's lowest north-west block.
	Corner cube.Pos `json:"corner"`
	// Cast and Placed count the obsidian that this call added.
	Cast   int `json:"cast"`
	Placed int `json:"placed"`
	// Left says what could not be cleared away.
	Left string `json:"left,omitempty"`
}

func (m Made) String() string {
	text := fmt.Sprintf("The portal whose frame begins at %v is lit. The bot cast %d obsidian and placed %d.", m.Corner, m.Cast, m.Placed)
	if m.Left != "" {
		text += " Left behind: " + m.Left + "."
	}
	return text
}

// maker is one call of Make.
type maker struct {
	*action.Actor
	frame
	made Made
	// unreachable holds the sources at which a bucket could not be filled.
	unreachable map[cube.Pos]bool
}

// Make builds a portal with its lowest north-west block at corner, or on the nearest open ground if that
// is nil, and lights it. Obsidian that stands there already counts, so the same corner resumes the work.
func Make(a *action.Actor, corner *cube.Pos) (Made, error) {
	if a.Dimension != travel.Overworld && a.Dimension != travel.Nether {
		return Made{}, fmt.Errorf("a portal does not light in %s", a.Dimension)
	}
	if err := cmp.Or(a.May(action.Placing), a.May(action.Using)); err != nil {
		return Made{}, err
	}
	site, err := chooseSite(a, corner)
	if err != nil {
		return Made{}, err
	}
	m := &maker{Actor: a, frame: site, made: Made{Corner: site.corner}, unreachable: map[cube.Pos]bool{}}
	if !m.lit(a.Senses) {
		if err := m.checkSupplies(); err != nil {
			return Made{}, err
		}
		if err := m.work(); err != nil {
			if m.made.Left != "" {
				err = fmt.Errorf("%w; left behind: %s", err, m.made.Left)
			}
			return m.made, fmt.Errorf("%w. The frame at %v lacks %d obsidian; the same call with that x, y and z goes on from here", err, m.corner, len(m.missing(a.Senses)))
		}
	}
	action.NoteBlock(a.Senses, memory.Portal, m.at(1, 1, 0))
	return m.made, nil
}

func chooseSite(a *action.Actor, corner *cube.Pos) (frame, error) {
	if corner == nil {
		var site frame
		var failure error
		frozen := a.Frozen()
		if err := a.Compute(func(context.Context) { site, failure = findSite(frozen) }); err != nil {
			return frame{}, err
		}
		return site, failure
	}
	if err := a.MayChange(*corner); err != nil {
		return frame{}, err
	}
	if err := action.WalkOrFly(a, path.Column{X: corner.X, Z: corner.Z, Range: washReach}, action.WalkOptions{}); err != nil {
		return frame{}, fmt.Errorf("cannot get to the site: %w", err)
	}
	if err := cmp.Or(action.CheckLoaded(a.Senses, *corner), action.CheckLoaded(a.Senses, corner.Offset(0, height, 0))); err != nil {
		return frame{}, err
	}
	return siteAt(a.Senses, *corner)
}

// carried returns how many of an item the bot can use.
func carried(s action.Senses, item *gamedata.Item) int {
	if s.GameMode == client.Creative {
		return math.MaxInt16
	}
	return s.Inventory.Count(item.ID)
}

func (m *maker) igniter() *gamedata.Item {
	for _, item := range m.Data.Igniters() {
		if carried(m.Senses, item) > 0 {
			return item
		}
	}
	return nil
}

// fillers returns up to count of the bot's cheap blocks, one entry a block.
func (m *maker) fillers(count int) (names []string) {
	for _, name := range gamedata.Fillers {
		names = append(names, slices.Repeat([]string{name}, min(carried(m.Senses, m.Data.Items.Named(name)), count-len(names)))...)
	}
	return names
}

// checkSupplies refuses, before anything is touched, work that cannot be finished.
func (m *maker) checkSupplies() error {
	if m.igniter() == nil {
		return cause.Errorf(cause.MissingSupplies, "the bot has no %s to light a portal with", m.Data.Igniters()[0].Name)
	}
	if m.mustCast(m.Senses) > 0 {
		return m.checkCasting()
	}
	return nil
}

func (m *maker) work() error {
	for _, pos := range slices.Concat(m.layer(0), m.layer(1), m.layer(workroom)) {
		if !isFree(m.Senses, pos) || m.FlagsAt(pos).Has(gamedata.IsAir) {
			continue
		}
		if _, err := action.Dig(m.Actor, pos, action.DigOptions{}); err != nil { // Weeds would catch the bot's clicks.
			return err
		}
	}
	defer func() {
		if left := m.wall(); len(left) > 0 {
			m.made.Left = fmt.Sprintf("%d blocks of the wall that it poured against, such as %v", len(left), left[0])
		}
	}()
	var err error
	if m.mustCast(m.Senses) > 0 {
		err = m.castFrame()
	}
	if err == nil {
		err = m.placeFrame()
	}
	if !action.Fatal(err) {
		err = cmp.Or(m.removeWall(), err)
	}
	if err != nil {
		return err
	}
	return m.light()
}

// placeFrame sets the obsidian that the bot carries, with cheap blocks in the corners to place it against.
func (m *maker) placeFrame() error {
	missing := m.missing(m.Senses)
	if len(missing) == 0 {
		return nil
	}
	var shapes []blueprint.Shape
	for _, p := range missing {
		shapes = append(shapes, blueprint.Shape{Block: m.Data.PortalFrame().Name, From: p.pos, To: p.pos})
	}
	if len(m.wall()) == 0 {
		corners := slices.DeleteFunc(m.corners(), func(pos cube.Pos) bool { return !isFree(m.Senses, pos) })
		blocks := m.fillers(len(corners))
		if carried(m.Senses, m.Data.PortalFrame()) >= len(missing)+len(corners) {
			blocks = slices.Repeat([]string{m.Data.PortalFrame().Name}, len(corners))
		}
		if len(blocks) < len(corners) {
			return cause.Errorf(cause.MissingSupplies, "the frame's corners take %d blocks of dirt, cobblestone or the like, and the bot has %d", len(corners), len(blocks))
		}
		shapes = append(shapes, shapesOf(corners, blocks)...)
	}
	err := m.build(shapes)
	m.made.Placed = len(missing) - len(m.missing(m.Senses))
	return err
}

func shapesOf(cells []cube.Pos, blocks []string) (shapes []blueprint.Shape) {
	for i, block := range blocks {
		shapes = append(shapes, blueprint.Shape{Block: block, From: cells[i], To: cells[i]})
	}
	return shapes
}

func (m *maker) build(shapes []blueprint.Shape) error {
	if len(shapes) == 0 {
		return nil
	}
	plan, err := blueprint.FromShapes(m.Data, shapes)
	if err == nil {
		_, err = build.Build(m.Actor, plan, build.BuildOptions{})
	}
	return err
}

// light puts the fire out again if it makes no portal.
func (m *maker) light() error {
	inside, igniter := m.at(1, 1, 0), m.igniter()
	if igniter == nil {
		return m.checkSupplies()
	}
	if err := action.Ignite(m.Actor, inside.Side(cube.Down), igniter); err != nil {
		return err
	}
	defer m.PutOffStop(tidyTicks)()
	if lit, err := m.Until(10, func() bool { return m.lit(m.Senses) }); lit || err != nil {
		return err
	}
	if _, err := action.Dig(m.Actor, inside, action.DigOptions{}); err != nil {
		return fmt.Errorf("the server made a fire at %v and no portal, and the fire still burns: %w", inside, err)
	}
	return fmt.Errorf("the server made a fire at %v and no portal, so the bot put it out; portals may be turned off", inside)
}
