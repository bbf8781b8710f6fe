package proto

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/nbt"
)

const (
	maxJSONText = 1 << 18
	// Arguments can repeat, so a small component can expand to a huge text.
	maxPlainBytes  = 32 << 10
	maxRenderSteps = 1 << 16
)

// Text is a chat component. The zero Text is absent, and reads as "".
type Text struct{ tag nbt.Tag }

// Plain returns a component that shows s and means nothing more, whatever s holds.
func Plain(s string) Text { return Text{nbt.String(s)} }

// Translate returns a component that each client words in its own language.
func Translate(key string, args ...Text) Text {
	var with nbt.Tag
	if len(args) > 0 {
		tags := make([]nbt.Tag, len(args))
		for i, arg := range args {
			tags[i] = arg.compound()
		}
		with = nbt.List(tags...)
	}
	return Text{nbt.Compound(nbt.F("translate", nbt.String(key)), nbt.F("with", with))}
}

// Copyable returns a component that shows s, and copies value when it is clicked.
func Copyable(s, value string) Text {
	click := nbt.Compound(nbt.F("action", nbt.String("copy_to_clipboard")), nbt.F("value", nbt.String(value)))
	// 1.21.5 renamed the field, and each release ignores the other spelling.
	return Text{nbt.Compound(nbt.F("text", nbt.String(s)), nbt.F("clickEvent", click), nbt.F("click_event", click))}
}

// TextFromTag returns the component that tag describes, as in an SNBT argument.
func TextFromTag(tag nbt.Tag) Text { return Text{tag} }

// TextFromJSON returns the component that a JSON document describes.
func TextFromJSON(document string) (Text, error) {
	var value any
	if err := json.Unmarshal([]byte(document), &value); err != nil {
		return Text{}, fmt.Errorf("malformed text component: %w", err)
	}
	return Text{tagFromJSON(value)}, nil
}

func tagFromJSON(value any) nbt.Tag {
	switch value := value.(type) {
	case string:
		return nbt.String(value)
	case bool:
		return nbt.Bool(value)
	case float64:
		if whole := int32(value); float64(whole) == value {
			return nbt.Int(whole)
		}
		return nbt.Double(value)
	case []any:
		items := make([]nbt.Tag, len(value))
		for i, item := range value {
			items[i] = tagFromJSON(item)
		}
		return nbt.List(items...)
	case map[string]any:
		var fields []nbt.Field
		for _, name := range slices.Sorted(maps.Keys(value)) {
			fields = append(fields, nbt.F(name, tagFromJSON(value[name])))
		}
		return nbt.Compound(fields...)
	}
	return nbt.Tag{}
}

// JSON returns the component on one line. It is SNBT too, so `tellraw` takes
// it on every release.
func (t Text) JSON() string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(tagToJSON(t.compound())) != nil {
		return `""` // Only a NaN, which no component holds, cannot be encoded.
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func tagToJSON(tag nbt.Tag) any {
	switch {
	case tag.Kind() == nbt.KindString:
		return tag.Text()
	case tag.Kind() == nbt.KindByte:
		return tag.Bool()
	case tag.IsNumber():
		return tag.Float()
	case tag.Kind() == nbt.KindCompound:
		fields := map[string]any{}
		for name, value := range tag.Fields() {
			fields[name] = tagToJSON(value)
		}
		return fields
	}
	items := []any{}
	for item := range tag.Items() {
		items = append(items, tagToJSON(item))
	}
	return items
}

// compound spells a bare string out, so that lists of components are of one kind.
func (t Text) compound() nbt.Tag {
	if t.IsZero() || t.tag.Kind() == nbt.KindString {
		return nbt.Compound(nbt.F("text", nbt.String(t.tag.Text())))
	}
	return t.tag
}

// IsZero reports whether the component is absent.
func (t Text) IsZero() bool { return !t.tag.Exists() }

// Equal reports whether the components are the same, style included.
func (t Text) Equal(other Text) bool { return t.tag.Equal(other.tag) }

// Key returns the translation key, such as "multiplayer.disconnect.server_full", or "".
func (t Text) Key() string { return t.tag.Get("translate").Text() }

// Args returns the arguments of a translation.
func (t Text) Args() []Text {
	var args []Text
	for arg := range t.tag.Get("with").Items() {
		args = append(args, Text{arg})
	}
	return args
}

// String returns the text in English, without styles or § codes, cut at 32 KiB.
// It is a player's or plugin's words, and may hold line breaks.
func (t Text) String() string {
	r := renderer{stepsLeft: maxRenderSteps}
	r.component(t.tag, 0)
	return strings.ToValidUTF8(r.String(), "")
}

type renderer struct {
	strings.Builder
	stepsLeft int
}

func (r *renderer) step() bool {
	r.stepsLeft--
	return r.stepsLeft >= 0 && r.Len() < maxPlainBytes
}

func (r *renderer) literal(s string) {
	for s != "" && r.step() {
		var shown string
		shown, s, _ = strings.Cut(s, "§")
		r.WriteString(shown[:min(len(shown), maxPlainBytes-r.Len())])
		s = s[min(1, len(s)):]
	}
}

func (r *renderer) component(tag nbt.Tag, depth int) {
	switch {
	case !r.step() || depth > nbt.MaxDepth:
	case tag.Kind() == nbt.KindString:
		r.literal(tag.Text())
	case tag.IsNumber():
		r.literal(strings.TrimRight(tag.String(), "bsLfd"))
	case tag.Kind() == nbt.KindCompound:
		r.stepsLeft -= tag.Len() / 8 // Each look-up walks the fields.
		r.content(tag, depth+1)
		r.component(tag.Get("extra"), depth+1)
	default:
		for i := 0; i < tag.Len() && r.stepsLeft > 0; i++ {
			r.component(tag.Index(i), depth+1)
		}
	}
}

func (r *renderer) content(tag nbt.Tag, depth int) {
	if key := tag.Get("translate"); key.Exists() && !tag.Get("text").Exists() {
		r.translation(key.Text(), tag, depth)
		return
	}
	for _, name := range [...]string{"text", "", "keybind", "selector", "fallback"} {
		if value := tag.Get(name); value.Exists() {
			r.component(value, depth)
			return
		}
	}
}

func (r *renderer) translation(key string, tag nbt.Tag, depth int) {
	args := tag.Get("with")
	format, known := english(key)
	switch fallback := tag.Get("fallback"); {
	case known:
	case fallback.Exists():
		format = fallback.Text()
	case strings.Contains(key, "%") || args.Len() == 0: // Plugins use the key as the format.
		format = key
	default:
		format = key + " (%s" + strings.Repeat(", %s", min(args.Len(), 16)-1) + ")"
	}
	for next := 0; format != "" && r.step(); {
		before, after, found := strings.Cut(format, "%")
		r.literal(before)
		index, size := placeholder(after)
		if size > 0 && index < 0 {
			index, next = next, next+1
		}
		if size > 0 {
			r.component(args.Index(index), depth)
		} else if found {
			r.literal("%")
			after = strings.TrimPrefix(after, "%")
		}
		format = after[size:]
	}
}

// placeholder reads the "s" or "2$s" after a percent sign. The index is -1 for
// the next argument, and size is 0 if it is neither.
func placeholder(s string) (index, size int) {
	if strings.HasPrefix(s, "s") {
		return -1, 1
	}
	digits, _, found := strings.Cut(s[:min(len(s), 5)], "$s")
	if n, err := strconv.Atoi(digits); found && err == nil && n > 0 {
		return n - 1, len(digits) + len("$s")
	}
	return 0, 0
}

func (w *wire) text(t *Text) {
	if w.writing && t.IsZero() {
		t = new(Plain(""))
	}
	w.nbt(&t.tag)
}

func (w *wire) optionalText(t *Text) {
	if w.flag(!t.IsZero()) {
		w.text(t)
	}
}

// jsonText shows what is not JSON as it is: the reason for a refusal matters more.
func (w *wire) jsonText(t *Text) {
	document := t.JSON()
	if w.limitedString(&document, maxJSONText); w.writing {
		return
	}
	var err error
	if *t, err = TextFromJSON(document); err != nil {
		*t = Plain(document)
	}
}
