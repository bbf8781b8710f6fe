package reports_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/mcsteward/mcsteward/botkit/gamedata/reports"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// unknownProtocol has no known count of states, so the tiny reports below pass for it.
const unknownProtocol = 900

// tinyReports is a made-up release of three blocks, in the generator's layout.
func tinyReports() fstest.MapFS {
	one := `{"entries": {"minecraft:a": {"protocol_id": 0}}}`
	three := `{"entries": {"minecraft:air": {"protocol_id": 0}, "minecraft:stone": {"protocol_id": 1}, "minecraft:maple_log": {"protocol_id": 2}}}`
	registries := `{"minecraft:block": ` + three + `, "minecraft:item": ` + three
	for name := range strings.FieldsSeq("entity_type fluid mob_effect attribute menu data_component_type particle_type") {
		registries += fmt.Sprintf(`, "minecraft:%s": %s`, name, one)
	}
	phase := `{"serverbound": {"minecraft:a": {"protocol_id": 0}}}`
	item := `{"components": {"minecraft:max_stack_size": 64}}`
	files := fstest.MapFS{}
	for name, content := range map[string]string{
		"reports/registries.json": registries + "}",
		"reports/packets.json":    fmt.Sprintf(`{"handshake": %s, "status": %[1]s, "login": %[1]s, "configuration": %[1]s, "play": %[1]s}`, phase),
		"reports/blocks.json": `{"minecraft:air": {"states": [{"id": 0, "default": true}]},
			"minecraft:stone": {"states": [{"id": 1, "default": true}]},
			"minecraft:maple_log": {"properties": {"axis": ["x", "y", "z"]}, "states": [{"id": 2, "properties": {"axis": "x"}},
				{"id": 3, "default": true, "properties": {"axis": "y"}}, {"id": 4, "properties": {"axis": "z"}}]}}`,
		"reports/items.json": fmt.Sprintf(`{"minecraft:air": %s, "minecraft:stone": %[1]s, "minecraft:maple_log": %[1]s}`, item),
		"data/minecraft/recipe/stone.json": `{"type": "minecraft:crafting_shaped", "pattern": [" # ", " # "],
			"key": {"#": "#minecraft:logs"}, "result": {"id": "minecraft:stone"}}`,
		"data/minecraft/tags/block/mineable/axe.json": `{"values": ["minecraft:maple_log", "#minecraft:mineable/axe"]}`,
		"data/minecraft/tags/item/logs.json":          `{"values": [{"id": "minecraft:maple_log", "required": false}]}`,
		"data/minecraft/tags/fluid/a.json":            `{"values": []}`,
		"data/minecraft/tags/entity_type/a.json":      `{"values": []}`,
	} {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return files
}

// TestMain lets the test binary stand in for java. It notes each run beside the
// jar, and refuses any command line but the one that Mojang's bundler takes.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || !strings.HasPrefix(os.Args[1], "-Xmx") {
		os.Exit(m.Run())
	}
	line, jar := strings.Join(os.Args, " "), os.Args[len(os.Args)-5]
	runs, _ := os.ReadFile(jar + ".runs")
	_ = os.WriteFile(jar+".runs", append(runs, 'x'), 0o600)
	if _, err := os.Stat(jar + ".broken"); err == nil || os.Getenv("JDK_JAVA_OPTIONS") != "" ||
		!strings.HasSuffix(line, "-DbundlerMainClass=net.minecraft.data.Main -jar "+jar+" --reports --server --output out") {
		fmt.Println("java.lang.UnsupportedClassVersionError")
		os.Exit(1)
	}
	if os.CopyFS("out", tinyReports()) != nil {
		os.Exit(1)
	}
}

func writeJar(t *testing.T, path, mainClass string, protocol int) {
	jar := testkit.Zip(mainClass, "", "version.json", fmt.Sprintf(`{"name": "a release", "protocol_version": %d}`, protocol))
	testkit.WriteFiles(t, filepath.Dir(path), map[string]string{filepath.Base(path): jar})
}

// paperFolder holds Paper's launcher, an outdated jar of Mojang's and the current one.
func paperFolder(t *testing.T) (config reports.Config, jar string) {
	dir := t.TempDir()
	jar = filepath.Join(dir, "cache", "mojang_2.jar")
	writeJar(t, filepath.Join(dir, "paper.jar"), "io/papermc/paperclip/Main.class", unknownProtocol)
	writeJar(t, filepath.Join(dir, "cache", "mojang_1.jar"), "net/minecraft/bundler/Main.class", unknownProtocol-1)
	writeJar(t, jar, "net/minecraft/bundler/Main.class", unknownProtocol)
	java := func(context.Context) (string, error) { return os.Executable() }
	return reports.Config{ServerDir: dir, CacheDir: filepath.Join(dir, ".mcsteward", "gamedata"), Java: java}, jar
}

func TestTheGeneratorRunsOnceForAJar(t *testing.T) {
	t.Setenv("JDK_JAVA_OPTIONS", "-Xms16G")
	config, jar := paperFolder(t)
	ask := func(source *reports.Source) {
		data, err := source.Release(t.Context(), unknownProtocol)
		if err != nil {
			t.Error(err)
		} else if recipe := data.Rules(nil).MatchGrid([]int32{0, 2, 0, 2}, 2); recipe == nil || data.Blocks.Named("maple_log").Hardness != 2 {
			t.Errorf("recipe %+v, block %+v", recipe, data.Blocks.Named("maple_log"))
		}
	}
	var bots sync.WaitGroup
	source := reports.NewSource(t.Context(), config)
	for range 4 {
		bots.Go(func() { ask(source) })
	}
	bots.Wait()
	config.Jar = filepath.Join(config.ServerDir, "paper.jar")
	ask(reports.NewSource(t.Context(), config)) // as after a restart, and with --jar
	cached, err := filepath.Glob(filepath.Join(config.CacheDir, "*"))
	if runs := testkit.ReadFile(t, jar+".runs"); err != nil || runs != "x" || len(cached) != 1 {
		t.Fatalf("runs %q; the cache holds %v", runs, cached)
	}
	testkit.Check(t, os.Truncate(cached[0], 100))
	ask(reports.NewSource(t.Context(), config))
	if runs := testkit.ReadFile(t, jar+".runs"); runs != "xx" {
		t.Errorf("a damaged cache led to runs %q", runs)
	}
}

func TestSourceNamesWhatIsWrong(t *testing.T) {
	config, jar := paperFolder(t)
	testkit.Check(t, os.WriteFile(jar+".broken", nil, 0o600))
	for want, config := range map[string]reports.Config{
		"--jar or --reports":           {},
		"UnsupportedClassVersionError": config,
		"found no Mojang server jar":   {ServerDir: t.TempDir()},
		"the server speaks protocol":   {Jar: filepath.Join(config.ServerDir, "cache", "mojang_1.jar")},
		"not a valid zip":              {Jar: jar + ".broken"},
		"holds no reports/blocks.json": {Reports: t.TempDir()},
	} {
		_, err := reports.NewSource(t.Context(), config).Release(t.Context(), unknownProtocol)
		testkit.Fails(t, err, want)
	}
	if data, err := reports.NewSource(t.Context(), config).Release(t.Context(), 769); err != nil || data.Version != "1.21.4" {
		t.Errorf("an embedded release needs no jar, but gave %v", err)
	}
}

func TestLoadFindsTheOutputWhereverPeoplePoint(t *testing.T) {
	dir := t.TempDir()
	testkit.Check(t, os.CopyFS(filepath.Join(dir, "generated"), tinyReports()))
	for _, below := range []string{"", "generated", "generated/reports"} {
		_, err := reports.Load(filepath.Join(dir, below), unknownProtocol)
		testkit.Check(t, err)
	}
	_, err := reports.Load(dir, 777)
	testkit.Fails(t, err, "from another release: 26.3 has 35723 block states and they have 5")
	_, err = reports.Load(dir, 0)
	testkit.Fails(t, err, "no known release")
}

func TestDamagedReportsAreRefused(t *testing.T) {
	for want, edit := range map[string][3]string{
		"out of order":           {"reports/blocks.json", `"axis": "z"}`, `"axis": "x"}`},
		"default state":          {"reports/blocks.json", `"id": 3, "default": true`, `"id": 3`},
		"leaves a gap":           {"reports/registries.json", `"protocol_id": 2`, `"protocol_id": 7`},
		"reports/packets.json: ": {"reports/packets.json", `}}}`, ``},
		`no item "minecraft:x"`:  {"data/minecraft/recipe/stone.json", `"minecraft:stone"`, `"minecraft:x"`},
	} {
		files := tinyReports()
		files[edit[0]].Data = []byte(strings.Replace(string(files[edit[0]].Data), edit[1], edit[2], 1))
		_, err := reports.Read(files, unknownProtocol)
		testkit.Fails(t, err, want)
	}
	files := tinyReports()
	delete(files, "data/minecraft/recipe/stone.json")
	_, err := reports.Read(files, unknownProtocol)
	testkit.Fails(t, err, "needs --server as well")
}

func FuzzRead(f *testing.F) {
	names := []string{"reports/blocks.json", "reports/registries.json", "data/minecraft/recipe/stone.json", "data/minecraft/tags/item/logs.json"}
	for i, name := range names {
		f.Add(uint8(i), tinyReports()[name].Data)
	}
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		files := tinyReports()
		files[names[int(which)%len(names)]].Data = content
		if data, err := reports.Read(files, unknownProtocol); err == nil {
			data.Rules(nil).MatchGrid([]int32{2, 0, 2, 0}, 2)
			if data.Describe(0) == "" {
				t.Error("a block has no name")
			}
		}
	})
}
