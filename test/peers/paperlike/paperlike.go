// Package paperlike makes the jars of a small Java server that loads plugins as Paper does, and of plugins for it.
// It needs a JDK 25, so its callers take the peers tag. README.md says what the server does.
package paperlike

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcsteward/mcsteward/test/peers/minestom"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// dataVersions are those of the releases that a Server can be.
var dataVersions = map[string]int{"1.21.4": 4189, "1.21.11": 4671, "26.1": 4786}

// Settings returns the server section of a config.yml under which the server starts quickly.
func Settings(t testing.TB) string {
	return fmt.Sprintf("server:\n  java: %s\n  memory: 256M # plenty\n  jvmFlags: [-XX:TieredStopAtLevel=1, -XX:+UseSerialGC, -XX:-UsePerfData]\n", minestom.Java(t))
}

// Server describes a server jar.
type Server struct {
	// Release is 1.21.4, 1.21.11 or 26.1.
	Release string
	Build   int
	// Crashes makes each start fail, after it has converted the world.
	Crashes bool
}

// Jar returns the content of the server's jar.
func (s Server) Jar(t testing.TB) string {
	t.Helper()
	dataVersion := dataVersions[s.Release]
	entries := []string{
		"META-INF/MANIFEST.MF", "Main-Class: io.papermc.paperclip.StandIn\n",
		"META-INF/versions.list", fmt.Sprintf("0\t%s\t%[1]s/paper-%[1]s.jar\n", s.Release),
		"version.json", fmt.Sprintf(`{"id": %q, "world_version": %d, "java_version": 21}`, s.Release, dataVersion),
		"build.properties", fmt.Sprintf("release=%s\nbuild=%d\ndataVersion=%d\ncrashes=%t\n", s.Release, s.Build, dataVersion, s.Crashes),
	}
	all := classes(t)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !strings.HasPrefix(name, pluginPackage) {
			entries = append(entries, name, all[name])
		}
	}
	return testkit.Zip(entries...)
}

// Plugin describes a plugin's jar.
type Plugin struct {
	Name string
	// Version is 1.0 and APIVersion 1.21 unless they are set.
	Version, APIVersion string
	Depend              []string
	// Steps are what it does when it is enabled, such as "write plugins/A/config.yml new; throw".
	Steps string
}

const pluginPackage = "plugin/p00000000"

// Jar returns the content of the plugin's jar.
func (p Plugin) Jar(t testing.TB) string {
	t.Helper()
	// A name of the same length can be swapped in a class file as it is.
	own := fmt.Sprintf("plugin/p%.4x", sha256.Sum256([]byte(p.Name)))
	descriptor := fmt.Sprintf("name: %s\nversion: %q\nmain: %s.Main\napi-version: %q\ndepend: [%s]\nsteps: %q\n",
		p.Name, cmp.Or(p.Version, "1.0"), strings.ReplaceAll(own, "/", "."), cmp.Or(p.APIVersion, "1.21"), strings.Join(p.Depend, ", "), p.Steps)
	return testkit.Zip("plugin.yml", descriptor, own+"/Main.class", strings.ReplaceAll(classes(t)[pluginPackage+"/Main.class"], pluginPackage, own))
}

var (
	compiling sync.Mutex
	compiled  map[string]string
)

// classes compiles the sources, once in a process.
func classes(t testing.TB) map[string]string {
	t.Helper()
	compiling.Lock()
	defer compiling.Unlock()
	if compiled != nil {
		return compiled
	}
	out, source := t.TempDir(), testkit.Peers(t, "paperlike", "src")
	javac := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(minestom.Java(t)), "javac"), "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC",
		"-source", "21", "-target", "21", "-nowarn", "-XDstringConcat=inline", "-d", out, "-sourcepath", ".", "io/papermc/paperclip/StandIn.java", pluginPackage+"/Main.java")
	javac.Dir = source
	if said, err := javac.CombinedOutput(); err != nil {
		t.Fatalf("compiling the server: %v\n%s", err, said)
	}
	found := map[string]string{}
	testkit.Check(t, fs.WalkDir(os.DirFS(out), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[name] = testkit.ReadFile(t, out, name)
		}
		return err
	}))
	compiled = found
	return compiled
}
