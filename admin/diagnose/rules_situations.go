package diagnose

// situationRules say what the server was doing when it failed, and for whom. Their
// own sentences stand alone only if no other rule explains the lines that follow.
func situationRules() []rule {
	const (
		threw   = "{who} threw {error|an exception} "
		crashed = "The server crashed ({doing|unexpected exception}){withError}{blame}.{generating}"
	)
	removed := steps{when("if it happens again", update("{who|the server}", ""))}
	return []rule{
		{kind: LoadFailed, severity: Broken, cause: "{who} could not be loaded.", next: updateOrDisable,
			pattern: "(?:Could not load(?: plugin)?|Error (?:loading plugin|preparing plugin context):?(?: [\\w.]+:)?(?: Directory| File)?|Failed to (?:open|remap) plugin jar|Failed to run bootstrapper for) " +
				"['`]?(?:[^'`]*[/\\\\])?(?P<who>[^'`/\\\\]+\\.jar)"},
		{kind: LoadFailed, severity: Broken, cause: threw + "while loading.", next: updateOrDisable,
			pattern: `Error initializing plugin '(?P<who>[^']+)'|.{0,200}initializing (?P<who>\S+) v\S.*\(Is it up to date\?\)|Could not run '[^']+' lifecycle event handler from (?P<who>\S+)`},
		{kind: EnableFailed, severity: Broken, cause: threw + "while being enabled, so it is not running.",
			next:    steps{byHand("correct what the exception names, such as a setting or a plugin that it needs"), when("otherwise", update("{who|}", "")), or(disable("{who|}"))},
			pattern: `Error occurred (?:\(in the plugin loader\) )?while enabling (?P<who>.+?) v\S.*\(Is it up to date\?\)`},
		{kind: Exception, cause: threw + "while being disabled.", next: updateOrDisable,
			pattern: `Error occurred (?:\(in the plugin loader\) )?while disabling (?P<who>.+?) v\S`},
		{kind: Exception, cause: threw + "while handling {event}.", next: updateOrDisable,
			pattern: `Could not pass event (?P<event>\w+) to (?P<who>.+?)(?: v\S|$)|Unhandled exception (?:number \d+ )?occurr?ed in (?P<event>on\w+)\S* for (?P<who>\S+)`},
		{kind: Exception, cause: threw + "in a scheduled task.", next: updateOrDisable,
			pattern: `(?:Task #\d+|(?:Global|Entity|Location|Async) task) for (?P<who>.+?) v\S.* generated an exception|Plugin (?P<who>.+?) v\S.* generated an exception while executing task`},
		{kind: Exception, cause: threw + "in a command.", next: updateOrDisable,
			pattern: `org\.bukkit\.command\.CommandException: (?:Unhandled exception|Cannot execute command) .* in plugin (?P<who>\S+) v`},
		{kind: EntryPoint, severity: Fatal, cause: threw + "in its '{stage}' entrypoint.", next: updateOrDisable,
			pattern: `(?:Could not execute entrypoint stage|Exception while loading entries for entrypoint) '(?P<stage>\w+)'.* provided by '(?P<who>[^']+)'`},
		{kind: LoadFailed, severity: Fatal, cause: "The mod {who} failed while loading{withError}.", next: updateOrDisable,
			pattern: `Failed to (?:create mod instance|register automatic subscribers)\. ModID: (?P<who>[\w-]+)|-- (?:Mod loading issue for:|MOD) (?P<who>\S+) --|` +
				`Caught exception from (?:.* \((?P<who>[\w.-]+)\)|(?P<who>[\w|-]+))$|Caught exception during event .* dispatch for modid (?P<who>\S+)|` +
				`U[LCHIJAD]*E\s+(?P<who>[\w|-]+)\{|Failed to setup mod (?P<who>.+?) \(|Mod '(?P<who>[\w-]+)' encountered an error in a deferred task`},
		{kind: LoadFailed, severity: Fatal, listed: true, cause: "The mod {who} failed while loading{withError}.", next: updateOrDisable,
			pattern: `.{1,80} \((?P<who>[\w-]+)\) (?:has failed to load correctly|has class loading errors|encountered an error|is missing a feature)`},
		{kind: LoadFailed, severity: Fatal, cause: "The mod {who} failed while loading.", next: updateOrDisable,
			pattern: `net\.minecraftforge\.fml\.ModLoadingException: (?P<who>[^(]{1,80}) has (?:class loading errors|failed to load correctly)`},
		{kind: Joining, severity: Broken, pattern: `Couldn't place player in world$`, cause: "A player could not join: the server failed to place them in the world{withError}{blame}.",
			next: steps{update("{who|the plugins and mods that handle joins or packets}", ""), when("if it strikes one player every time", restorePlayer)}},
		{kind: TickingEntity, severity: Fatal, pattern: `(?:Description: )?(?:Ticking (?:entity|player)|Colliding entity with block|(?:Saving|Loading) entity NBT)$`,
			cause: "The server crashed{withError} while ticking {place|an entity}{blame}.", next: tickingSteps("entity")},
		{kind: TickingBlock, severity: Fatal, pattern: `(?:Description: )?(?:Ticking (?:block|tile) entity|Exception while (?:ticking a block|updating neighbour(?:s| shapes)))$`,
			cause: "The server crashed{withError} while ticking {place|a block}{blame}.", next: tickingSteps("block")},
		{kind: TickingEntity, severity: Broken, pattern: `Entity threw exception at (?P<at>\S+)`,
			cause: "An entity at {at} threw {error|an exception} and was removed{blame}.", next: removed},
		{kind: TickingBlock, severity: Broken, pattern: `(?:Block|Tile)Entity threw exception at (?P<at>\S+)`,
			cause: "A block entity at {at} threw {error|an exception} and was removed{blame}.", next: removed},
		{kind: SaveFailed, severity: Broken, subject: "world", cause: "The server failed to save {unsaved|the world}{withError}{blame}.{generating} Changes since the last good save may be lost.",
			next: steps{readLog("Failed to (save|store|write)|Could not save", "to see what was not saved"), byHand("keep the existing backups until a save has succeeded")},
			pattern: `(?:Failed to|Couldn't|Could not) (?:save|store|write) (?:(?P<unsaved>player data)|(?:entity |poi )?chunk|(?:entity|poi) data|level\b|the world: |data (?:to|for) |data [\w.$]+@)|Failed to (?:synchronize chunks|flush chunk storage)|` +
				`Chunk saving failed|Exception (?:saving|closing) the level`},
		{kind: Watchdog, severity: Fatal, pattern: `Description: Watching Server|java\.lang\.Error: (?:Watchdog|ServerHangWatchdog detected)`, cause: watchdogCause},
		{kind: Dump, blame: nobody, pattern: `(?:Description: )?(?P<doing>Level dump|Loading screen debug info|Manually triggered debug crash)$`,
			cause: "This crash report was asked for ({doing}), and shows no fault.", next: steps{byHand("nothing needs doing")}},
		{kind: Crash, severity: Fatal, cause: crashed, next: readTrace,
			pattern: `Description: (?P<doing>[\w ,;/'-]{1,100})|(?:Encountered an unexpected exception|(?:Unr|R)eported exception thrown!|Minecraft has crashed!|Uncaught exception in server thread)$|` +
				`(?P<doing>Exception in server tick loop|Exception ticking world(?: entities)?|Exception generating new chunk|Feature placement|Exception initializing level|Ticking memory connection)$|` +
				`Exception in thread "Server thread"|(?P<doing>Chunk system error) at chunk|Region #\d+ centered at .* failed to tick`},
		{kind: Crash, severity: Fatal, cause: "The server failed to start{withError}{blame}.", next: readTrace,
			pattern: `(?:Failed to start the minecraft server|A critical error occurred|Incompatible mod(?:s found| set)!|Unable to launch|A mod crashed on startup!|Failed to start Minecraft!|` +
				`Failed to (?:apply patches|extract jar files)|Mod (?:discovery|resolution) failed!?)$|---- Minecraft Crash Report ----|-+ Quilt Loader: Failed to load|` +
				`Exception in thread "(?:main|ServerMain)"|Uncaught exception in thread "main"|Error during pre-loading phase|Error: LinkageError|Error: A JNI error|Fatal errors were detected|` +
				`Error: Unable to initialize main class|Error occurred during initialization of (?:VM|boot layer)|Failed to start FML|Crash report saved to `},
		{kind: DataPack, severity: Broken, blame: nobody, pattern: `Failed to open pack (?P<what>.+)`, cause: "The pack {what} cannot be opened, so it is not in use.", next: steps{byHand("download it again")}},
		{kind: DataPack, severity: Fatal, blame: inMessage, pattern: `Failed to load datapacks, can't proceed`,
			cause: "The world's data packs could not be loaded{withError}{blame}.",
			next:  steps{readLog("", "to find the pack or mod"), makeBackup, byHand("update that pack, or take it out of the world's datapacks folder")}},
	}
}

func tickingSteps(thing string) []Step {
	return steps{makeBackup, update("{who|the server}", ""), when("if it still crashes", byHand("remove that "+thing+
		" (on Forge and NeoForge, with removeErroringEntities or removeErroringBlockEntities in the server configuration for one start)")), or(restore("the world", ""))}
}

var restorePlayer = byHand("restore their .dat file from its .dat_old or from a backup, while they are offline")

const watchdogCause = "One tick took so long that the watchdog ended the server{activity}{blame}."

// disconnectRules read why the server dropped a player.
func disconnectRules() []rule {
	return []rule{
		{kind: Joining, subject: "forwarding", cause: "A player was turned away because the server expects a proxy to forward their details, and none or the wrong ones came.",
			next:    steps{byHand("have players connect through the proxy, and give the proxy and this server the same forwarding mode and secret (spigot.yml, config/paper-global.yml)")},
			pattern: `If you wish to use IP forwarding|This server requires you to connect with Velocity|Unable to verify player details|Unknown data in login hostname`},
		{kind: Joining, vague: true, pattern: `Invalid player data`,
			cause: "A player was turned away with \"Invalid player data\": their saved data cannot be loaded, or a plugin or mod failed as they joined.",
			next:  steps{readLog("place player|player data", "for the error"), when("if it strikes one player every time", restorePlayer)}},
		{kind: Joining, subject: "packet", cause: "A player was dropped because a packet was too large, as happens with an item or a chunk that holds too much data.",
			next:    steps{byHand("find the books, shulker boxes or machines that the player carries or stands near, and remove them")},
			pattern: `Internal Exception: .*(?:PacketTooLarge|Packet too (?:big|large)|is larger than protocol maximum|Tried to read NBT tag that was too big|unable to fit \d+ into)`},
		{kind: Joining, subject: "encoding", pattern: `Internal Exception: [\w.]+\.EncoderException`,
			cause: "A player was dropped because the server could not encode a packet for them, most often one that a plugin or mod had changed.",
			next:  steps{update("those that handle packets, such as ViaVersion and ProtocolLib", ""), when("if it goes on", readLog("EncoderException", "for a stack trace"))}},
		{kind: Joining, subject: "mods", cause: "A player was turned away because their mods differ from the server's.", next: steps{byHand("give the player the same mods and versions as the server has")},
			pattern: `This server (?:has mods that )?requires? (?:Forge|FML|NeoForge|Fabric)|Connection closed - mismatched mod channel list|Incompatible client! Please use NeoForge|You are trying to connect to a server that is running NeoForge`},
	}
}
