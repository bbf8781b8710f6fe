package diagnose

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// crashReport is a file in crash-reports.
type crashReport struct {
	name    string
	written time.Time
}

// listReports returns the crash reports, newest first.
func listReports(dir *folder.Folder) (reports []crashReport, err error) {
	const place = "crash-reports"
	entries, err := dir.ReadDir(place)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range slices.Backward(entries) { // Their names are in the order of time, too.
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && entry.Name()[0] != '.' {
			reports = append(reports, crashReport{name: path.Join(place, entry.Name()), written: info.ModTime()})
		}
	}
	sorting.Stable(reports, func(a, b crashReport) int { return b.written.Compare(a.written) })
	return reports, nil
}

// takeReport examines a report as a part of the scanner's run, and strikes it from the list.
func (d *diagnosing) takeReport(s *scanner, index int) crashReport {
	report := d.reports[index]
	d.reports = slices.Delete(d.reports, index, index+1)
	file, err := d.Dir.Open(report.name)
	if d.warn(err); err != nil {
		return report
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, 4*maxExcerptBytes)) // The start has all that explains it.
	d.warn(err)
	if s.now.IsZero() {
		s.now = report.written
	}
	s.examine("", string(text), unlogged)
	return report
}

func (s *scanner) named(report crashReport) bool {
	return strings.HasSuffix(s.crashReport, path.Base(report.name))
}

func (d *diagnosing) newestReportIsOfLastRun(s *scanner) bool {
	if len(d.reports) == 0 || len(d.history.Logs) == 0 {
		return len(d.reports) > 0
	}
	report, written := d.reports[0], d.history.Logs[0].Written()
	if s.named(report) {
		return true
	}
	// The clock that dates files is a little behind the one that dates starts.
	const slack = 20 * time.Millisecond
	if started := d.status.LastStarted(); !started.IsZero() && written.After(started) {
		return report.written.After(started.Add(-slack))
	}
	return !s.stopped && report.written.After(written.Add(-5*time.Second))
}
