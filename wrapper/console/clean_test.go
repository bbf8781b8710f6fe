package console

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// cleanInPieces cleans raw as if it arrived size bytes at a time.
func cleanInPieces(raw string, size int) string {
	c := cleaner{dropPrompts: true}
	var out []byte
	for ; len(raw) > size; raw = raw[size:] {
		out = c.write(out, []byte(raw[:size]))
	}
	return string(c.flush(c.write(out, []byte(raw))))
}

var cleanCases = []struct{ name, raw, want string }{
	{"line ends", "a\nb\r\nc\r\r\n\nd", "a\nb\nc\n\nd\n"},
	{"colours", "\x1b[33;1m[12:00:00 WARN]: \x1b[38;2;255;85;85mred\x1b[m\r\n", "[12:00:00 WARN]: red\n"},
	{"JLine log line", "\x1b[?1h\x1b=\x1b[?2004h> \r\x1b[K[12:00:00 INFO]: hi\r\n> ", "[12:00:00 INFO]: hi\n"},
	{"JLine over half an echo", "> say hel\r\x1b[K[12:00:00 INFO]: hi\r\n", "[12:00:00 INFO]: hi\n"},
	{"JLine echo", "> list\r\r\n\x1b[?1l\x1b>\x1b[?1000l\x1b[?2004l", "list\n"},
	{"narrow prompt", ">....\r\x1b[K[1] a\n>....[2] b\n>.... \n> > [3] c\n>[4] d\n", "[1] a\n[2] b\n[3] c\n[4] d\n"},
	{"Node's readline", "\x1b[1G\x1b[0J> \x1b[3G\x1b[1GJanuary 2nd [INFO]: up\r\n\x1b[1G\x1b[0J> \x1b[3G", "January 2nd [INFO]: up\n"},
	{"a lone return loses nothing", "10%\r20%\rdone\n", "10%\n20%\ndone\n"},
	{"backspace", "lisé\bt\n\b\bx\n", "list\nx\n"},
	{"window title", "\x1b]0;title\aone\n\x1b]8;;http://x\x1b\\two\n", "one\ntwo\n"},
	{"unfinished escapes end with the line", "a\x1b]0;b\nc\x1b[12\nd\x1b\ne\n", "a\nc\nd\ne\n"},
	{"character set", "\x1b(Bx\n", "x\n"},
	{"controls", "a\x00\a\x7f\u009b\u0085b\tc\n", "ab\tc\n"},
	{"other scripts", "Grüße £5 世界 🙂\n", "Grüße £5 世界 🙂\n"},
	{"invalid UTF-8", "a\xff\xfeb\xe4\n", "a\ufffdb\ufffd\n"},
	{"quotes are not prompts", ">>> x\n>a\n", ">>> x\n>a\n"},
}

func TestCleaningDoesNotDependOnHowBytesArrive(t *testing.T) {
	for _, c := range cleanCases {
		for size := 1; size <= len(c.raw); size++ {
			if got := cleanInPieces(c.raw, size); got != c.want {
				t.Errorf("%s, %d bytes at a time: got %q, want %q", c.name, size, got, c.want)
				break
			}
		}
	}
}

func TestLongLineIsCutAndReadingGoesOn(t *testing.T) {
	whole := strings.Repeat("x", MaxLineBytes)
	got := cleanInPieces(whole+"\n"+strings.Repeat(whole, 40)+"\nnext\n", 4096)
	if got != whole+"\n"+whole+CutMark+"\nnext\n" {
		t.Errorf("got %d bytes, ending %q", len(got), got[len(got)-40:])
	}
}

func checkClean(t *testing.T, raw string, size int) {
	t.Helper()
	got := cleanInPieces(raw, size)
	if whole := cleanInPieces(raw, len(raw)); got != whole {
		t.Fatalf("%q gives %q whole, and %q in pieces of %d", raw, whole, got, size)
	}
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	if !utf8.ValidString(got) || strings.ContainsFunc(got, isControl) || got != "" && !strings.HasSuffix(got, "\n") {
		t.Fatalf("%q gives the unclean %q", raw, got)
	}
	if again := Clean(got); again != got && len(got) < MaxLineBytes {
		t.Fatalf("cleaning %q again gives %q", got, again)
	}
}

func TestAnyBytesComeOutClean(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"\x1b", "[", "]", "K", "1G", "\r", "\n", "> ", "\b", "\xc2", "\x9b", "é", "plain text", "\x7f", "\a", "\x00", "\xff"}
	for range 3000 {
		var raw strings.Builder
		for range random.IntN(30) {
			raw.WriteString(parts[random.IntN(len(parts))])
		}
		checkClean(t, raw.String(), 1+random.IntN(9))
	}
}

func FuzzClean(f *testing.F) {
	for _, c := range cleanCases {
		f.Add(c.raw, uint8(3))
	}
	f.Fuzz(func(t *testing.T, raw string, size uint8) { checkClean(t, raw, 1+int(size)) })
}
