package action

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Ability is something that a caller can be forbidden. The ban binds every
// action that would do the same thing on the way.
type Ability uint8

// The abilities that larger actions are made of.
const (
	Moving Ability = iota
	Flying
	Digging
	Placing
	Using
	Attacking
	Crafting
	Smelting
	Transferring
	Chatting
	Farming
	Tending
	// Abilities counts them.
	Abilities
)

func (a Ability) String() string {
	return [Abilities]string{"moving", "flying", "digging", "placing", "using", "attacking", "crafting", "smelting", "transferring", "chatting", "farming", "tending animals"}[a]
}

// AbilityError refuses something that needs a forbidden ability. It wraps ErrForbidden.
type AbilityError struct{ Ability Ability }

func (e *AbilityError) Error() string {
	return fmt.Sprintf("%v: %v is turned off for this caller", ErrForbidden, e.Ability)
}

func (e *AbilityError) Unwrap() error { return ErrForbidden }

// ErrForbidden is wrapped by every refusal that comes from Permissions.
var ErrForbidden = errors.New("not allowed")

// Permissions says what one caller may have a bot do. It travels with the job
// and is never changed. The zero value allows everything but slash commands and
// attacks on players.
type Permissions struct {
	// Forbidden abilities are refused wherever they are needed: without
	// Digging, neither a walk nor a collection breaks a block.
	Forbidden []Ability
	// ProtectedAreas are boxes in which nothing is dug, placed, poured or opened.
	ProtectedAreas []Area
	// SightOnly limits the senses to what the bot has had in sight.
	SightOnly bool
	// AttackPlayers allows hitting players.
	AttackPlayers bool
	// CheckCommand checks a slash command, given without its slash, and returns
	// the text to send. Nil refuses every command.
	CheckCommand func(command string) (string, error)
	// Bots names the bots that the caller may use. Empty means all.
	Bots []string
}

// Area is a box of blocks between two opposite corners, both included.
type Area struct {
	// Name is shown in refusals. It may be empty.
	Name string
	// Dimension is an id such as "the_nether". Empty means every dimension.
	Dimension string
	From, To  cube.Pos
}

// Contains reports whether the area covers pos in that dimension.
func (a Area) Contains(dimension string, pos cube.Pos) bool {
	between := func(v, a, b int) bool { return min(a, b) <= v && v <= max(a, b) }
	return between(pos.X, a.From.X, a.To.X) && between(pos.Y, a.From.Y, a.To.Y) && between(pos.Z, a.From.Z, a.To.Z) &&
		a.covers(dimension)
}

func (a Area) covers(dimension string) bool {
	return a.Dimension == "" || gamedata.Normalize(a.Dimension) == gamedata.Normalize(dimension)
}

func (a Area) String() string {
	if a.Name != "" {
		return fmt.Sprintf("%q, %v to %v", a.Name, a.From, a.To)
	}
	return fmt.Sprintf("%v to %v", a.From, a.To)
}

// May returns an error if the ability is forbidden.
func (p Permissions) May(ability Ability) error {
	if slices.Contains(p.Forbidden, ability) {
		return &AbilityError{ability}
	}
	return nil
}

// Protecting returns the protected area that covers pos, if there is one.
func (p Permissions) Protecting(dimension string, pos cube.Pos) (Area, bool) {
	for _, area := range p.ProtectedAreas {
		if area.Contains(dimension, pos) {
			return area, true
		}
	}
	return Area{}, false
}

// MayUseBot returns an error unless the caller may use the bot of that name.
func (p Permissions) MayUseBot(name string) error {
	if len(p.Bots) == 0 || slices.ContainsFunc(p.Bots, func(b string) bool { return strings.EqualFold(b, name) }) {
		return nil
	}
	return fmt.Errorf("%w: this profile may use only these bots: %s", ErrForbidden, strings.Join(p.Bots, ", "))
}

// MayChange returns an error if pos lies in a protected area, or beyond the world border.
func (s Senses) MayChange(pos cube.Pos) error {
	if !s.Border.Holds(pos.X, pos.Z) {
		return fmt.Errorf("%v is outside the world border, which holds %v", pos, s.Border)
	}
	if area, protected := s.Protecting(s.Dimension, pos); protected {
		return fmt.Errorf("%w: %v lies in the protected area %v", ErrForbidden, pos, area)
	}
	return nil
}

// MayAlter checks what can be known about digging or placing at pos without looking there.
func MayAlter(s Senses, ability Ability, pos cube.Pos) error {
	if s.GameMode == client.Adventure || s.GameMode == client.Spectator {
		return fmt.Errorf("the bot cannot change blocks in %v mode", s.GameMode)
	}
	if err := s.May(ability); err != nil {
		return err
	}
	return s.MayChange(pos)
}
