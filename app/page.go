package app

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/clients"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/web"
)

// openPage comes before the endpoint, whose first configuration enables it.
func (in *Instance) openPage(builtin tool.Set, log *audit.Log) error {
	rules, err := in.Config().OwnersRights(web.Profile, builtin)
	if err != nil {
		return NeedsOwner{err}
	}
	// The console shows a screenful of scrollback at once, where a model gets a page, and addresses, as a terminal does.
	rules.Logs.MaxLines, rules.Logs.MaxBytes, rules.Logs.ShowAddresses = 2000, 512<<10, true
	in.page = web.New(in.ctx, web.Config{
		Name: filepath.Base(in.dir), StateDir: config.StateDir(in.dir),
		Owner: in.dispatcher.OwnerUnder(rules), Catalog: builtin, Approvals: in.approvals, Events: &in.events, Audit: log,
		Setup: in.setupWithoutTokens,
		Areas: func() []action.Area { return in.Config().Bots.Areas() },
		Protect: func(area action.Area) error {
			<-in.endpointOpen
			return in.gateway.Edit(func(c *config.Config) (*config.Config, error) { return c.WithProtectedArea(area) })
		},
	})
	in.onClose(func() { in.page.SetEnabled(false) })
	return nil
}

// setupWithoutTokens keeps tokens from the page, since one would outlast the session that read it.
func (in *Instance) setupWithoutTokens(client string, elsewhere bool) (clients.Setup, error) {
	if in.options.ClientSetup == nil {
		return clients.Setup{}, errors.New("this program prints no set-up for clients")
	}
	settings := *in.Config()
	settings.Access = maps.Clone(settings.Access)
	for name, profile := range settings.Access {
		if profile.Token != "" {
			profile.Token = "TOKEN_OF_" + name
			settings.Access[name] = profile
		}
	}
	return in.options.ClientSetup(&settings, client, elsewhere)
}

// remotePageURL returns the page's address for other machines, ending in a slash, or "" if they cannot reach it over HTTPS.
func (in *Instance) remotePageURL() string {
	select {
	case <-in.endpointOpen:
	default:
		return ""
	}
	local, err := url.Parse(in.gateway.URL())
	if err != nil || local.Host == "" {
		return ""
	}
	address, err := in.Config().NetworkURL(local.Port())
	if err != nil || !strings.HasPrefix(address, "https:") {
		return ""
	}
	return strings.TrimSuffix(address, in.Config().MCPPath) + mcp.PagePath
}

// ApprovalURL returns the address of a request's screen on the owner's page, or "" if the page is off. It signs nobody in.
// It is the address for other machines if there is one, unless the owner is signed in only on this one.
func (in *Instance) ApprovalURL(id int) string {
	address, sessions := in.page.LocalURL(), in.page.Sessions()
	if address == "" {
		return ""
	}
	if len(sessions) == 0 || slices.ContainsFunc(sessions, func(s web.Session) bool { return !s.Plain() }) {
		address = cmp.Or(in.remotePageURL(), address)
	}
	return web.ApprovalURL(address, id)
}

// SignInLinks returns addresses that sign one browser in to the page, once between them:
// that for this machine, and that for others if there is one. There are none if the page is off.
func (in *Instance) SignInLinks() []string {
	local := in.page.LocalURL()
	if local == "" {
		return nil
	}
	key := in.page.NewLink()
	if remote := in.remotePageURL(); remote != "" {
		return []string{local + key, remote + key}
	}
	return []string{local + key}
}

// pageCommand runs what follows "mcp web". With nothing, it answers with a link on each line.
func (in *Instance) pageCommand(argument string, private bool) (string, error) {
	verb, id, _ := strings.Cut(argument, " ")
	switch {
	case verb == "sessions":
		return describeSessions(in.page.Sessions()), nil
	case verb == "revoke" && id != "":
		count, err := in.page.Revoke(strings.ToLower(strings.TrimSpace(id)))
		return fmt.Sprintf("Browsers signed out: %d.", count), err
	case verb != "":
		return "", errors.New("usage: web, web sessions, or web revoke ID|all")
	case !private:
		return "", errors.New("this console's output may be logged, so it shows no link; use: " + CommandLine(in.dir, "web"))
	}
	links := in.SignInLinks()
	if links == nil {
		return "", errors.New("the page is off; set web.enabled to true in config.yml, and run mcsteward reload")
	}
	return strings.Join(links, "\n"), nil
}

func describeSessions(sessions []web.Session) string {
	if len(sessions) == 0 {
		return "No browser is signed in."
	}
	var lines []string
	for _, s := range sessions {
		lines = append(lines, fmt.Sprintf("%s  %s, at %s; signed in %s, last used %s", s.ID, s.Browser, s.Origin, s.Created.Local().Format(time.DateOnly), duration.Ago(s.LastUsed)))
	}
	return strings.Join(append(lines, "To sign one out: mcsteward web revoke ID, or all"), "\n")
}
