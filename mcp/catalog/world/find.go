package world

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// farthest is a little beyond the world's border, in blocks.
const farthest = 32_000_000

type findArgs struct {
	Block     string    `json:"block,omitempty" doc:"ids between commas; * stands for any letters, as in *diamond_ore"`
	Entity    string    `json:"entity,omitempty" doc:"ids, or part of a name"`
	Item      string    `json:"item,omitempty" doc:"ids, or part of a name; in containers, entities and players' inventories"`
	Text      string    `json:"text,omitempty" doc:"words on signs, in books or in names"`
	Dimension string    `json:"dimension,omitempty" doc:"default: all, or with near the overworld"`
	Near      []float64 `json:"near,omitempty" doc:"[x, z] or [x, y, z]; lists the nearest first, not the largest"`
	Radius    *int      `json:"radius" min:"0" max:"64000000" doc:"only this many blocks east, west, north and south of near"`
	Count     int       `json:"count" default:"20" min:"1" max:"500" doc:"how many places to list"`
	Backup    string    `json:"backup,omitempty" doc:"look into this backup"`
}

func (args findArgs) query() (world.Query, error) {
	query, given := world.Query{Area: world.Everywhere, Limit: args.Count, Flat: len(args.Near) == 2}, 0
	for subject, wanted := range map[world.Subject]string{world.Block: args.Block, world.Entity: args.Entity, world.Item: args.Item, world.Text: args.Text} {
		if wanted != "" {
			query.Subject, query.Wanted, given = subject, wanted, given+1
		}
	}
	switch {
	case given != 1:
		return query, errors.New("give exactly one of block, entity, item and text")
	case len(query.Wanted) > 2000:
		return query, fmt.Errorf("%s may have at most 2000 bytes", query.Subject)
	case query.Subject == world.Block && strings.Contains(query.Wanted, "["):
		return query, errors.New("block takes ids without properties; leave out the part in brackets")
	case len(args.Near) == 0 && args.Radius != nil:
		return query, errors.New("radius needs near, the middle of the area")
	case len(args.Near) == 0:
		return query, nil
	}
	near, err := position("near", args.Near)
	if query.Near = &near; args.Radius != nil {
		query.Area = world.Around(near.X, near.Z, *args.Radius)
	}
	return query, err
}

// position reads [x, z] or [x, y, z].
func position(argument string, numbers []float64) (cube.Pos, error) {
	var at cube.Vec
	switch len(numbers) {
	case 2:
		at = cube.Vec{X: numbers[0], Z: numbers[1]}
	case 3:
		at = cube.Vec{X: numbers[0], Y: numbers[1], Z: numbers[2]}
	default:
		return cube.Pos{}, fmt.Errorf("%s must be [x, z] or [x, y, z]", argument)
	}
	if max(at.X, -at.X, at.Y, -at.Y, at.Z, -at.Z) > farthest {
		return cube.Pos{}, fmt.Errorf("%s lies beyond the edge of any world", argument)
	}
	return at.Pos(), nil
}

func (f family) find(ctx context.Context, call *tool.Call, args findArgs) (tool.Result, error) {
	query, err := args.query()
	if err != nil {
		return tool.Result{}, err
	}
	save, err := f.open(call, args.Backup)
	if err != nil {
		return tool.Result{}, err
	}
	if query.Dimensions, err = choose(save, args.Dimension); err != nil {
		return tool.Result{}, err
	}
	if query.Mask = call.Profile.Logs.Mask; query.Near != nil {
		query.Dimensions = query.Dimensions[:1]
	}
	return f.follow(ctx, call, "world search", func(ctx context.Context, progress world.Progress) (fmt.Stringer, error) {
		found, err := save.Find(ctx, query, progress)
		return Found{found, query.Subject, query.Near != nil}, err
	})
}

// Found is the answer to a search.
type Found struct {
	world.Found
	Subject world.Subject
	// ByDistance says that the nearest come first.
	ByDistance bool
}

func (found Found) String() string {
	lines := []string{"Nothing was found in what was read."}
	if found.Places > 0 {
		listing := []string{fmt.Sprintf("In all: %v", found.Totals)}
		for _, hit := range found.Hits {
			listing = append(listing, "- "+found.describe(hit))
		}
		lines = []string{fmt.Sprintf("Found %d; places: %d.", found.Totals.Total(), found.Places), quote(listing)}
	} else if len(found.Unknown) > 0 {
		lines = append(lines, fmt.Sprintf("The game itself has no %s %.100q.", found.Subject, strings.Join(found.Unknown, ", ")))
	}
	if found.Places == 0 && found.Backup == "" {
		lines = append(lines, "If it was there once, give backup to see where, and world_diff to see what happened to that place.")
	}
	if found.Places > len(found.Hits) {
		lines = append(lines, fmt.Sprintf("Only the first %d places are listed; raise count, or narrow it with near and radius.", len(found.Hits)))
	}
	if len(found.Similar) > 0 && (found.Places == 0 || len(found.Unknown) == 0) {
		lines = append(lines, "Similar ids, not searched for: "+strings.Join(found.Similar, ", ")+".")
	}
	if found.Subject == world.Entity {
		lines = append(lines, "Entities in chunks that were last saved before 1.17 are not read.")
	}
	return strings.Join(append(lines, describeCoverage(found.Coverage)...), "\n")
}

func (found Found) describe(hit world.Hit) string {
	text := fmt.Sprintf("%s at %v in %s", hit.Holder, hit.Pos, hit.Dimension)
	if found.Subject == world.Block {
		text = fmt.Sprintf("%v in the chunk, one at %v in %s", hit.What, hit.Pos, hit.Dimension)
	}
	if found.ByDistance {
		text += fmt.Sprintf(", %.0f away", hit.Distance)
	}
	if !hit.Saved.IsZero() {
		text += ", saved " + duration.Ago(hit.Saved)
	}
	if found.Subject == world.Item && len(hit.What) > 1 {
		text += fmt.Sprintf(", has %d", hit.Count)
	}
	if found.Subject != world.Block && len(hit.What) > 0 {
		text += ": " + hit.What.String()
	}
	if hit.Text != "" {
		text += fmt.Sprintf(": %q", hit.Text)
	}
	return text
}
