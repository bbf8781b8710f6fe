package action

import (
	"fmt"
	"math"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/path"
)

// spillReach is how far to the side water, lava, fire or a blast can spread from where it is let loose.
const spillReach = 8

// HazardError refuses a dig that would endanger the bot.
type HazardError struct {
	Pos cube.Pos
	// Hazard completes "digging there would".
	Hazard string
	// Positional says that the dig is safe from somewhere else.
	Positional bool
}

func (e *HazardError) Error() string {
	return fmt.Sprintf("digging %v would %s; dig elsewhere, or make it safe first", e.Pos, e.Hazard)
}

// DigHazard returns a *HazardError if the bot should not dig pos from where it
// stands. A sight-only caller is warned only of what it can see.
func DigHazard(s Senses, pos cube.Pos) error {
	if hazard := DigHazardFrom(s, s.Body.Box(), pos); hazard != nil {
		return hazard
	}
	return nil
}

// DigHazardFrom is DigHazard for a bot whose body is elsewhere. It returns nil if the dig is safe.
func DigHazardFrom(s Senses, body cube.Box, pos cube.Pos) *HazardError {
	if s.GameMode == client.Creative {
		return nil
	}
	top := topOfLoose(s, pos)
	for opened := pos; opened.Y <= top.Y; opened.Y++ {
		for _, face := range cube.Faces[1:] {
			if source := opened.Side(face); s.FlagsAt(source).Has(gamedata.Lava) && s.Knows(source) {
				return &HazardError{Pos: pos, Hazard: fmt.Sprintf("let in the lava at %v", source)}
			}
		}
	}
	shaft := pos.Box()
	shaft.Min.Y, shaft.Max.Y = math.Inf(-1), math.Inf(1)
	if !shaft.Overlaps(body) {
		return nil
	}
	hazard := ""
	if above := pos.Side(cube.Up); float64(pos.Y) >= body.Min.Y && top != pos && s.Knows(above) {
		hazard = fmt.Sprintf("drop the %s above it on the bot", s.KindAt(above).Name)
	} else if float64(pos.Y) < body.Min.Y && float64(top.Y)+2 > body.Min.Y {
		hazard = fallHazard(s, pos, body.Min.Y, top.Y-pos.Y)
	}
	if hazard == "" {
		return nil
	}
	return &HazardError{Pos: pos, Hazard: hazard, Positional: true}
}

// topOfLoose returns the highest of the blocks that fall when pos is dug, or pos if there are none.
func topOfLoose(s Senses, pos cube.Pos) cube.Pos {
	for s.FlagsAt(pos.Side(cube.Up)).Has(gamedata.Falls) {
		pos.Y++
	}
	return pos
}

// fallHazard describes the danger in falling through pos from the height feet,
// along with so many loose blocks, or returns "".
func fallHazard(s Senses, pos cube.Pos, feet float64, loose int) string {
	for below := pos.Side(cube.Down); below.Y >= s.World.MinY(); below.Y-- {
		flags := s.FlagsAt(below)
		switch {
		case !s.Knows(below):
			return ""
		case flags.Has(gamedata.Lava | gamedata.Hurts):
			return fmt.Sprintf("drop the bot onto the %s at %v", s.KindAt(below).Name, below)
		case flags.Has(gamedata.Water):
			return ""
		case flags.Has(gamedata.Falls) && hangs(s, below):
			loose++
		case !flags.Has(gamedata.Passable):
			if drop := feet - float64(below.Y+1+loose); drop > s.Body.Stats.SafeFallDistance {
				return fmt.Sprintf("drop the bot %.0f blocks", drop)
			}
			return ""
		}
	}
	return "drop the bot into the void"
}

// hangs reports whether the loose block at pos rests on nothing, so that any change beside it brings it down.
func hangs(s Senses, pos cube.Pos) bool {
	for s.FlagsAt(pos).Has(gamedata.Falls) {
		pos.Y--
	}
	return s.FlagsAt(pos).Has(gamedata.Replaceable | gamedata.IsAir | gamedata.Liquid)
}

// sidestepHazard moves to a neighbouring block from which pos can be dug safely, if that helps.
func (a *Actor) sidestepHazard(pos cube.Pos) error {
	if hazard := DigHazardFrom(a.Senses, a.Body.Box(), pos); hazard == nil || !hazard.Positional {
		return nil
	}
	feet := a.Body.Pos.Add(cube.Vec{Y: 0.5}).Pos()
	for _, face := range cube.Faces[2:] {
		spot := feet.Side(face)
		body := a.Body.Pose.Box(spot.Floor())
		if path.SafeToStand(a.World, spot) && DigHazardFrom(a.Senses, body, pos) == nil && (!CanClick(a.Senses, pos) || ClickStance(a.Senses, pos)(spot.Floor(), 0)) &&
			pos.Box().Distance(a.Body.Pose.Eye(spot.Floor())) < a.BlockReach() {
			return SteerThrough(a, []cube.Pos{spot})
		}
	}
	return nil
}

// MayDisturbNeighbours refuses a dig beside a protected area that would change
// what is in it: the other half of a door, a torch on that wall, sand above.
func MayDisturbNeighbours(s Senses, pos cube.Pos) error {
	for _, face := range cube.Faces {
		neighbour := pos.Side(face)
		if face == cube.Up && s.MayChange(neighbour) == nil {
			neighbour = topOfLoose(s, pos)
		}
		flags := s.FlagsAt(neighbour)
		independent := flags.Has(gamedata.IsAir|gamedata.Liquid|gamedata.Solid) && (face != cube.Up || !flags.Has(gamedata.Falls))
		if err := s.MayChange(neighbour); err != nil && !independent {
			return fmt.Errorf("%w, and may depend on the block at %v", err, pos)
		}
	}
	return mayRelease(s, pos)
}

// mayRelease refuses a dig that would let a fluid run, or sand fall, into a protected area.
func mayRelease(s Senses, pos cube.Pos) error {
	if len(s.ProtectedAreas) == 0 {
		return nil
	}
	top := topOfLoose(s, pos)
	if top != pos {
		for below := pos.Side(cube.Down); below.Y >= s.World.MinY() && !s.FlagsAt(below).Has(gamedata.Solid); below.Y-- {
			if err := s.MayChange(below); err != nil {
				return fmt.Errorf("%w, and the %s above %v would fall there", err, s.KindAt(top).Name, pos)
			}
		}
	}
	if s.KindAt(pos).Is(gamedata.Melts) || s.FlagsAt(pos).Has(gamedata.Water) {
		return maySpill(s, "water", pos)
	}
	for opened := pos; opened.Y <= top.Y; opened.Y++ {
		for _, face := range cube.Faces[1:] {
			if source := opened.Side(face); s.FlagsAt(source).Has(gamedata.Water | gamedata.Lava) {
				return maySpill(s, "the fluid held back", pos)
			}
		}
	}
	return nil
}

// maySpill refuses to let loose at pos what could run, burn or blast its way into a protected area.
func maySpill(s Senses, item string, pos cube.Pos) error {
	for _, area := range s.ProtectedAreas {
		box := area.From.Box().Union(area.To.Box()).Grow(spillReach)
		box.Max.Y = math.Inf(1)
		if area.covers(s.Dimension) && box.Overlaps(pos.Box()) {
			return fmt.Errorf("%w: %s at %v could spread into the protected area %v", ErrForbidden, item, pos, area)
		}
	}
	return nil
}
