package console

import (
	"strings"

	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// maxPlayers bounds the names kept if a server never logs its leaves.
const maxPlayers = 10_000

// players is the set of names online. It tells "[Steve] text", which a player
// said, from "[WorldEdit] text", which a plugin logged.
type players map[string]bool

func (p players) note(event logline.Event) {
	switch {
	case event.Kind == logline.Login && len(p) < maxPlayers:
		p[strings.Clone(event.Name)] = true
	case event.Kind == logline.LostConnection:
		delete(p, event.Name)
	}
}

// wrote reports whether a player chose the words of the record.
func (p players) wrote(record logline.Record, event logline.Event) bool {
	message, unsigned := strings.CutPrefix(record.Message, "[Not Secure] ")
	switch {
	case record.Speech() != "" && !strings.HasPrefix(message, "* "): // A plugin's list has such bullets too.
		return true
	case event.Kind != logline.Chat:
		return false
	case strings.HasPrefix(message, "[Server] "), strings.HasPrefix(message, "* Server "):
		return p["Server"] // Otherwise it is the console's own say or me.
	case unsigned:
		return true
	case strings.HasPrefix(message, "["):
		// A team may add a prefix in brackets of its own: "[[Red] Steve] text".
		speaker, rest, _ := strings.Cut(message, "]")
		if strings.HasPrefix(speaker, "[[") {
			speaker, _, _ = strings.Cut(rest, "]")
		}
		return p.namedIn(speaker)
	}
	return p.namedIn(message)
}

func (p players) namedIn(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" []:|", r) }) {
		if p[word] {
			return true
		}
	}
	return false
}

// isRoutine reports whether the server prints such an event of its own accord,
// so that it is no sign of an answer.
func isRoutine(record logline.Record, event logline.Event) bool {
	switch event.Kind {
	case logline.PlayerUUID, logline.Login, logline.LostConnection, logline.Lag, logline.Paused:
		return true
	}
	return strings.HasSuffix(record.Message, " joined the game") || strings.HasSuffix(record.Message, " left the game")
}
