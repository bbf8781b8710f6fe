package players

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// dataFields are those that readState reads, and itemLists the ones that hold items.
var (
	itemLists  = []string{"Inventory", "EnderItems"}
	dataFields = append([]string{
		"Pos", "Rotation", "Dimension", "Health", "foodLevel", "XpLevel", "playerGameType", "SelectedItemSlot", "equipment", "active_effects",
		"respawn", "SpawnX", "SpawnY", "SpawnZ", "SpawnDimension", "LastDeathLocation",
	}, itemLists...)
)

var (
	errTooLong  = errors.New("the player's data is too long for the console")
	errNoData   = errors.New("the server has no such data")
	errWithheld = errors.New("the data may hold a book")
	errNoTests  = errors.New(`the server has no "execute unless data"`)
)

// askData reads an online player's data from the server's memory, less the
// lists of items that it withholds.
func (d *Directory) askData(ctx context.Context, who Identity) (data nbt.Tag, withheld []string, err error) {
	target := who.Name
	if !join.IsAccountName(target) {
		target = who.UUID.String() // A command would take other characters for syntax.
	}
	if run, _ := d.tracker.traits(); run.foreign {
		return nbt.Tag{}, nil, errUnreadable
	}
	wary := d.logsBooks()
	var books []string
	if wary {
		books = append(bookPaths("Inventory[]", "EnderItems[]"), "RootVehicle") // A donkey or a boat may carry one.
	}
	data, err = d.askPath(ctx, target, "", books)
	if errors.Is(err, errNoTests) { // The server lacks "execute if data", so it is not based on Mojang's code.
		wary = false
		data, err = d.askPath(ctx, target, "", nil)
	}
	// Books and full shulker boxes can make the whole longer than a console line.
	if errors.Is(err, errTooLong) || errors.Is(err, errWithheld) {
		return d.askFields(ctx, target, wary)
	}
	return data, nil, err
}

func (d *Directory) askFields(ctx context.Context, target string, wary bool) (data nbt.Tag, withheld []string, err error) {
	var fields []nbt.Field
	for _, name := range dataFields {
		var books []string
		if wary && slices.Contains(itemLists, name) {
			books = bookPaths(name + "[]")
		}
		switch value, err := d.askPath(ctx, target, name, books); {
		case err == nil:
			fields = append(fields, nbt.F(name, value))
		case books != nil && errors.Is(err, errWithheld), errors.Is(err, errTooLong):
			withheld = append(withheld, name)
		case !errors.Is(err, errNoData) || name == "Pos": // Only someone who has left has no position.
			return nbt.Tag{}, nil, err
		}
	}
	return nbt.Compound(fields...), withheld, nil
}

// askPath reads one field, or all for "". If any of the paths in unless exists,
// the server prints nothing. One command tests and reads, so nothing changes in between.
func (d *Directory) askPath(ctx context.Context, target, field string, unless []string) (data nbt.Tag, err error) {
	command := strings.TrimSpace("data get entity " + target + " " + field)
	if len(unless) > 0 {
		command = "execute " + unlessData("entity "+target, unless) + " run " + command
	}
	problem := d.ask(ctx, command, func(lines []string) bool {
		if data, err = parseData(lines); !errors.Is(err, errUnreadable) || len(unless) == 0 {
			return !errors.Is(err, errUnreadable)
		}
		if err = errWithheld; slices.ContainsFunc(lines, isSyntaxError) {
			err = errNoTests
		}
		return true
	})
	if problem != nil {
		return nbt.Tag{}, problem
	}
	return data, err
}

func isSyntaxError(line string) bool {
	return strings.HasSuffix(line, console.SyntaxMark) || strings.HasPrefix(line, "Unknown command") || console.IsMarkerPreamble(line)
}

func parseData(lines []string) (nbt.Tag, error) {
	for i, line := range lines {
		if line == "No entity was found" || strings.HasPrefix(line, "Found no elements matching") {
			return nbt.Tag{}, errNoData
		}
		// The line starts with the player's display name, which teams and plugins decorate.
		if _, text, ok := strings.Cut(line, " has the following entity data: "); ok {
			data, _, err := nbt.ParsePrefix(strings.Join(append([]string{text}, lines[i+1:]...), "\n"))
			if err != nil {
				return nbt.Tag{}, errTooLong
			}
			return data, nil
		}
	}
	return nbt.Tag{}, errUnreadable
}
