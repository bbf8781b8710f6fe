package game

import (
	"math"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
	"github.com/mcsteward/mcsteward/sandbox/lang"
)

// sleepTicks is how long everyone must lie before the night is skipped.
const sleepTicks = 100

type sleep struct {
	bed   cube.Pos
	since int64
}

func (p *Player) lieDown(b blocks.Block) {
	l, parts := p.Level, b.Whole()
	head := slices.IndexFunc(parts, func(part blocks.Block) bool { return part.Get("part") == "head" })
	if head < 0 || p.sleep != nil {
		return
	}
	if l.Ultrawarm {
		l.Set(b.Removed())
		l.explode(b.Pos.Centre(), bedPower, nil)
		return
	}
	bed := parts[head]
	if refusal := p.claimBed(bed, parts); refusal != nil {
		p.hint(*refusal)
		return
	}
	p.sleep = &sleep{bed.Pos, p.game.Age}
	l.setOccupied(bed.Pos, true)
	p.teleport(bed.Pos.Floor().Add(cube.Vec{Y: 0.6875}), p.Rotation)
}

// claimBed makes the bed the player's home if it can, and says why the player cannot sleep in it now.
func (p *Player) claimBed(bed blocks.Block, parts []blocks.Block) *lang.Message {
	within := func(pos cube.Vec, wide, high float64) func(blocks.Block) bool {
		return func(part blocks.Block) bool {
			d := pos.Sub(part.Pos.Floor())
			return max(math.Abs(d.X), math.Abs(d.Z)) <= wide && math.Abs(d.Y) <= high
		}
	}
	switch {
	case bed.On("occupied"):
		return new(lang.New("block.minecraft.bed.occupied", "This bed is occupied"))
	case !slices.ContainsFunc(parts, within(p.Pos, 3, 2)):
		return new(lang.New("block.minecraft.bed.too_far_away", "You may not rest now; the bed is too far away"))
	case slices.ContainsFunc(parts, func(part blocks.Block) bool { return part.Side(cube.Up).Has(gamedata.Opaque) }):
		return new(lang.New("block.minecraft.bed.obstructed", "This bed is obstructed"))
	}
	if home := (Home{GlobalPos: proto.GlobalPos{Dimension: p.Level.Name, Pos: bed.Pos}}); p.Home == nil || *p.Home != home {
		p.Home = &home
		p.Tell(lang.New("block.minecraft.set_spawn", "Respawn point set").Text())
	}
	threatens := func(e *Entity) bool { return e.hostile() && within(e.Pos, 8, 5)(bed) }
	switch {
	case !p.game.dark():
		return new(lang.New("block.minecraft.bed.no_sleep", "You can sleep only at night or during thunderstorms"))
	case !p.Creative() && slices.ContainsFunc(p.Level.Entities, threatens):
		return new(lang.New("block.minecraft.bed.not_safe", "You may not rest now; there are monsters nearby"))
	}
	return nil
}

func (l *Level) setOccupied(bed cube.Pos, occupied bool) {
	for _, part := range l.Block(bed).Whole() {
		l.Set(part.Set("occupied", occupied))
	}
}

func (p *Player) wake() {
	if p.sleep == nil {
		return
	}
	bed := p.sleep.bed
	p.sleep = nil
	p.Level.setOccupied(bed, false)
	p.teleport(p.Level.besideBed(bed), p.Rotation)
}

// besideBed returns where a player gets up.
func (l *Level) besideBed(bed cube.Pos) cube.Vec {
	for pos := range bed.Box().Grow(0.5).Blocks() {
		if pos.Y == bed.Y && l.fits(pos) && l.Block(pos).Side(cube.Down).Has(gamedata.Solid) {
			return pos.Floor()
		}
	}
	return l.standingPlace(bed)
}

// announceSleepers tells everyone how many are in bed, when that or the number needed changes.
func (g *Game) announceSleepers(players []*Player) {
	sleepers := 0
	for _, p := range players {
		if p.sleep != nil {
			sleepers++
		}
	}
	changed := sleepers != g.sky.sleepers || sleepers > 0 && len(players) != g.sky.players
	if g.sky.sleepers, g.sky.players = sleepers, len(players); !changed || !g.dark() {
		return
	}
	message := lang.New("sleep.players_sleeping", "%s/%s players sleeping", sleepers, len(players))
	if sleepers == len(players) {
		message = lang.New("sleep.skipping_night", "Sleeping through this night")
	}
	for _, p := range players {
		p.hint(message)
	}
}

// skipNight brings the morning once everyone in the overworld has slept a while.
func (g *Game) skipNight() {
	players := g.Overworld().players
	g.announceSleepers(players)
	awake := func(p *Player) bool { return p.sleep == nil || g.Age-p.sleep.since < sleepTicks }
	if len(players) > 0 && !slices.ContainsFunc(players, awake) {
		g.SetTime(g.sky.time + DayTicks - g.sky.time%DayTicks)
		g.SetWeather(Clear)
	}
	for _, p := range players {
		if p.sleep != nil && (!g.dark() || !p.Level.Block(p.sleep.bed).Is("*_bed")) {
			p.wake()
		}
	}
}
