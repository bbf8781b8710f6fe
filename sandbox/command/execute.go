package command

import (
	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/syntax"
)

const (
	maxExecuteSteps = 256
	maxForks        = 65536
)

// step turns one source into those that the rest of the command runs for.
type step func(*source) ([]*source, error)

// condition is an `if`. A count of -1 means that it is simply true or false.
type condition func(*source) (holds bool, count int, err error)

func parseExecute(p *parser) action {
	if p.depth++; p.depth > maxExecuteSteps {
		p.FailAt(p.Cursor(), lang.Literal("The command is nested too deeply"))
	}
	var next step
	switch word := p.Literal("as", "at", "if", "in", "positioned", "run", "unless"); word {
	case "":
		return nil
	case "run":
		return p.command()
	case "if", "unless":
		test, wanted := p.condition(), word == "if"
		if !p.More() {
			return func(s *source) error { return s.reportTest(test, wanted) }
		}
		next = func(s *source) ([]*source, error) {
			if holds, _, err := test(s); err != nil || holds != wanted {
				return nil, err
			}
			return []*source{s}, nil
		}
	default:
		next = p.modifier(word)
	}
	return p.chain(next, parseExecute(p))
}

// chain runs the rest for each source of a step. As in the game, a command that
// has forked does not report the branches that fail.
func (p *parser) chain(next step, rest action) action {
	return func(s *source) error {
		sources, err := next(s)
		if p.forks += len(sources); p.forks > maxForks {
			return lang.New("command.forkLimit", "Maximum number of contexts (%s) reached", maxForks)
		}
		for _, branch := range sources {
			if failure := rest(branch); len(sources) == 1 {
				err = failure
			}
		}
		return err
	}
}

func (p *parser) modifier(word string) step {
	switch word {
	case "in":
		dimension := p.Resource()
		return func(s *source) ([]*source, error) {
			moved := *s
			if moved.level = s.Game.Level(dimension.Name); moved.level == nil {
				return nil, lang.New("argument.dimension.invalid", "Unknown dimension '%s'", dimension.ID())
			}
			if moved.level != s.level {
				scale := map[bool]float64{true: 1.0 / 8, false: 8}[moved.level.Ultrawarm]
				moved.pos.X, moved.pos.Z = s.pos.X*scale, s.pos.Z*scale
			}
			return []*source{&moved}, nil
		}
	case "positioned":
		at := p.Position()
		return func(s *source) ([]*source, error) {
			moved := *s
			moved.pos = at.From(s.pos, s.rotation)
			return []*source{&moved}, nil
		}
	}
	who := p.targets(syntax.Entities)
	return func(s *source) (sources []*source, _ error) {
		for _, e := range who.find(s) {
			sources = append(sources, s.shifted(word, e))
		}
		return sources, nil
	}
}

func (s source) shifted(asOrAt string, e *game.Entity) *source {
	if asOrAt == "as" {
		s.entity, s.name = e, e.DisplayName()
	} else {
		s.level, s.pos, s.rotation = e.Level, e.Pos, e.Rotation
	}
	return &s
}

func (p *parser) condition() condition {
	switch p.Literal("block", "data", "entity") {
	case "data":
		return p.dataCondition()
	case "entity":
		who := p.targets(syntax.Entities)
		return func(s *source) (bool, int, error) {
			count := len(who.find(s))
			return count > 0, count, nil
		}
	}
	at, in := p.BlockPosition(), p.block(true)
	return func(s *source) (bool, int, error) {
		pos, err := s.blockAt(at)
		return err == nil && in.matches(s.Game.Data, s.level.Block(pos)), -1, err
	}
}

func (s *source) reportTest(test condition, wanted bool) error {
	switch holds, count, err := test(s); {
	case err != nil:
		return err
	case holds == wanted && count > 0:
		return s.answer("commands.execute.conditional.pass_count", "Test passed. Count: %s", count)
	case holds == wanted:
		return s.answer("commands.execute.conditional.pass", "Test passed")
	case count > 0:
		return lang.New("commands.execute.conditional.fail_count", "Test failed. Count: %s", count)
	}
	return lang.New("commands.execute.conditional.fail", "Test failed")
}
