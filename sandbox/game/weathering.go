package game

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
)

const (
	// weatheringGap is the mean number of ticks between two chances for a block of copper to age.
	weatheringGap = randomTickGap / 0.05688889
	// weatheringRange is how far, along the axes, other copper slows that down.
	weatheringRange = 4
)

// scheduleWeathering gives a block of copper that has changed, or whose neighbour has, its next chance to age.
func (l *Level) scheduleWeathering(b blocks.Block) {
	if _, next := l.game.Data.Weathers(l.game.Data.Block(b.State)); next == nil || l.weathersAt[b.Pos] != 0 || b.Get("half") == "upper" {
		return
	}
	if l.weathersAt == nil {
		l.weathersAt = map[cube.Pos]int64{}
	}
	l.weathersAt[b.Pos] = l.game.Age + 1 + int64(l.game.Random.ExpFloat64()*weatheringGap)
}

// tickWeathering looks once a second for copper whose chance has come.
func (l *Level) tickWeathering() {
	if l.game.Age%TicksPerSecond != 0 {
		return
	}
	due := slices.DeleteFunc(slices.Collect(maps.Keys(l.weathersAt)), func(pos cube.Pos) bool { return l.weathersAt[pos] > l.game.Age })
	slices.SortFunc(due, func(a, b cube.Pos) int { return cmp.Or(a.X-b.X, a.Y-b.Y, a.Z-b.Z) })
	for _, pos := range due {
		delete(l.weathersAt, pos)
		l.weather(l.Block(pos))
		l.scheduleWeathering(l.Block(pos))
	}
}

// weather ages a block, unless younger copper is near. Copper of its own age makes that less likely.
func (l *Level) weather(b blocks.Block) {
	data, view := l.game.Data, l.Around(b.Pos.Box())
	stage, next := data.Weathers(data.Block(b.State))
	alike, older := 0.0, 0.0
	for pos := range b.Pos.Box().Grow(weatheringRange - 0.01).Blocks() {
		x, y, z := pos.X-b.Pos.X, pos.Y-b.Pos.Y, pos.Z-b.Pos.Z
		switch other, _ := data.Weathers(data.Block(view.Block(pos))); {
		case other < 0 || pos == b.Pos || max(x, -x)+max(y, -y)+max(z, -z) > weatheringRange:
		case other < stage:
			return
		case other == stage:
			alike++
		default:
			older++
		}
	}
	share := (older + 1) / (older + alike + 1)
	chance := share * share
	if stage == 0 {
		chance *= 0.75
	}
	if next == nil || l.game.Random.Float64() >= chance {
		return
	}
	parts := b.Whole()
	for i := range parts { // Each stage has the same properties, in the same order.
		parts[i].State += next.First - data.Block(b.State).First
	}
	l.Set(parts...)
}
