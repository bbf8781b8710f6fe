// Package plugins defines the tools that list, find, install and switch plugins and mods.
package plugins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/plugins/installer"
	"github.com/mcsteward/mcsteward/admin/upgrade"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type pluginToggleArgs struct {
	Name    string `json:"name" doc:"its name, id or jar file"`
	Enabled bool   `json:"enabled"`
}

// Tools list, find and install plugins and mods, and turn them on and off.
func Tools(installed *plugins.Installed, from *installer.Installer, upgrader *upgrade.Upgrader) tool.Set {
	toggle := tool.DefineTyped(tool.Spec{
		Name:        "plugin_toggle",
		Description: "Set a plugin or mod aside, or bring it back, for the next start. Its jar is renamed and its data stays.",
		Toolset:     access.Plugins,
		Effect:      tool.Changes,
		Approval:    tool.AsksItself,
	}, func(ctx context.Context, call *tool.Call, args pluginToggleArgs) (Toggled, error) {
		change, err := installed.Toggle(ctx, args.Name, args.Enabled, func(change plugins.Change, reason string) error {
			if !call.MustAsk && (reason == "" || call.Profile.Files.UnsafeWrites) {
				return nil
			}
			return call.RequireApproval(tool.Ask{
				Action: fmt.Sprintf("turn %s the plugin %.80q", map[bool]string{true: "on", false: "off"}[args.Enabled], change.Plugin.Name),
				Reason: cmp.Or(reason, tool.AlwaysAsksReason), Detail: "rename " + change.Was + " to " + change.Plugin.File,
			})
		})
		if missing, ok := errors.AsType[*plugins.NotFoundError](err); ok && missing.Hint == "" {
			err = fmt.Errorf("%w; plugins_list shows them", err)
		}
		return Toggled(change), err
	})
	return tool.Set{Tools: []tool.Tool{listTool(installed, from), toggle, searchTool(from), installTool(from, upgrader)}}
}

// Toggled is the outcome of turning one on or off.
type Toggled plugins.Change

func (change Toggled) String() string {
	p := change.Plugin
	state := map[bool]string{true: "enabled", false: "disabled"}[p.Enabled]
	if change.Was == p.File {
		return fmt.Sprintf("%.80q is already %s (%s).", p.Name, state, p.File)
	}
	text := fmt.Sprintf("%.80q is %s from the next start: its jar is now %s.", p.Name, state, p.File)
	if p.IsMod() && !p.Enabled {
		text += " Make a backup before that start: a world loses the blocks and items of a mod that is gone."
	}
	if len(change.Breaks) > 0 {
		text += "\nThis brings new problems:\n" + tool.Quote(strings.Join(change.Breaks, "\n"))
	}
	return text
}
