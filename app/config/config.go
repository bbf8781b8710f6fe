// Package config reads, checks and edits D/.mcsteward/config.yml.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/notify"
	"github.com/mcsteward/mcsteward/internal/textfile"
	"github.com/mcsteward/mcsteward/mcp/declared"
)

const (
	fileName     = "config.yml"
	maxFileBytes = 1 << 20
)

// Config is the whole file. docs/configuration.md describes each key.
type Config struct {
	BindAddress    string   `yaml:"bindAddress"`
	Port           int      `yaml:"port"`
	MCPPath        string   `yaml:"mcpPath"`
	PublicURL      string   `yaml:"publicUrl"`
	AllowedHosts   []string `yaml:"allowedHosts"`
	AllowedOrigins []string `yaml:"allowedOrigins"`
	// OAuthClientDocuments lets OAuth clients sign in with a metadata document, which has to be fetched.
	OAuthClientDocuments bool `yaml:"oauthClientDocuments"`
	// BehindProxy is the owner's word that something else adds TLS.
	BehindProxy bool `yaml:"behindProxy"`
	SSL         SSL  `yaml:"ssl"`

	Access map[string]Profile `yaml:"access"`

	Server  Server        `yaml:"server"`
	Backups backup.Config `yaml:"backups"`
	Bots    Bots          `yaml:"bots"`

	Web Web `yaml:"web"`

	Notify   []notify.Target `yaml:"notify"`
	Schedule []ScheduleEntry `yaml:"schedule"`
	// Timezone is the schedule's. Empty means the host's.
	Timezone string `yaml:"timezone"`

	CommandTools map[string]declared.Tool `yaml:"commandTools"`
	Mounts       map[string]Mount         `yaml:"mounts"`

	// Dir is the server's folder, against which relative paths are resolved.
	Dir string `yaml:"-"`
	// source is the file as it was read, for line numbers and edits.
	source source
}

// SSL chooses the endpoint's certificate.
type SSL struct {
	Enabled       bool     `yaml:"enabled"`
	ExtraNames    []string `yaml:"extraNames"`
	CertFile      string   `yaml:"certFile"`
	KeyFile       string   `yaml:"keyFile"`
	ACMEDomain    string   `yaml:"acmeDomain"`
	ACMEEmail     string   `yaml:"acmeEmail"`
	ACMEDirectory string   `yaml:"acmeDirectory"`
}

// Web configures the owner's page.
type Web struct {
	Enabled bool `yaml:"enabled"`
}

// Mount is another MCP server, reached by Command or by URL.
type Mount struct {
	Command []string          `yaml:"command"`
	Env     map[string]string `yaml:"env"`
	URL     string            `yaml:"url"`
	Token   string            `yaml:"token"`
	CAFile  string            `yaml:"caFile"`
	// ListPrefixed lists a mounted mcsteward's built-in tools under the prefix too.
	ListPrefixed bool `yaml:"listPrefixed"`
}

func defaults(dir string) *Config {
	return &Config{
		BindAddress: "127.0.0.1", Port: 8765, MCPPath: "/mcp", OAuthClientDocuments: true, SSL: SSL{Enabled: true},
		Server: defaultServer(), Backups: backup.DefaultConfig(), Bots: defaultBots(), Web: Web{Enabled: true}, Dir: dir,
	}
}

// StateDir returns the folder that holds our files for the server in dir.
func StateDir(dir string) string { return filepath.Join(dir, folder.StateDir) }

// Path returns where the configuration of the server in dir is kept.
func Path(dir string) string { return filepath.Join(StateDir(dir), fileName) }

// Load reads and checks the configuration of the server in dir.
func Load(dir string) (*Config, error) {
	info, err := os.Stat(Path(dir))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("mcsteward has not run in %s yet (its settings %w); start it there, or name the server's folder with --dir", dir, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxFileBytes:
		return nil, fmt.Errorf("%s must be an ordinary file of at most 1 MiB", Path(dir))
	}
	data, err := os.ReadFile(Path(dir))
	if err != nil {
		return nil, err
	}
	text, form := textfile.Decode(data)
	return parse(dir, text, form)
}

func parse(dir, text string, form textfile.Form) (*Config, error) {
	config := defaults(dir)
	config.source = source{text: text, form: form}
	err := config.source.decode(config)
	if err == nil {
		err = config.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Path(dir), err)
	}
	return config, nil
}

// Resolve makes a configured path absolute. The empty path stays empty.
func (c *Config) Resolve(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Dir, path)
}

// ListenAddress returns the host and port to bind.
func (c *Config) ListenAddress() string { return net.JoinHostPort(c.BindAddress, strconv.Itoa(c.Port)) }

// BindsEverywhere reports whether the endpoint listens on all of the machine's addresses.
func (c *Config) BindsEverywhere() bool { return net.ParseIP(c.BindAddress).IsUnspecified() }

// LocalURL returns the endpoint's address as seen from this machine, when it listens on port.
func (c *Config) LocalURL(port int) string {
	if c.BindsEverywhere() {
		return c.URLAt("127.0.0.1", port)
	}
	return c.URLAt(c.BindAddress, port)
}

// URLAt returns the endpoint's address under a given host and port.
func (c *Config) URLAt(host string, port int) string {
	scheme := "http://"
	if c.SSL.Enabled {
		scheme = "https://"
	}
	return scheme + net.JoinHostPort(host, strconv.Itoa(port)) + c.MCPPath
}
