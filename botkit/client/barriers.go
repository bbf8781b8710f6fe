package client

import (
	"math"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// solidRadius is how far off a solid entity counts. One that moves makes a new view, which a walk checks its path against.
const solidRadius = 32

// border is the world border as the server told it. The zero value is none.
type border struct {
	centre proto.SetBorderCenter
	size   proto.SetBorderLerpSize
	// since is the tick at which the size began to change.
	since int64
}

func (b border) at(now int64) world.Border {
	if b.size.To == 0 {
		return world.Border{}
	}
	size := b.size.To
	if passed := now - b.since; passed < b.size.Ticks {
		size = b.size.From + (b.size.To-b.size.From)*float64(passed)/float64(b.size.Ticks)
	}
	return world.BorderAround(b.centre.X, b.centre.Z, size)
}

func (c *Client) handleBorder(packet proto.Packet) (handled bool) {
	switch packet := packet.(type) {
	case *proto.InitializeBorder:
		c.border = border{packet.SetBorderCenter, packet.SetBorderLerpSize, c.Now}
	case *proto.SetBorderCenter:
		c.border.centre = *packet
	case *proto.SetBorderSize:
		c.border.size = proto.SetBorderLerpSize{To: packet.Size}
	case *proto.SetBorderLerpSize:
		c.border.size, c.border.since = *packet, c.Now
	default:
		return false
	}
	c.Border = c.border.at(c.Now)
	return true
}

// refreshBarriers puts the border and the solid entities into the world, for physics and paths.
func (c *Client) refreshBarriers() {
	if c.blocks == nil {
		return
	}
	c.Border = c.border.at(c.Now)
	barriers, body := world.Barriers{Border: c.Border.Stopping(c.Body.Pos)}, c.Body.Box().Grow(-0.01)
	for i := range c.NonPlayers() {
		// What the body is inside already does not stop it.
		if e := &c.Entities[i]; e.Type.Is(gamedata.SolidEntity) && !e.Dead && e.ID != c.Vehicle && e.Pos.Distance(c.Body.Pos) < solidRadius && !e.Box().Overlaps(body) {
			box := e.Box()
			// Its position comes rounded, so a body that the server has set on top may seem a hair inside or above it.
			if math.Abs(box.Max.Y-c.Body.Pos.Y) < 2.0/proto.MoveUnits {
				box.Max.Y = c.Body.Pos.Y
			}
			barriers.Solids = append(barriers.Solids, box)
		}
	}
	c.blocks.SetBarriers(barriers)
	c.World = c.blocks.View()
}
