package diagnose

import (
	"iter"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/internal/affix"
	"github.com/mcsteward/mcsteward/internal/lazy"
)

// obfuscatedClass is a class of the game as vanilla, or Fabric, names it up to 1.21.11.
const obfuscatedClass = `(?:[a-z]{1,3}|net\.minecraft\.class_\d+)`

var (
	// wrapping is what may stand before a message: a label, a plugin's tag, or an exception that carries it.
	wrapping = regexp.MustCompile(`^(?:Caused by(?: \d+)?: |(?:Failure|Exception) message: |Exception in thread "[^"]*" |Error during pre-loading phase: |` +
		`\[[^\]]{1,100}\]:? |(?:[a-z][\w$]*\.)+[A-Z][\w$]*: |` + obfuscatedClass + `: )`)
	exceptionLine = &lazy.Regexp{Pattern: `^(?:Caused by(?: \d+)?: |Exception message: |Exception in thread "[^"]*" )?((?:[a-z][\w$]*\.)+[\w$]*(?:Exception|Error|Throwable)\b.*)`}
	// frameLine is "at loader/module@version/Class.method(Source) ~[jar:version]".
	frameLine = &lazy.Regexp{Pattern: `^(?:at )?((?:[^/(]*/)*?)([\w$.]+)(?:/0x\w+)?\.([\w$<>-]+)\([^)]*\)(?: ~?\[([^\]:%!]*(?:%2[0bB][^\]:%!]*)*))?`}
	// mergedMethod is a mod's method that Mixin has copied into a class of the game.
	mergedMethod = &lazy.Regexp{Pattern: `^[a-zA-Z]+\$[a-z]{3}\d{3}\$([a-z][a-z0-9_-]+)\$`}
)

// unwrap returns the line, and then each message nested in it.
func unwrap(line string) []string {
	const deepest = 8
	messages := []string{line}
	for len(messages) < deepest {
		prefix := wrapping.FindString(line)
		if prefix == "" && exceptionLine.MatchString(messages[0]) {
			prefix = textBeforeException(line)
		}
		if prefix == "" {
			break
		}
		line = line[len(prefix):]
		messages = append(messages, line)
	}
	return messages
}

var quotedException = &lazy.Regexp{Pattern: `^([^"':]{1,200}: )(?:[a-z][\w$]*\.){2,}[\w$]+(?:Exception|Error)\b`}

// textBeforeException returns the words with which one exception's message introduces another, or "".
func textBeforeException(message string) string {
	if parts := quotedException.FindStringSubmatch(message); parts != nil {
		return parts[1]
	}
	return ""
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
	"net.dv8tion.", "com.typesafe.", "com.fasterxml.", "kotlinx.", "org.joml.", "redis.clients.", "com.mongodb.", "org.mozilla.", "org.openjdk.", "blue.endless.jankson.",
	"org.bstats.", "org.mcstats.", "okhttp3.", "okio.", "org.json.", "org.eclipse.jetty.", "org.hibernate.", "org.jooq.", "org.reflections.", "javassist.", "net.bytebuddy.", "org.graalvm.",
}

func isPlatform(class string) bool {
	// The game's obfuscated classes have no package.
	return !strings.Contains(class, ".") || affix.HasPrefix(class, platform...)
}

// passThrough marks the packages of mods and plugins that wrap the game's own work, to speed
// it up, watch it or relay its events. They are in many traces without being at fault.
var passThrough = []string{
	".lithium.", ".c2me.", ".modernfix.", ".canary.", ".radium.", ".servercore.", ".starlight.", ".ferritecore.", ".neruina.", "observable.", "me.lucko.spark.",
	"dev.architectury.", "notenoughcrashes.", "thedarkcolour.", "org.sinytra.", "com.comphenix.", "com.viaversion.", ".retrooper.",
}

// suspects yields the plugins and mods in a trace, innermost first and with repeats.
// With each comes whether it only passes the game's own call on.
func suspects(trace []string, installed plugins.List) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		depth := 0
		for _, line := range trace {
			f, ok := parseFrame(line)
			who, passes := "", false
			switch merged := mergedMethod.FindStringSubmatch(f.method); {
			case !ok:
			case merged != nil && !strings.HasPrefix(merged[1], "fabric-"):
				who, passes = merged[1], strings.HasPrefix(f.method, "wrap") || containsAny("."+merged[1]+".", passThrough)
			case !isPlatform(f.class):
				who, passes = ownerOf(f.class, f.origin, installed), containsAny(f.class, passThrough)
			case f.method == "main":
				return // Below it is only whatever launched the game.
			}
			if who != "" && !yield(who, passes && depth > 0) {
				return
			}
			if !affix.HasPrefix(f.class, "java.", "jdk.", "sun.") {
				depth++
			}
		}
	}
}

// suspect names the first plugin or mod in a trace that does more than pass the call on, or returns "".
func suspect(trace []string, installed plugins.List) string {
	for who, passes := range suspects(trace, installed) {
		if !passes {
			return who
		}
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
	return projectOf(home)
}

// projectOf cuts a package down to the part that names a project, such as com.example.shop.
func projectOf(javaPackage string) string {
	parts, length := strings.Split(javaPackage, "."), 3
	if len(parts) > 1 && (parts[1] == "github" || parts[1] == "gmail") {
		length++
	}
	parts = parts[:min(len(parts), length)]
	// Without a domain in front, the project's own folders begin sooner.
	if i := slices.IndexFunc(parts, func(part string) bool { return slices.Contains(commonFolders, part) }); i > 1 || i == 1 && len(parts[0]) > 3 {
		parts = parts[:i]
	}
	return strings.Join(parts, ".")
}

var commonFolders = strings.Fields("api block blocks client common config core entity event events init item items lib libs mixin mixins server tile util utils world")

func containsAny(text string, marks []string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}
