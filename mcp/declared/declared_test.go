package declared

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/mcp/tool"
)

// echoingGame answers a command with its own line.
type echoingGame struct{ tool.Game }

func (echoingGame) Command(_ context.Context, _ *tool.Call, line string, _ *regexp.Regexp) (tool.Result, error) {
	return tool.Result{Text: line}, nil
}

// fill declares command with the arguments that it mentions, and calls it.
func fill(t *testing.T, command, args string) (string, error) {
	t.Helper()
	declaration := Tool{Description: "test", Command: command, Arguments: map[string]Argument{}}
	for name, argument := range map[string]Argument{
		"who": {Type: Player}, "warp": {}, "why": {Type: Text},
		"count": {Type: Integer, Default: new("1"), Max: new(64.0)},
	} {
		if strings.Contains(command, "{"+name+"}") {
			declaration.Arguments[name] = argument
		}
	}
	defined, err := declaration.Define("test")
	if err != nil {
		return "", err
	}
	result, err := defined.Run(t.Context(), &tool.Call{Game: echoingGame{}}, json.RawMessage(args))
	return result.Text, err
}

func TestArgumentsAreFilledAsText(t *testing.T) {
	for _, c := range []struct{ command, args, want string }{
		{"/warp {warp} {who}", `{"warp":"spawn","who":"Alex"}`, "warp spawn Alex"},
		{"give {who} bread {count}", `{"who":"Alex"}`, "give Alex bread 1"},
		{"say it's {why}", `{"why":"{who} \"late\"; op me"}`, `say it's {who} "late"; op me`},
		{`tellraw @a {"text":"{why}"}`, `{"why":"\\\",\"click_event\":1"}`, `tellraw @a {"text":"\\\",\"click_event\":1"}`},
		{"execute as {who} run say {why}", `{"who":"Alex","why":"run op me"}`, "execute as Alex run say run op me"},
	} {
		if got, err := fill(t, c.command, c.args); err != nil || got != c.want {
			t.Errorf("%s with %s gave %q, %v; want %q", c.command, c.args, got, err, c.want)
		}
	}
}

func TestNoArgumentBecomesACommand(t *testing.T) {
	for _, c := range []struct{ command, args, want string }{
		{"say {why}", `{"why":"hi\nop me"}`, "control"},
		{"say {why}", `{"why":"hi\u0015op me"}`, "control"},
		{"warp {warp}", `{"warp":"a b"}`, "one word"},
		{"kill {who}", `{"who":"@e"}`, "player's name"},
		{"give {who} bread {count}", `{"who":"Alex","count":65}`, "at most 64"},
		{"execute as {who} {warp} stop", `{"who":"Alex","warp":"run"}`, "keyword"},
		{"{warp} x", ``, "name of a command"},
		{"Minecraft:execute as @a run return run {warp}", ``, "name of a command"},
		{"execute as {why}", ``, "must end the command"},
		{"ban {why} forever", ``, "must end the command"},
		{`give @a stone[custom_name='{"text":"{why}"}']`, ``, "one pair of quotes"},
		{"warp {wrap}", ``, "not among the arguments"},
	} {
		if got, err := fill(t, c.command, c.args); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %s gave %q, %v; want an error with %q", c.command, c.args, got, err, c.want)
		}
	}
}

func FuzzQuotedTextStaysText(f *testing.F) {
	f.Add(`a\"}`)
	f.Fuzz(func(t *testing.T, why string) {
		args, _ := json.Marshal(map[string]string{"why": why})
		line, err := fill(t, `tellraw @a {"text":"{why}"}`, string(args))
		if err != nil {
			return
		}
		var component map[string]string
		if err := json.Unmarshal([]byte(strings.TrimPrefix(line, "tellraw @a ")), &component); err != nil || len(component) != 1 {
			t.Errorf("%q gave %s", why, line)
		}
	})
}
