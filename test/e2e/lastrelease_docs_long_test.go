//go:build long && unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/test/testkit"
)

const modulePath = "github.com/mcsteward/mcsteward"

// examples returns the fenced blocks of one language in a page of the last release's docs.
func (r release) examples(t *testing.T, page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(testkit.ReadFile(t, r.source, "docs", page), -1) {
		blocks = append(blocks, match[1])
	}
	if blocks == nil {
		t.Fatalf("%s has no %s example", page, language)
	}
	return blocks
}

// testPrograms builds the documented programs as a user would: in another module, which requires today's code.
func (r release) testPrograms(t *testing.T) {
	root, module := testkit.Root(t), t.TempDir()
	customTool := testkit.ReadFile(t, r.source, "examples/customtool/main.go")
	beforeMain, _, _ := strings.Cut(customTool, "func main()")
	testkit.WriteFiles(t, module, map[string]string{
		"go.mod": replaceOnce(t, testkit.ReadFile(t, root, "go.mod"), modulePath, "users.example/programs") +
			fmt.Sprintf("\nrequire %s v0.0.0\nreplace %[1]s => %q\n", modulePath, root),
		"go.sum":              testkit.ReadFile(t, root, "go.sum"),
		"customtool/main.go":  customTool,
		"snippet/main.go":     beforeMain + "func main() {\n" + r.examples(t, "extensions.md", "go")[0] + "}\n",
		"bot/example_test.go": r.botExample(t),
	})
	goTool(t, module, "build", "-buildvcs=false", "-ldflags=-w", "-o", t.TempDir(), "./snippet")
	program := filepath.Join(t.TempDir(), "customtool")
	goTool(t, module, "build", "-buildvcs=false", "-ldflags=-w", "-o", program, "./customtool")

	dir := serverFolder(t, r.examples(t, "extensions.md", "yaml")[0], "level-type=minecraft:flat\nspawn-protection=0")
	cmd := command(t, dir, "run", "--", binary(t), "sandbox")
	cmd.Path = program
	s := startCommand(t, cmd)
	s.awaitReady()
	game, err := properties.LoadServer(dir)
	testkit.Check(t, err)
	testkit.WriteFiles(t, module, map[string]string{"bot/server_test.go": fmt.Sprintf(
		"package botkit_test\n\nfunc practiceServer() (string, func()) { return %q, func() {} }\n", "127.0.0.1:"+game.Word("server-port", ""))})
	testkit.Contains(t, goTool(t, module, "test", "-v", "-count=1", "-vet=off", "./bot"), "--- PASS: Example")

	admin := s.as("admin")
	admin.call("nether_coordinates", args{"x": 800, "z": -160}, "x=100 z=-20")
	s.as("observer").fails("nether_coordinates", args{"x": 0, "z": 0}, "not allowed")
	player := s.as("player")
	player.call("run_code", args{"code": r.examples(t, "scripts.md", "js")[0]})
	s.await("<Steward> Back in a moment")
	admin.call("announce", args{"message": `a "quoted" word`})
	player.awaitText("read_chat", nil, "quoted")
}

// botExample returns the botkit example without its practiceServer, which used a package that users could not import.
func (r release) botExample(t *testing.T) string {
	example, _, _ := strings.Cut(testkit.ReadFile(t, r.source, "botkit/example_test.go"), "// practiceServer runs")
	for _, unused := range []string{"net", "time", modulePath + "/botkit/client", modulePath + "/internal/sandbox"} {
		example = replaceOnce(t, example, fmt.Sprintf("\t%q\n", unused), "")
	}
	return example
}

// testConfigurations checks each example with both binaries, once its placeholders are filled in.
func (r release) testConfigurations(t *testing.T) {
	jdk := t.TempDir()
	testkit.WriteFiles(t, jdk, map[string]string{"bin/java": "#!/bin/sh\necho 'openjdk version \"25\"' >&2\n"})
	testkit.Check(t, os.Chmod(filepath.Join(jdk, "bin/java"), 0o755))
	fill := strings.NewReplacer(
		"<64 hex digits>", strings.Repeat("ab", 32), `"…"`, strings.Repeat("cd", 32),
		"/opt/jdk-25", jdk, "/mnt/backups", t.TempDir(), "10.0.0.5:8765", "127.0.0.1:1",
	)
	for _, page := range []string{"backups.md", "configuration.md", "extensions.md", "security.md", "server.md"} {
		for _, example := range r.examples(t, page, "yaml") {
			dir := t.TempDir()
			testkit.WriteFiles(t, dir, map[string]string{".mcsteward/config.yml": fill.Replace(example), "paper.jar": ""})
			testkit.Contains(t, succeed(t, r.command(t, dir, "check")), "is valid")
			testkit.Contains(t, succeed(t, command(t, dir, "check")), "is valid")
		}
	}
}

var (
	listedCommand = regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`)
	listedFlag    = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+ )`)
)

func (r release) testCommands(t *testing.T) {
	dir, flags := t.TempDir(), 0
	for pending := [][]string{{"help"}}; len(pending) > 0; pending = pending[1:] {
		words := pending[0]
		before, now := succeed(t, r.command(t, dir, words...)), succeed(t, command(t, dir, words...))
		for _, flag := range listedFlag.FindAllStringSubmatch(before, -1) {
			testkit.Contains(t, now, flag[1])
			flags++
		}
		for _, listed := range listedCommand.FindAllStringSubmatch(before, -1) {
			testkit.Contains(t, now, "\n  "+listed[1]+" ")
			pending = append(pending, append(words[:len(words):len(words)], listed[1]))
		}
	}
	if flags < 40 {
		t.Errorf("only %d flags were found in the last release's help", flags)
	}
}
