package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/internal/safe"
)

// Source is a file, folder or link to put in a snapshot.
type Source struct {
	// Name is its slash-separated path in the snapshot, and Path where it is on disk.
	Name, Path string
	// Info is the result of Lstat.
	Info fs.FileInfo
	// Companions are files whose changes count as this file's, such as a database's log.
	Companions []fs.FileInfo
	// Keep has the file stay as the writer's last Capture read it, even if it has changed since.
	Keep bool
}

// Options are a writer's hooks. Each may be nil, and is called from several goroutines.
type Options struct {
	// Advance is told of each run of bytes that has been read, or passed over as unchanged.
	Advance func(bytes int64)
	// CheckSpace is called every few mebibytes of writing, and may stop the work.
	CheckSpace func() error
	// Substitute is called for each changed file that is not a region. It may return
	// the path of a consistent copy to read instead, which the writer then removes.
	Substitute func(context.Context, Source) (copyPath string, err error)
}

// Captured is what a Capture has to report.
type Captured struct {
	// Read counts the files that had changed.
	Read int
	// Unsteady names the files that kept changing while they were read, and may be torn.
	Unsteady []string
	// Unreadable are the files that are not in the snapshot, by name. One that has vanished is not among them.
	Unreadable map[string]error
}

// Writer makes one snapshot. One goroutine owns it and must close it. Until then, other writers wait.
type Writer struct {
	store   *Store
	options Options
	unlock  func()
	packer  *packer
	earlier []Snapshot
	// entries are by path: at first those of the latest snapshot, and then those of the last Capture.
	entries  map[string]Entry
	captured bool
	// latest are the entries of the latest snapshot.
	latest map[string]Entry
	// failed is set once a blob may have been lost on its way to the disk.
	failed    error
	committed bool
	// large is held while a region that is larger than usual is in memory.
	large sync.Mutex
}

// Begin starts a snapshot.
func (s *Store) Begin(ctx context.Context, options Options) (*Writer, error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return nil, err
	}
	w := &Writer{store: s, options: options, unlock: unlock, entries: map[string]Entry{}}
	if w.earlier, err = s.Snapshots(); err == nil {
		err = s.refresh()
	}
	if err != nil {
		unlock()
		return nil, err
	}
	sequence := int64(1)
	var latest []ID
	for _, snapshot := range w.earlier {
		if sequence = snapshot.Sequence + 1; snapshot.Err == nil {
			latest = snapshot.Root
		}
	}
	w.packer = s.newPacker(sequence, options.CheckSpace)
	w.remember(".", latest, new(buffers))
	w.latest = w.entries
	return w, nil
}

// remember passes over what cannot be read. Those files are then read from the disk again.
func (w *Writer) remember(dir string, pages []ID, b *buffers) {
	for _, page := range pages {
		entries, _ := w.store.readListing([]ID{page}, b)
		for _, entry := range entries {
			if name := path.Join(dir, entry.name); entry.IsDir() {
				w.remember(name, entry.content, b)
			} else {
				w.entries[name] = entry
			}
		}
	}
}

// Capture makes sources the content of the snapshot, and reads those that have changed. It may be
// called again, after Flush: a first pass does the bulk of the work, and a second then has little to read.
func (w *Writer) Capture(ctx context.Context, sources []Source) (Captured, error) {
	if w.failed != nil {
		return Captured{}, w.failed
	}
	// A chunk holds its own position, so it can only turn up again in a region of the same name.
	namesakes := map[string][]ID{}
	for _, entry := range w.entries {
		if entry.kind == kindRegion {
			namesakes[entry.name] = append(namesakes[entry.name], entry.content[0])
		}
	}
	results := make([]result, len(sources))
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range workers() {
		group.Go(func() error {
			return safe.Call("backup", func() (err error) {
				r := reader{Writer: w, namesakes: namesakes}
				for i := next.Add(1) - 1; i < int64(len(sources)) && err == nil; i = next.Add(1) - 1 {
					results[i], err = r.capture(ctx, sources[i])
				}
				return err
			})
		})
	}
	if w.failed = group.Wait(); w.failed != nil {
		return Captured{}, w.failed
	}
	report := Captured{Unreadable: map[string]error{}}
	w.entries, w.captured = make(map[string]Entry, len(sources)), true
	for i, result := range results {
		name := sources[i].Name
		if result.err == nil {
			w.entries[name] = result.entry
		} else if !errors.Is(result.err, fs.ErrNotExist) {
			report.Unreadable[name] = result.err
		}
		if result.read {
			report.Read++
		}
		if result.unsteady {
			report.Unsteady = append(report.Unsteady, name)
		}
	}
	return report, nil
}

// Flush returns once all that has been captured is on the disk.
func (w *Writer) Flush() error {
	if w.failed == nil {
		w.failed = w.packer.flush()
	}
	return w.failed
}

// Totals counts the captured files in a folder, or with "." all.
func (w *Writer) Totals(dir string) (t Totals) {
	for name, entry := range w.entries {
		if (entry.kind == kindFile || entry.kind == kindRegion) && (dir == "." || strings.HasPrefix(name, dir+"/")) {
			t.Files, t.Bytes, t.Chunks = t.Files+1, t.Bytes+entry.size, t.Chunks+entry.chunks
		}
	}
	return t
}

// ChunksByFolder counts the chunks in each folder that has region files: in the latest snapshot, and in what was captured.
func (w *Writer) ChunksByFolder() (was, is map[string]int64) {
	count := func(entries map[string]Entry) map[string]int64 {
		chunks := map[string]int64{}
		for name, entry := range entries {
			if entry.kind == kindRegion {
				chunks[path.Dir(name)] += int64(entry.chunks)
			}
		}
		return chunks
	}
	return count(w.latest), count(w.entries)
}

// Changed returns the files and links that were captured and that the latest snapshot has otherwise or not at all, and the reverse.
func (w *Writer) Changed() (names []string) {
	for name, entry := range w.entries {
		if old, ok := w.latest[name]; !entry.IsDir() && (!ok || !old.SameContent(entry) || old.perm != entry.perm) {
			names = append(names, name)
		}
	}
	for name := range w.latest {
		if entry, ok := w.entries[name]; !ok || entry.IsDir() {
			names = append(names, name)
		}
	}
	return names
}

// Earlier returns the snapshots that the store had at Begin, oldest first.
func (w *Writer) Earlier() []Snapshot { return w.earlier }

// Commit makes what was last captured a snapshot. It is on the disk, and what it added has been read back.
func (w *Writer) Commit(about About) (Snapshot, error) {
	switch {
	case w.failed != nil:
		return Snapshot{}, w.failed
	case !w.captured || w.committed:
		return Snapshot{}, errors.New("there is nothing to commit")
	case slices.ContainsFunc(w.earlier, func(s Snapshot) bool { return s.Name == about.Name }):
		return Snapshot{}, fmt.Errorf("there is a snapshot called %s already", about.Name)
	}
	var root []ID
	root, w.failed = w.putTree()
	if err := w.Flush(); err != nil {
		return Snapshot{}, err
	}
	snapshot := Snapshot{Format: formatVersion, Sequence: w.packer.since, About: about, Totals: w.Totals("."), Added: w.packer.bytes, Root: root}
	err := w.store.writeSnapshot(&snapshot)
	// The packs must stay if there is any chance that the record has been written.
	_, absent := os.Lstat(w.store.path(snapshot.Path()))
	if w.committed = !errors.Is(absent, fs.ErrNotExist); err != nil {
		return Snapshot{}, err
	}
	for _, old := range w.earlier {
		if old.flawed {
			_ = w.store.mendSnapshot(old) // It can still be read, and Verify goes on naming it.
		}
	}
	return snapshot, nil
}

// putTree stores the listings, and makes up any folder that no source named.
func (w *Writer) putTree() ([]ID, error) {
	for name := range w.entries {
		if slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return !isPlainName(part) }) {
			return nil, fmt.Errorf("%q cannot be a path in a snapshot", name)
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if above, ok := w.entries[dir]; !ok {
				w.entries[dir] = Entry{name: path.Base(dir), perm: 0o755}
			} else if !above.IsDir() {
				return nil, fmt.Errorf("%s lies in %s, which is not a folder", name, dir)
			}
		}
	}
	children := map[string][]Entry{}
	for name, entry := range w.entries {
		children[path.Dir(name)] = append(children[path.Dir(name)], entry)
	}
	return w.putFolder(".", children, new(buffers))
}

func (w *Writer) putFolder(dir string, children map[string][]Entry, b *buffers) (pages []ID, err error) {
	entries := children[dir]
	for i, entry := range entries {
		if entry.IsDir() {
			if entries[i].content, err = w.putFolder(path.Join(dir, entry.name), children, b); err != nil {
				return nil, err
			}
		}
	}
	return w.packer.putListing(entries, b)
}

// Close lets the next writer in. Without a Commit, it removes what was written.
func (w *Writer) Close() {
	if w.unlock == nil {
		return
	}
	if !w.committed {
		w.packer.discard()
	}
	w.unlock()
	w.unlock, w.failed = nil, fs.ErrClosed
}
