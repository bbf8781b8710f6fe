package bots

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/skill/station"
	"github.com/mcsteward/mcsteward/botkit/skill/window"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const windowName = "window"

func windowTools() []botTool {
	return []botTool{jobTool(about{
		Name: windowName, Toolset: access.BotActions,
		Description: "Work menus, dialogs, villagers and stations. Each action shows what is open afterwards. " +
			"open: the block at xyz, an entity, or the menu of an item that the bot has. " +
			"list: what is open, also if a command or plugin opened it. " +
			"click: a slot, or the item named in one (an item that comes loose goes to the inventory; with puts one there instead); or a dialog's button, with inputs. " +
			"trade: an offer, or for an item, count times, with entity or the open merchant. close. " +
			"These walk to the station at xyz, else the nearest, else place the bot's own: " +
			"enchant item (without offer, only shows the offers); anvil: mend item with its material, combine it with another, or name it text; " +
			"smith: upgrade item to netherite, or trim it by template and with; cut: count of item at a stonecutter; " +
			`brew: count of the potion item, such as "strong_healing" or "splash swiftness", from water bottles and ingredients that the bot has.`,
		Example: `window({action: "open", ...find_blocks("chest")[0]}).slots; window("close")`,
	}, workWindow)}
}

type windowArgs struct {
	Action   string          `json:"action" enum:"open,list,click,trade,close,enchant,anvil,smith,cut,brew"`
	X        *float64        `json:"x,omitempty"`
	Y        *float64        `json:"y,omitempty"`
	Z        *float64        `json:"z,omitempty"`
	Entity   string          `json:"entity,omitempty" doc:"a kind such as villager, a name, or #id"`
	Item     string          `json:"item,omitempty" doc:"a kind, or a custom name"`
	Slot     *int            `json:"slot,omitempty" min:"0"`
	Mouse    string          `json:"mouse,omitempty" enum:"left,right,shift-left,shift-right"`
	Button   string          `json:"button,omitempty" doc:"its label, or its number from 1"`
	Inputs   json.RawMessage `json:"inputs,omitempty" doc:"a dialog's values, by key"`
	Text     *string         `json:"text,omitempty" doc:"typed into an anvil, or on a sign that the server opened"`
	Offer    int             `json:"offer,omitempty" doc:"its number" min:"1"`
	Count    int             `json:"count" default:"1" min:"1" max:"2304"`
	With     string          `json:"with,omitempty" doc:"a second item of the bot's: a material, or a book by its enchantment"`
	Template string          `json:"template,omitempty"`
}

// windowResult is what an action of window did, and what is open after it.
type windowResult struct {
	window.Outcome
	Made    action.ItemStacks `json:"made,omitempty"`
	Station *cube.Pos         `json:"station,omitempty"`
	// quiet leaves out that nothing is open.
	quiet bool
}

func (r windowResult) String() string {
	parts := []string{r.Did}
	if len(r.Said) > 0 {
		parts = append(parts, "The server said:", tool.Quote(strings.Join(r.Said, "\n")))
	}
	if r.Kind != "" {
		parts = append(parts, "Open now:", tool.Quote(r.View.String()))
	} else if !r.quiet {
		parts = append(parts, r.View.String())
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

func (r windowResult) masked(mask func(string) string) fmt.Stringer {
	for i, line := range r.Said {
		r.Said[i] = mask(line)
	}
	return r
}

func workWindow(a *action.Actor, in windowArgs) (out windowResult, err error) {
	at, err := optionalPos(in.X, in.Y, in.Z)
	if err != nil {
		return out, err
	}
	switch in.Action {
	case "list", "open":
		out.Outcome, err = openWindow(a, in, at)
	case "click":
		out.Outcome, err = clickWindow(a, in, at)
	case "close":
		out.Outcome, err = window.Close(a)
	case "trade":
		out, err = trade(a, in)
	default:
		out, err = workStation(a, in, at)
	}
	if errors.Is(err, window.ErrNothingOpen) {
		err = fmt.Errorf("%w; open one first", err)
	}
	return out, err
}

func optionalPos(x, y, z *float64) (*cube.Pos, error) {
	switch {
	case x == nil && y == nil && z == nil:
		return nil, nil
	case x == nil || y == nil || z == nil:
		return nil, errors.New("give all of x, y and z, or none")
	}
	return new(xyzArgs{*x, *y, *z}.pos()), nil
}

func openWindow(a *action.Actor, in windowArgs, at *cube.Pos) (window.Outcome, error) {
	switch {
	case at != nil && in.Entity != "", in.Item != "" && (at != nil || in.Entity != ""):
		return window.Outcome{}, errors.New("give only one of a position, an entity and an item")
	case at != nil:
		return window.OpenBlock(a, *at)
	case in.Entity != "":
		target, err := a.NearestEntity(in.Entity, targetDistance)
		if err != nil {
			return window.Outcome{}, err
		}
		return window.OpenEntity(a, target.ID)
	case in.Item != "" && in.Action == "open":
		item, err := holdTyped(a, in.Item)
		if err != nil {
			return window.Outcome{}, err
		}
		return window.OpenItem(a, item)
	case in.Action == "open" && action.OpenScreen(a.Senses) == "":
		return window.Outcome{}, errors.New("open needs x, y and z, an entity or an item; a menu that a command opens comes with send_chat")
	}
	return window.Outcome{View: window.List(a.Senses)}, nil
}

func clickWindow(a *action.Actor, in windowArgs, at *cube.Pos) (window.Outcome, error) {
	if at != nil || in.Entity != "" {
		return window.Outcome{}, errors.New("click acts on what is open, and takes no position or entity; open it first")
	}
	click := window.Click{
		Slot: in.Slot, Item: in.Item, Put: in.With, Count: in.Count, Button: in.Button, Text: in.Text,
		Right: strings.HasSuffix(in.Mouse, "right"), Shift: strings.HasPrefix(in.Mouse, "shift"), Inputs: map[string]string{},
	}
	var given map[string]json.RawMessage
	if len(in.Inputs) > 0 && json.Unmarshal(in.Inputs, &given) != nil {
		return window.Outcome{}, errors.New("inputs must be an object")
	}
	for key, raw := range given {
		text := string(raw) // A number or a boolean reads as it is written.
		if text == "null" {
			continue
		}
		if json.Unmarshal(raw, &text) != nil && strings.ContainsAny(text[:1], "[{") {
			return window.Outcome{}, fmt.Errorf("input %.64q must be text, a number, true or false", key)
		}
		click.Inputs[key] = text
	}
	return click.Do(a)
}

func trade(a *action.Actor, in windowArgs) (out windowResult, err error) {
	if err := errors.Join(a.May(action.Using), a.May(action.Transferring)); err != nil {
		return out, err
	}
	opens := in.Entity != "" || len(a.Inventory.Offers()) == 0
	if opens {
		target, err := a.NearestEntity(cmp.Or(in.Entity, "villager"), targetDistance)
		if err != nil {
			return out, err
		}
		if _, err := station.OpenMerchant(a, target.ID); err != nil {
			return out, err
		}
	}
	if in.Offer == 0 && in.Item == "" {
		out.Did, out.View = "Nothing was traded: name an offer or an item.", window.List(a.Senses)
		return out, nil
	}
	if in.Offer == 0 {
		in.Offer, err = station.OfferOf(a.Senses, in.Item)
	}
	var made station.Made
	if err == nil {
		made, err = station.Trade(a, in.Offer, in.Count)
	}
	if opens {
		action.CloseWindow(a)
		err = cmp.Or(err, a.Sync())
	}
	return windowResult{Outcome: window.Outcome{View: window.List(a.Senses), Did: made.String()}, Made: made.Items, quiet: true}, err
}

func workStation(a *action.Actor, in windowArgs, at *cube.Pos) (out windowResult, err error) {
	if in.Item == "" {
		return out, fmt.Errorf("%s needs item", in.Action)
	}
	var done station.Enchanted
	switch in.Action {
	case "brew":
		bottle, err := station.ParseBottle(in.Item)
		if err != nil {
			return out, err
		}
		done.Made, err = station.Brew(a, bottle, in.Count, at)
		return stationResult(done), err
	case "cut":
		done.Made, err = cutStone(a, in, at)
		return stationResult(done), err
	}
	var item, with, template *action.Choice
	for i, choice := range []**action.Choice{&item, &with, &template} {
		if typed := []string{in.Item, in.With, in.Template}[i]; typed != "" {
			choose := action.ChooseToSpend
			if choice == &item {
				choose = action.Choose
			}
			chosen, err := choose(a.Senses, typed, action.OwnStacks(a.Senses), "the bot")
			if err != nil {
				return out, err
			}
			*choice = &chosen
		}
	}
	switch in.Action {
	case "enchant":
		done, err = station.Enchant(a, *item, in.Offer, at)
	case "smith":
		done.Made, err = station.Smith(a, *item, template, with, at)
	default:
		done.Made, err = station.Anvil(a, *item, station.AnvilWork{With: with, Name: *cmp.Or(in.Text, new(""))}, at)
	}
	return stationResult(done), err
}

func stationResult(done station.Enchanted) windowResult {
	out := windowResult{Made: done.Items, Station: done.Station, quiet: true}
	if out.EnchantOffers = done.Offers; done.Station != nil {
		out.Did = done.String()
	}
	return out
}

func cutStone(a *action.Actor, in windowArgs, at *cube.Pos) (station.Made, error) {
	item, err := a.Data.Items.Find(in.Item)
	if err != nil {
		return station.Made{}, err
	}
	if in.With == "" {
		return station.Cut(a, item, in.Count, nil, at)
	}
	input, err := action.OwnItem(a.Senses, in.With)
	if err != nil {
		return station.Made{}, err
	}
	return station.Cut(a, item, in.Count, input, at)
}

// screenNotice says that the server has something open for the bot, or returns "".
func (c *botCall) screenNotice() string {
	bot, _, _ := c.shared.Fleet.Find(c.caller, c.Bot)
	if bot == nil {
		return ""
	}
	if open := bot.OpenScreen(); open != "" {
		return fmt.Sprintf("\nThe bot has %s open%s.", open, c.wording("; {window} lists, clicks or closes it"))
	}
	return ""
}
