package action

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// Ability is something a caller can be forbidden. It is spelt like the tool
// that offers it, and binds every other action that would do the same thing.
type Ability string

// The abilities that larger actions are made of.
const (
	Moving       Ability = "move_to_position"
	Flying       Ability = "fly_to"
	Digging      Ability = "dig_block"
	Placing      Ability = "place_block"
	Using        Ability = "use"
	Attacking    Ability = "attack"
	Crafting     Ability = "craft_item"
	Smelting     Ability = "smelt_item"
	Transferring Ability = "transfer_items"
	Chatting     Ability = "send_chat"
)

// Abilities lists them all.
var Abilities = [...]Ability{Moving, Flying, Digging, Placing, Using, Attacking, Crafting, Smelting, Transferring, Chatting}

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
	// CheckCommand vets a slash command, given without its slash, and returns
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
		return fmt.Errorf("%w: %s is turned off for this profile", ErrForbidden, ability)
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
