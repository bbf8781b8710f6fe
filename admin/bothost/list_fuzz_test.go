package bothost

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/proto"
)

// FuzzWhitelist adds a bot to any list and takes it out again. The owner's entries stay as they were, in valid JSON.
func FuzzWhitelist(f *testing.F) {
	f.Add("[\r\n {\"uuid\": \"069a79f4-44e9-4726-a5be-fca90e38aaf5\", \"name\": \"a,b\"} ,\n{}, null ]\n", "Bot")
	f.Add(" null", `"}]`)
	entriesOf := func(t *testing.T, text string) (entries []string) {
		var raw []json.RawMessage
		if err := json.Unmarshal([]byte(text), &raw); err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		for _, entry := range raw {
			entries = append(entries, string(entry))
		}
		return entries
	}
	f.Fuzz(func(t *testing.T, text, name string) {
		l, err := parseList(text)
		if err != nil {
			return
		}
		before, bot := l.String(), proto.Profile{UUID: uuid.UUID{0xb0, 0x75}, Name: name}
		// White space that stood before a comma comes to stand after it.
		if len(l.entries) > 0 && (len(before) != len(text) || !slices.Equal(entriesOf(t, before), entriesOf(t, text))) {
			t.Fatalf("%q became %q", text, before)
		}
		if !l.add(bot) {
			return
		}
		if now := entriesOf(t, l.String()); !slices.Equal(now[:len(now)-1], entriesOf(t, before)) {
			t.Errorf("%q became %q", before, l)
		}
		if l, err = parseList(l.String()); err != nil || !l.remove(bot.UUID) || l.String() != before {
			t.Errorf("%q came back as %q (%v)", before, l, err)
		}
	})
}
