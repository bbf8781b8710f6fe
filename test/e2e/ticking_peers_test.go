//go:build linux && peers

package e2e

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/mcsteward/mcsteward/test/peers/minestom"
	"github.com/mcsteward/mcsteward/test/testkit"
)

const pluginCount = 20

func pluginName(i int) string { return fmt.Sprintf("Plugin%02d", i%pluginCount) }

var tickingBuild sync.Once

// buildTicking compiles testdata/ticking, and returns its folder.
func buildTicking(t testing.TB) string {
	dir := filepath.Join(buildDir, "ticking")
	tickingBuild.Do(func() {
		tool := func(name string, args ...string) {
			program := filepath.Join(filepath.Dir(minestom.Java(t)), name)
			if said, err := exec.Command(program, append([]string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"}, args...)...).CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", name, err, said)
			}
		}
		sources := []string{"--release", "17", "-d", filepath.Join(dir, "classes"), testdataPath(t, "ticking/MinecraftServer.java")}
		for i := range pluginCount {
			name := strings.ToLower(pluginName(i))
			testkit.WriteFiles(t, dir, map[string]string{name + "/Task.java": strings.Replace(testkit.ReadFile(t, testdataPath(t, "ticking/Task.java")), "PLUGIN", name, 1)})
			sources = append(sources, filepath.Join(dir, name, "Task.java"))
		}
		tool("javac", sources...)
		testkit.Check(t, os.Rename(filepath.Join(dir, "classes", "org"), filepath.Join(dir, "org"))) // Only the jars are to have the plugins.
	})
	return dir
}

// installTicking makes a folder for that server with twenty plugins, and returns it with the server's command.
// server is the inside of config.yml's server section. The variable TICKING_JAVA names another java to run it on.
func installTicking(t testing.TB, server string, jvmFlags ...string) (string, []string) {
	t.Helper()
	built, dir := buildTicking(t), puppetFolder(t, server, "")
	for i := range pluginCount {
		name, class := pluginName(i), "org/example/"+strings.ToLower(pluginName(i))+"/Task.class"
		jar := testkit.Zip(class, testkit.ReadFile(t, built, class), "plugin.yml", "name: "+name+"\nversion: '1'\nmain: x.Y\n")
		testkit.WriteFiles(t, dir, map[string]string{"plugins/" + name + ".jar": jar})
	}
	java := cmp.Or(os.Getenv("TICKING_JAVA"), minestom.Java(t))
	// With these modules alone the runtime has none of the JDK's tools, as a JRE has none.
	words := append([]string{java, "--limit-modules=java.management,jdk.jfr", "-Xms128M", "-Xmx128M", "-XX:+AlwaysPreTouch", "-XX:+PerfDisableSharedMem"}, jvmFlags...)
	return dir, append(words, "-cp", filepath.Join(built, "classes"), "net.minecraft.server.MinecraftServer")
}

// startTicking runs it under `run`, and waits until it has answered.
func startTicking(t testing.TB, server string, jvmFlags ...string) (*steward, *client) {
	t.Helper()
	dir, words := installTicking(t, server, jvmFlags...)
	s := start(t, dir, append([]string{"run", "--"}, words...)...)
	s.awaitReady()
	master := s.as("master")
	master.call("server_status", nil, "Tick time")
	return s, master
}
