package command

import (
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/syntax"
)

// parseExperience only adds levels.
func parseExperience(p *parser) action {
	const most = 1 << 20
	p.Literal("add")
	who, levels := p.targets(syntax.Players), p.Int(-most, most)
	p.Literal("levels")
	return who.on(func(s *source, found []*game.Entity) error {
		for _, e := range found {
			e.Player.AddLevels(levels)
		}
		return s.reportOn(found, "commands.experience.add.levels.success", "Gave %s experience levels to {}", "players", levels)
	})
}

// parseDialog takes only a dialog that is written out.
func parseDialog(p *parser) action {
	verb, who := p.Literal("clear", "show"), p.targets(syntax.Players)
	definition, english := nbt.Tag{}, "Cleared dialog for {}"
	if verb == "show" {
		definition, english = p.snbt(p.Data()), "Displayed dialog to {}"
	}
	return who.on(func(s *source, found []*game.Entity) error {
		for _, e := range found {
			e.Player.ShowDialog(definition)
		}
		return s.reportOn(found, "commands.dialog."+verb, english, "players")
	})
}
