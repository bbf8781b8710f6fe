package logs

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// randomEntries are long enough to cross several blocks.
func randomEntries(random *rand.Rand, count int) []string {
	words := []string{"alpha", "Beta", "gamma", "x", "Ünï", "10.0.0.9", "[a]", "/login pw", "needle"}
	entries := make([]string, count)
	for i := range entries {
		entry := fmt.Sprintf("[12:00:00] [t/%s]: %d %s\n", []string{"INFO", "WARN", "ERROR"}[random.IntN(3)], i, words[random.IntN(len(words))])
		if random.IntN(10) == 0 {
			entry += strings.Repeat("\tat "+words[random.IntN(len(words))]+strings.Repeat("_", random.IntN(200))+"\n", 1+random.IntN(30))
		}
		entries[i] = entry
	}
	return entries
}

// The model is the plain way: mask every entry, and run the expression on each.
func TestReadingAgreesWithAPlainModel(t *testing.T) {
	if testing.Short() {
		t.Skip("heavy, and single-threaded")
	}
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 5))
		f := newFixture(t)
		f.rules = Rules{MaxLines: 1 << 20, MaxBytes: 1 << 30}
		entries := randomEntries(random, 2400)
		f.write(strings.Join(entries[:300], ""))
		f.rotate("2026-01-01-1")
		f.write(strings.Join(entries[300:], ""))
		for _, pattern := range []string{"", "needle", "Beta|ünï", `7 (alpha|x)$`, `\[a\]`, "ress>", "ünï", `^\tat g`} {
			var want []string
			expression := regexp.MustCompile(map[bool]string{true: "(?m)", false: "(?mi)"}[hasCapital(pattern)] + pattern)
			for _, entry := range entries {
				if entry = f.rules.Mask(entry); expression.MatchString(entry[:len(entry)-1]) {
					want = append(want, entry)
				}
			}
			lines := 1 + random.IntN(4000)
			start := len(want)
			for taken := 0; start > 0 && taken < lines; taken += strings.Count(want[start], "\n") {
				start--
			}
			f.expect(Query{Pattern: pattern, Lines: lines}, strings.Join(want[start:], ""))

			var paged string
			for result := (Result{More: true}); result.More; paged += result.text() {
				result = f.read(Query{Pattern: pattern, Lines: 200 + lines, Since: "2000-01-01", Cursor: result.Cursor})
			}
			if paged != strings.Join(want, "") {
				t.Fatalf("seed %d, pattern %q: the pages are not the whole", seed, pattern)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(info("one")+trace+stderrTrace+"half", "one|at", 3, 100)
	f.Add("no header\n\tat x\n\n\x1b[", "(?i)H.a", 1, 1)
	f.Fuzz(func(t *testing.T, log, pattern string, lines, size int) {
		rules := Rules{MaxLines: lines, MaxBytes: size}.WithDefaults()
		shown, err := newFilter(rules, 0, "pattern", pattern)
		if err != nil {
			return
		}
		var quick, plain []string
		b, limited := newBlock(log, 0), page{rules: rules, wanted: rules.MaxLines}
		whole := ""
		for start, end := range b.entries() {
			whole += log[start:end]
			plain = append(plain, shown.pass(log[start:end]))
		}
		for start, end := range shown.candidates(b) {
			quick = append(quick, shown.pass(log[start:end]))
		}
		empty := func(entry string) bool { return entry == "" }
		quick, plain = slices.DeleteFunc(quick, empty), slices.DeleteFunc(plain, empty)
		// Cleaning joins text around control characters, and K and S have a third case outside ASCII.
		if odd := strings.ContainsFunc(log, func(c rune) bool { return c > '~' || c < ' ' && c != '\n' && c != '\t' }); whole != log || !odd && !slices.Equal(quick, plain) {
			t.Fatalf("entries %q\nquick %q\nplain %q", whole, quick, plain)
		}
		for _, entry := range plain {
			limited.add(Latest, entry)
		}
		if limited.lines > rules.MaxLines || limited.bytes > rules.MaxBytes {
			t.Fatalf("%d lines and %d bytes under %+v", limited.lines, limited.bytes, rules)
		}
	})
}
