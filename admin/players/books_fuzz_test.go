package players

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/guard"
)

// FuzzDataGet searches any command. A plain "data get" is always found, the parts hold
// all of the command, and the guarded form runs in the same context and reads the same path.
func FuzzDataGet(f *testing.F) {
	f.Add("data get entity Ann Inventory[{Slot: 0b}] 2")
	f.Add(`execute as @a[name="a run data get b c"]  run minecraft:data get block ~ ~1 ~`)
	f.Add("return run data get block 1")
	f.Add("say run data get entity Ann")
	plain := regexp.MustCompile(`^(execute( [\w@~]+)* run +)?data +get +\w+ +[\w@~]`)
	f.Fuzz(func(t *testing.T, command string) {
		query, ok := parseDataGet(command)
		if !ok {
			if plain.MatchString(command) {
				t.Errorf("%q was missed", command)
			}
			return
		}
		words := slices.DeleteFunc(guard.Arguments(command), func(word string) bool { return word == "" })
		at := len(query.before)
		parts := slices.Concat(query.before, words[at:at+2], []string{query.kind, query.target})
		if query.path != "" {
			parts = append(parts, query.path)
		}
		if strings.Join(parts, " ") != strings.Join(words, " ") || !strings.HasSuffix(strings.ToLower(words[at]), "data") {
			t.Errorf("%q gave %q", command, query)
		}
		start := strings.TrimSpace(strings.Join(query.before, " ") + " execute")
		if sent := query.guarded(); len(query.books()) > 0 && (!strings.HasPrefix(sent, start) || !strings.HasSuffix(sent, strings.TrimSpace(query.path))) {
			t.Errorf("%q is sent as %q", command, sent)
		}
	})
}
