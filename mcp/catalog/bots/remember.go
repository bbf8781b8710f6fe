package bots

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/memory"
	"github.com/mcsteward/mcsteward/botkit/script"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func memoryTools() []botTool {
	return []botTool{
		callTool(about{
			Name: "remember", Toolset: access.BotActions, Effect: tool.Destroys,
			Description: "Keep a place, a note or a script under a name, across restarts. With only a name, it is where the bot stands. " +
				"Walk there later with move_to_position place=NAME; run a script with run_code script=NAME. Parts that you leave out stay as they were.",
			Example: `remember("home"); remember("wheat", {note: "ripe at noon"})`,
		}, []tool.Property{botArgument}, remember),
		callTool(about{
			Name: "recall", Toolset: access.BotActions, Effect: tool.Reads, Long: true,
			Description: "Show what the bot remembers: named places, notes and scripts, and by itself its bed, deaths, portals and what it saw in chests. " +
				"Call it at the start of a conversation. It also finds which chests held an item.",
			Example: `remember("home"); recall("home")[0].position`,
		}, []tool.Property{botArgument}, recall),
	}
}

type rememberArgs struct {
	Name   string   `json:"name"`
	X      *float64 `json:"x,omitempty" doc:"with y and z, in the bot's dimension"`
	Y      *float64 `json:"y,omitempty"`
	Z      *float64 `json:"z,omitempty"`
	Note   *string  `json:"note,omitempty"`
	Code   *string  `json:"code,omitempty" doc:"JavaScript, as for run_code; it is not run now"`
	Forget bool     `json:"forget,omitempty" doc:"forget the name instead"`
}

// position returns nil if the call is about none.
func (in rememberArgs) position(here cube.Pos) (*cube.Pos, error) {
	switch {
	case in.X != nil && in.Y != nil && in.Z != nil:
		if at := (cube.Vec{X: *in.X, Y: *in.Y, Z: *in.Z}); max(at.X, -at.X, at.Y, -at.Y, at.Z, -at.Z) <= cube.WorldEdge {
			return new(at.Pos()), nil
		}
		return nil, errors.New("that position is outside the world")
	case in.X != nil || in.Y != nil || in.Z != nil:
		return nil, errors.New("give all of x, y and z, or none for where the bot stands")
	case in.Note == nil && in.Code == nil:
		return &here, nil
	}
	return nil, nil
}

func (c *botCall) senses(ctx context.Context) (action.Senses, error) {
	bot, err := c.bot()
	if err != nil {
		return action.Senses{}, err
	}
	return bot.Senses(ctx, c.caller)
}

func remember(ctx context.Context, c *botCall, in rememberArgs) (said message, err error) {
	s, err := c.senses(ctx)
	if err != nil {
		return "", err
	}
	pos, err := in.position(s.Body.Pos.Pos())
	if err != nil {
		return "", err
	}
	if in.Code != nil && len(*in.Code) > script.MaxCodeBytes {
		return "", fmt.Errorf("a script can have at most %d KiB", script.MaxCodeBytes>>10)
	}
	name := strings.TrimSpace(in.Name)
	store, here := action.SavedMemory(s)
	err = store.Edit(here, name, func(former *memory.Entry) (*memory.Entry, error) {
		switch {
		case former != nil && !visible(s, *former):
			return nil, errors.New("another profile has taken that name; choose a different one")
		case in.Forget && former == nil:
			return nil, fmt.Errorf("the bot remembers nothing called %q in %s", name, s.Dimension)
		case in.Forget:
			said = message(fmt.Sprintf("Forgot %q.", name))
			return nil, nil
		}
		entry := *cmp.Or(former, &memory.Entry{BySight: true})
		said = in.describe(name, pos, entry)
		entry.Pos, entry.Note, entry.BySight = cmp.Or(pos, entry.Pos), *cmp.Or(in.Note, &entry.Note), entry.BySight && s.SightOnly
		if in.Code != nil {
			entry.Code, entry.CodeBy = *in.Code, c.caller.Name
		}
		return &entry, nil
	})
	if errors.Is(err, memory.ErrFull) {
		err = fmt.Errorf("%w; make room with forget=true", err)
	}
	return said, err
}

func (in rememberArgs) describe(name string, pos *cube.Pos, former memory.Entry) message {
	text := fmt.Sprintf("Remembered %q.", name)
	if pos != nil {
		text = fmt.Sprintf("Remembered %q at %v.", name, *pos)
	}
	if pos != nil && former.Pos != nil && *former.Pos != *pos {
		text += fmt.Sprintf(" It was at %v.", *former.Pos)
	}
	if in.Note != nil && former.Note != "" {
		text += " Its earlier note is replaced."
	}
	if in.Code != nil && former.Code != "" {
		text += " Its earlier script is replaced."
	}
	return message(text)
}
