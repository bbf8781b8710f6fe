package diagnose

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// messages are lines that explain a failed start, in the wording of the programs that write them.
var messages = []struct {
	line string
	kind Kind
	part string
}{
	{"java.lang.UnsupportedClassVersionError: a/b/Main : Unsupported major.minor version 52.0", WrongJava, "needs Java 8"},
	{"java.lang.RuntimeException: Error invoking MC server bundler: java.lang.UnsupportedClassVersionError: net/minecraft/bundler/Main" + tooNew, WrongJava, "needs Java 25"},
	{"Fatal error trying to convert Shop v2.0:a/Shop.class", WrongJava, "classes of Shop"},
	{"java.lang.IllegalArgumentException: Unsupported class file major version 69", WrongJava, "Java 25 is too new"},
	{"java.lang.ClassCastException: class jdk.internal.loader.ClassLoaders$AppClassLoader cannot be cast to class java.net.URLClassLoader", WrongJava, "on Java 8"},
	{"java.lang.NoSuchMethodError: sun.security.util.ManifestEntryVerifier.<init>(Ljava/util/jar/Manifest;)V", WrongJava, "update Forge"},
	{`java.lang.reflect.InaccessibleObjectException: module java.base does not "opens java.lang" to unnamed module`, WrongJava, "too new"},
	{"java.lang.NoSuchMethodError: 'java.lang.Object java.util.List.getFirst()'", WrongJava, "too old"},
	{"java.lang.IllegalArgumentException: The requested compatibility level JAVA_21 could not be set.", WrongJava, "Java 21"},
	{"Error: Could not find or load main class @user_jvm_args.txt", WrongJava, "too old"},
	{"Minecraft 26.1 and newer requires running the server with Java 25 or above.", WrongJava, "Java 25"},
	{"Unsupported Java detected (25-ea). You are running an unsupported, non official, version.", WrongJava, "early-access"},
	{"java.lang.IllegalStateException: Open J9 is not supported", WrongJava, "HotSpot"},
	{"joptsimple.MultipleArgumentsForOptionException: Found multiple arguments for option port, but you asked for only one", Launch, "port twice"},
	{"java.lang.RuntimeException: Cannot find launch target", Launch, "installation is incomplete"},
	{"Mod gears depends on mod {java @ [>=16]}, which is missing!", WrongJava, "gears needs Java >=16"},
	{"Could not resolve valid mod collection (at: gears requires {fabricloader @ [>=0.11]})", WrongDependency, "Fabric Loader >=0.11"},
	{"Could not find required mod: gears requires {fabric @ [>=0.40]}", MissingDependency, "<install Fabric API>"},
	{"Found conflicting mods: gears conflicts with {cogs @ [*]}", Incompatible, "gears is incompatible with cogs"},
	{"Mod gears (Gears) requires [forge@[14.23.5,)]", WrongDependency, "<update forge [14.23.5,)>"},
	{"Extracted mod jars found, loading will NOT continue", BrokenJar, "unpacked"},
	{"java.lang.module.FindException: Unable to derive module descriptor for mods/1.jar", BrokenJar, "file name of 1.jar"},
	{"java.lang.ClassNotFoundException: org.spongepowered.asm.launch.MixinTweaker", MissingDependency, "install MixinBootstrap"},
	{"java.lang.RuntimeException: There were KubeJS startup script syntax errors!", BadSettings, "logs/kubejs/startup.log"},
	{"java.lang.IllegalArgumentException: Multiple entries with same key: gears:cog=1 and gears:cog=2", Incompatible, "the message names gears"},
	{"java.lang.RuntimeException: Invalid id 4096 - maximum id range exceeded.", Incompatible, "raises the limit"},
	{"java.lang.SecurityException: SHA-256 digest error for a/B.class", BrokenJar, "signed jar"},
	{"java.lang.RuntimeException: Tried to read NBT tag with too high complexity, depth > 512", DamagedWorld, "deeply nested"},
	{"Failed to load data for block entity pipes:pump for block a at position b", DamagedWorld, "names pipes"},
	{"Failed to open pack world/datapacks/shop.zip", DataPack, "shop.zip cannot be opened"},
	{"Too many chained neighbor updates. Skipping the rest. First skipped position: 1, 2, 3", Lag, "Blocks at 1, 2, 3"},
	{"Failed to store properties to file: server.properties", Permissions, "could not write server.properties"},
	{"You are using a headless JRE distribution.", Launch, "headless"},
	{"java.lang.UnsatisfiedLinkError: Can't load library: /usr/lib/jvm/lib/libawt_xawt.so", Launch, "headless"},
	{"Hash check failed for downloaded file mojang_1.21.4.jar", Download, "Paperclip"},
	{"java.io.IOException: Failed to validate downloaded server jar", Download, "Fabric's launcher"},
	{"These libraries failed to download. Try again.", Download, "installer"},
	{"Paperclip may not run in a directory containing '!'.", Launch, "rename the folder"},
	{"joptsimple.UnrecognizedOptionException: X is not a recognized option", Launch, "before -jar"},
	{"Unrecognized VM option 'UseConcMarkSweepGC'", Launch, "does not know the option UseConcMarkSweepGC"},
	{"Invalid maximum heap size: -Xmx4GB", Launch, "the size in -Xmx4GB"},
	{"Initial heap size set to a larger value than the maximum heap size", Launch, "refused its options"},
	{"Shop requires version [0.15.7, ∞) of fabricloader, which is missing!", WrongDependency, "loader is too old"},
	{"Couldn't load tag shop:load as it is missing following references: shop:start (from file/shop.zip)", DataPack, "shop.zip refers to shop:start"},
	{"Failed to load function shop:start", DataPack, "The function shop:start"},
	{"java.io.FileNotFoundException: Jar does not contain plugin.yml", BrokenJar, "is not a plugin"},
	{"org.bukkit.plugin.InvalidPluginException: Cannot find main class `a.Shop'", BrokenJar, "main class that it names, a.Shop"},
	{"java.lang.RuntimeException: Failed to download library 'a:b:1'", Download, "could not download"},
	{"[Shop] Plugin Shop v2 has failed to register events for class a.Till because com/sk89q/worldguard/A does not exist.", Incompatible, "another version of WorldGuard"},
	{"java.sql.SQLException: database is locked", Database, "is locked"},
	{"java.sql.SQLSyntaxErrorException: Unknown column 'a' in 'field list'", Database, "not as it expects"},
	{"?7java.lang.RuntimeException: Attempted to load class net/minecraft/client/A for invalid dist DEDICATED_SERVER", ClientOnly, "only a client"},
	{"java.lang.Exception: Failed to load configuration file: bukkit.yml\nCaused by: org.bukkit.configuration.InvalidConfigurationException: a", BadSettings, "bukkit.yml has"},
	{"org.spongepowered.configurate.serialize.SerializationException: [entities, spawning] of type A", BadSettings, "at the keys entities, spawning"},
	{"java.lang.NullPointerException\n\tat org.example.shop.Shop.setupEconomy(Shop.java:1)", MissingDependency, "through Vault"},
	{"java.lang.NullPointerException: Cannot invoke \"org.bukkit.plugin.RegisteredServiceProvider.getProvider()\"\n\tat org.example.shop.A.b(A.java:1)", MissingDependency, "through Vault"},
	{"java.lang.UnsupportedOperationException\n\tat org.bukkit.craftbukkit.scheduler.CraftScheduler.handle(CraftScheduler.java:1)", Incompatible, "Folia"},
	{"java.lang.UnsupportedOperationException\n\tat org.example.shop.A.b(A.java:1)", Crash, "org.example.shop"},
	{"java.lang.ArrayIndexOutOfBoundsException: Index 3 out of bounds for length 3\n\tat org.example.shop.A.onEnable(A.java:1)", WrongRelease, "1.20.5"},
	{"java.lang.IllegalArgumentException\n\tat io.papermc.paperclip.Agent.addToClassPath(Agent.java:1)", Launch, "unusual characters"},
	{"java.lang.AbstractMethodError: Receiver class org.eclipse.aether.internal.A does not define a method", Incompatible, "server's own loader"},
	{"java.lang.IllegalArgumentException: No enum constant org.bukkit.Sound.CLICK", BadSettings, "asks for Sound.CLICK"},
	{"javax.security.auth.login.LoginException: The provided token is invalid!", BadSettings, "Discord refused"},
	{"[maps] Failed to start WebServer on address 0.0.0.0:8123 : Address already in use", Port, "maps could not open its port"},
	{"java.lang.ClassNotFoundException: gears.proxy.ClientProxy", ClientOnly, "only a client"},
	{"java.lang.ClassNotFoundException: org.example.shop.lib.A\n\tat org.example.shop.Shop.b(Shop.java:1)", BrokenJar, "its own class"},
	{"java.lang.ClassNotFoundException: org.example.bank.A\n\tat org.example.shop.Shop.b(Shop.java:1)", MissingDependency, "nothing that is loaded"},
	{"java.lang.ArrayIndexOutOfBoundsException: Index -1\n\tat it.unimi.dsi.fastutil.longs.LongOpenHashSet.rehash(A.java:1)", Threading, "another thread"},
	{"net.minecraftforge.fml.ModLoadingException: Gears has class loading errors", LoadFailed, "The mod Gears"},
	{"./start.sh: line 3: java: command not found", Launch, "install Java"},
	{"java.lang.IllegalStateException: Hash check of input file failed for cache/mojang.jar", Launch, "cache folder"},
	{"java.lang.RuntimeException: Error reading /srv/.fabric/server/1.21.4-server.jar", Launch, ".fabric folder"},

	{"java.lang.IllegalStateException: Circular plugin loading from plugins Shop, Bank", Incompatible, "circle"},
	{"Ambiguous plugin name 'Shop' for files 'plugins/a.jar' and 'plugins/b.jar' in 'plugins'", Duplicate, "a.jar and b.jar"},
	{"java.lang.IllegalArgumentException: Plugin already initialized!", Duplicate, "started twice"},
	{"org.bukkit.plugin.InvalidPluginException: Plugin API version 1.13 is lower than the minimum allowed version.", WrongAPI, "minimum-api"},
	{"java.lang.RuntimeException: Could not load plugin 'Shop v2' as it is not marked as supporting Folia!", Incompatible, "Shop does not support Folia"},
	{"java.lang.IllegalArgumentException: plugins/paper.jar appears to be a server jar!", BrokenJar, "paper.jar is a server"},
	{"java.lang.RuntimeException: File 'plugins/shop.jar' failed to load!", BrokenJar, "shop.jar is damaged"},
	{"java.lang.IllegalStateException: The plugin classloader for Shop has thrown a zip file error.", Incompatible, "Shop still runs"},
	{"org.bukkit.command.CommandException: Cannot execute command 'buy' in plugin Shop v2 - plugin is disabled.", EnableFailed, "An earlier error disabled it"},
	{"java.lang.RuntimeException: Error resolving libraries", Download, "libraries"},
	{"java.lang.IllegalStateException: Asynchronous entity add!", Threading, "another thread"},
	{"java.lang.IllegalStateException: Unsupported server version: v1_21_R9", WrongRelease, "does not support"},
	{"THE SERVER IS GOING TO SHUT DOWN AS DEFINED IN THE CONFIGURATION!", EnableFailed, "stop the server"},
	{"Your configuration must be fixed before PEX will enable", BadSettings, "PermissionsEx"},

	{"Mod 'Gears' (gears) 1 requires any version of cogs, which is disabled for this environment (client/server only)!", ClientOnly, "only on clients"},
	{"Mod 'Gears' (gears) 1 conflicts with any version of mod 'Cogs' (cogs), which is present with the following version: 2!", Incompatible, "both were loaded"},
	{"Could not find required mod: gears requires {minecraft @ [1.16.x]}", WrongRelease, "1.16.x"},
	{"Could not find required mod: gears requires {cogs @ [*]}", MissingDependency, "<install cogs>"},
	{"Duplicate mod: gears", Duplicate, "gears"},
	{"java.lang.RuntimeException: Non-unique Mixin config name a.json used by the mods gears and cogs", Incompatible, "gears and cogs"},
	{"java.lang.RuntimeException: Error analyzing [/srv/mods/gears.jar]: java.util.zip.ZipException", BrokenJar, "gears.jar"},
	{"java.lang.Exception: Could not find adapter 'kotlin' (mod gears!)", MissingDependency, "gears is written in Kotlin"},
	{"java.lang.NoClassDefFoundError: net/minecraft/class_310", ClientOnly, "only a client"},
	{"Mod ID: 'forge', Requested by: 'gears', Expected range: '[47,)', Actual version: '[MISSING]'", BrokenJar, "loader forge"},
	{"Mod ID: 'minecraft', Requested by: 'gears', Expected range: '[1.20.1]', Actual version: '1.21.1'", WrongRelease, "1.21.1"},
	{"Mod File gears.jar needs language provider kotlinforforge:4 or above to load", WrongDependency, "kotlinforforge"},
	{"Some mods have requested conflicting versions of: org.example:lib. Requested by: gears, cogs.", Incompatible, "gears, cogs"},
	{"java.lang.module.ResolutionException: Module a reads more than one module named kotlin.stdlib", Duplicate, "kotlin.stdlib"},
	{"The Mod File /srv/mods/gears.jar has mods that were not found", BrokenJar, "gears.jar"},
	{"Mod gears (Gears) requires [cogs@[1.7,), shafts]", MissingDependency, "<install cogs [1.7,)> <install shafts>"},
	{"Missing data pack mod:gears", MissingContent, "gears"},
	{"Run the command /fml confirm or or /fml cancel to proceed.", MissingContent, "<run command fml confirm"},
	{"Mixin application of a.json:B from Gears (gears) has failed", Mixin, "of gears"},
	{"Mixin apply failed gears-common.mixins.json:LevelMixin -> net.minecraft.A: x", Mixin, "of gears could"},
	{"org.spongepowered.asm.launch.MixinInitialisationError: Error initialising mixin config mixins.gears.json", Mixin, "of gears could"},

	{"This world was created by an incompatible version.", NewerWorld, "downgraded"},
	{"java.lang.IllegalStateException: Overworld settings missing", MissingContent, "generator settings"},
	{"Unable to read or access the world gen settings file! Falling back to the default settings", DamagedWorld, "random seed"},
	{"Failed to load world data. World files may be corrupted. Shutting down.", DamagedWorld, "level.dat"},
	{"Exception reading ./world/level.dat", DamagedWorld, "level.dat_old"},
	{"Chunk [1, -2] is allocated, but stream is missing", DamagedWorld, "A chunk [1, -2] cannot"},
	{"Failed to load player data for Ann", DamagedWorld, "player Ann"},
	{"The world 'creative' could NOT be loaded because it contains errors and is probably corrupt!", DamagedWorld, "creative"},
	{"java.util.zip.ZipException: Not in GZIP format", DamagedWorld, "cut short or corrupt"},
	{"World copy is a duplicate of another world and has been prevented from loading.", Duplicate, "uid.dat"},
	{"**** DETECTED OLD PLAYER DIRECTORY IN THE WORLD SAVE", DamagedWorld, "players"},
	{"Failed to validate './world'. Found forbidden symlinks: a->b", BadSettings, "allowed_symlinks.txt"},
	{"java.lang.IllegalStateException: Feature order cycle found\n\tat bystander.jar//a.b.C.d(C.java:1)", WorldGeneration, "cannot be generated. "},
	{"java.lang.IllegalStateException: Failed to parse hills:worldgen/biome/a.json from pack file/hills.zip", DataPack, "hills.zip"},
	{"java.lang.IllegalStateException: Unbound values in registry ResourceKey[minecraft:root / minecraft:worldgen/biome]: [hills:peak]", DataPack, "names hills"},
	{"java.lang.IllegalStateException: Failed to load registries due to above errors", DataPack, "cannot read"},
	{"java.lang.IllegalStateException: Missing key in ResourceKey[minecraft:root / minecraft:worldgen/biome]: ResourceKey[minecraft:worldgen/biome / hills:peak]", MissingContent, "names hills"},
	{"java.lang.IllegalStateException: Registry is already frozen", Incompatible, "closed its registries"},

	{"org.spongepowered.configurate.serialize.SerializationException: [speed] of type int", BadSettings, "wrong kind"},
	{"Failed loading config file gears.toml of type COMMON for modid gears", BadSettings, "<reset file gears.toml>"},
	{"Failed to load white-list: ", BadSettings, "whitelist.json"},
	{`java.lang.IllegalArgumentException: Malformed \uxxxx encoding.`, BadSettings, "motd"},
	{"java.lang.IllegalArgumentException: Code of Conduct folder does not exist: codeofconduct", BadSettings, "en_us.txt"},
	{"java.lang.IllegalStateException: Invalid management server secret, must be 40 alphanumeric characters", BadSettings, "management"},
	{"Loading a newer configuration than is supported (31 > 29)!", BadSettings, "newer version of Paper"},
	{"java.lang.IllegalArgumentException: port out of range:255650", BadSettings, "server-port"},

	{"java.lang.NoClassDefFoundError: io/papermc/paper/event/A", Incompatible, "Paper's own API"},
	{"java.lang.NoSuchMethodError: 'void com.sk89q.worldedit.WorldEdit.a()'", Incompatible, "version of WorldEdit"},
	{"java.lang.VerifyError: Bad type on operand stack", Incompatible, "VerifyError"},
	{"java.lang.LinkageError: loader constraint violation: when resolving method", Incompatible, "own copy"},
	{"java.lang.NoClassDefFoundError: Could not initialize class com.comphenix.protocol.A", Incompatible, "<update ProtocolLib>"},
	{"java.lang.NullPointerException: Registry Object not present: gears:shaft", Crash, "earlier error"},
	{"java.util.ConcurrentModificationException", Threading, "another thread"},
	{"java.lang.StackOverflowError", Recursion, "without end"},
	{"java.sql.SQLException: Access denied for user 'mc'@'localhost'", Database, "sign in"},
	{"org.sqlite.SQLiteException: [SQLITE_CORRUPT] The database disk image is malformed", Database, "damaged"},
	{"org.sqlite.SQLiteException: [SQLITE_BUSY] The database file is locked", Database, "locked"},

	{"java.lang.OutOfMemoryError: Metaspace", OutOfMemory, "MaxMetaspaceSize"},
	{"java.lang.OutOfMemoryError: unable to create native thread", OutOfMemory, "limit on processes"},
	{"java.lang.OutOfMemoryError: Cannot reserve 4194304 bytes of direct buffer memory", OutOfMemory, "MaxDirectMemorySize"},
	{`JVMDUMP039I Processing dump event "systhrow", detail "java/lang/OutOfMemoryError"` + "\nJVMDUMP032I JVM requested System dump using 'core'", OutOfMemory, "-Xmx"},
	{"./start.sh: line 2:  1234 Killed                  java -jar server.jar", OutOfMemory, "killed from outside"},
	{"java.lang.UnsatisfiedLinkError: /tmp/a.so: failed to map segment from shared object", Host, "noexec"},
	{"The exception was: java.net.SocketException: Permission denied", Port, "below 1024"},
	{"Unable to initialise RCON on 0.0.0.0:25575", Port, "rcon.port"},
	{"Can't bind to /0.0.0.0:25565\njava.net.BindException: Address already in use", Port, "The proxy runs"},
	{"Failed to download mojang_1.21.4.jar\njava.io.IOException: Unable to tunnel through proxy. Proxy returns \"HTTP/1.1 407 Proxy Authentication Required\"", Download, "wants a password"},
	{"java.net.BindException: Address already in use", Port, "free port"},
	{"java.io.IOException: Too many open files", Host, "LimitNOFILE"},
	{"java.io.IOException: User limit of inotify instances reached", Host, "sysctl"},
	{"java.nio.file.FileSystemException: ./world: Read-only file system", Host, "read-only"},
	{"java.nio.file.AccessDeniedException: ./world/session.lock", Permissions, "session.lock"},
	{"Couldn't verify username because servers are unavailable", Authentication, "online-mode"},
}

func TestMessages(t *testing.T) {
	for _, c := range messages {
		s := newExaminer(nil, "").newScanner()
		s.read(failed + c.line + "\n")
		found := s.finish()
		if text := describeAll(found); len(found) != 1 || found[0].Kind != c.kind || !strings.Contains(text, c.part) || strings.Contains(text, "{") {
			t.Errorf("%s\nwant one %q with %q, got:\n%s", c.line, c.kind, c.part, text)
		}
	}
}

func TestEveryCauseHasAnExample(t *testing.T) {
	var examples []string
	for _, c := range messages {
		examples = append(examples, c.line)
	}
	for _, c := range failures {
		examples = append(examples, c.log)
	}
	files, err := filepath.Glob("testdata/*.log")
	testkit.Check(t, err)
	for _, file := range files {
		examples = append(examples, testkit.ReadFile(t, file))
	}
	unused := slices.Clone(allRules().causes)
	for _, example := range examples {
		for _, line := range newExcerpt(example, unlogged, nil).lines {
			if m, ok := firstMatch(allRules().causes, line, false); ok {
				unused = slices.DeleteFunc(unused, func(r rule) bool { return r.pattern == m.pattern })
			}
		}
	}
	for _, r := range unused {
		t.Errorf("no example reaches %s", r.pattern)
	}
}

func TestWhoIsBlamed(t *testing.T) {
	const task = warnLine + "[Shop] Task #3 for Shop v2.0 generated an exception\n"
	const throughShop = "\tat Bank-1.jar//org.example.bank.Api.pay(Api.java:1)\n\tat Shop-2.jar//org.example.shop.Till.run(Till.java:1)\n"
	for _, c := range []struct {
		log, culprit string
		suspected    bool
		part         string
	}{
		{task + "java.lang.NoClassDefFoundError: org/example/lib/A\n" + throughShop, "Bank-1.jar", true, "surfaced in Shop, which may not be at fault"},
		{task + "java.lang.NullPointerException\n" + throughShop, "Shop", false, "arose in Bank-1.jar"},
		{task + "org.bukkit.plugin.IllegalPluginAccessException: Plugin attempted to register task while disabled\n" + throughShop, "Bank-1.jar", true, "is disabled"},
		{enabling + "java.lang.NoClassDefFoundError: com/sk89q/worldguard/A\n", "Shop", false, "<install WorldGuard>"},
		{errorLine + "Could not load 'plugins/worldguard-bukkit-7.jar' in folder 'plugins'\njava.lang.NoClassDefFoundError: com/sk89q/worldguard/A\n", "worldguard-bukkit-7.jar", false, "its own class"},
		{errorLine + "Failed to create mod instance. ModID: gears, class a.Gears\njava.lang.RuntimeException: Attempted to load class net/minecraft/client/A for invalid dist DEDICATED_SERVER\n" +
			"\tat org.spongepowered.asm.mixin.transformer.ClassInfo.forName(ClassInfo.java:1)\n", "", false, "surfaced in gears"},
		{crashed + "java.lang.NullPointerException\n\tat net.minecraft.A.b(A.java:1)\n\tat me.jellysquid.mods.lithium.C.d(C.java:1)\n", "", false, "only passed through"},
		{warnLine + "org.bukkit.configuration.InvalidConfigurationException: while parsing\n" + warnLine + " in 'string', line 5, column 7:\n" + warnLine + "\tat org.example.shop.Config.load(Config.java:1)\n",
			"org.example.shop", true, "line 5, column 7"},
		{errorLine + "[com.zaxxer.hikari.pool.HikariPool] Exception during pool initialization.\njava.sql.SQLException: Access denied for user 'a'\n", "", false, "A plugin cannot"},
		{errorLine + "Couldn't place player in world\njava.lang.NullPointerException\n" + throughShop + infoLine + "Ann lost connection: Invalid player data\n", "Bank-1.jar", true, "could not join"},
		{infoLine + "Ann lost connection: Invalid player data\n", "", false, ".dat_old"},
		{errorLine + "Failed to save chunk [1, 2]\nnet.minecraft.ReportedException: Feature placement\n", "", false, "generating new land"},
		{infoLine + "Ann lost connection: Internal Exception: io.netty.handler.codec.EncoderException: a\n", "", false, "encode a packet"},
		{errorLine + "[ForgeModLoader] Fatal errors were detected during the transition\n", "", false, "failed to start"},
		{errorLine + "Failed to save the world: write world/level.dat: no space left on device\n", "", false, "failed to save the world"},
		{infoLine + "Ann (/192.0.2.1:5) lost connection: This server requires you to connect with Velocity.\n", "", false, "forwarding"},
	} {
		found := diagnose(t, stopped(), map[string]string{logs.Latest: c.log}, nil).Findings
		if len(found) != 1 || found[0].Culprit != c.culprit || found[0].Suspected != c.suspected || !strings.Contains(describeAll(found), c.part) {
			t.Errorf("%swant %q (suspected: %v) with %q, got:\n%s", c.log, c.culprit, c.suspected, c.part, describeAll(found))
		}
	}
}
