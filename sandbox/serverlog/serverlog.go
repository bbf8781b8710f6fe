// Package serverlog writes the server's log as vanilla does: the same lines to the
// console and to logs/latest.log, which rolls at start-up and at midnight.
package serverlog

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// serverThread is the thread that most lines are credited to.
const serverThread = "Server thread"

// Log is safe for concurrent use.
type Log struct {
	mu      sync.Mutex
	console io.Writer
	dir     string
	file    *os.File
	day     string
}

// New returns a log that writes to the console alone.
func New(console io.Writer) *Log { return &Log{console: console} }

// Open returns a log that also writes latest.log in dir.
func Open(console io.Writer, dir string) (*Log, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	l := &Log{console: console, dir: dir}
	return l, l.roll()
}

// Info logs an ordinary line of the server thread.
func (l *Log) Info(format string, args ...any) {
	l.Print(serverThread, "INFO", fmt.Sprintf(format, args...))
}

// Warn logs a warning of the server thread.
func (l *Log) Warn(format string, args ...any) {
	l.Print(serverThread, "WARN", fmt.Sprintf(format, args...))
}

// Error logs an error of the server thread.
func (l *Log) Error(format string, args ...any) {
	l.Print(serverThread, "ERROR", fmt.Sprintf(format, args...))
}

// Print logs one record. A failure to write it is ignored: there is nowhere left to report it.
func (l *Log) Print(thread, level, message string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	line := fmt.Appendf(nil, "[%s] [%s/%s]: %s\n", now.Format(time.TimeOnly), thread, level, message)
	if l.file != nil && l.day != now.Format(time.DateOnly) {
		l.file.Close()
		_ = l.roll()
	}
	if l.file != nil {
		_, _ = l.file.Write(line)
	}
	_, _ = l.console.Write(line)
}

// Close closes the file. Later lines reach only the console.
func (l *Log) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file != nil {
		l.file.Close()
		l.file = nil
	}
}

func (l *Log) roll() (err error) {
	latest := filepath.Join(l.dir, "latest.log")
	l.file, l.day = nil, time.Now().Format(time.DateOnly)
	if info, err := os.Stat(latest); err == nil && info.Size() > 0 {
		if err := archive(latest, filepath.Join(l.dir, info.ModTime().Format(time.DateOnly))); err != nil {
			return err
		}
	}
	l.file, err = os.OpenFile(latest, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	return err
}

// archive moves the file to the first free prefix-N.log.gz.
func archive(path, prefix string) error {
	for n := 1; ; n++ {
		out, err := os.OpenFile(fmt.Sprintf("%s-%d.log.gz", prefix, n), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return err
		}
		if err := errors.Join(compress(out, path), out.Close()); err != nil {
			return err
		}
		return os.Remove(path)
	}
}

func compress(out io.Writer, path string) error {
	in, err := os.Open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	packer := gzip.NewWriter(out)
	_, err = io.Copy(packer, in)
	return errors.Join(err, packer.Close())
}
