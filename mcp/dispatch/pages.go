package dispatch

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/mcp/tool"
)

const (
	// PageArgument asks any tool for a later page of an earlier answer.
	PageArgument = "page"
	// footerRoom is kept free on each page for the line that leads to the next.
	footerRoom = 300
	// keptAnswers and maxPages bound the memory that one token's pages take.
	keptAnswers = 8
	maxPages    = 100
)

// pageStore keeps the later pages of long answers, so that reading on never runs a tool again.
type pageStore struct {
	mu      sync.Mutex
	answers []pagedAnswer // oldest first
}

type pagedAnswer struct {
	id, tool string
	pages    []string
	// cut is set when the answer had more than maxPages.
	cut bool
}

// first returns text if it fits one reply, or else its first page.
func (p *pageStore) first(toolName, text string) string {
	if len(text) <= tool.MaxText {
		return text
	}
	answer := pagedAnswer{id: strings.ToLower(rand.Text()[:8]), tool: toolName}
	for page := range tool.Pages(text, tool.MaxText-footerRoom) {
		if answer.cut = len(answer.pages) == maxPages; answer.cut {
			break
		}
		answer.pages = append(answer.pages, strings.Clone(page))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.answers = append(slices.Delete(p.answers, 0, max(0, len(p.answers)+1-keptAnswers)), answer)
	return answer.page(1)
}

// later returns the page that args ask for, if they ask for one of ours.
func (p *pageStore) later(t tool.Tool, args json.RawMessage) (text string, asked bool, err error) {
	var wanted struct{ Page string }
	if !bytes.Contains(args, []byte(`"`+PageArgument+`"`)) || json.Unmarshal(args, &wanted) != nil || wanted.Page == "" {
		return "", false, nil
	}
	id, ordinal, _ := strings.Cut(wanted.Page, "-")
	number, _ := strconv.Atoi(ordinal)
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, answer := range p.answers {
		if answer.id == id && number >= 1 && number <= len(answer.pages) {
			return answer.page(number), true, nil
		}
	}
	if t.Input == nil || slices.Contains(t.Input.Properties.Names(), PageArgument) {
		return "", false, nil
	}
	return "", true, errors.New("that page is not kept; page takes the value at the foot of a long answer, so call again without it")
}

func (a pagedAnswer) page(number int) string {
	footer := fmt.Sprintf("\n[Page %d of %d.", number, len(a.pages))
	if number < len(a.pages) {
		footer += fmt.Sprintf(" For the next, call %.80s again with %s=\"%s-%d\".", a.tool, PageArgument, a.id, number+1)
	} else if a.cut {
		footer += " The rest was left out; ask for less."
	}
	return a.pages[number-1] + footer + "]"
}
