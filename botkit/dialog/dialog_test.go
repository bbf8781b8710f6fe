package dialog

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
)

const form = `{type: "minecraft:multi_action", title: "Form", body: {type: "item", item: {id: "minecraft:cake"}, description: "Tasty"},
	inputs: [{type: "text", key: "t", label: "Text", max_length: 9}, {type: "boolean", key: "b", label: "On", on_false: "off"},
		{type: "number_range", key: "n", label: "Size", start: 0f, end: 10f, step: 2.5f},
		{type: "single_option", key: "o", label: "Pick", options: [{id: "r", display: "Red"}, {id: "g", initial: 1b}]}],
	actions: [{label: "Run", action: {type: "dynamic/run_command", template: "/say $(t) $(b) $(n) $(o)$(none)"}},
		{label: "Send", action: {type: "dynamic/custom", id: "a:b", additions: {x: 1, t: "old"}}},
		{label: "More", action: {type: "show_dialog", dialog: "pack:more"}}], exit_action: {label: "Run"}}`

func parse(text string) (Dialog, error) {
	tag, err := nbt.Parse(text)
	return Parse(tag, func(name string) nbt.Tag { return nbt.Compound(nbt.F("title", nbt.String(name))) }), err
}

func TestPress(t *testing.T) {
	d, err := parse(form)
	testkit.Check(t, err)
	testkit.Contains(t, d.String(), `"[1 cake] Tasty"`, `from 0 to 10 in steps of 2.5 from 5`, `"r" ("Red"), "g"; now "g"`, `button 4: "Run"`)
	press := func(button string, typed map[string]string) Outcome {
		b, err := d.Button(button)
		testkit.Check(t, err)
		outcome, err := d.Press(b, typed)
		testkit.Check(t, err)
		return outcome
	}
	if got := press("1", map[string]string{"t": `"$(b)`, "n": "7.5", "o": "red"}).Command; got != `say \"$(b) off 7.5 r` {
		t.Errorf("the command is %s", got)
	}
	want, _ := nbt.Parse(`{x: 1, b: 1b, n: 5f, o: "g", t: ""}`)
	if got := press("send", map[string]string{"b": "true"}).Answer; got.ID != "a:b" || !got.Payload.Equal(want) {
		t.Errorf("the answer is %+v", got)
	}
	if got := press("More", nil).Next.Get("title").Text(); got != "pack:more" {
		t.Errorf("the next dialog is %q", got)
	}
	if _, err := d.Button("Run"); err == nil {
		t.Error("an ambiguous label was taken")
	}
	for _, bad := range []string{"t=0123456789", "t=a\nb", "t=§k", "b=maybe", "n=11", "n=6", "n=NaN", "o=blue", "z=1"} {
		key, text, _ := strings.Cut(bad, "=")
		if _, err := d.Press(d.Buttons[0], map[string]string{key: text}); err == nil {
			t.Errorf("%q was taken", bad)
		}
	}
}

func FuzzDialog(f *testing.F) {
	f.Add(form, "1")
	f.Add(`{type: "dialog_list", dialogs: ["a:b"], inputs: {key: "t"}}`, "")
	f.Fuzz(func(t *testing.T, definition, typed string) {
		d, _ := parse(definition)
		if lines := strings.Count(d.String(), "\n"); lines > len(d.Body)+len(d.Inputs)+len(d.Buttons)+1 {
			t.Fatalf("a text broke out of its line:\n%v", d)
		}
		for _, b := range d.Buttons {
			_, _ = d.Press(b, map[string]string{"t": typed})
		}
	})
}
