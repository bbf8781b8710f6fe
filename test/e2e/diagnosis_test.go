package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

const (
	logInfo, logWarn, logError = "[12:00:00] [Server thread/INFO]: ", "[12:00:00] [Server thread/WARN]: ", "[12:00:00] [Server thread/ERROR]: "

	logReady   = logInfo + "Starting minecraft server version 1.21.4\n" + logInfo + "Done (1.0s)! For help, type \"help\"\n"
	logCrashed = logError + "Encountered an unexpected exception\n"
	logFailed  = logError + "Failed to start the minecraft server\n"
)

// attachToFolder attaches to a folder with these files, whose server is down. The log must be among them and
// stay as it is: one that appears later is followed, and its "Done" line tells of a server that has since vanished.
func attachToFolder(t *testing.T, moreProperties string, files map[string]string) (dir string, admin *client) {
	dir = serverFolder(t, "", "enable-rcon=true\nrcon.password=x\nrcon.port="+strconv.Itoa(testkit.FreePort(t))+"\n"+moreProperties)
	testkit.WriteFiles(t, dir, files)
	return dir, start(t, dir, "attach").as("admin")
}

func TestDiagnosisOfFiles(t *testing.T) {
	t.Parallel()
	const latest = "logs/latest.log"
	const yeti = "\n-- Entity being ticked --\nDetails:\n\tEntity Type: beasts:yeti (a.Yeti)\n\tEntity's Block location: World: (10,64,-5), Section: (at 1)\n"
	shop := func(version string) string { return testkit.Zip("plugin.yml", "name: Shop\nversion: "+version+"\n") }
	for _, c := range []struct {
		name        string
		files       map[string]string
		want, wrong []string
	}{
		{"a name in the message outranks one in the trace", map[string]string{latest: logCrashed +
			"java.lang.IllegalStateException: Feature order cycle found, involved sources: [Reference{ResourceKey[minecraft:worldgen/biome / minecraft:forest]=a}, Reference{ResourceKey[minecraft:worldgen/biome / forestmod:old_wood]=b}]\n" +
			"\tat TRANSFORMER/bystander@1.0/org.example.bystander.Sorter.sort(Sorter.java:1)\n"},
			[]string{"feature order cycle", "the message names forestmod", "Update forestmod"}, []string{"bystander"}},
		{"the same in an unknown failure", map[string]string{latest: logCrashed + "java.lang.IllegalStateException: No model for forestmod:old_wood\n\tat TRANSFORMER/bystander@1.0/org.example.bystander.A.b(A.java:1)\n"},
			[]string{"the message names forestmod", "Also in the trace: bystander", "forestmod is a suspect, not proven"}, nil},
		{"two mixins", map[string]string{
			"mods/b.jar": testkit.Zip("fabric.mod.json", `{"id":"betamod","name":"Beta Mod"}`, "org/example/betamod/mixin/LevelMixin.class", ""),
			latest: logError + "Mixin apply for mod alpha failed alpha.mixins.json:LevelMixin from mod alpha -> net.minecraft.class_1937: org.spongepowered.asm.mixin.injection.throwables.InvalidInjectionException " +
				"@At(\"INVOKE\") on net/minecraft/class_1937::tick with priority 1000 cannot inject into net/minecraft/class_1937::method_1()V merged by org.example.betamod.mixin.LevelMixin with priority 1000\n" +
				logFailed + "java.lang.RuntimeException: Mixin transformation of net.minecraft.class_1937 failed\n"},
			[]string{"Fatal, mixin failure: A mixin of alpha could not be applied, because Beta Mod has", "set alpha or Beta Mod aside"}, nil},
		{"a mod inside another's jar", map[string]string{
			"mods/kit.jar": testkit.Zip("fabric.mod.json", `{"id":"kit","name":"Tool Kit"}`, "META-INF/jars/n.jar", testkit.Zip("fabric.mod.json", `{"id":"kit-net"}`)),
			latest:         logError + "Mixin apply for mod kit-net failed kit-net.mixins.json:A from mod kit-net -> net.minecraft.class_1: a\n"},
			[]string{"set Tool Kit aside with plugin_toggle"}, nil},
		{"an exception on the header's line", map[string]string{latest: logError + "Encountered an unexpected exception java.lang.OutOfMemoryError: Java heap space\n"},
			[]string{"1. Fatal, out of memory"}, []string{"2. "}},
		{"an exception under a header of its own", map[string]string{latest: logFailed + logError + "java.lang.NoClassDefFoundError: net/minecraft/client/Minecraft\n" + logError + "\tat zoom.jar//org.example.zoom.Zoom.init(Zoom.java:1)\n"},
			[]string{"1. Fatal, client-only mod", "zoom.jar"}, []string{"2. "}},
		{"a ticking entity that ran out of memory", map[string]string{"crash-reports/crash-1-server.txt": "---- Minecraft Crash Report ----\n\nDescription: Ticking entity\n\njava.lang.OutOfMemoryError: Java heap space\n" + yeti},
			[]string{"out of memory", "beasts:yeti at 10, 64, -5"}, nil},
		{"a ticking entity that calls missing code", map[string]string{"crash-reports/crash-1-server.txt": "---- Minecraft Crash Report ----\n\nDescription: Ticking entity\n\njava.lang.NoSuchMethodError: 'void a.B.c()'\n" + yeti},
			[]string{"ticking beasts:yeti at 10, 64, -5", "calls code that is not there"}, nil},
		{"two versions of a plugin", map[string]string{latest: logReady, "plugins/a.jar": shop("1.10"), "plugins/b.jar": shop("1.9")},
			[]string{"Problem, duplicate", "plugins/a.jar, plugins/b.jar", "Set plugins/b.jar aside with plugin_toggle"}, []string{"2. "}},
		{"a dependency that was set aside", map[string]string{latest: logReady, "plugins/a.jar": testkit.Zip("plugin.yml", "name: Bank\ndepend: [Shop]\n"), "plugins/s.jar.disabled": shop("1")},
			[]string{"missing dependency", "Bring plugins/s.jar.disabled back with plugin_toggle"}, []string{"Install"}},
		{"a settings file of zero bytes that the log does not name", map[string]string{"config/paper-world-defaults.yml": strings.Repeat("\x00", 64), latest: logFailed +
			"org.bukkit.configuration.InvalidConfigurationException: unacceptable code point ' ' (0x0) special characters are not allowed\n"},
			[]string{"zero bytes", "Set config/paper-world-defaults.yml aside"}, []string{"fs_edit"}},
		{"a settings file of zero bytes", map[string]string{"config/gears-common.toml": strings.Repeat("\x00", 64), latest: logFailed +
			"net.minecraftforge.fml.config.ConfigFileTypeHandler$ConfigLoadingException: Failed loading config file gears-common.toml of type COMMON for modid gears\n" +
			"Caused by: com.electronwill.nightconfig.core.io.ParsingException: Not enough data available\n"},
			[]string{"zero bytes", "Set config/gears-common.toml aside with fs_write (setAside: true)"}, []string{"fs_edit"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, admin := attachToFolder(t, "", c.files)
			text, err := admin.try("server_diagnose", nil)
			testkit.Check(t, err)
			testkit.Contains(t, text, c.want...)
			testkit.Lacks(t, text, c.wrong...)
		})
	}
}

func TestDiagnosisOfLastNight(t *testing.T) {
	t.Parallel()
	evening, morning := time.Now().AddDate(0, 0, -3).Format(time.DateOnly), time.Now().AddDate(0, 0, -2).Format(time.DateOnly)
	const behind, watchdog = "] [Server thread/WARN]: Can't keep up! Is the server overloaded? Running 4000ms or 80 ticks behind\n", "[02:30:00] [Paper Watchdog Thread/ERROR]: "
	night := "[23:50:00" + behind + "[02:10:00" + behind + watchdog + "The server has not responded for 10 seconds! Creating thread dump\n" +
		watchdog + "Current Thread: Server thread\n" + watchdog + "\t\tMaps.jar//org.example.maps.Scan.all(Scan.java:1)\n" + "[06:00:00] [Server thread/INFO]: Stopping server\n"
	_, admin := attachToFolder(t, "", map[string]string{"logs/" + morning + "-1.log.gz": testkit.Gzip(night), "logs/latest.log": logReady})

	admin.call("server_diagnose", nil, "Found nothing wrong", "give since")
	admin.call("server_diagnose", args{"since": evening}, "An earlier run", "2 times from "+evening+" 23:50:00 to "+morning+" 02:10:00",
		"did not respond for 10 s", "Maps.jar", "at "+morning+" 02:30:00")
	testkit.Lacks(t, admin.call("server_diagnose", args{"since": morning + " 02:20"}, "Maps.jar"), "keep up")
	admin.call("server_diagnose", args{"since": morning + " 07:00"}, "Found nothing wrong", "or in any log since")
	admin.fails("server_diagnose", args{"since": "last night"}, "give an age such as")
	testkit.Lacks(t, admin.call("server_logs", args{"since": morning + " 02:00", "until": "02:15"}, "[02:10:00]"), "23:50", "02:30")
}

func TestDiagnosisOfTheFolder(t *testing.T) {
	t.Parallel()
	dir, admin := attachToFolder(t, "white-list=true", map[string]string{
		"logs/latest.log": logReady, "world/region/r.0.0.mca": "", ".mcsteward/bots.txt": "Steward\n", "whitelist.json": `[{"name": "Steward"}]`,
	})
	admin.call("server_diagnose", nil, "players cannot join", "Run `whitelist add NAME`")
	testkit.WriteFiles(t, dir, map[string]string{"whitelist.json": `[{"name": "Steward"}, {"name": "Ann"}]`})
	admin.call("server_diagnose", nil, "Found nothing wrong")

	if os.Geteuid() == 0 { // The folder becomes a user's, in which a run with sudo has left a file.
		for _, name := range []string{".", "logs", "logs/latest.log", "whitelist.json", "world", "world/region"} {
			testkit.Check(t, os.Chown(filepath.Join(dir, name), 1234, 1234))
		}
	} else {
		testkit.Check(t, os.Chmod(filepath.Join(dir, "world/region/r.0.0.mca"), 0o444))
	}
	admin.call("server_diagnose", nil, "file permissions", "may not write world/region/r.0.0.mca", "chown")
}

// scriptedServer runs a script that prints what a test gives it, and counts its starts.
func scriptedServer(t *testing.T, script string, files map[string]string) (dir string, owner *client) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	dir = serverFolder(t, "", "")
	testkit.WriteFiles(t, dir, files)
	return dir, start(t, dir, "run", "--", "sh", "-c", "echo >> starts; "+script).as("owner")
}

func TestDiagnosisOfStartsThatAreNotRetried(t *testing.T) {
	t.Parallel()
	const inMain = `Exception in thread "main" `
	cases := []struct{ output, want string }{
		{"Error: Could not find or load main class @libraries.net.minecraftforge.forge.1.20.1-47.2.0.unix_args.txt\n", "wrong Java version: Java is too old"},
		{inMain + "java.lang.ClassCastException: class jdk.internal.loader.ClassLoaders$AppClassLoader cannot be cast to class java.net.URLClassLoader\n" +
			"\tat net.minecraft.launchwrapper.Launch.<init>(Launch.java:34)\n", "Java is too new"},
		{inMain + "java.lang.IllegalArgumentException: Unsupported class file major version 69\n\tat org.objectweb.asm.ClassReader.<init>(ClassReader.java:199)\n", "Java 25 is too new"},
		{"Cannot run server in a directory with ! or + in the pathname. Please rename the affected folders and try again.\n", "folder holds a ! or a +"},
		{"Paperclip may not run in a directory containing '!'. Please rename the affected folder.\n", "folder holds a ! or a +"},
		{"[12:00:00 ERROR]: You are using a headless JRE distribution.\n[12:00:00 ERROR]: This distribution is missing certain graphic libraries that the Minecraft server needs to function.\n", "Install the full Java package"},
		{"Unrecognized VM option 'UseConcMarkSweepGC'\nError: Could not create the Java Virtual Machine.\n", "Java does not know the option UseConcMarkSweepGC"},
	}
	dir, owner := scriptedServer(t, "cat output; exit 1", map[string]string{"output": cases[0].output})
	for i, c := range cases {
		if i > 0 {
			testkit.WriteFiles(t, dir, map[string]string{"output": c.output})
			owner.fails("server_control", args{"action": "start"})
		}
		owner.awaitText("server_status", nil, "State: failed")
		testkit.Lacks(t, owner.call("server_diagnose", nil, "1. Fatal", c.want), "2. ", "damaged")
		if starts := len(testkit.ReadFile(t, dir, "starts")); starts != i+1 {
			t.Fatalf("%d starts after %q, want %d", starts, c.output, i+1)
		}
	}
}

func TestDiagnosisOfStartsThatMayBeRetried(t *testing.T) {
	t.Parallel()
	for want, output := range map[string]string{
		"Paperclip, failed to download Mojang's server jar: the name piston-data.example could not be resolved": "Downloading mojang_1.21.4.jar\nFailed to download mojang_1.21.4.jar\n" +
			"java.net.UnknownHostException: piston-data.example\n\tat java.base/sun.nio.ch.NioSocketImpl.connect(NioSocketImpl.java:567)\n",
		"Fabric's launcher failed to download Mojang's server jar or its own libraries: Connection timed out": `Exception in thread "main" java.lang.RuntimeException: Failed to setup fabric server` +
			"\n\tat net.fabricmc.installer.ServerLauncher.main(ServerLauncher.java:59)\nCaused by: java.net.ConnectException: Connection timed out\n",
		"native crash: Java itself crashed": "JVMDUMP039I Processing dump event \"gpf\", detail \"\" at 2026/01/31 12:00:00 - please wait.\nJVMDUMP032I JVM requested System dump using '/srv/core.dmp' in response to an event\n",
		"Its last error may be the cause. IllegalStateException was logged; the stack trace points to org.example.odd": "java.lang.IllegalStateException: something new\n\tat org.example.odd.Agent.start(Agent.java:1)\n",
	} {
		t.Run(want[:12], func(t *testing.T) {
			t.Parallel()
			_, owner := scriptedServer(t, "cat output; exit 1", map[string]string{"output": output})
			owner.awaitText("server_diagnose", nil, want)
		})
	}
}

func TestDiagnosisOfWhatOnlyTheConsoleShows(t *testing.T) {
	t.Parallel()
	const script = `sleep 0.05; mkdir logs; tee logs/latest.log < ready; cat running; while read -r line; do [ "$line" = stop ] && break; done; cat stopping`
	_, owner := scriptedServer(t, script, map[string]string{
		"ready":   logReady,
		"running": logInfo + "<Ann> hello\nException: java.lang.OutOfMemoryError thrown from the UncaughtExceptionHandler in thread \"Worker-Main-1\"\n",
		"stopping": logInfo + "Stopping server\n" + logError + "Failed to save level ./world\njava.io.IOException: No space left on device\n" +
			"\tat java.base/sun.nio.ch.UnixFileDispatcherImpl.write0(Native Method)\n",
	})
	owner.awaitText("server_status", nil, "State: running")
	testkit.Contains(t, owner.awaitText("server_diagnose", nil, "out of memory"), "State: running", "Problem, out of memory")
	owner.call("server_control", args{"action": "stop"}, "its last save failed")
	owner.call("server_status", nil, "its last save failed")
	testkit.Contains(t, owner.awaitText("server_diagnose", nil, "The disk is full"), "latest.log and console", "out of memory", "failed to save the world")
}
