package action

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// avertGaze looks down if the bot would look at an enderman's eyes for a second tick
// in a row. One tick is enough for a click that needs that view, and too short to provoke.
func (p *Pilot) avertGaze() {
	const (
		stareRange, eyeHeight = 64, 2.55
		// margin is in radians. It covers the way that an enderman walks while an idle bot's loop pauses.
		margin = 0.15
	)
	state, stared := &p.client.State, p.staring
	p.staring = false
	for i := range state.NonPlayers() {
		e := &state.Entities[i]
		if !e.Type.Is(gamedata.HatesStares) || state.World == nil {
			continue
		}
		eyes := e.Pos.Add(cube.Vec{Y: eyeHeight})
		line := eyes.Sub(state.Eye())
		cone := math.Acos(max(1-0.025/line.Len(), 0)) + margin
		if line.Len() > stareRange || state.Body.Rotation.Direction().Dot(line.Unit()) < math.Cos(cone) || !state.World.Sees(state.Eye(), eyes) {
			continue
		}
		if p.staring = !stared; stared {
			state.Body.Rotation.Pitch = min(cube.Towards(line).Pitch+45, 90)
		}
	}
}
