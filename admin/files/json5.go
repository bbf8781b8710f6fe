package files

import (
	"encoding/json"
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

// dialectOf tells JSON5 by its comments, since many mods save it as .json.
func (f format) dialectOf(text string) format {
	if f == jsonFormat && commentLine().MatchString(text) {
		return json5Format
	}
	return f
}

func (f format) isJSON() bool { return f == jsonFormat || f == json5Format }
