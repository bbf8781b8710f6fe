package install

import (
	"fmt"
	"io"
	"log/slog"
	"os"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"github.com/mcsteward/mcsteward/wrapper/console"
)

// report tells the owner what is happening, on out or else in log.
type report struct {
	out io.Writer
	log *slog.Logger
}

func (r report) say(message string) {
	if r.log != nil {
		r.log.Info(message)
	} else if r.out != nil {
		fmt.Fprint(r.out, console.Clean(message)) // It may quote a service.
	}
}

// meter counts the bytes of a download. It redraws one line on a terminal, and
// elsewhere adds a line for each quarter.
type meter struct {
	report
	redraws     bool
	done, total int64
	shown       int64 // percent
}

func (r report) meter(title string, total int64) *meter {
	if total > 0 {
		title += " (" + humanize.IBytes(uint64(total)) + ")"
	}
	r.say("Downloading " + title)
	out, ok := r.out.(*os.File)
	return &meter{report: r, redraws: ok && term.IsTerminal(int(out.Fd())), total: total}
}

func (m *meter) Write(p []byte) (int, error) {
	m.done += int64(len(p))
	if m.total <= 0 {
		return len(p), nil
	}
	percent := min(m.done*100/m.total, 100)
	progress := fmt.Sprintf("  %3d%%  %s", percent, humanize.IBytes(uint64(m.done)))
	switch {
	case m.redraws && percent > m.shown:
		fmt.Fprint(m.out, "\r"+progress+"  ")
	case !m.redraws && percent/25 > m.shown/25:
		m.say(progress)
	}
	m.shown = percent
	return len(p), nil
}

func (m *meter) finish() {
	if m.redraws && m.shown > 0 {
		fmt.Fprintln(m.out)
	}
}
