package proto

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestTextReadsAsEnglish(t *testing.T) {
	for document, want := range map[string]string{
		`"§aGreen §lbold§"`:                                                                                   "Green bold",
		`["a",{"text":"b","color":"red","extra":[{"":"c"},7]}]`:                                               "abc7",
		`{"translate":"chat.type.text","with":["Alex",{"text":"100%s"}]}`:                                     "<Alex> 100%s",
		`{"translate":"death.attack.mob.item","with":["A",{"translate":"entity.minecraft.cave_spider"},"x"]}`: "A was slain by Cave Spider",
		`{"translate":"death.attack.sonic_boom","with":["A"]}`:                                                "A died (sonic_boom)",
		`{"translate":"commands.setblock.success","with":[1,-2,3.5]}`:                                         "Changed the block at 1, -2, 3.5",
		`{"translate":"%2$s %1$s 5%% %d %9$s","with":["a","b"]}`:                                              "b a 5% %d ",
		`{"translate":"mod.key","fallback":"Hi %s","with":["Sam"]}`:                                           "Hi Sam",
		`{"translate":"mod.key","with":["a","b"]}`:                                                            "mod.key (a, b)",
		`{"keybind":"key.jump"}`:                                                                              "key.jump",
		`null`:                                                                                                "",
	} {
		text, err := TextFromJSON(document)
		if err != nil || text.String() != want {
			t.Errorf("%s reads as %q, %v", document, text, err)
		}
	}
}

func TestPlainTextStaysText(t *testing.T) {
	for _, words := range []string{`"},{"click_event":{"action":"run_command"}}`, "@a %s \\ <b>\n\x00\u2028", "😀"} {
		line := Translate("chat.type.text", Plain("Bot"), Plain(words)).JSON()
		fromJSON, err := TextFromJSON(line)
		testkit.Check(t, err)
		tag, err := nbt.Parse(line)
		testkit.Check(t, err)
		if want := "<Bot> " + words; fromJSON.String() != want || TextFromTag(tag).String() != want || strings.ContainsAny(line, "\n\x00") {
			t.Errorf("%q became %s", words, line)
		}
	}
}

func TestExplosiveTextIsCutShort(t *testing.T) {
	for _, seed := range []string{"", "é"} {
		text := Plain(seed)
		for range 100 {
			text = Translate(strings.Repeat("%1$s", 50), text)
		}
		if got := text.String(); len(got) > maxPlainBytes || !utf8.ValidString(got) {
			t.Errorf("got %d bytes", len(got))
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add(`{"translate":"%1$s%s","with":[{"translate":"item.minecraft.a_b"}],"extra":["§a",1.5]}`)
	f.Fuzz(func(t *testing.T, document string) {
		text, _ := TextFromJSON(document) // An error gives the zero Text.
		if got := text.String(); len(got) > maxPlainBytes || !utf8.ValidString(got) {
			t.Fatalf("got %q", got)
		}
	})
}
