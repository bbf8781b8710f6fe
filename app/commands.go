package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

func (in *Instance) sendTyped(line string) error {
	in.noteUse()
	// The console must go on taking lines while one is held.
	if in.parts.Backups.Postpone(line, func() { _ = in.server.Send(line) }) { // A server that has stopped meanwhile has saved.
		fmt.Fprintln(in.feed.Notices(), "[mcsteward] A backup has saving off; the command is sent when that ends.")
		return nil
	}
	err := in.server.Send(line)
	if errors.Is(err, console.ErrNotRunning) && in.parts.Supervisor != nil {
		return fmt.Errorf(`%w. "mcp server start" starts it`, err)
	}
	return err
}

func (in *Instance) answerConsole(words []string, private bool) string {
	answer, err := in.command(strings.Join(words, " "), private)
	if err != nil {
		return err.Error()
	}
	return answer
}

// command runs what follows "mcp" on a console line, or a request on the control socket.
// private says that the answer goes to the owner alone, and to no log.
func (in *Instance) command(line string, private bool) (answer string, err error) {
	verb, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
	verb, argument = strings.ToLower(verb), strings.TrimSpace(argument)
	err = safe.Call("mcp "+verb, func() (err error) {
		switch verb {
		case "server":
			answer, err = in.controlServer(argument)
		case "approve":
			answer, err = in.approve(argument, private)
		case "deny":
			answer, err = in.deny(argument, private)
		case "show":
			answer, err = in.showRequests(argument, private)
		case "web":
			answer, err = in.pageCommand(argument, private)
		default:
			answer, err = in.gateway.Command(line, private)
		}
		return err
	})
	return answer, err
}

func (in *Instance) controlServer(action string) (string, error) {
	if in.parts.Supervisor == nil {
		return "", errors.New("mcsteward is attached to a server that something else runs; start and stop it there")
	}
	// The console shows the rest, and must be free to take a "kill".
	ctx, cancel := context.WithTimeout(in.ctx, time.Second)
	defer cancel()
	args, _ := json.Marshal(map[string]string{"action": action}) // Strings always marshal.
	result, err := in.owner.Invoke(ctx, dispatch.Request{Tool: "server_control", Args: args, Via: audit.ViaConsole})
	return result.Text, err
}
