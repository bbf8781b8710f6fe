// Package clients writes the set-up of each MCP client.
//
// A client that can start a program is given the stdio bridge. The bridge
// trusts the local CA by itself, so nothing touches the system's trust store,
// and on the server's own machine no token is copied anywhere.
package clients

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/pelletier/go-toml/v2"

	"github.com/mcsteward/mcsteward/internal/suggest"
)

// Names lists the clients that For knows.
var Names = []string{"claude-code", "claude-desktop", "cursor", "vscode", "gemini", "codex", "chatgpt", "grok"}

// Entry is one profile as a client sees it.
type Entry struct {
	// Server is the first part of the entry's name, and Profile the second.
	Server, Profile string
	// Command starts the bridge, with Env added to its environment.
	Command []string
	Env     map[string]string
}

// Setup is what to paste, and where.
type Setup struct {
	Where string
	Paste string
}

// For returns a client's set-up. publicURL is the full address of MCP on the internet, if there is one.
func For(client string, entries []Entry, publicURL string) (Setup, error) {
	switch strings.ToLower(client) {
	case "claude-code":
		return Setup{"Run these, then start Claude Code:", claudeCommands(entries)}, nil
	case "claude-desktop":
		return jsonSetup("claude_desktop_config.json (Settings, Developer, Edit Config), then restart Claude", "mcpServers", "", entries)
	case "cursor":
		return jsonSetup("~/.cursor/mcp.json", "mcpServers", "", entries)
	case "vscode":
		return jsonSetup(`the file that the command "MCP: Open User Configuration" opens`, "servers", "stdio", entries)
	case "gemini":
		setup, err := jsonSetup("~/.gemini/settings.json", "mcpServers", "", entries)
		setup.Where = "Gemini CLI starts no MCP server in a folder that is not trusted. Trust the one in which you run it, when asked or with /permissions.\n" + setup.Where
		return setup, err
	case "codex":
		text, err := toml.Marshal(map[string]map[string]server{"mcp_servers": servers("", entries)})
		// Without the bare table, the text can follow other servers in the file.
		return Setup{"Add this to ~/.codex/config.toml:", strings.TrimSpace(strings.TrimPrefix(string(text), "[mcp_servers]\n"))}, err
	case "chatgpt":
		return cloudSetup("In ChatGPT's settings, turn on developer mode and create a connector with this URL and OAuth.", entries, publicURL)
	case "grok":
		return cloudSetup("In Grok, add a custom connector with this URL. With the xAI API, give it as an mcp tool's server_url, and a token as its authorization.", entries, publicURL)
	}
	return Setup{}, fmt.Errorf("unknown client %q%s\nKnown clients: %s", client, suggest.Hint(client, Names), strings.Join(Names, ", "))
}

type server struct {
	Type    string            `json:"type,omitempty" toml:"-"`
	Command string            `json:"command" toml:"command"`
	Args    []string          `json:"args" toml:"args"`
	Env     map[string]string `json:"env,omitempty" toml:"env,omitempty,inline"`
}

func servers(kind string, entries []Entry) map[string]server {
	byName := map[string]server{}
	for _, entry := range entries {
		byName[entry.name()] = server{kind, entry.Command[0], entry.Command[1:], entry.Env}
	}
	return byName
}

func jsonSetup(file, key, kind string, entries []Entry) (Setup, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(map[string]map[string]server{key: servers(kind, entries)})
	return Setup{"Merge this into " + file + ":", strings.TrimSpace(text.String())}, err
}

func claudeCommands(entries []Entry) string {
	var lines []string
	for _, entry := range entries {
		// Options precede the name, and --env takes every word up to the next option.
		words := []string{"claude", "mcp", "add"}
		for _, name := range slices.Sorted(maps.Keys(entry.Env)) {
			words = append(words, "--env", name+"="+entry.Env[name])
		}
		lines = append(lines, shellescape.QuoteCommand(slices.Concat(words, []string{"--scope", "user", entry.name(), "--"}, entry.Command)))
	}
	return strings.Join(lines, "\n")
}

func cloudSetup(steps string, entries []Entry, publicURL string) (Setup, error) {
	if publicURL == "" {
		return Setup{}, errors.New(`this client calls from the cloud, so it needs a public https address and OAuth:
  1. Run a tunnel or reverse proxy to the endpoint, or set ssl.acmeDomain and forward port 443 to it.
  2. Set publicUrl to that address, as in: mcsteward init --public-url https://mc.example.org
  3. Run mcsteward reload, and this command again`)
	}
	steps += "\nA page then asks for a token, which decides the connector's rights. To see one:"
	for _, entry := range entries {
		steps += "\n  mcsteward token show " + entry.Profile
	}
	return Setup{steps, publicURL}, nil
}
