// Package backups defines the tools that make, list and restore backups.
package backups

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog/jobs"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type createArgs struct {
	Label string `json:"label,omitempty" doc:"a name to find it by; a labelled backup is never pruned"`
}

type restoreArgs struct {
	Name      string         `json:"name" doc:"from backup_list; or a label, or latest"`
	World     string         `json:"world,omitempty" doc:"only this world"`
	Path      string         `json:"path,omitempty" doc:"only this file or folder"`
	Player    string         `json:"player,omitempty" doc:"only this offline player's inventory, place and progress"`
	From      []float64      `json:"from,omitempty" doc:"only the blocks, containers and entities of the box between this corner and to: [x, y, z], or [x, z] for every height"`
	To        []float64      `json:"to,omitempty"`
	Dimension string         `json:"dimension,omitempty" doc:"of the box; default overworld"`
	Warn      *tool.Duration `json:"warn" doc:"for a box, the countdown in chat if anyone is online; default 30s"`
	DryRun    bool           `json:"dryRun,omitempty" doc:"only say what would change; a box is shown on a map"`
}

// BoxArgs are the arguments of backup_restore for a box.
type BoxArgs struct {
	Name, Dimension string
	From, To        []float64
	Warn            *tool.Duration
	DryRun          bool
}

// BoxRestorer answers backup_restore for a box.
type BoxRestorer func(context.Context, *tool.Call, BoxArgs) (tool.Result, error)

// Tools make, list and restore backups.
func Tools(manager *backup.Manager, directory *players.Directory, restoreBox BoxRestorer) tool.Set {
	return tool.Set{Tools: []tool.Tool{
		tool.Define(tool.Spec{
			Name: "backup_create", Toolset: access.Backups, Effect: tool.Changes,
			Description: "Back up the server's folder and worlds; only changes take space, and players can stay online. Do this before a risky change.",
		}, func(ctx context.Context, call *tool.Call, args createArgs) (tool.Result, error) {
			started, err := manager.Create(call.Profile.Name, args.Label)
			if err != nil {
				return tool.Result{}, err
			}
			return jobs.Follow(ctx, call, started)
		}),
		tool.DefineTyped(tool.Spec{
			Name: "backup_list", Toolset: access.Backups, Effect: tool.Reads, Long: true,
			Description: "List the backups, the schedule, and how the latest backup or restore stands.",
		}, func(_ context.Context, call *tool.Call, _ tool.NoArgs) (Overview, error) {
			overview, err := manager.Overview()
			return overviewFor(overview, call.Profile), err
		}),
		tool.Define(tool.Spec{
			Name: "backup_restore", Toolset: access.Backups, Approval: tool.AsksItself,
			Description: "Put back all the worlds of a backup, or one world, path, player or box. A box undoes a grief in one call: it warns players, " +
				"stops the server and starts it again. Otherwise stop the server first, except for an offline player or a settings file. What is replaced is kept, so it can be taken back.",
		}, restorer{manager, directory, restoreBox}.restore),
	}}
}

// View opens the backup that a tool's argument names.
func View(manager *backup.Manager, name string) (*store.View, error) {
	view, err := manager.Library().View(name)
	return view, withAdvice(err)
}

func withAdvice(err error) error {
	switch {
	case errors.Is(err, backup.ErrUnknown):
		return fmt.Errorf("%w\nbackup_list shows the backups", err)
	case errors.Is(err, backup.ErrForbidden):
		return tool.Refused(err)
	}
	return err
}

type restorer struct {
	manager    *backup.Manager
	players    *players.Directory
	restoreBox BoxRestorer
}

func (r restorer) restore(ctx context.Context, call *tool.Call, args restoreArgs) (_ tool.Result, err error) {
	// Half a box must not pass for no choice at all, which restores every world.
	if args.From != nil || args.To != nil || args.Dimension != "" {
		if args.World+args.Path+args.Player != "" {
			return tool.Result{}, errors.New("a box takes no world, path or player; its dimension can name another world")
		}
		return r.restoreBox(ctx, call, BoxArgs{args.Name, args.Dimension, args.From, args.To, args.Warn, args.DryRun})
	} else if args.Warn != nil {
		return tool.Result{}, errors.New("warn goes with a box; for another restore, stop the server first")
	}
	request := backup.Request{
		Name: args.Name, World: args.World, Path: args.Path, DryRun: args.DryRun, Permits: call.Profile.Files.Permits, CheckOffline: r.checkOffline,
	}
	// Blanks would otherwise pass for no choice at all, which restores every world.
	if given := args.World + args.Path + args.Player; given != "" && strings.TrimSpace(given) == "" {
		return tool.Result{}, errors.New("world, path or player is blank; leave them out to restore all the worlds")
	}
	if args.Player != "" {
		if request.Player, err = r.findPlayer(args.Name, args.Player); err != nil {
			return tool.Result{}, err
		}
	}
	plan, err := r.manager.Plan(ctx, request)
	if err != nil {
		return tool.Result{}, withAdvice(err)
	}
	reason := whyAsk(plan, call)
	if args.DryRun {
		if reason != "" {
			plan.Notes = append(plan.Notes, "The restore would wait for the owner's approval.")
		}
		return tool.ResultOf(plan), nil
	}
	action := fmt.Sprintf("restore %s from %s", plan.What, plan.Backup)
	if reason != "" {
		detail := strings.Join(slices.Concat([]string{action}, plan.Surprises, plan.Risks, plan.Notes), "\n")
		if err := call.RequireApproval(tool.Ask{Action: action, Reason: reason, Detail: detail, Covers: plan.Fingerprint()}); err != nil {
			return tool.Result{}, err
		}
	}
	started, err := r.manager.Restore(call.Profile.Name, plan)
	if err != nil {
		return tool.Result{}, err
	}
	return jobs.Follow(ctx, call, started)
}

func whyAsk(plan *backup.Plan, call *tool.Call) string {
	switch {
	case len(plan.Surprises) > 0:
		return strings.Join(plan.Surprises, ", and ")
	case len(plan.Risks) > 0 && !call.Profile.Files.UnsafeWrites:
		return "it could bring back code or operator rights: " + brief.List(plan.Risks, 3)
	case call.MustAsk:
		return tool.AlwaysAsksReason
	}
	return ""
}

// findPlayer goes by the backup's own lists, since a name may have passed to someone else since.
func (r restorer) findPlayer(backupName, nameOrUUID string) (*backup.Player, error) {
	view, err := View(r.manager, backupName)
	if err != nil {
		return nil, err
	}
	found, err := r.players.GetIn(view, nameOrUUID)
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", view.Snapshot.Name, err)
	}
	return &backup.Player{Name: found.Label(), UUID: found.UUID.String()}, nil
}

func (r restorer) checkOffline(ctx context.Context, player backup.Player) error {
	online := r.players.Online(ctx)
	switch {
	case slices.ContainsFunc(online.Players, func(s players.Session) bool {
		return s.UUID.String() == player.UUID || strings.EqualFold(s.Name, player.Name)
	}):
		return fmt.Errorf("%s is online, and the server would write over the restored files; have them leave first", player.Name)
	case online.Unconfirmed || online.Count > len(online.Players):
		return fmt.Errorf("the server does not say whether %s is online; try again, or stop it", player.Name)
	}
	return nil
}
