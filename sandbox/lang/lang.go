// Package lang holds a game message in both of its forms: the translation key
// that players are sent, and the English that the console prints.
package lang

import (
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Message is a piece of game text. It is also an error, since a command's
// failure and a kick's reason are both messages.
type Message struct {
	// Key is empty for literal text.
	Key     string
	Args    []string
	English string
}

// New returns a translated message. Every verb in english is %s.
func New(key, english string, args ...any) Message {
	m := Message{Key: key, Args: make([]string, len(args))}
	texts := make([]any, len(args))
	for i, arg := range args {
		m.Args[i] = fmt.Sprint(arg)
		texts[i] = m.Args[i]
	}
	m.English = fmt.Sprintf(english, texts...)
	return m
}

// Literal returns text that has no translation.
func Literal(text string) Message { return Message{English: text} }

func (m Message) Error() string { return m.English }

// Console returns the English of a release. Some messages were repunctuated in 1.21.9.
func (m Message) Console(protocol int) string {
	const firstRewordedProtocol = 773
	if m.Key == "" || protocol >= firstRewordedProtocol {
		return m.English
	}
	return strings.NewReplacer(
		"command. See below", "command, see below", "ed. Count:", "ed, count:", "ms. Sample:", "ms, sample:",
		", but specified", ", specified", ": found ", ", found ", "boolean: expected", "boolean, expected",
	).Replace(m.English)
}

// Text returns the message as players are sent it.
func (m Message) Text() proto.Text {
	if m.Key == "" {
		return proto.Plain(m.English)
	}
	args := make([]proto.Text, len(m.Args))
	for i, arg := range m.Args {
		args[i] = proto.Plain(arg)
	}
	return proto.Translate(m.Key, args...)
}

// Title returns the English name of a block, item or creature: "Oak Log" for oak_log.
func Title(name string) string { return proto.Translate("item.minecraft." + name).String() }

// Double formats a number as Java does.
func Double(v float64) string { return strings.TrimSuffix(nbt.Double(v).String(), "d") }
