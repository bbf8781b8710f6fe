package declared

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/admin/guard"
	"github.com/mcsteward/mcsteward/internal/suggest"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

var (
	placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[A-Za-z]\w*\}`) })
	oneWord     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_][\pL\pN_.:+-]*$`) })
)

// template is a command cut at its placeholders.
type template struct {
	slots []slot
	// tail follows the last slot.
	tail string
}

type slot struct {
	// before is the fixed text that leads up to the slot.
	before string
	name   string
	Argument
	// quote is the mark that is open around the slot, or 0.
	quote byte
	// inChain marks a slot among the clauses of execute, where a keyword would start another command.
	inChain bool
}

func parseTemplate(command string, arguments map[string]Argument) (template, error) {
	command = strings.TrimSpace(command)
	spans := placeholder().FindAllStringIndex(command, -1)
	nameEnd, err := fixedStart(command)
	if err != nil {
		return template{}, err
	}
	var parsed template
	unused, from := maps.Clone(arguments), 0
	for _, span := range spans {
		name := command[span[0]+1 : span[1]-1]
		argument, known := arguments[name]
		if !known {
			return template{}, fmt.Errorf("{%s} is not among the arguments%s", name, suggest.Hint(name, slices.Collect(maps.Keys(arguments))))
		}
		s := slot{before: command[from:span[0]], name: name, Argument: argument, inChain: span[0] < nameEnd}
		var nested bool
		if s.quote, nested = openQuote(command[:span[0]]); argument.Type == Text {
			if s.inChain || nested || s.quote == 0 && span[1] != len(command) {
				return template{}, fmt.Errorf("the text {%s} must end the command, or stand inside one pair of quotes after its name", name)
			}
		}
		if escapes := len(s.before) - len(strings.TrimRight(s.before, `\`)); s.quote != 0 && escapes%2 == 1 {
			return template{}, fmt.Errorf(`the \ before {%s} would let its value end the quotes; write \\ for a backslash`, name)
		}
		parsed.slots, from = append(parsed.slots, s), span[1]
		delete(unused, name)
	}
	if len(unused) > 0 {
		return template{}, fmt.Errorf("the argument %s is not used; write {%[1]s} where it goes", slices.Min(slices.Collect(maps.Keys(unused))))
	}
	parsed.tail = command[from:]
	return parsed, nil
}

// fixedStart returns where the name of the command that finally runs ends, past
// any execute or return. No argument may choose that name.
func fixedStart(command string) (end int, err error) {
	if command == "" {
		return 0, errors.New("is empty")
	}
	atName := true
	for word := range strings.SplitAfterSeq(command, " ") {
		end += len(word)
		word = strings.ToLower(strings.TrimSpace(word))
		switch bare := strings.TrimLeft(word[strings.LastIndexByte(word, ':')+1:], "/"); {
		case word == "":
		case !atName:
			atName = word == "run"
		case placeholder().MatchString(word):
			return 0, errors.New("an argument cannot be the name of a command")
		case bare == "execute" || bare == "return":
			atName = false
		default:
			return end, nil
		}
	}
	return end, nil
}

// openQuote returns the quote mark that start leaves open. nested is set inside
// single quotes that hold a double-quoted string, where one escape is not enough.
func openQuote(start string) (quote byte, nested bool) {
	for i := 0; i < len(start); i++ {
		switch c := start[i]; {
		case quote != 0 && c == '\\':
			i++
			nested = nested != (i < len(start) && start[i] == '"')
		case c == quote:
			quote, nested = 0, false
		case quote != 0:
			nested = nested != (c == '"')
		case (c == '"' || c == '\'') && i > 0 && strings.IndexByte(" :=[{,", start[i-1]) >= 0:
			quote = c
		}
	}
	return quote, nested
}

// fill returns the command for values, which the schema has checked.
func (t template) fill(values map[string]json.RawMessage) (string, error) {
	var line strings.Builder
	for _, s := range t.slots {
		value := string(values[s.name])
		if value[0] == '"' {
			if err := json.Unmarshal(values[s.name], &value); err != nil {
				return "", err
			}
			if err := s.check(value); err != nil {
				return "", err
			}
		}
		if s.quote != 0 {
			value = strings.NewReplacer(`\`, `\\`, string(s.quote), `\`+string(s.quote)).Replace(value)
		}
		line.WriteString(s.before + value)
	}
	// The owner has allowed this command; the guard still refuses control characters and overlong lines.
	return guard.Rules{Whitelist: []string{"*"}}.Check(line.String() + t.tail)
}

func (s slot) check(value string) error {
	switch {
	case s.Enum != nil || s.Type == Text || s.Default != nil && value == *s.Default:
		return nil
	case s.Type == Player && !logline.IsPlayerName(value):
		return fmt.Errorf("%s must be a player's name", s.name)
	case s.Type != Player && !oneWord().MatchString(value):
		return fmt.Errorf("%s must be one word of letters, digits and _ . : + -", s.name)
	case s.inChain && (strings.EqualFold(value, "run") || strings.EqualFold(value, "function")):
		return fmt.Errorf("%s cannot be a keyword of execute", s.name)
	}
	return nil
}
