package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/mcsteward/mcsteward/botkit/action"
)

const maxAreaName = 100

// WithProtectedArea returns c with one more protected area, at the head of the list. The rest of the file stays as it was.
func (c *Config) WithProtectedArea(area action.Area) (*Config, error) {
	if utf8.RuneCountInString(area.Name) > maxAreaName || strings.ContainsFunc(area.Name, unicode.IsControl) {
		return nil, errors.New("an area's name is one line of up to 100 characters")
	}
	literal := "{name: " + strconv.Quote(area.Name)
	if area.Dimension != "" {
		literal += ", dimension: " + strconv.Quote(area.Dimension)
	}
	literal += fmt.Sprintf(", from: [%d, %d, %d], to: [%d, %d, %d]}", area.From.X, area.From.Y, area.From.Z, area.To.X, area.To.Y, area.To.Z)
	if text, ok := c.source.prepend(literal, "bots", "protectedAreas"); ok {
		if edited := (source{text: text}); edited.decode(defaults(c.Dir)) == nil {
			next, err := parse(c.Dir, text, c.source.form)
			if err != nil || slices.Equal(next.Bots.Areas(), append([]action.Area{area}, c.Bots.Areas()...)) {
				return next, err
			}
		}
	}
	return nil, fmt.Errorf("%s is laid out in a way that cannot be edited safely; add this to bots.protectedAreas there by hand: %s", Path(c.Dir), literal)
}

// prepend makes literal the first entry of the list at path.
func (s *source) prepend(literal string, path ...string) (text string, ok bool) {
	_, list, depth := s.find(path...)
	if depth < len(path) {
		return s.splice("["+literal+"]", path)
	}
	lines := strings.SplitAfter(s.text, "\n")
	if list.Kind != yaml.SequenceNode || list.Anchor != "" || list.Line > len(lines) {
		return "", false
	}
	line := []rune(lines[list.Line-1])
	before, rest := string(line[:list.Column-1]), string(line[list.Column-1:])
	switch {
	case list.Style != yaml.FlowStyle:
		rest = "- " + literal + "\n" + strings.Repeat(" ", list.Column-1) + rest
	case len(list.Content) == 0:
		rest = "[" + literal + strings.TrimPrefix(rest, "[")
	default:
		rest = "[" + literal + ", " + strings.TrimPrefix(rest, "[")
	}
	lines[list.Line-1] = before + rest
	return strings.Join(lines, ""), true
}
