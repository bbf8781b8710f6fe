package plugins

import (
	"context"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/plugins/installer"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/printable"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type listArgs struct {
	Updates bool `json:"updates,omitempty" doc:"also say which are outdated; only this sends anything, the jars' hashes, to Modrinth and Hangar"`
}

func listTool(installed *plugins.Installed, from *installer.Installer) tool.Tool {
	return tool.DefineTyped(tool.Spec{
		Name: "plugins_list", Toolset: access.Plugins, Effect: tool.Reads, Long: true, OpenWorld: true,
		Description: "List the plugins and mods, with the versions and dependencies in their jars, and what is missing, installed twice, " +
			"in the wrong version, or made for another release, loader or Java.",
	}, func(ctx context.Context, _ *tool.Call, args listArgs) (List, error) {
		survey, err := installed.Survey(ctx)
		list := List{Survey: survey}
		if err == nil && args.Updates && len(survey.List) > 0 {
			var updates installer.Updates
			updates, err = from.Updates(ctx, survey)
			list.Updates = &updates
		}
		return list, err
	})
}

// List is every plugin and mod.
type List struct {
	plugins.Survey
	// Updates is nil unless they were asked for.
	Updates *installer.Updates
}

func (l List) String() string {
	var lines []string
	enabled, troubled := 0, 0
	for _, p := range l.List {
		lines = append(lines, p.String())
		if p.Enabled {
			enabled++
			troubled += min(len(p.Problems), 1)
		}
	}
	for _, update := range l.UnusedUpdates {
		lines = append(lines, printable.Line(update.File)+" is the update of no enabled plugin, so it is never loaded")
	}
	if len(lines) == 0 {
		return "No plugins or mods: there is no jar in plugins/ or mods/."
	}
	heading := fmt.Sprintf("%d of %d enabled for the next start", enabled, len(l.List))
	if troubled > 0 {
		heading += fmt.Sprintf(", %d with a problem", troubled)
	}
	if l.Server.Loader != "" {
		heading += " (checked for " + l.Server.String() + ")"
	}
	return l.describeUpdates() + heading + ":\n" + tool.Quote(strings.Join(lines, "\n"))
}

// describeUpdates comes first, so that it is on the first page of a long list.
func (l List) describeUpdates() string {
	u := l.Updates
	if u == nil {
		return ""
	}
	lines := []string{fmt.Sprintf("%d outdated, %d with no newer build for this server, %d unknown.", len(u.Outdated), u.Current, len(u.Unknown))}
	var details []string
	for _, update := range u.Outdated {
		details = append(details, update.String())
	}
	if len(u.Unknown) > 0 {
		details = append(details, printable.Line("No service that answered knows these jars: "+brief.List(u.Unknown, 40)))
	}
	if len(details) > 0 {
		lines = append(lines, tool.Quote(strings.Join(details, "\n")))
	}
	if len(u.Outdated) > 0 {
		lines = append(lines, "plugin_install updates them, by their names with commas between.")
	}
	return strings.Join(append(lines, u.Failures...), "\n") + "\n"
}
