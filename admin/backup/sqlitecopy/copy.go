// Package sqlitecopy copies a SQLite database that another process is writing.
//
// It takes the locks that any reader takes, and goes by SQLite's published file format.
// SQLite itself would do the same, but would add 3.7 MiB to the program.
package sqlitecopy

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
)

const (
	// Magic starts every database.
	Magic = "SQLite format 3\x00"

	// These bytes of the database are locked, never read. A writer changes the file only while no one has the shared range.
	pendingByte  = 1 << 30
	reservedByte = pendingByte + 1
	sharedFirst  = pendingByte + 2
	sharedBytes  = 510
	// While a reader has this byte of the -shm file, no checkpoint moves the log into the database.
	readMarkZero = 123

	lockPatience = 10 * time.Second
	// quietTime is longer than the grain of any file system's clock.
	quietTime = 2 * time.Second
	maxTries  = 5
)

// Suffixes name the files that SQLite keeps beside a database. The last holds no data.
var Suffixes = []string{"-wal", "-journal", "-shm"}

var (
	errLocked     = errors.New("a program keeps it locked")
	errHotJournal = errors.New("a write to it was cut short, and its journal is needed")
	errMoved      = errors.New("it kept changing")
)

// IsDatabase reports whether path is a SQLite database.
func IsDatabase(path string) bool {
	start := readStart(path, len(Magic))
	return string(start) == Magic
}

func readStart(path string, size int) []byte {
	file, _, err := folder.OpenRegular(os.OpenFile, path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start := make([]byte, size)
	count, _ := io.ReadFull(file, start) // The caller sees that it is short.
	return start[:count]
}

// Copy writes the database at from, as of one commit, to a file that needs no log. Each page keeps its place.
// It holds up no writer of a database with a write-ahead log, and writers of any other only if they are busy.
//
// Outside Linux, a process loses its locks on a file when it closes any handle of it, so nothing else in this one may have from open.
func Copy(ctx context.Context, from, to string) error {
	db, info, err := folder.OpenRegular(os.OpenFile, from)
	if err != nil {
		return err
	}
	defer db.Close()
	out, err := os.OpenFile(to, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err = copyIfQuiet(ctx, db, info, out); errors.Is(err, errMoved) {
		if err = lockShared(ctx, db); err == nil {
			err = errMoved
		}
		for try := 0; try < maxTries && errors.Is(err, errMoved); try++ {
			err = copyLocked(ctx, db, out)
		}
	}
	return errors.Join(err, out.Close())
}

func copyIfQuiet(ctx context.Context, db *os.File, before fs.FileInfo, out *os.File) error {
	if exists(db.Name()+"-wal") || exists(db.Name()+"-journal") || time.Since(before.ModTime()).Abs() < quietTime {
		return errMoved
	}
	if err := copyFile(ctx, db, out); err != nil {
		return err
	}
	after, err := db.Stat()
	if err == nil && (after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime())) {
		return errMoved
	}
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// lockShared takes a reader's lock, which lasts until db is closed. The pending byte lets a waiting writer go first.
func lockShared(ctx context.Context, db *os.File) error {
	if err := awaitReadLock(ctx, db, pendingByte, 1); err != nil {
		return err
	}
	return errors.Join(awaitReadLock(ctx, db, sharedFirst, sharedBytes), unlock(db, pendingByte, 1))
}

func awaitReadLock(ctx context.Context, file *os.File, start, length int64) error {
	for deadline := time.Now().Add(lockPatience); ctx.Err() == nil; time.Sleep(time.Millisecond) {
		if err := readLock(file, start, length); !errors.Is(err, errLocked) || time.Now().After(deadline) {
			return err
		}
	}
	return context.Cause(ctx)
}

// copyLocked needs the reader's lock, which also keeps the -wal and -shm files from being deleted.
func copyLocked(ctx context.Context, db, out *os.File) error {
	// A journal with no writer behind it means that the file holds half a transaction.
	if hasJournal(db) && !isWriteLocked(db, reservedByte) && hasJournal(db) {
		return errHotJournal
	}
	index, _, err := folder.OpenRegular(os.OpenFile, db.Name()+"-shm")
	if err == nil {
		defer index.Close()
		err = awaitReadLock(ctx, index, readMarkZero, 1)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := copyFile(ctx, db, out); err != nil {
		return err
	}
	log, _, err := folder.OpenRegular(os.OpenFile, db.Name()+"-wal")
	if err == nil {
		defer log.Close()
		err = applyLog(log, out)
	}
	switch {
	case index == nil && exists(db.Name()+"-shm"):
		return errMoved // It has been opened meanwhile, and nothing held a checkpoint back.
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	return err
}

func hasJournal(db *os.File) bool {
	start := readStart(db.Name()+"-journal", 1)
	return len(start) > 0 && start[0] != 0
}

// copyFile lets the kernel do the work, which on some file systems only shares the blocks.
func copyFile(ctx context.Context, from, to *os.File) error {
	const stepBytes = 64 << 20
	_, fromErr := from.Seek(0, io.SeekStart)
	_, toErr := to.Seek(0, io.SeekStart)
	err := errors.Join(fromErr, toErr, to.Truncate(0))
	for err == nil {
		if err = context.Cause(ctx); err == nil {
			_, err = io.CopyN(to, from, stepBytes)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
