package upgrades

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/upgrade"
	"github.com/mcsteward/mcsteward/admin/upgrade/halving"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/catalog/diagnosis"
	"github.com/mcsteward/mcsteward/mcp/catalog/jobs"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type culpritArgs struct {
	Watch tool.Duration `json:"watch,omitempty" doc:"how long each copy must stay up to count as good; default 5s, at most 30m. Raise it for a crash that comes after the start"`
}

// Check refuses a watch that is too long.
func (a culpritArgs) Check() error {
	if a.Watch.Duration > 30*time.Minute {
		return errors.New("watch may be at most 30m")
	}
	return nil
}

func (p Parts) culpritTool() tool.Tool {
	return tool.Define(tool.Spec{
		Name: "plugin_bisect", Toolset: access.Plugins, Effect: tool.Changes, Approval: tool.AsksItself, OpenWorld: true,
		Description: "Find the plugin or mod behind a crash or a hung start that server_diagnose cannot pin on one. Starts a throwaway copy of the server with half of them at a time " +
			"(7 starts for 32). The server must not be running, and its files are not changed. Asks the owner.",
	}, p.findCulprit)
}

func (p Parts) findCulprit(ctx context.Context, call *tool.Call, args culpritArgs) (tool.Result, error) {
	search, err := p.Upgrader.PlanSearch(ctx)
	if errors.Is(err, upgrade.ErrRunning) {
		return tool.Result{}, fmt.Errorf("%w; stop it with server_control first", err)
	} else if err != nil {
		return tool.Result{}, err
	}
	count := len(search.Suspects)
	if err := call.RequireApproval(tool.Ask{
		Action: fmt.Sprintf("start copies of the server to find the faulty one of %d plugins or mods", count),
		Reason: "plugins in the copy could still reach their outside databases and services",
		Detail: fmt.Sprintf("A copy of %s is started up to %d times if one is at fault, and more often if several are. Its game port is on loopback, with RCON and query off, and it is removed afterwards.\n"+
			"The server itself stays down meanwhile, and its files are not changed.\n"+
			"The plugins keep their settings: they may write to their outside databases, post to Discord, open their own ports, or use files that they name by a whole path.",
			humanize.IBytes(uint64(search.Bytes)), halving.Runs(count)),
		Covers: fmt.Sprint(filesOf(search.Suspects)),
	}); err != nil {
		return tool.Result{}, err
	}
	started, err := p.Upgrader.StartSearch(ctx, call.Profile.Name, search, args.Watch.Duration, func(found upgrade.Culprits) fmt.Stringer {
		diagnosis.MaskFindings(found.Findings, call.Profile.Logs)
		return Culprits{found}
	})
	if err != nil {
		return tool.Result{}, err
	}
	return jobs.Follow(ctx, call, started)
}

func filesOf(list plugins.List) (files []string) {
	for _, p := range list {
		files = append(files, fmt.Sprintf("%.150q", p.File))
	}
	return files
}

// Culprits is the end of a search, masked for the caller.
type Culprits struct{ upgrade.Culprits }

func (c Culprits) String() string {
	var lines []string
	switch c.Verdict {
	case halving.NotReproduced:
		lines = []string{"The failure did not show: the copy started and stayed up with everything in it. " +
			"If the crash comes later, raise watch. One that needs players, or the flags of a start script, cannot be found this way."}
	case halving.NoneNeeded:
		lines = []string{"No plugin or mod is at fault: the copy fails in the same way without any. Look to the server's jar, its settings, the data packs and the world."}
	case halving.Unsteady:
		lines = []string{"No culprit was found. The copy failed with everything in it, but with no group of up to three on its own: the failure comes and goes, or needs many of them, as running out of memory does."}
	case halving.Found:
		lines = c.describeFound()
	}
	if c.OtherFailures > 0 {
		lines = append(lines, fmt.Sprintf("Take care: %d start(s) failed in another way, as a world may without its mods, and were counted as good.", c.OtherFailures))
	}
	lines = append(lines, fmt.Sprintf("It took %d start(s) of a copy, which is removed. The server's files were not changed, and it is not running.", c.Starts))
	if c.Verdict != halving.Found && len(c.Findings) > 0 {
		lines = append(append(lines, "The diagnosis of the first start:"), diagnosis.DescribeFindings(c.Findings, 2)...)
	}
	return strings.Join(lines, "\n")
}

func (c Culprits) describeFound() []string {
	names, last := filesOf(c.Culprits.Culprits), c.Culprits.Culprits[len(c.Culprits.Culprits)-1]
	company := "nothing else"
	if len(c.Needed) > 0 {
		company = "only the dependencies " + brief.List(filesOf(c.Needed), 10)
	}
	lines := []string{fmt.Sprintf("The culprit is %s: the copy fails with it and %s.", names[0], company)}
	if len(names) > 1 {
		lines[0] = fmt.Sprintf("The culprits are %s together: the copy failed twice with them and %s, and starts if one of them is left out.", strings.Join(names, " and "), company)
	}
	lines = append(lines, map[halving.Rest]string{
		halving.RestUntried: "The others were not started all together without it, so a second culprit is not ruled out.",
		halving.RestPasses:  fmt.Sprintf("Without %s, the others start together.", names[len(names)-1]),
		halving.RestFails:   fmt.Sprintf("The others fail without %s too, so there is another culprit: search again once it is set aside.", names[len(names)-1]),
	}[c.Rest])
	next := fmt.Sprintf("Next: update %s, or set it aside with plugin_toggle", names[len(names)-1])
	if len(c.Dependents) > 0 {
		next += ", along with what needs it (" + brief.List(filesOf(c.Dependents), 10) + ")"
	}
	if slices.ContainsFunc(append(plugins.List{last}, c.Dependents...), plugins.Plugin.IsMod) {
		next += "; a world loses the blocks and items of a mod that is gone, so make a backup first"
	}
	return append(lines, next+". Then start the server with server_control.")
}
