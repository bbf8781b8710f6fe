package client

import (
	"slices"
	"strings"
	"time"
	"unicode"
)

// addresses reports whether an entry is someone else's words to the bot: a whisper, or chat with its name.
// literal marks a system message in a plugin's own words, which is how many servers pass on chat and whispers.
func (s *State) addresses(entry Entry, literal bool) bool {
	words := strings.FieldsFunc(entry.Text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	isOwn := func(word string) bool { return strings.EqualFold(word, s.Name) }
	if entry.Kind != System {
		return entry.Sender != s.Name && (entry.Kind == Whisper || slices.ContainsFunc(words, isOwn))
	}
	// Such a line names its speaker first, so the bot's own lines do not count.
	speaker := slices.IndexFunc(words, func(word string) bool {
		return isOwn(word) || slices.ContainsFunc(s.Players, func(p Player) bool { return p.Name == word })
	})
	if !literal || speaker < 0 || isOwn(words[speaker]) || strings.HasPrefix(entry.Text, "[me -> ") {
		return false
	}
	// EssentialsX and its like write a whisper as "[Alex -> me] hello".
	return slices.ContainsFunc(words[speaker:], isOwn) || strings.Contains(entry.Text, words[speaker]+" -> me]")
}

func (c *Client) hear(entry Entry, literal bool) {
	if c.addresses(entry, literal) {
		entry.To = c.Name
	}
	entry.Time = time.Now()
	c.Chat.Add(entry)
	if c.Heard != nil {
		c.Heard(entry)
	}
}
