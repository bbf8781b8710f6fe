package diagnose

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
)

// crashReport is the start of a report, which has all that explains it. Its name is "" if there is none.
type crashReport struct {
	name    string
	written time.Time
	text    string
}

func newestReport(dir *folder.Folder) (newest crashReport, err error) {
	const reports = "crash-reports"
	entries, err := dir.ReadDir(reports)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return crashReport{}, err
	}
	for _, entry := range entries { // In name order, which is that of time.
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && entry.Name()[0] != '.' && !info.ModTime().Before(newest.written) {
			newest = crashReport{name: path.Join(reports, entry.Name()), written: info.ModTime()}
		}
	}
	if newest.name == "" {
		return newest, nil
	}
	file, err := dir.Open(newest.name)
	if err != nil {
		return crashReport{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, 4*maxLooseBytes))
	newest.text = string(text)
	return newest, err
}

func (x *examination) reportIsOfLastRun(s *scanner) bool {
	if x.report.name == "" || len(x.history) == 0 {
		return x.report.name != ""
	}
	if strings.HasSuffix(s.crashReport, path.Base(x.report.name)) {
		return true
	}
	// The clock that dates files is a little behind the one that dates starts.
	const slack = 20 * time.Millisecond
	if started, written := x.status.LastStarted(), x.history[0].Written(); !started.IsZero() && written.After(started) {
		return x.report.written.After(started.Add(-slack))
	}
	return !s.stopped && x.report.written.After(x.history[0].Written().Add(-5*time.Second))
}
