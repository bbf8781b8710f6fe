package diagnose

// hostRules read trouble with memory, native code and the machine.
func hostRules() []rule {
	const (
		oom = `(?:Exception: )?java\.lang\.OutOfMemoryError`
		// inException is the start of an exception's line, whose message no player can fill.
		inException = `[\w.$]+(?:Exception|Error): .{0,400}?`
	)
	lessMemory := steps{setMemory("lower -Xmx and -Xms so that a quarter of the machine's memory stays free, or give it more")}
	return []rule{
		{kind: OutOfMemory, severity: Fatal, blame: nobody, pattern: oom + `: (?P<area>Metaspace|Compressed class space|PermGen space)`,
			cause: "Java ran out of memory for classes (OutOfMemoryError: {area}).",
			next:  steps{byHand("raise or remove -XX:MaxMetaspaceSize; -Xmx does not help"), byHand("restart rather than reload plugins, since each reload leaks classes")}},
		{kind: OutOfMemory, severity: Fatal, blame: nobody, pattern: oom + `: (?:[uU]nable to create (?:new )?native thread|Failed to create a thread)|(?:\[[^\]]+\])+ Failed to start (?:the native )?thread`,
			cause: "Java could not start another thread (OutOfMemoryError).", next: steps{byHand("raise the host's or container's limit on processes, or find the plugin that keeps starting threads")}},
		{kind: OutOfMemory, severity: Fatal, blame: nobody, pattern: oom + `: (?:Direct buffer memory|Cannot reserve \d+ bytes of direct)|io\.netty\.util\.internal\.OutOfDirectMemoryError`,
			cause: "Java ran out of direct memory, which holds network buffers (OutOfMemoryError).",
			next:  steps{byHand("raise or remove -XX:MaxDirectMemorySize"), when("if it fills again", byHand("look for a plugin or mod that handles packets and leaks them"))}},
		{kind: OutOfMemory, severity: Fatal, blame: nobody, pattern: oom + `(?:: (?P<area>[\w ]+))?|Terminating due to ` + oom + `|JVMDUMP\d+I .*java/lang/OutOfMemoryError`,
			cause: "Java ran out of memory (OutOfMemoryError: {area|heap}){heap}.",
			next:  steps{setMemory("raise -Xmx if the machine has room"), or(byHand("lower view-distance")), when("if memory fills again over hours", byHand("a plugin or mod is leaking"))}},
		{kind: OutOfMemory, severity: Fatal, blame: nobody, cause: "The machine has less free memory than Java asked for, or this Java is a 32-bit one.", next: lessMemory,
			pattern: `(?:# )?There is insufficient memory for the Java Runtime|Could not reserve enough space for|.{0,40} VM warning: INFO: os::commit_memory\(.*failed|` +
				`The specified size exceeds the maximum representable size|JVMJ9GC\d+E`},
		{kind: OutOfMemory, severity: Fatal, blame: nobody, pattern: `(?:\S+: line \d+: +\d+ Killed\b.*|Killed)$`, next: killedSteps,
			cause: "Java was killed from outside, as happens when the machine or container runs out of memory."},
		{kind: NativeCrash, severity: Fatal, blame: inMessage, cause: "Java itself crashed, in native code{nativeFrame}{blame}.", next: nativeSteps,
			pattern: `(?:# )?A fatal error has been detected by the Java Runtime|# +(?:SIG[A-Z]+|EXCEPTION_[A-Z_]+) \(0x|JVMDUMP\d+I Process(?:ing|ed) dump event "(?:gpf|abort|traceassert)"|Type=(?:Segmentation|Bus) error vmState`},
		{kind: NativeCrash, severity: Fatal, blame: nobody, vague: true, cause: "Java itself crashed, in native code.", next: nativeSteps,
			pattern: `JVMDUMP\d+[IE] (?:JVM requested System dump|System dump written)|(?:\S+: line \d+: +\d+ )?(?:Segmentation fault|Aborted|Bus error|Illegal instruction) +\(core dumped\)|` +
				`(?:free|malloc|munmap_chunk)\(\): |double free or corruption`},
		{kind: Host, severity: Broken, detail: true, subject: "native", pattern: `java\.lang\.UnsatisfiedLinkError|No native library (?:is )?found for os`,
			cause: "{who|The server} cannot load its native library: there is none for this system or processor, or the temporary folder forbids running programs.",
			next:  steps{update("{who|the server}", ""), or(byHand("point -Djava.io.tmpdir at a folder that is not mounted noexec"))}},
		{kind: Port, severity: Fatal, blame: nobody, pattern: `The exception was: .*(?:Cannot assign requested address|Address not available|Unresolved ?[aA]ddress|Can't assign)`,
			cause: "The server failed to bind to its port: server-ip is not an address of this machine.", next: steps{edit("server.properties", "to leave server-ip empty")}},
		{kind: Port, severity: Fatal, blame: nobody, pattern: `The exception was: .*Permission denied`,
			cause: "The server failed to bind to its port: only root may use one below 1024.", next: steps{edit("server.properties", "to set a higher server-port")}},
		{kind: Port, severity: Fatal, blame: nobody, pattern: `Perhaps a server is already running on that port|The exception was: .*Address (?:already )?in use|Failed to bind to port$`,
			cause: portCause, next: portSteps},
		{kind: Port, severity: Broken, blame: nobody, pattern: `Unable to initialise (?P<what>(?i:rcon)|query system) on `,
			cause: "The server could not open the port for {what}.", next: steps{edit("server.properties", "to choose a free rcon.port or query.port")}},
		{kind: Port, severity: Broken, blame: nobody, subject: "proxy", pattern: `Can't bind to \S+$|Could not bind to host \S+$`,
			cause: "The proxy runs, but could not open its port, so nobody can connect.",
			next:  steps{byHand("stop the other program on that port, or change the address to bind in velocity.toml or config.yml"), {Action: Restart}}},
		{kind: Port, severity: Broken, subject: "other", pattern: `\[(?P<who>[\w-]+)\] Failed to (?:start|bind|run) .{0,120}(?:Address already in use|Failed to bind to)`,
			cause: "{who} could not open its port: it is in use, or its address is not this machine's.", next: steps{byHand("choose a free port in the settings of {who}"), {Action: Restart}}},
		{kind: Port, severity: Broken, detail: true, subject: "other", pattern: `java\.net\.BindException|[\w.$]+NativeIoException: bind\(`,
			cause: "{who|The server} could not open a port: it is in use, or its address is not this machine's.", next: steps{byHand("choose a free port and an empty address in the settings of {who|the server}")}},
		{kind: DiskFull, severity: Broken, blame: nobody, cause: "The disk is full, so the world cannot be saved.", next: freeDiskSteps,
			pattern: inException + `(?:No space left on device|There is not enough space on the disk|Disk quota exceeded|database or disk is full)|Low disk space! Might not`},
		{kind: Host, severity: Broken, blame: nobody, subject: "files", pattern: inException + `Too many open files`,
			cause: "The server has reached its limit of open files.", next: steps{byHand("raise the limit (LimitNOFILE, or ulimit -n), or find the plugin that leaves files open")}},
		{kind: Host, severity: Broken, blame: nobody, subject: "watches", pattern: inException + `User limit of inotify (?:watches|instances) reached`,
			cause: "The machine's limit on watched files has been reached.", next: steps{byHand("raise fs.inotify.max_user_watches and fs.inotify.max_user_instances with sysctl")}},
		{kind: Host, severity: Broken, blame: nobody, subject: "disk", detail: true, pattern: inException + `(?:Read-only file system|Input/output error|Structure needs cleaning|Stale file handle)`,
			cause: "The disk is read-only or failing.", next: steps{byHand("check the disk and its mount, and copy the world elsewhere")}},
		{kind: Permissions, severity: Broken, blame: nobody, detail: true, cause: "The server may not write {file|a file}, or may not read it.", next: ownershipSteps,
			pattern: `java\.nio\.file\.AccessDeniedException: (?P<file>.+)|java\.io\.FileNotFoundException: (?P<file>.+) \((?:Permission denied|Access is denied)\)|java\.io\.IOException: Permission denied|` +
				`java\.nio\.file\.FileSystemException: (?P<file>.+): Operation not permitted`},
		{kind: Authentication, blame: nobody, cause: "The server cannot reach Mojang's authentication servers, so players may be unable to log in.",
			next:    steps{byHand("check the machine's network, DNS and firewall; if they work, wait for Mojang's service to return"), byHand("do not turn online-mode off")},
			pattern: `Failed to request yggdrasil public key|Couldn't verify username because servers are unavailable|Authentication servers are down|com\.mojang\.authlib\.exceptions\.AuthenticationUnavailableException`},
	}
}

const portCause = "The server failed to bind to its port, which is already in use."

var (
	portSteps      = steps{byHand("stop the other server or program on that port"), or(edit("server.properties", "to change server-port"))}
	freeDiskSteps  = steps{byHand("free some space at once, such as old logs and backups, and before stopping the server if it runs")}
	ownershipSteps = steps{byHand("give the server's user ownership of the whole server folder (chown -R), and do not start the server as root")}
	killedSteps    = steps{byHand("look for the out-of-memory killer in the system's log"), when("if it struck", setMemory("lower -Xmx so that a quarter of the memory stays free"))}
	nativeSteps    = steps{{Action: ReadFile, Target: "{dumpFile|the newest hs_err_pid or javacore file}", Detail: "for the library that crashed"}, update("Java", ""), update("{who|the plugin or mod that ships that library}", ""),
		when("if it crashes in a different place each time", byHand("test the machine's memory"))}
)
