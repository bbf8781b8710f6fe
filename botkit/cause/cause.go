// Package cause says why a bot failed, in a form that a front end can give advice on.
//
// The packages of botkit word what happened, and name no tool or argument. Where
// the remedy depends on the front end, they mark the error with a Kind.
package cause

import (
	"fmt"
	"strings"
)

// Kind is a reason for failing whose remedy depends on the front end.
type Kind int

// The kinds.
const (
	UnknownBot Kind = iota
	TooManyBots
	EntityNotFound
	PlayerNotFound
	InventoryFull
	CannotFly
	NoPortal // the bot knows of no portal to another dimension

	NoWayToDig    // no plain walk leads within reach of the block
	DropNeedsTool // digging would destroy the block, for want of a better tool
	Irreplaceable // digging would destroy the block, whatever the tool
	NoViewToPlace // no place that a plain walk leads to shows a face to place the block against
	NotABlock     // the item cannot be placed

	NeedsPosition // the item can be used only on a block
	WouldDamage   // a click would use a tool that the caller did not name
	WouldPlace    // a click would place a block that the caller did not name

	MissingIngredients
	AlsoSmelted   // the item cannot be crafted now, but has a furnace recipe too
	OnlySmelted   // the item has no crafting recipe, but a furnace recipe
	OnlyAtStation // the item is made only at a stonecutter or a smithing table
	FurnaceOccupied
	FurnaceTimeout
	FurnaceOut // the fuel ran out

	FoodIsNotDug
	NotInNature   // no natural block drops the item
	CreativeDrops // nothing drops in creative mode
	MissingTool
	NoWildAnimal
	MissingSupplies // seed, feed or a tool for farming
	NoField

	Unplaceable // no item places some block of a plan
	MissingMaterials
	NotGatherable // a build that fetches its materials knows no way to some
	StorageInTheWay

	// Kinds counts the kinds.
	Kinds
)

// Error is an error with its Kind.
type Error struct {
	Kind Kind
	Err  error
}

// Errorf is fmt.Errorf for an error of that kind. Its text should end where advice can follow.
func Errorf(kind Kind, format string, values ...any) error {
	return &Error{kind, fmt.Errorf(format, values...)}
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Quote returns an error that reads like err, but hides it from errors.Is and
// errors.As. It is for a failure that a message mentions without being of its
// sort, as an unfinished build lists one block that was forbidden.
func Quote(err error) error { return quoted{err} }

type quoted struct{ error }

// Explain returns the text of err, with advice for each error that it wraps or
// quotes. reword is given such an error and its text, and returns the text to show.
func Explain(err error, reword func(err error, text string) string) string {
	var explained strings.Builder
	rest := err.Error()
	for _, inner := range wrapped(err) {
		if before, after, shown := strings.Cut(rest, inner.Error()); shown {
			explained.WriteString(before + Explain(inner, reword))
			rest = after
		}
	}
	return reword(err, explained.String()+rest)
}

func wrapped(err error) []error {
	switch err := err.(type) { //nolint:errorlint // Explain visits each link of the chain itself.
	case quoted:
		return []error{err.error}
	case interface{ Unwrap() []error }:
		return err.Unwrap()
	case interface{ Unwrap() error }:
		if inner := err.Unwrap(); inner != nil {
			return []error{inner}
		}
	}
	return nil
}
