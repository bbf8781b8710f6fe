package files

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// partsRead remembers how many lines the latest read of each file gave, if those were not all.
// It is safe for concurrent use.
type partsRead struct {
	mu    sync.Mutex
	lines map[string]int
}

func (p *partsRead) record(name string, page Page) {
	const mostFiles = 1000
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lines == nil || len(p.lines) > mostFiles {
		p.lines = map[string]int{}
	}
	if delete(p.lines, name); page.Lines != page.Total {
		p.lines[name] = page.Lines
	}
}

func (p *partsRead) of(name string) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lines[name]
}

// checkWhole refuses content that is a part of the file as it was read, changed or not, since writing it
// would drop the rest. lastRead is the number of lines in the latest partial read, or 0.
func checkWhole(name, shown, content string, lastRead int) error {
	// A client may add or remove a few lines, or copy the words around a page.
	const tolerance, manyLines = 5, 50
	was, now := slices.Collect(strings.Lines(shown)), slices.Collect(strings.Lines(content))
	lost := len(was) - len(now)
	if lost <= 0 || len(now) == 0 || len(shown) <= PageBytes && lastRead == 0 || !isMostlyFrom(now, was) {
		return nil
	}
	sameLine := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	keepsBothEnds := sameLine(was[0], now[0]) && sameLine(was[len(was)-1], now[len(now)-1])
	isPageLong := slices.ContainsFunc(append(pageEnds(was), lastRead), func(lines int) bool {
		return lines > 0 && max(lines-len(now), len(now)-lines) <= tolerance
	})
	if isPageLong && (!keepsBothEnds || lost > tolerance) ||
		len(shown) > PageBytes && lost >= manyLines && (!keepsBothEnds || strings.Contains(shown, content)) {
		return fmt.Errorf("%s has %d lines and would be left with %d, so it was not written: %w", name, len(was), len(now), ErrPartialFile)
	}
	return nil
}

func isMostlyFrom(lines, source []string) bool {
	known, count := make(map[string]bool, len(source)), 0
	for _, line := range source {
		known[strings.TrimSpace(line)] = true
	}
	for _, line := range lines {
		if known[strings.TrimSpace(line)] {
			count++
		}
	}
	return 2*count >= len(lines)
}

// pageEnds returns the number of lines up to the end of each page but the last.
func pageEnds(lines []string) (ends []int) {
	size := 0
	for i, line := range lines {
		if size > 0 && size+len(line) > PageBytes {
			ends, size = append(ends, i), 0
		}
		size += len(line)
	}
	return ends
}
