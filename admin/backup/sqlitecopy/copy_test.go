//go:build unix

package sqlitecopy

import (
	"bytes"
	"errors"
	"path/filepath"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestACopyEqualsSQLitesOwnCheckpoint(t *testing.T) {
	dir := t.TempDir()
	testkit.Check(t, Copy(t.Context(), "testdata/open.db", filepath.Join(dir, "copy")))
	if testkit.ReadFile(t, dir, "copy") != testkit.ReadFile(t, "testdata", "closed.db") {
		t.Error("the copy differs")
	}
}

func TestAnInterruptedWriteIsNotCopiedWithoutItsJournal(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"db": Magic, "db-journal": "\xd9\xd5\x05\xf9"})
	if err := Copy(t.Context(), filepath.Join(dir, "db"), filepath.Join(dir, "copy")); !errors.Is(err, errHotJournal) {
		t.Error(err)
	}
}

func FuzzLog(f *testing.F) {
	f.Add([]byte(testkit.ReadFile(f, "testdata", "open.db-wal")))
	f.Fuzz(func(t *testing.T, log []byte) {
		if len(log) < logHeaderBytes {
			return
		}
		done, _ := readLog(log[:logHeaderBytes], bytes.NewReader(log[logHeaderBytes:]))
		for number, offset := range done.pages {
			if number == 0 || done.total == 0 || offset+done.pageBytes > int64(len(log)) {
				t.Errorf("page %d of %d is at %d", number, done.total, offset)
			}
		}
	})
}
