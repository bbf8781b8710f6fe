// Package notify tells the owner what happens to a server, through webhooks of
// Discord, Slack and ntfy, or as plain JSON. A webhook's URL is a secret, so no
// error or log line holds any part of it.
package notify

import (
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/suggest"
)

// Target is one entry under "notify" in config.yml.
type Target struct {
	URL string `yaml:"url"`
	// Format may be left out for the services' own hosts. Elsewhere it is then JSON.
	Format Format `yaml:"format"`
	// Events replaces the default kinds. It may hold the words "default" and "all".
	Events []event.Kind `yaml:"events"`
	// Token is sent as a bearer token.
	Token string `yaml:"token"`
	// Name stands for the server in messages. The default is the name of its folder.
	Name string `yaml:"name"`
}

// Normalize checks the target, and returns it with its format filled in and its words in their plain spelling.
func (t Target) Normalize() (Target, error) {
	t.URL, t.Token = strings.TrimSpace(t.URL), strings.TrimSpace(t.Token)
	address, err := url.Parse(t.URL)
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http":
		return t, errors.New("url must be the webhook's whole address, starting with https://")
	case address.Scheme == "http" && !isLocal(address.Hostname()):
		return t, errors.New("plain HTTP would send the webhook's address, which is a secret, over the internet unencrypted; use https")
	case strings.ContainsFunc(t.Token+t.Name, unicode.IsControl) || len(t.Name) > maxNameBytes:
		return t, fmt.Errorf("token and name must be one line each, and name at most %d bytes", maxNameBytes)
	}
	if t.Format = Format(strings.ToLower(strings.TrimSpace(string(t.Format)))); t.Format == "" {
		t.Format = formatOf(address)
	}
	if _, known := services[t.Format]; !known {
		return t, errors.New("format must be discord, slack, ntfy or json")
	}
	if t.Format == Ntfy && strings.Trim(address.Path, "/") == "" {
		return t, errors.New("the url must end in the topic, as in https://ntfy.sh/TOPIC")
	}
	t.Events = slices.Clone(t.Events)
	for i, typed := range t.Events {
		t.Events[i] = event.Kind(strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(string(typed))))
		if err := checkKind(t.Events[i]); err != nil {
			return t, err
		}
	}
	return t, nil
}

func checkKind(kind event.Kind) error {
	if _, known := kinds[kind]; known || kind == "all" || kind == "default" {
		return nil
	}
	var names []string
	for _, known := range slices.Sorted(maps.Keys(kinds)) {
		names = append(names, string(known))
	}
	return fmt.Errorf("events: unknown kind %.30q%s (known: default, all, %s)", kind, suggest.Hint(string(kind), names), strings.Join(names, ", "))
}

// isLocal reports whether a host is this machine or on a private network.
func isLocal(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		tailnet := netip.MustParsePrefix("100.64.0.0/10")
		return address.IsLoopback() || address.IsPrivate() || tailnet.Contains(address)
	}
	last := strings.LastIndexByte(host, '.')
	return last < 0 || slices.Contains([]string{"localhost", "local", "lan", "internal", "arpa", "svc"}, strings.ToLower(host[last+1:]))
}

func formatOf(address *url.URL) Format {
	within := func(domain string) bool {
		return strings.HasSuffix("."+strings.ToLower(address.Hostname()), "."+domain)
	}
	switch {
	case within("discord.com") || within("discordapp.com"):
		return Discord
	case within("slack.com"):
		return Slack
	case within("ntfy.sh"):
		return Ntfy
	}
	return JSON
}

// wants reports whether the target is to hear of a notice.
func (t Target) wants(n notice) bool {
	listed := func(kind event.Kind) bool { return slices.Contains(t.Events, kind) }
	byDefault := kinds[n.Kind] >= news && !n.repeatsOthers
	return listed(n.Kind) || listed("all") || n.Kind == gaveUp && listed("crashed") || byDefault && (t.Events == nil || listed("default"))
}

// label names the target at index in the configuration's list.
func (t Target) label(index int) string {
	return fmt.Sprintf("notify entry %d (%s)", index+1, t.Format)
}
