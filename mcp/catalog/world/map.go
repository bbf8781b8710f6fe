package world

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const (
	usualRadius = 256
	// mostLocated bounds the players whose place one map asks of the server.
	mostLocated = 40
)

type mapArgs struct {
	X         *float64 `json:"x" doc:"the middle, with z; without x, z and radius, the whole dimension"`
	Z         *float64 `json:"z"`
	Radius    *int     `json:"radius" min:"1" max:"32000000" doc:"blocks; default 256"`
	Y         *int     `json:"y" min:"-2048" max:"2048" doc:"cut away all above this height, to see caves and cellars"`
	Dimension string   `json:"dimension,omitempty" doc:"default overworld"`
	Overlay   string   `json:"overlay,omitempty" enum:"players,inhabited,entities,changes" doc:"where players and bots are, time spent, entities by chunk, or changes since a backup"`
	Backup    string   `json:"backup,omitempty" doc:"look into this backup; with changes, compare with it (default latest)"`
}

func (args mapArgs) area() (world.Area, error) {
	middle, radius := []float64{0, 0}, usualRadius
	switch {
	case (args.X == nil) != (args.Z == nil):
		return world.Area{}, errors.New("give both x and z, or neither")
	case args.X != nil:
		middle = []float64{*args.X, *args.Z}
	case args.Radius == nil:
		return world.Everywhere, nil
	}
	if args.Radius != nil {
		radius = *args.Radius
	}
	at, err := position("x, z", middle)
	return world.Around(at.X, at.Z, radius), err
}

func (f family) draw(ctx context.Context, call *tool.Call, args mapArgs) (_ tool.Result, err error) {
	request := world.MapRequest{Top: args.Y, Overlay: world.Overlay(args.Overlay)}
	if request.Area, err = args.area(); err != nil {
		return tool.Result{}, err
	}
	if request.Overlay == world.Changes {
		if request.Before, err = f.open(call, cmp.Or(args.Backup, latestBackup)); err != nil {
			return tool.Result{}, err
		}
		args.Backup = ""
	}
	save, err := f.open(call, args.Backup)
	if err != nil {
		return tool.Result{}, err
	}
	if request.Dimension, err = save.Dimension(args.Dimension); err != nil {
		return tool.Result{}, markRefusal(err)
	}
	return f.follow(ctx, call, "world map", func(ctx context.Context, progress world.Progress) (fmt.Stringer, error) {
		if request.Overlay == world.Players && args.Backup == "" {
			request.Online = f.locateOnline(ctx, call, save)
		}
		drawn, err := save.Map(ctx, request, progress)
		return Map{drawn}, err
	})
}

// locateOnline leaves out those whose place the server does not give. Their saves stand in.
func (f family) locateOnline(ctx context.Context, call *tool.Call, save *world.Save) (located []world.Whereabouts) {
	isBot := map[string]bool{}
	for _, bot := range f.bots.Fleet.Bots(f.bots.CallerOf(call.Profile)) {
		if now := bot.Summary(); now.Position != nil {
			isBot[now.Name] = true
			located = append(located, world.Whereabouts{Name: now.Name, Dimension: save.LabelOf(now.Dimension), Pos: now.Position.Pos(), Online: true, Bot: true})
		}
	}
	online := f.players.Tracked()
	if !call.Polled {
		online = f.players.Online(ctx) // The log may not show yet who has just joined. Asking again and again would fill it.
	}
	people := slices.DeleteFunc(slices.Clone(online.Players), func(who players.Session) bool { return isBot[who.Name] })
	for _, who := range people[:min(len(people), mostLocated)] {
		if dimension, at, err := f.players.Locate(ctx, who.Name); err == nil {
			located = append(located, world.Whereabouts{Name: who.Label(), Dimension: save.LabelOf(dimension), Pos: at.Pos(), Online: true})
		}
	}
	return located
}

// Map is a picture from above, with its legend.
type Map struct{ world.Map }

// PNG returns the picture.
func (m Map) PNG() []byte { return m.Image }

func (m Map) String() string {
	lines := []string{fmt.Sprintf("Map of %q, %s; north is up, and a pixel is %.3g blocks. Chunks drawn: %d. Dark grey is empty or not generated.",
		m.Dimension, describeExtent(m.Area), m.BlocksPerPixel, m.Drawn)}
	if len(m.Legend) > 0 {
		lines = append(lines, "Colours: "+strings.Join(m.Legend, "; ")+".")
	}
	if m.TooOld+m.Damaged > 0 {
		lines = append(lines, "Purple stripes are land that was not read.")
	}
	if m.BlocksPerPixel > 4 && m.Drawn > 0 {
		lines = append(lines, fmt.Sprintf("At this scale few builds show; give x, z and radius for a closer look. The most lived-in chunk is around x %d, z %d.", m.Home.X, m.Home.Z))
	}
	return strings.Join(append(append(lines, m.legend()...), describeCoverage(m.Coverage)...), "\n")
}

func (m Map) legend() []string {
	unit := map[world.Overlay]string{world.Inhabited: "minutes with a player nearby", world.Entities: "entities"}[m.Overlay]
	switch {
	case m.Overlay == "":
		return nil
	case m.Overlay == world.Changes:
		return m.describeChanges()
	case m.Overlay != world.Players && m.Peak == 0:
		return []string{fmt.Sprintf("No chunk that was read has any %s.", unit)}
	case m.Overlay != world.Players:
		return []string{fmt.Sprintf("Chunks go from yellow for 1 to red for %d %s, on a logarithmic scale. The most are around x %d, z %d.", m.Peak, unit, m.PeakAt.X, m.PeakAt.Z)}
	case len(m.Players) == 0:
		return []string{"No player is known to be in this area."}
	}
	var marked []string
	for _, who := range m.Players {
		marked = append(marked, fmt.Sprintf("%s at %v, %s", who.Name, who.Pos, map[bool]string{true: "online", false: "as last saved"}[who.Online]))
	}
	return []string{fmt.Sprintf("White dots mark %d of %d players in this area:", len(marked), m.PlayersInArea), quote(marked)}
}

func (m Map) describeChanges() []string {
	lines := []string{fmt.Sprintf("Compared with backup %s; world_diff lists the places.", m.Since)}
	if m.ChangedSections == 0 {
		lines[0] = fmt.Sprintf("Nothing but nature has changed this area since backup %s.", m.Since)
	}
	if m.NotCompared > 0 {
		lines = append(lines, fmt.Sprintf("Chunks or files not compared, because one side is damaged or from before 1.18: %d.", m.NotCompared))
	}
	return lines
}
