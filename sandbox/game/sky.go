package game

import "github.com/mcsteward/mcsteward/botkit/proto"

// DayTicks is the length of a day and its night.
const DayTicks = 24000

// Weather changes only by command.
type Weather uint8

// The kinds of weather.
const (
	Clear Weather = iota
	Rain
	Thunder
)

type sky struct {
	time    int64
	weather Weather
	// sleepers and players are the counts that were last announced.
	sleepers, players int
}

// Time returns the ticks since the first dawn.
func (g *Game) Time() int64 { return g.sky.time }

// SetTime moves the sun.
func (g *Game) SetTime(ticks int64) {
	g.sky.time = ticks
	g.sendAll(g.Players, g.timePacket())
}

// SetWeather changes the weather.
func (g *Game) SetWeather(weather Weather) {
	g.sky.weather = weather
	for _, p := range g.Overworld().players {
		p.send(g.weatherPackets()...)
	}
}

// SetDifficulty changes the difficulty, from 0 (peaceful) to 3 (hard).
func (g *Game) SetDifficulty(difficulty int) {
	g.Settings.Difficulty = difficulty
	g.sendAll(g.Players, &proto.ChangeDifficulty{Difficulty: difficulty})
}

// Peaceful reports whether there are no monsters and no hunger.
func (g *Game) Peaceful() bool { return g.Settings.Difficulty == 0 }

func (g *Game) dark() bool {
	const dusk, dawn = 12542, 23460
	hour := g.sky.time % DayTicks
	return hour >= dusk && hour < dawn || g.sky.weather == Thunder
}

// skyDimming returns the levels that the hour and the weather take from the sky's light: 0 by day, 11 at night.
func (g *Game) skyDimming() int {
	const sunset, daybreak, fadeTicks, night = 11867, 22330, 1803, 11
	hour := int(g.sky.time % DayTicks)
	if hour < sunset {
		hour += DayTicks
	}
	dimming := night * min(hour-sunset, fadeTicks, daybreak+fadeTicks-hour) / fadeTicks
	return max(dimming, [...]int{Clear: 0, Rain: 3, Thunder: 10}[g.sky.weather])
}

func (g *Game) tickSky() {
	if g.Rules.AdvanceTime {
		g.sky.time++
	}
	if g.Age%TicksPerSecond == 0 {
		g.sendAll(g.Players, g.timePacket())
	}
	g.skipNight()
}

func (g *Game) timePacket() *proto.SetTime {
	clock := proto.Clock{Ticks: g.sky.time}
	if g.Rules.AdvanceTime {
		clock.Rate = 1
	}
	return &proto.SetTime{Age: g.Age, Clocks: []proto.Clock{clock}}
}

func (g *Game) weatherPackets() []proto.Packet {
	change := proto.StopRaining
	if g.sky.weather != Clear {
		change = proto.StartRaining
	}
	return []proto.Packet{
		&proto.GameEvent{Event: change},
		&proto.GameEvent{Event: proto.RainLevel, Value: float32(min(g.sky.weather, Rain))},
		&proto.GameEvent{Event: proto.ThunderLevel, Value: float32(g.sky.weather / Thunder)},
	}
}
