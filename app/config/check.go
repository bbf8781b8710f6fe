package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/certs"
	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/mcp/remote"
)

// check reports the first setting that cannot work or would be unsafe.
func (c *Config) check() error {
	return cmp.Or(c.checkListener(), c.checkNames(), c.checkSSL(), c.checkAccess(), c.checkExtensions(), c.checkServer(), c.checkBackups(), c.checkBots(),
		c.checkNotify(), c.checkSchedule())
}

func (c *Config) checkBackups() error {
	if err := c.Backups.Validate(); err != nil {
		return c.wrong(err, "backups")
	}
	return c.checkRemote()
}

func (c *Config) checkListener() error {
	if c.MCPPath != "/" {
		c.MCPPath = strings.TrimSuffix(c.MCPPath, "/")
	}
	reserved := []string{"sse", "messages", "metrics", "healthz", "readyz", "oauth", ".well-known"}
	first, _, _ := strings.Cut(strings.TrimPrefix(c.MCPPath, "/"), "/")
	switch {
	case !certs.ValidName(c.BindAddress):
		return c.wrong(errors.New("must be an IP address or host name, without a port"), "bindAddress")
	case c.Port < 0 || c.Port > 65535:
		return c.wrong(errors.New("must be from 1 to 65535, or 0 for any free port"), "port")
	case !regexp.MustCompile(`^/[\w./~-]*$`).MatchString(c.MCPPath) || path.Clean(c.MCPPath) != c.MCPPath:
		return c.wrong(errors.New("must be a plain path such as /mcp"), "mcpPath")
	case slices.Contains(reserved, first):
		return c.wrong(fmt.Errorf("/%s is used by the endpoint itself", first), "mcpPath")
	case !c.SSL.Enabled && !mcp.IsLoopback(c.BindAddress) && !c.BehindProxy:
		return c.wrong(errors.New("plain HTTP would send tokens over the network unencrypted; bind to 127.0.0.1, or set behindProxy: true if a proxy adds TLS"), "ssl", "enabled")
	}
	return nil
}

func (c *Config) checkNames() error {
	if c.PublicURL != "" {
		public, err := url.Parse(c.PublicURL)
		if err != nil || public.Hostname() == "" || public.User != nil || public.RawQuery+public.Fragment != "" ||
			public.Scheme != "https" && (public.Scheme != "http" || !mcp.IsLoopback(public.Hostname())) ||
			!slices.Contains([]string{"", c.MCPPath}, strings.TrimSuffix(public.Path, "/")) {
			return c.wrong(errors.New("must be an https address with no path of its own, such as https://mc.example.org"), "publicUrl")
		}
		c.PublicURL = public.Scheme + "://" + strings.TrimSuffix(strings.ToLower(public.Host), ":443")
	}
	for _, host := range c.AllowedHosts {
		if !certs.ValidName(strings.TrimPrefix(host, "*.")) {
			return c.wrong(fmt.Errorf("%q must be a host name such as mc.example.org or *.example.org, without scheme or port", host), "allowedHosts")
		}
	}
	for _, origin := range c.AllowedOrigins {
		if page, err := url.Parse(origin); err != nil || page.Host == "" || strings.Trim(page.Path, "/") != "" {
			return c.wrong(fmt.Errorf("%q must be an origin such as https://app.example.org", origin), "allowedOrigins")
		}
	}
	return nil
}

func (c *Config) checkSSL() error {
	ssl := c.SSL
	for _, name := range ssl.ExtraNames {
		if !certs.ValidName(name) {
			return c.wrong(fmt.Errorf("%q must be a host name or an IP address", name), "ssl", "extraNames")
		}
	}
	switch {
	case (ssl.CertFile == "") != (ssl.KeyFile == ""):
		return c.wrong(errors.New("certFile and keyFile are needed together"), "ssl")
	case ssl.CertFile != "" && ssl.ACMEDomain != "":
		return c.wrong(errors.New("choose either certFile or acmeDomain"), "ssl")
	case ssl.ACMEDomain != "" && (!certs.ValidName(ssl.ACMEDomain) || !strings.Contains(ssl.ACMEDomain, ".")):
		return c.wrong(errors.New("must be a public host name such as mc.example.org"), "ssl", "acmeDomain")
	}
	return nil
}

func (c *Config) checkExtensions() error {
	toolName := regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)
	badName := errors.New("the name must be up to 40 lower-case letters, digits and underscores, a letter first")
	for _, name := range slices.Sorted(maps.Keys(c.CommandTools)) {
		if !toolName.MatchString(name) {
			return c.wrong(badName, "commandTools", name)
		}
		if err := c.CommandTools[name].Validate(); err != nil {
			return c.wrong(err, "commandTools", name)
		}
	}
	for _, prefix := range slices.Sorted(maps.Keys(c.Mounts)) {
		if !toolName.MatchString(prefix) {
			return c.wrong(badName, "mounts", prefix)
		}
		if err := c.Mounts[prefix].check(); err != nil {
			return c.wrong(err, "mounts", prefix)
		}
	}
	return nil
}

func (m Mount) check() error {
	switch {
	case (m.URL == "") == (len(m.Command) == 0):
		return errors.New("needs either a command or a url")
	case m.URL == "" && m.Token+m.CAFile != "":
		return errors.New("token and caFile go with url; pass a command its secrets in env")
	case m.URL != "" && len(m.Env) > 0:
		return errors.New("env goes with command")
	case m.URL != "":
		return remote.CheckURL(m.URL, m.Token != "")
	}
	return nil
}

// Certificates returns the options that the ssl section stands for.
func (c *Config) Certificates() certs.Options {
	names := slices.Clone(c.SSL.ExtraNames)
	if !c.BindsEverywhere() {
		names = append(names, c.BindAddress)
	}
	return certs.Options{
		Dir: StateDir(c.Dir), Names: names, Remote: c.BindsEverywhere(),
		CertFile: c.Resolve(c.SSL.CertFile), KeyFile: c.Resolve(c.SSL.KeyFile),
		ACME: certs.ACME{Domain: c.SSL.ACMEDomain, Email: c.SSL.ACMEEmail, Directory: c.SSL.ACMEDirectory},
	}
}
