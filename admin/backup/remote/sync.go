package remote

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/internal/safe"
)

const (
	// Two packs at once keep the line busy while one is encrypted, in 32 MiB.
	parallelUploads = 2
	maxRounds       = 20
)

// errStale says that the local store is no longer as it was listed.
var errStale = errors.New("the local backups keep changing, or one of their files cannot be read")

// Source is a local store, and whose it is.
type Source struct {
	Store *store.Store
	// Server tells the server from a copy of its folder.
	Server string
	// StateDir holds the key, and what is remembered of the remote.
	StateDir string
}

// SyncOptions may all be zero.
type SyncOptions struct {
	// Progress is told the bytes that are up and that are to go up in all, from one goroutine at a time.
	Progress func(done, total int64)
	// Again names files of the store to upload although the remote has them.
	Again []string
}

// Synced is what a Sync did, also one that failed.
type Synced struct {
	// Folder is the copy's name on the remote.
	Folder string
	// Snapshots counts the local ones that the remote has, and Waiting those that it lacks. Newest names the last that it has.
	Snapshots, Waiting int
	Newest             string
	// Bytes is what was uploaded.
	Bytes int64
	// RemoteOnly counts the snapshots that are kept there because they vanished here without being pruned.
	RemoteOnly int
	// Mended counts the damaged local packs that were put back from the remote.
	Mended int
	// NotPruned says why what was pruned here is still on the remote. The upload itself is whole.
	NotPruned string
}

// Folder returns the name of a store's copy on the remote.
func (r *Remote) Folder(source Source) string { return r.folderOf(source.Server, source.Store) }

// Sync uploads what the remote lacks, and then removes what has been pruned here. It can be cut short at any
// moment: a snapshot goes up after its packs, and comes down before them. It takes no lock of the store's.
func (r *Remote) Sync(ctx context.Context, source Source, options SyncOptions) (Synced, error) {
	lock := newLock(filepath.Join(source.StateDir, ledgerFile))
	if locked, err := lock.TryLockContext(ctx, 100*time.Millisecond); !locked {
		return Synced{}, errors.Join(err, context.Cause(ctx))
	}
	defer lock.Close()
	s := &syncer{Remote: r, Source: source, SyncOptions: options, Synced: Synced{Folder: r.Folder(source)}}
	s.ledger = loadLedger(source.StateDir, r.address+" "+s.Synced.Folder)
	err := s.run(ctx)
	s.count()
	return s.Synced, r.advise(err)
}

// A syncer is one run of Sync.
type syncer struct {
	*Remote
	Source
	SyncOptions
	Synced
	there *copyFS
	local []store.File

	// mu guards the rest, and Synced.Bytes, while packs go up.
	mu     sync.Mutex
	ledger ledger
	// sizes has the encrypted size of each file on the remote. It is nil until that has been listed.
	sizes map[string]int64
	total int64
}

func isPack(name string) bool     { return path.Dir(name) == packsDir }
func isSnapshot(name string) bool { return path.Dir(name) == snapshotsDir }

func (s *syncer) run(ctx context.Context) error {
	s.there = s.newCopyFS(ctx, s.Synced.Folder)
	// Snapshots are listed first, so that the packs of each are among those listed.
	for _, dir := range []string{".", snapshotsDir, packsDir} {
		if _, err := s.there.ReadDir(dir); err != nil {
			return err
		}
	}
	s.sizes = maps.Clone(s.there.sizes)
	for _, name := range s.Again {
		if _, has := s.sizes[name]; has {
			s.sizes[name] = -1
		}
	}
	s.removeLeftovers(ctx)
	err := errStale
	for round := 0; errors.Is(err, errStale) && round < maxRounds; round++ {
		if s.local, err = s.Store.Files(); err == nil {
			err = s.uploadAll(ctx)
		}
	}
	if err != nil {
		return err
	}
	s.mend(ctx)
	// A remote that refuses to delete, as a careful owner's may, still has every backup.
	if err := s.prune(ctx); err != nil {
		s.NotPruned = err.Error()
	}
	return context.Cause(ctx)
}

func (s *syncer) count() {
	for _, file := range s.local {
		if !isSnapshot(file.Path) {
			continue
		} else if s.needsUpload(file) {
			s.Waiting++
		} else {
			s.Snapshots, s.Newest = s.Snapshots+1, store.SnapshotName(file.Path)
		}
	}
	s.RemoteOnly = len(s.ledger.RemoteOnly)
}

// needsUpload never has a damaged file replace one on the remote. It goes up only where there is nothing better.
func (s *syncer) needsUpload(file store.File) bool {
	size, has := s.sizes[file.Path]
	return !has || !file.Damaged && (size != sealedSize(file.Size) || s.ledger.Flawed[file.Path])
}

func (s *syncer) uploadAll(ctx context.Context) error {
	var data, snapshots []store.File
	s.total = s.Bytes
	for _, file := range s.local {
		if isPack(file.Path) {
			s.ledger.Own[file.Path] = true
		}
		if !s.needsUpload(file) {
			continue
		}
		if s.total += file.Size; file.Damaged {
			s.ledger.Flawed[file.Path] = true
		}
		if isSnapshot(file.Path) {
			snapshots = append(snapshots, file)
		} else {
			data = append(data, file)
		}
	}
	s.noteRemoteOnly()
	// A full disk must not keep backups from leaving it. Pruning saves the ledger again, and does insist.
	_ = s.ledger.save(s.StateDir)
	if err := s.upload(ctx, data, parallelUploads); err != nil {
		return err
	}
	slices.Reverse(snapshots) // The newest matters most.
	return s.upload(ctx, snapshots, 1)
}

// upload goes on past a file that has vanished, and then returns errStale.
func (s *syncer) upload(ctx context.Context, files []store.File, atOnce int) error {
	var stale error
	queue := make(chan store.File, len(files))
	for _, file := range files {
		queue <- file
	}
	close(queue)
	group, ctx := errgroup.WithContext(ctx)
	for range atOnce {
		group.Go(func() error {
			var buffer bytes.Buffer
			for file := range queue {
				err := safe.Call("backup upload", func() error { return s.uploadFile(ctx, file, &buffer) })
				if errors.Is(err, errStale) {
					s.mu.Lock()
					stale = err
					s.mu.Unlock()
				} else if err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return stale
}

func (s *syncer) uploadFile(ctx context.Context, file store.File, buffer *bytes.Buffer) error {
	s.advance(0)
	content, err := s.Store.FS().Open(file.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return errStale
	} else if err != nil {
		return err
	}
	defer content.Close()
	buffer.Reset()
	buffer.Grow(int(sealedSize(file.Size)))
	hash := sha256.New()
	if err := s.key.seal(buffer, io.TeeReader(content, hash)); err != nil {
		return fmt.Errorf("reading %s: %w", file.Path, err)
	}
	if name := path.Base(file.Path); isPack(file.Path) && !file.Damaged && hex.EncodeToString(hash.Sum(nil)) != name {
		// The store notes the damage, so that the next snapshot heals it.
		if err := s.verifyPack(ctx, file.Path); err != nil {
			return err
		}
		return errStale
	}
	if err := s.backend.Put(ctx, path.Join(s.Synced.Folder, file.Path), buffer.Bytes()); err != nil {
		return err
	}
	s.mu.Lock()
	if s.sizes[file.Path] = int64(buffer.Len()); !file.Damaged {
		delete(s.ledger.Flawed, file.Path)
	}
	s.mu.Unlock()
	s.advance(file.Size)
	return nil
}

func (s *syncer) advance(bytes int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Bytes += bytes; s.Progress != nil {
		s.Progress(s.Bytes, s.total)
	}
}

// verifyPack has the store read one pack: the first whose name follows all but the last letter of this one's.
func (s *syncer) verifyPack(ctx context.Context, pack string) error {
	name := path.Base(pack)
	_, err := s.Store.Verify(ctx, store.VerifyOptions{After: name[:len(name)-1], MaxBytes: 1})
	return err
}

// mend puts sound packs from the remote over damaged local ones. One that it cannot mend is left to the next snapshot.
func (s *syncer) mend(ctx context.Context) {
	for i, file := range s.local {
		if !file.Damaged || !isPack(file.Path) || s.ledger.Flawed[file.Path] {
			continue
		}
		content, err := s.there.Open(file.Path)
		if err == nil && s.Store.MendPack(ctx, file.Path, content) == nil {
			s.Mended++
			s.local[i].Damaged, s.local[i].Size = false, plainSize(s.sizes[file.Path])
		}
	}
}
