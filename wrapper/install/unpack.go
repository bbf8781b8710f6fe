package install

import (
	"archive/tar"
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/klauspost/compress/gzip"
)

const (
	maxUnpackedBytes = 2 << 30
	maxEntries       = 100_000
)

// entry is one member of an archive.
type entry struct {
	name    string
	mode    fs.FileMode
	link    string // the target, of a symbolic link
	content io.Reader
}

// unpack extracts a zip or tar.gz archive into a new folder, and nowhere else.
func unpack(ctx context.Context, archive string, isZip bool, destination string) error {
	if err := os.Mkdir(destination, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(destination)
	if err != nil {
		return err
	}
	defer root.Close()
	create := func(e entry) error { return errors.Join(ctx.Err(), createEntry(root, e)) }
	if !isZip {
		return unpackTar(archive, create)
	}
	reader, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer reader.Close()
	return unpackZip(&reader.Reader, create)
}

// budget is what an archive has used of its limits.
type budget struct{ bytes, entries uint64 }

func (b *budget) spend(bytes uint64) error {
	b.bytes, b.entries = b.bytes+min(bytes, maxUnpackedBytes+1), b.entries+1
	if b.bytes > maxUnpackedBytes || b.entries > maxEntries {
		return errors.New("the archive is implausibly large")
	}
	return nil
}

func unpackZip(archive *zip.Reader, take func(entry) error) error {
	var used budget
	for _, member := range archive.File {
		if err := used.spend(member.UncompressedSize64); err != nil {
			return err
		}
		content, err := member.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(take(entry{name: member.Name, mode: member.Mode(), content: content}), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func unpackTar(archive string, take func(entry) error) error {
	compressed, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer compressed.Close()
	plain, err := gzip.NewReader(compressed)
	if err != nil {
		return err
	}
	var used budget
	for members := tar.NewReader(plain); ; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = used.spend(uint64(header.Size))
		}
		if err == nil {
			err = take(entry{name: header.Name, mode: header.FileInfo().Mode(), link: header.Linkname, content: members})
		}
		if err != nil {
			return err
		}
	}
}

func createEntry(root *os.Root, e entry) error {
	name := path.Clean(e.name)
	if e.mode.IsDir() {
		return root.MkdirAll(name, 0o755)
	}
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	switch {
	case e.mode.Type() == fs.ModeSymlink && !path.IsAbs(e.link) && filepath.IsLocal(path.Join(path.Dir(name), e.link)):
		return root.Symlink(e.link, name)
	case e.mode.IsRegular() && e.link != "":
		return root.Link(e.link, name)
	case !e.mode.IsRegular():
		return fmt.Errorf("%q is neither a file nor a link within the archive", e.name)
	}
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644|e.mode&0o111)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, e.content)
	return errors.Join(err, out.Sync(), out.Close())
}
