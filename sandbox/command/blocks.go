package command

import (
	"slices"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/syntax"
)

const maxFill = 32768

// blockInput is a block as a command spells it. Properties that it leaves out match anything.
type blockInput struct {
	syntax.Resource
	state gamedata.State
	// kinds is the blocks that it matches: one, or those in a tag.
	kinds []gamedata.BlockID
	data  nbt.Tag
}

func (p *parser) block(allowTag bool) blockInput {
	in, data := blockInput{Resource: p.Resource()}, p.game.Data
	kind := data.Blocks.Named(in.Name)
	switch {
	case in.Tag && !allowTag:
		p.FailAt(in.Start, lang.New("argument.block.tag.disallowed", "Tags aren't allowed here; only actual blocks are"))
	case in.Tag:
		if in.kinds = data.Rules(nil).BlockTag(in.Name); in.kinds == nil {
			p.FailAt(in.Start, lang.New("arguments.block.tag.unknown", "Unknown block tag '%s'", in.ID()))
		}
	case kind == nil:
		p.FailAt(in.Start, lang.New("argument.block.id.invalid", "Unknown block type '%s'", in.ID()))
	default:
		in.state, in.kinds, in.data = kind.Default, []gamedata.BlockID{kind.ID}, p.snbt(in.Data, in.Start)
		for _, option := range in.Options {
			p.applyProperty(&in, option)
		}
	}
	return in
}

func (p *parser) applyProperty(in *blockInput, option syntax.Option) {
	var accepted bool
	if p.game.Data.Property(in.state, option.Key) == "" {
		p.FailAt(option.KeyStart, lang.New("argument.block.property.unknown", "Block %s does not have property '%s'", in.ID(), option.Key))
	} else if in.state, accepted = p.game.Data.With(in.state, option.Key, option.Value); !accepted {
		p.FailAt(option.ValueStart, lang.New("argument.block.property.invalid", "Block %s does not accept '%s' for %s property",
			in.ID(), option.Value, option.Key))
	}
}

func (in blockInput) matches(data *gamedata.Release, b blocks.Block) bool {
	return slices.Contains(in.kinds, data.Block(b.State).ID) &&
		!slices.ContainsFunc(in.Options, func(o syntax.Option) bool { return b.Get(o.Key) != o.Value })
}

// put sets blocks to the input, and returns how many that changed. destroy breaks what was there.
func (in blockInput) put(s *source, targets []blocks.Block, destroy bool) int {
	var changes []blocks.Block
	for _, b := range targets {
		old := b.State
		if destroy && !b.Has(gamedata.IsAir) {
			s.level.Break(b)
		}
		if b.State = in.state; len(in.Options) == 0 && !b.Has(gamedata.Solid|gamedata.IsAir) {
			b = b.Shaped()
		}
		if b.State != old || destroy || in.data.Exists() {
			changes = append(changes, b)
		}
	}
	s.level.Set(changes...)
	in.fillContainers(s.Game, s.level, changes)
	return len(changes)
}

func (in blockInput) fillContainers(g *game.Game, level *game.Level, placed []blocks.Block) {
	if !in.data.Exists() {
		return
	}
	for _, b := range placed {
		level.SetSign(b.Pos, proto.SignFromTag(g.Data.Protocol, in.data))
		if container := level.Container(b.Pos); container != nil {
			g.FillSlots(container.Slots, in.data.Get("Items"))
		}
	}
}

func (p *parser) mode(modes ...string) string {
	if !p.More() {
		return "replace"
	}
	return p.Literal(append(modes, "destroy", "keep", "replace")...)
}

func parseSetBlock(p *parser) action {
	at, in, mode := p.BlockPosition(), p.block(false), p.mode()
	return func(s *source) error {
		pos, err := s.blockAt(at)
		if err != nil {
			return err
		}
		if b := s.level.Block(pos); mode == "keep" && !b.Has(gamedata.IsAir) || in.put(s, []blocks.Block{b}, mode == "destroy") == 0 {
			return lang.New("commands.setblock.failed", "Could not set the block")
		}
		return s.report("commands.setblock.success", "Changed the block at %s, %s, %s", pos.X, pos.Y, pos.Z)
	}
}

func parseFill(p *parser) action {
	from, to, in, mode := p.BlockPosition(), p.BlockPosition(), p.block(false), p.mode("hollow", "outline")
	var only *blockInput
	if mode == "replace" && p.More() {
		only = new(p.block(true))
	}
	return func(s *source) error {
		area, err := s.area(from, to)
		if err != nil {
			return err
		}
		var filled, core []blocks.Block
		for pos := range area.Blocks() {
			switch b := s.level.Block(pos); {
			case (mode == "hollow" || mode == "outline") && inside(area, pos):
				core = append(core, b)
			case mode == "keep" && !b.Has(gamedata.IsAir), only != nil && !only.matches(s.Game.Data, b):
			default:
				filled = append(filled, b)
			}
		}
		count := in.put(s, filled, mode == "destroy")
		if mode == "hollow" {
			count += blockInput{}.put(s, core, false)
		}
		if count == 0 {
			return lang.New("commands.fill.failed", "No blocks were filled")
		}
		return s.report("commands.fill.success", "Successfully filled %s block(s)", count)
	}
}

// area returns the box through the middles of two corner blocks.
func (s *source) area(from, to syntax.Coordinates) (cube.Box, error) {
	a, err := s.blockAt(from)
	if err != nil {
		return cube.Box{}, err
	}
	b, err := s.blockAt(to)
	if err != nil {
		return cube.Box{}, err
	}
	area := a.Box().Union(b.Box())
	if size := area.Max.Sub(area.Min); size.X*size.Y*size.Z > maxFill {
		return area, lang.New("commands.fill.toobig", "Too many blocks in the specified area (maximum %s, but specified %s)",
			maxFill, int64(size.X*size.Y*size.Z))
	}
	return area.Grow(-0.5), nil
}

// inside reports whether a block of an area is not on its surface.
func inside(area cube.Box, pos cube.Pos) bool {
	return area.Overlaps(cube.Box{Min: pos.Centre(), Max: pos.Centre()})
}
