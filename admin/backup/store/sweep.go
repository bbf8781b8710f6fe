package store

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

const (
	// A pack is rewritten once a quarter of it is unused. Sooner would cost a remote more uploads than it saves.
	maxUnusedShare = 4
	// Small packs, of which each snapshot leaves one or two, are merged once there are many.
	smallPackBytes = packTargetBytes / 8
	maxSmallPacks  = 64
	// batchBytes bounds the extra room that a sweep needs.
	batchBytes = 4 * packTargetBytes
)

// Sweep frees the space that no snapshot needs, drops damaged packs whose content has been
// stored again, and returns the bytes freed. It can be cut short at any moment: a pack is removed
// only when what is needed of it has been read, sound, from another. checkSpace may be nil.
func (s *Store) Sweep(ctx context.Context, checkSpace func() error) (freed int64, err error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return 0, err
	}
	defer unlock()
	// A snapshot that a killed process removed must not come back after a power cut, without its packs.
	atomicfile.SyncFolder(os.Open, s.path(snapshotsDir))
	snapshots, err := s.Snapshots()
	if err == nil {
		err = s.refresh()
	}
	if err != nil {
		return 0, err
	}
	w := sweep{store: s, checkSpace: checkSpace}
	tracer := s.newTracer()
	for _, snapshot := range snapshots {
		found, err := tracer.snapshot(ctx, snapshot)
		if err != nil {
			return 0, err
		}
		if w.anyLost = w.anyLost || len(found.lost) > 0; found.blind {
			w.spareUpTo = snapshot.Sequence
		}
	}
	w.needed = tracer.reached
	for _, batch := range w.plan() {
		if err = w.rewrite(ctx, batch); err != nil {
			break
		}
	}
	return w.freed, errors.Join(err, s.refresh())
}

type sweep struct {
	store      *Store
	checkSpace func() error
	needed     map[ID]bool
	anyLost    bool
	// spareUpTo is the newest snapshot of which it is unknown what it needs. Its lost
	// listing may yet come back from a copy, so packs that are as old are left alone.
	spareUpTo int64
	doomed    map[*pack]bool
	freed     int64
}

// plan returns the packs to remove, in batches. Those that need no writing come first, so that a full disk gains room.
func (w *sweep) plan() (batches [][]*pack) {
	x := w.store.current()
	used := map[*pack]int64{}
	var doomed, small []*pack
	for _, p := range x.sortedPacks() {
		var all int64
		holdsLost := p.tableLost && w.anyLost
		for _, blob := range p.blobs {
			all += int64(blob.stored)
			if best, ok := x.sound[blob.id]; w.needed[blob.id] && best.pack == p {
				used[p] += int64(blob.stored)
			} else if w.needed[blob.id] && !ok {
				holdsLost = true // A later snapshot may heal it with what is left.
			}
		}
		switch {
		case holdsLost || w.spareUpTo > 0 && p.since <= w.spareUpTo:
		case x.isDamaged(p) || (all-used[p])*maxUnusedShare >= all:
			doomed = append(doomed, p)
		case p.size < smallPackBytes:
			small = append(small, p)
		}
	}
	if len(small) > maxSmallPacks {
		doomed = append(doomed, small...)
	}
	slices.SortStableFunc(doomed, func(a, b *pack) int { return cmp.Compare(used[a], used[b]) })
	w.doomed = map[*pack]bool{}
	var bytes int64
	for _, p := range doomed {
		if bytes == 0 || bytes >= batchBytes {
			batches, bytes = append(batches, nil), 0
		}
		last := len(batches) - 1
		batches[last], bytes, w.doomed[p] = append(batches[last], p), bytes+used[p], true
	}
	return batches
}

// rewrite moves what is needed out of some packs, and removes them.
func (w *sweep) rewrite(ctx context.Context, batch []*pack) error {
	oldest := slices.MinFunc(batch, func(a, b *pack) int { return cmp.Compare(a.since, b.since) })
	packer := w.store.newPacker(oldest.since, w.checkSpace)
	var emptied []*pack
	for _, p := range batch {
		err := w.empty(ctx, p, packer)
		if err == nil {
			emptied = append(emptied, p)
		} else if !errors.Is(err, ErrDamaged) { // Damage is noted, and its pack stays.
			packer.discard()
			return err
		}
	}
	if len(packer.added) > 0 {
		if err := packer.flush(); err != nil {
			packer.discard()
			return err
		}
	}
	w.freed -= packer.bytes
	for _, p := range emptied {
		if err := os.Remove(w.store.path(packPath(p.name))); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		w.store.clearDamage(p.name)
		w.freed += p.size
	}
	return nil
}

func (w *sweep) empty(ctx context.Context, p *pack, packer *packer) error {
	var b buffers
	for at, blob := range p.blobs {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if !w.needed[blob.id] || packer.added[blob.id] {
			continue
		}
		copies := w.store.current().copies(blob.id)
		staying := slices.DeleteFunc(slices.Clone(copies), func(l location) bool { return w.doomed[l.pack] })
		if _, err := w.store.readAny(staying, &b); err == nil {
			continue
		}
		data, err := w.store.readAny(append(copies, location{p, at}), &b)
		if err == nil {
			err = packer.add(blob.id, b.stored, len(data))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
