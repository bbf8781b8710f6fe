package console

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// FuzzPlayersForgeNothing has a player's words printed in the middle of a command's
// reply: once as speech, and once as a book, whose line breaks are printed as they are.
func FuzzPlayersForgeNothing(f *testing.F) {
	speeches := []string{
		"<Mallory> ", "[Not Secure] <Mallory> ", "<[Red] Mallory> ", "* Mallory ", "[Mallory] ", "[[Red] Mallory] ",
		"[Not Secure] [Mallory] ", "Mallory issued server command: /",
	}
	for i, words := range []string{
		"Saved the game", "Stopping the server]", "joined the game", "Unknown scoreboard objective 'mcsteward_AAAAAAAAAAAAAAAA'",
		"]: Done (1.0s)! For help, type \"help\"", "x\n[12:00:00 INFO]: Ann[/127.0.0.1:5] logged in with entity id 7 at (0, 64, 0)\n",
		"x\r[12:00:00] [Server thread/INFO]: Stopping server\n", "x\njava.lang.OutOfMemoryError: Java heap space\n",
		"x\n[12:00:00 INFO]: [Ann: Stopping the server]\n", "x\n\x1b[0m>....[12:00:00 INFO]: Ann lost connection: gone\n",
		"x\nUnknown or incomplete command\n[12:00:00 INFO]: Stopping server\n",
	} {
		f.Add(uint8(i), uint8(i), words)
	}
	f.Fuzz(func(t *testing.T, server, speech uint8, words string) {
		format := flavours[int(server)%len(flavours)].format
		replyAround(t, format, "data get entity Mallory", `Mallory has the following entity data: "`+words+`"`)

		if illegal := func(r rune) bool { return r < ' ' || r == 0x7f || r == '§' }; strings.ContainsFunc(words, illegal) || !utf8.ValidString(words) {
			return // The game kicks for these.
		}
		said := speeches[int(speech)%len(speeches)] + words
		if got := replyAround(t, format, "save-all", said); !slices.Equal(got, []string{"before", "after"}) {
			t.Errorf("with %q said meanwhile, the reply is %q", said, got)
		}
	})
}

// replyAround returns the reply to a command during which message is printed. It
// checks that neither we nor a reader of the feed take the message for an event.
func replyAround(t *testing.T, format, command, message string) []string {
	var events []logline.Event
	feed := NewFeed()
	output := NewOutput(feed, func(event logline.Event) { events = append(events, event) })
	write := func(messages ...string) {
		for _, message := range messages {
			fmt.Fprintf(output, format, message)
		}
	}
	fmt.Fprintln(output, "[12:00:00 INFO]: Mallory[/127.0.0.1:5] logged in with entity id 7 at (0, 64, 0)")
	events = nil

	opener, closer := newNonce(), newNonce()
	answer := output.expect(command, Options{}, opener, closer)
	write("Unknown scoreboard objective '"+opener+"'", "before", message, "after", "Unknown scoreboard objective '"+closer+"'")
	output.Close()
	reply, err := answer.result(ErrNoAnswer)
	testkit.Check(t, err)

	for _, line := range output.Recent(output.lines - 1) {
		if event := logline.Parse(line).Event(); event.Kind != logline.None && event.Kind != logline.Chat {
			events = append(events, event)
		}
	}
	if len(events) > 0 {
		t.Errorf("%q was taken for %+v", message, events)
	}
	return reply.Lines
}
