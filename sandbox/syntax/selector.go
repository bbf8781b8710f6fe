package syntax

import (
	"math"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/sandbox/lang"
)

// Selector picks entities: a player's name, a UUID, or @a, @e, @n, @p, @r or @s
// with options.
type Selector struct {
	// Player is set for a plain name, and ID for a UUID.
	Player string
	ID     uuid.UUID
	// Kind is the letter after the @, or 0.
	Kind byte
	// Filters are the options type, name and gamemode.
	Filters                  []Filter
	MinDistance, MaxDistance float64
	Limit                    int
	// Sort is nearest, furthest, random or arbitrary.
	Sort string
}

// Filter demands that an entity's Key is, or is not, Value.
type Filter struct {
	Key, Value string
	Negated    bool
}

// Targets limits what a selector may pick.
type Targets uint8

// A selector may be limited to one entity, to players, or both.
const (
	Entities Targets = 0
	One      Targets = 1
	Players  Targets = 2
)

// PlayersOnly reports whether nothing but players can match.
func (s Selector) PlayersOnly() bool {
	for _, f := range s.Filters {
		if f == (Filter{Key: "type", Value: "player"}) || f.Key == "gamemode" {
			return true
		}
	}
	return s.Kind != 'e' && s.Kind != 'n' && s.ID == uuid.Nil
}

// Self returns @s.
func Self() Selector { return Selector{Kind: 's', Limit: 1, MaxDistance: math.Inf(1)} }

// Selector reads a choice of entities.
func (r *Reader) Selector(allowed Targets) Selector {
	start := r.Begin()
	s := Selector{Limit: 1, MaxDistance: math.Inf(1)}
	if r.take('@') {
		r.selectorKind(&s)
	} else {
		r.nameOrID(&s)
	}
	switch {
	case allowed == One|Players && s.Limit > 1:
		r.FailAt(0, lang.New("argument.player.toomany", "Only one player is allowed, but the provided selector allows more than one"))
	case allowed == One && s.Limit > 1:
		r.FailAt(0, lang.New("argument.entity.toomany", "Only one entity is allowed, but the provided selector allows more than one"))
	case allowed&Players != 0 && !s.PlayersOnly():
		r.FailAt(start, lang.New("argument.player.entities", "Only players may be affected by this command, but the provided selector includes entities"))
	}
	return s
}

func (r *Reader) nameOrID(s *Selector) {
	start := r.cursor
	word := r.takeWhile(isNameByte)
	if id, err := uuid.Parse(word); err == nil && len(word) == 36 {
		s.ID = id
	} else if s.Player = word; word == "" || len(word) > 16 {
		r.FailAt(start, lang.New("argument.entity.invalid", "Invalid name or UUID"))
	}
}

func (r *Reader) selectorKind(s *Selector) {
	switch s.Kind = r.peek(); s.Kind {
	case 'a', 'e':
		s.Limit = math.MaxInt32
	case 'p', 'n':
		s.Sort = "nearest"
	case 'r':
		s.Sort = "random"
	case 's':
	case 0:
		r.FailAt(r.cursor, lang.New("argument.entity.selector.missing", "Missing selector type"))
	default:
		r.FailAt(r.cursor, lang.New("argument.entity.selector.unknown", "Unknown selector type '%s'", "@"+string(rune(s.Kind))))
	}
	if r.Failed() {
		return
	}
	r.cursor++
	for _, option := range r.options(lang.New("argument.entity.options.unterminated", "Expected end of options")) {
		r.selectorOption(s, option)
	}
}

func (r *Reader) selectorOption(s *Selector, option Option) {
	var err error
	switch option.Key {
	case "type", "name", "gamemode":
		value, negated := strings.CutPrefix(option.Value, "!")
		s.Filters = append(s.Filters, Filter{option.Key, strings.TrimPrefix(strings.Trim(value, `"`), "minecraft:"), negated})
	case "sort":
		s.Sort = option.Value
	case "limit":
		if s.Limit, err = strconv.Atoi(option.Value); err != nil || s.Limit < 1 {
			r.FailAt(option.ValueStart, lang.New("argument.entity.options.limit.toosmall", "Limit must be at least 1"))
		}
	case "distance":
		if s.MinDistance, s.MaxDistance, err = parseRange(option.Value); err != nil {
			r.FailAt(option.ValueStart, lang.New("argument.range.empty", "Expected value or range of values"))
		}
	default:
		r.FailAt(option.KeyStart, lang.New("argument.entity.options.unknown", "Unknown option '%s'", option.Key))
	}
}

// parseRange reads "3", "..3", "3.." or "1..3".
func parseRange(text string) (low, high float64, err error) {
	from, to, isRange := strings.Cut(text, "..")
	if !isRange {
		low, err = strconv.ParseFloat(text, 64)
		return low, low, err
	}
	high = math.Inf(1)
	if from != "" || to == "" {
		low, err = strconv.ParseFloat(from, 64)
	}
	if to != "" && err == nil {
		high, err = strconv.ParseFloat(to, 64)
	}
	return low, high, err
}
