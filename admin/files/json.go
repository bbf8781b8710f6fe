package files

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

const jsonString = `"(?:[^"\\\n]|\\.)*"`

var (
	json5Token = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)` + jsonString + `|'(?:[^'\\\n]|\\.)*'|//[^\n]*|/\*.*?\*/|[\pL\w$.+-]+`)
	})
	lastComma   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(` + jsonString + `)|,(\s*[}\]])`) })
	commentLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*/[/*]`) })
)

// strictJSON turns JSON5 into JSON of the same shape and lines, in which every key and value is a string.
// The standard parser can then check it, within its limit on nesting.
func strictJSON(text string) string {
	text = json5Token().ReplaceAllStringFunc(text, func(token string) string {
		switch token[0] {
		case '/':
			return strings.Repeat("\n", strings.Count(token, "\n"))
		case '"', '\'':
			token = token[1 : len(token)-1]
		}
		quoted, _ := json.Marshal(token) // A string always encodes.
		return string(quoted)
	})
	return lastComma().ReplaceAllString(text, "$1$2")
}

// jsonText adds the values of text. Unless keepsTypes, its quotes were added by strictJSON and say nothing.
func (f *flattener) jsonText(text string, keepsTypes bool) error {
	// The whole text is checked first, which gives the place of an error.
	var whole json.RawMessage
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &whole)); ok {
		return fmt.Errorf("line %d: %w", lineAt(text, max(0, int(syntax.Offset)-1)), syntax)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	line, counted := 1, 0
	var value func(path string, depth int) error
	value = func(path string, depth int) error {
		token, err := decoder.Token()
		if err = errors.Join(err, f.spend(path, depth)); err != nil {
			return err
		}
		if _, opens := token.(json.Delim); !opens {
			_, isString := token.(string)
			f.settings = append(f.settings, setting{path: path, value: fmt.Sprint(token), isQuoted: isString && keepsTypes})
			return nil
		}
		for seen := map[json.Token]bool{}; err == nil && decoder.More(); {
			childPath := path
			if token == json.Delim('{') {
				key, _ := decoder.Token() // The text has been checked.
				if childPath = below(path, fmt.Sprint(key)); seen[key] {
					offset := int(decoder.InputOffset())
					line, counted = line+strings.Count(text[counted:offset], "\n"), offset
					f.settings = append(f.settings, setting{path: childPath, repeatLine: line})
				}
				seen[key] = true
			}
			err = value(childPath, depth+1)
		}
		_, _ = decoder.Token() // This is the closing bracket.
		return err
	}
	return value("", 0)
}
