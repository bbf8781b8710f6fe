package files

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/folder"
)

// Range picks lines of a file or entries of a folder.
type Range struct {
	// Offset is how many to skip.
	Offset int
	// Limit is how many to return at most. Zero means as many as fit a page.
	Limit int
}

// Page is part of a file or of a listing.
type Page struct {
	// Text has LF line ends.
	Text string
	// Offset lines come before Text, which has Lines of them.
	Offset, Lines int
	// Total counts all lines, or is -1 for a file that was not read to its end.
	Total int
	// Note says how Text differs from what is stored, if it does.
	Note string
}

// HasMore reports whether lines follow the page.
func (p Page) HasMore() bool { return p.Total < 0 || p.Offset+p.Lines < p.Total }

// A pager collects the lines of a Range as they go by.
type pager struct {
	want        Range
	text        strings.Builder
	seen, lines int
	full        bool
}

func (p *pager) add(line string) {
	if p.seen++; p.seen <= p.want.Offset {
		return
	}
	p.full = p.full || p.lines > 0 && (p.lines == p.want.Limit || p.text.Len()+len(line) > PageBytes)
	if !p.full {
		p.text.WriteString(line)
		p.lines++
	}
}

func (p *pager) page() Page {
	return Page{Text: p.text.String(), Offset: p.want.Offset, Lines: p.lines, Total: p.seen}
}

// List returns a line for each entry of a folder, folders first. For a file it returns that file's line.
func (v View) List(name string, want Range) (Page, error) {
	place, err := v.locate(name)
	if err != nil {
		return Page{}, err
	}
	defer place.Close()
	lines := pager{want: want}
	if place.Info == nil {
		return Page{}, v.missing(place.Given)
	}
	if !place.Info.IsDir() {
		lines.add(describe(place.Given, place.Info) + "\n")
		return lines.page(), nil
	}
	entries, err := v.entriesAt(place)
	if err != nil {
		return Page{}, err
	}
	for _, folders := range []bool{true, false} {
		for _, entry := range entries {
			if entry.IsDir() != folders {
				continue
			}
			line := ""
			if !lines.full && lines.seen >= want.Offset {
				line = v.describeEntry(place.Given, entry) + "\n"
			}
			lines.add(line)
		}
	}
	return lines.page(), nil
}

func (v View) entries(name string) ([]fs.DirEntry, error) {
	place, err := v.locate(name)
	if err != nil {
		return nil, err
	}
	defer place.Close()
	return v.entriesAt(place)
}

// entriesAt lists what the rules let the profile see in a folder.
func (v View) entriesAt(place *location) ([]fs.DirEntry, error) {
	entries, err := place.ReadDir()
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		permits := v.rules.permits
		if entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 {
			permits = v.rules.permitsFolder
		}
		return either(place, func(dir string) bool { return !permits(path.Join(dir, entry.Name())) })
	}), err
}

func (v View) describeEntry(dir string, entry fs.DirEntry) string {
	if entry.Type()&fs.ModeSymlink == 0 {
		info, err := entry.Info()
		if err != nil {
			return printable(entry.Name()) + "  (gone)"
		}
		return describe(entry.Name(), info)
	}
	target, err := v.locate(path.Join(dir, entry.Name()))
	if err != nil {
		return printable(entry.Name()) + "  (link, out of reach)"
	}
	defer target.Close()
	if target.Info == nil {
		return printable(entry.Name()) + "  (broken link)"
	}
	return fmt.Sprintf("%s  (link to %s)", describe(entry.Name(), target.Info), printable(target.Path))
}

func describe(name string, info fs.FileInfo) string {
	switch {
	case info.IsDir():
		return printable(name) + "/"
	case !info.Mode().IsRegular():
		return printable(name) + "  (not a regular file)"
	}
	return fmt.Sprintf("%s  %s  %s", printable(name), humanize.IBytes(uint64(info.Size())), info.ModTime().Format("2006-01-02 15:04"))
}

// printable keeps a name with a line break or an escape in it from posing as something else.
func printable(name string) string {
	if strings.ContainsFunc(name, func(c rune) bool { return !unicode.IsGraphic(c) || c == unicode.ReplacementChar }) {
		return strconv.Quote(name)
	}
	return name
}

// Complete returns up to 100 paths that continue typed. Those of folders end in a slash.
func (v View) Complete(typed string, foldersOnly bool) []string {
	dir, start := path.Split(typed)
	entries, _ := v.entries(dir) // A folder that cannot be listed has no completions.
	var found []string
	for _, entry := range entries {
		if len(found) == 100 || !strings.HasPrefix(folder.Fold(entry.Name()), folder.Fold(start)) {
			continue
		}
		if entry.IsDir() {
			found = append(found, dir+entry.Name()+"/")
		} else if !foldersOnly {
			found = append(found, dir+entry.Name())
		}
	}
	return found
}
