package botkit

import (
	"strings"
	"testing"
)

// FuzzOrder reads any line of chat. Aloud, an order needs the bot's name, and no line with another word in it is one.
func FuzzOrder(f *testing.F) {
	f.Add("@Steward, please come here!", false)
	f.Add("stop", true)
	f.Add("don't stop, Steward", false)
	f.Fuzz(func(t *testing.T, text string, whispered bool) {
		found, ok := parseOrder(text, "Steward", whispered)
		if !ok {
			return
		}
		if said := strings.ToLower(text); !strings.Contains(said, string(found)) || !whispered && !strings.Contains(said, "steward") {
			t.Errorf("%q is taken for %q", text, found)
		}
		for _, other := range []string{"never " + text, text + " not", text + "?"} {
			if _, ok := parseOrder(other, "Steward", whispered); ok {
				t.Errorf("%q is taken for an order", other)
			}
		}
	})
}
