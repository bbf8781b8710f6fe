package bots

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// The sides of a sign, as values of face.
const (
	signFront = "front"
	signBack  = "back"
)

type useArgs struct {
	Item   string   `json:"item,omitempty" doc:"a kind, or a custom name"`
	X      *float64 `json:"x"`
	Y      *float64 `json:"y"`
	Z      *float64 `json:"z"`
	Entity string   `json:"entity,omitempty"`
	Face   string   `json:"face,omitempty" enum:"up,down,north,south,west,east,front,back" doc:"of the block to click; front or back of a sign"`
	Text   *string  `json:"text,omitempty" doc:"replaces the sign's 4 lines of 15 characters; without xyz, is added to a writable_book (\\f begins a page)"`
	Title  string   `json:"title,omitempty" doc:"signs the book, for good"`
}

// used is what came of a use, or the book that was read.
type used struct {
	action.Used
	Book *action.BookText `json:"book,omitempty"`
}

func (u used) String() string {
	if u.Book != nil {
		return tool.Quote(u.Book.String())
	}
	return u.Used.String()
}

func useAndAdvise(a *action.Actor, in useArgs) (out used, err error) {
	at, err := optionalPos(in.X, in.Y, in.Z)
	switch {
	case err != nil || at != nil && in.Entity != "":
		return out, errors.New("give all of x, y and z, or an entity, or neither")
	case in.Face != "" && at == nil:
		return out, errors.New("face needs x, y and z")
	case in.Text != nil || in.Title != "":
		out.Used, err = write(a, in, at)
		return out, err
	}
	var item *gamedata.Item
	if in.Item != "" {
		if item, err = holdTyped(a, in.Item); err != nil {
			return out, err
		}
	}
	if at == nil && in.Entity == "" && (item == nil && action.IsBook(a.HeldItem()) || item != nil && action.IsBook(item)) {
		if item != nil {
			err = action.Hold(a, item)
		}
		return used{action.Used{Effects: []action.Effect{}}, action.ReadBook(a.Inventory.Held().Details().Book)}, err
	}
	out.Used, err = use(a, in, at, item)
	if i := slices.Index(out.Effects, action.WindowOpened); i >= 0 {
		out.Effects[i] += " (transfer_items, craft_item and smelt_item work with those, and window with any)"
	}
	return out, err
}

// holdTyped returns the item that typed names, and takes it up if that is a custom name.
func holdTyped(a *action.Actor, typed string) (*gamedata.Item, error) {
	kind, err := action.HoldNamed(a, typed)
	if err != nil {
		return nil, err
	}
	return action.ItemToHold(a.Senses, kind)
}

func use(a *action.Actor, in useArgs, at *cube.Pos, item *gamedata.Item) (action.Used, error) {
	switch face, isFace := cube.ParseFace(in.Face); {
	case at != nil && isFace:
		return action.UseBlockFace(a, *at, face, item)
	case in.Face != "":
		return action.Used{}, fmt.Errorf("face %s needs text, to write on that side of a sign", in.Face)
	case at != nil:
		return action.UseBlock(a, *at, item)
	case in.Entity == "":
		return action.UseItem(a, item)
	}
	target, err := a.NearestEntity(in.Entity, targetDistance)
	if err != nil {
		return action.Used{}, err
	}
	return action.UseEntity(a, target.ID, item)
}

func write(a *action.Actor, in useArgs, at *cube.Pos) (action.Used, error) {
	text := ""
	if in.Text != nil {
		text = *in.Text
	}
	switch {
	case in.Entity != "":
		return action.Used{}, errors.New("text goes on a sign or into a book, not on an entity")
	case at != nil && (in.Title != "" || in.Item != "" || !slices.Contains([]string{"", signFront, signBack}, in.Face)):
		return action.Used{}, errors.New("to write on a sign, give only x, y, z, text, and front or back as face")
	case at != nil:
		return action.WriteSign(a, *at, in.Face != signBack, text)
	case in.Item == "" && !a.HeldItem().Is(gamedata.Writable):
		in.Item = "writable_book"
	}
	if in.Item != "" {
		item, err := holdTyped(a, in.Item)
		if err == nil {
			err = action.Hold(a, item)
		}
		if err != nil {
			return action.Used{}, err
		}
	}
	return action.WriteBook(a, text, in.Title)
}
