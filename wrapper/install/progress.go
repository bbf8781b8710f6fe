package install

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"github.com/mcsteward/mcsteward/wrapper/console"
)

// report tells the owner what is happening, in one of three ways.
type report struct {
	out  io.Writer
	log  *slog.Logger
	note func(string)
}

func (r report) say(message string) {
	if r.note != nil {
		r.note(strings.TrimSpace(message))
	} else if r.log != nil {
		r.log.Info(message)
	} else if r.out != nil {
		fmt.Fprint(r.out, console.Clean(message)) // It may quote a service.
	}
}

// meter shows the progress of a download. It redraws one line on a terminal, and
// elsewhere adds a line for each quarter.
type meter struct {
	report
	title   string
	redraws bool
	shown   int64 // percent
}

func (r report) meter(title string) *meter {
	out, ok := r.out.(*os.File)
	return &meter{report: r, title: title, redraws: ok && term.IsTerminal(int(out.Fd()))}
}

func (m *meter) update(done, total int64) {
	if done == 0 && total > 0 {
		m.say("Downloading " + m.title + " (" + humanize.IBytes(uint64(total)) + ")")
	} else if done == 0 {
		m.say("Downloading " + m.title)
	}
	if total <= 0 {
		return
	}
	percent := min(done*100/total, 100)
	progress := fmt.Sprintf("  %3d%%  %s", percent, humanize.IBytes(uint64(done)))
	switch {
	case m.redraws && percent > m.shown:
		fmt.Fprint(m.out, "\r"+progress+"  ")
	case !m.redraws && percent/25 > m.shown/25:
		m.say(progress)
	}
	m.shown = percent
}

func (m *meter) finish() {
	if m.redraws && m.shown > 0 {
		fmt.Fprintln(m.out)
	}
}
