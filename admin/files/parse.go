package files

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/internal/textfile"
)

const (
	// maxSettingBytes and maxNesting stop aliases that multiply a small file into a huge tree.
	maxSettingBytes = 256 << 20
	maxNesting      = 200
	// maxValues bounds the memory of a parsed tree, by the lines and commas of its text.
	maxValues   = 500_000
	maxTOMLKeys = 20_000
)

var errTooComplex = errors.New("it has too many values, nests too deeply, or its aliases expand too far")

// A setting is one value of a file. Its path joins the keys above it with dots, and has no list indexes.
type setting struct {
	path, value string
	// isQuoted tells that the format makes value a string, whatever it looks like.
	isQuoted bool
	// tag is a YAML tag that is not the language's own.
	tag string
	// repeatLine is set on an extra entry for a key that its map has had already.
	repeatLine int
}

// flatten parses text. Its errors name the line.
func flatten(syntax format, text string) ([]setting, error) {
	if syntax != plainText && countAny(text, ",\n") > maxValues {
		return nil, errTooComplex
	}
	var f flattener
	var err error
	switch syntax {
	case yamlFormat:
		err = f.yamlText(text)
	case jsonFormat:
		err = f.jsonText(text, true)
	case json5Format:
		err = f.jsonText(strictJSON(text), false)
	case tomlFormat:
		err = f.tomlText(text)
	case propertiesFormat:
		err = f.propertiesText(text)
	case hoconFormat:
		err = f.hoconText(text)
	case xmlFormat:
		err = checkXML(text)
	case keyValueFormat:
		err = f.keyValueText(text)
	case plainText:
	}
	return f.settings, err
}

func countAny(text, marks string) (count int) {
	for _, mark := range marks {
		count += strings.Count(text, string(mark))
	}
	return count
}

type flattener struct {
	settings []setting
	spent    int
}

func (f *flattener) spend(path string, depth int) error {
	if f.spent += len(path) + 128; f.spent > maxSettingBytes || depth > maxNesting {
		return errTooComplex
	}
	return nil
}

func below(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

func (f *flattener) propertiesText(text string) error {
	entries, err := properties.Scan(text)
	seen := map[string]bool{}
	for _, entry := range entries {
		if seen[entry.Key] {
			f.settings = append(f.settings, setting{path: entry.Key, repeatLine: entry.Line})
		}
		seen[entry.Key] = true
		f.settings = append(f.settings, setting{path: entry.Key, value: entry.Value})
	}
	return err
}

// checkXML only checks the syntax. No value of an XML file counts as a number, since none has a type.
func checkXML(text string) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (f *flattener) tomlText(text string) error {
	// The decoder recurses for each bracket and each part of a key, and a stack overflow cannot be recovered.
	// Its time also grows with the square of a table's keys.
	if countAny(text, "[{=") > maxTOMLKeys || countAny(text, ".") > 5*maxTOMLKeys {
		return errTooComplex
	}
	var tree map[string]any
	err := toml.Unmarshal([]byte(text), &tree)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return fmt.Errorf("line %d: %s", line, strings.TrimPrefix(syntax.Error(), "toml: "))
	} else if err != nil {
		return err
	}
	return f.tree("", tree, 0)
}

// tree adds what the TOML decoder made.
func (f *flattener) tree(path string, node any, depth int) error {
	err := f.spend(path, depth)
	switch node := node.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(node)) {
			if err == nil {
				err = f.tree(below(path, key), node[key], depth+1)
			}
		}
	case []any:
		for _, child := range node {
			if err == nil {
				err = f.tree(path, child, depth+1)
			}
		}
	default:
		_, isString := node.(string)
		f.settings = append(f.settings, setting{path: path, value: fmt.Sprint(node), isQuoted: isString})
	}
	return err
}

func (f *flattener) yamlText(text string) error {
	documents, err := textfile.ParseYAML(text)
	if err != nil {
		return err
	}
	path := ""
	for _, document := range documents {
		if err := f.yamlNode(path, document, 0); err != nil {
			return err
		}
		path = "(next document)"
	}
	return nil
}

func (f *flattener) yamlNode(path string, node *yaml.Node, depth int) error {
	if err := f.spend(path, depth); err != nil {
		return err
	}
	if node.Style&yaml.TaggedStyle != 0 && strings.Contains(node.Tag, ".") {
		f.settings = append(f.settings, setting{path: path, tag: node.Tag})
	}
	switch node.Kind {
	case yaml.AliasNode:
		return f.yamlNode(path, node.Alias, depth+1)
	case yaml.ScalarNode:
		f.spent += len(node.Value)
		f.settings = append(f.settings, setting{path: path, value: node.Value, isQuoted: node.Style != 0})
	case yaml.MappingNode:
		return f.yamlMap(path, node.Content, depth)
	default:
		for _, child := range node.Content {
			if err := f.yamlNode(path, child, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *flattener) yamlMap(path string, pairs []*yaml.Node, depth int) error {
	seen := map[string]bool{}
	for i := 0; i+1 < len(pairs); i += 2 {
		key, childPath := pairs[i], path
		if key.Kind != yaml.ScalarNode || key.Style&yaml.TaggedStyle != 0 {
			// What such a key spells depends on the parser, so it gets a path that no rule opens.
			childPath = below(path, "(key)")
			if err := f.yamlNode(childPath, key, depth+1); err != nil {
				return err
			}
		} else if key.Tag != "!!merge" {
			childPath = below(path, key.Value)
			if seen[key.Value] {
				f.settings = append(f.settings, setting{path: childPath, repeatLine: key.Line})
			}
			seen[key.Value] = true
		}
		if err := f.yamlNode(childPath, pairs[i+1], depth+1); err != nil {
			return err
		}
	}
	return nil
}
