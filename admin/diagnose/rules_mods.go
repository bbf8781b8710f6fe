package diagnose

const (
	needsOtherRelease = "to its build for Minecraft {have}"
	// clientClasses are the packages that only a client has, and Fabric's names for its best-known classes up to 1.21.11.
	clientClasses = `(?:net[./]minecraft[./](?:client|class_(?:310|437|746|638|304|315|327|332|465|634|742|897|1074|1921|4185|4587|5601)\b)|com[./]mojang[./]blaze3d|org[./]lwjgl|` +
		`net[./](?:fabricmc[./]fabric[./]api|minecraftforge(?:[./]fml)?|neoforged[./]neoforge)[./]client|[\w./]+[./]ClientProxy\b)`
)

// fabricRules read the reports of Fabric's and Quilt's loaders.
func fabricRules() []rule {
	const (
		mod   = `(?:Mod )?(?:'(?P<who>.+?)' \(\S+\)(?: \S+)?|(?P<who>[^:']{1,60}?)) (?:transitively )?`
		other = `(?:mod )?(?:'(?P<what>.+?)' \(\S+\)|(?P<what>[^,]+))`
		needs = mod + `requires (?P<range>.+?) of `
		wrong = `, but (?:only )?(?:the wrong versions?|a different version|(?:wrong|different) versions) (?:is|are) present:? ?(?P<have>[^!]*)`
		// Up to 0.11, the loader writes a dependency as {id @ [range]}.
		oldNeeds = `(?:Could not find required mod: |Could not resolve valid mod collection \(at: |Mod )(?P<who>\S+) (?:requires|depends on mod) \{`
		oldRange = ` @ \[(?P<range>.*)\]\}`
	)
	return []rule{
		{kind: WrongJava, severity: Fatal, listed: true, pattern: needs + `(?:mod )?(?:'.+' \((?P<what>java)\)|(?P<what>java))` + wrong,
			cause: "{who} needs Java, {range}, but the server runs on Java {have}.", next: steps{byHand("run the server on that Java")}},
		{kind: WrongRelease, severity: Fatal, listed: true, pattern: needs + `(?:mod )?(?:'(?P<what>Minecraft)' \(minecraft\)|(?P<what>[mM]inecraft))` + wrong,
			cause: "{who} needs {range} of Minecraft, but this server is {have|another}.", next: steps{update("{who}", needsOtherRelease), or(disable("{who}"))}},
		{kind: WrongDependency, severity: Fatal, listed: true, pattern: needs + other + wrong,
			cause: "{who} needs {range} of {what}, but {have|another} is installed.", next: matchVersions},
		// Quilt's loader stands in for Fabric's, and calls a version that it does not reach missing.
		{kind: WrongDependency, severity: Fatal, listed: true, subject: "loader", pattern: needs + `(?:mod )?(?P<loader>fabricloader|quilt_loader), which is missing`,
			cause: "{who} needs {range} of {loader}, so the server's loader is too old for it or of another kind.",
			next:  steps{update("the server's Quilt or Fabric loader", ""), or(disable("{who}"))}},
		{kind: MissingDependency, severity: Fatal, listed: true, subject: "Fabric API", pattern: needs + `(?:mod )?(?P<module>fabric|fabric-[\w-]+-v\d|fabric-api-base), which is missing`,
			cause: "{who} needs {range} of {module}, which is missing. That comes with the mod Fabric API, not with the loader.", next: steps{install("Fabric API", ""), or(disable("{who}"))}},
		{kind: MissingDependency, severity: Fatal, listed: true, pattern: needs + other + `, which is missing`,
			cause: "{who} needs {range} of {what}, which is missing.", next: installOrDisable},
		{kind: WrongDependency, severity: Fatal, listed: true, subject: "constraints",
			pattern: needs + `(?:mod )?'(?P<needed>.+?)' \(\S+\), which can't be loaded due to other constraints`,
			cause:   "{who} needs {range} of {needed}, which the other mods or the loader rule out.", next: steps{update("the loader", ""), update("{needed}", ""), or(disable("{who}"))}},
		{kind: WrongRelease, severity: Fatal, pattern: `Failed to read (?:accessWidener|classTweaker) file from mod (?P<who>[\w-]+)|Error reading class tweaker for mod '(?P<who>[\w-]+)`,
			cause: "The loader cannot read how {who} hooks into the game: it is made for another Minecraft version or a newer loader.", next: updateOrDisable},
		{kind: ClientOnly, severity: Fatal, listed: true, pattern: needs + other + `, which is disabled for this environment`,
			cause: "{who} needs {what}, which runs only on clients.", next: disableCulprit},
		{kind: Incompatible, severity: Fatal, listed: true, pattern: mod + `(?:is incompatible with|breaks(?: with)?) (?P<range>.+?) of ` + other + `, (?:but|yet) `,
			cause: "{who} is incompatible with {range} of {what}.", next: updateBoth},
		{kind: Incompatible, listed: true, pattern: mod + `conflicts with (?P<range>.+?) of ` + other + `, which is present`,
			cause: "{who} says that it conflicts with {range} of {what}; both were loaded.", next: append(steps{when("if either misbehaves", updateBoth[0])}, updateBoth[1:]...)},
		{kind: WrongRelease, severity: Fatal, pattern: oldNeeds + `(?P<what>minecraft)` + oldRange, cause: "{who} needs Minecraft {range}.", next: updateOrDisable},
		{kind: WrongJava, severity: Fatal, pattern: oldNeeds + `(?P<what>java)` + oldRange, cause: "{who} needs Java {range}.", next: steps{byHand("run the server on that Java")}},
		{kind: WrongDependency, severity: Fatal, pattern: oldNeeds + `(?P<what>fabricloader)` + oldRange, cause: "{who} needs Fabric Loader {range}.", next: matchVersions},
		{kind: MissingDependency, severity: Fatal, subject: "Fabric API", pattern: oldNeeds + `fabric(?:-[\w-]+-v\d|-api-base)?` + oldRange,
			cause: "{who} needs the mod Fabric API, which is missing or too old.", next: steps{install("Fabric API", ""), or(disable("{who}"))}},
		{kind: Incompatible, severity: Fatal, pattern: `Found conflicting mods: (?P<who>\S+) (?:conflicts with|breaks) \{?(?P<what>[\w-]+)`, cause: "{who} is incompatible with {what}.", next: updateBoth},
		{kind: MissingDependency, severity: Fatal, pattern: oldNeeds + `(?P<what>\S+)` + oldRange,
			cause: "{who} needs {what} ({range}), which is missing.", next: installOrDisable},
		{kind: Duplicate, severity: Fatal, cause: "{who} is installed more than once{files}.", next: keepNewest,
			pattern: `Duplicate versions for mod ID '(?P<who>[^']+)'(?P<files>: .*)?|Duplicate mod: (?P<who>.+)|duplicate mod (?P<who>\S+)$|Duplicate mandatory mods found for '?(?P<who>[\w-]+)`},
		{kind: Incompatible, severity: Fatal, cause: "{who} and {what} both have a mixin configuration named {file}.", next: updateBoth,
			pattern: `Non-unique Mixin config name (?P<file>\S+) used by the mods (?P<who>\S+) and (?P<what>\S+)|` +
				`A mixin config named (?P<file>\S+) is provided by both (?:.*[/\\])?(?P<who>\S+) and (?:.*[/\\])?(?P<what>\S+)`},
		{kind: BrokenJar, severity: Fatal, cause: "{who} is damaged, or its description is invalid.", next: replaceJar,
			pattern: `Error analyzing \[(?:[^\]]*[/\\])?(?P<who>[^\]/\\]+)\]|Broken zip file: (?P<who>.+)|Missing (?:classTweaker|accessWidener) file \S+ from mod (?P<who>[\w-]+)|` +
				`Mod at "?(?:.*[/\\])?(?P<who>[^/\\"]+\.jar)"? has an invalid fabric\.mod\.json|Unknown mod: (?P<who>.+\.jar)`},
		{kind: MissingDependency, severity: Fatal, subject: "Kotlin", pattern: `Could not find adapter 'kotlin' \(mod (?P<who>[\w-]+)`,
			cause: "{who} is written in Kotlin, and needs the mod Fabric Language Kotlin.", next: steps{install("fabric-language-kotlin", ""), or(disable("{who}"))}},
		{kind: ClientOnly, severity: Broken, detail: true, cause: "{who|A mod} uses code that only a client has.", next: disableCulprit,
			pattern: `Cannot load (?:class|package) \S+ in environment type SERVER|Attempted to load class \S+ (?:for invalid (?:dist DEDICATED_SERVER|side SERVER)|which is not present on the dedicated server)|` +
				`Attempting to load a clientside only mod|java\.lang\.(?:NoClassDefFoundError|ClassNotFoundException): L?` + clientClasses + `|` +
				`[\w.]+\.ClassMetadataNotFoundException: ` + clientClasses + `|java\.awt\.HeadlessException`},
	}
}

var matchVersions = steps{{Action: Update, Target: "{what}", Versions: "{range}"}, or(byHand("use a build of {who} that suits the one installed"))}

// forgeRules read Forge and NeoForge, from their sorter's table and from their translated messages.
func forgeRules() []rule {
	const (
		asked   = `', Requested by: '(?P<who>[^']+)', Expected range: '(?P<range>[^']*)', Actual version: '`
		needs   = `Mod (?P<who>\S+) (?:requires|only supports) `
		current = ` (?P<range>.*?),? Currently, \S+ is `
		file    = `(?:.*[/\\])?(?P<who>.+?\.jar)`
	)
	return []rule{
		{kind: BrokenJar, severity: Fatal, pattern: `Mod ID: '(?P<what>(?:neo)?forge)` + asked + `\[MISSING\]'|` + needs + `(?P<what>(?:neo)?forge)` + current + `not installed`,
			cause: "{who} is made for the loader {what}, which this server does not run.", next: replaceJar},
		{kind: WrongDependency, severity: Fatal, pattern: `Mod \S+ \((?P<who>.+)\) requires \[(?P<what>(?i:forge))@(?P<range>[\[(][^\])]*[\])])\]$`,
			cause: "{who} needs Forge {range}, and the server has another build.", next: matchVersions},
		{kind: MissingDependency, severity: Fatal, cause: "{who|A mod} needs {what} {range}, which is not installed.", next: installOrDisable,
			pattern: `Mod ID: '(?P<what>[^']+)` + asked + `\[MISSING\]'|` + needs + `(?P<what>\S+)` + current + `not installed|` +
				`Mod \S+ \((?P<who>.+)\) requires \[(?P<what>.+)\]$|The mod \S+ \((?P<who>.+)\) requires mods \[(?P<what>[^\]]+)\]|Missing mandatory dependencies: (?P<what>.+)`},
		{kind: WrongRelease, severity: Fatal, cause: "{who} is made for Minecraft {range|of another version}, but this server is {have}.",
			next: steps{update("{who}", needsOtherRelease), or(disable("{who}"))},
			pattern: `Mod ID: '(?P<what>minecraft)` + asked + `(?P<have>[^']*)'|` + needs + `(?P<what>minecraft)` + current + `(?P<have>[^\s,]+)|` +
				`The mod (?P<who>\S+) does not wish to run in Minecraft version (?:Minecraft )?(?P<have>[\d.]*\d)`},
		{kind: WrongDependency, severity: Fatal, cause: "{who} needs {what} {range}, but {have} is installed.", next: matchVersions,
			pattern: `Mod ID: '(?P<what>[^']+)` + asked + `(?P<have>[^']*)'|` + needs + `(?P<what>\S+)` + current + `(?P<have>[^\s,]+)`},
		{kind: WrongDependency, severity: Fatal, cause: "{who} needs the language provider {what} {range}, which this loader does not have.",
			pattern: `Mod File (?:\S*[/\\])?(?P<who>.+?) needs language provider (?P<what>\w+):?(?P<range>.*?) to load|Missing language (?P<what>\w+) version (?P<range>\S+) wanted by (?P<who>[^,]+)`,
			next:    steps{update("{who}", "to its build for this loader and Minecraft version (javafml is the loader itself)"), or(install("{what}", "{range}"))}},
		{kind: Incompatible, severity: Fatal, pattern: `Mod '?(?P<who>[\w-]+)'? is incompatible with '?(?P<what>[\w-]+)`,
			cause: "{who} is incompatible with the installed {what}.", next: updateBoth},
		{kind: Incompatible, severity: Fatal, blame: nobody, cause: "Mods bundle versions of the library {what} that do not fit together. They are {mods}.", next: steps{update("those mods", ""), or(disable("one of them"))},
			pattern: `Some mods have (?:requested conflicting versions of|agreed upon an acceptable version range for ): (?P<what>[^\s,]+?)[.,] .*Requested by: (?P<mods>.+?)\.?$`},
		{kind: Duplicate, severity: Fatal, cause: "{who} is installed more than once: {files}.", next: keepNewest,
			pattern: `Mod ID: '(?P<who>[^']+)' from mod files: (?P<files>.+)|(?:Mod|Library) (?P<who>\S+) is present in multiple files: (?P<files>.+)|` +
				`Found a duplicate mod (?P<who>.+) at \[(?P<files>.+)\]`},
		{kind: Incompatible, severity: Fatal, cause: "{who} and {what} both contain the package {package}.", next: steps{disable("{who}"), or(disable("{what}"))},
			pattern: `Modules (?P<who>\S+) and (?P<what>\S+) export package (?P<package>\S+)|Module (?P<who>\S+) contains package (?P<package>\S+), module (?P<what>\S+) exports|` +
				`Package (?P<package>\S+) in both module (?P<who>\S+) and module (?P<what>\S+)`},
		{kind: Duplicate, severity: Fatal, blame: nobody, pattern: `Module \S+ reads (?:more than one|another) module named (?P<what>\S+)`,
			cause: "Two mods bundle the module {what}, or one bundles what the loader already has.", next: steps{update("the mods that hold {what}", ""), or(disable("one of them"))}},
		{kind: BrokenJar, severity: Broken, cause: "{who} is {problem}.", next: replaceJar,
			pattern: `(?:Skipping jar\. )?File ` + file + ` is (?P<problem>not a valid mod file|not a jar file|an incompatible version of \w+|.*and cannot be loaded)`},
		{kind: BrokenJar, severity: Fatal, cause: "{who} is damaged, or is made for another version of the loader.", next: replaceJar,
			pattern: `The Mod File ` + file + ` has mods that were not found|File ` + file + ` (?:constructed \d+ mods|contains mod entrypoint class)|` +
				`Missing (?:required field \w+|ModLoader|License Information) in (?:dependency |file )?\(?` + file + `|Zip file ` + file + ` failed to read properly|` +
				`A mixin config named \S+ was declared in ` + file + `|Mixin config \S+ from ` + file + ` requests Mixin behavior|An error occurred while loading core-mod \S+ from ` + file},
		{kind: BrokenJar, severity: Fatal, blame: nobody, subject: "unpacked", pattern: `Extracted mod jars found|The directories below appear to be extracted jar files`,
			cause: "A mod was unpacked into a folder in mods, which Forge refuses.", next: steps{byHand("replace the folder that the log lists with the mod's jar"), {Action: Restart}}},
		{kind: BrokenJar, severity: Broken, detail: true, pattern: `.{0,100}Invalid module name: |Unable to derive module descriptor for ` + file,
			cause: "Java cannot make a module name from the file name of {who|a mod}.", next: steps{byHand("rename it, so that the name starts with plain letters and is no word of Java's"), {Action: Restart}}},
		{kind: MissingDependency, severity: Broken, detail: true, subject: "Mixin", pattern: classMissing + `org\.spongepowered\.asm\.launch\.MixinTweaker`,
			cause: "{who|A mod} needs the Mixin library, which Forge lacks up to 1.14.", next: steps{install("MixinBootstrap or MixinBooter", "")}},
		{kind: BadSettings, severity: Broken, blame: nobody, subject: "scripts", pattern: `There were KubeJS (?P<stage>startup|server) script (?:syntax )?errors`,
			cause: "A {stage} script of KubeJS has errors.", next: steps{{Action: ReadFile, Target: "logs/kubejs/{stage}.log", Detail: "for the script and line"}, edit("that script", "to correct it")}},
		{kind: MissingContent, severity: Broken, subject: "mods", pattern: `Missing data pack mod:(?P<who>[\w-]+)|This world was saved with mod (?P<who>\w+) which appears to be missing`,
			cause: "The world was saved with the mod {who}, which is gone.",
			next:  steps{when("if that was not meant", install("{who}", "")), or(restore("the world", "since its blocks and items are lost as chunks load"))}},
		{kind: MissingContent, severity: Broken, blame: nobody, pattern: `Run the command /fml confirm`,
			cause: "Forge found blocks or items in the world that no mod supplies, and is waiting for an answer.",
			next:  steps{makeBackup, byHand("put the missing mods back"), or(Step{Action: RunCommand, Target: "fml confirm", Detail: "to drop what they added"})}},
	}
}

// clashRules read two mods that want the same thing.
func clashRules() []rule {
	return []rule{
		{kind: Incompatible, severity: Broken, detail: true, subject: "registered", cause: "The same name or id was registered twice{blame}. Two plugins or mods claim it, or one is made for another version.",
			next: steps{update("{who|}", ""), when("if the id is a number", byHand("choose a free one in its settings")), or(disable("{who|one of them}"))},
			pattern: `Multiple entries with same key|Adding duplicate (?:key|value) |Duplicate registration |The name \S+ has been registered twice|Slot \d+ is already occupied|` +
				`Failed to register dimension for id|Found duplicate field \S+ for enum|Attempted to register ID \S+ at different raw IDs`},
		{kind: Incompatible, severity: Broken, detail: true, blame: nobody, subject: "ids", pattern: `Invalid id \d+ - maximum id range exceeded`,
			cause: "The mods together add more blocks, items or biomes than this Minecraft version has ids for.", next: steps{install("a mod that raises the limit", ""), or(disable("the mods that were added last"))}},
		{kind: BrokenJar, severity: Broken, detail: true, subject: "signature", cause: "A signed jar was changed, or another jar holds unsigned classes of the same package{blame}.",
			next:    steps{byHand("download {who|the server and any jar that was edited} again")},
			pattern: `java\.lang\.SecurityException: (?:SHA[\d-]+ digest error|Invalid signature file digest|.{0,200}signer information does not match|sealing violation)`},
	}
}

// mixinRules read the library with which mods change the game's code.
func mixinRules() []rule {
	const (
		failure = `(?:Mixin (?:apply|prepare) failed |Mixin \[|Critical injection failure: |org\.spongepowered\.asm\.(?:mixin|launch)\.[\w.]+: )`
		cause   = "A mixin of {who|a mod} could not be applied: it is made for another Minecraft version, or clashes with another mod."
	)
	next := steps{update("{who|}", "to the build for this exact Minecraft version"), or(disable("{who|}"))}
	return []rule{
		{kind: Mixin, severity: Fatal, cause: cause, next: next,
			pattern: `Mixin application of \S+ from .* \((?P<who>[\w-]+)\) has failed|Error (?:parsing or using|creating) Mixin config \S+ for mod (?P<who>[\w-]+)`},
		{kind: Mixin, severity: Broken, cause: cause, next: next, pattern: `Mixin (?:apply|prepare) for mod (?P<who>[\w-]+) failed`},
		{kind: Mixin, severity: Broken, cause: cause, next: next, pattern: `Mixin (?:apply|prepare) failed (?P<who>[\w.-]+\.json):\S+(?: ->| from|$)`},
		{kind: Mixin, severity: Broken, cause: cause, next: next, detail: true, pattern: failure + `.*? from mod (?P<who>[\w-]+)`},
		{kind: Mixin, severity: Broken, cause: cause, next: next, detail: true, pattern: failure + `.*?(?P<who>[\w.-]+\.json)[:\]]|Error initialising mixin config (?P<who>\S+\.json)`},
		{kind: Mixin, severity: Broken, cause: cause, detail: true, blame: inMessage, next: steps{readLog("Mixin (apply|prepare)", "to find the mod")},
			pattern: `Mixin transformation of \S+ failed`},
	}
}
