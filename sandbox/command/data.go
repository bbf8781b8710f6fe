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

// holder fetches the data of an entity or a block, and returns with it the way to report a part of it.
type holder func(*source) (data nbt.Tag, report func(nbt.Tag) error, err error)

func (p *parser) holder() holder {
	if p.Literal("block", "entity") == "entity" {
		who := p.targets(syntax.One)
		return func(s *source) (data nbt.Tag, report func(nbt.Tag) error, _ error) {
			err := who.on(func(s *source, found []*game.Entity) error {
				data, report = found[0].Tag(), func(tag nbt.Tag) error {
					return s.answer("commands.data.entity.query", "%s has the following entity data: %s", found[0].DisplayName(), tag)
				}
				return nil
			})(s)
			return data, report, err
		}
	}
	at := p.BlockPosition()
	return func(s *source) (nbt.Tag, func(nbt.Tag) error, error) {
		pos, err := s.blockAt(at)
		if err != nil {
			return nbt.Tag{}, nil, err
		}
		if s.level.Container(pos) == nil {
			return nbt.Tag{}, nil, lang.New("commands.data.block.invalid", "The target block is not a block entity")
		}
		return s.level.ContainerTag(pos), func(tag nbt.Tag) error {
			return s.answer("commands.data.block.query", "%s, %s, %s has the following block data: %s", pos.X, pos.Y, pos.Z, tag)
		}, nil
	}
}

func parseData(p *parser) action {
	p.Literal("get")
	fetch, path := p.holder(), p.path()
	return func(s *source) error {
		data, report, err := fetch(s)
		if err != nil {
			return err
		}
		switch found := follow(data, path); len(found) {
		case 0:
			return lang.New("arguments.nbtpath.nothing_found", "Found no elements matching %s", path)
		case 1:
			return report(found[0])
		}
		return lang.New("commands.data.get.multiple", "This argument accepts a single NBT value")
	}
}

func (p *parser) dataCondition() condition {
	fetch := p.holder()
	path, _ := p.Word()
	return func(s *source) (bool, int, error) {
		data, _, err := fetch(s)
		count := len(follow(data, path))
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
func follow(tag nbt.Tag, path string) []nbt.Tag {
	tags := []nbt.Tag{tag}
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
