package diagnose

import (
	"iter"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/internal/affix"
)

// obfuscatedClass is a class of the game as vanilla, or Fabric, names it up to 1.21.11.
const obfuscatedClass = `(?:[a-z]{1,3}|net\.minecraft\.class_\d+)`

var (
	// wrapping is what may stand before a message: a label, a plugin's tag, or an exception that carries it.
	wrapping = regexp.MustCompile(`^(?:Caused by(?: \d+)?: |(?:Failure|Exception) message: |Exception in thread "[^"]*" |Error during pre-loading phase: |` +
		`\[[^\]]{1,100}\]:? |(?:[a-z][\w$]*\.)+[A-Z][\w$]*: |` + obfuscatedClass + `: )`)
	exceptionLine = regexp.MustCompile(`^(?:Caused by(?: \d+)?: |Exception message: |Exception in thread "[^"]*" )?((?:[a-z][\w$]*\.)+[\w$]*(?:Exception|Error|Throwable)\b.*)`)
	// frameLine is "at loader/module@version/Class.method(Source) ~[jar:version]".
	frameLine = regexp.MustCompile(`^(?:at )?((?:[^/(]*/)*?)([\w$.]+)(?:/0x\w+)?\.([\w$<>-]+)\([^)]*\)(?: ~?\[([^\]:%!]*(?:%2[0bB][^\]:%!]*)*))?`)
	// mergedMethod is a mod's method that Mixin has copied into a class of the game.
	mergedMethod = regexp.MustCompile(`^[a-zA-Z]+\$[a-z]{3}\d{3}\$([a-z][a-z0-9_-]+)\$`)
)

// unwrap returns the line, and then each message nested in it.
func unwrap(line string) []string {
	const deepest = 8
	messages := []string{line}
	for len(messages) < deepest {
		prefix := wrapping.FindString(line)
		if prefix == "" {
			break
		}
		line = line[len(prefix):]
		messages = append(messages, line)
	}
	return messages
}

// frame is one line of a stack trace.
type frame struct {
	class, method string
	// origin is the jar or the mod that the line itself names, if any.
	origin string
}

func parseFrame(line string) (frame, bool) {
	parts := frameLine.FindStringSubmatch(line)
	if parts == nil {
		return frame{}, false
	}
	f := frame{class: parts[2], method: parts[3]}
	for loader := range strings.SplitSeq(parts[1], "/") {
		if module, _, versioned := strings.Cut(loader, "@"); versioned || strings.HasSuffix(loader, ".jar") {
			f.origin = module
		}
	}
	if jar, err := url.PathUnescape(parts[4]); f.origin == "" && err == nil && strings.HasSuffix(jar, ".jar") {
		f.origin = jar
	}
	return f, true
}

// platform starts the names of the game's, the loaders' and common libraries'
// classes. They are in every trace, and are hardly ever the ones at fault.
var platform = []string{
	"java.", "javax.", "jdk.", "sun.", "com.sun.", "kotlin.", "scala.", "net.minecraft.", "com.mojang.",
	"org.bukkit.", "org.spigotmc.", "io.papermc.", "com.destroystokyo.", "co.aikar.", "ca.spottedleaf.", "org.purpurmc.", "gg.pufferfish.", "net.md_5.",
	"net.fabricmc.", "org.quiltmc.", "net.minecraftforge.", "net.neoforged.", "cpw.mods.", "org.spongepowered.", "com.llamalad7.", "io.izzel.", "com.mohistmc.",
	"com.google.", "io.netty.", "it.unimi.", "org.apache.", "org.slf4j.", "org.objectweb.", "org.yaml.", "net.kyori.", "com.electronwill.", "org.lwjgl.", "joptsimple.",
	"jline.", "org.jline.", "net.minecrell.", "oshi.", "org.eclipse.aether.",
	"com.mysql.", "org.mariadb.", "org.postgresql.", "org.sqlite.", "org.h2.", "com.zaxxer.",
}

func isPlatform(class string) bool {
	// The game's obfuscated classes have no package.
	return !strings.Contains(class, ".") || affix.HasPrefix(class, platform...)
}

// suspects yields the plugins and mods in a trace, innermost first and with repeats.
func suspects(trace []string, installed plugins.List) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, line := range trace {
			f, ok := parseFrame(line)
			who := ""
			switch merged := mergedMethod.FindStringSubmatch(f.method); {
			case !ok:
			case merged != nil && !strings.HasPrefix(merged[1], "fabric-"):
				who = merged[1]
			case !isPlatform(f.class):
				who = ownerOf(f.class, f.origin, installed)
			case f.method == "main":
				return // Below it is only whatever launched the game.
			}
			if who != "" && !yield(who) {
				return
			}
		}
	}
}

// suspect names the first plugin or mod in a trace, or returns "".
func suspect(trace []string, installed plugins.List) string {
	for who := range suspects(trace, installed) {
		return who
	}
	return ""
}

// ownerOf names the jar that has a class; failing that its origin, or else its package.
func ownerOf(class, origin string, installed plugins.List) string {
	home := class[:strings.LastIndexByte(class, '.')]
	if len(installed.Find(origin)) > 0 {
		return origin
	}
	if p, ok := installed.Holding(home); ok {
		return p.File
	}
	if origin != "" {
		return origin
	}
	return home
}

// activities tell from a stalled thread's frames what it was doing, and what helps.
var activities = []struct {
	marks            []string
	doing, whatHelps string
}{
	{[]string{"java.sql.", "com.mysql.", "org.mariadb.", "org.sqlite.", "org.postgresql.", "com.zaxxer."}, "waiting for a database",
		"Check that the database is up and quick."},
	{[]string{"java.net.Socket", "java.net.Inet", "java.net.http.", "sun.net.www.http", "sun.net.www.protocol.http", "sun.security.ssl.", "NioSocketImpl"}, "waiting for the network",
		"Check the machine's network and DNS."},
	{[]string{"saveAllChunks", "saveEverything", "RegionFile", "FileDispatcher", "java.io.RandomAccessFile"}, "reading or writing the disk", "Check the disk's speed and free space."},
	{[]string{"getChunk", "syncLoad", "levelgen", "ChunkGenerator"}, "loading or generating chunks",
		"Pre-generate the world, lower view-distance, and look for teleports or map searches into new terrain."},
	{[]string{"HopperBlockEntity", "RedStoneWire", "Redstone", "NeighborUpdater", "Piston"}, "running hoppers or redstone", "Find and slow down the large machine or clock."},
	{[]string{"ServerFunctionManager", "FillCommand", "CommandBlock", "commands.Commands"}, "running a command or function", "Find the command block, data pack or command that does so much at once."},
	{[]string{"pathfinder", "pushEntities", "tickNonPassenger", "EntityTickList"}, "ticking entities", "Thin out crowded farms and dropped items, and lower simulation-distance."},
}

// activity goes by the innermost frame that tells anything.
func activity(trace []string) (doing, whatHelps string) {
	// A database is reached through the network, so its frames are never the innermost.
	if database := activities[0]; containsAny(strings.Join(trace, "\n"), database.marks) {
		return database.doing, database.whatHelps
	}
	for _, line := range trace {
		for _, a := range activities {
			if containsAny(line, a.marks) {
				return a.doing, a.whatHelps
			}
		}
	}
	return "", ""
}

func containsAny(text string, marks []string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}
