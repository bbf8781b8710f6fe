package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/certs"
	"github.com/mcsteward/mcsteward/internal/program"
)

// Revoked is the answer to a revocation.
const Revoked = "The token is revoked."

const commandHelp = `In the console:
  mcp status              the server, the endpoint and the profiles
  mcp token [PROFILE]     show a token (owner by default)
  mcp newtoken [PROFILE]  replace it; mcp revoke PROFILE removes it
  mcp approve|deny [ID]   answer a request for approval, or list them
  mcp web [sessions]      a link to the owner's page, or who is signed in
  mcp reload              apply config.yml
  mcp port N              move the endpoint
  mcp remote on|off       listen on the network, or on this machine alone
  mcp start|stop          start or stop listening
  mcp server start|stop|restart|kill   control the game server`

// Command runs what follows "mcp" on a console line, or a request on the control
// socket. private says that the answer goes to the owner alone, and to no log.
func (g *Gateway) Command(line string, private bool) (string, error) {
	verb, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
	verb, argument = strings.ToLower(verb), strings.TrimSpace(argument)
	switch verb {
	case "", "help":
		return g.Guide() + "\n" + commandHelp, nil
	case "status":
		return g.Status(), nil
	case "url":
		return g.URL(), nil
	case "token", "newtoken":
		if !private {
			return "", errors.New("this console's output may be logged, so it shows no token; use: mcsteward token show|new [PROFILE]")
		}
		if verb == "newtoken" {
			return g.NewToken(argument)
		}
		return g.Config().Token(argument)
	case "revoke":
		return Revoked, g.Edit(SetToken(argument, ""))
	case "reload":
		return g.describeAfter("Reloaded. ", g.Reload())
	case "start", "stop":
		return g.describeAfter("", g.pause(verb == "stop"))
	case "port":
		return g.describeAfter("", g.Edit(func(c *config.Config) (*config.Config, error) {
			port, err := strconv.Atoi(argument)
			if err != nil {
				return nil, errors.New("usage: mcp port N")
			}
			return c.WithPort(port)
		}))
	case "remote":
		address, known := map[string]string{"on": "0.0.0.0", "off": "127.0.0.1"}[strings.ToLower(argument)]
		if !known {
			return "", errors.New("usage: mcp remote on|off")
		}
		return g.describeAfter("", g.Edit(func(c *config.Config) (*config.Config, error) { return c.WithBindAddress(address) }))
	}
	return "", fmt.Errorf("unknown command.\n%s", commandHelp)
}

// SetToken returns the change that gives a profile that token. "" picks the default profile.
func SetToken(profile, token string) func(*config.Config) (*config.Config, error) {
	return func(c *config.Config) (*config.Config, error) {
		name, err := c.Pick(profile)
		if err != nil {
			return nil, err
		}
		return c.WithToken(name, token)
	}
}

// NewToken replaces a profile's token, at once and in config.yml, and returns the new one.
func (g *Gateway) NewToken(profile string) (string, error) {
	token := config.NewToken()
	if err := g.Edit(SetToken(profile, token)); err != nil {
		return "", err
	}
	return token, nil
}

func (g *Gateway) describeAfter(done string, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return done + g.describeListener(), nil
}

func (g *Gateway) describeListener() string {
	address, listening := g.listener.Address()
	if !listening {
		return "MCP endpoint: not listening, because it was stopped (mcp start) or no profile has a token (mcsteward token new)."
	}
	settings, port := g.Config(), int(address.Port())
	text := "MCP endpoint: " + settings.LocalURL(port)
	if settings.BindsEverywhere() {
		for _, name := range append(certs.MachineNames(), settings.SSL.ExtraNames...) {
			text += "\n              " + settings.URLAt(name, port)
		}
	}
	if settings.PublicURL != "" {
		text += "\nPublic URL:   " + settings.PublicURL + settings.MCPPath
	}
	return text
}

// Status describes the game server, the endpoint and the profiles.
func (g *Gateway) Status() string {
	return g.parts.Status() + "\n" + g.describeListener() + "\nProfiles:     " + DescribeProfiles(g.Config())
}

// DescribeProfiles lists the profiles, marking those without a token.
func DescribeProfiles(settings *config.Config) string {
	names := settings.ProfileNames()
	for i, name := range names {
		if settings.Access[name].Token == "" {
			names[i] += " (no token)"
		}
	}
	return cmp.Or(strings.Join(names, ", "), "none, so nothing listens")
}

// Guide says where the endpoint is and how to connect to it. It holds no token.
func (g *Gateway) Guide() string {
	dir := g.Config().Dir
	return g.describeListener() + fmt.Sprintf(`
Settings:     %s
Owner's page: %[2]s web --dir %[3]s
Connect:      %[2]s connect CLIENT --dir %[3]s
              (claude-code, claude-desktop, cursor, vscode, gemini, codex, chatgpt, grok)`, config.Path(dir), program.Typed(config.StateDir(dir)), shellescape.Quote(dir))
}
