package cmd

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcsteward/mcsteward/mcp/remote"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzCallArguments joins any two words. Each key=value arrives under its key, and text arrives unchanged.
// What comes out can be given again as one word, with the same result.
func FuzzCallArguments(f *testing.F) {
	f.Add("text=say a=b", "list=[1, -2,stone]")
	f.Add("count=1e3", ` {"text":null,"more":{"a":[1]}}`)
	f.Add("text=1", `{"text":2}`)
	f.Add("list=01,true,+1", "other=<\"")
	f.Add("{", "alone")
	kinds := map[string]remote.Argument{"text": {Type: tool.String}, "list": {Type: tool.Array}, "count": {Type: tool.Integer}}
	describe := func() (remote.Summary, error) { return remote.Summary{Arguments: kinds}, nil }
	f.Fuzz(func(t *testing.T, first, second string) {
		if !utf8.ValidString(first) || !utf8.ValidString(second) {
			return // JSON cannot carry such text.
		}
		joined, err := callArguments("a", []string{first, second}, describe)
		if _, swapped := callArguments("a", []string{second, first}, describe); (err == nil) != (swapped == nil) {
			t.Fatalf("one order gives %v, and the other %v", err, swapped)
		} else if err != nil {
			return
		}
		var args map[string]json.RawMessage
		testkit.Check(t, json.Unmarshal(joined, &args))
		for _, word := range []string{first, second} {
			key, value, _ := strings.Cut(word, "=")
			if strings.HasPrefix(strings.TrimSpace(word), "{") {
				continue
			}
			var text string
			isText := key != "list" && key != "count"
			if args[key] == nil || isText && (json.Unmarshal(args[key], &text) != nil || text != value) {
				t.Errorf("%q arrives as %s", word, joined)
			}
		}
		if again, err := callArguments("a", []string{string(joined)}, describe); string(again) != string(joined) {
			t.Errorf("%s reads back as %s (%v)", joined, again, err)
		}
	})
}
