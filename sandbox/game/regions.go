package game

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/sandbox/terrain"
)

// regionSaveTicks is how often new and changed chunks are written between saves, as the game does too.
const regionSaveTicks = 5 * TicksPerSecond

func (l *Level) keepInRegions() {
	dir := l.game.Store.RegionFolder(l.Name)
	l.land.KeepInRegions(dir, terrain.ReadRegions(l.Name, dir, l.game.terrainConfig(l.Dimension)))
}

func (l *Level) saveRegions() error {
	live := map[cube.Pos]nbt.Tag{}
	for pos := range l.containers {
		live[pos] = l.ContainerTag(pos)
	}
	return l.land.SaveRegions(live)
}

func (l *Level) tickRegions() {
	if g := l.game; l.land.InRegions() && g.Autosave && g.Age%regionSaveTicks == 0 {
		if err := l.saveRegions(); err != nil {
			g.Log.Error("Failed to save chunks: %v", err)
		}
	}
}
