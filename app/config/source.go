package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/internal/suggest"
	"github.com/mcsteward/mcsteward/internal/textfile"
	"github.com/mcsteward/mcsteward/mcp/access"
)

// source is the file's text and its tree. No error made here quotes a value, since it may be a token.
type source struct {
	text string
	form textfile.Form
	root *yaml.Node // nil for an empty file
}

// decode fills target from the text, refusing any key that target lacks.
func (s *source) decode(target *Config) error {
	documents, err := textfile.ParseYAML(s.text)
	if err != nil {
		return s.explainSyntax(err)
	}
	documents = slices.DeleteFunc(documents, func(document *yaml.Node) bool { return document.Content[0].ShortTag() == "!!null" })
	if len(documents) == 0 {
		return nil
	} else if len(documents) > 1 {
		return fmt.Errorf("line %d: a second YAML document begins here; remove the ---", documents[1].Line)
	}
	s.root = documents[0].Content[0]
	// The library finds repeated keys, and aliases that loop or explode, before conform follows them.
	if err := s.root.Decode(new(any)); err != nil {
		return s.explainSyntax(err)
	}
	if err := conform(s.root, reflect.TypeFor[Config](), ""); err != nil {
		return err
	}
	return s.root.Decode(target)
}

// explainSyntax names the common slips, which the parser reports only by their effect.
func (s *source) explainSyntax(err error) error {
	for _, slip := range []struct{ pattern, problem string }{
		{`(?m)^ *\t[\t ]*[^\s#]`, "is indented with a tab; YAML needs spaces"},
		{`(?m)^[^#\n"']*\x{a0}`, "holds a no-break space, as text copied from a web page does; type that space again"},
		{`(?m)^[^#\n"']*(?:[\[,] *|[:-] +)\*(?:\W|$)`, `has a value that starts with *; put it in quotes, as in ["*"]`},
		{"(?m)^```", "is a Markdown fence; remove it"},
	} {
		if at := regexp.MustCompile(slip.pattern).FindStringIndex(s.text); at != nil {
			return fmt.Errorf("line %d %s", 1+strings.Count(s.text[:at[0]], "\n"), slip.problem)
		}
	}
	message := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "unmarshal errors:\n  ")
	// The manual's examples begin with their section, which the file that the first run wrote has already.
	repeated := regexp.MustCompile(`mapping key .* already defined at line \d+`)
	message = repeated.ReplaceAllString(message, "$0; a key may stand only once, so join the two there")
	return errors.New(withoutTokens(message))
}

// withoutTokens also hides addresses, since a webhook's is its secret.
func withoutTokens(text string) string {
	return regexp.MustCompile(`[[:alnum:]]{24,}|https?://[^\s"]+`).ReplaceAllLiteralString(text, "…")
}

// conform checks node against the type that it will fill, and rewrites the
// scalars that people spell loosely, such as a quoted number.
func conform(node *yaml.Node, t reflect.Type, path string) error {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	empty := node.ShortTag() == "!!null"
	switch {
	case t.Kind() == reflect.Interface:
		if node.ShortTag() == "!!timestamp" {
			node.Tag = "!!str" // A tool reads a date as it was written.
		}
		return nil
	case t == reflect.TypeFor[ToolSetting]() && node.Kind == yaml.ScalarNode:
		return conformScalar(node, reflect.TypeFor[bool](), path)
	case t == reflect.TypeFor[ToolSetting]() && node.Kind == yaml.MappingNode:
		return nil // Grants knows the tools, and checks their options.
	case t.Kind() == reflect.Struct || t.Kind() == reflect.Map:
		if node.Kind != yaml.MappingNode && !empty {
			return wrongAt(node, path, "must hold indented key: value lines, with a space after each colon")
		}
		return conformMapping(node, t, path)
	case t.Kind() == reflect.Slice:
		if node.Kind != yaml.SequenceNode {
			// An empty value is refused too: for a whitelist it could mean "none" or "the default".
			return wrongAt(node, path, "must be a list, such as [a, b], or [] for none")
		}
		for _, element := range node.Content {
			if element.ShortTag() == "!!null" {
				return wrongAt(element, path, "has an empty entry")
			}
			if err := conform(element, t.Elem(), path); err != nil {
				return err
			}
		}
		return nil
	}
	return conformScalar(node, t, path)
}

func conformMapping(node *yaml.Node, t reflect.Type, path string) error {
	fields := yamlFields(t)
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		if key.ShortTag() == "!!merge" {
			if value.Kind == yaml.SequenceNode {
				return wrongAt(value, path, "can merge only one anchor")
			}
			if err := conform(value, t, path); err != nil {
				return err
			}
			continue
		}
		inner, known := fields[key.Value]
		if t.Kind() == reflect.Map {
			inner, known = t.Elem(), key.Kind == yaml.ScalarNode && key.ShortTag() != "!!null"
		}
		if !known {
			hint := hintOrList(key.Value, slices.Sorted(maps.Keys(fields)))
			if sections := sectionsWith(key.Value, t, ""); len(sections) == 1 {
				hint = "; it belongs, indented, under " + sections[0]
			} else if takers := toolsWithOption(key.Value); len(takers) > 0 {
				hint = "; it is an option of " + strings.Join(takers, " and ") + ", and belongs, indented, under access.*.tools." + takers[0]
			}
			return fmt.Errorf("line %d: unknown key %.60q%s", key.Line, withoutTokens(join(path, key.Value)), hint)
		}
		if err := conform(value, inner, join(path, key.Value)); err != nil {
			return err
		}
	}
	return nil
}

func conformScalar(node *yaml.Node, t reflect.Type, path string) error {
	text := strings.TrimSpace(node.Value)
	switch {
	case t == reflect.TypeFor[time.Duration]():
		length, err := duration.Parse(text)
		if err != nil || length < 0 {
			return wrongAt(node, path, "must be a time with its unit, such as 90s, 15m, 6h or 1d")
		}
		node.Tag, node.Value = "!!str", length.String()
	case t == reflect.TypeFor[access.Preset]() && node.Kind == yaml.ScalarNode:
		node.Value = strings.ToLower(text)
	case t.Kind() == reflect.Bool:
		truth := slices.Index([]string{"false", "true", "no", "yes", "off", "on"}, strings.ToLower(text))
		if truth < 0 {
			return wrongAt(node, path, "must be true or false")
		}
		node.Tag, node.Value = "!!bool", strconv.FormatBool(truth%2 == 1)
	case t.Kind() == reflect.Int:
		number, err := strconv.Atoi(text)
		if err != nil {
			return wrongAt(node, path, "must be a whole number, in digits alone")
		}
		node.Tag, node.Value = "!!int", strconv.Itoa(number)
	case t.Kind() == reflect.Float64:
		if _, err := strconv.ParseFloat(text, 64); err != nil {
			return wrongAt(node, path, "must be a number")
		}
		node.Tag, node.Value = "!!float", text
	case node.Kind != yaml.ScalarNode:
		return wrongAt(node, path, "must be a single value; put it in quotes if it holds a colon or a bracket")
	}
	return nil
}

// sectionsWith returns the sections below t that have the key. A star stands for a name of the owner's choice.
func sectionsWith(key string, t reflect.Type, path string) (sections []string) {
	if t.Kind() == reflect.Map {
		return sectionsWith(key, t.Elem(), join(path, "*"))
	}
	for name, inner := range yamlFields(t) {
		if name == key {
			sections = append(sections, path)
		}
		sections = append(sections, sectionsWith(key, inner, join(path, name))...)
	}
	return sections
}

// yamlFields maps a struct's keys to their types. Other types have none.
func yamlFields(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	if t.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "" && name != "-" {
				fields[name] = field.Type
			}
		}
	}
	return fields
}

func hintOrList(typed string, known []string) string {
	if hint := suggest.Hint(typed, known); hint != "" || len(known) == 0 {
		return hint
	}
	return "; known here: " + strings.Join(known, ", ")
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

func wrongAt(node *yaml.Node, path, problem string) error {
	if path == "" {
		path = "the file"
	}
	return fmt.Errorf("line %d: %s %s", node.Line, path, problem)
}

// find returns the key and value at path, or the deepest pair on the way there.
// depth counts the elements of path that were found; at 0, key is nil.
func (s *source) find(path ...string) (key, value *yaml.Node, depth int) {
	value = s.root
	for _, name := range path {
		if value == nil || value.Kind != yaml.MappingNode {
			break
		}
		found := false
		for pair := range slices.Chunk(value.Content, 2) {
			if found = pair[0].Value == name; found {
				key, value = pair[0], pair[1]
				break
			}
		}
		if !found {
			break
		}
		depth++
	}
	return key, value, depth
}

// wrong returns an error about the setting at path, with its line if the file has one.
func (c *Config) wrong(problem error, path ...string) error {
	problem = fmt.Errorf("%s: %w", strings.Join(path, "."), problem)
	if key, _, _ := c.source.find(path...); key != nil {
		return fmt.Errorf("line %d: %w", key.Line, problem)
	}
	return problem
}
