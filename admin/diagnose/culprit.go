package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/internal/lazy"
)

// basis is the evidence on which a culprit is named, or for which none is.
type basis int

const (
	noEvidence basis = iota
	namedByServer
	idInMessage
	frameInTrace
	ownsTickedThing
	loggedIt
)

// culprit trusts what the server says over an id in the message, and that over what a stack trace suggests.
func (x *excerpt) culprit(f failure, m match) (string, basis) {
	switch {
	case m.blame == nobody:
		return "", noEvidence
	case m.values["who"] != "":
		return m.values["who"], namedByServer
	case m.kind == NativeCrash:
		return nativeOwner(x.facts["nativeFrame"])
	case m.blame == inMessage:
		if ids := namespacesIn(m.line + " " + f.root); len(ids) > 0 && m.kind != Mixin {
			return ids[0], idInMessage
		}
		return "", noEvidence
	case m.kind == ClientOnly && f.hasFrame("org.spongepowered.asm.mixin.transformer."):
		return "", noEvidence // A client-only mod's mixin fails in whichever mod first loads its target.
	case f.situation.values["who"] != "":
		callee := x.callee(f)
		if m.blame == anywhere || callee == "" {
			return f.situation.values["who"], namedByServer
		}
		return callee, frameInTrace
	}
	if class := strings.ReplaceAll(m.values["class"], "/", "."); !isPlatform(class) {
		if f.situation.severity != Fatal {
			return ownerOf(class, "", x.installed), namedByServer
		}
		if !f.hasFrame("LaunchClassLoader.", "TransformingClassLoader.", "KnotClassDelegate.", "ModuleClassLoader.") {
			return "", noEvidence // It is the main class of a server that we do not know.
		}
	}
	// A plugin that logs trouble with settings or a database means its own.
	logger := x.loggingPlugin()
	if logger != "" && (m.kind == BadSettings || m.kind == Database) {
		return logger, namedByServer
	}
	for _, id := range namespacesIn(f.root) {
		if len(x.installed) == 0 || len(x.installed.Find(id)) > 0 {
			return id, idInMessage
		}
	}
	for _, trace := range slices.Backward(f.traces) {
		if who := suspect(trace, x.installed); who != "" {
			return who, frameInTrace
		}
	}
	if namespace := x.facts["namespace"]; namespace != "" && namespace != "minecraft" {
		return namespace, ownsTickedThing
	}
	if who := x.namedInChain(f, m.values["missing"]); who != "" && m.kind != ClientOnly { // The class that a server refuses is not the one at fault.
		return who, idInMessage
	}
	if logger != "" && f.situation.severity == Fatal {
		return logger, loggedIt // Mods that handle crashes log those of others.
	}
	if logger != "" {
		return logger, namedByServer
	}
	if len(f.traces) > 0 {
		return "", frameInTrace
	}
	return "", noEvidence
}

// callee returns the plugin or mod in whose code the error arose, if the one that the server names only called it.
func (x *excerpt) callee(f failure) string {
	if len(f.traces) == 0 {
		return ""
	}
	named, _ := identify(f.situation.values["who"], x.installed)
	first := ""
	for who := range suspects(f.traces[len(f.traces)-1], x.installed) {
		if name, _ := identify(who, x.installed); resembles(name, named) {
			return first
		}
		first = cmp.Or(first, who)
	}
	return ""
}

// loggingPlugin returns the plugin whose tag starts the entry, or "".
func (x *excerpt) loggingPlugin() string {
	tag := pluginTag.FindStringSubmatch(x.lines[0])
	// A library tags its lines with the name of a class.
	if tag == nil || x.origin == unlogged || containsAny(tag[1], paperLoaders) || slices.Contains(loaderTags, tag[1]) || strings.Count(tag[1], ".") > 1 {
		return ""
	}
	return tag[1]
}

// loaderTags are those of Forge and of the game itself, in old logs.
var loaderTags = []string{"ForgeModLoader", "FML", "Forge", "MinecraftForge", "Minecraft", "Minecraft-Server"}

// paperLoaders are parts of Paper that tag their lines as plugins do.
var paperLoaders = []string{"PluginLoadingStrategy", "ProviderSource", "ProviderStorage", "EntrypointUtil", "PluginInitializerManager", "PluginRemapper", "ChunkTaskScheduler", "ChunkHolderManager", "LibraryLoader", "RegionFileIO", "MoonriseCommon", "LoadOrderTree"}

// nativeOwner knows the one native library that many servers run without knowing it.
func nativeOwner(frame string) (string, basis) {
	if containsAny(frame, []string{"spark", "asyncProfiler"}) {
		return "spark", frameInTrace
	}
	return "", noEvidence
}

var (
	resourceID = &lazy.Regexp{Pattern: `(?:^|[\s\[{('"=#,])([a-z][a-z0-9_-]{2,63}):[a-z][a-z0-9_/]+`}
	// commonNamespaces belong to the game and the loaders, or start an address.
	commonNamespaces = []string{"minecraft", "forge", "neoforge", "fabric", "quilt", "bukkit", "paper", "brigadier", "jdbc", "jar", "file", "union", "mod", "java", "class"}
)

// namespacesIn returns the mods whose ids, such as forestmod:old_wood, are in a message.
func namespacesIn(message string) (namespaces []string) {
	for _, id := range resourceID.FindAllStringSubmatch(message, 200) {
		if !slices.Contains(commonNamespaces, id[1]) && !slices.Contains(namespaces, id[1]) {
			namespaces = append(namespaces, id[1])
		}
	}
	return namespaces
}

// setCulprit fills in the values that speak of the culprit, who may be "".
func (m match) setCulprit(who string, evidence basis) {
	m.values["who"], m.values["blame"] = who, ""
	if who == "" {
		if evidence == frameInTrace {
			m.values["blame"] = "; the stack trace points to no plugin or mod"
		}
		return
	}
	m.values["ofWho"], m.values["orOlderBuild"] = " of "+who, ", or use an older build of "+who
	m.values["blame"] = map[basis]string{
		namedByServer: "; the log names ", idInMessage: "; the message names ", frameInTrace: "; the stack trace points to ", ownsTickedThing: "; it comes from ",
		loggedIt: "; it was logged by ",
	}[evidence] + who
}

// otherSuspects is a sentence on the other plugins and mods in a failure, or "". Where two
// clash, the one that throws is often not the one at fault.
func (x *excerpt) otherSuspects(f failure, culprit string) string {
	const most, framesRead = 3, 60
	known := []string{cmp.Or(culprit, "?")}
	list := func(label string, candidates []string) string {
		start := len(known)
		for _, who := range candidates {
			name, _ := identify(who, x.installed)
			if len(known)-start < most && !slices.ContainsFunc(known, func(other string) bool { return resembles(name, other) }) {
				known = append(known, name)
			}
		}
		if len(known) == start {
			return ""
		}
		return label + strings.Join(known[start:], ", ") + "."
	}
	inMessage := list(" Also in the message: ", namespacesIn(f.root))
	if slices.ContainsFunc(f.causes, func(m match) bool { return m.kind == WorldGeneration || m.kind == DataPack }) {
		return inMessage // The trace shows only who asked for the data.
	}
	var inTraces []string
	for _, trace := range slices.Backward(f.traces) {
		for who := range suspects(trace[:min(len(trace), framesRead)], x.installed) {
			inTraces = append(inTraces, who)
		}
	}
	// The server called the one that it names, so the outermost package is that one's own.
	if last := len(inTraces) - 1; last >= 0 && culprit != "" && f.situation.values["who"] != "" && !strings.HasSuffix(inTraces[last], ".jar") && strings.Contains(inTraces[last], ".") {
		known = append(known, inTraces[last])
	}
	if culprit == "" {
		return inMessage + list(" The call only passed through ", inTraces)
	}
	return inMessage + list(" Also in the trace: ", inTraces)
}

// resembles tells that two names, of a mod, its jar or its packages, are likely one mod's.
func resembles(a, b string) bool {
	root := func(name string) string {
		parts := strings.Split(name, ".")
		return simplify(strings.Join(parts[:min(len(parts), 2)], ""))
	}
	return strings.Contains(simplify(a), root(b)) || strings.Contains(simplify(b), root(a))
}

var jarSuffix = &lazy.Regexp{Pattern: `(?i)[-_ ](?:bukkit|paper|spigot|fabric|forge|neoforge|v?\d).*|\.jar$`}

// isJarOf tells that a culprit, which may be known only by its file, is that plugin and not an add-on to it.
func isJarOf(culprit, name string) bool {
	return simplify(jarSuffix.ReplaceAllString(culprit, "")) == simplify(name)
}

// mixinFileWords are what the name of a mixin configuration adds to its mod's id.
var mixinFileWords = &lazy.Regexp{Pattern: `^(?:mixins?\.)?([\w-]+?)(?:[._-](?:mixins?|common|fabric|forge|neoforge))*\.json$`}

// identify turns a file, an id, a nested mod or a mixin configuration into the plugin's own name and jar.
func identify(who string, installed plugins.List) (name, jar string) {
	found := installed.Find(who)
	if p, ok := installed.Holding(who); len(found) == 0 && ok && (strings.HasSuffix(who, ".json") || !strings.Contains(who, ".")) {
		found = plugins.List{p}
	}
	if len(found) == 0 {
		return clip(cmp.Or(mixinFileWords.ReplaceAllString(who, "$1"), who), 100), ""
	}
	if len(found) == 1 {
		jar = found[0].File
	}
	return clip(strings.Join(strings.Fields(found[0].Name), " "), 100), jar
}

// modOfMixin names the mod that a mixin class belongs to or, without its jar, its package.
func modOfMixin(class string, installed plugins.List) string {
	if !strings.Contains(class, ".") {
		return class
	}
	name, _ := identify(ownerOf(class, "", installed), installed)
	name, _, _ = strings.Cut(name, ".mixin")
	return name
}

// asksForOwnClass reports whether the code that missed a class is of that class's own project.
func (f failure) asksForOwnClass(missing string) bool {
	if len(f.traces) == 0 {
		return false
	}
	for _, line := range f.traces[len(f.traces)-1] {
		if asker, ok := parseFrame(line); ok && !isPlatform(asker.class) {
			return projectOf(asker.class) == projectOf(strings.ReplaceAll(missing, "/", "."))
		}
	}
	return false
}

// libraryOf names the plugin or mod that a class or a member belongs to, or returns "".
func libraryOf(member string, installed plugins.List) string {
	for name := strings.ReplaceAll(member, "/", "."); strings.Contains(name, "."); {
		name = name[:strings.LastIndexByte(name, '.')]
		if library := libraries[name]; library != "" {
			return library
		}
		// A shorter package, such as com.github, is shared by strangers.
		if p, ok := installed.Holding(name); ok && strings.Count(name, ".") > 1 && !isPlatform(name+".") {
			library, _ := identify(p.File, installed)
			return library
		}
	}
	return ""
}
