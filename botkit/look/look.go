// Package look draws what a bot sees, and lists what the picture shows.
package look

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/render"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// highestRoof is how far above the bot a map looks for a roof.
const highestRoof = 256

// These bound the lists that describe a picture.
const (
	mainKinds     = 8
	otherKinds    = 14
	namedEntities = 10
)

// Picture is a picture and what it shows.
type Picture struct {
	// Target is the block under the crosshair.
	Target *action.Block `json:"target,omitempty"`
	// Light is what falls on Target.
	Light *render.Light `json:"light,omitempty"`
	// Blocks has an entry for each kind that shows, the most plentiful first.
	Blocks   []VisibleBlock    `json:"blocks"`
	Entities []action.Sighting `json:"entities"`

	heading string
	png     []byte
}

// VisibleBlock is a kind of block in a picture, with the nearest one that shows.
type VisibleBlock struct {
	Name string `json:"name"`
	cube.Pos
	Distance float64 `json:"distance"`
	// Share is the part of the picture that the kind takes up.
	Share float64 `json:"share"`
}

// PNG returns the picture.
func (s Picture) PNG() []byte { return s.png }

// Heading says from where the picture is taken.
func (s Picture) Heading() string { return s.heading }

func (s Picture) String() string {
	lines := []string{s.heading}
	if s.Target != nil {
		lines = append(lines, fmt.Sprintf("Crosshair: %v. Light there: %d from lamps, %d from the sky.", s.Target, s.Light.Lamps, s.Light.Sky))
	}
	main := s.Blocks[:min(len(s.Blocks), mainKinds)]
	others := sorting.Sorted(slices.Values(s.Blocks[len(main):]), func(a, b VisibleBlock) int { return cmp.Compare(a.Distance, b.Distance) })
	lines = appendList(lines, "Blocks, each with its nearest", main, mainKinds, func(g VisibleBlock) string {
		return fmt.Sprintf("%s %.0f%% %v", g.Name, max(1, 100*g.Share), g.Pos)
	})
	lines = appendList(lines, "Also", others, otherKinds, func(g VisibleBlock) string { return fmt.Sprintf("%s %v", g.Name, g.Pos) })
	lines = appendList(lines, "Entities", s.Entities, namedEntities, action.Sighting.String)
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

// View draws what the bot's eyes would see if they were turned that way.
func View(ctx context.Context, s action.Senses, rotation cube.Rotation, width, height int) (Picture, error) {
	scene, entities := sceneOf(s)
	return shoot(ctx, s, scene, entities, render.Camera{Eye: s.Eye(), Rotation: rotation, Width: width, Height: height}, s.Body.Pos.Pos().String())
}

func shoot(ctx context.Context, s action.Senses, scene render.Scene, entities []client.Entity, camera render.Camera, from string) (Picture, error) {
	picture, err := render.Eyes(ctx, scene, camera)
	if err != nil {
		return Picture{}, err
	}
	yaw, pitch := camera.Rotation.Rounded()
	return describePicture(s, picture, entities, fmt.Sprintf("From %s, facing %v (yaw %d, pitch %d).", from, camera.Rotation.Facing(), yaw, pitch))
}

// Map draws the land within radius from above. Under a roof it shows the bot's
// own level. A sight-only caller gets only what is in sight.
func Map(ctx context.Context, s action.Senses, radius int) (Picture, error) {
	survey := render.Survey{Feet: s.Body.Pos, Yaw: s.Body.Rotation.Yaw, Radius: radius, Top: s.World.MaxY()}
	heading := fmt.Sprintf("Map of %d blocks around %v, the red mark. North (-z) is up and east (+x) is right.", radius, s.Body.Pos.Pos())
	isRoof := func(state gamedata.State) bool { return s.Data.Flags(state).Has(gamedata.Opaque) }
	if roof, roofed := s.World.Cast(s.Eye(), s.Eye().Add(cube.Vec{Y: highestRoof}), isRoof); roofed && s.Knows(roof.Pos) {
		survey.Top = s.Eye().Pos().Y
		heading += fmt.Sprintf(" The bot is under a roof, so all above y=%d is left out.", survey.Top)
	}
	if s.SightOnly {
		survey.Knows = func(pos cube.Pos) bool { return s.World.SeesBlock(s.Eye(), pos) }
		heading += " Dark parts are out of sight."
	}
	scene, entities := sceneOf(s)
	picture, err := render.Map(ctx, scene, survey)
	if err != nil {
		return Picture{}, err
	}
	return describePicture(s, picture, entities, heading)
}

// sceneOf returns what to draw, and the entities in the same order.
func sceneOf(s action.Senses) (render.Scene, []client.Entity) {
	scene := render.Scene{World: s.World, Sky: sky(s)}
	entities := slices.DeleteFunc(slices.Clone(s.VisibleEntities()), func(e client.Entity) bool { return e.Dead || e.Invisible })
	for _, e := range entities {
		sighting := s.Sight(e)
		label := cmp.Or(sighting.Name, sighting.Item, sighting.Type)
		scene.Entities = append(scene.Entities, render.Entity{Kind: e.Type.Name, Label: label, Box: e.Box(), Yaw: e.Rotation.Yaw})
	}
	return scene, entities
}

func sky(s action.Senses) render.Sky {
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

func describePicture(s action.Senses, picture *render.Picture, entities []client.Entity, heading string) (Picture, error) {
	scenery := Picture{heading: heading, Blocks: []VisibleBlock{}, Entities: []action.Sighting{}}
	if hit := picture.Target; hit != nil {
		scenery.Target, scenery.Light = new(s.Describe(hit.Pos, hit.State)), new(picture.TargetLight)
	}
	for _, kind := range picture.Blocks {
		s.Knows(kind.Nearest) // That remembers it, so that a sight-only caller can come back to it.
		scenery.Blocks = append(scenery.Blocks, VisibleBlock{kind.Block.Name, kind.Nearest, kind.Distance, kind.Share})
	}
	for _, i := range picture.Entities {
		if i < len(entities) { // After them comes the bot itself.
			scenery.Entities = append(scenery.Entities, s.Sight(entities[i]))
		}
	}
	var err error
	scenery.png, err = picture.PNG()
	return scenery, err
}
