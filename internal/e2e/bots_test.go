package e2e

import (
	"fmt"
	"regexp"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/testkit"
)

var positionPattern = regexp.MustCompile(`\(-?[\d.]+, -?[\d.]+, -?[\d.]+\)`)

// firstPosition returns the first (x, y, z) in a result.
func firstPosition(t testing.TB, text string) (v cube.Vec) {
	t.Helper()
	if _, err := fmt.Sscanf(positionPattern.FindString(text), "(%f, %f, %f)", &v.X, &v.Y, &v.Z); err != nil {
		t.Fatalf("no position in %q", text)
	}
	return v
}

func blockArgs(pos cube.Pos) args { return args{"x": pos.X, "y": pos.Y, "z": pos.Z} }

// botOverStdio runs the bot command against a server on loopback.
func botOverStdio(t testing.TB, port int, flags ...string) *client {
	t.Helper()
	cmd := command(t, t.TempDir(), append([]string{"bot", "--host", "127.0.0.1", "--port", fmt.Sprint(port)}, flags...)...)
	return connect(t, &sdk.CommandTransport{Command: cmd}, nil)
}

func TestBotCommandSaysWhyItCannotJoin(t *testing.T) {
	t.Parallel()
	bot := botOverStdio(t, freePort(t))
	bot.fails("detect_gamemode", nil, "LLMBot cannot join", "refused")
	bot.call("list_bots", nil, "LLMBot", "not in the world")
	ended := finish(t, command(t, t.TempDir(), "bot", "--host", "127.0.0.1", "--username", "two words"))
	testkit.Contains(t, ended.stderr, "no player name")
}
