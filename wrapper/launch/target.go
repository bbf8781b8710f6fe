package launch

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/internal/affix"
	"github.com/mcsteward/mcsteward/internal/properties"
)

// ErrNoJar means that the command or script does not show which jar it starts.
var ErrNoJar = errors.New("the server's command or start script names no jar that can be seen")

// Target is the jar that a start would run.
type Target struct {
	// Jar is its path as it is named, which is from the server's folder unless it is absolute.
	Jar string
	// Kind is "paper", "vanilla" or "fabric", or "" for any other, such as a fork of Paper.
	Kind string
	// Release is the game's, and DataVersion that of the worlds that it writes. Either may be unknown.
	Release     string
	DataVersion int
	// Loader is the version of Fabric's loader, if the jar names it.
	Loader string
	// FixedJava is the java program, if the owner's command, script or setting leaves no choice of one.
	FixedJava string
}

// FindTarget reads the jar that Find's command would start. It runs no program.
func FindTarget(dir string, options Options) (Target, error) {
	words, isOwn := ownWords(dir, options)
	target := Target{FixedJava: options.Java}
	if isOwn {
		target.Jar = script{outline: outline{launch: words}}.jar()
		if len(words) > 0 && words[0] != "java" && isJava(words[0]) && !strings.Contains(words[0], unknown) {
			target.FixedJava = words[0]
		} else if len(options.Command) > 0 && options.Java == "" {
			target.FixedJava = "java"
		}
	} else if server, err := findServer(dir, options.Jar); err != nil {
		return Target{}, err
	} else if server.args[0] == "-jar" {
		target.Jar = server.args[1]
	}
	if target.Jar == "" || strings.Contains(target.Jar, unknown) {
		return Target{}, ErrNoJar
	}
	return target, target.read(dir, target.Jar)
}

// ownWords returns the java command within the owner's own command or script, if one of those would be run.
func ownWords(dir string, options Options) (words []string, isOwn bool) {
	args := options.Command
	switch {
	case len(args) == 0:
		found, ok := findScript(dir)
		return found.launch, ok && options.Jar == ""
	case len(args) > 2 && IsShell(args[0]) && args[1] == "-c":
		return readShell(dir, args[0], args[2]).launch, true
	case len(args) > 1 && IsShell(args[0]):
		args = args[1:]
	}
	if found, ok := readScript(dir, args[0]); ok && !isJava(args[0]) {
		return found.launch, true
	}
	return args, true
}

// bundledServer finds the flavour and the release in a line of META-INF/versions.list.
const bundledServer = `/(\w+)-(\d+\.[\w.-]+?)(?:-R0\.1-SNAPSHOT)?\.jar`

func (t *Target) read(dir, name string) error {
	archive, err := zip.OpenReader(inFolder(dir, name))
	if err != nil {
		return err
	}
	defer archive.Close()
	var game struct {
		ID           string
		WorldVersion int `json:"world_version"`
	}
	_ = json.Unmarshal(readEntry(archive, "version.json"), &game) // Not every flavour has one.
	t.Release, t.DataVersion = game.ID, game.WorldVersion
	bundled := regexp.MustCompile(bundledServer).FindSubmatch(readEntry(archive, "META-INF/versions.list"))
	if t.Release == "" && bundled != nil {
		t.Release = string(bundled[2])
	}
	switch mainClass := manifestMainClass(string(readEntry(archive, "META-INF/MANIFEST.MF"))); {
	case strings.HasPrefix(mainClass, "io.papermc.paperclip.") && bundled != nil && string(bundled[1]) == "paper":
		t.Kind = "paper"
	case affix.HasPrefix(mainClass, "net.minecraft.bundler.", "net.minecraft.server."):
		t.Kind = "vanilla"
	case affix.HasPrefix(mainClass, "net.fabricmc.installer.ServerLauncher", "net.fabricmc.loader."):
		fabric, _ := properties.Parse("install.properties", readEntry(archive, "install.properties")) // The installer's launcher has none.
		t.Kind, t.Release, t.Loader = "fabric", fabric.String("game-version", ""), fabric.String("fabric-loader-version", "")
		if beside := fabricGameJar(dir); t.Release == "" && beside != name {
			var game Target
			_ = game.read(dir, beside) // Then the release is unknown.
			t.Release, t.DataVersion = game.Release, game.DataVersion
		}
	}
	return nil
}

// fabricGameJar names the game's jar that the launcher made by Fabric's installer loads.
func fabricGameJar(dir string) string {
	launcher, _ := properties.Load(filepath.Join(dir, "fabric-server-launcher.properties")) // A missing file gives no keys.
	return launcher.String("serverJar", "server.jar")
}

// CheckJava returns an error if the target is bound to a Java older than the release needed.
func (t Target) CheckJava(ctx context.Context, dir string, needed int) error {
	program := t.FixedJava
	if program == "" {
		return nil
	} else if filepath.Base(program) != program {
		program = inFolder(dir, program)
	}
	_, err := chosenJava(ctx, needed, program)
	return err
}

// ReleaseNumber returns the parts of a release such as "1.21.4", or nil for a snapshot or a pre-release.
func ReleaseNumber(release string) []int {
	var number []int
	for part := range strings.SplitSeq(release, ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		number = append(number, n)
	}
	return number
}

// CompareReleases orders two releases. It cannot if they differ and one is a snapshot or a pre-release.
func CompareReleases(a, b string) (order int, ok bool) {
	first, second := ReleaseNumber(a), ReleaseNumber(b)
	if first == nil || second == nil {
		return 0, a == b && a != ""
	}
	return slices.Compare(first, second), true
}
