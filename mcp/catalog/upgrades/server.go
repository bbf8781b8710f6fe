package upgrades

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/plugins/installer"
	"github.com/mcsteward/mcsteward/admin/upgrade"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type upgradeArgs struct {
	Version string        `json:"version,omitempty" doc:"a release of Minecraft such as 1.21.11, or latest; without it, the newest build of the present release"`
	DryRun  bool          `json:"dryRun,omitempty" doc:"change nothing; list each plugin or mod as ready, updatable or blocking"`
	Warn    tool.Duration `json:"warn,omitempty" doc:"countdown in chat before the restart; default 1m, and none if nobody is online"`
}

// Check refuses a countdown that is too long.
func (a upgradeArgs) Check() error { return checkWarning(a.Warn) }

func (p Parts) upgradeTool() tool.Tool {
	return tool.Define(tool.Spec{
		Name: "server_upgrade", Toolset: access.Plugins, Effect: tool.Changes, Approval: tool.AsksItself, OpenWorld: true, Long: true,
		Description: "Upgrade a Paper, vanilla or Fabric server to a newer build or release, with Java and the plugin or mod updates that a new release needs " +
			"(looked up by the jars' hashes). Try dryRun first. Asks the owner, then backs up, restarts, and rolls back by itself if the start fails. A new release converts the world.",
	}, p.upgrade)
}

func (p Parts) upgrade(ctx context.Context, call *tool.Call, args upgradeArgs) (tool.Result, error) {
	if args.DryRun && call.MustAsk {
		look := tool.Ask{Action: "look up an upgrade, and the plugins and mods by their hashes", Reason: tool.AlwaysAsksReason, Detail: "version: " + args.Version}
		if err := call.RequireApproval(look); err != nil {
			return tool.Result{}, err
		}
	}
	plan, err := p.plan(ctx, args)
	switch {
	case err != nil:
		return tool.Result{}, err
	case args.DryRun || plan.UpToDate:
		return tool.ResultOf(plan), nil
	}
	if err := cmp.Or(plan.obstacle(), p.Upgrader.CheckReady()); err != nil {
		return tool.Result{}, fmt.Errorf("nothing was changed: %w", err)
	}
	ask := tool.Ask{
		Action: "upgrade the server to " + plan.To.File.Title, Reason: "it replaces the server's code and restarts it",
		Detail: strings.Join(append([]string{plan.steps()}, plan.Outlook.Notes...), "\n"), Covers: plan.steps() + plan.Outlook.Plan.Fingerprint(),
	}
	if plan.Converts {
		ask.Reason = "it converts the world, which only the backup can take back"
	}
	if !plan.Outlook.Plan.Empty() {
		ask.Detail += "\nWith it:\n" + plan.Outlook.Plan.String()
	}
	if err := call.RequireApproval(ask); err != nil {
		return tool.Result{}, err
	}
	call.RecordChange(ask.Detail)
	return Start(ctx, call, p.Upgrader, p.changeOf(plan, args.Warn.Duration))
}

func (p Parts) plan(ctx context.Context, args upgradeArgs) (plan Plan, err error) {
	if plan.ServerPlan, err = p.Upgrader.PlanServer(ctx, args.Version); err != nil || plan.UpToDate {
		return plan, err
	}
	// Another build of the same release needs no other plugins, so no service hears of them unless that is asked for.
	if args.DryRun || plan.To.Release != plan.From.Release {
		target := p.Installer.Server(ctx)
		target.Release, target.LoaderVersion, target.Java = plan.To.Release, plan.To.Loader, max(target.Java, plan.To.Java)
		plan.Outlook, err = p.Installer.Readiness(ctx, target)
	}
	return plan, err
}

func (p Parts) changeOf(plan Plan, warn time.Duration) upgrade.Change {
	change := plan.Change()
	stageServer := change.Stage
	change.Warn, change.Stage = warn, func(ctx context.Context, j *job.Job, dir string) ([]upgrade.File, error) {
		files, err := stageServer(ctx, j, dir)
		if err != nil || plan.Outlook.Plan.Empty() {
			return files, err
		}
		updates, err := p.Installer.Download(ctx, plan.Outlook.Plan, dir, j.Note)
		for _, update := range updates {
			files = append(files, upgrade.File(update))
		}
		return files, err
	}
	if count := len(plan.Outlook.Plan.Changes); count > 0 {
		change.Title += fmt.Sprintf(" with %d new plugin or mod jar(s)", count)
	}
	return change
}

// Plan is what an upgrade would do.
type Plan struct {
	upgrade.ServerPlan
	Outlook installer.Outlook
}

// inState lists the jars in a state, one a line.
func (p Plan) inState(state installer.State) (lines []string) {
	for _, verdict := range p.Outlook.Plugins {
		if verdict.State == state {
			lines = append(lines, verdict.String())
		}
	}
	return lines
}

const blockingAdvice = "set what blocks it aside with plugin_toggle, or wait for its update"

func (p Plan) obstacle() error {
	if blocking := p.inState(installer.Blocking); len(blocking) > 0 && p.Obstacle == nil {
		return fmt.Errorf("%d plugin(s) or mod(s) would not load on %s; %s:\n%s", len(blocking), p.To.Release, blockingAdvice,
			tool.Quote(strings.Join(append(blocking, p.Outlook.Notes...), "\n")))
	}
	return p.Obstacle
}

// steps says what is done to the server itself.
func (p Plan) steps() string {
	check := "Fabric publishes no checksum for it"
	if p.To.File.Checksum.Hex != "" {
		check = p.To.File.Checksum.String()
	}
	lines := []string{fmt.Sprintf("%s (release %s) is replaced, under the same name, by %s from %s (%s).",
		p.From.Jar, cmp.Or(p.From.Release, "unknown"), p.To.File.Title, p.To.File.URL, check)}
	if p.To.Experimental {
		lines = append(lines, "That build is experimental: its release has no stable one yet.")
	}
	if p.NeedsJava {
		lines = append(lines, fmt.Sprintf("It needs Java %d, so a Temurin runtime is downloaded for this server alone.", p.To.Java))
	}
	if p.Converts {
		lines = append(lines, fmt.Sprintf("The world is converted, and players must pick Minecraft %s in their launcher.", p.To.Release))
	}
	return strings.Join(lines, "\n")
}

func (p Plan) String() string {
	if p.UpToDate {
		return fmt.Sprintf("Nothing to do: %s is %s or later, and there is no newer stable build of that release.", p.From.Jar, p.To.File.Title)
	}
	lines := []string{"Dry run; nothing was changed.", p.steps()}
	blocking, updatable, ready := p.inState(installer.Blocking), p.inState(installer.Updatable), p.inState(installer.Ready)
	if len(p.Outlook.Plugins) > 0 {
		lines = append(lines, fmt.Sprintf("Plugins and mods: %d ready, %d updatable (in the same job), %d blocking.", len(ready), len(updatable), len(blocking)),
			tool.Quote(strings.Join(slices.Concat(blocking, updatable, ready, p.Outlook.Notes), "\n")))
	}
	if len(blocking) > 0 {
		lines = append(lines, "It cannot be done yet: "+blockingAdvice+".")
	}
	if p.Obstacle != nil {
		lines = append(lines, fmt.Sprintf("It cannot be done yet: %v.", p.Obstacle))
	}
	return strings.Join(lines, "\n")
}
