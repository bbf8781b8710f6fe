package tool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/internal/suggest"
)

// maxMagnitude keeps every number exact as an integer and far from overflow in arithmetic.
const maxMagnitude = 1 << 53

// Decode checks the JSON object args against the schema, and stores it in the
// struct or map that target points to.
func (s *Schema) Decode(args json.RawMessage, target any) error {
	if args = bytes.TrimSpace(args); len(args) == 0 || isNull(args) {
		args = json.RawMessage("{}")
	}
	normal, err := s.normalizeObject(args, "")
	if err != nil {
		return err
	}
	err = json.Unmarshal(normal, target)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s is out of range", mismatch.Field)
	}
	return err
}

// normalize rewrites value in the schema's own type. path names it in errors.
func (s *Schema) normalize(value json.RawMessage, path string) (json.RawMessage, error) {
	if isNull(value) {
		return nil, fmt.Errorf("%s is null; give it a value, or leave it out if it is optional", path)
	}
	text := string(value)
	quoted := value[0] == '"'
	if quoted {
		if s.Type == String && s.Enum == nil {
			return value, nil
		}
		if err := json.Unmarshal(value, &text); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		text = strings.TrimSpace(text)
	}
	switch s.Type {
	case Object:
		return s.normalizeObject(json.RawMessage(text), path)
	case Array:
		return s.normalizeArray(json.RawMessage(text), path)
	case Integer, Number:
		return s.normalizeNumber(text, path)
	case Boolean:
		truth, err := strconv.ParseBool(text)
		if err != nil {
			return nil, fmt.Errorf("%s must be true or false, not %.40q", path, text)
		}
		return strconv.AppendBool(nil, truth), nil
	}
	if !quoted && (text[0] == '{' || text[0] == '[') {
		return nil, fmt.Errorf("%s must be a string", path)
	}
	if s.Enum == nil {
		return jsonString(text), nil
	}
	index := indexOfName(s.Enum, text)
	if index < 0 {
		return nil, fmt.Errorf("%s must be one of %s, not %.40q", path, strings.Join(s.Enum, ", "), text)
	}
	return jsonString(s.Enum[index]), nil
}

// example shows the shape of a value in JSON.
func (s *Schema) example() string {
	switch {
	case s.Type == Array:
		return "[" + strings.Join(slices.Repeat([]string{s.Items.example()}, cmp.Or(s.Length, 2)), ",") + "]"
	case s.Type == Object && len(s.Properties) > 0:
		return fmt.Sprintf("{%q:%s}", s.Properties[0].Name, s.Properties[0].example())
	case s.Type == Object && s.Values != nil:
		return `{"name":` + s.Values.example() + "}"
	case s.Type == Object:
		return `{"name":"text"}`
	case s.Type == Boolean:
		return "true"
	case s.Type == String:
		return `"text"`
	}
	return "1"
}

func (s *Schema) normalizeNumber(text, path string) (json.RawMessage, error) {
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsNaN(number):
		return nil, fmt.Errorf("%s must be a number, not %.40q", path, text)
	case s.Type == Integer && number != math.Trunc(number):
		return nil, fmt.Errorf("%s must be a whole number, not %.40s", path, text)
	case s.Minimum != nil && number < *s.Minimum:
		return nil, fmt.Errorf("%s must be at least %s, not %.40s", path, jsonNumber(*s.Minimum), text)
	case s.Maximum != nil && number > *s.Maximum:
		return nil, fmt.Errorf("%s must be at most %s, not %.40s", path, jsonNumber(*s.Maximum), text)
	case math.Abs(number) >= maxMagnitude:
		return nil, fmt.Errorf("%s is out of range", path)
	}
	return jsonNumber(number), nil
}

func (s *Schema) normalizeArray(value json.RawMessage, path string) (json.RawMessage, error) {
	var elements []json.RawMessage
	var point struct{ X, Y, Z json.RawMessage }
	if s.Length == 3 && json.Unmarshal(value, &point) == nil && point.X != nil && point.Y != nil && point.Z != nil {
		elements = []json.RawMessage{point.X, point.Y, point.Z} // Results give points in this form.
	} else if json.Unmarshal(value, &elements) != nil || elements == nil {
		return nil, fmt.Errorf("%s must be a JSON list, such as %s", path, s.example())
	}
	if s.Length != 0 && len(elements) != s.Length {
		return nil, fmt.Errorf("%s must have %d values, not %d", path, s.Length, len(elements))
	}
	for i, element := range elements {
		var err error
		if elements[i], err = s.Items.normalize(element, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return nil, err
		}
	}
	return json.Marshal(elements)
}

func (s *Schema) normalizeObject(value json.RawMessage, path string) (json.RawMessage, error) {
	var given map[string]json.RawMessage
	if json.Unmarshal(value, &given) != nil || given == nil {
		if path == "" {
			return nil, errors.New("the arguments must be a JSON object")
		}
		return nil, fmt.Errorf("%s must be a JSON object, such as %s", path, s.example())
	}
	if s.free {
		return value, nil
	}
	if path != "" {
		path += "."
	}
	members := make(map[string]json.RawMessage, len(given))
	for _, key := range slices.Sorted(maps.Keys(given)) {
		member, err := s.member(key, path)
		if err != nil {
			return nil, err
		}
		if members[member.Name] != nil {
			return nil, fmt.Errorf("%s%s is given twice", path, member.Name)
		}
		if members[member.Name], err = member.normalize(given[key], path+member.Name); err != nil {
			return nil, err
		}
	}
	for _, property := range s.Properties {
		switch {
		case members[property.Name] != nil:
		case property.Default != nil:
			members[property.Name] = property.Default
		case slices.Contains(s.Required, property.Name):
			return nil, fmt.Errorf("%s%s is missing; required: %s", path, property.Name, strings.Join(s.Required, ", "))
		}
	}
	return json.Marshal(members)
}

// member returns the property that key names.
func (s *Schema) member(key, path string) (Property, error) {
	if s.Values != nil {
		return Property{key, s.Values}, nil
	}
	names := s.Properties.Names()
	if index := indexOfName(names, key); index >= 0 {
		return s.Properties[index], nil
	}
	hint := suggest.Hint(key, names)
	if len(names) == 0 {
		hint = "; this tool takes none"
	} else if hint == "" || len(key) <= 2 {
		hint = "; known: " + strings.Join(names, ", ")
	}
	return Property{}, fmt.Errorf("unknown argument %.60q%s", path+key, hint)
}

var separators = strings.NewReplacer("_", "", "-", "")

// indexOfName finds typed among names, exactly or else ignoring case, hyphens and underscores.
func indexOfName(names []string, typed string) int {
	if index := slices.Index(names, typed); index >= 0 {
		return index
	}
	return slices.IndexFunc(names, func(name string) bool { return SameName(name, typed) })
}

// SameName reports whether two spellings stand for one argument.
func SameName(a, b string) bool {
	return strings.EqualFold(separators.Replace(a), separators.Replace(b))
}

func isNull(value json.RawMessage) bool { return string(value) == "null" }

func jsonString(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // Strings always marshal.
	return quoted
}

func jsonNumber(number float64) json.RawMessage {
	return strconv.AppendFloat(nil, number+0, 'f', -1, 64) // Adding zero turns -0 into 0.
}
