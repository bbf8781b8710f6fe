package diagnose

// stopsServer is the subject of a plugin that lets the start finish, and then stops the server.
const stopsServer = "stops the server"

// pluginRules explain why Bukkit or Paper refused a plugin.
func pluginRules() []rule {
	const quoted = "['`]"
	return []rule{
		{kind: MissingDependency, severity: Broken, cause: "{who} was not loaded: it needs {what} (not installed).", next: installOrDisable,
			pattern: `Unknown/missing dependency plugins: \[(?P<what>[^\]]+)\](?:.* to run '(?P<who>[^']+)')?|Unknown dependency (?P<what>\S+)\. Please|` +
				`org\.bukkit\.plugin\.UnknownDependencyException: (?P<what>[\w.-]+)$`},
		{kind: Incompatible, severity: Broken, subject: "cycle", cause: "Plugins or mods depend on each other in a circle, so they cannot be loaded in order{cycle}.",
			next:    steps{update("those that the log lists", ""), or(disable("one of them"))},
			pattern: `Circular plugin loading detected|Could not load .*circular dependency detected|Detected a mod dependency cycle(?P<cycle>: .+)?|Circular plugin loading from plugins(?P<cycle> .+)|Mod Sorting failed`},
		{kind: Duplicate, severity: Broken, cause: "{who} is installed twice, as {a} and {b}.", next: keepNewest,
			pattern: `Ambiguous plugin name ` + quoted + `(?P<who>[^']+)' for files ` + quoted + `(?:[^']*[/\\])?(?P<a>[^']+)' and ` + quoted + `(?:[^']*[/\\])?(?P<b>[^']+)'`},
		{kind: Duplicate, severity: Broken, detail: true, pattern: `Plugin already initialized!|Provider .* attempted to add duplicate plugin identifier`,
			cause: "{who} was started twice: it is installed twice, another jar holds a copy of its classes, or it creates its own main class again.", next: updateOrDisable},
		{kind: WrongAPI, severity: Broken, pattern: `Unsupported API version (?P<api>\S+)`, detail: true,
			cause: "{who|A plugin} is built for API version {api}, which is newer than this server.",
			next:  steps{byHand("use an older build of {who|it} that suits this server"), or(update("the server", "to {api}"))}},
		{kind: WrongAPI, severity: Broken, pattern: `Plugin API version (?P<api>\S+) is lower than the minimum`,
			cause: "{who|A plugin} is built for API version {api}, below the minimum that this server allows.",
			next:  steps{update("{who|}", ""), or(edit("bukkit.yml", "to lower settings.minimum-api"))}},
		{kind: Incompatible, severity: Broken, pattern: `(?:Plugin (?P<who>\S+) v.*|Could not load plugin '(?P<who>\S+) v.*' as it) is not marked as supporting (?:regionised|Folia)`,
			cause: "{who} does not support Folia.", next: steps{update("{who|}", "to a build that is made for Folia"), or(disable("{who|}"))}},
		{kind: BrokenJar, severity: Broken, pattern: `(?:.*[/\\])?(?P<who>[^/\\]+\.jar) appears to be a server jar!`, listed: true,
			cause: "{who} is a server, not a plugin, and does not belong in the plugins folder.", next: disableCulprit},
		{kind: BrokenJar, severity: Broken, detail: true, pattern: `Jar does not contain plugin\.yml|.{0,200}does not contain a paper-plugin\.yml or plugin\.yml`,
			cause: "{who|A jar} is not a plugin for this server: it has no plugin.yml, and may be a mod, a proxy's plugin or a server.",
			next:  steps{disable("{who|}"), when("if it has a build for Paper or Spigot", byHand("install that"))}},
		{kind: BrokenJar, severity: Broken, detail: true, pattern: `Cannot find main class ` + quoted + `(?P<main>[\w.$]+)`, next: replaceJar,
			cause: "{who|A jar} lacks the main class that it names, {main}, so it was built wrongly or is incomplete."},
		{kind: BrokenJar, severity: Broken, detail: true, cause: "{who|A jar} is damaged or is not a plugin for this server.", next: replaceJar,
			pattern: `org\.bukkit\.plugin\.InvalidDescriptionException|java\.util\.zip\.ZipException: (?:zip END|zip file is empty|error in opening|invalid (?:CEN|LOC|END) header)|` +
				`main class .* (?:must|does not) extend JavaPlugin|` +
				`(?:Directory|File) '[^']*[/\\](?P<who>[^'/\\]+\.jar)' failed to load`},
		{kind: Incompatible, severity: Broken, detail: true, pattern: `The (?:paper )?plugin classloader for (?P<who>\S+) has thrown a zip file error|java\.lang\.IllegalStateException: zip file closed`,
			cause: "{who} still runs code after it was disabled, reloaded or had its jar replaced (zip file closed).",
			next:  steps{{Action: Restart}, when("if it comes back without a reload", readLog("{who|Disabling}", "for the earlier error that disabled it"))}},
		{kind: EnableFailed, severity: Broken, detail: true, vague: true, blame: thrower, subject: "disabled", cause: "{who} is disabled, but is still being used. An earlier error disabled it.",
			next:    steps{readLog("Disabling|while enabling", "for that error")},
			pattern: `Plugin attempted to register .*while (?:disabled|not enabled)|Cannot execute command .* in plugin (?P<who>\S+) v.* - plugin is disabled`},
		{kind: Download, severity: Broken, detail: true, pattern: `Error resolving libraries|(?:Failed|Unable) to download (?:library|dependency) |[\w.]+\.DependencyDownloadException|org\.eclipse\.aether\.[\w.]+Exception`,
			cause: "{who} could not download the libraries that it needs{network}.", next: steps{byHand("check the machine's network, DNS and firewall"), when("if they work", update("{who|}", ""))}},
		{kind: Threading, severity: Broken, detail: true, next: updateOrDisable, cause: "{who} used the server from another thread, which the server forbids.",
			pattern: `java\.lang\.IllegalStateException: (?:Asynchronous [\w ]+!|\w+ (?:may only be triggered|cannot be triggered a)synchronously)|\w+ may only be triggered synchronously|` +
				`Thread .* failed main thread check|Thread failed main thread check`},
		{kind: WrongRelease, severity: Broken, next: updateOrDisable, cause: "{who} says that it does not support this version of the server.",
			pattern: `(?:java\.lang\.\w+: |\[[\w-]+\] )(?i:(?:unsupported|unknown|incompatible) (?:server|minecraft|nms|mc|bukkit) version|` +
				`(?:this|your) (?:server|minecraft) version \S* ?is (?:not |un)supported|this version of minecraft \S* ?is not supported)`, detail: true},
		{kind: Incompatible, severity: Broken, next: updateOrDisable, pattern: `Plugin (?P<who>.+?) v\S.* has failed to register events for class \S+ because (?P<missing>[\w/.$]+) does not exist`,
			cause: "{who} works only in part: it listens for {missing}{ofLibrary}, which does not exist here, so it is built for another version of {library|the server, or another kind}."},
		{kind: EnableFailed, severity: Fatal, subject: stopsServer, pattern: `THE SERVER IS GOING TO SHUT DOWN AS DEFINED IN THE CONFIGURATION`,
			cause: "{who|A plugin} could not start, and is set to stop the server then.", next: steps{readLog("", "and correct the error before this one, which is often in its database settings")}},
		{kind: BadSettings, severity: Broken, pattern: `Your configuration must be fixed before PEX`,
			cause: "PermissionsEx is not running, because its configuration is invalid.", next: steps{edit("plugins/PermissionsEx/permissions.yml", "to correct its YAML")}},
	}
}
