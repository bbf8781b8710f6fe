package remote

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup/store"
)

const (
	packsDir     = "packs"
	snapshotsDir = "snapshots"
	// maxCachedFiles bounds the files of which parts are kept, up to 192 KiB each.
	maxCachedFiles = 256
)

// Copy is one store on the remote. It is read in place: only what is asked for is downloaded.
type Copy struct {
	// Folder is its name on the remote.
	Folder string
	Store  *store.Store
	files  *copyFS
}

func (r *Remote) newCopyFS(ctx context.Context, folder string) *copyFS {
	return &copyFS{ctx: ctx, remote: r, folder: folder, sizes: map[string]int64{}, cached: map[string]*sealedFile{}, altered: map[string]bool{}}
}

func (r *Remote) openCopy(ctx context.Context, folder string) (*Copy, error) {
	files := r.newCopyFS(ctx, folder)
	opened, err := store.OpenFS(files)
	return &Copy{folder, opened, files}, err
}

// Reopen forgets all that has been read, as it must after a repair.
func (c *Copy) Reopen() error {
	fresh, err := c.files.remote.openCopy(c.files.ctx, c.Folder)
	if err == nil {
		*c = *fresh
	}
	return err
}

// Snapshots returns all snapshots, oldest first. It fails if the connection does, so that none is passed over as unreadable.
func (c *Copy) Snapshots() ([]store.Snapshot, error) {
	snapshots, err := c.Store.Snapshots()
	c.files.mu.Lock()
	defer c.files.mu.Unlock()
	return snapshots, cmp.Or(err, c.files.failure)
}

// Verify downloads and checks every byte. A connection that fails is an error, and is never reported as damage.
func (c *Copy) Verify(ctx context.Context, options store.VerifyOptions) (store.Report, error) {
	report, err := c.Store.Verify(ctx, options)
	c.files.mu.Lock()
	defer c.files.mu.Unlock()
	if c.files.failure != nil {
		return store.Report{}, c.files.failure
	}
	report.Damaged = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(report.Damaged, maps.Keys(c.files.altered)))))
	return report, err
}

// A copyFS shows a folder of the remote decrypted.
type copyFS struct {
	ctx    context.Context
	remote *Remote
	folder string

	mu sync.Mutex
	// sizes are those of the encrypted files, as last listed.
	sizes  map[string]int64
	cached map[string]*sealedFile
	// altered are the files that have failed their check, and failure is the last request that failed.
	altered map[string]bool
	failure error
}

func (c *copyFS) note(err error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.failure = err
	}
	return err
}

// ReadDir lists the files in one of the store's folders.
func (c *copyFS) ReadDir(dir string) (listing []fs.DirEntry, err error) {
	if dir != "." && dir != packsDir && dir != snapshotsDir {
		return nil, fs.ErrNotExist
	}
	entries, err := c.remote.backend.List(c.ctx, path.Join(c.folder, dir))
	if err != nil {
		return nil, c.note(err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.sizes, func(name string, _ int64) bool { return path.Dir(name) == dir })
	for _, entry := range entries {
		if !entry.IsDir && entry.Size >= 0 && entry.Name == path.Base(entry.Name) {
			c.sizes[path.Join(dir, entry.Name)] = entry.Size
			listing = append(listing, fs.FileInfoToDirEntry(fileInfo{entry.Name, plainSize(entry.Size)}))
		}
	}
	return listing, nil
}

// Open opens a file that ReadDir has listed. It sends no request.
func (c *copyFS) Open(name string) (fs.File, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	size, listed := c.sizes[name]
	if !listed {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	sealed := c.cached[name]
	if sealed == nil || sealed.size != size {
		if len(c.cached) >= maxCachedFiles {
			clear(c.cached)
		}
		sealed = &sealedFile{key: c.remote.key, size: size, fetch: func(ctx context.Context, data []byte, offset int64) error {
			return c.note(c.remote.backend.ReadAt(ctx, path.Join(c.folder, name), data, offset))
		}}
		c.cached[name] = sealed
	}
	info := fileInfo{path.Base(name), plainSize(size)}
	return openFile{io.NewSectionReader(plainReader{c, name, sealed}, 0, info.size), info}, nil
}

// A plainReader is asked for nothing beyond the file's end.
type plainReader struct {
	files  *copyFS
	name   string
	sealed *sealedFile
}

func (r plainReader) ReadAt(data []byte, offset int64) (int, error) {
	authentic, err := r.sealed.readAt(r.files.ctx, data, offset)
	if err != nil {
		return 0, err
	}
	if !authentic {
		r.files.mu.Lock()
		defer r.files.mu.Unlock()
		r.files.altered[r.name] = true
	}
	return len(data), nil
}

type openFile struct {
	*io.SectionReader
	info fileInfo
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f openFile) Close() error               { return nil }

type fileInfo struct {
	name string
	size int64
}

func (i fileInfo) Name() string       { return i.name }
func (i fileInfo) Size() int64        { return i.size }
func (i fileInfo) Mode() fs.FileMode  { return 0o400 }
func (i fileInfo) ModTime() time.Time { return time.Time{} }
func (i fileInfo) IsDir() bool        { return false }
func (i fileInfo) Sys() any           { return nil }
