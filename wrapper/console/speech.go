package console

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// maxPlayers bounds the names kept if a server never logs its leaves.
const maxPlayers = 10_000

// maxSpeakerBytes bounds a speaker's name with its ranks.
const maxSpeakerBytes = 200

var bracketed = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[[^]]*]|\([^)]*\)|\{[^}]*}`) })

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

// seemToSay reports whether message has the shape that plugins give to chat, as in "[VIP] Steve: text"
// or "Owner | ~Nick » text". A word in lower case before the mark makes it a sentence: "Balance of Steve: 5".
func (p players) seemToSay(message string) bool {
	head := bracketed().ReplaceAllString(message[:min(len(message), maxSpeakerBytes)], " ")
	end := strings.IndexAny(head, ":>»›→⇒➜➤▶")
	named := false
	for word := range strings.FieldsFuncSeq(head[:max(end, 0)], func(r rune) bool { return strings.ContainsRune(" <|", r) }) {
		switch bare := strings.TrimFunc(word, func(r rune) bool { return r != '_' && !unicode.In(r, unicode.L, unicode.N) }); {
		case p[word], p[bare], len(p) > 0 && word[0] == '~': // That is how Essentials marks a nickname.
			named = true
		case word[0] >= 'a' && word[0] <= 'z':
			return false
		}
	}
	return named
}

func (p players) namedIn(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" []<>:|", r) }) {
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
