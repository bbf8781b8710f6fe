package diagnose

var damagedChunkSteps = steps{makeBackup, byHand("check the disk"), restore("the world or that region file", "from before the damage")}

// worldRules read trouble with the world and its data packs.
func worldRules() []rule {
	newer := steps{byHand("run the Minecraft version that last saved the world{worldRelease}"), or(restore("the world", "from before that version; a world cannot be downgraded"))}
	putBack := steps{byHand("put back the mod or data pack that was removed"), or(restore("the world", ""))}
	fixPack := steps{makeBackup, update("{who|the data pack or mod}", "to its build for this Minecraft version"), or(byHand("take it out of the world's datapacks folder or the mods folder"))}
	return []rule{
		{kind: NewerWorld, severity: Fatal, blame: nobody, cause: "The world was saved by a newer version of Minecraft than this server.", next: newer,
			pattern: `Server attempted to load chunk saved with newer version of minecraft|This world was created by an incompatible version|ChunkNibbleArrays should be 2048 bytes not: 0`},
		{kind: NewerWorld, severity: Fatal, blame: nobody, detail: true, pattern: `No key (?:dimensions|seed) in MapLike`,
			cause: "The world's settings cannot be read: it was saved by a newer version of Minecraft, or level.dat is damaged.",
			next:  append(newer[:2:2], when("if the version is right", byHand("replace level.dat with level.dat_old or with its copy from a backup")))},
		{kind: MissingContent, severity: Fatal, blame: nobody, subject: "mods", pattern: `Overworld settings missing|Missing Overworld dimension data`, next: putBack,
			cause: "The world's generator settings cannot be read: a mod or data pack that shaped it is gone, or level.dat is damaged."},
		{kind: DamagedWorld, severity: Broken, blame: nobody, subject: "generator", pattern: `Unable to read or access the world gen settings file`,
			cause: "The world's generator settings cannot be read, so new chunks come from a random seed.", next: steps{byHand("stop the server"), restore("the world", "")}},
		{kind: DamagedWorld, severity: Fatal, blame: nobody, subject: "level.dat", cause: "The world's level.dat cannot be read.", next: steps{restore("the world", "")},
			pattern: `Failed to load world data from .* and .*World files may be corrupted|Failed to load world data\. World files may be corrupted|Unknown data version: `},
		{kind: DamagedWorld, severity: Broken, blame: nobody, subject: "level.dat", cause: "The world's level.dat cannot be read.",
			next:    steps{makeBackup, when("if the server does not start", byHand("replace level.dat with level.dat_old")), or(restore("the world", ""))},
			pattern: `(?:Exception reading|Failed to load world data from) \S.*level\.dat`},
		{kind: DamagedWorld, severity: Broken, blame: nobody, cause: "A chunk {at} cannot be read, so its region file is probably corrupt.", next: damagedChunkSteps, vague: true,
			pattern: `(?:Couldn't|Failed to) (?:load|read|parse) (?:entity )?chunk(?P<at> \[?-?\d+, ?-?\d+\]?)?|Unhandled exception loading chunk`},
		{kind: DamagedWorld, severity: Broken, blame: nobody, cause: "A chunk {at} cannot be read, so its region file is probably corrupt.", next: damagedChunkSteps,
			pattern: `Chunk file at(?P<at> \[-?\d+, -?\d+\]) is (?:in the wrong location|missing level data)|Region file .+ has (?:(?:an )?invalid sector|truncated header)|` +
				`Chunk(?P<at> \[-?\d+, -?\d+\]) (?:header is truncated|stream is truncated|has invalid chunk stream version|is allocated, but stream is missing)|` +
				`Failed to decompress chunk data|Corrupt regionfile header detected|Attempting to read chunk data at(?P<at> \[-?\d+, -?\d+\]) but got chunk data for|Declared size \S+ of chunk`},
		{kind: DamagedWorld, severity: Broken, blame: nobody, pattern: `Failed to load player data for (?P<what>\S+)`,
			cause: "The saved data of the player {what} cannot be read.", next: steps{when("while they are offline", byHand("restore their .dat file from its .dat_old or from a backup"))}},
		{kind: DamagedWorld, severity: Broken, blame: nobody, pattern: `(?:Error loading saved data: |Failed to parse saved data for ')(?:SavedDataType\[)?(?P<what>[\w:/.-]+)`,
			cause: "The world's saved data {what} cannot be read, so the server starts it afresh.",
			next:  steps{when("if it matters", byHand("stop the server and restore that .dat file in the world's data folder from a backup"))}},
		{kind: DamagedWorld, severity: Broken, blame: nobody, pattern: `The world '(?P<what>[^']+)' could NOT be loaded because it contains errors`,
			cause: "The world {what} could not be loaded.", next: steps{readLog("", ""), when("if it is corrupt", restore("that world", ""))}},
		{kind: DamagedWorld, severity: Broken, detail: true, subject: "file", cause: "A saved file is cut short or corrupt, as happens after a crash or on a full disk{blame}.",
			next:    steps{readLog("", "to see which file was being read"), restore("that file", "")},
			pattern: `java\.util\.zip\.ZipException: (?:Not in GZIP format|invalid (?:stored block|distance|code lengths|block type)|incorrect header check|Corrupt GZIP trailer)|Unexpected end of ZLIB input stream|Root tag must be a named compound tag`},
		{kind: Duplicate, severity: Broken, blame: nobody, pattern: `World (?P<what>.+) is a duplicate of another world`,
			cause: "The world {what} is a copy of another and was not loaded.", next: steps{byHand("stop the server and delete uid.dat in that world's folder")}},
		{kind: DamagedWorld, severity: Broken, blame: nobody, pattern: `\*\*\*\* DETECTED OLD PLAYER DIRECTORY`,
			cause: "The world has a \"players\" folder that this version takes for a leftover of 1.7. Minecraft 26.1 and later make one too.",
			next:  steps{makeBackup, when("if a newer version saved the world{worldRelease}", byHand("run that version")), when("otherwise", byHand("move the folder away"))}},
		{kind: BadSettings, severity: Fatal, blame: nobody, subject: "links", pattern: `Failed to validate '.*'\. Found forbidden symlinks|Found forbidden symlinks`,
			cause: "The world holds symbolic links, which the game refuses unless they are allowed.", next: steps{byHand("list their targets in allowed_symlinks.txt")}},
		{kind: WorldGeneration, severity: Fatal, blame: inMessage, pattern: `Feature order cycle found|A feature cycle was found`,
			cause: "Biomes list the same features in opposite orders (a feature order cycle), so the world cannot be generated{blame}.",
			next:  steps{update("{who|the mods and data packs that add biomes}", ""), or(disable("{who|them, one at a time,}"))}},
		{kind: DataPack, severity: Fatal, blame: nobody, pattern: `Failed to parse \S+ from pack (?:file/|mod[:/])?(?P<what>.+)`,
			cause: "The data pack {what} is not valid for this Minecraft version.",
			next:  steps{makeBackup, update("{what}", ""), or(byHand("take it out of the world's datapacks folder"))}},
		{kind: DataPack, severity: Fatal, blame: inMessage, subject: "unbound", next: fixPack, pattern: `Unbound (?:values|tags) in registry `,
			cause: "A data pack or mod refers to world generation data that is missing or failed to load{blame}."},
		{kind: DataPack, severity: Broken, blame: inMessage, detail: true, vague: true, next: fixPack, pattern: `Failed to load registries due to (?:above )?errors|Error loading registry data(?P<why>: .+)?`,
			cause: "A data pack or mod has data that this Minecraft version cannot read{why}{blame}."},
		{kind: DataPack, blame: nobody, pattern: `Couldn't load tag \S+ as it is missing following references: (?P<missing>\S+) \(from file/(?P<what>[^)]+)\)`,
			cause: "The data pack {what} refers to {missing}, which is missing or failed to load, so a part of the pack does nothing.",
			next:  steps{readLog("Failed to load function|Couldn't", "for an earlier error"), update("{what}", "to its build for this Minecraft version, with the packs that it needs")}},
		{kind: DataPack, blame: inMessage, subject: "functions", pattern: `Failed to load function (?P<function>\S+:\S+)$`,
			cause: "The function {function} has a command that this Minecraft version cannot read, so it does not run.",
			next:  steps{update("its data pack", "to the build for this Minecraft version")}},
		{kind: MissingContent, severity: Broken, blame: inMessage, detail: true, next: putBack,
			pattern: `(?:Missing key in|Unknown registry key in|Failed to get element|Missing element) (?:ResourceKey\[|[a-z_]+:)`,
			cause:   "The world or a data pack refers to content that nothing supplies{blame}."},
		{kind: Incompatible, severity: Broken, detail: true, next: updateOrDisable, pattern: `Registry is already frozen|Can not register to a locked registry|This registry can't create intrusive holders`,
			cause: "{who} adds content after the game has closed its registries, so it does not suit this version or loader."},
		{kind: WorldLocked, severity: Fatal, blame: nobody, cause: "Another server has this world open (session.lock).",
			pattern: `[\w.$]+: .*session\.lock: already locked|The save (?:for world located at .* )?is being accessed from another location|Failed to check session lock|` +
				`java\.io\.IOException: The process cannot access the file because another process has locked`,
			next: steps{byHand("stop that server, and start this one; do not delete session.lock")}},
	}
}
