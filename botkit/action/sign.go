package action

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	// signWidth is how many letters of the usual width fit on a line, and hangingSignWidth on a hanging sign's.
	signWidth        = 15
	hangingSignWidth = 10
	// maxSignLine is how many of the narrowest do.
	maxSignLine = 45
)

// SignText is what a sign says, a line apart by \n. A player or a plugin wrote it.
type SignText struct {
	Front string `json:"front"`
	Back  string `json:"back,omitempty"`
	Waxed bool   `json:"waxed,omitempty"`
}

func joinLines(lines [proto.SignLines]string) string {
	return strings.TrimRight(strings.Join(lines[:], "\n"), "\n")
}

func signTextOf(sign proto.Sign) SignText {
	return SignText{joinLines(sign.Front), joinLines(sign.Back), sign.Waxed}
}

func (t SignText) String() string {
	text := "is blank"
	switch {
	case t.Back != "":
		text = fmt.Sprintf("reads %.400q on the front and %.400q on the back", t.Front, t.Back)
	case t.Front != "":
		text = fmt.Sprintf("reads %.400q", t.Front)
	}
	if t.Waxed {
		text += ", and is waxed"
	}
	return text
}

// signAt returns nil unless the caller can see a sign at pos now.
func signAt(s Senses, pos cube.Pos) *SignText {
	if sign, known := s.Sign(pos); known && (!s.SightOnly || s.inSight(pos)) {
		return new(signTextOf(sign))
	}
	return nil
}

// typedLines splits text that is to be typed into the game. Tabs become spaces.
func typedLines(text string) ([]string, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", " ").Replace(text)
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && illegalInChat(r) }) {
		return nil, errors.New("the text must have no control characters and no §")
	}
	return strings.Split(strings.TrimRight(text, "\n"), "\n"), nil
}

// SignLines lays text out for a sign of that block's or item's name. Text without line breaks is wrapped.
func SignLines(kind, text string) (lines [proto.SignLines]string, err error) {
	width := signWidth
	if strings.Contains(kind, "hanging") {
		width = hangingSignWidth
	}
	all, err := typedLines(text)
	if err != nil {
		return lines, err
	}
	if len(all) == 1 && kind != "" {
		rest := all[0]
		for all = nil; rest != "" && len(all) <= len(lines); {
			cut := breakPoint(rest, width)
			all, rest = append(all, rest[:cut]), strings.TrimPrefix(rest[cut:], " ")
		}
	}
	for _, line := range all {
		if len(all) > len(lines) || proto.TextLength(line) > maxSignLine {
			return lines, fmt.Errorf("the text does not fit: a sign shows %d lines of about %d characters", len(lines), width)
		}
	}
	copy(lines[:], all)
	return lines, nil
}

// WriteSign walks to a sign and replaces the text on its front or its back.
func WriteSign(a *Actor, pos cube.Pos, front bool, text string) (Used, error) {
	if err := errors.Join(a.May(Using), a.MayChange(pos)); err != nil {
		return Used{}, err
	}
	var lines [proto.SignLines]string
	err := a.approachBlock(pos, false, func(pos cube.Pos) (err error) {
		switch sign, _ := a.Sign(pos); {
		case !a.KindAt(pos).IsSign():
			return fmt.Errorf("the %s at %v is not a sign", a.KindAt(pos).Name, pos)
		case sign.Waxed:
			return fmt.Errorf("the sign at %v is waxed, and cannot be changed", pos)
		case sign.Acts:
			return fmt.Errorf("the sign at %v runs a command when it is clicked, and cannot be changed", pos)
		}
		lines, err = SignLines(a.KindAt(pos).Name, text)
		return err
	})
	if err != nil {
		return Used{}, err
	}
	defer a.Concentrate()()
	if err := HoldNothing(a); err != nil {
		return Used{}, err
	}
	if held := a.HeldItem(); held.ID != 0 && held.Durability == 0 { // Dye, ink or wax would go on the sign, and a block beside it.
		return Used{}, errors.New("the bot needs an empty hand to write, and has no free slot")
	}
	old, _ := a.Sign(pos)
	a.Screens.Dismiss()
	if err := a.ClickBlock(pos); err != nil {
		return Used{}, err
	}
	now, err := FillSign(a, pos, front, lines)
	used := Used{[]Effect{effectf("the sign at %v %v", pos, now)}}
	if was := joinLines(*old.Side(front)); was != "" {
		used.Effects = append(used.Effects, effectf("that side read %.400q before", was))
	}
	return used, err
}

// FillSign writes on a sign that the bot has just placed or clicked, and returns what the server then shows on it.
func FillSign(a *Actor, pos cube.Pos, front bool, lines [proto.SignLines]string) (SignText, error) {
	heard := a.pilot.client.Chat.Cursor()
	opened, err := a.holdUntil(openTicks, func() bool { return a.Screens.SignEditor != nil && a.Screens.SignEditor.Pos == pos })
	if err != nil {
		return SignText{}, err
	} else if !opened {
		return SignText{}, a.refusal("let the bot write on the sign", pos, heard)
	}
	a.Screens.Dismiss()
	old, _ := a.Sign(pos)
	a.Send(&proto.SignUpdate{Pos: pos, Front: front, Lines: lines})
	if err := a.Sync(); err != nil {
		return SignText{}, err
	}
	// A plugin may reword the text, and a chat filter takes a moment.
	written, err := a.holdUntil(2*openTicks, func() bool {
		now, _ := a.Sign(pos)
		return now != old || *now.Side(front) == lines
	})
	if err == nil && !written {
		err = a.refusal("change the sign", pos, heard)
	}
	now, _ := a.Sign(pos)
	return signTextOf(now), err
}

// PlaceSign places a sign and writes on its front or its back.
func PlaceSign(a *Actor, pos cube.Pos, options PlaceOptions, front bool, text string) (Placed, error) {
	item := cmp.Or(options.Item, a.HeldItem())
	if item.Places == nil || !item.Places.IsSign() {
		return Placed{}, fmt.Errorf("only a sign takes text, and %s is none", item.Name)
	}
	lines, err := SignLines(item.Name, text)
	if err != nil {
		return Placed{}, err
	}
	a.Screens.Dismiss()
	placed, err := Place(a, pos, options)
	if err != nil || placed.ByOther {
		return placed, err
	}
	written, err := FillSign(a, pos, front, lines)
	if placed.Sign = &written; err != nil {
		err = fmt.Errorf("placed the sign, but %w", err)
	}
	return placed, err
}
