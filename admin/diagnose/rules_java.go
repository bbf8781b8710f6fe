package diagnose

// suitedJava lists the releases that Mojang ships with each version of the game.
const suitedJava = "the Java that its Minecraft version was made for: 8 up to 1.16, 17 up to 1.20.4, 21 up to 1.21.11, and 25 from 26.1"

// javaRules read a Java that does not suit the server, a plugin or a mod.
func javaRules() []rule {
	runSuited := steps{byHand("run the server on " + suitedJava)}
	return []rule{
		{kind: WrongJava, severity: Broken, detail: true, pattern: `java\.lang\.UnsupportedClassVersionError: (?P<class>[^\s:]+)(?:.*major\.minor version (?P<major>\d+))?`,
			cause: "{who|The server} needs Java {java|of a newer release}, and the server runs on an older one.",
			next:  steps{byHand("run the server on Java {java|of that release} or newer{orOlderBuild}")}},
		{kind: WrongJava, severity: Broken, pattern: `Fatal error trying to convert (?P<who>\S+) v`, vague: true,
			cause: "The server could not convert the classes of {who}, which is probably built for a newer Java than this server version knows.",
			next:  steps{update("the server", ""), or(byHand("use an older build of {who}"))}},
		{kind: WrongJava, severity: Broken, detail: true, blame: nobody, pattern: `Unsupported class file major version (?P<major>\d+)`,
			cause: "Java {java} is too new for the server or its loader, which cannot read its classes. More rarely, one plugin or mod is built for that Java.",
			next:  append(runSuited[:1:1], or(update("the server and its loader", "")))},
		{kind: WrongJava, severity: Broken, detail: true, blame: nobody, cause: "Java is too new: the server or its loader needs Java 8.", next: steps{byHand("run the server on Java 8")},
			pattern: `java\.lang\.ClassCastException: .*AppClassLoader cannot be cast to .*URLClassLoader`},
		{kind: WrongJava, severity: Broken, detail: true, blame: nobody, cause: "This update of Java is too new for this build of Forge.",
			next:    steps{update("Forge", "to its last build for this Minecraft version"), or(byHand("run the server on Java 8 before update 321"))},
			pattern: `java\.lang\.NoSuchMethodError: .*sun\.security\.util\.ManifestEntryVerifier`},
		{kind: WrongJava, severity: Broken, detail: true, cause: "Java is too new for {who|the server}, which uses a part of it that has since been closed or removed.",
			next: append(runSuited[:1:1], or(update("{who|the server}", ""))),
			pattern: `java\.lang\.reflect\.InaccessibleObjectException|java\.lang\.IllegalAccessError: .*module (?:java|jdk)\.\w+ does not export|java\.lang\.NoSuchFieldException: (?:modifiers|ucp)$|` +
				classMissing + `(?:javax[./](?:xml[./]bind|activation)|jdk[./]nashorn|java[./]util[./]jar[./]Pack200|sun[./](?:misc|reflect))|` +
				`java\.lang\.NoSuchMethod(?:Error|Exception): .*sun\.(?:misc|reflect)\.|The Security Manager is deprecated and will be removed|Setting a Security Manager is not supported`},
		{kind: WrongJava, severity: Broken, detail: true, cause: "Java is too old for {who|the server}, which uses a part of Java that came later.", next: steps{byHand("run the server on a newer Java{orOlderBuild}")},
			pattern: `java\.lang\.NoSuchMethodError: (?:'\S+ )?java\.|` + classMissing + `java[./](?:lang|util|net)[./]`},
		{kind: WrongJava, severity: Broken, detail: true, blame: inMessage, pattern: `The requested compatibility level JAVA_(?P<java>\d+) could not be set`,
			cause: "A mod needs Java {java}.", next: steps{byHand("run the server on Java {java}, or use builds of the mods that are made for this Minecraft version")}},
		{kind: WrongJava, severity: Fatal, blame: nobody, next: runSuited, subject: "options",
			cause:   "Java is too old: the start command uses options that Java 8 does not have, such as @ files.",
			pattern: `Error: Could not find or load main class @|Unrecognized option: (?:--add-(?:modules|opens|exports)|--enable-native-access|--module-path|-p$)`},
		{kind: WrongJava, severity: Fatal, blame: nobody, cause: "This server needs Java {java}, and runs on an older one.", next: steps{byHand("run the server on Java {java} or newer")},
			pattern: `Minecraft .* requires running the server with Java (?P<java>\d+)|Unsupported Java detected .*at least Java (?P<java>\d+)|Current Java is \S+ but we require at least (?P<java>\d+)`},
		{kind: WrongJava, severity: Fatal, blame: nobody, pattern: `Unsupported Java detected .*Only up to Java (?P<java>\d+)`,
			cause: "Java is too new: this server supports it only up to Java {java}.", next: steps{byHand("run it on Java {java}"), or(update("the server", ""))}},
		{kind: WrongJava, severity: Fatal, blame: nobody, pattern: `Unsupported Java detected .*non official`,
			cause: "Paper refuses an early-access or internal build of Java.", next: steps{byHand("install a general release of Java")}},
		{kind: WrongJava, severity: Broken, detail: true, pattern: `Open ?J9 is (?:not supported|incompatible)`,
			cause: "{who|The server} does not run on OpenJ9.", next: steps{byHand("run the server on a HotSpot build of Java, such as Temurin")}},
		{kind: Launch, severity: Fatal, blame: nobody, subject: "headless", pattern: `You are using a headless JRE distribution`, cause: headlessCause, next: headlessSteps},
		{kind: Launch, severity: Broken, blame: nobody, subject: "headless", detail: true, cause: headlessCause, next: headlessSteps,
			pattern: `java\.lang\.UnsatisfiedLinkError: .*(?:libawt|libfontmanager|libfreetype|no (?:awt|fontmanager) in)|Fontconfig head is null|` + classMissing + `java[./]awt[./]`},
	}
}

const headlessCause = "This Java is a headless build, without the graphics libraries (AWT) that the server or a plugin needs."

var headlessSteps = steps{byHand("install the full Java package instead of the one whose name ends in -headless")}

// launchRules read what ends a start before the game's own code runs.
func launchRules() []rule {
	network := steps{byHand("check the machine's network, DNS and firewall; behind a proxy, set HTTPS_PROXY for mcsteward"), {Action: Restart}}
	return []rule{
		{kind: Download, severity: Fatal, blame: nobody, subject: "game", next: network, cause: "Paper's launcher, Paperclip, failed to download Mojang's server jar{network}.",
			pattern: `Failed to download (?:mojang_\S+\.jar|(?:original|vanilla) jar)|Hash check failed for downloaded file|Error downloading original jar|Invalid (?:original|vanilla) jar`},
		{kind: Download, severity: Fatal, blame: nobody, subject: "game", next: network, cause: "Fabric's launcher failed to download Mojang's server jar or its own libraries{network}.",
			pattern: `Failed to setup fabric server$|Failed to validate downloaded server jar`},
		{kind: Download, severity: Fatal, blame: nobody, subject: "game", next: network, cause: "The installer failed to download the server's files{network}.",
			pattern: `These libraries failed to download|Downloading minecraft server failed`},
		{kind: Launch, severity: Fatal, blame: nobody, subject: "folder", pattern: `Cannot run server in a directory with ! or \+|Paperclip may not run in a directory containing '!'`,
			cause: "The path of the server's folder holds a ! or a +, which Paper and Spigot refuse.", next: steps{byHand("rename the folder that has it")}},
		{kind: Launch, severity: Fatal, blame: nobody, pattern: `Unrecognized (?:VM )?option:? '?(?P<option>[^\s']+)`,
			cause: "This Java does not know the option {option}: it is misspelt, or belongs to another release of Java.",
			next:  steps{byHand("correct or remove it, in the start command or user_jvm_args.txt"), when("if the server is old", byHand("run it on the Java that its script was written for"))}},
		{kind: Launch, severity: Fatal, blame: nobody, pattern: `Invalid (?:(?:maximum|initial) heap|thread stack) size: (?P<option>\S+)`,
			cause: "Java refused the size in {option}. It must be a whole number and one letter, such as 4G, with no space or line end after it; a 32-bit Java takes less than 4G.",
			next:  steps{byHand("correct it, in the start command or user_jvm_args.txt")}},
		{kind: Launch, severity: Fatal, blame: nobody, cause: "Java refused its options.", next: steps{byHand("correct or remove the option that the quoted line names, in the start command or user_jvm_args.txt")},
			pattern: `Initial heap size set to a larger value|Improperly specified VM option|Error: VM option '|Too small (?:maximum|initial) heap|` +
				`Multiple garbage collectors selected|Conflicting collector combinations|Error opening zip file or JAR manifest missing|Option -XX:\S+ not supported|` +
				`Error: Could not find or load main class [-–—]?X|JVMJ9VM007E`},
		{kind: Launch, severity: Fatal, blame: nobody, pattern: `Found multiple arguments for option (?P<option>[\w.-]+)`,
			cause: "The start command gives the option {option} twice.", next: steps{byHand("remove one, in the command or in the argument files that it names")}},
		{kind: Launch, severity: Fatal, blame: nobody, pattern: `joptsimple\.\w+Exception: (?:(?P<option>\S+) is not a recognized option)?|(?P<option>\S+) is not a recognized option$`,
			cause: "The server does not know the option {option|that the quoted line names} in its start command.", next: steps{byHand("remove it; Java's own options go before -jar")}},
		{kind: Launch, severity: Fatal, blame: nobody, cause: "The start script cannot find or run Java.", next: steps{byHand("install Java, or give its full path in the script")},
			pattern: `(?:\S+: (?:line )?\d+: (?:exec: )?|\w*sh: )\S*java: (?:(?:command )?not found|No such file|Permission denied|cannot execute)|'java' is not recognized as`},
		{kind: Launch, severity: Fatal, blame: nobody, cause: "The server's jar is missing, unreadable or damaged, or its installation is incomplete.",
			next: steps{byHand("check the file that the start command names, and download or install the server again")},
			pattern: `Error: (?:Unable to access jarfile|Invalid or corrupt jarfile|Could not find or load main class|could not open |An unexpected error occurred while trying to open file )|no main manifest attribute, in |Missing game jar at |` +
				`The Minecraft server \.JAR is missing|Minecraft game provider couldn't locate the game|Could not locate Minecraft|(?:The patched Minecraft|The NeoForge) jar is (?:missing|corrupted)|` +
				`Your NeoForge installation is corrupted|We appear to be missing one or more essential library files|Invalid paths argument, contained no existing paths|` +
				`Cannot find launch target|Missing minecraft resource!|Failed to find Minecraft resource version|Could not find net/minecraft/\S+ in classloader|` +
				`java\.lang\.module\.FindException: Module \S+ not found`},
		{kind: Launch, severity: Fatal, blame: nobody, subject: "cache", cause: "Paper's jar, or Mojang's in its cache, is damaged.",
			next:    steps{byHand("delete the cache folder, and download Paper again")},
			pattern: `Hash check (?:failed for extract|of (?:input|patch) file failed)|Patch not applied correctly|Failed to (?:read vanilla jar and patch file|patch vanilla jar)`},
		{kind: Launch, severity: Fatal, blame: nobody, subject: "cache", pattern: `Generated deobfuscated JARs contain no classes|error remapping game jars|Error reading .*\.fabric[/\\].*\.jar`,
			cause: "The game's jar in Fabric's cache is damaged.", next: steps{byHand("delete the .fabric folder, which the next start makes again")}},
	}
}
