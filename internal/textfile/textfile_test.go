package textfile_test

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/internal/textfile"
)

func TestAnEditKeepsTheForm(t *testing.T) {
	for _, c := range []struct{ stored, word, want string }{
		{"a\nx\n", "é", "a\né\n"},
		{"a\r\nx\r\n", "1\n2", "a\r\n1\r\n2\r\n"},
		{"a\rx\r", "1\n2", "a\r1\r2\r"},
		{"a\r\nb\nx\r\nc\nd\r\n", "1\n2", "a\r\nb\n1\r\n2\r\nc\nd\r\n"},
		{"\uFEFFx", "é", "\uFEFFé"},
		{"\xe9 x", "ü", "\xe9 \xfc"},
		{"\xe9 x", "☃", "é ☃"},
		{"\xff\xfex\x00\r\x00\n\x00", "y", "\xff\xfey\x00\r\x00\n\x00"},
	} {
		text, form := textfile.Decode([]byte(c.stored))
		if got := string(form.Encode(strings.Replace(text, "x", c.word, 1))); got != c.want {
			t.Errorf("%q became %q, want %q", c.stored, got, c.want)
		}
	}
}

func FuzzWhatIsWrittenIsRead(f *testing.F) {
	f.Add([]byte("a\r\nb\n\xe9\r"), "a\n\nb\n")
	f.Add([]byte("a\rb\nc\n"), "a\n\n")
	f.Fuzz(func(t *testing.T, stored []byte, text string) {
		text = strings.ReplaceAll(textfile.UnixLines(strings.ToValidUTF8(text, "")), "\uFEFF", "")
		_, form := textfile.Decode(stored)
		if got, _ := textfile.Decode(form.Encode(text)); got != text {
			t.Fatalf("%q is read back as %q", text, got)
		}
	})
}
