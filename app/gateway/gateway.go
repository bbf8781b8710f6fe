// Package gateway keeps the MCP endpoint in step with config.yml: its tokens,
// certificates, address, OAuth and extensions.
package gateway

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"sync"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/certs"
	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/mount"
	"github.com/mcsteward/mcsteward/mcp/oauth"
	"github.com/mcsteward/mcsteward/mcp/remote"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// Parts is what the rest of the program gives the endpoint.
type Parts struct {
	Dispatcher *dispatch.Dispatcher
	// Builtin are the dispatcher's tools that do not come from the configuration.
	Builtin tool.Set
	Audit   *audit.Log
	Probes  mcp.Probes
	// Page serves the owner's page.
	Page http.Handler
	// Status describes the game server in a few lines.
	Status func() string
	// OnConfig hears of each configuration that takes effect.
	OnConfig func(*config.Config)
}

// Gateway is a running endpoint. It is safe for concurrent use.
type Gateway struct {
	parts    Parts
	endpoint *mcp.Endpoint
	listener mcp.Listener
	mounts   mount.Table

	// mu lets one change of configuration happen at a time.
	mu     sync.Mutex
	config *config.Config
	oauth  *oauth.Server // nil without a public URL
	// paused is set while the owner has stopped the listener.
	paused bool
}

// Open starts listening as settings say.
func Open(settings *config.Config, parts Parts) (*Gateway, error) {
	g := &Gateway{parts: parts, endpoint: mcp.NewEndpoint(mcp.NewService(parts.Dispatcher, parts.Audit), parts.Probes)}
	g.listener.Handler = g.endpoint
	g.mounts.Publish = func(prefix string, offer mount.Offer) {
		parts.Dispatcher.SetMember(prefix, offer.Member)
		parts.Dispatcher.SetExtension(prefix, offer.Tools)
	}
	if err := g.apply(settings); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

// Close ends every connection, call and mounted process.
func (g *Gateway) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.paused = true
	g.listener.Close()
	g.parts.Dispatcher.Close()
	g.mounts.Set(nil)
}

// Reload applies config.yml as it is now. If it is bad, nothing changes.
func (g *Gateway) Reload() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	next, err := config.Load(g.config.Dir)
	if err == nil {
		err = g.apply(next)
	}
	if err != nil {
		return fmt.Errorf("the former configuration stays in force: %w", err)
	}
	return nil
}

// Edit changes config.yml and the endpoint together, or neither.
func (g *Gateway) Edit(change func(*config.Config) (*config.Config, error)) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	former, err := config.Load(g.config.Dir)
	if err != nil {
		return err
	}
	next, err := change(former)
	if err == nil {
		err = next.Save()
	}
	if err != nil {
		return err
	}
	if err := g.apply(next); err != nil {
		return errors.Join(err, former.Save())
	}
	return nil
}

// apply does all that can fail before it changes anything. The caller holds g.mu.
func (g *Gateway) apply(next *config.Config) error {
	grants, err := next.Grants(g.parts.Builtin)
	if err != nil {
		return err
	}
	commandTools, err := defineCommandTools(next)
	if err != nil {
		return err
	}
	site := mcp.Site{Path: next.MCPPath, Hosts: slices.Concat(next.AllowedHosts, next.SSL.ExtraNames, []string{next.BindAddress}), Origins: next.AllowedOrigins, Page: g.parts.Page}
	var secure *tls.Config
	if next.SSL.Enabled {
		source, err := certs.Open(next.Certificates())
		if err != nil {
			return err
		}
		secure, site.Hosts = source.TLSConfig(), append(site.Hosts, source.Names()...)
	}
	authorizer, err := g.authorizerFor(next, &site)
	if err != nil {
		return err
	}
	if g.config == nil {
		g.admit(site, grants) // The tokens must be known before the socket takes its first client.
	}
	if len(grants) == 0 || g.paused {
		g.listener.Close()
	} else if err := g.listener.Listen(next.ListenAddress(), secure); err != nil {
		return err
	}

	g.config, g.oauth = next, authorizer
	g.parts.OnConfig(next)
	g.admit(site, grants)
	if authorizer != nil {
		authorizer.AcceptDocuments(next.OAuthClientDocuments)
		authorizer.Prune()
	}
	g.parts.Dispatcher.SetExtension("", commandTools)
	g.mounts.Set(mountedServers(next))
	return nil
}

func (g *Gateway) admit(site mcp.Site, grants map[string]*access.Profile) {
	g.endpoint.SetSite(site)
	byFingerprint := map[string]*access.Profile{}
	for token, profile := range grants {
		byFingerprint[mcp.Fingerprint(token)] = profile
	}
	g.parts.Dispatcher.SetGrants(byFingerprint)
}

func defineCommandTools(settings *config.Config) ([]tool.Tool, error) {
	var tools []tool.Tool
	for name, declaration := range settings.CommandTools {
		defined, err := declaration.Define(name)
		if err != nil {
			return nil, err
		}
		tools = append(tools, defined)
	}
	return tools, nil
}

// authorizerFor adds OAuth to site if there is a public URL, keeping sign-ins under way when it is the same.
func (g *Gateway) authorizerFor(settings *config.Config, site *mcp.Site) (*oauth.Server, error) {
	if settings.PublicURL == "" {
		return nil, nil
	}
	public, err := url.Parse(settings.PublicURL)
	authorizer := g.oauth
	if err == nil && (authorizer == nil || !authorizer.Serves(settings.PublicURL, settings.MCPPath)) {
		authorizer, err = oauth.Open(oauth.Options{
			Issuer: settings.PublicURL, MCPPath: settings.MCPPath, StorePath: filepath.Join(config.StateDir(settings.Dir), "oauth.json"),
			ProfileOf: g.parts.Dispatcher.ProfileOf, LoginFailed: g.endpoint.LoginFailed, Audit: g.parts.Audit,
		})
	}
	if err != nil {
		return nil, err
	}
	site.OAuth, site.Hosts = authorizer, append(site.Hosts, public.Hostname())
	site.Origins = append(slices.Clone(site.Origins), settings.PublicURL)
	return authorizer, nil
}

func mountedServers(settings *config.Config) map[string]mount.Server {
	servers := map[string]mount.Server{}
	for prefix, m := range settings.Mounts {
		servers[prefix] = mount.Server{
			Command: m.Command, Env: m.Env, Dir: settings.Dir, ListPrefixed: m.ListPrefixed,
			Target: remote.Target{URL: m.URL, Token: m.Token, CA: settings.Resolve(m.CAFile)},
		}
	}
	return servers
}

// Config returns the configuration in force.
func (g *Gateway) Config() *config.Config {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.config
}

// URL returns where this machine reaches the endpoint, or "" while nothing listens.
func (g *Gateway) URL() string {
	address, listening := g.listener.Address()
	if !listening {
		return ""
	}
	return g.Config().LocalURL(int(address.Port()))
}

func (g *Gateway) pause(paused bool) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.paused = paused
	return g.apply(g.config)
}
