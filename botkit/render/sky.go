package render

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

// Sky is what shows where there is no block. It also says how bright the open air is.
type Sky uint8

// The skies.
const (
	Day Sky = iota
	Night
	Overcast
	Nether
	End
)

type sky struct {
	zenith, horizon rgb
	clouds          bool
	// daylight is the level of light in the open. Where it is 0, ambient is the level everywhere.
	daylight, ambient int
}

var skies = [...]sky{
	Day:      {hex(0x5c98f0), hex(0xc4dcf8), true, 15, 0},
	Night:    {hex(0x080c24), hex(0x24304c), false, 4, 0},
	Overcast: {hex(0x707c8c), hex(0xa8b0b8), false, 12, 0},
	Nether:   {hex(0x300808), hex(0x481410), false, 0, 7},
	End:      {hex(0x100c18), hex(0x201830), false, 0, 10},
}

func (s *sky) colour(direction cube.Vec) rgb {
	height := float32(direction.Y)
	if height <= 0 {
		return s.horizon
	}
	colour := s.horizon.towards(s.zenith, min(1, 1.8*height))
	if s.clouds && height > 0.06 {
		scale := 2.2 / direction.Y
		if noise(int(math.Floor(direction.X*scale)), int(math.Floor(direction.Z*scale)), 11) > 0.62 {
			return colour.towards(hex(0xffffff), min(0.75, 4*(height-0.06)))
		}
	}
	return colour
}

// fog fades a colour into the horizon as it nears the end of sight.
func (s *sky) fog(colour rgb, distance float64) rgb {
	far := float32(1)
	if distance < Distance {
		far = float32(distance) * (1.0 / Distance)
	}
	return colour.towards(s.horizon, far*far*far*far)
}
