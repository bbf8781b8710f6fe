package diagnose

// worldRules read trouble with the world and the server's own settings.
func worldRules() []rule {
	const newer = "Run the Minecraft version that last saved the world{worldRelease}, or restore a backup from before it. A world cannot be downgraded."
	return []rule{
		{kind: NewerWorld, severity: Fatal, blameless: true, cause: "The world was saved by a newer version of Minecraft than this server.", next: newer,
			pattern: `Server attempted to load chunk saved with newer version of minecraft|This world was created by an incompatible version|ChunkNibbleArrays should be 2048 bytes not: 0`},
		{kind: NewerWorld, severity: Fatal, blameless: true, detail: true, next: newer + " If the version is right, level.dat is damaged: use level.dat_old or a backup.",
			cause:   "The world's settings cannot be read: it was saved by a newer version of Minecraft, or level.dat is damaged.",
			pattern: `No key (?:dimensions|seed) in MapLike`},
		{kind: MissingContent, severity: Fatal, blameless: true, subject: "mods", pattern: `Overworld settings missing`,
			cause: "The world's generator settings cannot be read: a mod or data pack that shaped it is gone, or level.dat is damaged.",
			next:  "Put back what was removed, or restore a backup."},
		{kind: DamagedWorld, severity: Fatal, blameless: true, cause: "The world's level.dat cannot be read.", next: "Stop the server and restore a backup with backup_restore.",
			pattern: `Failed to load world data from .* and .*World files may be corrupted|Failed to load world data\. World files may be corrupted`},
		{kind: DamagedWorld, severity: Broken, blameless: true, cause: "A chunk{at} cannot be read, so its region file is probably corrupt.",
			next: damagedChunkNext,
			pattern: `(?:Couldn't|Failed to) (?:load|read) chunk(?P<at> \[?-?\d+, ?-?\d+\]?)?|Unhandled exception loading chunk|Chunk file at(?P<at> \[-?\d+, -?\d+\]) is in the wrong location|` +
				`Chunk(?P<at> \[-?\d+, -?\d+\]) (?:header is truncated|stream is truncated|has invalid chunk stream version)|Region file \S+ has (?:invalid sector|truncated header)|` +
				`Failed to decompress chunk data|Corrupt regionfile header detected`},
		{kind: DamagedWorld, severity: Broken, blameless: true, pattern: `Failed to load player data for (?P<what>\S+)`,
			cause: "The saved data of the player {what} cannot be read.", next: "While they are offline, restore their .dat file from its .dat_old or from a backup."},
		{kind: DamagedWorld, severity: Broken, blameless: true, pattern: `Error loading saved data: (?:SavedDataType\[)?(?P<what>[\w:/.-]+)`,
			cause: "The world's saved data {what} cannot be read, so the server starts it afresh.", next: "If it matters, stop the server and restore that .dat file in the world's data folder from a backup."},
		{kind: DamagedWorld, severity: Broken, blameless: true, pattern: `The world '(?P<what>[^']+)' could NOT be loaded because it contains errors`,
			cause: "The world {what} could not be loaded.", next: "Read the error before it with server_logs, and restore that world from a backup if it is corrupt."},
		{kind: Duplicate, severity: Broken, blameless: true, pattern: `World (?P<what>.+) is a duplicate of another world`,
			cause: "The world {what} is a copy of another and was not loaded.", next: "Stop the server and delete uid.dat in that world's folder."},
		{kind: DamagedWorld, severity: Broken, blameless: true, pattern: `\*\*\*\* DETECTED OLD PLAYER DIRECTORY`,
			cause: "The world has a \"players\" folder that this version takes for a leftover of 1.7. Minecraft 26.1 and later make one too.",
			next:  "If a newer version saved the world{worldRelease}, run that version. Otherwise make a backup and move the folder away."},
		{kind: DataPack, severity: Fatal, blameless: true, pattern: `Failed to parse \S+ from pack (?:file/)?(?P<what>.+)`,
			cause: "The data pack {what} is not valid for this Minecraft version.", next: "Make a backup, then update {what} or take it out of the world's datapacks folder."},
		{kind: BadSettings, severity: Broken, blameless: true, detail: true, pattern: `Malformed \\uxxxx encoding`,
			cause: `server.properties has a malformed \u escape, most often in motd.`, next: `Mend it with fs_edit: \u takes four hex digits, and a plain backslash is written \\.`},
		{kind: BadSettings, severity: Fatal, blameless: true, pattern: `Code of Conduct folder does not exist: (?P<folder>.+)`,
			cause: "enable-code-of-conduct is on, but the Code of Conduct folder {folder} does not exist.",
			next:  "Create {folder}/en_us.txt, or set enable-code-of-conduct=false in server.properties."},
		{kind: BadSettings, severity: Broken, blameless: true, detail: true, pattern: `TLS is enabled but keystore is not configured|Invalid management server secret|Failed to configure TLS for the server management`,
			cause: "The management server is on, but its TLS keystore or secret is not valid.", next: "Mend the management-server settings in server.properties, or set management-server-enabled=false."},
		{kind: EULA, severity: Fatal, blameless: true, pattern: `You need to agree to the EULA in order to run the server`,
			cause: "The Minecraft EULA has not been accepted.", next: "The owner must read https://aka.ms/MinecraftEULA and, if they agree, set eula=true in eula.txt."},
		{kind: WorldLocked, severity: Fatal, blameless: true, pattern: `[\w.$]+: .*session\.lock: already locked`,
			cause: "Another server has this world open (session.lock).", next: "Stop that server, and start this one. Do not delete session.lock."},
	}
}

// hostRules read trouble with Java and the machine.
func hostRules() []rule {
	const oom = `java\.lang\.OutOfMemoryError`
	return []rule{
		{kind: OutOfMemory, severity: Fatal, blameless: true, pattern: oom + `: (?P<area>Metaspace|Compressed class space)`,
			cause: "Java ran out of memory for classes (OutOfMemoryError: {area}).",
			next:  "Raise or remove -XX:MaxMetaspaceSize; -Xmx does not help. Restart rather than reload plugins, since each reload leaks classes."},
		{kind: OutOfMemory, severity: Fatal, blameless: true, pattern: oom + `: [uU]nable to create (?:new )?native thread`,
			cause: "Java could not start another thread (OutOfMemoryError).", next: "Raise the host's or container's limit on processes, or find the plugin that keeps starting threads."},
		{kind: OutOfMemory, severity: Fatal, blameless: true, pattern: `(?:Exception: )?` + oom + `(?:: (?P<area>[\w ]+))?`,
			cause: "Java ran out of memory (OutOfMemoryError: {area|heap}){heap}.",
			next:  "Raise -Xmx if the machine has room, or lower view-distance. If memory fills again over hours, a plugin or mod is leaking."},
		{kind: OutOfMemory, severity: Fatal, blameless: true, cause: "The machine has less free memory than Java asked for.", next: "Lower -Xmx and -Xms, or give the machine more memory.",
			pattern: `# There is insufficient memory for the Java Runtime|Could not reserve enough space for`},
		{kind: Crash, severity: Fatal, blameless: true, pattern: `# A fatal error has been detected by the Java Runtime`,
			cause: "Java itself crashed, in native code.", next: "Read the newest hs_err_pid file with fs_read; its \"Problematic frame\" names the library. Update Java, and the plugin that ships that library."},
		{kind: WrongJava, severity: Fatal, blameless: true, pattern: `Minecraft .* requires running the server with Java (?P<java>\d+)|Unsupported Java detected .*at least Java (?P<java>\d+)`,
			cause: "This server needs Java {java}, and runs on an older one.", next: "Run the server on Java {java} or newer."},
		{kind: WrongJava, severity: Fatal, blameless: true, pattern: `Unsupported Java detected .*Only up to Java (?P<java>\d+)`,
			cause: "This server supports Java only up to {java}.", next: "Run it on Java {java}, or update the server."},
		{kind: Launch, severity: Fatal, blameless: true, cause: "Java refused its options.", next: "Mend or remove the option that the quoted line names, in the start command or user_jvm_args.txt.",
			pattern: `Unrecognized (?:VM )?option|Invalid (?:maximum|initial) heap size|Initial heap size set to a larger value|Improperly specified VM option|Error: VM option '`},
		{kind: Launch, severity: Fatal, blameless: true, cause: "The server's jar is missing or damaged.", next: "Check the file that the start command names, and download or install the server again.",
			pattern: `Error: (?:Unable to access jarfile|Invalid or corrupt jarfile|Could not find or load main class|could not open )|no main manifest attribute, in |Missing game jar at `},
		{kind: Port, severity: Fatal, blameless: true, pattern: `The exception was: .*(?:Cannot assign requested address|Unresolved ?[aA]ddress)`,
			cause: "The server failed to bind to its port: server-ip is not an address of this machine.", next: "Leave server-ip empty in server.properties."},
		{kind: Port, severity: Fatal, blameless: true, pattern: `The exception was: .*Permission denied`,
			cause: "The server failed to bind to its port: only root may use one below 1024.", next: "Set a higher server-port in server.properties."},
		{kind: Port, severity: Fatal, blameless: true, pattern: `Perhaps a server is already running on that port|The exception was: .*Address (?:already )?in use`,
			cause: portCause, next: portNext},
		{kind: Host, severity: Broken, blameless: true, pattern: `(?:[\w.]+Exception: )(?:\S+:? )?\(?(?:No space left on device|There is not enough space on the disk|Disk quota exceeded)`,
			cause: "The disk is full, so the world cannot be saved.", next: "Free some space at once, such as old logs and backups, before stopping the server."},
		{kind: Host, severity: Broken, blameless: true, pattern: `(?:[\w.]+Exception: ).{0,300}Too many open files`,
			cause: "The server has reached its limit of open files.", next: "Raise the limit (LimitNOFILE, or ulimit -n), or find the plugin that leaves files open."},
		{kind: Host, severity: Broken, blameless: true, detail: true, cause: "The server may not write {file}.", next: "Give the server's user ownership of the whole server folder.",
			pattern: `java\.nio\.file\.AccessDeniedException: (?P<file>.+)|java\.io\.FileNotFoundException: (?P<file>.+) \((?:Permission denied|Read-only file system)\)`},
		{kind: Authentication, blameless: true, cause: "The server cannot reach Mojang's authentication servers, so players may be unable to log in.",
			next:    "Check the machine's network, DNS and firewall; if they work, wait for Mojang's service to return. Do not turn online-mode off.",
			pattern: `Failed to request yggdrasil public key|Couldn't verify username because servers are unavailable|Authentication servers are down`},
	}
}

const (
	damagedChunkNext = "Make a backup now, check the disk, and restore the world or that region file from an earlier backup."

	portCause = "The server failed to bind to its port, which is already in use."
	portNext  = "Stop the other server or program on that port, or change server-port in server.properties."
)
