package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/mcp/remote"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// tokenOf returns the token that the tests' configurations give a profile.
func tokenOf(profile string) string { return "token-for-the-profile-" + profile }

// settings returns a config.yml on a free port, with a profile named after each
// preset. more follows the last profile: indent it by two spaces to add profiles.
func settings(more string) string {
	text := "port: 0\naccess:\n"
	for _, preset := range []string{"owner", "admin", "player", "observer", "companion"} {
		text += profile(preset, "preset: "+preset)
	}
	return text + more
}

// profile returns one entry for settings; body is the inside of a YAML flow mapping.
func profile(name, body string) string {
	return fmt.Sprintf("  %s: {token: %s, %s}\n", name, tokenOf(name), body)
}

// serverFolder makes a folder with settings(moreSettings), and a server.properties
// with a free game port, a fixed seed and moreProperties, which may override them.
func serverFolder(t testing.TB, moreSettings, moreProperties string) string {
	t.Helper()
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{
		".mcsteward/config.yml": settings(moreSettings),
		"server.properties":     fmt.Sprintf("server-ip=127.0.0.1\nserver-port=%d\nlevel-seed=1\n%s\n", testkit.FreePort(t), moreProperties),
	})
	return dir
}

// steward is a running mcsteward with an endpoint.
type steward struct {
	*process
	dir, url string
}

// start runs mcsteward with args in dir, and waits until its endpoint listens.
func start(t testing.TB, dir string, args ...string) *steward {
	t.Helper()
	return startCommand(t, command(t, dir, args...))
}

// startCommand is start for a command that the test has adjusted.
func startCommand(t testing.TB, cmd *exec.Cmd) *steward {
	t.Helper()
	p := spawn(t, cmd)
	return &steward{process: p, dir: cmd.Dir, url: p.await(`MCP endpoint: (http\S+)\s`)[1]}
}

// startSandbox runs the sandbox under `run`, and waits until it takes players.
func startSandbox(t testing.TB, dir string, sandboxArgs ...string) *steward {
	t.Helper()
	s := start(t, dir, append([]string{"run", "--", binary(t), "sandbox"}, sandboxArgs...)...)
	s.awaitReady()
	return s
}

func (s *steward) caFile() string { return filepath.Join(s.dir, ".mcsteward", "ca.pem") }

func (s *steward) transport(token string) *sdk.StreamableClientTransport {
	s.t.Helper()
	target := remote.Target{URL: s.url, Token: token}
	if strings.HasPrefix(s.url, "https:") {
		target.CA = s.caFile()
	}
	transport, err := target.Transport()
	testkit.Check(s.t, err)
	return transport.(*sdk.StreamableClientTransport)
}

// origin returns the endpoint's scheme, host and port.
func (s *steward) origin() string { return strings.Join(strings.SplitN(s.url, "/", 4)[:3], "/") }

// awaitReady waits until /readyz says that the game server takes players.
func (s *steward) awaitReady() {
	s.t.Helper()
	web := s.transport("").HTTPClient
	defer web.CloseIdleConnections()
	testkit.Eventually(s.t, "the server to be ready", func() bool {
		response, err := web.Get(s.origin() + "/readyz")
		testkit.Check(s.t, err)
		defer response.Body.Close()
		return response.StatusCode == http.StatusOK
	})
}

// cli runs a short mcsteward command in the instance's folder, and returns what it printed.
func (s *steward) cli(args ...string) string {
	s.t.Helper()
	return succeed(s.t, command(s.t, s.dir, args...))
}

// as connects over HTTPS with the token of a profile from settings.
func (s *steward) as(profile string) *client {
	s.t.Helper()
	return connect(s.t, s.transport(tokenOf(profile)), nil)
}

// args are a tool's arguments, of any JSON type.
type args map[string]any

// client is an MCP session.
type client struct {
	t testing.TB
	*sdk.ClientSession
}

// connect opens a session over any transport, such as &sdk.CommandTransport{Command: command(t, dir, "bot")}.
func connect(t testing.TB, transport sdk.Transport, options *sdk.ClientOptions) *client {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, options).Connect(t.Context(), transport, nil)
	testkit.Check(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return &client{t, session}
}

// try calls a tool and returns its text, which for a failed result is also the error. Any goroutine may call it.
func (c *client) try(name string, arguments args) (string, error) {
	ctx, cancel := context.WithTimeout(c.t.Context(), 2*testkit.Patience)
	defer cancel()
	result, err := c.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		return "", err
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return text, errors.New(text)
	}
	return text, nil
}

// call returns the text of a tool that must succeed, and checks that it holds each part.
func (c *client) call(name string, arguments args, parts ...string) string {
	c.t.Helper()
	text, err := c.try(name, arguments)
	if err != nil {
		c.t.Fatalf("%s %v: %v", name, arguments, err)
	}
	testkit.Contains(c.t, text, parts...)
	return text
}

// fails checks that a tool fails with a message that holds each part, and returns the message.
func (c *client) fails(name string, arguments args, parts ...string) string {
	c.t.Helper()
	text, err := c.try(name, arguments)
	if err == nil {
		c.t.Fatalf("%s %v succeeded: %s", name, arguments, text)
	}
	testkit.Contains(c.t, err.Error(), parts...)
	return err.Error()
}

// awaitText calls a tool until its text holds part, and returns that text.
func (c *client) awaitText(name string, arguments args, part string) (text string) {
	c.t.Helper()
	testkit.Eventually(c.t, fmt.Sprintf("%q from %s", part, name), func() bool {
		text, _ = c.try(name, arguments)
		return strings.Contains(text, part)
	})
	return text
}
