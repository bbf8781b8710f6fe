package bothost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/internal/textfile"
)

// Where a backend server is told of its proxy.
const (
	paperFile       = "config/paper-global.yml"
	spigotFile      = "spigot.yml"
	bungeeGuardFile = "plugins/BungeeGuard/config.yml"
	fabricFile      = "config/FabricProxy-Lite.toml"
	forgeFile       = "config/proxy-compatible-forge.toml"

	maxSettingsBytes = 4 << 20
)

// proxy is what the server expects of whatever connects to it.
type proxy struct {
	join.Forwarding
	// header says that each connection must begin with HAProxy's PROXY header.
	header bool
}

func readProxy(dir *folder.Folder) (proxy, error) {
	var paper struct {
		Proxies struct {
			Header   bool `yaml:"proxy-protocol"`
			Velocity struct {
				Enabled bool
				Secret  string
			}
		}
	}
	var spigot struct{ Settings struct{ Bungeecord bool } }
	var guard struct {
		Tokens []string `yaml:"allowed-tokens"`
	}
	var fabric struct{ Secret string }
	var forge struct{ Forwarding struct{ Secret string } }
	err := errors.Join(readSettings(dir, paperFile, &paper), readSettings(dir, spigotFile, &spigot),
		readSettings(dir, bungeeGuardFile, &guard), readSettings(dir, fabricFile, &fabric), readSettings(dir, forgeFile, &forge))

	p := proxy{header: paper.Proxies.Header}
	p.VelocitySecret = cmp.Or(os.Getenv("FABRIC_PROXY_SECRET"), fabric.Secret, forge.Forwarding.Secret)
	if paper.Proxies.Velocity.Enabled {
		p.VelocitySecret = cmp.Or(os.Getenv("PAPER_VELOCITY_SECRET"), paper.Proxies.Velocity.Secret)
	}
	if p.BungeeCord = spigot.Settings.Bungeecord; len(guard.Tokens) > 0 {
		p.BungeeGuardToken = guard.Tokens[0]
	}
	return p, err
}

// readSettings leaves into as it is if the file is missing.
func readSettings[T any](dir *folder.Folder, name string, into *T) error {
	data, err := dir.ReadFile(name, maxSettingsBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	text, _ := textfile.Decode(data)
	format, parse := "YAML", yaml.Unmarshal
	if path.Ext(name) == ".toml" {
		format, parse = "TOML", toml.Unmarshal
	}
	if parse([]byte(text), into) != nil { // The parser's own words could quote a secret.
		return fmt.Errorf("the proxy settings in %s cannot be read, as it is not the %s that the server writes", name, format)
	}
	return nil
}

// dial opens a connection to the server, and sends the header if it expects one.
func (p proxy) dial(ctx context.Context, plain join.Options, address string) (net.Conn, error) {
	socket, err := plain.Open(ctx, address)
	if err != nil || !p.header {
		return socket, err
	}
	if _, err := io.WriteString(socket, "PROXY TCP4 127.0.0.1 127.0.0.1 25565 25565\r\n"); err != nil {
		socket.Close()
		return nil, err
	}
	return socket, nil
}

// Ping asks the server at address for its status, in the way that the settings in dir demand.
func Ping(ctx context.Context, dir, address string) (join.Status, error) {
	root, err := folder.Open(dir)
	if err != nil {
		return join.Status{}, err
	}
	defer root.Close()
	expected, _ := readProxy(root) // With unreadable settings, a plain ping may still be answered.
	return join.Ping(ctx, join.Options{Address: address, Dial: func(ctx context.Context, to string) (net.Conn, error) {
		return expected.dial(ctx, join.Options{}, to)
	}})
}

// BehindProxy reports whether a proxy tells the server in dir who its players are, and whether connections begin with a PROXY header.
func BehindProxy(dir *folder.Folder) (forwarded, header bool) {
	expected, _ := readProxy(dir) // The server cannot use unreadable settings either.
	return expected.BungeeCord || expected.VelocitySecret != "", expected.header
}
