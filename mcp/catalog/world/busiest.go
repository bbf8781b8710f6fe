package world

import (
	"context"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const (
	infoTool = "world_info"
	// busiestPatience keeps a diagnosis quick on a world of any size.
	busiestPatience = 5 * time.Second
	mostBusiest     = 3
)

// Busiest is the most crowded chunks, for the diagnosis of lag.
type Busiest struct {
	Entities, Ticking []world.Crowd
	// Complete says that the whole world was read.
	Complete bool
}

// FindBusiest returns nil if there is nothing to show. Coordinates reveal bases, so
// it also does for a profile that may not simply call world_info.
func FindBusiest(ctx context.Context, call *tool.Call, reader *world.Reader) *Busiest {
	if !call.Profile.Grants(spec(infoTool, "").Access()) || call.Profile.Asks(infoTool) {
		return nil
	}
	save, err := family{reader: reader}.openView(call, nil)
	if err != nil {
		return nil
	}
	info, complete := save.Busiest(ctx, busiestPatience)
	if complete && len(info.MostEntities)+len(info.MostTicking) == 0 {
		return nil
	}
	first := func(ranking []world.Crowd) []world.Crowd { return ranking[:min(len(ranking), mostBusiest)] }
	return &Busiest{first(info.MostEntities), first(info.MostTicking), complete}
}

func (b *Busiest) String() string {
	var lines []string
	if crowds := describeCrowds(b.Entities, b.Ticking); len(crowds) > 0 {
		lines = []string{"The busiest saved chunks follow. One costs time only while it is loaded, and a few dozen of anything is usual.", quote(crowds)}
	}
	if !b.Complete {
		lines = append(lines, "Only a part of the world was searched for crowded chunks, the last saved first; world_info reads all of it.")
	}
	return strings.Join(lines, "\n")
}
