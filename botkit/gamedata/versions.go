package gamedata

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// OldestProtocol is that of 1.21.
	OldestProtocol = 767
	// NewestEmbedded is the last protocol whose tables are in the binary.
	NewestEmbedded = 775
	// NewestKnown is the last protocol that has a name here.
	NewestKnown = OldestProtocol + len(versions) - 1
)

// ErrNotEmbedded marks a release that is newer than the embedded tables. Its
// data has to come from the server's jar, through package reports.
var ErrNotEmbedded = errors.New("no built-in game data")

// versions lists the game versions of each protocol from OldestProtocol on.
var versions = [...][]string{
	{"1.21", "1.21.1"},
	{"1.21.2", "1.21.3"},
	{"1.21.4"},
	{"1.21.5"},
	{"1.21.6"},
	{"1.21.7", "1.21.8"},
	{"1.21.9", "1.21.10"},
	{"1.21.11"},
	{"26.1"},
	{"26.2"},
	{"26.3"},
}

// Protocols lists the protocols with embedded tables, oldest first.
func Protocols() []int {
	var protocols []int
	for protocol := OldestProtocol; protocol <= NewestEmbedded; protocol++ {
		protocols = append(protocols, protocol)
	}
	return protocols
}

// VersionOf names the newest game version of a protocol, or "" for an unknown one.
func VersionOf(protocol int) string {
	i := protocol - OldestProtocol
	if i < 0 || i >= len(versions) {
		return ""
	}
	return versions[i][len(versions[i])-1]
}

// ProtocolOf returns the protocol of a game version such as "1.21.4" or "26.1.2".
func ProtocolOf(version string) (int, bool) {
	version = strings.TrimSpace(version)
	// Since versions are named by year, a third number is a hotfix on the same protocol.
	if parts := strings.Split(version, "."); len(parts) == 3 && parts[0] != "1" && isNumber(parts[2]) {
		version = parts[0] + "." + parts[1]
	}
	for i, names := range versions {
		if slices.Contains(names, version) {
			return OldestProtocol + i, true
		}
	}
	return 0, false
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// ByVersion returns the embedded release for a game version.
func ByVersion(version string) (*Release, error) {
	protocol, ok := ProtocolOf(version)
	if !ok {
		return nil, fmt.Errorf("unknown game version %q; built in are %s", version, embeddedRange())
	}
	return ByProtocol(protocol)
}

// ByProtocol returns the embedded release for a protocol, loading it on first use.
func ByProtocol(protocol int) (*Release, error) {
	switch {
	case protocol < OldestProtocol:
		return nil, fmt.Errorf("protocol %d is too old; built in are %s", protocol, embeddedRange())
	case protocol > NewestEmbedded:
		name := strings.TrimSpace(fmt.Sprintf("%s (protocol %d)", VersionOf(protocol), protocol))
		return nil, fmt.Errorf("%w for %s: that takes the server's jar or its reports", ErrNotEmbedded, name)
	}
	return loadEmbedded(protocol)
}

func embeddedRange() string { return versions[0][0] + " to " + VersionOf(NewestEmbedded) }
