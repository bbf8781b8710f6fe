package diagnose

const classMissing = `java\.lang\.(?:NoClassDefFoundError|ClassNotFoundException): L?`

// codeRules explain exceptions that any plugin or mod can meet.
func codeRules() []rule {
	return []rule{
		{kind: Incompatible, severity: Broken, detail: true, blame: nobody, next: steps{update("the server", "to an official build")},
			cause:   "The server's own loader of libraries is broken, so any plugin that needs one fails.",
			pattern: `java\.lang\.(?:AbstractMethodError|NoSuchMethodError|NoClassDefFoundError): .{0,80}org[./]eclipse[./]aether[./]`},
		{kind: BadSettings, severity: Broken, detail: true, blame: thrower, pattern: `No enum constant org\.bukkit\.(?P<name>[\w.$]+)`,
			cause: "{who|A plugin} asks for {name}, which this Minecraft version does not have. The name is in its settings, or it is made for another version.",
			next:  steps{byHand("search its settings for that name, and correct it"), when("if it is not there", update("{who|}", "to a build for this server"))}},
		{kind: BadSettings, severity: Broken, detail: true, pattern: `The provided token is invalid|[\w.]+\.InvalidTokenException`,
			cause: "Discord refused the bot token{ofWho}.", next: steps{byHand("the owner must put a valid bot token into the settings of {who|the plugin or mod}"), {Action: Restart}}},
		{kind: Incompatible, severity: Broken, detail: true, cause: "{who} needs Paper's own API, in a version that this server does not have.",
			next:    steps{byHand("run a current build of Paper"), or(update("{who|}", "to a build for this server"))},
			pattern: classMissing + `(?:io[./]papermc|com[./]destroystokyo|net[./]kyori[./]adventure)[./]`},
		{kind: WrongRelease, severity: Broken, detail: true, blame: thrower, next: updateOrDisable,
			cause:   "{who|A plugin or mod} uses a part of the server that this version does not have, so it is made for another Minecraft version.",
			pattern: classMissing + `(?:net[./](?:minecraft|minecraftforge|neoforged)|org[./](?:bukkit|spigotmc)|com[./]mojang)[./]|` + classMissing + `[a-z]{1,3}$`},
		{kind: Incompatible, severity: Broken, detail: true, blame: thrower, next: updateOrDisable,
			cause: "{who|A plugin or mod} calls code that is not there ({linkage}{ofLibrary}), so it is built for another version of {library|Minecraft or of a dependency}.",
			pattern: `java\.lang\.(?P<linkage>NoSuchMethodError|NoSuchFieldError|AbstractMethodError|IncompatibleClassChangeError|IllegalAccessError|InstantiationError|NoSuchMethodException|NoSuchFieldException)` +
				`(?:: (?:'\S+ |Class )?(?P<missing>[a-z]\w*(?:[./][\w$]+){2,}))?`},
		{kind: Incompatible, severity: Broken, detail: true, next: updateOrDisable, pattern: `java\.lang\.(?P<linkage>VerifyError|ClassFormatError)`,
			cause: "Java rejected a class ({linkage}): {who} is made for another version, or two mods have changed the same class."},
		{kind: Incompatible, severity: Broken, detail: true, next: updateOrDisable, pattern: `java\.lang\.LinkageError: loader (?:constraint violation|.*attempted duplicate class definition)`,
			cause: "{who} and another plugin or mod each bring their own copy of one library."},
		{kind: Incompatible, severity: Broken, detail: true, vague: true, aftermath: true, blame: inMessage, pattern: classMissing + `Could not initialize class (?P<missing>\S+)`,
			cause: "The class {missing}{ofLibrary} failed earlier, when it was first used, which is the real cause.",
			next:  steps{readLog("ExceptionInInitializerError", "for that error"), update("{library|the plugin or mod that the class belongs to}", "")}},
		{kind: MissingDependency, severity: Broken, detail: true, blame: thrower, pattern: classMissing + `(?P<missing>\w+(?:[./][\w$]+)+);?(?: \(wrong name.*)?$`,
			cause: "{who|A plugin or mod} needs the class {missing}{ofLibrary}, which nothing that is loaded supplies.",
			next:  steps{install("{library|the plugin or mod that the class belongs to}", ""), or(byHand("use a build of {who|the one that needs it} that suits the installed version"))}},
		{kind: Crash, severity: Broken, detail: true, vague: true, aftermath: true, blame: inMessage, pattern: `Registry Object not present: |Trying to access unbound value|Cannot get config value before config is loaded`,
			cause: "Content or a setting was used that was never loaded{blame}. That mostly follows an earlier error, which may be another mod's.", next: steps{readLog("", "and start with the first")}},
		{kind: Crash, severity: Broken, detail: true, vague: true, aftermath: true, blame: nobody, pattern: `Failed to initialize server$`,
			cause: "The server gave up because of an earlier error, most often a port that is in use.", next: steps{readLog("FAILED|ERROR", "for that error")}},
		{kind: Threading, severity: Broken, detail: true,
			pattern: `java\.util\.ConcurrentModificationException|java\.lang\.NullPointerException: .*"this\.wrapped" is null|Accessing (?:LegacyRandomSource|PalettedContainer) from multiple threads|` +
				`ThreadLocalRandom accessed from a different thread`,
			cause: threadingCause, next: threadingSteps},
		{kind: Recursion, severity: Broken, detail: true, pattern: `java\.lang\.StackOverflowError`, next: updateOrDisable,
			cause: "Code called itself without end (StackOverflowError){blame}."},
		{kind: Database, severity: Broken, detail: true, cause: "{who|A plugin} cannot reach or sign in to its database.",
			next: steps{byHand("check that the database runs, and the address and account in the settings of {who|the plugin}")},
			pattern: `[\w.$]+\.(?:CommunicationsException|CJCommunicationsException|SQLNonTransientConnectionException|SQLTransientConnectionException|HikariPool\$PoolInitializationException|` +
				`JedisConnectionException|MongoTimeoutException|MongoSocketOpenException)\b|Access denied for user |Unknown database '|Public Key Retrieval is not allowed|` +
				`No suitable driver|Connection to \S+ refused|FATAL: password authentication failed`},
		{kind: Database, severity: Broken, detail: true, cause: "The database file{ofWho} is damaged.", next: steps{restore("that file", ""), or(byHand("move it away, which loses what it holds"))},
			pattern: `\[SQLITE_(?:CORRUPT|NOTADB)\]|File corrupted while reading record|File is corrupted|database disk image is malformed`},
		{kind: Database, severity: Broken, detail: true, cause: "The database file{ofWho} is locked by another connection or process.",
			next: steps{byHand("end any other program that has it open"), {Action: Restart}}, pattern: `\[SQLITE_BUSY\]|database is locked|Database may be already in use|The file is locked`},
		{kind: Database, severity: Broken, detail: true, cause: "The tables in the database{ofWho} are not as it expects, as after a failed upgrade or on a database server that it does not support.",
			next:    steps{byHand("back the database up"), update("{who|the plugin}", "")},
			pattern: `[\w.]+\.(?:\w*SQLSyntaxErrorException|JdbcSQLSyntaxErrorException)\b|(?:\[SQLITE_ERROR\] .*)?no such (?:table|column): |ERROR: (?:relation|column) .* does not exist`},
	}
}

const threadingCause = "Something was changed while the server was using it, as happens when {who} touches the world from another thread."

var threadingSteps = steps{update("{who|the plugins and mods}", ""), when("if it happens again", disable("{who|those that work on other threads}"))}

// libraries maps the packages of much-used dependencies to their names, for when their jars are absent.
var libraries = map[string]string{
	"net.milkbowl.vault": "Vault", "com.comphenix.protocol": "ProtocolLib", "me.clip.placeholderapi": "PlaceholderAPI", "net.luckperms": "LuckPerms",
	"com.sk89q.worldedit": "WorldEdit", "com.sk89q.worldguard": "WorldGuard", "com.github.retrooper.packetevents": "packetevents",
	"net.citizensnpcs": "Citizens", "com.earth2me.essentials": "Essentials", "com.viaversion.viaversion": "ViaVersion",
	"net.fabricmc.fabric": "Fabric API", "dev.architectury": "Architectury API", "me.shedaniel.autoconfig": "Cloth Config", "me.shedaniel.clothconfig2": "Cloth Config",
	"software.bernie.geckolib": "GeckoLib", "software.bernie.geckolib3": "GeckoLib", "top.theillusivec4.curios": "Curios API", "com.simibubi.create": "Create",
}

// settingsRules read trouble with settings files.
func settingsRules() []rule {
	repair := steps{edit("{file}", "to correct it"), or(Step{Action: ResetFile, Target: "{file}"})}
	return []rule{
		{kind: BadSettings, severity: Broken, detail: true, cause: "{file|A settings file}{ofWho} has a syntax error{position}.", next: repair,
			pattern: `Failed loading config file (?P<file>\S+) of type \w+ for modid (?P<who>\S+)|` +
				`[\w.]+\.(?:InvalidConfigurationException|ScannerException|ParserException|ParsingException|ComposerException|DuplicateKeyException|ReaderException|ConfigException\$Parse|SyntaxError)\b`},
		{kind: BadSettings, severity: Broken, detail: true, cause: "{file|A settings or data file}{ofWho} is not valid JSON{position}.", next: repair,
			pattern: `[\w.]+\.(?:MalformedJsonException|JsonSyntaxException|JsonDecodingException)\b`},
		{kind: BadSettings, severity: Broken, detail: true, cause: "{file|A settings file}{ofWho} has a value of the wrong kind{setting}, or is in the wrong encoding.", next: repair,
			pattern: `org\.spongepowered\.configurate\.serialize\.\w+Exception|org\.yaml\.snakeyaml\.error\.YAMLException`},
		{kind: BadSettings, severity: Broken, pattern: `Cannot load (?P<what>\S*[/\\]\S+\.ya?ml)\b|Could not load (?P<what>\S+\.ya?ml), please correct`,
			cause: "{what} is not valid YAML{position}.", next: steps{edit("{what}", "to correct it")}},
		{kind: BadSettings, severity: Broken, blame: nobody, pattern: `Failed to load (?P<what>white-list|operators list|(?:user|ip) banlist):`,
			cause: "The server could not read its {what}, and treats it as empty.", next: steps{byHand("correct the JSON of that list: whitelist.json, ops.json, banned-players.json or banned-ips.json")}},
		{kind: Permissions, severity: Broken, blame: nobody, subject: "properties", vague: true, pattern: `Failed to store properties to file: `,
			cause: "The server could not write server.properties.", next: ownershipSteps},
		{kind: BadSettings, severity: Broken, blame: nobody, detail: true, pattern: `Malformed \\uxxxx encoding`,
			cause: `server.properties has a malformed \u escape, most often in motd.`, next: steps{edit("server.properties", `so that \u has four hex digits, and a plain backslash is written \\`)}},
		{kind: BadSettings, severity: Fatal, blame: nobody, pattern: `Code of Conduct folder does not exist: (?P<folder>.+)`,
			cause: "enable-code-of-conduct is on, but the Code of Conduct folder {folder} does not exist.",
			next:  steps{byHand("create {folder}/en_us.txt"), or(edit("server.properties", "to set enable-code-of-conduct=false"))}},
		{kind: BadSettings, severity: Broken, blame: nobody, detail: true, pattern: `TLS is enabled but keystore is not configured|Invalid management server secret|Failed to configure TLS for the server management`,
			cause: "The management server is on, but its TLS keystore or secret is not valid.",
			next:  steps{edit("server.properties", "to correct the management-server settings, or to set management-server-enabled=false")}},
		{kind: BadSettings, severity: Broken, blame: nobody, subject: "newer", pattern: `Loading a newer configuration than is supported`,
			cause: "Paper's configuration was written by a newer version of Paper.", next: steps{byHand("run that version again"), or(Step{Action: ResetFile, Target: "config/paper-global.yml"})}},
		{kind: BadSettings, severity: Broken, blame: nobody, detail: true, subject: "port", pattern: `java\.lang\.IllegalArgumentException: port out of range`,
			cause: "A port in the settings is not between 1 and 65535.", next: steps{edit("server.properties", "to correct server-port")}},
		{kind: EULA, severity: Fatal, blame: nobody, pattern: `You need to agree to the EULA in order to run the server`,
			cause: "The Minecraft EULA has not been accepted.", next: steps{byHand("the owner must read https://aka.ms/MinecraftEULA and, if they agree, set eula=true in eula.txt")}},
	}
}
