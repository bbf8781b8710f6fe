package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/render"
)

// How much the words for a picture list.
const (
	mainKinds     = 8
	otherKinds    = 14
	namedEntities = 10
)

// Scenery is a picture and what it shows.
type Scenery struct {
	// Target is the block under the crosshair.
	Target *Block `json:"target,omitempty"`
	// Blocks has an entry for each kind that shows, the most plentiful first.
	Blocks   []Glimpse  `json:"blocks"`
	Entities []Sighting `json:"entities"`

	heading string
	png     []byte
}

// Glimpse is a kind of block in a picture, with the nearest one that shows.
type Glimpse struct {
	Name string `json:"name"`
	cube.Pos
	Distance float64 `json:"distance"`
	// Share is the part of the picture that the kind takes up.
	Share float64 `json:"share"`
}

// PNG returns the picture.
func (s Scenery) PNG() []byte { return s.png }

func (s Scenery) String() string {
	lines := []string{s.heading}
	if s.Target != nil {
		lines = append(lines, fmt.Sprintf("Crosshair: %v.", s.Target))
	}
	main := s.Blocks[:min(len(s.Blocks), mainKinds)]
	others := slices.SortedFunc(slices.Values(s.Blocks[len(main):]), func(a, b Glimpse) int { return cmp.Compare(a.Distance, b.Distance) })
	lines = appendList(lines, "Blocks, each with its nearest", main, mainKinds, func(g Glimpse) string {
		return fmt.Sprintf("%s %.0f%% %v", g.Name, max(1, 100*g.Share), g.Pos)
	})
	lines = appendList(lines, "Also", others, otherKinds, func(g Glimpse) string { return fmt.Sprintf("%s %v", g.Name, g.Pos) })
	lines = appendList(lines, "Entities", s.Entities, namedEntities, Sighting.String)
	if len(s.Blocks) == 0 {
		lines = append(lines, "No block is in view.")
	}
	return strings.Join(lines, "\n")
}

func appendList[T any](lines []string, title string, items []T, limit int, word func(T) string) []string {
	if len(items) == 0 {
		return lines
	}
	var words []string
	for _, item := range items[:min(len(items), limit)] {
		words = append(words, word(item))
	}
	if len(items) > limit {
		words = append(words, fmt.Sprintf("%d more", len(items)-limit))
	}
	return append(lines, title+": "+strings.Join(words, "; ")+".")
}

// Look draws what the bot's eyes would see if they were turned that way.
func (s Senses) Look(ctx context.Context, rotation cube.Rotation, width, height int) (Scenery, error) {
	scene, entities := s.scene()
	picture, err := render.Eyes(ctx, scene, render.Camera{Eye: s.Eye(), Rotation: rotation, Width: width, Height: height})
	if err != nil {
		return Scenery{}, err
	}
	heading := fmt.Sprintf("From %v, facing %v (yaw %d, pitch %d).", s.Body.Pos.Pos(), rotation.Facing(), whole(rotation.Yaw), whole(rotation.Pitch))
	return s.scenery(picture, entities, heading)
}

// Map draws the land within radius from above. Under a roof it shows the bot's
// own level. A sight-only caller gets only what is in sight.
func (s Senses) Map(ctx context.Context, radius int) (Scenery, error) {
	survey := render.Survey{Feet: s.Body.Pos, Yaw: s.Body.Rotation.Yaw, Radius: radius, Top: s.World.MaxY()}
	heading := fmt.Sprintf("Map of %d blocks around %v, the red mark. North (-z) is up and east (+x) is right.", radius, s.Body.Pos.Pos())
	isRoof := func(state gamedata.State) bool { return s.Data.Flags(state).Has(gamedata.Opaque) }
	if roof, roofed := s.World.Cast(s.Eye(), s.Eye().Add(cube.Vec{Y: headroom}), isRoof); roofed && s.Knows(roof.Pos) {
		survey.Top = s.Eye().Pos().Y
		heading += fmt.Sprintf(" The bot is under a roof, so all above y=%d is left out.", survey.Top)
	}
	if s.SightOnly {
		survey.Knows = func(pos cube.Pos) bool { return s.World.SeesBlock(s.Eye(), pos) }
		heading += " Dark parts are out of sight."
	}
	scene, entities := s.scene()
	picture, err := render.Map(ctx, scene, survey)
	if err != nil {
		return Scenery{}, err
	}
	return s.scenery(picture, entities, heading)
}

// scene returns what to draw, and the entities in the same order.
func (s Senses) scene() (render.Scene, []client.Entity) {
	scene := render.Scene{World: s.World, Sky: s.sky()}
	entities := slices.DeleteFunc(slices.Clone(s.VisibleEntities()), func(e client.Entity) bool { return e.Dead || e.Invisible })
	for _, e := range entities {
		sighting := s.Sight(e)
		label := cmp.Or(sighting.Name, sighting.Item, sighting.Type)
		scene.Entities = append(scene.Entities, render.Entity{Kind: e.Type.Name, Label: label, Box: e.Box(), Yaw: e.Rotation.Yaw})
	}
	return scene, entities
}

func (s Senses) sky() render.Sky {
	const dusk, dawn = 13_000, 23_000
	switch {
	case s.Dimension == "the_end":
		return render.End
	case !s.Skylit:
		return render.Nether
	case s.DayTime >= dusk && s.DayTime < dawn:
		return render.Night
	case s.Raining:
		return render.Overcast
	}
	return render.Day
}

func (s Senses) scenery(picture *render.Picture, entities []client.Entity, heading string) (Scenery, error) {
	scenery := Scenery{heading: heading, Blocks: []Glimpse{}, Entities: []Sighting{}}
	if hit := picture.Target; hit != nil {
		scenery.Target = new(s.describe(hit.Pos, hit.State))
	}
	for _, kind := range picture.Blocks {
		s.perceive(kind.Nearest) // so that a sight-only caller can come back to it
		scenery.Blocks = append(scenery.Blocks, Glimpse{kind.Block.Name, kind.Nearest, kind.Distance, kind.Share})
	}
	for _, i := range picture.Entities {
		scenery.Entities = append(scenery.Entities, s.Sight(entities[i]))
	}
	var err error
	scenery.png, err = picture.PNG()
	return scenery, err
}
