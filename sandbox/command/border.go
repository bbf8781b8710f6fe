package command

import (
	"fmt"
	"math"

	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/lang"
)

// parseWorldBorder takes no time for a change, and no relative centre.
func parseWorldBorder(p *parser) action {
	switch p.Literal("center", "get", "set") {
	case "center":
		return p.centreBorder()
	case "set":
		return p.resizeBorder()
	}
	return func(s *source) error {
		return s.answer("commands.worldborder.get", "The world border is currently %s block(s) wide", fmt.Sprintf("%.0f", s.level.WorldBorder().Size))
	}
}

func (p *parser) centreBorder() action {
	x, z := p.Float(), p.Float()
	return func(s *source) error {
		if max(math.Abs(x), math.Abs(z)) > game.WidestBorder/2 {
			return lang.New("commands.worldborder.set.failed.far", "World border cannot be further out than %s blocks", lang.Double(game.WidestBorder/2))
		}
		s.level.SetWorldBorder(game.WorldBorder{X: x, Z: z, Size: s.level.WorldBorder().Size})
		return s.report("commands.worldborder.center.success", "Set the center of the world border to %s, %s", fmt.Sprintf("%.2f", x), fmt.Sprintf("%.2f", z))
	}
}

func (p *parser) resizeBorder() action {
	size := p.Float()
	return func(s *source) error {
		border := s.level.WorldBorder()
		switch {
		case size == border.Size:
			return lang.New("commands.worldborder.set.failed.nochange", "Nothing changed. The world border is already that size")
		case size < 1:
			return lang.New("commands.worldborder.set.failed.small", "World border cannot be smaller than 1 block wide")
		case size > game.WidestBorder:
			return lang.New("commands.worldborder.set.failed.big", "World border cannot be bigger than %s blocks wide", lang.Double(game.WidestBorder))
		}
		border.Size = size
		s.level.SetWorldBorder(border)
		return s.report("commands.worldborder.set.immediate", "Set the world border to %s block(s) wide", fmt.Sprintf("%.1f", size))
	}
}
