package worldedit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/admin/world/edit"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/mcp/catalog/jobs"
	worldtools "github.com/mcsteward/mcsteward/mcp/catalog/world"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const (
	usualInhabited = time.Minute
	// shownFor is how long a plan stands, which is a little longer than a request waits.
	shownFor = 70 * time.Minute
	// mostShown bounds the plans that are remembered, and mostUnreadable the files that an answer names.
	mostShown      = 4
	mostUnreadable = 10
)

type pruneArgs struct {
	InhabitedUnder *tool.Duration `json:"inhabitedUnder" doc:"remove chunks near which players have spent less than this in all, such as 5m; default 1m"`
	Dimension      string         `json:"dimension,omitempty" doc:"default overworld"`
	Warn           *tool.Duration `json:"warn" doc:"the countdown in chat, if anyone is online; default 30s"`
	DryRun         bool           `json:"dryRun,omitempty" doc:"only show what would go"`
}

// shownPlans remembers the plans that a caller or the owner has seen. So an approval does not lapse each time that the
// running game saves a new chunk, and a call need not outlast the reading of a large world.
type shownPlans struct {
	mu    sync.Mutex
	plans map[edit.PruneRequest]shownPlan
}

type shownPlan struct {
	*edit.PrunePlan
	at time.Time
}

func (s *shownPlans) put(plan *edit.PrunePlan) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.plans, func(_ edit.PruneRequest, other shownPlan) bool { return time.Since(other.at) > shownFor })
	if _, isKnown := s.plans[plan.PruneRequest]; s.plans == nil || len(s.plans) >= mostShown && !isKnown {
		s.plans = map[edit.PruneRequest]shownPlan{}
	}
	s.plans[plan.PruneRequest] = shownPlan{plan, time.Now()}
}

// get returns nil unless a plan that removes something stands.
func (s *shownPlans) get(request edit.PruneRequest) *edit.PrunePlan {
	s.mu.Lock()
	defer s.mu.Unlock()
	if shown, ok := s.plans[request]; ok && time.Since(shown.at) <= shownFor && shown.Removed > 0 {
		return shown.PrunePlan
	}
	return nil
}

func (s *shownPlans) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.plans = nil
}

// Prune is what a prune did or, without an Outcome, would do.
type Prune struct {
	edit.PruneRequest
	edit.PruneChanges
	Outcome *edit.Outcome
	// Map is set for a dry run.
	Map *worldtools.Map
}

// pruneFor names no unreadable file to a profile whose paths are limited, since a plan reads them all.
func pruneFor(call *tool.Call, request edit.PruneRequest, changes edit.PruneChanges) Prune {
	if call.Profile.LimitsPaths && len(changes.Unreadable) > 0 {
		changes.Unreadable = slices.Repeat([]string{"a file that this profile may not be allowed to see"}, len(changes.Unreadable))
	}
	return Prune{PruneRequest: request, PruneChanges: changes}
}

func (f *Family) prune(ctx context.Context, call *tool.Call, args pruneArgs) (tool.Result, error) {
	warn, err := warning(args.Warn)
	if err != nil {
		return tool.Result{}, err
	}
	save, d, err := f.open(call, args.Dimension)
	if err != nil {
		return tool.Result{}, err
	}
	request := edit.PruneRequest{Dimension: d.Label, InhabitedUnder: usualInhabited}
	if args.InhabitedUnder != nil {
		request.InhabitedUnder = args.InhabitedUnder.Duration
	}
	if request.InhabitedUnder <= 0 {
		return tool.Result{}, errors.New("inhabitedUnder must be more than zero; 50ms takes only chunks that nobody has been near")
	}
	plan := f.shown.get(request)
	if plan == nil || args.DryRun {
		result, err := jobs.Follow(ctx, call, f.editor.Reader.Start("dry run of a prune", call.Profile.Name, func(ctx context.Context, progress world.Progress) (fmt.Stringer, error) {
			return f.previewPrune(ctx, call, save, d, request, args.DryRun, progress)
		}))
		if _, isUnfinished := result.Data.(jobs.State); isUnfinished && !args.DryRun {
			return tool.Result{}, fmt.Errorf("nothing was changed, and the owner has not been asked: the world is still being read. Call again once that is over.\n%s", result.Text)
		} else if plan = f.shown.get(request); err != nil || args.DryRun || plan == nil {
			return result, err
		}
	}
	if err := plan.CheckPermitted(save.Permits); err != nil {
		return tool.Result{}, withAdvice(err)
	}
	f.shown.put(plan)
	shown := pruneFor(call, request, plan.PruneChanges)
	err = call.RequireApproval(tool.Ask{
		Action: fmt.Sprintf("remove %d chunks from %q", plan.Removed, d.Label), Reason: "it deletes land from the world", Covers: plan.Fingerprint(),
		Detail: strings.Join(append(shown.describe("Would remove"), "A running server is stopped for it, backed up and started again."), "\n"),
	})
	if err != nil {
		return tool.Result{}, err
	}
	return jobs.Follow(ctx, call, f.editor.Start(PruneJob, call.Profile.Name, func(ctx context.Context, running *job.Job) (fmt.Stringer, error) {
		defer f.shown.clear()
		changes, outcome, err := f.editor.Prune(ctx, running, plan, warn)
		if err != nil {
			return nil, err
		}
		result := pruneFor(call, request, changes)
		result.Outcome = &outcome
		return result, nil
	}))
}

func (f *Family) previewPrune(ctx context.Context, call *tool.Call, save *world.Save, d *world.Dimension, request edit.PruneRequest, withMap bool, progress world.Progress) (fmt.Stringer, error) {
	plan, err := f.editor.PlanPrune(ctx, request, progress)
	if err == nil {
		err = plan.CheckPermitted(save.Permits)
	}
	if err != nil {
		return nil, withAdvice(err)
	}
	f.shown.put(plan)
	result := pruneFor(call, request, plan.PruneChanges)
	if withMap {
		removed := world.Highlight{Label: "to be removed", Tint: world.Red, Chunks: plan.Removals(), Sheer: true}
		result.Map, err = draw(ctx, save, world.MapRequest{Dimension: d, Area: world.Everywhere, Highlights: []world.Highlight{removed}}, progress)
	}
	return result, err
}

// PNG returns the map of a dry run.
func (p Prune) PNG() []byte {
	if p.Map == nil {
		return nil
	}
	return p.Map.PNG()
}

func (p Prune) describe(verb string) []string {
	lines := []string{fmt.Sprintf("%s %d of the %d chunks of %q, with their entities and points of interest: %s. Players have spent less than %v near each.",
		verb, p.Removed, p.Chunks, p.Dimension, humanize.IBytes(uint64(max(p.Freed, 0))), p.InhabitedUnder)}
	if p.Removed == 0 {
		lines[0] = fmt.Sprintf("Nothing was changed: none of the %d chunks of %q can be removed.", p.Chunks, p.Dimension)
	}
	var kept []string
	for _, k := range p.Kept {
		kept = append(kept, fmt.Sprintf("%s %d", k.Reason, k.Chunks))
	}
	if len(kept) > 0 {
		lines = append(lines, fmt.Sprintf("Kept, with a margin of %d chunks: %s.", edit.MarginChunks, strings.Join(kept, ", ")))
	}
	if p.Outcome != nil || p.Removed == 0 {
		return lines
	}
	lines = append(lines,
		fmt.Sprintf("Protected are bots.protectedAreas and the claims in the files of WorldGuard and GriefPrevention (%d). Claims in a database, or of other plugins and mods, are not read.", p.Claims),
		"The game generates removed land anew. It comes out different if it was made by another release, another generator or a map maker.")
	if len(p.Unreadable) > 0 {
		lines = append(lines, fmt.Sprintf("Take care: files that may name places to spare could not be read: %d.", len(p.Unreadable)),
			tool.Quote(strings.Join(p.Unreadable[:min(len(p.Unreadable), mostUnreadable)], "\n")))
	}
	return lines
}

func (p Prune) String() string {
	if p.Outcome != nil {
		return strings.Join(append(p.describe("Removed"), describeOutcome(*p.Outcome,
			"To go back, restore the world, or a box of it, from that. The backups' disk holds the removed land for as long as a backup has it.")...), "\n")
	}
	lines := p.describe("Dry run; nothing was changed. A prune would remove")
	if p.Map != nil {
		lines = append(lines, p.Map.String())
	}
	return strings.Join(lines, "\n")
}
