package store

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
)

const (
	readTries = 5
	// A file above maxRereadBytes is read once only. It would change again before the end.
	maxRereadBytes = 256 << 20
	// usualRegionBytes is the most that each worker keeps a buffer for.
	usualRegionBytes = 16 << 20
	// maxNamesakes bounds the layouts that are searched for the chunks of a world that was copied or renamed.
	maxNamesakes = 64
)

// A reader is one of the goroutines of a Capture.
type reader struct {
	*Writer
	namesakes map[string][]ID
	buffers
	file, bundle []byte
}

// A result is what became of one source.
type result struct {
	entry          Entry
	read, unsteady bool
	// err is the source's fault. A fault of the store ends the whole capture.
	err error
}

func (r *reader) advance(bytes int64) {
	if r.options.Advance != nil {
		r.options.Advance(bytes)
	}
}

func (r *reader) capture(ctx context.Context, source Source) (result, error) {
	if ctx.Err() != nil {
		return result{}, context.Cause(ctx)
	}
	entry := Entry{name: path.Base(source.Name), perm: source.Info.Mode().Perm()}
	switch {
	case source.Info.IsDir():
		return result{entry: entry}, nil
	case source.Info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(source.Path)
		entry.kind, entry.target = kindLink, target
		return result{entry: entry, err: err}, nil
	}
	files := append([]fs.FileInfo{source.Info}, source.Companions...)
	if old, ok := r.entries[source.Name]; ok && (source.Keep && r.captured || old.stamp == stampOf(files...) && r.isWhole(old)) {
		r.advance(source.Info.Size())
		return result{entry: old}, nil
	}
	if r.options.Substitute == nil || isRegion(source.Name, source.Info.Size()) {
		return r.readSteadily(ctx, source)
	}
	isSettled := !slices.ContainsFunc(files, func(info fs.FileInfo) bool { return settlesIn(info) > 0 })
	copyPath, err := r.options.Substitute(ctx, source)
	if err != nil {
		return result{}, err
	} else if copyPath == "" {
		return r.readSteadily(ctx, source)
	}
	defer os.Remove(copyPath)
	done, err := r.readSteadily(ctx, Source{Name: source.Name, Path: copyPath})
	done.entry.perm, done.entry.modified, done.entry.stamp = entry.perm, source.Info.ModTime().UnixNano(), stamp{}
	if isSettled {
		done.entry.stamp = stampOf(files...)
	}
	return done, err
}

// isWhole reports whether the store still has all of a file. One that lacks a part is read again, which heals it.
func (r *reader) isWhole(e Entry) bool {
	if r.captured {
		return true
	}
	if slices.ContainsFunc(e.content, func(id ID) bool { return !r.packer.has(id) }) {
		return false
	}
	if e.kind != kindRegion {
		return true
	}
	bundles, err := r.store.readBundles(e.content[0], &r.buffers)
	return err == nil && !slices.ContainsFunc(bundles, func(b bundle) bool { return !r.packer.has(b.id) })
}

// readSteadily stores a file as it was at one moment. Even with saving off, the
// game writes player files, level.dat and the chunks that it unloads.
func (r *reader) readSteadily(ctx context.Context, source Source) (result, error) {
	for try := 1; ; try++ {
		done, err := r.readOnce(ctx, source, try)
		// The game moves a file away for an instant when it replaces it.
		again := done.unsteady && done.entry.size <= maxRereadBytes || errors.Is(done.err, fs.ErrNotExist)
		if err != nil || !again || try == readTries {
			return done, err
		}
		time.Sleep(time.Duration(try) * 5 * time.Millisecond)
	}
}

func (r *reader) readOnce(ctx context.Context, source Source, try int) (result, error) {
	file, before, err := folder.OpenRegular(os.OpenFile, source.Path)
	if err != nil {
		return result{err: err}, nil
	}
	defer file.Close()
	done := result{read: true, entry: Entry{
		name: path.Base(source.Name), kind: kindFile, perm: before.Mode().Perm(), size: before.Size(), modified: before.ModTime().UnixNano(),
	}}
	if wait := settlesIn(before); wait <= fineGrain {
		time.Sleep(wait)
		done.entry.stamp = stampOf(before)
	}
	hasChanged := func() bool {
		after, err := file.Stat()
		return err != nil || after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime())
	}
	advance := r.advance
	if try > 1 {
		advance = func(int64) {}
	}
	if isRegion(source.Name, before.Size()) {
		buffer := &r.file
		if before.Size() > usualRegionBytes {
			r.large.Lock()
			defer r.large.Unlock()
			buffer = new([]byte)
		}
		data := resize(buffer, int(before.Size()))
		count, err := io.ReadFull(file, data)
		if err := unlessShort(err); err != nil {
			return result{err: err}, nil
		}
		advance(before.Size())
		if done.unsteady = hasChanged(); done.unsteady {
			if done.entry.stamp = (stamp{}); try < readTries {
				return done, nil
			}
		}
		return done, r.storeRegion(ctx, source.Name, data[:count], &done)
	}
	// The limit ends the reading of a file that grows as fast as it is read.
	err = r.storePieces(ctx, io.LimitReader(file, before.Size()), resize(&r.bundle, pieceBytes), &done, advance)
	if done.unsteady = done.err == nil && hasChanged(); done.unsteady {
		done.entry.stamp = stamp{}
	}
	return done, err
}

func unlessShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return err
}

func (r *reader) storePieces(ctx context.Context, file io.Reader, piece []byte, done *result, advance func(int64)) error {
	done.entry.size = 0
	for count := len(piece); count == len(piece); {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		var err error
		count, err = io.ReadFull(file, piece)
		if done.err = unlessShort(err); done.err != nil || count == 0 {
			break
		}
		id, err := r.packer.put(piece[:count], &r.buffers)
		if err != nil {
			return err
		}
		done.entry.content, done.entry.size = append(done.entry.content, id), done.entry.size+int64(count)
		advance(int64(count))
	}
	return nil //nolint:nilerr // A fault of the source is in done.err.
}

func (r *reader) storeRegion(ctx context.Context, name string, data []byte, done *result) error {
	l := scanRegion(data)
	if l == nil {
		return r.storePieces(ctx, bytes.NewReader(data), resize(&r.bundle, pieceBytes), done, func(int64) {})
	}
	candidates := r.namesakes[path.Base(name)]
	if old := r.entries[name]; old.kind == kindRegion {
		candidates = old.content
	}
	var earlier []*layout
	for _, id := range candidates[:min(len(candidates), maxNamesakes)] {
		// Without its layout, a region's chunks are stored anew.
		if old, err := r.store.readLayout(id, &r.buffers); err == nil {
			earlier = append(earlier, old)
		}
	}
	id, err := r.putRegion(data, l, earlier)
	done.entry.kind, done.entry.size, done.entry.chunks, done.entry.content = kindRegion, l.size, l.chunks(), []ID{id}
	return err
}
