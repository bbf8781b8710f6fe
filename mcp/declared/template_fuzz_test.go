package declared

import (
	"encoding/json"
	"strings"
	"testing"
)

// FuzzTemplate declares any command. Plain words are filled in as a search and replace would do it,
// and no text changes the command's name or ends the quotes that it stands in.
func FuzzTemplate(f *testing.F) {
	f.Add("/execute as {who} run warp {warp} {count}", "")
	f.Add(`tellraw {who} {"text":"{why}","extra":['{why}']}`, `\"'`)
	f.Add("say it's {why}", `"`)
	f.Add(`tellraw @a "C:\{why}"`, `"`)
	f.Add("{warp} {other}", "")
	f.Fuzz(func(t *testing.T, command, why string) {
		filled := func(why string) (string, error) {
			values := map[string]string{}
			for name, value := range map[string]string{"who": "Ann", "warp": "home", "why": why} {
				if strings.Contains(command, "{"+name+"}") {
					values[name] = value
				}
			}
			args, _ := json.Marshal(values) // Strings always marshal.
			return fill(t, command, string(args))
		}
		plain, err := filled("late")
		if err != nil {
			return
		}
		replaced := strings.NewReplacer("{who}", "Ann", "{warp}", "home", "{why}", "late", "{count}", "1").Replace(command)
		bare := func(line string) string { return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), "/")) }
		if plain != bare(replaced) && bare(plain) != bare(replaced) {
			t.Fatalf("%q gave %q", command, plain)
		}
		line, err := filled(why)
		if err != nil {
			return
		}
		if strings.Fields(line)[0] != strings.Fields(plain)[0] {
			t.Errorf("%q with %q gave %q", command, why, line)
		}
		// Text that ends the command may hold any quotes.
		if !strings.HasSuffix(strings.TrimSpace(command), "{why}") && outsideQuotes(line) != outsideQuotes(plain) {
			t.Errorf("%q with %q gave %q", command, why, line)
		}
	})
}

// outsideQuotes drops what stands in quotes. It takes time by the square of the length, which is short.
func outsideQuotes(line string) string {
	var outside []byte
	for i := range len(line) {
		if quote, _ := openQuote(line[:i]); quote == 0 {
			outside = append(outside, line[i])
		}
	}
	return string(outside)
}
