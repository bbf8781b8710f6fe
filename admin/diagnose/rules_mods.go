package diagnose

// pluginRules explain why Bukkit or Paper refused a plugin.
func pluginRules() []rule {
	const quoted = "['`]"
	return []rule{
		{kind: MissingDependency, severity: Broken, cause: "{who} was not loaded: it needs {what} (not installed).", next: install,
			pattern: `Unknown/missing dependency plugins: \[(?P<what>[^\]]+)\](?:.* to run '(?P<who>[^']+)')?|Unknown dependency (?P<what>\S+)\. Please|` +
				`org\.bukkit\.plugin\.UnknownDependencyException: (?P<what>[\w.-]+)$`},
		{kind: Incompatible, severity: Broken, cause: "Plugins or mods depend on each other in a circle, so they cannot be loaded in order.",
			next:    "Update those that the log lists, or set one of them aside with plugin_toggle.",
			pattern: `Circular plugin loading detected|Could not load .*circular dependency detected|Detected a mod dependency cycle`},
		{kind: Duplicate, severity: Broken, cause: "{who} is installed twice, as {a} and {b}.", next: keepOne,
			pattern: `Ambiguous plugin name ` + quoted + `(?P<who>[^']+)' for files ` + quoted + `(?:[^']*[/\\])?(?P<a>[^']+)' and ` + quoted + `(?:[^']*[/\\])?(?P<b>[^']+)'`},
		{kind: WrongAPI, severity: Broken, pattern: `Unsupported API version (?P<api>\S+)`, detail: true,
			cause: "{who|A plugin} is built for API version {api}, which is newer than this server.",
			next:  "Use an older build of {who|it} that suits this server, or update the server to {api}."},
		{kind: WrongAPI, severity: Broken, pattern: `Plugin API version (?P<api>\S+) is lower than the minimum`,
			cause: "{who|A plugin} is built for API version {api}, below the minimum that this server allows.",
			next:  "Update {who|it}, or lower settings.minimum-api in bukkit.yml."},
		{kind: Incompatible, severity: Broken, pattern: `(?:Plugin (?P<who>\S+) v.*|Could not load plugin '(?P<who>\S+) v.*' as it) is not marked as supporting (?:regionised|Folia)`,
			cause: "{who} does not support Folia.", next: "Use a build of {who} that is made for Folia, or set it aside with plugin_toggle."},
		{kind: BrokenJar, severity: Broken, detail: true, cause: "{who|A jar} is damaged or is not a plugin for this server.",
			next: "Download it again, making sure that it is the build for this kind of server, or set it aside with plugin_toggle.",
			pattern: `org\.bukkit\.plugin\.InvalidDescriptionException|java\.util\.zip\.ZipException: (?:zip |error in opening)|Cannot find main class|Jar does not contain plugin\.yml|` +
				`(?:Directory '[^']*[/\\](?P<who>[^'/\\]+\.jar)' failed to load|.{0,200}does not contain a paper-plugin\.yml or plugin\.yml)`},
		{kind: EnableFailed, severity: Fatal, pattern: `THE SERVER IS GOING TO SHUT DOWN AS DEFINED IN THE CONFIGURATION`,
			cause: "{who|A plugin} could not start, and is set to stop the server then.", next: "Mend the error that it logged before this, often in its database settings."},
		{kind: BadSettings, severity: Broken, pattern: `Your configuration must be fixed before PEX`,
			cause: "PermissionsEx is not running, because its configuration is invalid.", next: "Mend the YAML in plugins/PermissionsEx."},
	}
}

// fabricRules read the reports of Fabric's and Quilt's dependency solvers.
func fabricRules() []rule {
	const (
		mod   = `(?:Mod )?(?:'(?P<who>.+?)' \(\S+\)(?: \S+)?|(?P<who>[^:']{1,60}?)) (?:transitively )?`
		other = `(?:mod )?(?:'(?P<what>.+?)' \(\S+\)|(?P<what>[^,]+))`
		needs = mod + `requires (?P<range>.+?) of `
		wrong = `, but only (?:the wrong version is|the wrong versions are|a different version is|wrong versions are) present:? ?(?P<have>[^!]*)`
	)
	return []rule{
		{kind: WrongJava, severity: Fatal, listed: true, pattern: needs + `(?:mod )?(?:'.+' \((?P<what>java)\)|(?P<what>java))` + wrong,
			cause: "{who} needs Java, {range}, but the server runs on Java {have}.", next: "Run the server on that Java."},
		{kind: WrongRelease, severity: Fatal, listed: true, pattern: needs + `(?:mod )?(?:'(?P<what>Minecraft)' \(minecraft\)|(?P<what>[mM]inecraft))` + wrong,
			cause: "{who} needs {range} of Minecraft, but this server is {have}.", next: "Use the build of {who} for Minecraft {have}, or set it aside with plugin_toggle."},
		{kind: WrongDependency, severity: Fatal, listed: true, pattern: needs + other + wrong,
			cause: "{who} needs {range} of {what}, but {have|another} is installed.", next: "Install {range} of {what}, or a build of {who} that suits the one installed."},
		{kind: MissingDependency, severity: Fatal, listed: true, pattern: needs + `(?:mod )?(?P<what>fabric), which is missing`,
			cause: "{who} needs {range} of fabric, which is missing. That is the mod Fabric API, not the loader.", next: "Install Fabric API, or set {who} aside with plugin_toggle, and restart."},
		{kind: MissingDependency, severity: Fatal, listed: true, pattern: needs + other + `, which is missing`,
			cause: "{who} needs {range} of {what}, which is missing.", next: install},
		{kind: WrongDependency, severity: Fatal, listed: true, subject: "constraints",
			pattern: needs + `(?:mod )?'(?P<needed>.+?)' \(\S+\), which can't be loaded due to other constraints`,
			cause:   "{who} needs {range} of {needed}, which the other mods or the loader rule out.", next: "Update the loader and {needed}, or set {who} aside with plugin_toggle."},
		{kind: WrongRelease, severity: Fatal, pattern: `Failed to read (?:accessWidener|classTweaker) file from mod (?P<who>[\w-]+)`,
			cause: "The loader cannot read how {who} hooks into the game: it is made for another Minecraft version or a newer loader.", next: updateOrDisable},
		{kind: ClientOnly, severity: Fatal, listed: true, pattern: needs + other + `, which is disabled for this environment`,
			cause: "{who} needs {what}, which runs only on clients.", next: disable},
		{kind: Incompatible, severity: Fatal, listed: true, pattern: mod + `(?:is incompatible with|breaks with) (?P<range>.+?) of ` + other + `, (?:but|yet) `,
			cause: "{who} is incompatible with {range} of {what}.", next: "Update {who} and {what}, or set one of them aside with plugin_toggle."},
		{kind: Incompatible, listed: true, pattern: mod + `conflicts with (?P<range>.+?) of ` + other + `, which is present`,
			cause: "{who} says that it conflicts with {range} of {what}; both were loaded.", next: "If either misbehaves, update them or set one aside with plugin_toggle."},
		{kind: WrongRelease, severity: Fatal, pattern: `Could not find required mod: (?P<who>\S+) requires \{(?P<what>minecraft) @ \[(?P<range>.*)\]\}`,
			cause: "{who} needs Minecraft {range}.", next: updateOrDisable},
		{kind: MissingDependency, severity: Fatal, pattern: `Could not find required mod: (?P<who>\S+) requires \{(?P<what>\S+) @ \[(?P<range>.*)\]\}`,
			cause: "{who} needs {what} ({range}), which is missing.", next: install},
		{kind: Duplicate, severity: Fatal, cause: "{who} is installed more than once{files}.", next: keepOne,
			pattern: `Duplicate versions for mod ID '(?P<who>[^']+)'(?P<files>: .*)?|Duplicate mod: (?P<who>.+)|duplicate mod (?P<who>\S+)$`},
		{kind: BrokenJar, severity: Fatal, pattern: `Error analyzing \[(?:[^\]]*[/\\])?(?P<who>[^\]/\\]+)\]|Broken zip file: (?P<who>.+)`,
			cause: "{who} is damaged, or its description is invalid.", next: "Download it again, or set it aside with plugin_toggle."},
		{kind: ClientOnly, severity: Broken, detail: true, cause: "{who|A mod} uses code that only a client has.", next: disable,
			pattern: `Cannot load class \S+ in environment type SERVER|Attempted to load class \S+ (?:for invalid dist DEDICATED_SERVER|which is not present on the dedicated server)|` +
				`Attempting to load a clientside only mod|java\.lang\.(?:NoClassDefFoundError|ClassNotFoundException): (?:net[./]minecraft[./]client|com[./]mojang[./]blaze3d|org[./]lwjgl)`},
	}
}

// forgeRules read Forge and NeoForge, from their sorter's table and from their translated messages.
func forgeRules() []rule {
	const (
		asked   = `', Requested by: '(?P<who>[^']+)', Expected range: '(?P<range>[^']*)', Actual version: '`
		needs   = `Mod (?P<who>\S+) (?:requires|only supports) `
		current = ` (?P<range>.*?),? Currently, \S+ is `
	)
	return []rule{
		{kind: MissingDependency, severity: Fatal, cause: "{who|A mod} needs {what} {range}, which is not installed.", next: install,
			pattern: `Mod ID: '(?P<what>[^']+)` + asked + `\[MISSING\]'|` + needs + `(?P<what>\S+)` + current + `not installed|` +
				`Mod \S+ \((?P<who>.+)\) requires \[(?P<what>.+)\]$|The mod \S+ \((?P<who>.+)\) requires mods \[(?P<what>[^\]]+)\]|Missing mandatory dependencies: (?P<what>.+)`},
		{kind: WrongRelease, severity: Fatal, cause: "{who} is made for Minecraft {range|of another version}, but this server is {have}.",
			next: "Use the build of {who} for this server's Minecraft version, or set it aside with plugin_toggle.",
			pattern: `Mod ID: '(?P<what>minecraft)` + asked + `(?P<have>[^']*)'|` + needs + `(?P<what>minecraft)` + current + `(?P<have>[^\s,]+)|` +
				`The mod (?P<who>\S+) does not wish to run in Minecraft version (?:Minecraft )?(?P<have>[\d.]*\d)`},
		{kind: WrongDependency, severity: Fatal, cause: "{who} needs {what} {range}, but {have} is installed.",
			next:    "Install {what} {range}, or a build of {who} that suits the one installed.",
			pattern: `Mod ID: '(?P<what>[^']+)` + asked + `(?P<have>[^']*)'|` + needs + `(?P<what>\S+)` + current + `(?P<have>[^\s,]+)`},
		{kind: WrongDependency, severity: Fatal, pattern: `Mod File (?:\S*[/\\])?(?P<who>.+?) needs language provider (?P<what>\w+):?(?P<range>.*?) to load`,
			cause: "{who} needs the language provider {what} {range}, which this loader does not have.",
			next:  "Use the build of {who} for this loader and Minecraft version (javafml is the loader itself), or install the provider."},
		{kind: Incompatible, severity: Fatal, pattern: `Mod '?(?P<who>[\w-]+)'? is incompatible with '?(?P<what>[\w-]+)`,
			cause: "{who} is incompatible with the installed {what}.", next: "Update {who} and {what}, or set one of them aside with plugin_toggle."},
		{kind: Duplicate, severity: Fatal, cause: "{who} is installed more than once: {files}.", next: keepOne,
			pattern: `Mod ID: '(?P<who>[^']+)' from mod files: (?P<files>.+)|(?:Mod|Library) (?P<who>\S+) is present in multiple files: (?P<files>.+)|` +
				`Found a duplicate mod (?P<who>.+) at \[(?P<files>.+)\]`},
		{kind: Incompatible, severity: Fatal, cause: "{who} and {what} both contain the package {package}.", next: "Set one of the two aside with plugin_toggle, and restart.",
			pattern: `Modules (?P<who>\S+) and (?P<what>\S+) export package (?P<package>\S+)|Module (?P<who>\S+) contains package (?P<package>\S+), module (?P<what>\S+) exports`},
		{kind: BrokenJar, severity: Broken, cause: "{who} is {problem}.", next: "Download the build for this loader and Minecraft version, or set it aside with plugin_toggle.",
			pattern: `(?:Skipping jar\. )?File (?:.*[/\\])?(?P<who>.+?\.jar) is (?P<problem>not a valid mod file|not a jar file|an incompatible version of \w+|.*and cannot be loaded)`},
		{kind: Mixin, severity: Fatal, pattern: `Mixin application of \S+ from .* \((?P<who>[\w-]+)\) has failed`, cause: mixinCause, next: mixinNext},
		{kind: MissingContent, severity: Broken, subject: "mods", pattern: `Missing data pack mod:(?P<who>[\w-]+)|This world was saved with mod (?P<who>\w+) which appears to be missing`,
			cause: "The world was saved with the mod {who}, which is gone.", next: "If that was not meant, stop the server and put the mod back, or restore a backup: its blocks and items are lost as chunks load."},
		{kind: MissingContent, severity: Broken, blameless: true, pattern: `Run the command /fml confirm`,
			cause: "Forge found blocks or items in the world that no mod supplies, and is waiting for an answer.", next: "Put the missing mods back; or make a backup and run \"fml confirm\" to drop them."},
	}
}

const (
	mixinCause = "A mixin of {who|a mod} could not be applied: it is made for another Minecraft version, or clashes with another mod."
	mixinNext  = "Update {who|the mod} to the build for this exact Minecraft version, or set it aside with plugin_toggle."
)

// codeRules explain exceptions that any plugin or mod can meet.
func codeRules() []rule {
	const mixinFailure = `(?:Mixin (?:apply|prepare) failed |Mixin \[|Critical injection failure: |org\.spongepowered\.asm\.mixin\.[\w.]+: )`
	return []rule{
		{kind: Mixin, severity: Broken, cause: mixinCause, next: mixinNext, pattern: `Mixin (?:apply|prepare) for mod (?P<who>[\w-]+) failed`},
		{kind: Mixin, severity: Broken, cause: mixinCause, next: mixinNext, detail: true, pattern: mixinFailure + `.*? from mod (?P<who>[\w-]+)`},
		{kind: Mixin, severity: Broken, cause: mixinCause, next: mixinNext, detail: true, pattern: mixinFailure + `.*?(?P<who>[\w.-]*mixin[\w.-]*\.json)[:\]]`},
		{kind: WrongJava, severity: Broken, detail: true, pattern: `java\.lang\.UnsupportedClassVersionError: (?P<class>\S+)`,
			cause: "{who|The server} needs Java {java|of a newer release}, and the server runs on an older one.",
			next:  "Run the server on Java {java|of that release} or newer{orOlderBuild}."},
		{kind: WrongJava, severity: Broken, detail: true, cause: "{who|The server} cannot run on a Java this new.", next: "Run the server on the Java that its Minecraft version was made for, or update {who|it}.",
			pattern: `Unsupported class file major version \d+|java\.lang\.ClassCastException: .*AppClassLoader cannot be cast to .*URLClassLoader`},
		{kind: WrongJava, severity: Broken, detail: true, pattern: `The requested compatibility level JAVA_(?P<java>\d+) could not be set`,
			cause: "A mod needs Java {java}.", next: "Run the server on Java {java}, or use builds of the mods that are made for this Minecraft version."},
		{kind: WrongRelease, severity: Broken, detail: true, next: updateOrDisable,
			cause:   "{who|A plugin or mod} uses a part of the server that this version does not have, so it is made for another Minecraft version.",
			pattern: `java\.lang\.(?:NoClassDefFoundError|ClassNotFoundException): (?:net[./]minecraft|org[./]bukkit|io[./]papermc|com[./]mojang)[./]`},
		{kind: Incompatible, severity: Broken, detail: true, next: updateOrDisable,
			cause:   "{who|A plugin or mod} calls code that is not there ({error}), so it is built for another version of Minecraft or of a dependency.",
			pattern: `java\.lang\.(?P<error>NoSuchMethodError|NoSuchFieldError|AbstractMethodError|IncompatibleClassChangeError)`},
		{kind: MissingDependency, severity: Broken, detail: true, pattern: `java\.lang\.(?:NoClassDefFoundError|ClassNotFoundException): (?P<missing>\w+(?:[./][\w$]+)+)$`,
			cause: "{who|A plugin or mod} needs the class {missing}, which nothing installed supplies.",
			next:  "Install or update the plugin or mod that the class belongs to, or use a build of {who|the one that needs it} that suits it."},
		{kind: BadSettings, severity: Broken, detail: true, cause: "{file|A settings file}{ofWho} has a syntax error{position}.", next: "Mend that file with fs_edit, and restart.",
			pattern: `Failed loading config file (?P<file>\S+) of type \w+ for modid (?P<who>\S+)|[\w.]+\.(?:InvalidConfigurationException|ScannerException|ParserException|ParsingException|MalformedJsonException)\b`},
		{kind: Threading, severity: Broken, detail: true, pattern: `java\.util\.ConcurrentModificationException|java\.lang\.NullPointerException: .*"this\.wrapped" is null|Accessing LegacyRandomSource from multiple threads`,
			cause: "Something was changed while the server was using it, as happens when {who} touches the world from another thread.",
			next:  "Update {who|the plugins and mods}. If it happens again, set {who|those that work on other threads} aside with plugin_toggle."},
		{kind: BadSettings, severity: Broken, pattern: `Cannot load (?P<what>\S*[/\\]\S+\.ya?ml)\b|Could not load (?P<what>\S+\.ya?ml), please correct`,
			cause: "{what} is not valid YAML{position}.", next: "Mend that file with fs_edit, and restart."},
		{kind: BadSettings, severity: Broken, detail: true, cause: "{who|A plugin} cannot reach its database.", next: "Check that the database runs, and the address and account in the settings of {who|the plugin}.",
			pattern: `[\w.$]+\.(?:CommunicationsException|SQLNonTransientConnectionException|SQLTransientConnectionException|HikariPool\$PoolInitializationException)\b|Access denied for user `},
	}
}
