package command

import (
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/sandbox/game"
	"github.com/mcsteward/mcsteward/internal/sandbox/lang"
	"github.com/mcsteward/mcsteward/internal/sandbox/syntax"
)

func parseData(p *parser) action {
	p.Literal("get")
	if p.Literal("block", "entity") == "entity" {
		who, path := p.targets(syntax.One), p.path()
		return who.on(func(s *source, found []*game.Entity) error {
			tag, err := follow(found[0].Tag(), path)
			if err != nil {
				return err
			}
			return s.answer("commands.data.entity.query", "%s has the following entity data: %s", found[0].DisplayName(), tag)
		})
	}
	at, path := p.BlockPosition(), p.path()
	return func(s *source) error {
		pos, err := s.blockAt(at)
		if err != nil {
			return err
		}
		if s.level.Container(pos) == nil {
			return lang.New("commands.data.block.invalid", "The target block is not a block entity")
		}
		tag, err := follow(s.level.ContainerTag(pos), path)
		if err != nil {
			return err
		}
		return s.answer("commands.data.block.query", "%s, %s, %s has the following block data: %s", pos.X, pos.Y, pos.Z, tag)
	}
}

func (p *parser) path() string {
	if !p.More() {
		return ""
	}
	path, _ := p.Word()
	return path
}

// follow walks a path of names and indexes, such as Inventory[0].id.
func follow(tag nbt.Tag, path string) (nbt.Tag, error) {
	for node := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' || r == '[' }) {
		index, err := strconv.Atoi(strings.TrimSuffix(node, "]"))
		switch {
		case err != nil:
			tag = tag.Get(strings.Trim(node, `"`))
		case index < 0:
			tag = tag.Index(tag.Len() + index)
		default:
			tag = tag.Index(index)
		}
	}
	if !tag.Exists() {
		return tag, lang.New("arguments.nbtpath.nothing_found", "Found no elements matching %s", path)
	}
	return tag, nil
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
