package bothost

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/internal/textfile"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// Console returns the server's console, with "whitelist add" and "whitelist remove" corrected for
// offline mode. There the server lists a new name under a UUID with which its player never arrives.
func (h *Host) Console() console.Runner { return offlineWhitelistConsole{h.whitelist} }

type offlineWhitelistConsole struct{ *whitelist }

func (c offlineWhitelistConsole) Run(ctx context.Context, command string, options console.Options) (console.Reply, error) {
	words := strings.Fields(strings.TrimPrefix(command, "minecraft:"))
	if len(words) != 3 || words[0] != "whitelist" || !logline.IsPlayerName(words[2]) || !c.usesOfflineUUIDs() {
		return c.Server.Run(ctx, command, options)
	}
	name := words[2]
	if words[1] == "add" {
		added, err := c.change(ctx, func(l *list) bool { return l.add(join.OfflineProfile(name)) })
		if !added {
			return replyOf("Player is already whitelisted", options), err
		}
		return replyOf(fmt.Sprintf("Added %s to the whitelist", name), options), err
	}
	reply, err := c.Server.Run(ctx, command, options)
	if err != nil || words[1] != "remove" {
		return reply, err
	}
	removed, err := c.change(ctx, func(l *list) bool { return l.remove(join.OfflineProfile(name).UUID) })
	if removed {
		reply = replyOf(fmt.Sprintf("Removed %s from the whitelist", name), options)
	}
	return reply, err
}

func replyOf(line string, options console.Options) console.Reply {
	return console.Reply{Lines: []string{line}, Matched: options.WaitFor != nil && options.WaitFor.MatchString(line)}
}

// usesOfflineUUIDs is false behind a proxy, which may have checked its players, and whenever we cannot tell.
func (c offlineWhitelistConsole) usesOfflineUUIDs() bool {
	settings, _ := properties.LoadServer(c.Folder.Dir())
	online, _ := settings.Bool("online-mode", true)
	proxy, err := readProxy(c.Folder)
	return !online && err == nil && proxy.VelocitySecret == "" && !proxy.BungeeCord && c.Server.Status().State == wrapper.Running
}

// change applies edit to the file and has the server load it. It reports whether edit changed anything.
func (c offlineWhitelistConsole) change(ctx context.Context, edit func(*list) bool) (bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	place, err := c.Folder.Locate(whitelistFile)
	if err != nil {
		return false, err
	}
	defer place.Close()
	original, err := place.ReadFile(maxWhitelistBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	text, form := textfile.Decode(original)
	entries, err := parseList(text)
	if err != nil {
		return false, fmt.Errorf("%s is not a valid list, and was left alone: %w", whitelistFile, err)
	}
	changed := edit(entries)
	if changed {
		c.unloaded = true
		if err := place.Write(form.Encode(entries.String()), place.Mode()); err != nil {
			return false, err
		}
	}
	if err := c.reload(ctx); err != nil {
		return changed, fmt.Errorf("%s is up to date, but the server has not loaded it: %w", whitelistFile, err)
	}
	return changed, nil
}
