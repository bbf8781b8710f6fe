package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/logs"
)

const (
	infoLine, warnLine, errorLine = "[12:00:00] [Server thread/INFO]: ", "[12:00:00] [Server thread/WARN]: ", "[12:00:00] [Server thread/ERROR]: "

	started  = infoLine + "Starting minecraft server version 1.21.4\n"
	done     = infoLine + "Done (1.0s)! For help, type \"help\"\n"
	crashed  = errorLine + "Encountered an unexpected exception\n"
	failed   = errorLine + "Failed to start the minecraft server\n"
	enabling = errorLine + "Error occurred while enabling Shop v2.0 (Is it up to date?)\n"
	loading  = errorLine + "[ModernPluginLoadingStrategy] Could not load plugin 'shop.jar' in folder 'plugins'\n"
	fabric   = errorLine + "Incompatible mods found!\nnet.fabricmc.loader.impl.FormattedException: Some of your mods are incompatible\nMore details:\n\t - Mod 'Gears' (gears) 1.0 "
	forge    = errorLine + "Missing or unsupported mandatory dependencies:\n\tMod ID: "
	neoforge = failed + "net.neoforged.fml.ModLoadingException: Loading errors encountered:\n\t- "
	behind   = warnLine + "Can't keep up! Is the server overloaded? Running 2500ms or 50 ticks behind\n"
	heading  = "---- Minecraft Crash Report ----\n// Oops.\n\nDescription: "

	tickingReport = heading + "Ticking entity\n\njava.lang.NullPointerException\n\tat TRANSFORMER/minecraft@1.21.1/net.minecraft.A.b(A.java:1) ~[server.jar%231!/:?] {}\n" +
		"\tat TRANSFORMER/beasts@2.0/com.acme.Yeti.tick(Yeti.java:1) ~[beasts-2.0.jar%232!/:2.0] {}\n\n-- Entity being ticked --\nDetails:\n\tEntity Type: beasts:yeti (com.acme.Yeti)\n" +
		"\tEntity's Block location: World: (10,64,-5), Section: (at 1)\n\n-- Affected level --\n\tLevel dimension: minecraft:the_end\n"
	tooNew = " has been compiled by a more recent version of the Java Runtime (class file version 69.0), this version only recognizes class file versions up to 65.0\n"
)

func paperDump(first string, frames ...string) string {
	const header = "[12:00:00] [Paper Watchdog Thread/ERROR]: "
	lines := []string{first, "------------", "Current Thread: Server thread", "\tPID: 1 | State: RUNNABLE", "\tStack:"}
	for _, frame := range frames {
		lines = append(lines, "\t\t"+frame+"(A.java:1)")
	}
	return header + strings.Join(append(lines, "Current Thread: Other", "\t\tInnocent.jar//x.y.Z.run(Z.java:1)"), "\n"+header) + "\n"
}

// failures has, for each kind, logs in the wording of the programs that write them.
var failures = []struct {
	log           string
	kind          Kind
	culprit, part string
}{
	{loading + "org.bukkit.plugin.UnknownDependencyException: Unknown/missing dependency plugins: [Vault]. Please download and install these plugins to run 'Shop'.\n", MissingDependency, "Shop", "install Vault"},
	{fabric + "requires any version of fabric-api, which is missing!\n", MissingDependency, "Gears", "install fabric-api"},
	{forge + "'lib', Requested by: 'gears', Expected range: '[2,)', Actual version: '[MISSING]'\n" + neoforge + "Mod gears requires lib 2 or above\n\t  Currently, lib is not installed\n", MissingDependency, "gears", "lib [2,)"},
	{enabling + "java.lang.NoClassDefFoundError: net/milkbowl/vault/Economy\n", MissingDependency, "Shop", "net/milkbowl/vault"},
	{forge + "'neoforge', Requested by: 'gears', Expected range: '[21.1.9,)', Actual version: '21.1.2'\n", WrongDependency, "gears", "21.1.2 is installed"},
	{fabric + "requires version 0.17 or later of mod 'Fabric Loader' (fabricloader), but only the wrong version is present: 0.15!\n", WrongDependency, "Gears", "0.17 or later of Fabric Loader"},
	{fabric + "requires version 1.21.8 of 'Minecraft' (minecraft), but only the wrong version is present: 1.21.4!\n", WrongRelease, "Gears", "for Minecraft 1.21.4"},
	{enabling + "java.lang.NoClassDefFoundError: org/bukkit/craftbukkit/v1_20_R1/CraftWorld\n", WrongRelease, "Shop", "another Minecraft version"},
	{errorLine + "Found duplicate mods:\n\tMod ID: 'gears' from mod files: g1.jar, g2.jar\n", Duplicate, "gears", "g1.jar, g2.jar"},
	{neoforge + "Mod gears is present in multiple files: g1.jar, g2.jar\n", Duplicate, "gears", "g2.jar"},
	{fabric + "is incompatible with any version of mod 'Cogs' (cogs), yet a conflicting version is present: 2!\n", Incompatible, "Gears", "Cogs"},
	{errorLine + "Incompatibilities between mods:\n\tMod 'gears' is incompatible with 'cogs', versions: '*'; Version found: '2'\n", Incompatible, "gears", "cogs"},
	{`Exception in thread "main" java.lang.module.ResolutionException: Modules gears and cogs export package a.b to module c` + "\n", Incompatible, "gears", "cogs"},
	{neoforge + "Zoom (zoom) has failed to load correctly\n\t  java.lang.NoClassDefFoundError: net/minecraft/client/Minecraft\n", ClientOnly, "zoom", "only a client"},
	{warnLine + "Skipping jar. File /srv/mods/g.jar is a Fabric mod and cannot be loaded\n", BrokenJar, "g.jar", "Fabric mod"},
	{errorLine + "[DirectoryProviderSource] Error loading plugin: Directory 'plugins/g.jar' failed to load!\njava.lang.RuntimeException: Directory 'plugins/g.jar' failed to load!\n", BrokenJar, "g.jar", "download g.jar again"},
	{"Error: LinkageError occurred while loading main class net.minecraft.bundler.Main\n\tjava.lang.UnsupportedClassVersionError: net/minecraft/bundler/Main" + tooNew, WrongJava, "", "Java 25"},
	{loading + "org.bukkit.plugin.InvalidPluginException: java.lang.UnsupportedClassVersionError: a/Shop" + tooNew, WrongJava, "shop.jar", "older build of shop.jar"},
	{fabric + "requires version 25 or later of 'OpenJDK 64-Bit Server VM' (java), but only the wrong version is present: 21!\n", WrongJava, "Gears", "runs on Java 21"},
	{"Unsupported Java detected (69.0). Only up to Java 23 is supported.\n", WrongJava, "", "Java 23"},
	{loading + "org.bukkit.plugin.InvalidPluginException: Unsupported API version 26.2\n", WrongAPI, "shop.jar", "26.2"},
	{enabling + "java.lang.NullPointerException\n" + errorLine + "Could not pass event JoinEvent to Shop v2.0\njava.lang.Error\n", EnableFailed, "Shop", "not running"},
	{failed + "java.lang.RuntimeException: Could not execute entrypoint stage 'main' due to errors, provided by 'gears' at 'a.B'!\nCaused by: java.lang.Error\n", EntryPoint, "gears", "'main'"},
	{errorLine + "Mixin apply for mod gears failed gears.mixins.json:A from mod gears -> net.minecraft.B: x\n" + failed + "java.lang.RuntimeException: Mixin transformation of B failed\n" +
		"Caused by: org.spongepowered.asm.mixin.throwables.MixinApplyError: Mixin [gears.mixins.json:A from mod gears] from phase [DEFAULT]\n", Mixin, "gears", "Fatal"},
	{fabric + "requires version 6 or later of mod 'Cogs' (cogs), which can't be loaded due to other constraints!\n", WrongDependency, "Gears", "6 or later of Cogs"},
	{failed + "java.lang.RuntimeException: Failed to read classTweaker file from mod gears\n", WrongRelease, "gears", "another Minecraft version"},
	{failed + "java.lang.RuntimeException: Missing game jar at /srv/server.jar\n", Launch, "", "jar is missing"},
	{errorLine + "Mixin apply for mod gears failed gears.mixins.json:A\n" + failed + "java.lang.ExceptionInInitializerError\n", Mixin, "gears", "Fatal"},
	{errorLine + "[DirectoryProviderSource] Error loading plugin: java.lang.IllegalArgumentException: Directory 'plugins/.paper-remapped/g.jar' does not contain a paper-plugin.yml or plugin.yml!\n" +
		"java.lang.RuntimeException: x\n" + started + done, BrokenJar, "g.jar", "not a plugin for this server"},
	{errorLine + "Failed to run bootstrapper for plugins/g.jar. This plugin will not be loaded.\njava.lang.Error\n" + started + done, LoadFailed, "g.jar", "could not be loaded"},
	{started + errorLine + "[Shop] The shop has no name\n" + infoLine + "[Shop] Disabling Shop v2.0\n" + done + infoLine + "[Map] Disabling Map v1\n", EnableFailed, "Shop", "turned itself off"},
	{started + enabling + "java.lang.NoClassDefFoundError: a/B\n" + infoLine + "[Shop] Disabling Shop v2.0\n" + done, MissingDependency, "Shop", "a/B"},
	{started + errorLine + "Error loading saved data: scoreboard\njava.io.EOFException\n" + done, DamagedWorld, "", "saved data scoreboard"},
	{crashed + "z: Ticking entity\n\tat bsr.l(SourceFile:1)\n", TickingEntity, "", "ticking an entity"},
	{crashed + "net.minecraft.class_148: Ticking block entity\nCaused by: java.lang.Error\n\tat knot/a.Pump.tick(Pump.java:1) ~[pipes.jar:?]\n", TickingBlock, "pipes.jar", "ticking a block"},
	{heading + "Watching Server\n\njava.lang.Error: Watchdog\n\tat java.io.RandomAccessFile.read(R.java:1)\n\tat java.net.URLClassLoader.findClass(U.java:1)\n", Watchdog, "", "the disk"},
	{fabric + "requires any version of fabric, which is missing!\n", MissingDependency, "Gears", "install Fabric API"},
	{neoforge + "Mod \xa7egears\xa7r requires \xa76lib\xa7r \xa7o2 or above\xa7r\n\xa77Currently, \xa76lib\xa7r\xa77 is \xa7onot installed\n", MissingDependency, "gears", "lib 2 or above"},
	{tickingReport, TickingEntity, "beasts", "beasts:yeti at 10, 64, -5 in minecraft:the_end"},
	{heading + "Ticking block entity\n\njava.lang.StackOverflowError\n\n-- Block entity being ticked --\nDetails:\n\tName: pipes:pump // a.B\n\tBlock location: World: (1,2,3), Section\n", TickingBlock, "pipes", "pipes:pump at 1, 2, 3"},
	{heading + "Exception in server tick loop\n\njava.lang.OutOfMemoryError: Java heap space\n\tat a.b.Innocent.c(I.java:1)\n-- System Details --\n\tMemory: 1 bytes (0 MiB) / 2 bytes (1 MiB) up to 3 bytes (1024 MiB)\n", OutOfMemory, "", "1024 MiB"},
	{started + "Exception: java.lang.OutOfMemoryError thrown from the UncaughtExceptionHandler in thread \"Server thread\"\n", OutOfMemory, "", "-Xmx"},
	{"#\n# There is insufficient memory for the Java Runtime Environment to continue.\n", OutOfMemory, "", "lower -Xmx"},
	{errorLine + "A single server tick took 60.00 seconds (should be max 0.05)\n" + infoLine + "x\n" + heading + "Watching Server\n\njava.lang.Error: Watchdog\n\tat net.minecraft.Cache.getChunk(C.java:1)\n" +
		"\tat com.acme.maps.Scan.all(S.java:1)\n-- Thread Dump --\n\tat com.other.Idle.run(I.java:1)\n", Watchdog, "com.acme.maps", "generating chunks"},
	{paperDump("The server has stopped responding! This is (probably) not a Paper bug.", "java.base@21/sun.nio.ch.NioSocketImpl.read", "com.mysql.cj.Session.query", "Shop-2.jar//a.Shop.load"), Watchdog, "Shop-2.jar", "database"},
	{paperDump("The server has not responded for 10 seconds! Creating thread dump", "net.minecraft.world.HopperBlockEntity.tick"), Lag, "", "hoppers"},
	{done + behind + behind + behind, Lag, "", "3 times"},
	{warnLine + "java.lang.RuntimeException: Server attempted to load chunk saved with newer version of minecraft! 4671 > 3955\n", NewerWorld, "", "cannot be downgraded"},
	{infoLine + "This world was created by an incompatible version.\n", NewerWorld, "", "backup"},
	{warnLine + "Failed to load datapacks, can't proceed with server load.\njava.util.concurrent.ExecutionException: java.lang.IllegalStateException: No key dimensions in MapLike[{}]\n", NewerWorld, "", "level.dat"},
	{errorLine + "Failed to load chunk 3,-4\njava.util.zip.ZipException: bad\n", DamagedWorld, "", "3,-4"},
	{errorLine + "Cannot load plugins/Shop/config.yml\norg.bukkit.configuration.InvalidConfigurationException: while scanning\n in 'reader', line 7, column 1:\n", BadSettings, "", "line 7"},
	{infoLine + "You need to agree to the EULA in order to run the server. Go to eula.txt for more info.\n", EULA, "", "eula=true"},
	{warnLine + "**** FAILED TO BIND TO PORT!\n" + warnLine + "The exception was: java.net.BindException: Cannot assign requested address\n" + warnLine + "Perhaps a server is already running on that port?\n" +
		crashed + "java.lang.IllegalStateException: Failed to initialize server\n", Port, "", "server-ip"},
	{failed + "net.minecraft.util.DirectoryLock$LockException: /srv/world/session.lock: already locked (possibly by other Minecraft instance?)\n", WorldLocked, "", "stop that server"},
	{errorLine + "Could not write a file\njava.io.IOException: No space left on device\n", DiskFull, "", "disk is full"},
	{"Unrecognized VM option 'UseConcMarkSweepGC'\nError: Could not create the Java Virtual Machine.\n", Launch, "", "option"},
	{heading + "Exception chunk generation/loading\n\njava.lang.IllegalStateException\n\tat TRANSFORMER/fast@1/a.fast.B.c(B.java:1)\n" +
		"\tat TRANSFORMER/minecraft@1/net.minecraft.A.handler$zmp000$threads$tick(A.java:1)\n", Crash, "fast", "generation/loading) with IllegalStateException; the stack trace points to fast. Also in the trace: threads."},
	{errorLine + "[Shop] Something new went wrong\njava.lang.IllegalStateException: novel\n\tat Shop-2.jar/a.Shop.run(Shop.java:1) ~[Shop-2.jar:?]\n", Exception, "Shop-2.jar", "update Shop-2.jar"},
}

func TestKindsOfFailure(t *testing.T) {
	for _, c := range failures {
		t.Run(string(c.kind), func(t *testing.T) {
			terminal := strings.NewReplacer("] [Server thread/", " ", "] [Paper Watchdog Thread/", " ").Replace(c.log)
			for _, log := range []string{c.log, terminal} {
				expectOne(t, diagnose(t, stopped(), map[string]string{logs.Latest: log}, nil).Findings, c.kind, c.culprit, c.part)
			}
		})
	}
}

func TestChatAndNoiseAreNoFailures(t *testing.T) {
	log := started + errorLine + "Could not read a recipe\njava.io.EOFException\n\tat a.b.C.d(C.java:1)\n" + done + behind +
		warnLine + "Error loading class: net/minecraft/client/X (java.lang.ClassNotFoundException: net.minecraft.client.X)\n" +
		errorLine + "Attempted to load class net/minecraft/client/X for invalid dist DEDICATED_SERVER\n" +
		errorLine + "[Shop] Update check failed\njava.net.UnknownHostException: example.net\n\tat a.Shop.check(Shop.java:1)\n" +
		errorLine + "Error sending packet\nio.netty.handler.codec.EncoderException: Sending unknown packet 'clientbound/minecraft:disconnect'\n\tat yw.a(SourceFile:47)\n" +
		errorLine + "Exception handling console input\njava.io.IOException: Input/output error\n\tat jline.internal.Reader.read(R.java:1) ~[jline-2.12.1.jar:?]\n" +
		warnLine + "[Worlds] Cannot load worlds.yml\n" +
		infoLine + "About Shop\nDescription: Sells things\n"
	for _, c := range failures {
		for line := range strings.Lines(c.log) {
			for _, speaker := range []string{"<Ann> ", "[Not Secure] <Ann> ", "[Ann] ", "* Ann ", "Ann issued server command: /", "System chat: [Ann: "} {
				log += infoLine + speaker + line + infoLine + speaker + logs.ParseRaw(line).Message + "\n"
			}
			log += warnLine + "Ann was kicked for saying " + line
		}
	}
	if findings := diagnose(t, stopped(), map[string]string{logs.Latest: log}, nil).Findings; len(findings) > 0 {
		t.Errorf("got:\n%s", describeAll(findings))
	}
}

func FuzzScanner(f *testing.F) {
	for _, c := range failures {
		f.Add(c.log)
	}
	for _, c := range messages {
		f.Add(failed + c.line)
	}
	f.Fuzz(func(t *testing.T, log string) {
		s := newExaminer(nil, "").newScanner()
		for _, entry := range strings.SplitAfter(log, "\x00") {
			s.read(entry)
		}
		for _, finding := range s.finish() {
			if finding.Cause == "" || len(finding.Next) == 0 || strings.Contains(finding.String(), "\n") {
				t.Fatalf("got %+v", finding)
			}
		}
	})
}

func BenchmarkScan(b *testing.B) {
	entries := slices.Repeat([]string{infoLine + "<Ann> hello there\n"}, 20_000)
	for i := range 2000 { // Each differs, so none is remembered.
		entries = append(entries, fmt.Sprintf("%sAnn moved too quickly! %d.5397325767909535,0.003781702773110851,-6.876040532847682\n", warnLine, i))
	}
	for _, c := range failures {
		entries = append(entries, c.log)
	}
	b.SetBytes(int64(len(strings.Join(entries, ""))))
	for b.Loop() {
		s := newExaminer(nil, "").newScanner()
		for _, entry := range entries {
			s.read(entry)
		}
		s.finish()
	}
}
