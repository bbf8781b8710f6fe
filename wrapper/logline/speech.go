package logline

import "strings"

// Speech returns the end of the message that an ordinary player chose: the words
// of chat, of /me, or of a command that Bukkit logged. It is "" for other lines,
// among them /say, which takes an operator and looks like a plugin's line.
func (r Record) Speech() string {
	if !r.HasHeader { // A system message may be chat too, as mods that unsign it send it.
		return ""
	}
	message := strings.TrimPrefix(r.Message, "[Not Secure] ")
	var speech string
	switch {
	case strings.HasPrefix(message, "<"):
		_, speech, _ = strings.Cut(message, "> ")
	case strings.HasPrefix(message, "* "):
		_, speech, _ = strings.Cut(message[2:], " ")
	case strings.HasPrefix(r.Thread, "Async Chat Thread"):
		_, speech, _ = strings.Cut(message, " ")
	default:
		_, rest, _ := strings.Cut(message, " ")
		if command, ok := strings.CutPrefix(rest, "issued server command: "); ok {
			speech = command
		}
	}
	return speech
}
