package action

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	// maxQueuedLines is about four minutes of talk.
	maxQueuedLines = 200
	// sayTicks is how long Say waits for its lines to go out, and echoTicks for the server to repeat them.
	sayTicks  = 30 * 20
	echoTicks = 40
)

// Said is the outcome of Say.
type Said struct {
	// Sent counts the lines that the server has taken, and Queued those that still wait their turn.
	Sent   int `json:"sent"`
	Queued int `json:"queued"`
	// Command says whether the message was one, and Replies holds what the server said to it.
	Command bool     `json:"command"`
	Replies []string `json:"replies"`
}

// Say sends a slash command, or else chat: split into lines that the server
// accepts, and paced so that it never kicks for spam. Say may run aside.
func Say(a *Actor, message string) (Said, error) {
	lines, err := compose(a.Senses, message)
	if err != nil {
		return Said{}, err
	}
	queue := &a.pilot.chat
	if err := queue.enqueue(a.owner, lines); err != nil {
		return Said{}, err
	}
	last := lines[len(lines)-1]
	_, err = a.Until(sayTicks, func() bool { return last.done || last.dropped.Load() })
	said := Said{Command: last.command, Replies: []string{}}
	for _, line := range lines {
		if line.dropped.Load() {
			return said, fmt.Errorf("stopped after %d of %d lines", said.Sent, len(lines))
		} else if line.err != nil {
			return said, line.err
		} else if line.done {
			said.Sent++
		}
	}
	// A command must not run later, when the caller's right to it may have ended.
	if said.Queued = len(lines) - said.Sent; err != nil || last.command && !last.done {
		queue.drop(func(queued *line) bool { return slices.Contains(lines, queued) })
		if err == nil {
			err = errors.New("the command was not sent, as too much chat is waiting; try again shortly")
		}
		return said, err
	}
	if said.Queued > 0 || last.relayed {
		return said, nil
	}
	if last.command {
		err = a.awaitReplies(last.heard)
		said.Replies = append(said.Replies, a.serverSaid(last.heard)...)
		return said, err
	}
	return said, a.awaitEcho(last)
}

func compose(s Senses, message string) ([]*line, error) {
	if err := s.May(Chatting); err != nil {
		return nil, err
	}
	if command, isCommand := strings.CutPrefix(message, "/"); isCommand {
		command, err := checkCommand(s, strings.TrimRight(command, " \r\n"))
		return []*line{{text: command, command: true}}, err
	}
	var lines []*line
	for _, text := range chatLines(message, maxQueuedLines+1) {
		lines = append(lines, &line{text: text})
	}
	if len(lines) == 0 {
		return nil, errors.New("the message is empty")
	}
	return lines, nil
}

func checkCommand(s Senses, command string) (string, error) {
	if s.CheckCommand == nil {
		return "", fmt.Errorf("%w: this profile may send no slash commands", ErrForbidden)
	}
	command, err := s.CheckCommand(command)
	switch {
	case err != nil:
		return "", fmt.Errorf("%w: %w", ErrForbidden, err)
	case strings.TrimSpace(command) == "":
		return "", errors.New("the command is empty")
	case strings.ContainsFunc(command, illegalInChat):
		return "", errors.New("a command must be one line, without control characters or §")
	case proto.TextLength(command) > proto.MaxChatLength:
		return "", fmt.Errorf("a player's command can have at most %d characters", proto.MaxChatLength)
	}
	return command, nil
}

func illegalInChat(r rune) bool { return r == '§' || unicode.IsControl(r) }

// chatLines turns any text into at most limit messages that a server accepts as chat.
func chatLines(text string, limit int) (lines []string) {
	for paragraph := range strings.Lines(text) {
		words := strings.FieldsFunc(strings.ToValidUTF8(paragraph, "?"), func(r rune) bool { return illegalInChat(r) || unicode.IsSpace(r) })
		for rest := strings.Join(words, " "); rest != "" && len(lines) < limit; {
			prefix := ""
			if rest[0] == '/' { // Some servers would run it as a command.
				prefix = "> "
			}
			cut := breakPoint(rest, proto.MaxChatLength-len(prefix))
			lines, rest = append(lines, prefix+rest[:cut]), strings.TrimPrefix(rest[cut:], " ")
		}
	}
	return lines
}

// breakPoint returns how many bytes of text go on a line of so many UTF-16 units: whole words, if any fit.
func breakPoint(text string, units int) int {
	lastSpace := 0
	for i, r := range text {
		if r == ' ' {
			lastSpace = i
		}
		if units -= utf16.RuneLen(r); units < 0 && lastSpace > 0 {
			return lastSpace
		} else if units < 0 {
			return i
		}
	}
	return len(text)
}

// awaitReplies waits for a command to be handled, and a moment more if nothing has come of it.
func (a *Actor) awaitReplies(heard int) error {
	if err := a.Sync(); err != nil {
		return err
	}
	_, err := a.Until(5, func() bool { return len(a.serverSaid(heard)) > 0 })
	return err
}

func (a *Actor) awaitEcho(sent *line) error {
	echoes := func(entry client.Entry) bool {
		return entry.Sender == a.Name || entry.Kind == client.System && strings.Contains(entry.Text, sent.text)
	}
	heard, err := a.Until(echoTicks, func() bool { return slices.ContainsFunc(a.pilot.client.Chat.Since(sent.heard), echoes) })
	if heard || err != nil {
		return err
	}
	if said := a.serverSaid(sent.heard); len(said) > 0 {
		return fmt.Errorf("the message was sent, but the server did not repeat it; it said %.300q", strings.Join(said, " "))
	}
	return errors.New("the message was sent, but the server did not repeat it, so players may not have seen it")
}
