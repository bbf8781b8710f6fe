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

	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/internal/brief"
)

// Bounds on one entry, so that a caller cannot rotate history away with a few large calls.
const (
	maxValueBytes = 500
	maxEntryBytes = 2 * maxValueBytes
	maxArguments  = 16
	maxNameBytes  = 40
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
			text = scrubCommand(text)
		}
		text = scrub(text)
		summary[brief.Text(scrub(name), maxNameBytes)], room = text, room-len(text)
	}
	return summary
}

// scrubCommand hides the arguments of /login and its kin, by the rule that masks them in the server's log.
func scrubCommand(command string) string {
	const logged = "x issued server command: /"
	bare := strings.TrimLeft(command, "/ ")
	masked := logs.Rules{ShowAddresses: true}.Mask(logged + brief.Text(bare, 2*maxValueBytes))
	return command[:len(command)-len(bare)] + strings.TrimPrefix(masked, logged)
}

func scrub(text string) string {
	if len(text) >= 32 {
		text = tokenLike().ReplaceAllLiteralString(brief.Text(text, 2*maxValueBytes), logs.PasswordMask)
	}
	// As a JSON escape, each would take six bytes.
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && c != '\n' {
			return '?'
		}
		return c
	}, brief.Text(text, maxValueBytes))
}
