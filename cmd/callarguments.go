package cmd

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/mcp/remote"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// callArguments joins key=value words and JSON objects into one JSON object. Our own tools take every
// value as a string, but a mounted server's may not, so the schema that describe returns decides.
func callArguments(toolName string, words []string, describe func() (remote.Summary, error)) (json.RawMessage, error) {
	args := map[string]json.RawMessage{}
	describe = sync.OnceValues(describe)
	for _, word := range words {
		var given map[string]json.RawMessage
		if strings.HasPrefix(strings.TrimSpace(word), "{") {
			if err := json.Unmarshal([]byte(word), &given); err != nil {
				return nil, fmt.Errorf("%.60q is not a whole JSON object (%w); put the object between single quotes", word, err)
			}
		} else if key, value, paired := strings.Cut(word, "="); paired {
			listed, err := describe()
			if err != nil {
				return nil, err
			}
			given = map[string]json.RawMessage{key: jsonValue(value, listed.Arguments[key].Type)}
		} else {
			return nil, fmt.Errorf("each argument is key=value, but one is %.60q; put a value with spaces in quotes. "+
				"To see the keys: mcsteward call %s --help", word, toolName)
		}
		for key, value := range given {
			if args[key] != nil {
				return nil, fmt.Errorf("%.60q is given twice; give each argument once", key)
			}
			args[key] = value
		}
	}
	return json.Marshal(args)
}

// jsonValue writes text as a value of that kind. What does not fit stays a string, for the tool to judge.
func jsonValue(text string, kind tool.Type) json.RawMessage {
	// A list of numbers or words needs no brackets, which zsh takes for a file pattern, and no quotes, which any shell removes.
	inner := strings.TrimSuffix(strings.TrimPrefix(text, "["), "]")
	if kind == tool.Array && regexp.MustCompile(`^[\w.:+-]+(, ?[\w.:+-]+)*$`).MatchString(inner) {
		var list []json.RawMessage
		for element := range strings.SplitSeq(inner, ",") {
			list = append(list, jsonValue(strings.TrimSpace(element), tool.Number))
		}
		encoded, _ := json.Marshal(list) // Each element is valid JSON.
		return encoded
	}
	if kind != "" && kind != tool.String && json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	encoded, _ := json.Marshal(text) // Strings always marshal.
	return encoded
}
