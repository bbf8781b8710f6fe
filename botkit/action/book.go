package action

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/internal/brief"
)

const (
	// A page shows pageLines lines, of pageWidth letters of the usual width.
	pageLines = 14
	pageWidth = 19
	// PageBreak begins a new page of a book.
	PageBreak = "\f"
	// bookEditTicks lie between two edits. Paper kicks for a second one within 20 of its ticks, which may be slow.
	bookEditTicks = 60
	// maxShownPage is in bytes.
	maxShownPage = 4 * proto.MaxBookPage
)

// BookText is what a book says. A player or a plugin wrote it.
type BookText struct {
	Title  string   `json:"title,omitempty"`
	Author string   `json:"author,omitempty"`
	Pages  []string `json:"pages"`
}

// ReadBook returns the text of a book, which may be nil.
func ReadBook(book *proto.Book) *BookText {
	if book == nil {
		return &BookText{Pages: []string{}}
	}
	text := &BookText{Title: book.Title, Author: book.Author, Pages: []string{}}
	for _, page := range book.Pages[:min(len(book.Pages), 10*proto.MaxBookPages)] {
		text.Pages = append(text.Pages, brief.Text(page.String(), maxShownPage))
	}
	return text
}

func (t BookText) String() string {
	lines := []string{fmt.Sprintf("An unsigned book of %d pages.", len(t.Pages))}
	if t.Title+t.Author != "" {
		lines[0] = fmt.Sprintf("The book %.64q by %.64q, of %d pages.", t.Title, t.Author, len(t.Pages))
	}
	for i, page := range t.Pages {
		lines = append(lines, fmt.Sprintf("page %d: %q", i+1, page))
	}
	return strings.Join(lines, "\n")
}

// IsBook reports whether an item is one that has pages.
func IsBook(item *gamedata.Item) bool { return item.Is(gamedata.Paged) }

// bookPages breaks text into pages that show all of it. It adds no line breaks, since the game wraps lines itself.
func bookPages(text string) (pages []string, err error) {
	for part := range strings.SplitSeq(text, PageBreak) {
		paragraphs, err := typedLines(part)
		if err != nil {
			return nil, err
		}
		page, lines := "", 0
		for _, rest := range paragraphs {
			for rest += "\n"; rest != "" && len(pages) <= proto.MaxBookPages; lines++ {
				if lines == pageLines {
					pages, page, lines = append(pages, strings.TrimRight(page, " \n")), "", 0
				}
				cut := len(rest)
				if line := rest[:cut-1]; breakPoint(line, pageWidth) < len(line) {
					cut = len(rest) - len(strings.TrimPrefix(rest[breakPoint(line, pageWidth):], " "))
				}
				page, rest = page+rest[:cut], rest[cut:]
			}
		}
		pages = append(pages, strings.TrimRight(page, " \n"))
	}
	return pages, nil
}

// lastBookEdit is the tick of a bot's latest edit.
type lastBookEdit struct{ at int64 }

// WriteBook adds text, from a new page on, to the book and quill in the bot's hand. A title signs it, which is final.
func WriteBook(a *Actor, text, title string) (Used, error) {
	if err := a.May(Using); err != nil {
		return Used{}, err
	}
	defer a.Concentrate()()
	last := Kept(a, func() *lastBookEdit { return &lastBookEdit{-bookEditTicks} })
	if wait := last.at + bookEditTicks - a.Now; wait <= bookEditTicks { // The count begins anew with each connection.
		if err := a.Idle(int(wait)); err != nil {
			return Used{}, err
		}
	}
	CloseWindow(a) // The server tells of the book only in the player's own window.
	edit, err := bookEdit(a.Senses, text, strings.TrimSpace(title))
	if err != nil {
		return Used{}, err
	}
	before := a.Inventory.Held()
	last.at = a.Now
	a.Send(edit)
	if err := a.Sync(); err != nil {
		return Used{}, err
	}
	if changed, err := a.holdUntil(2*openTicks, func() bool { return !a.Inventory.Held().SameKind(before) }); err != nil {
		return Used{}, err
	} else if book := a.Inventory.Held().Details().Book; !changed || book == nil {
		return Used{}, errors.New("the server did not change the book")
	} else if book.Signed {
		return Used{[]Effect{effectf("the book has %d pages, and is signed as %.64q", len(book.Pages), book.Title)}}, nil
	}
	return Used{[]Effect{effectf("the book has %d pages now, and is not signed", len(a.Inventory.Held().Details().Book.Pages))}}, nil
}

func bookEdit(s Senses, text, title string) (*proto.EditBook, error) {
	held, edit := s.Inventory.Held(), &proto.EditBook{Slot: s.Inventory.Selected()}
	switch {
	case !s.HeldItem().Is(gamedata.Writable):
		return nil, fmt.Errorf("only a writable_book or a sign can be written on, and the bot holds %s", s.HeldItem().Name)
	case held.Unknown:
		return nil, errors.New("the bot cannot read what the book already holds, and so would overwrite it")
	case text == "" && title == "":
		return nil, errors.New("the text is empty")
	case proto.TextLength(title) > proto.MaxBookTitle || strings.ContainsFunc(title, illegalInChat):
		return nil, fmt.Errorf("a title is one line of at most %d characters, without §", proto.MaxBookTitle)
	case title != "":
		edit.Title = &title
	}
	if book := held.Details().Book; book != nil {
		for _, page := range book.Pages {
			edit.Pages = append(edit.Pages, page.Typed())
		}
	}
	if text != "" {
		pages, err := bookPages(text)
		if err != nil {
			return nil, err
		}
		edit.Pages = append(edit.Pages, pages...)
	}
	if len(edit.Pages) > proto.MaxBookPages || slices.ContainsFunc(edit.Pages, func(page string) bool { return proto.TextLength(page) > proto.MaxBookPage }) {
		return nil, fmt.Errorf("the text does not fit: a book has %d pages, of %d lines of about %d characters", proto.MaxBookPages, pageLines, pageWidth)
	}
	return edit, nil
}
