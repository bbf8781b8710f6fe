package audit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/printable"
)

// Entry is one line of the log. Which fields it has depends on Event.
type Entry struct {
	Time time.Time `json:"time"`
	// Event is a Via, "approval", "login" or "grant".
	Event   string            `json:"event"`
	Profile string            `json:"profile"`
	Tool    string            `json:"tool"`
	Args    map[string]string `json:"args"`
	Result  Outcome           `json:"result"`
	Reason  string            `json:"reason"`
	Request int               `json:"request"`
	Change  string            `json:"change"`
	// From is the address of a failed login. Client and RedirectHost describe an OAuth grant.
	From         string `json:"from"`
	Client       string `json:"client"`
	RedirectHost string `json:"redirectHost"`
}

// Query selects entries. Zero fields select all.
type Query struct {
	Since   time.Time
	Profile string
	// Limit keeps only the latest so many.
	Limit int
}

// Excerpt is what a query found.
type Excerpt struct {
	// Entries are oldest first.
	Entries []Entry
	// Cut is set if earlier entries matched too.
	Cut bool
	// Damaged counts the lines that could not be read.
	Damaged int
}

// Read searches the log in dir and its earlier parts, from the end.
func Read(ctx context.Context, dir string, query Query) (found Excerpt, err error) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return found, err
	}
	// By name the parts are in the order of their dates, with the present one last.
	for _, file := range slices.Backward(files) {
		if name := file.Name(); name != FileName && (!strings.HasPrefix(name, "audit-") || !strings.HasSuffix(name, ".jsonl")) {
			continue
		}
		if info, err := file.Info(); err == nil && info.ModTime().Before(query.Since) {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err = errors.Join(err, ctx.Err()); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return found, err
		}
		if found.addFromEnd(data, query); found.Cut {
			break
		}
	}
	slices.Reverse(found.Entries)
	return found, nil
}

func (x *Excerpt) addFromEnd(data []byte, query Query) {
	for len(data) > 0 && !x.Cut {
		start := bytes.LastIndexByte(data[:len(data)-1], '\n') + 1
		line := bytes.TrimSpace(data[start:])
		if data = data[:start]; len(line) == 0 || !bytes.Contains(line, []byte(query.Profile)) {
			continue
		}
		var entry Entry
		switch {
		case json.Unmarshal(line, &entry) != nil:
			x.Damaged++
		case entry.Time.Before(query.Since), query.Profile != "" && entry.Profile != query.Profile:
		case query.Limit > 0 && len(x.Entries) == query.Limit:
			x.Cut = true
		default:
			x.Entries = append(x.Entries, entry)
		}
	}
}

// String gives one line, then any diff behind a margin. No argument can pass for an entry.
func (e Entry) String() string {
	words := []string{e.Time.Local().Format(time.DateTime)}
	switch e.Event {
	case "login":
		words = append(words, "login from "+e.From)
	case "grant":
		words = append(words, e.Profile, fmt.Sprintf("OAuth grant to %q at %s", e.Client, e.RedirectHost))
	case string(ViaCall):
		words = append(words, e.Profile, e.Tool)
	default:
		words = append(words, e.Profile, e.Tool, "("+e.Event+")")
	}
	for _, name := range slices.Sorted(maps.Keys(e.Args)) {
		words = append(words, name+"="+strconv.Quote(e.Args[name]))
	}
	text := strings.Join(words, " ") + ": " + string(e.Result)
	if e.Request != 0 {
		text += fmt.Sprintf(", request %d", e.Request)
	}
	if reason, _, _ := strings.Cut(e.Reason, "\n"); reason != "" {
		text += ", " + reason
	}
	if text = printable.Line(text); e.Change != "" {
		text += "\n" + printable.Block("  | ", e.Change)
	}
	return text
}

// Lines returns the entries as text.
func (x Excerpt) Lines() string {
	lines := make([]string, len(x.Entries))
	for i, entry := range x.Entries {
		lines[i] = entry.String()
	}
	return strings.Join(lines, "\n")
}
