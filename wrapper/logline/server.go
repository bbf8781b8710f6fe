package logline

import (
	"strings"

	"github.com/mcsteward/mcsteward/internal/affix"
)

// serverEvent reads the server's reports about itself. It switches on the first
// letter so that an ordinary line costs a few comparisons.
func serverEvent(m string) Event {
	has := func(prefix string) bool { return strings.HasPrefix(m, prefix) }
	switch m[0] {
	case 'S':
		return startStopEvent(m)
	case 'T':
		return reportEvent(m)
	case 'D':
		if rest, ok := strings.CutPrefix(m, "Done ("); ok {
			if took, rest, _ := strings.Cut(rest, ")"); strings.HasPrefix(rest, "! For help, type ") || rest == "!" {
				return Event{Kind: Done, Text: took}
			}
		}
	case 'U':
		if rest, ok := strings.CutPrefix(m, "UUID of player "); ok {
			if name, id, _ := strings.Cut(rest, " is "); IsPlayerName(name) && len(id) == 36 {
				return Event{Kind: PlayerUUID, Name: name, Text: id}
			}
		}
	case 'C':
		if has("Can't keep up! ") {
			return Event{Kind: Lag, Number: numberAfter(m, " Running ")}
		}
	case 'A':
		if has("A single server tick took ") || has("A single server tick has taken ") {
			return Event{Kind: Watchdog}
		}
	case 'Y':
		if has("You need to agree to the EULA in order to run the server.") {
			return Event{Kind: EULA}
		}
	case '*':
		if has("**** FAILED TO BIND TO PORT!") {
			return Event{Kind: PortInUse}
		}
	case 'E', 'I':
		if m == "Encountered an unexpected exception" || m == "Exception in server tick loop" ||
			m == "Incompatible mods found!" || m == "Incompatible mod set!" {
			return Event{Kind: Crash}
		}
	case 'F', 'L', 'M', 'N':
		if m == "Failed to start the minecraft server" || m == "Minecraft has crashed!" ||
			has("Failed to load datapacks, can't proceed with server load") {
			return Event{Kind: Crash}
		}
		return loaderEvent(m)
	}
	return Event{}
}

// HoldsDone reports whether the "Done" message follows a header that Parse cannot
// read. A player could write the same, so it counts only before the server is ready.
func HoldsDone(line string) bool {
	start := strings.Index(line, "Done (")
	return start >= 0 && serverEvent(line[start:]).Kind == Done && !strings.HasSuffix(line, ")!")
}

// isFailedSave knows the wordings of the game, and of Paper's chunk system.
func isFailedSave(m string) bool {
	rest, ok := strings.CutPrefix(m, "Failed to ")
	if !ok {
		return affix.HasPrefix(m, "Could not save data ", "Couldn't save chunk", "Exception closing the level")
	}
	return affix.HasPrefix(rest, "save level", "save the world", "save chunk", "save player data", "save entity data", "save poi data",
		"store chunk", "store entity chunk", "write chunk", "flush chunk storage", "synchronize chunks")
}

func startStopEvent(m string) Event {
	if m == "Stopping server" {
		return Event{Kind: Stopping}
	}
	if release, ok := strings.CutPrefix(m, "Starting minecraft server version "); ok {
		return Event{Kind: Version, Text: release}
	}
	if address, ok := strings.CutPrefix(m, "Starting Minecraft server on "); ok {
		return Event{Kind: Listening, Text: address}
	}
	if _, ok := between(m, "Server empty for ", " seconds, pausing"); ok {
		return Event{Kind: Paused}
	}
	return Event{}
}

func reportEvent(m string) Event {
	if path, ok := strings.CutPrefix(m, "This crash report has been saved to: "); ok {
		return Event{Kind: CrashReport, Text: path}
	}
	if rest, ok := strings.CutPrefix(m, "This server is running "); ok {
		if name, rest, ok := strings.Cut(rest, " version "); ok {
			build, _, _ := strings.Cut(rest, " ")
			if name == "CraftBukkit" && strings.Contains(build, "Spigot") {
				name = "Spigot"
			}
			return Event{Kind: Flavour, Name: name, Text: build}
		}
	}
	if strings.HasPrefix(m, "The server has stopped responding!") {
		return Event{Kind: Watchdog}
	}
	if strings.HasPrefix(m, "The server has not responded for ") {
		return Event{Kind: Stalled, Number: numberAfter(m, " for ")}
	}
	return Event{}
}

// loaderEvent reads the line with which a mod loader announces itself.
func loaderEvent(m string) Event {
	if rest, ok := strings.CutPrefix(m, "Loading Minecraft "); ok {
		_, loader, _ := strings.Cut(rest, " with ")
		if name, build, ok := strings.Cut(loader, " Loader "); ok {
			return Event{Kind: Flavour, Name: name, Text: build}
		}
	}
	if strings.HasPrefix(m, "Forge mod ") || strings.HasPrefix(m, "NeoForge mod ") {
		if name, rest, ok := strings.Cut(m, " mod loading, version "); ok {
			build, _, _ := strings.Cut(rest, ",")
			return Event{Kind: Flavour, Name: name, Text: build}
		}
	}
	return Event{}
}

// jvmEvent reads what the JVM and launchers print outside the logger.
func jvmEvent(m string) Event {
	// The launcher indents the error that kept it from loading the main class.
	m, fatal := strings.CutPrefix(m, "\t")
	if rest, ok := strings.CutPrefix(m, `Exception in thread "`); ok {
		var thread string
		thread, m, _ = strings.Cut(rest, `" `)
		fatal = thread == "main" || thread == "ServerMain"
	}
	m = strings.TrimPrefix(m, "Caused by: ")
	if class, ok := strings.CutPrefix(m, "java.lang.UnsupportedClassVersionError: "); ok {
		if !fatal && !strings.HasPrefix(class, "net/minecraft/") {
			return Event{} // A plugin's class: the server runs on without it.
		}
		return Event{Kind: WrongJava, Number: JavaNeeded(class)}
	}
	if rest, ok := strings.CutPrefix(strings.TrimPrefix(m, "Exception: "), "java.lang.OutOfMemoryError"); ok {
		return Event{Kind: OutOfMemory, Text: strings.TrimLeft(rest, ": ")}
	}
	const needsJava = " requires running the server with Java "
	switch {
	case strings.HasPrefix(m, "Minecraft ") && strings.Contains(m, needsJava):
		return Event{Kind: WrongJava, Number: numberAfter(m, needsJava)}
	case strings.HasPrefix(m, "Unsupported Java detected (") && !strings.Contains(m, "the check was skipped"):
		return Event{Kind: WrongJava, Number: numberAfter(m, "at least Java ")}
	case fatal && (strings.Contains(m, "Unsupported class file major version ") || strings.Contains(m, "AppClassLoader cannot be cast to ") ||
		strings.Contains(m, "sun.security.util.ManifestEntryVerifier")):
		return Event{Kind: CannotStart, Text: "this Java is too new for the server; run it on the Java that its Minecraft version was made for"}
	case strings.HasPrefix(m, "java.io.IOException: Unable to tunnel through proxy. "):
		return Event{Kind: DownloadFailed, Number: numberAfter(m, `"HTTP/1.1 `) + numberAfter(m, `"HTTP/1.0 `)}
	case strings.HasPrefix(m, "Failed to download ") && strings.HasSuffix(m, ".jar"), // Paperclip
		strings.HasPrefix(m, "java.io.IOException: Request to http"): // Fabric's launcher
		return Event{Kind: DownloadFailed, Number: numberAfter(m, `Proxy returns "HTTP/1.1 `)}
	case strings.HasSuffix(m, "already locked (possibly by other Minecraft instance?)"):
		// The exception is an inner class, whose name vanilla obfuscates up to 1.21.11.
		if class, _, _ := strings.Cut(m, " "); strings.Contains(class, "$") && strings.HasSuffix(class, ":") {
			return Event{Kind: WorldLocked}
		}
	}
	for _, refusal := range launchRefusals {
		if strings.HasPrefix(m, refusal.start) {
			return Event{Kind: CannotStart, Text: refusal.reason}
		}
	}
	return Event{}
}

// launchRefusals are the lines with which Java or a launcher gives up for a reason that only the owner can remove.
var launchRefusals = [...]struct{ start, reason string }{
	{"Cannot run server in a directory with ! or +", "the path of the server's folder holds a ! or a +; rename that folder"},
	{"Paperclip may not run in a directory containing '!'", "the path of the server's folder holds a !; rename that folder"},
	{"Error: Could not find or load main class @", "this Java is too old to read the start command's @ files; install the Java that this Minecraft version needs"},
	{"Error: Could not create the Java Virtual Machine", "Java refused its options; correct the start command"},
	{"Error: Unable to access jarfile ", "the jar that the start command names is missing"},
	{"Error: Invalid or corrupt jarfile ", "the jar that the start command names is damaged; download it again"},
	{"no main manifest attribute, in ", "the jar that the start command names is not a server"},
}

// JavaNeeded returns the Java release that the text of an
// UnsupportedClassVersionError asks for, or 0.
func JavaNeeded(text string) int {
	const classVersionOfJava0 = 44
	return max(0, numberAfter(text, "(class file version ")-classVersionOfJava0)
}

// isRestart reads what Bukkit's restart command prints, straight to standard output.
func isRestart(m string) bool {
	m = strings.TrimPrefix(strings.TrimPrefix(m, "[STDOUT]: "), "[org.spigotmc.RestartCommand] ")
	_, noScript := between(m, "Startup script '", "' does not exist! Stopping server.")
	return noScript || strings.HasPrefix(m, "Attempting to restart with ")
}

// IsBukkit reports whether the Name of a Flavour event is that of a server for Bukkit's plugins.
func IsBukkit(flavour string) bool {
	return flavour != "Fabric" && flavour != "Quilt" && flavour != "Forge" && flavour != "NeoForge"
}
