package backup

import (
	"archive/tar"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
)

const (
	// manifestName is the first entry of an archive, and endName the last.
	manifestName = "mcsteward-backup.json"
	endName      = "mcsteward-backup.end"
	formatNumber = 1

	// maxSnapshotBytes is above the size of a region file. A file up to it is read again if it changes meanwhile.
	maxSnapshotBytes = 64 << 20
	snapshotTries    = 5
	// clockGrain is how coarse file times can be. A second write this soon after the first may not show in them.
	clockGrain = 20 * time.Millisecond
)

// A manifest says what an archive holds.
type manifest struct {
	Format  int       `json:"format"`
	Created time.Time `json:"created"`
	// Worlds are the top folders. The first was the server's main world.
	Worlds []string `json:"worlds"`
	// Bytes is about the size of the files in them.
	Bytes int64 `json:"bytes"`
}

// A packer writes one archive.
type packer struct {
	archive *tar.Writer
	// advance is told of each run of bytes, and may stop the work.
	advance func(bytes int64) error
	buffer  []byte

	files int
	// unsteady names the files that kept changing while they were read.
	unsteady []string
}

func pack(ctx context.Context, out io.Writer, s *survey, created time.Time, advance func(int64) error) (*packer, error) {
	frames, err := newFrameWriter(out)
	if err != nil {
		return nil, err
	}
	p := &packer{archive: tar.NewWriter(frames)}
	p.advance = func(bytes int64) error {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return advance(bytes)
	}
	if err := p.all(s, created); err != nil {
		_ = frames.Close() // It only repeats a write's error.
		return nil, err
	}
	return p, frames.Close()
}

func (p *packer) all(s *survey, created time.Time) error {
	about, err := json.Marshal(manifest{Format: formatNumber, Created: created, Worlds: s.worlds, Bytes: s.bytes})
	if err != nil {
		return err
	}
	if err := p.note(manifestName, about, created); err != nil {
		return err
	}
	for _, it := range s.items {
		if err := p.item(it); err != nil {
			return err
		}
	}
	if err := p.note(endName, fmt.Appendf(nil, "%d", p.files), created); err != nil {
		return err
	}
	return p.archive.Close()
}

func (p *packer) note(name string, content []byte, created time.Time) error {
	return p.entry(&tar.Header{Name: name, Mode: 0o644, ModTime: created.Truncate(time.Second), Size: int64(len(content))}, content)
}

func (p *packer) entry(header *tar.Header, content []byte) error {
	if err := p.archive.WriteHeader(header); err != nil {
		return err
	}
	_, err := p.archive.Write(content)
	return err
}

func headerOf(name string, info fs.FileInfo) *tar.Header {
	return &tar.Header{Name: name, Mode: int64(info.Mode().Perm()), ModTime: info.ModTime().Truncate(time.Second)}
}

func (p *packer) item(it item) (err error) {
	header := headerOf(it.name, it.info)
	switch {
	case it.info.IsDir():
		header.Typeflag, header.Name = tar.TypeDir, it.name+"/"
	case it.info.Mode()&fs.ModeSymlink != 0:
		header.Typeflag = tar.TypeSymlink
		if header.Linkname, err = os.Readlink(it.path); err != nil {
			return err
		}
	default:
		return p.file(it)
	}
	return p.entry(header, nil)
}

// file copies a file as it was at one moment. With saving off, the game
// still writes player files, level.dat and the chunks that it unloads.
func (p *packer) file(it item) error {
	for try := 1; ; try++ {
		isLastTry := try == snapshotTries
		settled, err := p.tryFile(it, isLastTry)
		if errors.Is(err, fs.ErrNotExist) {
			// The game moves a file away for an instant when it replaces it.
			if err = nil; isLastTry {
				return nil
			}
		}
		if settled || err != nil {
			return err
		}
		time.Sleep(time.Duration(try*try) * 10 * time.Millisecond)
	}
}

func (p *packer) tryFile(it item, isLastTry bool) (settled bool, err error) {
	file, before, err := folder.OpenRegular(os.OpenFile, it.path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	if time.Since(before.ModTime()).Abs() < clockGrain && !isLastTry {
		return false, nil
	}
	header := headerOf(it.name, before)
	header.Size = before.Size()
	isSnapshot := header.Size <= maxSnapshotBytes
	if isSnapshot {
		err = p.read(file, header.Size)
	} else {
		err = p.stream(file, header)
	}
	if err != nil {
		return false, err
	}
	after, err := file.Stat()
	if err != nil {
		return false, err
	}
	if after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime()) {
		if isSnapshot && !isLastTry {
			return false, nil
		}
		p.unsteady = append(p.unsteady, it.name)
	}
	p.files++
	if !isSnapshot {
		return true, nil
	}
	if err := p.entry(header, p.buffer); err != nil {
		return false, err
	}
	return true, p.advance(header.Size)
}

// read fills the buffer with the next size bytes, or with zeros past the end of a file that has shrunk.
func (p *packer) read(file io.Reader, size int64) error {
	p.buffer = slices.Grow(p.buffer[:0], int(size))[:size]
	count, err := io.ReadFull(file, p.buffer)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		clear(p.buffer[count:])
		return nil
	}
	return err
}

func (p *packer) stream(file io.Reader, header *tar.Header) error {
	if err := p.archive.WriteHeader(header); err != nil {
		return err
	}
	for left := header.Size; left > 0; left -= frameBytes {
		if err := p.read(file, min(left, frameBytes)); err != nil {
			return err
		}
		if _, err := p.archive.Write(p.buffer); err != nil {
			return err
		}
		if err := p.advance(int64(len(p.buffer))); err != nil {
			return err
		}
	}
	return nil
}
