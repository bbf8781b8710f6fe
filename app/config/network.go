package config

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/certs"
	"github.com/mcsteward/mcsteward/mcp"
)

// NetworkURL returns the likeliest address under which another machine reaches the endpoint, when it listens on port.
func (c *Config) NetworkURL(port string) (string, error) {
	if c.PublicURL != "" {
		return c.PublicURL + c.MCPPath, nil
	}
	if mcp.IsLoopback(c.BindAddress) || !c.SSL.Enabled {
		return "", errors.New(`other machines cannot reach the endpoint over TLS; type "mcp remote on" in the console, set publicUrl to a tunnel's address, or forward the port and give --url`)
	}
	names := slices.Concat(strings.Fields(c.SSL.ACMEDomain), c.Certificates().Names, certs.MachineNames())
	if len(names) == 0 {
		return "", errors.New("this machine has no address on a network; give one with --url")
	}
	number, err := strconv.Atoi(port)
	return c.URLAt(names[0], number), err
}
