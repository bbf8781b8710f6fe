package bots

import (
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

func TestEveryCauseAndAbilityIsWorded(t *testing.T) {
	tools := Bots{}.Tools()
	for kind := range cause.Kinds {
		if len(adviceFor[kind]) == 0 {
			t.Errorf("cause %d has no advice", kind)
		}
		for _, wording := range adviceFor[kind] {
			text, named := toolsIn(wording)
			for _, name := range named {
				if _, found := tools.Find(name); !found {
					t.Errorf("%q names %s, which is no tool", text, name)
				}
			}
			if strings.Count(text, "_") != strings.Count(strings.Join(named, ""), "_") {
				t.Errorf("%q has a tool's name outside braces", wording)
			}
		}
	}
	for ability := range action.Abilities {
		if _, found := tools.Find(abilityTools[ability]); !found {
			t.Errorf("no tool offers %v", ability)
		}
	}
}

func TestAdviceFollowsItsCauseOnce(t *testing.T) {
	shared := &toolContext{access: map[string]access.Tool{"transfer_items": {Name: "transfer_items", Family: access.BotTools, Toolset: access.BotActions}}}
	advise := (&botCall{Call: &tool.Call{Profile: &access.Profile{Preset: access.Player}}, shared: shared}).advise
	full, forbidden := cause.Errorf(cause.InventoryFull, "full"), &action.AbilityError{Ability: action.Digging}
	err := advise(errors.Join(fmt.Errorf("has 1: %w (so far)", full), fmt.Errorf("also %w", cause.Quote(forbidden))))
	const want = "has 1: full; drop or store something with transfer_items (so far)\nalso not allowed: dig_block is turned off for this profile"
	if again := advise(fmt.Errorf("then %w", err)); err.Error() != want || again.Error() != "then "+want {
		t.Errorf("got %q, and then %q", err, again)
	}
	if !errors.Is(err, full) || errors.Is(err, action.ErrForbidden) {
		t.Error("a wrapped cause must stay visible, and a quoted one hidden")
	}
}

// Names of one word, such as "use", cannot be told from prose, and are not checked.
func TestBotkitNamesNoTools(t *testing.T) {
	var names []string
	for _, definition := range botFamilies() {
		if strings.Contains(definition.Name, "_") {
			names = append(names, definition.Name)
		}
	}
	named := regexp.MustCompile(`\b(` + strings.Join(names, "|") + `)\b`)
	err := filepath.WalkDir("../../../botkit", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "generate") {
			return err
		}
		source, err := os.ReadFile(path)
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(path, -1, len(source)), source, nil, 0)
		for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
			if kind == token.STRING && strings.Contains(text, " ") && named.MatchString(text) {
				t.Errorf("%s names a tool; mark the error with a cause.Kind instead: %s", path, text)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
