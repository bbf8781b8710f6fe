package store

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/admin/folder"
)

const (
	maxLinkHops = 32
	// maxCachedEntries bounds the listings that a view remembers.
	maxCachedEntries = 200_000
)

// View is a snapshot as a read-only file system. Every byte that it gives has been checked.
// Its files implement io.ReaderAt and io.Seeker, and its FileInfo values are of type Entry.
// A link is followed only within the snapshot. It is safe for concurrent use.
type View struct {
	Snapshot Snapshot
	store    *Store
	// links are the folders to show as links, with their targets.
	links map[string]string

	mu       sync.Mutex
	listings map[string][]Entry
	cached   int
}

var _ interface {
	fs.ReadDirFS
	fs.StatFS
	fs.ReadLinkFS
} = (*View)(nil)

// View opens a snapshot. If that is removed and swept meanwhile, reads fail with ErrDamaged.
func (s *Store) View(snapshot Snapshot) (*View, error) {
	if snapshot.Err != nil {
		return nil, snapshot.Err
	}
	if err := s.refresh(); err != nil {
		return nil, err
	}
	return &View{Snapshot: snapshot, store: s, listings: map[string][]Entry{}}, nil
}

// WithLinks returns a view in which the folders of About.Linked are the links that they were.
// It shows nothing that lay outside the server folder.
func (v *View) WithLinks() *View {
	return &View{Snapshot: v.Snapshot, store: v.store, links: v.Snapshot.Linked, listings: map[string][]Entry{}}
}

func (v *View) root() Entry {
	return Entry{name: ".", perm: 0o755, modified: v.Snapshot.Time.UnixNano(), content: v.Snapshot.Root}
}

// list returns the entries of the folder dir, which is at name. The caller must not change them.
func (v *View) list(name string, dir Entry) ([]Entry, error) {
	if !dir.IsDir() {
		return nil, folder.ErrNotFolder
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if entries, ok := v.listings[name]; ok {
		return entries, nil
	}
	entries, err := v.store.readListing(dir.content, new(buffers))
	if err != nil {
		return nil, err
	}
	for i, entry := range entries {
		if target, ok := v.links[path.Join(name, entry.name)]; ok {
			entries[i] = Entry{name: entry.name, kind: kindLink, perm: fs.ModePerm, target: path.Join("/", target)}
		}
		if entry.kind == kindFolder || entry.kind == kindLink {
			entries[i].modified = v.Snapshot.Time.UnixNano()
		}
	}
	if v.cached += len(entries); v.cached > maxCachedEntries {
		v.listings, v.cached = map[string][]Entry{}, len(entries)
	}
	v.listings[name] = entries
	return entries, nil
}

// Resolve follows every link in name, and returns the path that it leads to and what is there.
// A link that leaves the snapshot gives folder.ErrOutside.
func (v *View) Resolve(name string) (string, Entry, error) { return v.find("open", name, true) }

// Entry returns what is at name. If that is a link, it is not followed.
func (v *View) Entry(name string) (Entry, error) {
	_, entry, err := v.find("lstat", name, false)
	return entry, err
}

func (v *View) find(op, name string, followLast bool) (string, Entry, error) {
	fail := func(err error) (string, Entry, error) {
		return "", Entry{}, &fs.PathError{Op: op, Path: name, Err: err}
	}
	// Names on disk need not be UTF-8.
	if !fs.ValidPath(strings.ToValidUTF8(name, "?")) {
		return fail(fs.ErrInvalid)
	}
	at, entry, rest := ".", v.root(), name
	for hops := 0; rest != "" && rest != "."; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		entries, err := v.list(at, entry)
		if err != nil {
			return fail(err)
		}
		i, found := slices.BinarySearchFunc(entries, part, func(e Entry, name string) int { return strings.Compare(e.name, name) })
		if !found {
			return fail(fs.ErrNotExist)
		}
		if entry = entries[i]; entry.kind != kindLink || rest == "" && !followLast {
			at = path.Join(at, part)
			continue
		}
		if hops++; hops > maxLinkHops {
			return fail(errors.New("leads through too many links"))
		}
		if rest = path.Join(at, entry.target, rest); path.IsAbs(entry.target) || rest == ".." || strings.HasPrefix(rest, "../") {
			return fail(folder.ErrOutside)
		}
		at, entry = ".", v.root()
	}
	return at, entry, nil
}

// Stat describes what name leads to.
func (v *View) Stat(name string) (fs.FileInfo, error) {
	_, entry, err := v.find("stat", name, true)
	if err != nil {
		return nil, err
	}
	entry.name = path.Base(name)
	return entry, nil
}

// Lstat describes what is at name.
func (v *View) Lstat(name string) (fs.FileInfo, error) {
	entry, err := v.Entry(name)
	if err != nil {
		return nil, err
	}
	return entry, nil
}

// ReadLink returns where a link leads.
func (v *View) ReadLink(name string) (string, error) {
	entry, err := v.Entry(name)
	if err == nil && entry.kind != kindLink {
		err = &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	return entry.target, err
}

// ReadDir lists a folder in name order.
func (v *View) ReadDir(name string) ([]fs.DirEntry, error) {
	at, dir, err := v.find("readdir", name, true)
	if err != nil {
		return nil, err
	}
	entries, err := v.list(at, dir)
	if err != nil {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: err}
	}
	listing := make([]fs.DirEntry, len(entries))
	for i, entry := range entries {
		listing[i] = entry
	}
	return listing, nil
}

// Open opens a file or a folder.
func (v *View) Open(name string) (fs.File, error) {
	_, entry, err := v.find("open", name, true)
	if err != nil {
		return nil, err
	}
	if entry.name = path.Base(name); entry.IsDir() {
		entries, err := v.ReadDir(name)
		if err != nil {
			return nil, err
		}
		return &openFolder{entry, entries}, nil
	}
	file, err := v.openFile(name, entry)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Walk calls visit for name and everything below it, each folder before its entries. It follows
// no link at or below name. visit may return fs.SkipDir for any entry, which passes over that entry alone.
func (v *View) Walk(name string, visit func(name string, entry Entry) error) error {
	entry, err := v.Entry(name)
	if err != nil {
		return err
	}
	return v.walk(name, entry, visit)
}

func (v *View) walk(name string, entry Entry, visit func(string, Entry) error) error {
	if err := visit(name, entry); errors.Is(err, fs.SkipDir) {
		return nil
	} else if err != nil || !entry.IsDir() {
		return err
	}
	entries, err := v.list(name, entry)
	if err != nil {
		return &fs.PathError{Op: "readdir", Path: name, Err: err}
	}
	for _, child := range entries {
		if err := v.walk(path.Join(name, child.name), child, visit); err != nil {
			return err
		}
	}
	return nil
}

type openFolder struct {
	entry Entry
	rest  []fs.DirEntry
}

func (f *openFolder) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (f *openFolder) Close() error               { return nil }

func (f *openFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.entry.name, Err: folder.ErrNotRegular}
}

func (f *openFolder) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(f.rest) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(f.rest) {
		count = len(f.rest)
	}
	entries := f.rest[:count:count]
	f.rest = f.rest[count:]
	return entries, nil
}
