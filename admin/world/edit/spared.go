package edit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

const (
	// MarginChunks are kept on every side of what a prune spares.
	MarginChunks = 4
	// spawnChunks, with the margin, reach past the chunks that the game keeps loaded round the spawn, and past the End's gateways.
	spawnChunks = 8
)

// spare keeps the chunks of an area and of the margin round it.
func (p *PrunePlan) spare(area world.Area, reason Reason) {
	low, high := area.Min.Offset(-16*MarginChunks, 0, -16*MarginChunks).Column(), area.Max.Offset(16*MarginChunks, 0, 16*MarginChunks).Column()
	mark := func(s *surveyed) {
		corner := s.pos.Chunk(0)
		for z := max(low.Z, corner.Z); z <= min(high.Z, corner.Z+region.Side-1); z++ {
			for x := max(low.X, corner.X); x <= min(high.X, corner.X+region.Side-1); x++ {
				if chunk := &s.chunks[region.Index(cube.ColumnPos{X: x, Z: z})]; *chunk == removable {
					*chunk = reason
				}
			}
		}
	}
	first, last := region.Of(low), region.Of(high)
	if int64(last.X-first.X+1)*int64(last.Z-first.Z+1) > int64(len(p.regions)) {
		for _, s := range p.regions {
			mark(s)
		}
		return
	}
	for z := first.Z; z <= last.Z; z++ {
		for x := first.X; x <= last.X; x++ {
			if s := p.byPos[region.Pos{X: x, Z: z}]; s != nil {
				mark(s)
			}
		}
	}
}

// spareBetween takes corners from files, which may lie beyond any world.
func (p *PrunePlan) spareBetween(a, b cube.Pos, reason Reason) {
	const edge = 1 << 25
	if area, overlaps := world.Between(cube.Pos{X: a.X, Z: a.Z}, cube.Pos{X: b.X, Z: b.Z}).Intersect(world.Around(0, 0, edge)); overlaps {
		p.spare(area, reason)
	}
}

func (p *PrunePlan) noteUnread(name string, err error) {
	p.Unreadable = append(p.Unreadable, fmt.Sprintf("%s: %v", name, err))
}

func (p *PrunePlan) spareSpawn() {
	d := p.dimension
	level, err := d.World().Level()
	if err != nil {
		p.noteUnread(path.Join(d.World().Dir, "level.dat"), err)
	}
	// A plugin's world has one dimension, whichever its level.dat names.
	if level.SpawnDimension == d.Name || d.World().Dimension(level.SpawnDimension) == nil {
		p.spare(world.Around(level.Spawn.X, level.Spawn.Z, 16*spawnChunks), Spawn)
	}
	// The game keeps the state of the dragon's fight elsewhere, so it would not build the portal and the gateways again.
	if d.Name == anvil.End {
		p.spare(world.Around(0, 0, 16*spawnChunks), Spawn)
	}
}

// spareForced reads the list of /forceload: from 26.1, and before it.
func (p *PrunePlan) spareForced() {
	for _, name := range []string{"data/minecraft/chunk_tickets.dat", "data/chunks.dat"} {
		name = path.Join(p.dimension.Dir, name)
		var saved nbt.Tag
		file, err := p.dimension.FS.Open(name)
		if err == nil {
			saved, err = nbt.ReadGzip(file)
			file.Close()
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			p.noteUnread(name, err)
		}
		places := slices.Collect(saved.Get("data", "Forced").Items())
		for ticket := range saved.Get("data", "tickets").Items() {
			places = append(places, ticket.Get("chunk_pos"))
		}
		for _, place := range places {
			x, z := place.Index(0).Int(), place.Index(1).Int()
			if place.IsNumber() {
				x, z = int64(int32(place.Int())), place.Int()>>32
			}
			at := cube.Pos{X: int(x) * 16, Z: int(z) * 16}
			p.spareBetween(at, at, Forced)
		}
	}
}

func (p *PrunePlan) sparePlayers(save *world.Save) {
	for _, file := range save.PlayerFiles() {
		player, err := file.Read()
		if err != nil {
			p.noteUnread(file.Path, err)
			continue
		}
		places := [][2]nbt.Tag{
			{player.Get("Dimension"), player.Get("Pos")},
			{player.Get("respawn", "dimension"), player.Get("respawn", "pos")}, // from 1.21.5 on
			{player.Get("SpawnDimension"), nbt.List(player.Get("SpawnX"), player.Get("SpawnY"), player.Get("SpawnZ"))},
			{player.Get("LastDeathLocation", "dimension"), player.Get("LastDeathLocation", "pos")},
		}
		// A thrown pearl keeps its chunk loaded.
		for pearl := range player.Get("ender_pearls").Items() {
			places = append(places, [2]nbt.Tag{pearl.Get("ender_pearl_dimension"), pearl.Get("Pos")})
		}
		for _, place := range places {
			// Before 1.16 the dimension was a number.
			id := cmp.Or(place[0].Text(), map[int64]string{-1: anvil.Nether, 1: anvil.End}[place[0].Int()], anvil.Overworld)
			if at := (cube.Pos{X: int(place[1].Index(0).Int()), Z: int(place[1].Index(2).Int())}); place[1].Len() == 3 && p.mayMean(save, id) {
				p.spareBetween(at, at, Player)
			}
		}
	}
}

// mayMean reports whether the game's id may stand for the pruned dimension. Some servers call a plugin's world by its type.
func (p *PrunePlan) mayMean(save *world.Save, id string) bool {
	return gamedata.Bare(id) == p.dimension.Name || save.LabelOf(id) == p.dimension.Label
}

func (p *PrunePlan) spareAreas(save *world.Save, areas []action.Area) {
	for _, area := range areas {
		if area.Dimension == "" || p.mayMean(save, area.Dimension) {
			p.spareBetween(area.From, area.To, Protected)
		}
	}
}

func (p *PrunePlan) spareMargins() {
	for _, s := range p.regions {
		for index, reason := range &s.chunks {
			if reason == Unread || reason == LivedIn || reason == Built {
				p.spare(world.ChunkArea(s.pos.Chunk(index)), Margin)
			}
		}
	}
}
