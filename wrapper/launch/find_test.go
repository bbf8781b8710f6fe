//go:build unix

package launch

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// jarOf returns a jar with that main class, and more entries as pairs of name and content.
func jarOf(mainClass string, more ...string) string {
	return testkit.Zip(append(more, "META-INF/MANIFEST.MF", "Manifest-Version: 1.0\r\nMain-Class: "+mainClass+"\r\n")...)
}

func vanillaJar(java int) string {
	return jarOf("net.minecraft.bundler.Main", "version.json", fmt.Sprintf(`{"id":"x","java_version":%d}`, java))
}

func paperJar(java int) string {
	return jarOf("io.papermc.paper\r\n clip.Main", "version.json", fmt.Sprintf(`{"java_version":%d}`, java))
}

// machine gives the test Java 90 on its PATH, and 91, 95 and 99 among the
// runtimes: releases so far ahead that none really installed competes.
func machine(t *testing.T) Options {
	root := t.TempDir()
	for _, home := range []string{"usual-90", "runtimes/a-99", "runtimes/b-91", "runtimes/c-95"} {
		testkit.WriteFiles(t, root, map[string]string{home + "/bin/java": "", home + "/release": `JAVA_VERSION="` + home[len(home)-2:] + `.0.1"`})
		testkit.Check(t, os.Chmod(filepath.Join(root, home, "bin", "java"), 0o755))
	}
	t.Setenv("PATH", filepath.Join(root, "usual-90", "bin"))
	t.Setenv("JAVA_HOME", "")
	return Options{Runtimes: filepath.Join(root, "runtimes"), Memory: "1G", JVMFlags: []string{"-XX:+Tuned"}}
}

func folderOf(t *testing.T, files map[string]string) string {
	dir := filepath.Join(t.TempDir(), "my [server]")
	testkit.Check(t, os.Mkdir(dir, 0o755))
	testkit.WriteFiles(t, dir, files)
	return dir
}

func snapshot(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	testkit.Check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		info, _ := entry.Info()
		files[path] = fmt.Sprint(info.Mode(), info.Size(), info.ModTime())
		return err
	}))
	return files
}

const forgeArgs = "libraries/net/neoforged/neoforge/21.1.77/unix_args.txt"

func TestFindsWhatToRunAndChangesNothing(t *testing.T) {
	options := machine(t)
	fabric := jarOf("net.fabricmc.loader.impl.launch.server.FabricServerLauncher")
	for name, c := range map[string]struct {
		files      map[string]string
		args, java string
	}{
		"the usual Java, if it will do": {map[string]string{"server.jar": vanillaJar(21)}, "java -Xmx1024M -jar server.jar nogui", "90"},
		"else the oldest that will":     {map[string]string{"Paper 1.JAR": paperJar(92)}, "java -Xmx1024M -jar Paper 1.JAR nogui", "95"},
		"among tools and plugins": {map[string]string{
			"paper.jar": paperJar(21), "BuildTools.jar": jarOf("org.spigotmc.builder.Bootstrap"), "tool.jar": jarOf("a.B"),
			"plugin.jar": jarOf(""), "broken.jar": "x", "._paper.jar": "x", "backup.sh": "java -jar tool.jar\n",
		}, "java -Xmx1024M -jar paper.jar nogui", "90"},
		"Fabric before the game that it loads": {map[string]string{"fabric-server-launch.jar": fabric, "server.jar": vanillaJar(91)}, "java -Xmx1024M -jar fabric-server-launch.jar nogui", "91"},
		"an unknown fork, by its class version": {
			map[string]string{"fork.jar": jarOf("a.B", "a/B.class", "\xca\xfe\xba\xbe\x00\x00\x00\x8f")}, "java -Xmx1024M -jar fork.jar nogui", "99",
		},
		"NeoForge without its script": {
			map[string]string{forgeArgs: "", "user_jvm_args.txt": "", "neoforge-installer.jar": jarOf("net.minecraftforge.installer.SimpleInstaller")},
			"java -Xmx1024M @user_jvm_args.txt @" + forgeArgs + " nogui", "90",
		},
		"NeoForge's script": {
			map[string]string{forgeArgs: "", "run.sh": "#!/usr/bin/env sh\n# nogui would go here\njava @user_jvm_args.txt @" + forgeArgs + " \"$@\"\n"},
			"/usr/bin/env sh ./run.sh nogui", "90",
		},
		"a script picks among jars": {map[string]string{
			"old.jar": paperJar(21), "new.jar": paperJar(93), "start.sh": "JAR=\"new.jar\"\njava -Xmx4G \\\n  -jar \"${JAR}\" nogui\n",
		}, "sh ./start.sh", "95"},
		"a script with a Java of its own":     {map[string]string{"go.sh": "#!/bin/sh\n/opt/jdk/bin/java -jar x.jar nogui\n"}, "/bin/sh ./go.sh", ""},
		"a script that starts something else": {map[string]string{"start.sh": "#!/bin/sh\nexec ./launcher\n"}, "/bin/sh ./start.sh", ""},
		"a damaged jar, for Java to report":   {map[string]string{"server.jar": vanillaJar(21)[:100]}, "java -Xmx1024M -jar server.jar nogui", "90"},
		"not a script that starts us": {
			map[string]string{"server.jar": vanillaJar(21), "start.sh": "mcsteward run -- java -jar server.jar nogui\n"}, "java -Xmx1024M -jar server.jar nogui", "90",
		},
	} {
		dir := folderOf(t, c.files)
		before := snapshot(t, dir)
		command, err := Find(t.Context(), dir, options)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		args := command.String()
		if command.Java != "" {
			args = strings.Replace(args, command.Java, "java", 1)
		}
		if args != c.args || !strings.HasSuffix(command.Java, c.java+"/bin/java") && command.Java != c.java {
			t.Errorf("%s: got %q on %q", name, args, command.Java)
		}
		if !maps.Equal(before, snapshot(t, dir)) || Empty(dir, options) {
			t.Errorf("%s: the folder was changed, or taken for empty", name)
		}
	}
}

func TestSaysWhyNothingCanBeRun(t *testing.T) {
	options := machine(t)
	for want, files := range map[string]map[string]string{
		"several server jars (a.jar, b.jar)":                    {"a.jar": paperJar(21), "b.jar": vanillaJar(21)},
		"forge-installer.jar is not a server":                   {"forge-installer.jar": jarOf("a.B")},
		"needs Java 100, and the newest one installed is 99":    {"server.jar": vanillaJar(100)},
		"several releases of the mod loader are installed; nam": {forgeArgs: "", strings.Replace(forgeArgs, "77", "78", 1): ""},
	} {
		dir := folderOf(t, files)
		_, err := Find(t.Context(), dir, options)
		if testkit.Fails(t, err, want); Empty(dir, options) {
			t.Errorf("%s: a server would be installed over this", want)
		}
	}
	dir := folderOf(t, map[string]string{"notes.txt": ""})
	if _, err := Find(t.Context(), dir, options); !errors.Is(err, ErrNoServer) || !Empty(dir, options) {
		t.Errorf("an empty folder gave %v", err)
	}
	testkit.Check(t, errors.Join(syscall.Mkfifo(filepath.Join(dir, "start.sh"), 0o644), syscall.Mkfifo(filepath.Join(dir, "server.jar"), 0o644)))
	_, err := Find(t.Context(), dir, options)
	testkit.Fails(t, err, "server.jar is not a file")
}

func TestOwnersChoicesOutrankTheFolder(t *testing.T) {
	options := machine(t)
	dir := folderOf(t, map[string]string{"a.jar": paperJar(95), "b.jar": paperJar(21), "start.sh": "java -jar b.jar nogui"})
	options.Jar, options.Java = "a.jar", filepath.Join(options.Runtimes, "b-91")
	_, err := Find(t.Context(), dir, options)
	testkit.Fails(t, err, "needs Java 95", "is Java 91")

	options.Java = filepath.Join(options.Runtimes, "a-99", "bin", "java")
	command, err := Find(t.Context(), dir, options)
	if want := []string{options.Java, "-Xmx1024M", "-XX:+Tuned", "-jar", "a.jar", "nogui"}; err != nil || !slices.Equal(command.Args, want) {
		t.Errorf("got %q and %v", command.Args, err)
	}
}

func TestScriptsThatCannotBeSupervised(t *testing.T) {
	options := machine(t)
	const plain = "java -Xmx4G -jar paper.jar nogui"
	for _, c := range []struct{ script, problem, instead string }{
		{"while true; do\n  " + plain + "\n  sleep 5\ndone", "loop", plain},
		{"while [ true ]\ndo\n" + plain + "\ndone", "loop", plain},
		{"while :; do " + plain + "; done", "loop", plain},
		{"until " + plain + "; do\n echo again\ndone", "loop", plain},
		{"for ((;;)); do\n" + plain + " 2>&1 | tee log\ndone", "loop", plain},
		{"go() {\n" + plain + "\n}\nwhile true\ndo\n go\ndone", "loop", plain},
		{plain + "\nsleep 3\nexec \"$0\"", "loop", plain},
		{plain + "\n./start.sh", "loop", plain},
		{"MEM=4G\nJAR='paper.jar'\nwhile true; do\njava -Xmx$MEM -jar ${JAR} nogui \"$@\"\ndone", "loop", plain},
		{"while true; do\njava -Xmx$(free) -jar paper.jar\ndone", "loop", "java -jar paper.jar nogui"},
		{"screen -dmS mc " + plain, "screen", plain},
		{"cd /srv && /usr/bin/screen -S mc bash -c '" + plain + "'", "screen", plain},
		{"tmux new-session -d -s mc \"" + plain + "\"", "tmux", plain},
		{"tmux new -d -s mc\ntmux send-keys -t mc '" + plain + "' C-m", "tmux", plain},
		{"nohup " + plain + " > out.log &", "background", plain},
		{plain + " &", "background", plain},
		{"#!/bin/sh\r\n" + plain + "\r\n", "Windows line ends", plain},
		{"# run it in screen or tmux, or in a while loop\n" + plain, "", ""},
		{"echo \"use screen -r\"\nfor f in *.log; do rm \"$f\"; done\n" + plain + " && echo done", "", ""},
		{"while [ ! -f eula.txt ]; do\n sleep 1\ndone\nLANG=C " + plain + "\nread -p 'Press enter'", "", ""},
	} {
		dir := folderOf(t, map[string]string{"start.sh": c.script, "paper.jar": paperJar(21)})
		for _, options.Command = range [][]string{nil, {"./start.sh"}, {"bash", "start.sh"}} {
			command, err := Find(t.Context(), dir, options)
			refusal, refused := errors.AsType[*ScriptError](err)
			switch {
			case c.problem == "" && (err != nil || !strings.Contains(command.String(), "start.sh")):
				t.Errorf("%q gave %q and %v", c.script, command, err)
			case c.problem != "" && (!refused || !strings.Contains(refusal.Problem, c.problem) || refusal.Instead != "mcsteward run -- "+c.instead):
				t.Errorf("%q gave %v", c.script, err)
			}
		}
	}
}

func TestScriptAroundAnotherIsRecognised(t *testing.T) {
	options := machine(t)
	for problem, script := range map[string]string{"inside screen": "screen -dmS mc ./inner.sh", "loop": "while true\ndo\n  ./inner.sh\ndone"} {
		_, err := Find(t.Context(), folderOf(t, map[string]string{"start.sh": script, "inner.sh": "java -Xmx2G -jar paper.jar nogui\n"}), options)
		testkit.Fails(t, err, problem, "mcsteward run -- java -Xmx2G -jar paper.jar nogui")
	}
}

func TestJavaThatEachFlavourNeeds(t *testing.T) {
	for want, jar := range map[int]string{
		25: jarOf("net.fabricmc.installer.ServerLauncher", "install.properties", "fabric-loader-version=0.18.4\ngame-version=26.1.2"),
		21: jarOf("org.bukkit.craftbukkit.bootstrap.Main", "META-INF/versions.list", "ab12 *spigot-1.21.4-R0.1-SNAPSHOT.jar"),
		17: jarOf("net.fabricmc.installer.ServerLauncher", "install.properties", "game-version=1.20.4"),
	} {
		if got, err := findServer(folderOf(t, map[string]string{"x.jar": jar}), ""); err != nil || got.java != want {
			t.Errorf("got Java %d and %v, want %d", got.java, err, want)
		}
	}
	for banner, want := range map[string]int{`java version "1.8.0_402"`: 8, `openjdk version "25" 2025-09-16`: 25, "No Java runtime present": 0} {
		if got := releaseIn([]byte(banner)); got != want {
			t.Errorf("%s is Java %d, want %d", banner, got, want)
		}
	}
}

func TestHeapSizes(t *testing.T) {
	for text, want := range map[string]int{"4G": 4096, "4g": 4096, " 4 GB": 4096, "1.5GiB": 1536, "1536M": 1536, "4": 0, "4096": 0, "lots": 0, "1M": 0, "-1G": 0, "NaNG": 0, "1e9G": 0} {
		if got, err := parseHeap(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("%q is %d MiB (%v), want %d", text, got, err, want)
		}
	}
	for memory, want := range map[uint64]int{300 << 20: 256, 2 << 30: 1024, 4 << 30: 2304, 64 << 30: 8192} {
		if got := defaultHeap(memory); got != want {
			t.Errorf("%d bytes of memory give a heap of %d MiB, want %d", memory, got, want)
		}
	}
}

func TestRealJavaTakesTheDefaultFlagsAndAnyProperty(t *testing.T) {
	java, err := exec.LookPath("java")
	if err != nil || JavaRelease(t.Context(), java) < 9 {
		t.Skip("needs Java 9 or later")
	}
	t.Setenv("JDK_JAVA_OPTIONS", "-Downers=kept -Dodd=overridden")
	t.Setenv("MCSTEWARD_TOKEN", "secret")
	flags, err := jvmFlags(Options{})
	testkit.Check(t, err)
	const odd = `a "b" 'c' \d #e -Dinjected=1`
	command := Command{Args: slices.Concat([]string{java}, flags, []string{"-XshowSettings:properties", "-version"})}.Exec(t.TempDir(), map[string]string{"odd": odd})
	output, err := command.CombinedOutput()
	testkit.Check(t, err)
	testkit.Contains(t, string(output), "odd = "+odd+"\n", "owners = kept", "stdout.encoding = UTF-8")
	testkit.Lacks(t, string(output)+strings.Join(command.Env, " "), "injected = ", "warning", "MCSTEWARD_TOKEN")
}
