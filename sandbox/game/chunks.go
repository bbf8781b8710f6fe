package game

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	firstChunkRate     = 9
	maxChunkRate       = 64
	maxUnansweredBatch = 10
	// columnsPerTick bounds the columns that are made in one tick, so that joins cause no lag.
	columnsPerTick = 48
	unloadInterval = 200
)

// chunkStream is the columns that one player has and lacks.
type chunkStream struct {
	centre   cube.ColumnPos
	distance int
	sent     map[cube.ColumnPos]bool
	// pending is nearest first.
	pending []cube.ColumnPos

	rate, quota float64
	unanswered  int
	answered    bool
}

func (s *chunkStream) covers(pos cube.ColumnPos) bool {
	gap := func(d int32) int { return max(int(max(d, -d))-1, 0) }
	x, z := gap(pos.X-s.centre.X), gap(pos.Z-s.centre.Z)
	return x*x+z*z < s.distance*s.distance
}

// recentre works out what the player should have, now that it has moved or changed its settings.
func (p *Player) recentre() {
	s, centre := &p.chunks, p.Pos.Pos().Column()
	distance := min(max(p.viewDistance, 2), p.game.Settings.ViewDistance)
	if centre == s.centre && distance == s.distance {
		return
	}
	s.centre, s.distance, s.pending = centre, distance, nil
	p.send(&proto.SetChunkCacheCenter{X: centre.X, Z: centre.Z})
	for pos := range s.sent {
		if !s.covers(pos) {
			delete(s.sent, pos)
			p.send(&proto.ForgetLevelChunk{X: pos.X, Z: pos.Z})
		}
	}
	for dx := -distance; dx <= distance; dx++ {
		for dz := -distance; dz <= distance; dz++ {
			if pos := (cube.ColumnPos{X: centre.X + int32(dx), Z: centre.Z + int32(dz)}); s.covers(pos) && !s.sent[pos] {
				s.pending = append(s.pending, pos)
			}
		}
	}
	away := func(pos cube.ColumnPos) int32 {
		return (pos.X-centre.X)*(pos.X-centre.X) + (pos.Z-centre.Z)*(pos.Z-centre.Z)
	}
	sorting.Stable(s.pending, func(a, b cube.ColumnPos) int { return cmp.Compare(away(a), away(b)) })
}

// streamChunks serves the players in turn, beginning with another each tick.
func (g *Game) streamChunks() {
	budget := columnsPerTick
	for i := range g.Players {
		g.Players[(i+int(g.Age))%len(g.Players)].sendChunks(&budget)
	}
}

// sendChunks sends the next batch. budget is how many columns may still be made.
func (p *Player) sendChunks(budget *int) {
	p.recentre()
	s, batched := &p.chunks, p.game.Settings.ChunkBatches
	if !batched {
		s.rate, s.unanswered = maxChunkRate, 0
	}
	if s.unanswered >= maxUnansweredBatch || s.unanswered > 0 && !s.answered {
		return
	}
	s.quota = min(s.quota+s.rate, max(1, s.rate))
	var batch []proto.Frames
	for ; len(s.pending) > 0 && s.quota >= 1; s.quota-- {
		frames := p.frameColumn(s.pending[0], budget)
		if frames == nil {
			break
		}
		batch, s.sent[s.pending[0]], s.pending = append(batch, frames), true, s.pending[1:]
	}
	if batched = batched && len(batch) > 0; batched {
		s.unanswered++
		p.send(&proto.ChunkBatchStart{})
	}
	for _, frames := range batch {
		p.link.Conn.WriteFrames(frames)
	}
	if batched {
		p.send(&proto.ChunkBatchFinished{Size: len(batch)})
	}
}

func (p *Player) frameColumn(pos cube.ColumnPos, budget *int) proto.Frames {
	l := p.Level
	if frames := l.frames[pos]; frames != nil || *budget == 0 {
		return frames
	}
	*budget--
	frames, err := p.link.Conn.Frame(&proto.LevelChunk{X: pos.X, Z: pos.Z, Data: l.land.Encode(p.game.Codec, pos), Signs: l.signsIn(pos)})
	if err != nil {
		p.game.Log.Error("Error sending column %v: %v", pos, err)
		return nil
	}
	l.frames[pos] = frames
	return frames
}

func (s *chunkStream) acknowledge(rate float64) {
	s.unanswered, s.answered = s.unanswered-1, true
	if s.rate = min(max(rate, 0.01), maxChunkRate); math.IsNaN(rate) {
		s.rate = 0.01
	}
	if s.unanswered == 0 {
		s.quota = 1
	}
}

func (l *Level) unloadColumns() {
	if l.game.Age%unloadInterval != 0 {
		return
	}
	for pos := range l.land.View().Columns() {
		if !slices.ContainsFunc(l.players, func(p *Player) bool { return p.chunks.covers(pos) }) {
			l.land.Drop(pos)
			delete(l.frames, pos)
		}
	}
}
