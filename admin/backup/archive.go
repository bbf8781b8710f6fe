package backup

import (
	"archive/tar"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// An archive, as earlier releases made them, is a tar file of the worlds under zstd.
const (
	archiveExtension   = ".tar.zst"
	partialArchiveName = atomicfile.TempPrefix + "backup"
	// manifestName is its first entry, and endName its last, which counts the files.
	manifestName     = "mcsteward-backup.json"
	endName          = "mcsteward-backup.end"
	formatNumber     = 1
	maxManifestBytes = 1 << 20
)

// A manifest says what an archive holds.
type manifest struct {
	Format int `json:"format"`
	// Worlds are the top folders. The first was the server's main world.
	Worlds []string `json:"worlds"`
}

// An archive is one that is open for one pass. Every frame's checksum is checked on the way.
type archive struct {
	manifest
	file    *os.File
	decoder *zstd.Decoder
	entries *tar.Reader
}

func openArchive(path string) (*archive, error) {
	file, _, err := folder.OpenRegular(os.OpenFile, path)
	if err != nil {
		return nil, err
	}
	decoder, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20), zstd.WithDecoderLowmem(false))
	if err != nil {
		file.Close()
		return nil, err
	}
	a := &archive{file: file, decoder: decoder, entries: tar.NewReader(decoder)}
	if err := a.readManifest(); err != nil {
		a.close()
		return nil, err
	}
	return a, nil
}

func (a *archive) close() {
	a.decoder.Close()
	a.file.Close()
}

func damaged(cause error) error { return fmt.Errorf("%w: %w", store.ErrDamaged, cause) }

func (a *archive) readManifest() error {
	header, err := a.entries.Next()
	if err != nil {
		return damaged(err)
	}
	if header.Name != manifestName {
		return errors.New("mcsteward did not make this archive; unpack it with tar")
	}
	if err := json.NewDecoder(io.LimitReader(a.entries, maxManifestBytes)).Decode(&a.manifest); err != nil {
		return damaged(err)
	}
	if a.Format > formatNumber {
		return errors.New("a newer mcsteward made this backup; upgrade, or unpack it with tar")
	}
	if len(a.Worlds) == 0 {
		return damaged(errors.New("it names no world"))
	}
	for i, world := range a.Worlds {
		overlaps := func(other string) bool { return isWithin(world, other) || isWithin(other, world) }
		if !isPlainPath(world) || slices.ContainsFunc(a.Worlds[:i], overlaps) {
			return damaged(fmt.Errorf("it names the world %q", world))
		}
	}
	return nil
}

func isPlainPath(name string) bool {
	return name != "." && name == path.Clean(name) && filepath.IsLocal(name) && !strings.Contains("/"+folder.Fold(name), "/"+folder.StateDir)
}

// A receiver takes an entry of the world with that index. name is "." for the world's own folder.
type receiver func(world int, name string, header *tar.Header, content io.Reader) error

// walk passes each entry to receive, and succeeds only if the whole archive is sound.
func (a *archive) walk(ctx context.Context, advance func(bytes int64), receive receiver) error {
	for files := 0; ; {
		header, err := a.entries.Next()
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return damaged(err)
		}
		if header.Name == endName {
			return a.readEnd(files)
		}
		name := strings.TrimSuffix(header.Name, "/")
		world := slices.IndexFunc(a.Worlds, func(world string) bool { return strings.HasPrefix(name+"/", world+"/") })
		if world < 0 || name != path.Clean(name) {
			return damaged(fmt.Errorf("%q lies outside its worlds", header.Name))
		}
		if header.Typeflag == tar.TypeReg {
			files++
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		content := &contentReader{ctx, a.entries, advance}
		if err := receive(world, path.Join(".", name[len(a.Worlds[world]):]), header, content); err != nil {
			return err
		}
	}
}

func (a *archive) readEnd(files int) error {
	count, err := io.ReadAll(io.LimitReader(a.entries, 32))
	if err == nil {
		_, err = io.Copy(io.Discard, a.decoder) // This reaches the last frame's checksum.
	}
	if err == nil && string(count) != strconv.Itoa(files) {
		err = fmt.Errorf("it holds %d files of %s", files, count)
	}
	if err != nil {
		return damaged(err)
	}
	return nil
}

// A contentReader reports progress, heeds cancellation, and tells the archive's errors from the disk's.
type contentReader struct {
	ctx     context.Context
	entries io.Reader
	advance func(bytes int64)
}

func (r *contentReader) Read(buffer []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, context.Cause(r.ctx)
	}
	count, err := r.entries.Read(buffer)
	r.advance(int64(count))
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return count, err
}

// copyThrough is io.CopyBuffer for writers that would rather use a small buffer of their own.
func copyThrough(out io.Writer, content io.Reader, buffer []byte) error {
	_, err := io.CopyBuffer(struct{ io.Writer }{out}, content, buffer)
	return err
}
