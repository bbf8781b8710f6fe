package files

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// withAdvice adds the way forward to the causes that have one, and marks a refusal as such.
func withAdvice(err error) error {
	for cause, advice := range map[error]string{
		files.ErrIsFolder:    "; fs_list shows what is in it",
		files.ErrTooFar:      "; try fs_search",
		files.ErrDamaged:     ". Set it aside with fs_write and setAside: true, and a new one is written at the next start",
		files.ErrOldEmpty:    "; give the text to replace, or write the whole file with fs_write",
		files.ErrOldNotFound: "; copy it exactly from fs_read",
		files.ErrPartialFile: ". fs_write replaces the whole file; use fs_edit to change or remove lines",
		files.ErrKeyRemoved:  ", or change single settings with fs_edit",
		files.ErrNoHistory:   "; only the changes made by fs_write and fs_edit can be undone",
		files.ErrNeedsUnsafe: ", which the owner can give a profile with fs_write: {unsafeWrites: true}",
	} {
		if errors.Is(err, cause) {
			err = fmt.Errorf("%w%s", err, advice)
		}
	}
	if files.IsRefusal(err) {
		return tool.Refused(err)
	}
	return err
}

// Page is a part of a file or of a listing.
type Page struct {
	files.Page
	// Unit names what is counted: lines or entries.
	Unit string
}

// String adds nothing to a whole file but the quotation.
func (page Page) String() string {
	if page.Lines == 0 && page.Total == 0 {
		return "It is empty."
	}
	if page.Lines == 0 {
		return fmt.Sprintf("There is nothing at offset %d: it has %d %s.", page.Offset, page.Total, page.Unit)
	}
	text := tool.Quote(page.Text)
	if page.Note != "" {
		text = page.Note + ":\n" + text
	}
	if page.Offset > 0 || page.HasMore() {
		text += fmt.Sprintf("\nThese are %s %d to %d", page.Unit, page.Offset+1, page.Offset+page.Lines)
		if page.Total >= 0 {
			text += fmt.Sprintf(" of %d", page.Total)
		}
		if page.HasMore() {
			text += fmt.Sprintf("; continue with offset=%d", page.Offset+page.Lines)
		}
		text += "."
	}
	return text
}

// Matches is what a search found.
type Matches struct{ files.Matches }

func (m Matches) String() string {
	var found strings.Builder
	for _, match := range m.Found {
		fmt.Fprintf(&found, "%s:%d: %s\n", match.Path, match.Line, match.Text)
		if match.MoreInFile {
			fmt.Fprintf(&found, "%s: more matches follow; search this file alone for them\n", match.Path)
		}
	}
	lines := []string{fmt.Sprintf("Matches: %d. Files searched: %d.", len(m.Found), m.Files)}
	if len(m.Found) > 0 {
		lines = append(lines, tool.Quote(found.String()))
	}
	note := func(applies bool, text string) {
		if applies {
			lines = append(lines, text)
		}
	}
	note(m.AsPlainText, "The pattern is not a valid regular expression, so it was taken as plain text.")
	note(m.Full, "There are more matches; narrow the pattern or the path.")
	note(m.TimedOut, "Time ran out before everything was searched; narrow the path.")
	note(m.LogLimitReached, "The logs hold more matches than this profile gets in one answer; narrow the pattern.")
	for cause, what := range [...]string{
		files.SkippedRegion:     "region files, whose summary by chunk is searched if path names one",
		files.SkippedBinary:     "files that are not text",
		files.SkippedSecret:     "files that hold only secrets",
		files.SkippedLink:       "links to folders or to places out of reach",
		files.SkippedUnreadable: "files or folders that could not be read to their end",
	} {
		skipped := m.Skipped[cause]
		note(skipped.Count > 0, fmt.Sprintf("Skipped %s: %d, such as %.100q.", what, skipped.Count, skipped.Examples))
	}
	return strings.Join(lines, "\n")
}

// Changed is a change that was made. It leaves out the hashes and the owner's diff, which no client may see.
type Changed struct{ files.Result }

func (c Changed) String() string {
	var text string
	switch c.Outcome {
	case files.Unchanged:
		return c.Name + " already has this content."
	case files.Created:
		text = fmt.Sprintf("Created %s (%s).", c.Name, humanize.IBytes(uint64(c.Bytes)))
	case files.Replaced:
		text = fmt.Sprintf("Wrote %s, changed from line %d of %d; fs_undo takes it back.", c.Name, c.FirstLine, c.Lines)
	case files.SetAside:
		return fmt.Sprintf("Set %s aside; fs_undo brings it back, and the owner has a copy in %s. "+
			"Most plugins and mods write a new file with their defaults at the next start.", c.Name, c.KeptAt)
	case files.Restored:
		text = fmt.Sprintf("Restored the previous version of %s.", c.Name)
	case files.Removed:
		text = fmt.Sprintf("Removed %s, which fs_write had created.", c.Name)
	}
	add := func(applies bool, format string, values ...any) {
		if applies {
			text += " " + fmt.Sprintf(format, values...)
		}
	}
	add(c.Skipped > 0, "That is how it was before the first edit; the %d versions in between were no longer kept.", c.Skipped)
	add(c.KeptAt != "", "Something else had changed it since; the owner can find that version in %s.", c.KeptAt)
	add(c.SecretsLost > 0, "Masked secrets replaced or removed: %d.", c.SecretsLost)
	add(c.MixedEncodings, "The file has bytes that are not UTF-8, which were kept. The new text is in UTF-8, so a program that reads another encoding will garble it.")
	add(c.ReadAtStart, "The server reads this file when it starts.")
	add(c.StillBroken != nil, "It still does not parse %v.", c.StillBroken)
	return text
}
