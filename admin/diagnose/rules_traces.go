package diagnose

import (
	"maps"
	"slices"
	"strings"
)

const noProvider = "{who} found no provider for a service that it needs, most often an economy, permissions or chat through Vault."

var providerSteps = steps{byHand("install the plugin that provides it, such as EssentialsX for money or LuckPerms for permissions and chat, and Vault"), {Action: Restart}}

// traceRules explain exceptions whose own words say too little. Each reads the innermost
// exception, and if it has frames, fits only a stack trace that holds one.
func traceRules() []rule {
	const bareNull = `java\.lang\.NullPointerException`
	return []rule{
		{kind: MissingDependency, severity: Broken, detail: true, subject: "provider", cause: noProvider, next: providerSteps,
			pattern: bareNull + `: Cannot invoke "(?:org\.bukkit\.plugin\.RegisteredServiceProvider|net\.milkbowl\.vault)\.`},
		{kind: MissingDependency, severity: Broken, detail: true, subject: "provider", cause: noProvider, next: providerSteps,
			pattern: bareNull + `(?:: null)?$`, frames: []string{".setupEconomy(", ".setupChat(", ".setupPermissions(", ".enableEconomy("}},
		{kind: Incompatible, severity: Broken, detail: true, pattern: `java\.lang\.UnsupportedOperationException`, frames: []string{".CraftScheduler.handle("},
			cause: "{who} uses Bukkit's scheduler, which Folia does not have.", next: steps{update("{who|}", "to a build that is made for Folia"), or(disable("{who|}"))}},
		{kind: WrongRelease, severity: Broken, detail: true, next: updateOrDisable, frames: []string{".onEnable(", ".onLoad(", ".<clinit>("},
			pattern: `java\.lang\.ArrayIndexOutOfBoundsException: Index 3 out of bounds for length 3$`,
			cause:   "{who} probably reads the server's version from a package name, which Paper has not had since 1.20.5, and so is made for another version."},
		{kind: Threading, severity: Broken, detail: true, pattern: `java\.lang\.ArrayIndexOutOfBoundsException`, frames: []string{"OpenHashSet.rehash(", "OpenHashMap.rehash(", "Iterator.nextEntry("},
			cause: threadingCause, next: threadingSteps},
		{kind: Launch, severity: Broken, detail: true, blame: nobody, subject: "folder", pattern: `java\.lang\.(?:IllegalArgumentException|NullPointerException)$`,
			frames: []string{".paperclip.Agent.addToClassPath(", ".paperclip.Paperclip.setupEnv("},
			cause:  "Paper's launcher cannot read its own files, as happens when the folder's path holds unusual characters.",
			next:   steps{byHand("move the server to a path of plain letters and digits, outside any folder that is synchronised with a cloud")}},
	}
}

// complaintRules read the phrases in which authors commonly say what their plugin lacks.
func complaintRules() []rule {
	names := slices.Compact(slices.Sorted(maps.Values(libraries)))
	library := `\b(?P<what>` + strings.Join(names, "|") + `)\b`
	return []rule{
		{kind: MissingDependency, severity: Broken, detail: true, subject: "provider", cause: noProvider, next: providerSteps,
			pattern: `(?i).{0,120}\b(?:(?:no|not find|without) (?:\w+ ){0,2}(?:economy|permissions?) (?:plugin|provider|system|service)|economy (?:plugin |provider )?(?:was )?not found|no economy (?:was )?found)`},
		{kind: MissingDependency, severity: Broken, detail: true, cause: "{who} says that it needs {what}.", next: installOrDisable,
			pattern: `.{0,120}(?:(?i:\b(?:not find|n't find|unable to find|requires?|needs?|missing|without|install|no):? (?:the |plugin |dependency:? )*)` + library + `|` +
				library + `(?i: (?:plugin |dependency )?(?:is |was |could )?(?:not (?:be )?(?:found|installed|enabled|detected|loaded)|missing|required)))`},
	}
}

// exceptionRules read only the class of an exception, and so are the last to be tried.
func exceptionRules() []rule {
	return []rule{
		// Loaders translate their reasons, and reword them from release to release.
		{kind: Incompatible, severity: Broken, detail: true, vague: true, blame: nobody, pattern: `[\w.]+\.(?:FormattedException|Mod(?:Resolution|Solving)Exception)\b`,
			cause: "The loader refused these mods, for the quoted reason.", next: steps{readLog("", "for the whole list"), byHand("install, update or take out the mods that it names"), {Action: Restart}}},
		{kind: Database, severity: Broken, detail: true, pattern: `[\w.]+\.\w*(?:SQL|Sql|Mongo|Jedis)\w*Exception\b`, cause: "The database{ofWho} reported an error.",
			next: steps{byHand("check the database settings of {who|the plugin} against that error"), when("if they are right", update("{who|the plugin}", "after backing its database up"))}},
		{kind: BadSettings, severity: Broken, detail: true, vague: true, cause: "{who|The server} met a value that it cannot read, most often one in its settings.",
			pattern: `java\.(?:lang\.NumberFormat|time\.format\.DateTimeParse|util\.regex\.PatternSyntax|net\.(?:MalformedURL|URISyntax)|nio\.file\.InvalidPath)Exception|No enum constant |Invalid UUID string`,
			next: steps{byHand("search the settings of {who|the server} for the quoted value, and correct it"),
				when("if it is not there, or is part of a version number", update("{who|the server}", "to a build for this Minecraft version and this Java"))}},
		{kind: Download, severity: Broken, detail: true, vague: true, cause: "{who|The server} could not reach a service on the network{network}.",
			pattern: `java\.net\.(?:UnknownHost|Connect|SocketTimeout|NoRouteToHost|http\.Http\w*Timeout)Exception|javax\.net\.ssl\.|Server returned HTTP response code|java\.io\.FileNotFoundException: https?:`,
			next:    steps{byHand("check the machine's network and DNS, and any address in the settings of {who|the server}"), when("if they are right", update("{who|the server}", "since the service may have moved"))}},
		{kind: Files, severity: Broken, detail: true, vague: true, pattern: `java\.(?:io\.FileNotFound|nio\.file\.NoSuchFile)Exception`, cause: "{who|The server} cannot open a file that it needs.",
			next: steps{byHand("put the quoted file or its folder back, or correct the setting that names it"), when("otherwise", byHand("install {who|the server} again"))}},
		{kind: Files, severity: Broken, detail: true, vague: true, pattern: `java\.nio\.file\.(?:FileAlreadyExists|DirectoryNotEmpty|NotDirectory)Exception`,
			cause: "A file or folder is in the way of one that {who|the server} writes.", next: steps{byHand("move the quoted one elsewhere"), {Action: Restart}}},
		{kind: BadSettings, severity: Broken, detail: true, vague: true, pattern: `java\.nio\.charset\.(?:MalformedInput|UnmappableCharacter)Exception`,
			cause: "A text file{ofWho} is not in the encoding that is expected.", next: steps{byHand("save the file that was last edited as UTF-8"), {Action: Restart}}},
	}
}

// traceCause returns the first trace rule that fits a failure, if any does.
func (f failure) traceCause() []match {
	for _, r := range allRules().traces {
		if m, ok := firstMatch([]rule{r}, f.root, false); ok && (r.frames == nil || f.hasFrame(r.frames...)) {
			m.line = f.quote()
			return []match{m}
		}
	}
	return nil
}
