package bots

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// abilityTools names the tool that offers each ability. Turning the tool off forbids the ability.
var abilityTools = [action.Abilities]string{
	action.Moving: "move_to_position", action.Flying: "fly_to", action.Digging: "dig_block", action.Placing: "place_block",
	action.Using: "use", action.Attacking: "attack", action.Crafting: "craft_item", action.Smelting: "smelt_item",
	action.Transferring: "transfer_items", action.Chatting: "send_chat", action.Farming: "farm", action.Tending: "tend_animals",
}

// adviceFor holds the words that follow a failure of each kind. A tool's name is in braces,
// and a caller gets the first wording that names only tools that it has.
var adviceFor = [cause.Kinds][]string{
	cause.UnknownBot:     {"; {list_bots} shows those there are"},
	cause.TooManyBots:    {"; remove one with {remove_bot}"},
	cause.EntityNotFound: {"; {find_entity} shows what is near"},
	cause.PlayerNotFound: {"; {find_entity} lists those near"},
	cause.InventoryFull:  {"; drop or store something with {transfer_items}"},
	cause.NoPortal:       {"; take it to one, or make one with {make_portal}", "; take it to one"},
	cause.CannotFly:      {"; use {move_to_position}"},

	cause.NoWayToDig: {". Get there first: {move_to_position} with dig, bridge and a range of 2"},
	cause.DropNeedsTool: {
		"; {obtain} makes one, and {dig_block} with force destroys it all the same", "; {dig_block} with force destroys it all the same", "; {obtain} makes one",
	},
	cause.Irreplaceable: {"; {dig_block} with force destroys it all the same"},
	cause.NoViewToPlace: {"; stand higher or on another side, or use {build}, which puts up scaffolding", "; stand higher or on another side"},
	cause.NotABlock:     {", or try {use}"},

	cause.NeedsPosition: {"; give x, y and z"},
	cause.WouldDamage:   {"; pass that as item if it is meant"},
	cause.WouldPlace:    {"; name an item, or use {place_block}", "; name an item"},

	cause.MissingIngredients: {". {obtain} gets the ingredients too"},
	cause.AlsoSmelted:        {", as {get_recipe} shows"},
	cause.OnlyAtStation:      {"; use {window}, with cut or smith"},
	cause.OnlySmelted:        {"; use {smelt_item}"},
	cause.FurnaceOccupied:    {"; take that out with {transfer_items} first"},
	cause.FurnaceTimeout:     {", and {transfer_items} takes it out"},
	cause.FurnaceOut: {
		"; add fuel with {transfer_items}, and next time raise fuelCount or leave fuelItem out", "; next time raise fuelCount or leave fuelItem out",
	},

	cause.FoodIsNotDug:  {"; use {obtain}"},
	cause.NotInNature:   {"; use {obtain}, which also crafts, smelts and hunts"},
	cause.CreativeDrops: {"; {obtain} or {equip_item} takes items from the creative inventory", "; {equip_item} takes items from the creative inventory"},
	cause.MissingTool:   {"; {obtain} makes one"},
	cause.NoWildAnimal:  {"; {attack} kills one if its owner agrees"},

	cause.MissingSupplies: {"; get that with {obtain} or {transfer_items}, and call again", "; give the bot that, and call again"},
	cause.NoField:         {"; give crop, from and to, to make one"},

	cause.Unplaceable: {" ({use} pours a bucket of lava)"},
	cause.MissingMaterials: {
		"; set gather to have the bot get them{obtain|}, take them from a chest with {transfer_items}, or set partial to build what can be built",
		"; give the bot those, or set partial to build what can be built",
	},
	cause.NotGatherable:   {"; give the bot those, or set partial to build without them"},
	cause.StorageInTheWay: {"; move the plan, or remove it with {dig_block}", "; move the plan"},
}

// wording returns the first of the wordings whose tools the caller has, directly or in scripts, or "".
func (c *botCall) wording(wordings ...string) string {
	for _, wording := range wordings {
		text, tools := toolsIn(wording)
		if !slices.ContainsFunc(tools, c.lacks) {
			return text
		}
	}
	return ""
}

func (c *botCall) lacks(name string) bool {
	return !c.Profile.Grants(c.shared.access[name]) && !c.Profile.GrantsInScripts(c.shared.access[name])
}

// toolsIn takes the braces out of a wording. A name with a bar after it is needed, but not shown.
func toolsIn(wording string) (text string, tools []string) {
	for {
		before, rest, found := strings.Cut(wording, "{")
		if !found {
			return text + wording, tools
		}
		var name string
		name, wording, _ = strings.Cut(rest, "}")
		name, hidden := strings.CutSuffix(name, "|")
		if text, tools = text+before, append(tools, name); !hidden {
			text += name
		}
	}
}

// advisedError is a failure whose text has its advice.
type advisedError struct {
	text string
	err  error
}

func (e *advisedError) Error() string { return e.text }
func (e *advisedError) Unwrap() error { return e.err }

// advise adds to a failure what the caller can do about it with these tools. It may be applied twice.
func (c *botCall) advise(err error) error {
	if err == nil {
		return nil
	}
	return &advisedError{cause.Explain(err, c.reword), err}
}

func (c *botCall) reword(err error, text string) string {
	switch err := err.(type) { //nolint:errorlint // cause.Explain visits each link of the chain.
	case *advisedError:
		return err.text
	case *cause.Error:
		return text + c.wording(adviceFor[err.Kind]...)
	case *action.AbilityError:
		return fmt.Sprintf("%v: %s is turned off for this profile", action.ErrForbidden, abilityTools[err.Ability])
	case *supply.NoSourceError:
		if errors.Is(err, supply.ErrNoSource) && err.Way.Method == supply.Harvesting {
			return text + "; move to a ripe field" + c.wording(", or sow one with {farm}")
		} else if errors.Is(err, supply.ErrNoSource) {
			return text + "; move to where there is one, or name chests that hold the item"
		}
	case *botkit.BusyError:
		if err.Foreign {
			return text + ", which belongs to another profile" + c.wording("; wait for it with {script_status}, or use another bot", "; wait, or use another bot")
		}
		return text + c.wording("; wait for it with {script_status}, {stop} it, or pass replace=true", "; wait, or pass replace=true")
	}
	return text
}
