package textfile_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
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
		{"\xe9 x", "☃", "\xe9 ☃"},
		{"\xcf\xf0\xe8\nx\n", "Да", "\xcf\xf0\xe8\nДа\n"},
		{"é \xe9 x \xe9 é", "ü", "é \xe9 ü \xe9 é"},
		{"\uFEFF\xff\nx", "é", "\uFEFF\xff\n\xe9"},
		{"\xfe\xff\xd8\x00\x00x\x01", "y", "\xfe\xff\xd8\x00\x00y\x01"},
		{"\xff\xfex\x00\r\x00\n\x00", "y", "\xff\xfey\x00\r\x00\n\x00"},
	} {
		text, form := textfile.Decode([]byte(c.stored))
		if got := string(form.Encode(strings.Replace(text, "x", c.word, 1))); got != c.want {
			t.Errorf("%q became %q, want %q", c.stored, got, c.want)
		}
	}
}

// Each file mixes encodings and line ends, and several of its lines are edited at once.
func TestBytesOutsideAnEditNeverChange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"plain", "Привет", "\xcf\xf0\xe8\xe2\xe5\xf2", "\xc4\xe3\xba\xc3\x81\x5c", "é", "\xe9", "\xff", "\uFFFD"}
	for range 300 {
		var file strings.Builder
		file.WriteString("é\n")
		for line := range 1 + random.IntN(400) {
			fmt.Fprintf(&file, "%d %s %s %s%s", line, words[random.IntN(len(words))], []string{"X", "-"}[random.IntN(2)],
				words[random.IntN(len(words))], []string{"\n", "\r\n", "\r"}[random.IntN(3)])
		}
		text, form := textfile.Decode([]byte(file.String()))
		if got, want := string(form.Encode(strings.ReplaceAll(text, "X", "Да"))), strings.ReplaceAll(file.String(), "X", "Да"); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func TestAMovedLineKeepsItsBytes(t *testing.T) {
	text, form := textfile.Decode([]byte("\xcf\xf0\na\nb\né\n"))
	first, rest, _ := strings.Cut(text, "\n")
	if got := string(form.Encode(rest + first + "\n")); got != "a\nb\né\n\xcf\xf0\n" {
		t.Errorf("got %q", got)
	}
}

func FuzzEncode(f *testing.F) {
	f.Add([]byte("a\r\nb\n\xe9\r"), "a\n\nb\n")
	f.Add([]byte("\xff\xfea\x00\r\x00\x00\xd8"), "a\n\n")
	f.Fuzz(func(t *testing.T, stored []byte, other string) {
		text, form := textfile.Decode(stored)
		if got := form.Encode(text); !bytes.Equal(got, stored) {
			t.Fatalf("unchanged, %q is stored as %q", stored, got)
		}
		form.Encode(textfile.UnixLines(other))
	})
}
