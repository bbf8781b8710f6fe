package audit

import (
	"io"
	"io/fs"
	"os"
	"sync"

	"gopkg.in/natefinch/lumberjack.v2"
)

// FileName is the log's name in the state folder. Earlier parts have a date before the ending.
const FileName = "audit.jsonl"

// The log is rotated at rotateMiB, and keptFiles earlier parts stay beside it.
const (
	rotateMiB = 20
	keptFiles = 10
)

// maxUnwrittenBytes bounds the entries that wait in memory for room on the disk. Later ones are lost.
const maxUnwrittenBytes = 4 << 20

// logFile is a rotating file that is opened again when someone has deleted, moved or emptied it.
type logFile struct {
	mu       sync.Mutex
	rotating *lumberjack.Logger
	// last is the file as it was after the last write.
	last fs.FileInfo
	// unwritten holds what a full disk refused, which goes before the next line.
	unwritten []byte
}

func newLogFile(path string) *logFile {
	return &logFile{rotating: &lumberjack.Logger{Filename: path, MaxSize: rotateMiB, MaxBackups: keptFiles}}
}

func (f *logFile) Write(line []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if now, err := os.Stat(f.rotating.Filename); err != nil || f.last == nil || !os.SameFile(now, f.last) || now.Size() != f.last.Size() {
		_ = f.rotating.Close() // The write opens the path again.
		if len(f.unwritten) == 0 && endsInMidLine(f.rotating.Filename) {
			f.unwritten = []byte("\n")
		}
	}
	f.unwritten = append(f.unwritten, line...)
	written, err := f.rotating.Write(f.unwritten)
	if f.unwritten = f.unwritten[written:]; len(f.unwritten) > maxUnwrittenBytes {
		f.unwritten = f.unwritten[:max(0, len(f.unwritten)-len(line))]
	}
	f.last, _ = os.Stat(f.rotating.Filename) // Without it, the next write opens the path again.
	if err != nil {
		return 0, err
	}
	return len(line), nil
}

// endsInMidLine tells a file whose last entry a power cut or a full disk has torn, which must not spoil the next.
func endsInMidLine(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var last [1]byte
	if _, err = file.Seek(-1, io.SeekEnd); err == nil {
		_, err = file.Read(last[:])
	}
	return err == nil && last[0] != '\n'
}

func (f *logFile) Close() error { return f.rotating.Close() }
