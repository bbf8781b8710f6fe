package dialog

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	// maxCommandBytes is far more than a player's command may have.
	maxCommandBytes = 4096
	// maxAnswerBytes keeps an answer within the 32 KiB that a server allows for it in memory, or else it kicks.
	maxAnswerBytes = 12 << 10
)

// Outcome is what a press comes to. At most one field is set.
type Outcome struct {
	// Command is to be run as the player. It has no slash.
	Command string
	Answer  *proto.CustomClickAction
	// Next is a dialog to show in this one's place.
	Next nbt.Tag
}

// Button finds a button by its label or, failing that, by its number from 1.
func (d Dialog) Button(typed string) (Button, error) {
	typed = strings.TrimSpace(typed)
	found := slices.DeleteFunc(slices.Clone(d.Buttons), func(b Button) bool { return !strings.EqualFold(strings.TrimSpace(b.Label), typed) })
	switch number, err := strconv.Atoi(typed); {
	case len(found) == 1:
		return found[0], nil
	case err == nil && number >= 1 && number <= len(d.Buttons):
		return d.Buttons[number-1], nil
	case len(found) > 1:
		return Button{}, fmt.Errorf("%d buttons are labelled %.64q; give the number of one", len(found), typed)
	}
	return Button{}, fmt.Errorf("the dialog has no button %.64q; give a label, or a number from 1 to %d", typed, len(d.Buttons))
}

// Press works out a press of b, with the inputs set to typed by key. The others keep their initial values.
func (d Dialog) Press(b Button, typed map[string]string) (Outcome, error) {
	for _, key := range slices.Sorted(maps.Keys(typed)) {
		if !slices.ContainsFunc(d.Inputs, func(in Input) bool { return in.Key == key }) {
			return Outcome{}, fmt.Errorf("the dialog has no input with the key %.64q", key)
		}
	}
	values := map[string]value{}
	for _, in := range d.Inputs {
		text, given := typed[in.Key]
		if !given {
			text = in.Initial
		}
		var err error
		if values[in.Key], err = in.read(text); err != nil {
			return Outcome{}, fmt.Errorf("input %.64q takes %s, not %.64q", in.Key, in.accepts(), text)
		}
	}
	id := gamedata.Bare(b.action.Get("id").Text())
	switch b.kind {
	case "run_command":
		return Outcome{Command: strings.TrimPrefix(b.Command, "/")}, nil
	case "dynamic/run_command":
		return Outcome{Command: strings.TrimPrefix(fill(b.Command, values), "/")}, nil
	case "custom":
		return Outcome{Answer: &proto.CustomClickAction{ID: id, Payload: b.action.Get("payload")}}, nil
	case "dynamic/custom":
		payload, err := answerOf(b.action.Get("additions"), values)
		return Outcome{Answer: &proto.CustomClickAction{ID: id, Payload: payload}}, err
	}
	return Outcome{Next: b.next}, nil
}

func answerOf(additions nbt.Tag, values map[string]value) (nbt.Tag, error) {
	var fields []nbt.Field
	for name, tag := range additions.Fields() {
		if _, replaced := values[name]; !replaced {
			fields = append(fields, nbt.F(name, tag))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		fields = append(fields, nbt.F(key, values[key].tag))
	}
	payload := nbt.Compound(fields...)
	if data, err := nbt.Append(nil, payload); err != nil || len(data) > maxAnswerBytes {
		return payload, errors.New("the answer is longer than a server takes; shorten the inputs")
	}
	return payload, nil
}

// fill replaces each $(key), in one pass, so that a value is never read as a template.
func fill(template string, values map[string]value) string {
	var filled strings.Builder
	for filled.Len() < maxCommandBytes {
		before, rest, _ := strings.Cut(template, "$(")
		key, after, closed := strings.Cut(rest, ")")
		if !closed {
			break
		}
		filled.WriteString(before + values[key].text)
		template = after
	}
	return filled.String() + template
}
