package plugins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/plugins/installer"
	"github.com/mcsteward/mcsteward/admin/upgrade"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog/upgrades"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const (
	maxNames = 300
	// maxNameBytes holds a page's address or a jar's path.
	maxNameBytes = 300
)

type installArgs struct {
	Name    string `json:"name" doc:"a reference from plugin_search (modrinth:worldedit), a project's name or page, a missing dependency's id, or an installed plugin's name to update it; several, with commas between, share one restart"`
	Version string `json:"version,omitempty" doc:"a version number, even one that is older or not marked for this release; default the newest stable one that suits"`
}

func (args installArgs) names() ([]string, error) {
	var names []string
	for name := range strings.SplitSeq(args.Name, ",") {
		if name = strings.TrimSpace(name); len(name) > maxNameBytes || len(names) == maxNames {
			return nil, fmt.Errorf("name takes up to %d names of up to %d bytes", maxNames, maxNameBytes)
		} else if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, errors.New("name is empty; plugin_search finds plugins and mods")
	} else if len(names) > 1 && args.version() != "" {
		return nil, errors.New("version goes with one name only")
	}
	return names, nil
}

func (args installArgs) version() string {
	if version := strings.TrimSpace(args.Version); !strings.EqualFold(version, "latest") {
		return version
	}
	return ""
}

func installTool(from *installer.Installer, upgrader *upgrade.Upgrader) tool.Tool {
	return tool.Define(tool.Spec{
		Name: "plugin_install", Toolset: access.Plugins, Effect: tool.Changes, Approval: tool.AsksItself, OpenWorld: true,
		Description: "Install or update a plugin or mod from Modrinth or Hangar, in the build for this server and with its required dependencies. " +
			"It always waits for the owner's approval. Then it makes a backup, restarts the server with a warning to players, and puts everything back if the start fails.",
	}, func(ctx context.Context, call *tool.Call, args installArgs) (tool.Result, error) {
		names, err := args.names()
		if err = cmp.Or(err, upgrader.CheckReady()); err != nil {
			return tool.Result{}, err
		}
		plan, err := from.Plan(ctx, names, args.version())
		if err != nil {
			return tool.Result{}, refusal(err, names)
		} else if plan.Empty() {
			return tool.ResultOf(UpToDate{plan.Notes}), nil
		}
		how := ", after a backup and with a restart:\n"
		if upgrader.Downtime.Supervisor == nil {
			how = ", after a backup. The next start is not watched, so nothing is put back if it fails:\n"
		}
		err = call.RequireApproval(tool.Ask{
			Action: fmt.Sprintf("install %q", plan.Title()), Reason: "a plugin or mod is code that runs with all of the server's rights",
			Detail: "For " + plan.Server.String() + how + plan.String(), Covers: plan.Fingerprint(),
		})
		if err != nil {
			return tool.Result{}, err
		}
		call.RecordChange(plan.String())
		return upgrades.Start(ctx, call, upgrader, upgrade.Change{
			Reason: "install", Title: fmt.Sprintf("the install of %q", plan.Title()),
			Stage: func(ctx context.Context, j *job.Job, dir string) (files []upgrade.File, err error) {
				staged, err := from.Download(ctx, plan, dir, func(note string) { j.Note(note) })
				for _, file := range staged {
					files = append(files, upgrade.File(file))
				}
				return files, err
			},
		})
	})
}

// refusal says that nothing changed and what to do next. The cause is quoted, since it holds authors' words.
func refusal(err error, names []string) error {
	advice := ""
	if missing, ok := errors.AsType[*installer.NotFoundError](err); ok {
		advice = "plugin_search finds projects by other words. One that is on neither Modrinth nor Hangar must be added by the owner."
		if len(missing.Similar) > 0 {
			err = fmt.Errorf("%w; a search gives %s", err, strings.Join(missing.Similar, ", "))
		}
	} else if unfit, ok := errors.AsType[*installer.UnfitError](err); ok && unfit.Cause == installer.OtherRelease && unfit.Project.Slug != "" {
		advice = fmt.Sprintf("Plugins often work on a later release than they are marked for, and mods seldom. To try, give plugin_install the name %.80q and the version %q.",
			unfit.Project.Reference(), unfit.Newest)
	} else if disabled, ok := errors.AsType[*installer.DisabledError](err); ok {
		advice = fmt.Sprintf("Bring %q back with plugin_toggle first.", disabled.Name)
	} else if cycle, ok := errors.AsType[*installer.CycleError](err); ok && len(cycle.Together) > 0 {
		advice = fmt.Sprintf("Mods often load all the same. To install them together, give plugin_install the name %q.", strings.Join(slices.Concat(names, cycle.Together), ", "))
	}
	return errors.New(strings.TrimSpace("Nothing was installed:\n" + tool.Quote(err.Error()) + "\n" + advice))
}

// UpToDate is the result of an install that had nothing to do.
type UpToDate struct{ Notes []string }

func (u UpToDate) String() string {
	return "There is nothing to install:\n" + tool.Quote(strings.Join(u.Notes, "\n"))
}
