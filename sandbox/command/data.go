package command

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/syntax"
)

// holder is the entity or the block whose data a command reads.
type holder struct {
	isEntity bool
	entity   targets
	block    syntax.Coordinates
}

// heldData is a holder's data, and the start of the reply that shows a part of it.
type heldData struct {
	tag nbt.Tag
	// key and format are those of the reply. subject has its values but for the last, which is the part.
	key, format string
	subject     []any
}

func (p *parser) holder() holder {
	if p.Literal("block", "entity") == "entity" {
		return holder{isEntity: true, entity: p.targets(syntax.One)}
	}
	return holder{block: p.BlockPosition()}
}

func (h holder) read(s *source) (data heldData, err error) {
	if h.isEntity {
		err = h.entity.on(func(_ *source, found []*game.Entity) error {
			data = heldData{found[0].Tag(), "commands.data.entity.query", "%s has the following entity data: %s", []any{found[0].DisplayName()}}
			return nil
		})(s)
		return data, err
	}
	pos, err := s.blockAt(h.block)
	if err != nil {
		return data, err
	}
	if s.level.Container(pos) == nil {
		return data, lang.New("commands.data.block.invalid", "The target block is not a block entity")
	}
	return heldData{s.level.ContainerTag(pos), "commands.data.block.query", "%s, %s, %s has the following block data: %s", []any{pos.X, pos.Y, pos.Z}}, nil
}

func parseData(p *parser) action {
	p.Literal("get")
	holder, path := p.holder(), p.path()
	return func(s *source) error {
		data, err := holder.read(s)
		if err != nil {
			return err
		}
		switch found := follow(data.tag, path); len(found) {
		case 0:
			return lang.New("arguments.nbtpath.nothing_found", "Found no elements matching %s", path)
		case 1:
			return s.answer(data.key, data.format, append(data.subject, found[0])...)
		}
		return lang.New("commands.data.get.multiple", "This argument accepts a single NBT value")
	}
}

func (p *parser) dataCondition() condition {
	holder := p.holder()
	path, _ := p.Word()
	return func(s *source) (bool, int, error) {
		data, err := holder.read(s)
		count := len(follow(data.tag, path))
		return count > 0, count, err
	}
}

func (p *parser) path() string {
	if !p.More() {
		return ""
	}
	path, _ := p.Word()
	return path
}

// follow returns what a path of names and indexes leads to, such as Inventory[0].id or Inventory[].id.
// A path that is a compound, such as {Dimension:"minecraft:the_end"}, leads to tag itself if that has the same fields.
func follow(tag nbt.Tag, path string) []nbt.Tag {
	tags := []nbt.Tag{tag}
	if pattern, err := nbt.Parse(path); err == nil && strings.HasPrefix(path, "{") {
		for name, wanted := range pattern.Fields() {
			if !tag.Get(name).Equal(wanted) {
				return nil
			}
		}
		return tags
	}
	for node := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' || r == '[' }) {
		var next []nbt.Tag
		for _, tag := range tags {
			index, err := strconv.Atoi(strings.TrimSuffix(node, "]"))
			switch {
			case node == "]":
				next = slices.AppendSeq(next, tag.Items())
			case err != nil:
				next = append(next, tag.Get(strings.Trim(node, `"`)))
			case index < 0:
				next = append(next, tag.Index(tag.Len()+index))
			default:
				next = append(next, tag.Index(index))
			}
		}
		tags = slices.DeleteFunc(next, func(tag nbt.Tag) bool { return !tag.Exists() })
	}
	return tags
}

// parseScoreboard knows only `players get`, and there are no objectives to get.
func parseScoreboard(p *parser) action {
	p.Literal("players")
	p.Literal("get")
	p.Word()
	objective, _ := p.Word()
	return func(*source) error {
		return lang.New("arguments.objective.notFound", "Unknown scoreboard objective '%s'", objective)
	}
}
