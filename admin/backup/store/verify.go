package store

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/internal/safe"
)

// VerifyOptions choose a slice of the store. The zero value reads all of it.
type VerifyOptions struct {
	// After is the Next of the slice before.
	After string
	// MaxBytes ends the slice once that much has been read. Zero is no limit.
	MaxBytes int64
	// Progress is told how much has been read, of how much. It may be nil.
	Progress func(done, total int64)
}

// Report is what Verify or Check found.
type Report struct {
	// Snapshots counts those that were traced. Packs and Bytes count what was read whole.
	Snapshots, Packs int
	Bytes            int64
	// Next continues a slice. It is empty once the end of the store has been reached.
	Next string
	// Damaged are the store's files that are known to be damaged, by their path in it.
	Damaged []string
	// Affected are the snapshots that cannot be restored whole, oldest first.
	Affected []Affected
}

// Sound reports whether nothing is wrong.
func (r Report) Sound() bool { return len(r.Damaged) == 0 && len(r.Affected) == 0 }

// Affected is a snapshot that has lost something.
type Affected struct {
	Snapshot string
	// Files are paths in it. One that ends in a slash is a folder whose listing is lost; "./" is the top.
	Files []string
}

// Verify reads packs from end to end, which finds any damaged byte, and then does a Check.
// What it finds is noted in the store, so that the next snapshot stores those parts again.
func (s *Store) Verify(ctx context.Context, options VerifyOptions) (Report, error) {
	if err := s.refresh(); err != nil {
		return Report{}, err
	}
	var slice []*pack
	var total int64
	var next string
	for _, p := range s.current().sortedPacks() {
		if options.MaxBytes > 0 && total >= options.MaxBytes {
			next = slice[len(slice)-1].name.String()
			break
		}
		if p.name.String() > options.After {
			slice, total = append(slice, p), total+p.size
		}
	}
	var mu sync.Mutex
	var done int64
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(workers())
	for _, p := range slice {
		group.Go(func() error {
			if groupCtx.Err() != nil {
				return context.Cause(groupCtx)
			}
			err := safe.Call("backup verification", func() error { return s.verifyPack(p) })
			mu.Lock()
			defer mu.Unlock()
			if done += p.size; options.Progress != nil {
				options.Progress(done, total)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Report{}, err
	}
	report, err := s.Check(ctx)
	report.Packs, report.Bytes, report.Next = len(slice), total, next
	return report, err
}

func (s *Store) verifyPack(p *pack) error {
	file, err := s.openPack(p.name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // It has been swept; if not, Check names what needs it.
	} else if err != nil {
		return err
	}
	defer file.Close()
	b := blobBuffers.get()
	defer blobBuffers.put(b)
	if sum, bad := p.check(file, b); sum != p.name || len(bad) > 0 {
		s.markDamaged(p.name, bad)
	} else {
		s.clearDamage(p.name)
	}
	return nil
}

// HasDamage reports whether a read has found damage that is not yet healed. It reads no pack.
func (s *Store) HasDamage() bool {
	for name := range s.loadDamage() {
		if _, err := fs.Stat(s.files, packPath(name)); err == nil {
			return true
		}
	}
	return false
}

// Check finds which snapshots need something that is missing or known to be damaged. It reads only listings and layouts.
func (s *Store) Check(ctx context.Context) (Report, error) {
	// Packs are written before their snapshot, so they are listed after it.
	snapshots, err := s.Snapshots()
	if err == nil {
		err = s.refresh()
	}
	if err != nil {
		return Report{}, err
	}
	report := Report{Snapshots: len(snapshots)}
	tracer := s.newTracer()
	for _, snapshot := range snapshots {
		found, err := tracer.snapshot(ctx, snapshot)
		if err != nil {
			return Report{}, err
		}
		if snapshot.Err != nil || snapshot.flawed {
			report.Damaged = append(report.Damaged, snapshot.Path())
		}
		if len(found.lost) == 0 {
			continue
		}
		// One that has been removed meanwhile has lost nothing.
		if _, err := fs.Stat(s.files, snapshot.Path()); !errors.Is(err, fs.ErrNotExist) {
			report.Affected = append(report.Affected, Affected{snapshot.Name, slices.Compact(slices.Sorted(slices.Values(found.lost)))})
		}
	}
	x := s.current()
	for _, p := range x.sortedPacks() {
		if x.isDamaged(p) {
			report.Damaged = append(report.Damaged, packPath(p.name))
		}
	}
	return report, nil
}
