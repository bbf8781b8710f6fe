package world

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/internal/suggest"
)

func newestRelease() (*gamedata.Release, error) {
	return gamedata.ByProtocol(slices.Max(gamedata.Protocols()))
}

// matcher tells whether an id or a name is what someone typed.
type matcher struct {
	// patterns match ids.
	patterns []string
	// words is what a name must hold, in lower case. It is "" if only ids were typed, so that "diamond" counts no Diamond Slayer.
	words string
	// unknown lists what was typed and fits none of the game's ids, and similar the ids that it may have meant.
	unknown, similar []string
}

// newMatcher takes ids and patterns between commas, or a name. known is the game's own ids of that kind.
func newMatcher(typed string, known *gamedata.Names) (*matcher, error) {
	m := &matcher{}
	for part := range strings.SplitSeq(typed, ",") {
		id := anvil.CurrentName(gamedata.Normalize(part))
		if _, exact := known.ID(gamedata.Normalize(part)); exact {
			m.patterns = append(m.patterns, gamedata.Normalize(part))
		} else if id == "" {
			continue
		} else {
			m.words = strings.ToLower(oneLine(typed))
			m.addInexact(id, known)
		}
		// A mod's id may have hyphens.
		m.patterns = append(m.patterns, id, strings.ToLower(strings.TrimSpace(part)))
	}
	if len(m.patterns) == 0 {
		return nil, fmt.Errorf("%.40q names nothing to look for", typed)
	}
	for _, id := range m.patterns {
		other := "deepslate_" + id
		if _, exists := known.ID(other); exists && strings.HasSuffix(id, "_ore") && !m.matchesID(other) && !slices.Contains(m.similar, other) {
			m.similar = append(m.similar, other)
		}
	}
	return m, nil
}

func (m *matcher) addInexact(id string, known *gamedata.Names) {
	if strings.ContainsAny(id, "*:") {
		return
	}
	fitting, err := known.Match(id)
	for _, i := range fitting {
		m.patterns = append(m.patterns, known.Name(i))
	}
	if err != nil {
		m.unknown, m.similar = append(m.unknown, id), append(m.similar, suggest.Nearest(id, known.All(), 3)...)
	}
}

// matchesID also takes a mod's id without its namespace.
func (m *matcher) matchesID(id string) bool {
	_, short, _ := strings.Cut(id, ":")
	return slices.ContainsFunc(m.patterns, func(pattern string) bool {
		if !strings.Contains(pattern, "*") {
			return pattern == id || pattern == short && slices.Contains(m.unknown, short)
		}
		matches, _ := path.Match(pattern, strings.ReplaceAll(id, "/", "_")) // A malformed pattern matches nothing.
		return matches
	})
}

// matchesName also takes the words of the id beside the name, as in "sword Excalibur".
func (m *matcher) matchesName(name, id string) bool {
	if m.words == "" || name == "" {
		return false
	}
	name, kind := strings.ToLower(name), strings.Split(id, "_")
	rest := slices.DeleteFunc(strings.Fields(m.words), func(word string) bool { return word == id || slices.Contains(kind, word) })
	return strings.Contains(name, m.words) || len(rest) > 0 && strings.Contains(name, strings.Join(rest, " "))
}
