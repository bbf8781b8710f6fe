package world

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type infoArgs struct {
	Dimension string `json:"dimension,omitempty" doc:"only this one, such as the_nether"`
	Backup    string `json:"backup,omitempty" doc:"look into this backup"`
}

func (f family) info(ctx context.Context, call *tool.Call, args infoArgs) (tool.Result, error) {
	save, err := f.open(call, args.Backup)
	if err != nil {
		return tool.Result{}, err
	}
	dimensions, err := choose(save, args.Dimension)
	if err != nil {
		return tool.Result{}, err
	}
	return f.follow(ctx, call, "world survey", func(ctx context.Context, progress world.Progress) (fmt.Stringer, error) {
		info, err := save.Info(ctx, dimensions, progress)
		return Info{info}, err
	})
}

// Info is the size of the worlds, and their most crowded chunks.
type Info struct{ world.Info }

func (info Info) String() string {
	var lines []string
	for _, d := range info.Dimensions {
		lines = append(lines, describeDimension(d)...)
	}
	lines = slices.Concat(lines, describeCrowds(info.MostEntities, info.MostTicking), describeRanking("block entities of any kind", info.MostBlockEntities))
	lines = []string{quote(lines)}
	if info.Damaged == 0 {
		lines = append(lines, "No damaged chunk was found.")
	}
	return strings.Join(append(lines, describeCoverage(info.Coverage)...), "\n")
}

func describeDimension(d *world.DimensionInfo) []string {
	where := "in " + d.Folder
	if d.Version != "" {
		where += ", release " + d.Version
	}
	lines := []string{fmt.Sprintf("%s (%s): %.1f MiB, %d finished chunks and %d unfinished", d.Label, where, float64(d.Bytes)/(1<<20), d.Chunks, d.Unfinished)}
	if d.Chunks > 0 {
		lines = append(lines, "  Land: "+describeExtent(d.Extent), fmt.Sprintf("  Lived in: %d chunks (%d%%) for a minute or more, %d for an hour or more",
			d.InhabitedMinute, 100*d.InhabitedMinute/d.Chunks, d.InhabitedHour))
	}
	if len(d.Entities) > 0 {
		lines = append(lines, fmt.Sprintf("  Entities: %d (%v)", d.Entities.Total(), d.Entities))
	}
	if len(d.BlockEntities) > 0 {
		lines = append(lines, fmt.Sprintf("  Block entities: %d (%v)", d.BlockEntities.Total(), d.BlockEntities))
	}
	return lines
}

func describeExtent(a world.Area) string {
	return fmt.Sprintf("x %d to %d, z %d to %d", a.Min.X, a.Max.X, a.Min.Z, a.Max.Z)
}

func describeCrowds(entities, ticking []world.Crowd) []string {
	return append(describeRanking("entities", entities), describeRanking("hoppers and other ticking blocks", ticking)...)
}

func describeRanking(what string, ranking []world.Crowd) (lines []string) {
	if len(ranking) > 0 {
		lines = append(lines, "Chunks with the most "+what+":")
	}
	for _, c := range ranking {
		lines = append(lines, fmt.Sprintf("- %d around %v in %s: %v", c.Count, c.Pos, c.Dimension, c.Kinds))
	}
	return lines
}
