package audit

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/mask"
)

// Bounds on one entry, so that a caller cannot rotate history away with a few large calls.
const (
	maxValueBytes = 500
	maxEntryBytes = 2 * maxValueBytes
	maxArguments  = 16
	maxNameBytes  = 40
	maxDiffBytes  = 16 << 10
)

var (
	// privateName matches arguments that may hold a file's content or a credential.
	privateName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(content|old|new|code|pattern|wait_?for)$|pass|secret|token|key|pin$`)
	})
	// tokenLike matches our tokens and most other keys, wherever they stand.
	tokenLike = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9]{32,}`) })
)

// summarize returns each argument as text that is safe to keep, or as its size alone.
func summarize(args json.RawMessage, foreign bool) map[string]string {
	var given map[string]json.RawMessage
	_ = json.Unmarshal(args, &given) // Malformed arguments are recorded as none.
	summary := make(map[string]string, len(given))
	room := maxEntryBytes
	for _, name := range slices.Sorted(maps.Keys(given))[:min(len(given), maxArguments)] {
		text := string(given[name])
		structured := text[0] == '{' || text[0] == '['
		if text[0] == '"' {
			_ = json.Unmarshal(given[name], &text) // It was valid a moment ago.
		}
		if foreign || structured || privateName().MatchString(name) || room < 0 {
			text = fmt.Sprintf("<%d bytes>", len(text))
		} else if strings.EqualFold(name, "command") || strings.EqualFold(name, "message") {
			text = mask.Rules{ShowAddresses: true}.Command(brief.Text(text, 2*maxValueBytes))
		}
		text = scrub(text)
		summary[brief.Text(scrub(name), maxNameBytes)], room = text, room-len(text)
	}
	return summary
}

// shortenDiff says how much it leaves out.
func shortenDiff(diff string) string {
	if len(diff) <= maxDiffBytes {
		return diff
	}
	kept := diff[:strings.LastIndexByte(diff[:maxDiffBytes], '\n')+1]
	return fmt.Sprintf("%s[%d more bytes of the diff are not recorded]\n", kept, len(diff)-len(kept))
}

func scrub(text string) string {
	if text = mask.Secrets(brief.Text(text, 2*maxValueBytes)); len(text) >= 32 {
		text = tokenLike().ReplaceAllLiteralString(text, mask.Password)
	}
	// As a JSON escape, each would take six bytes.
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && c != '\n' {
			return '?'
		}
		return c
	}, brief.Text(text, maxValueBytes))
}
