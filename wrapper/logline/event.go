package logline

import (
	"strings"
	"unicode"
)

// Kind names what a line reports.
type Kind uint8

// The kinds of event. Each comment gives the fields of Event that are set.
const (
	None           Kind = iota
	Chat                // Text is the whole line as players saw it; chat, /say, /me and relayed feedback
	Version             // Text is the game's release, which may hold spaces
	Flavour             // Name is "Paper", "Fabric" and so on; Text is its build. Vanilla prints none
	Listening           // Text is the game's "host:port", where the host may be "*"
	Done                // Text is the time that the start took, such as "5.792s"
	PlayerUUID          // Name, and the UUID as Text; precedes the ban and whitelist checks
	Login               // Name, and the address as Text
	LostConnection      // Name, and the reason as Text; only for a player who had logged in
	StopRequested       // someone ran "stop", at the console or in the game; Name is the player, if any
	Stopping            // the server is shutting down, which it also does after a crash
	SaveFailed          // a part of the world or a player's data could not be written
	Restarting          // Bukkit's "restart" is ending the server, and wants it back
	Crash               // the main loop or the start-up failed
	CrashReport         // Text is the path of the report
	EULA                // the EULA is not accepted
	PortInUse           // the game's port could not be bound
	WorldLocked         // another process has the world open
	WrongJava           // the server cannot run on this Java; Number is the release needed, or 0
	CannotStart         // the start failed, and so will the next; Text is the reason, in our words
	OutOfMemory         // Text is the JVM's detail, such as "Java heap space"
	Watchdog            // a tick took so long that the server is ending itself
	Stalled             // Paper's early warning, after which it may recover; Number is the seconds so far
	Lag                 // Number is how many milliseconds the server is behind
	Paused              // the empty server stopped ticking
	NotWhitelisted      // Name was turned away at login
	DownloadFailed      // a launcher could not fetch the game; Number is the HTTP status with which a proxy refused, or 0
	Proxy               // a proxy names itself; Name is "Velocity", "BungeeCord" or "Waterfall", and Text is its build
	ProxyListening      // Text is a proxy's "host:port"; it means nothing unless Proxy came first
	ProxyStopping       // a proxy is shutting down; it means nothing unless Proxy came first
)

// Event is what a line reports.
type Event struct {
	Kind   Kind
	Name   string
	Text   string
	Number int
}

// Event classifies the record. Patterns start at the first character of the
// message, where no player's text can stand, so chat imitates nothing.
func (r Record) Event() Event {
	switch {
	case r.Message == "":
		return Event{}
	case !r.System && isRestart(r.Message):
		return Event{Kind: Restarting}
	case !r.HasHeader:
		return jvmEvent(r.Message)
	case r.Level >= Error && r.Message == headlessJava:
		return Event{Kind: CannotStart, Text: "this Java lacks the graphics libraries that Paper needs; install the full package, not the headless one"}
	case strings.HasPrefix(r.Thread, "Async Chat Thread"):
		return Event{Kind: Chat, Text: r.Message}
	case r.Message == stopReply:
		return Event{Kind: StopRequested}
	}
	if event := proxyEvent(r.Message); event.Kind != None && !r.System {
		return event
	}
	if event := spokenEvent(r.Message); event.Kind != None || r.System {
		return event
	}
	if r.Level >= Warn && isFailedSave(r.Message) {
		return Event{Kind: SaveFailed}
	}
	if event := serverEvent(r.Message); event.Kind != None {
		return event
	}
	if event := playerEvent(r.Message); event.Kind != None || r.Level < Warn {
		return event
	}
	return jvmEvent(r.Message) // Bukkit and the mod loaders log stderr line by line.
}

const (
	stopReply    = "Stopping the server"
	headlessJava = "You are using a headless JRE distribution."
)

// spokenEvent reads the messages that start with a speaker. A plugin's
// "[Name] text" cannot be told from /say, so it counts as chat too.
func spokenEvent(message string) Event {
	switch message[0] {
	case '[':
		if name, ok := between(message, "[", ": "+stopReply+"]"); ok && IsPlayerName(name) {
			return Event{Kind: StopRequested, Name: name}
		}
	case '<':
	default:
		if !strings.HasPrefix(message, "* ") {
			return Event{}
		}
	}
	return Event{Kind: Chat, Text: message}
}

// playerEvent reads the lines that the network code writes, which teams and
// plugins cannot restyle as they do "joined the game".
func playerEvent(message string) Event {
	end := 0
	for end < min(len(message), maxNameBytes) && message[end] != ' ' && message[end] != '[' {
		end++
	}
	name, rest := message[:end], message[end:]
	if reason, ok := strings.CutPrefix(rest, " lost connection: "); ok && IsPlayerName(name) {
		return Event{Kind: LostConnection, Name: name, Text: reason}
	}
	if rest, ok := strings.CutPrefix(rest, " ("); ok {
		// Spigot and Paper spell it without the hyphen.
		address, reason, _ := strings.Cut(rest, ") lost connection: You are not white")
		if strings.TrimPrefix(reason, "-") == "listed on this server!" && IsPlayerName(name) && isLoggedAddress(address) {
			return Event{Kind: NotWhitelisted, Name: name}
		}
	}
	// Some forks put a space before the address.
	if rest, ok := strings.CutPrefix(strings.TrimPrefix(rest, " "), "["); ok {
		address, _, ok := strings.Cut(rest, "] logged in with entity id ")
		if ok && IsPlayerName(name) && isLoggedAddress(address) {
			return Event{Kind: Login, Name: name, Text: strings.TrimPrefix(address, "/")}
		}
	}
	return Event{}
}

func isLoggedAddress(text string) bool {
	return text == "IP hidden" || text == "<ip address withheld>" || !strings.Contains(text, " ")
}

const maxNameBytes = 64

// IsPlayerName tells whether text can be a player's name: letters, digits and
// "_-.", after at most one of the marks that proxies give to Bedrock players.
func IsPlayerName(text string) bool {
	if text != "" && strings.IndexByte("*+!~#$", text[0]) >= 0 {
		text = text[1:]
	}
	for _, c := range text {
		if c != '_' && c != '-' && c != '.' && !unicode.IsLetter(c) && !unicode.IsDigit(c) {
			return false
		}
	}
	return text != "" && len(text) < maxNameBytes
}

// between returns what lies between a prefix and a suffix of s.
func between(s, prefix, suffix string) (string, bool) {
	s, ok := strings.CutPrefix(s, prefix)
	if !ok {
		return "", false
	}
	return strings.CutSuffix(s, suffix)
}

// numberAfter returns the digits that follow the first mark in s, or 0.
func numberAfter(s, mark string) int {
	_, s, _ = strings.Cut(s, mark)
	n := 0
	for i := 0; i < min(len(s), 9) && isDigit(s[i]); i++ {
		n = n*10 + int(s[i]-'0')
	}
	return n
}
