package console

import (
	"crypto/rand"
	"strings"
)

// A marker is a query about a scoreboard objective that does not exist. It
// changes nothing, and its error repeats the objective's name, a fresh nonce.
// Servers run console lines in order, so what they print between the answers
// to two markers is the reply to the command sent between them.
const (
	markerCommand = "scoreboard players get x "
	// bukkitNamespace reaches the vanilla command even if a plugin took its name.
	bukkitNamespace = "minecraft:"
	nonceTag        = "mcsteward_"
	nonceLength     = len(nonceTag) + 16
)

func newNonce() string { return (nonceTag + rand.Text())[:nonceLength] }

// findNonce returns the nonce that text holds, or "".
func findNonce(text string) string {
	start := strings.Index(text, nonceTag)
	if start < 0 || len(text) < start+nonceLength {
		return ""
	}
	return text[start : start+nonceLength]
}

// IsMarker reports whether message, a log line without its header, is the
// server's answer to one of our markers. Chat that quotes one is not.
func IsMarker(message string) bool {
	nonce := findNonce(message)
	if nonce == "" {
		return false
	}
	before, after, _ := strings.Cut(message, nonce)
	switch strings.TrimPrefix(before, bukkitNamespace) {
	case "Unknown scoreboard objective '":
		return after == "'"
	case markerCommand:
		return after == SyntaxMark
	}
	return false
}

// IsMarkerPreamble reports whether message is the line that comes first on a
// server without the scoreboard command. It is ours only if the next line IsMarker.
func IsMarkerPreamble(message string) bool {
	return strings.HasPrefix(message, "Unknown or incomplete command")
}
