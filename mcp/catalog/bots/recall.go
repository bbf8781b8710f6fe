package bots

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/memory"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/internal/sorting"
	"github.com/mcsteward/mcsteward/internal/suggest"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// An overview shows so many entries of each kind that the bot notes by itself, and so many bytes of each entry's text.
const (
	overviewEntries = 3
	overviewBytes   = 200
)

// kindWords are the names under which the bot's own entries are found, where no caller has taken them.
var kindWords = map[string]memory.Kind{
	"bed": memory.Bed, "death": memory.Death, "portal": memory.Portal, "chest": memory.Container, "container": memory.Container,
}

// kindNamed returns the kind that a word stands for, in the singular or the plural, or "".
func kindNamed(word string) memory.Kind {
	return kindWords[strings.TrimSuffix(strings.ToLower(word), "s")]
}

type recallArgs struct {
	Name string `json:"name,omitempty" doc:"a remembered name; bed, deaths, portals or chests; or an item to find in chests. Without it, an overview"`
}

// memoryEntry is an entry as callers see it. It leaves out the world's hash, from which the seed can be confirmed.
type memoryEntry struct {
	Kind      memory.Kind    `json:"kind"`
	Name      string         `json:"name,omitempty"`
	Dimension string         `json:"dimension"`
	Position  *cube.Pos      `json:"position,omitempty"`
	Note      string         `json:"note,omitempty"`
	Code      string         `json:"code,omitempty"`
	Items     map[string]int `json:"items,omitempty"`
	Time      time.Time      `json:"time"`
}

func (e memoryEntry) line(whole bool) string {
	line := cmp.Or(e.Name, string(e.Kind))
	if e.Kind == memory.Named {
		line = fmt.Sprintf("%q", e.Name)
	}
	if e.Position != nil {
		line += fmt.Sprintf(" at %v in %s", *e.Position, e.Dimension)
	}
	line += ", " + duration.Ago(e.Time)
	text := e.Note
	if e.Kind == memory.Container {
		text = action.ListCounts(e.Items)
	}
	if !whole {
		text = brief.Text(text, overviewBytes)
	}
	if text != "" {
		line += ": " + text
	}
	if e.Code != "" && whole {
		line += "\nscript:\n" + e.Code
	} else if e.Code != "" {
		line += " (has a script)"
	}
	return strings.ReplaceAll(line, "\n", "\n    ")
}

// memories is the answer of recall. To a script it is the list of entries.
type memories struct {
	bot      string
	entries  []memoryEntry
	overview bool
	setAside int
}

func (m memories) MarshalJSON() ([]byte, error) {
	return json.Marshal(append([]memoryEntry{}, m.entries...))
}

func (m memories) String() string {
	var lines []string
	shown := map[memory.Kind]int{}
	for _, e := range m.entries {
		if shown[e.Kind]++; !m.overview || e.Kind == memory.Named || shown[e.Kind] <= overviewEntries {
			lines = append(lines, e.line(!m.overview))
		}
	}
	text := m.bot + " remembers nothing of that. Each bot has a memory of its own."
	if m.overview {
		text = m.bot + " remembers nothing yet. Each bot has a memory of its own."
	}
	if len(lines) > 0 {
		text = tool.Quote(strings.Join(lines, "\n"))
	}
	if left := len(m.entries) - len(lines); left > 0 {
		text += fmt.Sprintf("\n%d older ones are left out; give name=deaths, portals or chests for all of a kind.", left)
	}
	if m.overview && m.setAside > 0 {
		text += fmt.Sprintf("\n%d entries belong to a world with another seed, and are kept in case it comes back.", m.setAside)
	}
	return text
}

// visible keeps from a sight-only caller what others wrote, who can sense through walls.
func visible(s action.Senses, e memory.Entry) bool {
	return e.Kind != memory.Named || e.BySight || !s.SightOnly
}

// rememberedBy returns what the caller may see of the bot's memory, by kind and newest first.
func rememberedBy(s action.Senses) (entries []memory.Entry, setAside int, err error) {
	for _, kind := range memory.Kinds {
		action.Recalled(s, kind) // That forgets what is gone.
	}
	store, _ := action.SavedMemory(s)
	entries, setAside, err = store.Entries()
	entries = slices.DeleteFunc(entries, func(e memory.Entry) bool { return !visible(s, e) })
	sorting.Stable(entries, func(a, b memory.Entry) int {
		return slices.Index(memory.Kinds, a.Kind) - slices.Index(memory.Kinds, b.Kind)
	})
	return entries, setAside, err
}

// lookUp returns the entries that a name means: a caller's own, or else all of a kind.
func lookUp(s action.Senses, name string) (found, all []memory.Entry, err error) {
	if all, _, err = rememberedBy(s); err != nil {
		return nil, nil, err
	}
	name = strings.TrimSpace(name)
	if found = only(all, func(e memory.Entry) bool { return e.IsCalled(name) }); len(found) == 0 {
		kind := kindNamed(name)
		found = only(all, func(e memory.Entry) bool { return e.Kind == kind })
	}
	return found, all, nil
}

func only(entries []memory.Entry, keep func(memory.Entry) bool) []memory.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e memory.Entry) bool { return !keep(e) })
}

func recall(ctx context.Context, c *botCall, in recallArgs) (out memories, err error) {
	s, err := c.senses(ctx)
	if err != nil {
		return out, err
	}
	var found []memory.Entry
	out.bot = s.Name
	if out.overview = strings.TrimSpace(in.Name) == ""; out.overview {
		found, out.setAside, err = rememberedBy(s)
	} else {
		found, err = search(s, in.Name)
	}
	for _, e := range found {
		out.entries = append(out.entries, memoryEntry{e.Kind, e.Name, e.Dimension, e.Pos, e.Note, e.Code, e.Items, e.Time})
	}
	return out, err
}

// search is lookUp, which goes on to names and notes with that text, and to containers with such an item.
func search(s action.Senses, text string) ([]memory.Entry, error) {
	found, all, err := lookUp(s, text)
	if len(found) > 0 || err != nil {
		return found, err
	}
	words, item := strings.ToLower(strings.TrimSpace(text)), strings.TrimSuffix(gamedata.Normalize(text), "s")
	return only(all, func(e memory.Entry) bool {
		for id := range e.Items {
			if e.Kind == memory.Container && strings.Contains(id, item) {
				return true
			}
		}
		return e.Kind == memory.Named && strings.Contains(strings.ToLower(e.Name+"\n"+e.Note), words)
	}), nil
}

// rememberedPlace returns the entry whose position a name means, in the bot's dimension if there is one.
// Of portals and chests it takes the nearest, and of deaths the last.
func rememberedPlace(s action.Senses, name string) (memory.Entry, error) {
	found, all, err := lookUp(s, name)
	if found = only(found, func(e memory.Entry) bool { return e.Pos != nil }); len(found) == 0 {
		if kind := kindNamed(name); kind != "" && err == nil {
			return memory.Entry{}, fmt.Errorf("%s remembers no %s in this world", s.Name, kind)
		}
		return memory.Entry{}, cmp.Or(err, unknownName(s.Name, "place", name, only(all, func(e memory.Entry) bool { return e.Pos != nil })))
	}
	near := only(found, func(e memory.Entry) bool { return e.Dimension == s.Dimension })
	if len(near) == 0 || found[0].Kind == memory.Death {
		return found[0], nil
	}
	return slices.MinFunc(near, func(a, b memory.Entry) int {
		return cmp.Compare(a.Pos.Floor().Distance(s.Body.Pos), b.Pos.Floor().Distance(s.Body.Pos))
	}), nil
}

// savedScript returns the code under a name. One that another profile wrote would run with this one's rights unseen.
func (c *botCall) savedScript(ctx context.Context, name string) (string, error) {
	s, err := c.senses(ctx)
	if err != nil {
		return "", err
	}
	found, all, err := lookUp(s, name)
	isScript := func(e memory.Entry) bool { return e.Code != "" }
	switch found = only(found, isScript); {
	case len(found) == 0:
		return "", cmp.Or(err, unknownName(s.Name, "script", name, only(all, isScript)))
	case found[0].CodeBy != c.caller.Name:
		return "", tool.Refused(errors.New("another profile saved that script; read it with recall, and if it does what you want, pass it as code"))
	}
	return found[0].Code, nil
}

// unknownName names the bot, since the caller may have meant another.
func unknownName(bot, what, name string, known []memory.Entry) error {
	var names []string
	for _, e := range only(known, func(e memory.Entry) bool { return e.Kind == memory.Named }) {
		names = append(names, e.Name)
	}
	return fmt.Errorf("%s remembers no %s called %.64q%s", bot, what, name, cmp.Or(suggest.Hint(name, names), "; recall lists what it does"))
}
