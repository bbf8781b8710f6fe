// Package systemd writes mcsteward's unit, and keeps the service manager informed.
package systemd

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// packaged is the unit as the Debian package installs it.
//
//go:embed mcsteward.service
var packaged string

const (
	// Root is the account that a service must not run as: every plugin would own the machine.
	Root = "root"
	// Account is the one that the Debian package creates.
	Account = "mcsteward"
	// stopMargin is how much longer systemd waits for a stop than we do.
	stopMargin = 2 * time.Minute
)

// Unit is what differs between one server's unit and another's.
type Unit struct {
	// Program is the absolute path of mcsteward, and Args its arguments from "run" on.
	Program string
	Args    []string
	// Dir is the server's folder, and Writable any others that it writes to.
	Dir      string
	Writable []string
	// User is the account's name or number.
	User string
	// StopTime is the longest that our own stop can take.
	StopTime time.Duration
	// LowPorts allows listening on ports below 1024.
	LowPorts bool
}

// Render returns the unit file.
func (u Unit) Render() (string, error) {
	if err := u.check(); err != nil {
		return "", err
	}
	writable := []string{u.Dir}
	for _, path := range u.Writable {
		writable = append(writable, "-"+path) // A missing backup disk must not keep the server down.
	}
	settings := map[string]string{
		"User":             escapeSpecifiers(u.User),
		"WorkingDirectory": escapeSpecifiers(u.Dir),
		"ReadWritePaths":   quoteAll(writable),
		"ExecStart":        commandLine(u.Program, u.Args...),
		"ExecReload":       commandLine(u.Program, "reload"),
		"TimeoutStopSec":   fmt.Sprintf("%.0fs", (u.StopTime + stopMargin).Seconds()),
	}
	if u.LowPorts {
		settings["CapabilityBoundingSet"] = "CAP_NET_BIND_SERVICE\nAmbientCapabilities=CAP_NET_BIND_SERVICE"
	}
	var unit strings.Builder
	for line := range strings.Lines(packaged) {
		key, _, _ := strings.Cut(line, "=")
		if value, ok := settings[key]; ok {
			line = key + "=" + value + "\n"
		}
		unit.WriteString(line)
	}
	return unit.String(), nil
}

// Replaces reports whether existing is a unit that we wrote for the same folder.
func (u Unit) Replaces(existing string) bool {
	heading, _, _ := strings.Cut(packaged, ".")
	return strings.HasPrefix(existing, heading) && strings.Contains(existing, "\nWorkingDirectory="+escapeSpecifiers(u.Dir)+"\n")
}

// Hidden returns a path of the unit's that the service could not see, since it
// has temporary folders of its own; or "".
func (u Unit) Hidden() string {
	for _, path := range slices.Concat([]string{u.Program, u.Dir}, u.Writable) {
		if strings.HasPrefix(path+"/", "/tmp/") || strings.HasPrefix(path+"/", "/var/tmp/") {
			return path
		}
	}
	return ""
}

func (u Unit) check() error {
	for _, text := range slices.Concat([]string{u.Program, u.Dir, u.User}, u.Args, u.Writable) {
		if strings.ContainsFunc(text, unicode.IsControl) || !utf8.ValidString(text) {
			return fmt.Errorf("%q holds a character that a unit file cannot", text)
		}
	}
	if strings.TrimRight(u.Dir, ` \`) != u.Dir {
		return fmt.Errorf("a unit file cannot name the folder %q, because of how it ends; rename it", u.Dir)
	}
	if strings.ContainsAny(u.Program, `"'\$`) {
		return fmt.Errorf("systemd does not run a program with quotes, backslashes or dollars in its path; move %q", u.Program)
	}
	return nil
}

func escapeSpecifiers(text string) string { return strings.ReplaceAll(text, "%", "%%") }

func commandLine(program string, args ...string) string {
	return strings.ReplaceAll(quoteAll(slices.Concat([]string{program}, args)), "$", "$$")
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = escapeSpecifiers(word); word == "" || strings.ContainsAny(word, ` "'\;`) {
			quoted[i] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(quoted[i]) + `"`
		}
	}
	return strings.Join(quoted, " ")
}
