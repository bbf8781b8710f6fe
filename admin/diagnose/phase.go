package diagnose

import (
	"slices"
	"strings"
)

// A phase is a part of the server's work, known by its frames. It tells where to look when no
// rule knows an error, since each part reads few files and is changed by few plugins and mods.
type phase struct {
	// doing follows "It was".
	doing  string
	frames []string
	// kind and next are for an error in that part that points to no plugin or mod.
	kind Kind
	next []Step
	// first is worth trying even on a plugin or mod that is named.
	first []Step
}

// phases name classes as Mojang, Spigot and Forge do. The game's obfuscated frames fit none.
var phases = []phase{
	{doing: "reading a chunk, which is probably corrupt", kind: DamagedWorld, next: damagedChunkSteps,
		frames: []string{"ChunkRegionLoader.", "ChunkSerializer.", "SerializableChunkData.", "RegionFile.", "RegionFileStorage.", "AnvilChunkLoader."}},
	{doing: "reading usercache.json, which is probably damaged", kind: BadSettings, next: steps{{Action: ResetFile, Target: "usercache.json"}},
		frames: []string{"PlayerProfileCache.", "GameProfileCache.load", "UserCache.", "CachedUserNameToIdResolver.load"}},
	{doing: "reading its lists of players, one of which is probably damaged", kind: BadSettings,
		next:   steps{byHand("correct the JSON of whitelist.json, ops.json, banned-players.json and banned-ips.json; an empty list is []"), {Action: Restart}},
		frames: []string{"StoredUserList.load", "JsonList.load", ".management.UserList.", "DedicatedPlayerList.load"}},
	{doing: "reading server.properties", kind: BadSettings, next: steps{edit("server.properties", "to correct the value that the error names")},
		frames: []string{"DedicatedServerProperties.", ".PropertyManager."}},
	{doing: "reading a player's saved data, which is probably damaged", kind: DamagedWorld, next: steps{readLog("logged in|UUID of player", "for the player"), restorePlayer},
		frames: []string{"PlayerDataStorage.load", "WorldNBTStorage.load"}},
	{doing: "reading a player's statistics or advancements", kind: DamagedWorld,
		next:   steps{readLog("logged in|UUID of player", "for the player"), byHand("while they are offline, restore their file in the world's stats or advancements folder from a backup")},
		frames: []string{"ServerStatsCounter.<init>", "ServerStatisticManager.<init>", "PlayerAdvancements.load"}},
	{doing: "reading the world's level.dat or saved data", kind: DamagedWorld,
		next:   steps{makeBackup, byHand("run the version, mods and data packs that last saved the world"), or(restore("the world", ""))},
		frames: []string{"LevelStorageSource.read", "LevelStorageSource.getLevelData", "PrimaryLevelData.parse", "DimensionDataStorage.read", "SavedDataStorage.read"}},
	{doing: "loading data packs and the data of mods", kind: DataPack,
		next:   steps{readLog("Couldn't|Failed to (parse|load)", "for the pack or mod"), makeBackup, byHand("update it, or take it out of the world's datapacks folder or the mods folder")},
		frames: []string{"RegistryDataLoader.", "RecipeManager.apply", "TagLoader.", "ServerAdvancementManager.", "ReloadableServerRegistries.", "SimpleJsonResourceReloadListener.", "PackRepository."}},
	{doing: "generating new land", kind: WorldGeneration,
		next:   steps{makeBackup, update("the mods, plugins and data packs that shape land", ""), when("if a world's generator settings were just changed", byHand("change them back"))},
		frames: []string{".levelgen.", ".world.gen.", "ChunkGenerator.", "ChunkStatusTasks.generate"}},
	{doing: "reading settings", frames: []string{".configuration.file.", ".configurate.", ".nightconfig.", ".snakeyaml.", "onfig.load", "onfig.read", "onfig.reload", ".loadConfig", ".readConfig", ".reloadConfig", "ConfigManager.load", "ConfigLoader."},
		first: steps{byHand("first check the settings that were last changed against the error")}},
	{doing: "running a command block or a function", frames: []string{"BaseCommandBlock.performCommand", "CommandBlockListenerAbstract.", "ServerFunctionManager.execute"},
		next: steps{makeBackup, byHand("correct or remove that command block or data pack")}},
	{doing: "shutting down", frames: []string{"MinecraftServer.stopServer", "MinecraftServer.stop("},
		next: steps{readLog("", "for an earlier error, which would be why it stopped")}},
}

// launching is the phase of a trace in which only a launcher or a loader ran. Theirs are the outermost frames of every start, so it is no part of phases.
var launching = phase{
	doing: "still in its launcher or loader, before the game began", kind: Launch,
	frames: []string{"cpw.mods.", "net.minecraftforge.", "net.neoforged.", "net.fabricmc.", "org.quiltmc.", "io.papermc.paperclip.", "net.minecraft.bundler.", "net.minecraft.launchwrapper."},
	next: steps{byHand("check that the server runs on " + suitedJava), when("if a mod was just added or updated", disable("it")),
		when("otherwise", byHand("install the server and its loader again, and start it with the script that the installer writes"))},
}

// phase returns the innermost phase of the deepest exception that shows one.
func (f failure) phase() (phase, bool) {
	const framesRead = 40 // Further out is only what led to the work.
	for _, trace := range slices.Backward(f.traces) {
		for _, line := range trace[:min(len(trace), framesRead)] {
			line, _, _ = strings.Cut(line, ") ") // Forge lists the mixins of the class after it.
			if i := slices.IndexFunc(phases, func(p phase) bool { return containsAny(line, p.frames) }); i >= 0 {
				return phases[i], true
			}
		}
	}
	inGame := f.hasFrame("net.minecraft.server.", "net.minecraft.world.", "net.minecraft.client.", "net.minecraft.class_", "SourceFile", "Thread.run", "ForkJoin")
	return launching, f.situation.kind == Crash && f.hasFrame(launching.frames...) && !inGame
}

// unexplainedSteps find the cause of an error that points to nobody.
var unexplainedSteps = steps{
	readLog("", "for what went wrong before it"),
	when("if a plugin or mod was just added or updated", disable("it")),
	when("otherwise", update("the server", "to the last build for its Minecraft version")),
	when("if it goes on", findCulprit),
}

// addPhase says what the server was doing in a failure that no rule explains, and gives the steps for that.
// A bare failure is one of which the log does not say that itself. It reports whether it added anything.
func (f failure) addPhase(found *Finding, isBare bool) bool {
	p, ok := f.phase()
	switch {
	case !ok:
		return false
	case found.Culprit == "" && p.next != nil && isBare:
		found.Next = p.next
		if p.kind != "" {
			// A launcher also fails for what a loader has reported by then.
			found.Kind, found.vague = p.kind, p.kind == Launch || p.kind == DataPack
		}
	case p.first != nil:
		found.Next = slices.Concat(p.first, found.Next)
	default:
		return false
	}
	if !strings.Contains(found.Cause, p.doing) {
		found.Cause += " It was " + p.doing + "."
	}
	return true
}

// phaseSaysMore tells that the game could not read a file of its own. Which file it was matters more than what is wrong in it.
func (x *excerpt) phaseSaysMore(f failure, cause match) bool {
	if !cause.detail || cause.kind != BadSettings || cause.blame != anywhere || f.situation.kind != Crash {
		return false
	}
	p, ok := f.phase()
	return ok && p.kind != "" && p.kind != Launch && suspect(slices.Concat(f.traces...), x.installed) == ""
}
