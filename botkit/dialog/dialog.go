// Package dialog reads the dialogs that servers show from 1.21.6 on, and works out
// what a press of a button sends. All text in a dialog is the server's.
package dialog

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/brief"
)

const (
	// maxParts bounds each of a dialog's lists, and maxText each of its texts, in bytes.
	maxParts = 256
	maxText  = 2000
)

// Dialog is a screen of text, inputs and buttons.
type Dialog struct {
	Title   string   `json:"title"`
	Body    []string `json:"body,omitempty"`
	Inputs  []Input  `json:"inputs,omitempty"`
	Buttons []Button `json:"buttons"`
	// Cut says that a list was longer than is shown.
	Cut bool `json:"cut,omitempty"`
	// StaysOpen says that a press does not close it.
	StaysOpen bool `json:"-"`
	// Escape is the button that the Escape key presses, if any. Locked says that the key does nothing.
	Escape *Button `json:"-"`
	Locked bool    `json:"-"`
}

// Button is one of a dialog's buttons.
type Button struct {
	Label   string `json:"label"`
	Tooltip string `json:"tooltip,omitempty"`
	// Command is what it runs as the player, with $(key) for each input.
	Command string `json:"command,omitempty"`
	// Link is a web address, or text to copy. A bot can only show it.
	Link string `json:"link,omitempty"`

	kind   string
	action nbt.Tag
	// next is the dialog that it shows.
	next nbt.Tag
}

// Registry returns the definition of a dialog that the server has registered under a name.
type Registry func(name string) nbt.Tag

func words(tag nbt.Tag) string { return brief.Text(proto.TextFromTag(tag).String(), maxText) }

// parts returns the entries of a list, for which a single one may stand.
func (d *Dialog) parts(tag nbt.Tag) (all []nbt.Tag) {
	if tag.Exists() && tag.Kind() != nbt.KindList {
		return []nbt.Tag{tag}
	}
	d.Cut = d.Cut || tag.Len() > maxParts
	for i := range min(tag.Len(), maxParts) {
		all = append(all, tag.Index(i))
	}
	return all
}

// Parse reads a dialog's definition. What it does not know is left out.
func Parse(tag nbt.Tag, registry Registry) Dialog {
	resolve := func(reference nbt.Tag) nbt.Tag {
		if reference.Kind() == nbt.KindString {
			return registry(gamedata.Bare(reference.Text()))
		}
		return reference
	}
	d := Dialog{Title: words(tag.Get("title")), Buttons: []Button{}, StaysOpen: tag.Get("after_action").Text() == "none"}
	d.Locked = tag.Get("can_close_with_escape").Exists() && !tag.Get("can_close_with_escape").Bool()
	for _, part := range d.parts(tag.Get("body")) {
		d.Body = append(d.Body, bodyText(part))
	}
	for _, input := range d.parts(tag.Get("inputs")) {
		d.Inputs = append(d.Inputs, d.parseInput(input))
	}
	last := tag.Get("exit_action")
	switch gamedata.Bare(tag.Get("type").Text()) {
	case "notice":
		if last = tag.Get("action"); !last.Exists() {
			last = nbt.Compound(nbt.F("label", nbt.String("Ok")))
		}
	case "confirmation":
		d.Buttons, last = append(d.Buttons, parseButton(tag.Get("yes"), resolve)), tag.Get("no")
	case "multi_action":
		for _, button := range d.parts(tag.Get("actions")) {
			d.Buttons = append(d.Buttons, parseButton(button, resolve))
		}
	case "dialog_list":
		for _, entry := range d.parts(tag.Get("dialogs")) {
			next := resolve(entry)
			if d.Cut = d.Cut || !next.Exists(); next.Exists() { // A tag of dialogs is not known here.
				d.Buttons = append(d.Buttons, Button{Label: cmp.Or(words(next.Get("external_title")), words(next.Get("title"))), next: next})
			}
		}
	}
	if last.Exists() {
		d.Escape = new(parseButton(last, resolve))
		d.Buttons = append(d.Buttons, *d.Escape)
	}
	return d
}

func bodyText(part nbt.Tag) string {
	item := part.Get("item")
	if !item.Exists() {
		return words(part.Get("contents"))
	}
	description := part.Get("description")
	name := brief.Text(gamedata.Bare(cmp.Or(item.Get("id").Text(), item.Text())), maxText)
	return strings.TrimSpace(fmt.Sprintf("[%d %s] %s", max(item.Get("count").Int(), 1), name, cmp.Or(words(description.Get("contents")), words(description))))
}

func parseButton(tag nbt.Tag, resolve func(nbt.Tag) nbt.Tag) Button {
	action := tag.Get("action")
	b := Button{Label: words(tag.Get("label")), Tooltip: words(tag.Get("tooltip")), kind: gamedata.Bare(action.Get("type").Text()), action: action}
	switch b.kind {
	case "run_command":
		b.Command = action.Get("command").Text()
	case "dynamic/run_command":
		b.Command = action.Get("template").Text()
	case "show_dialog":
		b.next = resolve(action.Get("dialog"))
	case "open_url", "copy_to_clipboard", "suggest_command":
		b.Link = brief.Text(cmp.Or(action.Get("url").Text(), action.Get("value").Text(), action.Get("command").Text()), maxText)
	}
	return b
}

func (d Dialog) String() string {
	lines := []string{fmt.Sprintf("Dialog %q", d.Title)}
	for _, text := range d.Body {
		lines = append(lines, fmt.Sprintf("%q", text))
	}
	for _, input := range d.Inputs {
		lines = append(lines, input.String())
	}
	for i, b := range d.Buttons {
		line := fmt.Sprintf("button %d: %q", i+1, b.Label)
		for _, more := range [][2]string{{"tooltip", b.Tooltip}, {"runs", b.Command}, {"offers", b.Link}} {
			if more[1] != "" {
				line += fmt.Sprintf(", %s %.300q", more[0], more[1])
			}
		}
		lines = append(lines, line)
	}
	if d.Cut {
		lines = append(lines, "It has more, which is not shown.")
	}
	return strings.Join(lines, "\n")
}
