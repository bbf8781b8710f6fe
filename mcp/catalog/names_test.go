package catalog

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// The console, the web page and Go programs read these packages' text too, and have no tools to call.
func TestLowerPackagesNameNoTools(t *testing.T) {
	var names []string
	for _, defined := range Listing().Tools {
		for _, name := range append([]string{defined.Name}, defined.Aliases...) {
			if strings.Contains(name, "_") { // The others, such as "build", are ordinary words too.
				names = append(names, name)
			}
		}
	}
	toolName := regexp.MustCompile(`\b(` + strings.Join(names, "|") + `)\b`)
	files := token.NewFileSet()
	check := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			// A name alone is the game's: it has a packet called look_at.
			if text, ok := node.(*ast.BasicLit); ok && strings.Contains(text.Value, " ") && toolName.MatchString(text.Value) {
				t.Errorf("%s names %s; return a cause, and word the advice in the catalogue", files.Position(text.Pos()), toolName.FindString(text.Value))
			}
		}
		return nil
	}
	for _, floor := range []string{"admin", "systemd", "wrapper", "sandbox", "botkit", "certs", "internal"} {
		testkit.Check(t, filepath.WalkDir(filepath.Join(testkit.Root(t), floor), check))
	}
}
