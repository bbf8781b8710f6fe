package diagnose

import (
	"hash/maphash"
	"strings"

	"github.com/mcsteward/mcsteward/admin/plugins"
)

// examiner turns text into findings. The scanners of one diagnosis share it.
type examiner struct {
	installed plugins.List
	// worldRelease is the release that last saved the world, or "".
	worldRelease string
	// seen spares reading an error that repeats every tick more than once.
	seen map[uint64][]Finding
	// harmless holds the single lines that had no finding, without their numbers.
	// Warnings such as "moved too quickly" fill logs, and differ only in those.
	harmless map[string]bool
	// tags holds what tagOf has found for each logger.
	tags map[string]string
	seed maphash.Seed
}

const (
	maxExcerptBytes = 1 << 20
	maxRemembered   = 10_000
)

func newExaminer(installed plugins.List, worldRelease string) *examiner {
	return &examiner{installed: installed, worldRelease: worldRelease, seen: map[uint64][]Finding{}, harmless: map[string]bool{}, tags: map[string]string{}, seed: maphash.MakeSeed()}
}

// findingsIn examines a first line and those after it. The caller must not change the result.
func (e *examiner) findingsIn(first, later string, from origin) []Finding {
	const longestHarmless = 300
	shape := ""
	if later == "" && from == loggedWarning && len(first) <= longestHarmless {
		if shape = withoutNumbers(first); e.harmless[shape] {
			return nil
		}
	}
	key := maphash.Comparable(e.seed, struct {
		first, later string
		from         origin
	}{first, later, from})
	if found, known := e.seen[key]; known {
		return found
	}
	x := newExcerpt(first+"\n"+later, from, e.installed)
	if e.worldRelease != "" {
		x.facts["worldRelease"] = " (level.dat says " + e.worldRelease + ")"
	}
	found := x.findings()
	if shape != "" && len(found) == 0 && len(e.harmless) < maxRemembered {
		e.harmless[strings.Clone(shape)] = true
	} else if len(e.seen) < maxRemembered {
		e.seen[key] = found
	}
	return found
}

// tagOf returns a tag such as plugins put before their lines, if a logger is named after an installed mod or one of its classes.
func (e *examiner) tagOf(logger string) string {
	tag, known := e.tags[logger]
	if known || len(e.tags) >= maxRemembered {
		return tag
	}
	name, _, _ := strings.Cut(logger, "/")
	if !isPlatform(name) {
		name = ownerOf(name, "", e.installed)
	}
	if found := e.installed.Find(name); len(found) > 0 && found[0].IsMod() && pluginTag.MatchString("["+found[0].ID+"] ") {
		tag = "[" + found[0].ID + "] "
	}
	e.tags[strings.Clone(logger)] = tag
	return tag
}

func withoutNumbers(line string) string {
	return strings.Map(func(c rune) rune {
		if c == '-' || '0' <= c && c <= '9' {
			return -1
		}
		return c
	}, line)
}
