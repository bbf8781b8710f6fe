package dialog

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// The kinds of input.
const (
	textInput    = "text"
	booleanInput = "boolean"
	numberInput  = "number_range"
	optionInput  = "single_option"
)

// Input is a field of a dialog.
type Input struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	// Kind is text, boolean, number_range or single_option.
	Kind    string   `json:"kind"`
	Initial string   `json:"initial"`
	Options []Option `json:"options,omitempty"`

	tag nbt.Tag
}

// Option is one of the values of a single_option.
type Option struct {
	ID    string `json:"id"`
	Label string `json:"label,omitempty"`
}

func (d *Dialog) parseInput(tag nbt.Tag) Input {
	in := Input{Key: tag.Get("key").Text(), Label: words(tag.Get("label")), Kind: gamedata.Bare(tag.Get("type").Text()), tag: tag}
	switch initial := tag.Get("initial"); in.Kind {
	case booleanInput:
		in.Initial = strconv.FormatBool(initial.Bool())
	case numberInput:
		in.Initial = numberText(in.initialNumber())
	case optionInput:
		for i, entry := range d.parts(tag.Get("options")) {
			option := Option{cmp.Or(entry.Get("id").Text(), entry.Text()), words(entry.Get("display"))}
			if in.Options = append(in.Options, option); i == 0 || entry.Get("initial").Bool() {
				in.Initial = option.ID
			}
		}
	default:
		in.Initial = initial.Text()
	}
	return in
}

func (in Input) ends() (low, high float64) {
	start, end := in.tag.Get("start").Float(), in.tag.Get("end").Float()
	return min(start, end), max(start, end)
}

func (in Input) initialNumber() float64 {
	if initial := in.tag.Get("initial"); initial.Exists() {
		return initial.Float()
	}
	low, high := in.ends()
	return (low + high) / 2
}

func (in Input) maxLength() int { return int(cmp.Or(in.tag.Get("max_length").Int(), 32)) }

func numberText(n float64) string { return strconv.FormatFloat(n, 'f', -1, 32) }

// accepts words the values that the input takes.
func (in Input) accepts() string {
	switch in.Kind {
	case booleanInput:
		return "true or false"
	case numberInput:
		low, high := in.ends()
		text := fmt.Sprintf("a number from %s to %s", numberText(low), numberText(high))
		if step := in.tag.Get("step").Float(); step > 0 {
			text += fmt.Sprintf(" in steps of %s from %s", numberText(step), in.Initial)
		}
		return text
	case optionInput:
		options := make([]string, len(in.Options))
		for i, option := range in.Options {
			if options[i] = fmt.Sprintf("%.64q", option.ID); option.Label != "" {
				options[i] += fmt.Sprintf(" (%.64q)", option.Label)
			}
		}
		return "one of " + strings.Join(options, ", ")
	}
	if in.tag.Get("multiline").Exists() {
		return fmt.Sprintf("text of up to %d characters", in.maxLength())
	}
	return fmt.Sprintf("one line of up to %d characters", in.maxLength())
}

func (in Input) String() string {
	return fmt.Sprintf("input %.64q, labelled %q: %s; now %.200q", in.Key, in.Label, in.accepts(), in.Initial)
}

// value is an input's content as a command has it, and as a plugin gets it.
type value struct {
	text string
	tag  nbt.Tag
}

var errNotAccepted = errors.New("not accepted")

// read takes only what a player could enter, since a server may count on that.
func (in Input) read(typed string) (value, error) {
	switch in.Kind {
	case booleanInput:
		on, err := strconv.ParseBool(strings.TrimSpace(typed))
		text := strconv.FormatBool(on)
		if own := in.tag.Get("on_" + text); own.Exists() {
			text = own.Text()
		}
		return value{text, nbt.Bool(on)}, err
	case numberInput:
		n, err := strconv.ParseFloat(strings.TrimSpace(typed), 32)
		low, high := in.ends()
		step := in.tag.Get("step").Float()
		if !(n >= low && n <= high) || step > 0 && math.Abs(math.Remainder(n-in.initialNumber(), step)) > step/1000 {
			err = errNotAccepted
		}
		return value{numberText(n), nbt.Float(float32(n))}, err
	case optionInput:
		i := slices.IndexFunc(in.Options, func(o Option) bool { return o.ID == typed })
		if i < 0 {
			i = slices.IndexFunc(in.Options, func(o Option) bool { return strings.EqualFold(cmp.Or(o.Label, o.ID), strings.TrimSpace(typed)) })
		}
		if i < 0 {
			return value{}, errNotAccepted
		}
		return value{in.Options[i].ID, nbt.String(in.Options[i].ID)}, nil
	}
	multiline := in.tag.Get("multiline").Exists()
	illegal := func(r rune) bool { return r == '§' || unicode.IsControl(r) && (r != '\n' || !multiline) }
	if typed != in.Initial && (proto.TextLength(typed) > in.maxLength() || strings.ContainsFunc(typed, illegal)) {
		return value{}, errNotAccepted
	}
	// The game escapes text so that it can stand between quotes in a command.
	return value{strings.NewReplacer(`\`, `\\`, `"`, `\"`, `'`, `\'`, "\n", `\n`).Replace(typed), nbt.String(typed)}, nil
}
