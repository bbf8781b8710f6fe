package diagnose

// traceRules explain exceptions whose own words say too little. Each reads the innermost
// exception, and fits only if the stack trace holds one of its frames.
func traceRules() []rule {
	const bareNull = `java\.lang\.NullPointerException`
	provider := steps{byHand("install the plugin that provides it, such as EssentialsX for money or LuckPerms for permissions and chat, and Vault"), {Action: Restart}}
	const noProvider = "{who} found no provider for a service that it needs, most often an economy, permissions or chat through Vault."
	return []rule{
		{kind: MissingDependency, severity: Broken, detail: true, subject: "provider", cause: noProvider, next: provider,
			pattern: bareNull + `: Cannot invoke "(?:org\.bukkit\.plugin\.RegisteredServiceProvider|net\.milkbowl\.vault)\.`, frames: []string{"."}},
		{kind: MissingDependency, severity: Broken, detail: true, subject: "provider", cause: noProvider, next: provider,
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

// traceCause returns the trace rule that fits a failure.
func (f failure) traceCause() (match, bool) {
	for _, r := range allRules().traces {
		if m, ok := firstMatch([]rule{r}, f.root, false); ok && f.hasFrame(r.frames...) {
			return m, true
		}
	}
	return match{}, false
}
