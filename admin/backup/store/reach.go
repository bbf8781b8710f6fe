package store

import (
	"context"
	"errors"
	"path"
)

// A tracer follows snapshots down to their blobs. What several share is followed once.
type tracer struct {
	store *Store
	buffers
	// reached has every blob that a traced snapshot needs.
	reached map[ID]bool
	// pages and layouts are what was found below each.
	pages, layouts map[ID]finding
}

// A finding is what is wrong below a page or a layout.
type finding struct {
	// lost are the paths that cannot be restored. A folder of which some names are lost ends in a slash.
	lost []string
	// blind is set if a page or a layout is lost, so that it is unknown which blobs lie below.
	blind bool
}

func (s *Store) newTracer() *tracer {
	return &tracer{store: s, reached: map[ID]bool{}, pages: map[ID]finding{}, layouts: map[ID]finding{}}
}

func (f *finding) add(name string, below finding) {
	f.blind = f.blind || below.blind
	for _, lost := range below.lost {
		joined := path.Join(name, lost)
		if lost != "" && lost[len(lost)-1] == '/' {
			joined += "/"
		}
		if len(f.lost) == 0 || f.lost[len(f.lost)-1] != joined {
			f.lost = append(f.lost, joined)
		}
	}
}

func (t *tracer) snapshot(ctx context.Context, snapshot Snapshot) (finding, error) {
	if errors.Is(snapshot.Err, ErrDamaged) {
		return finding{[]string{"./"}, true}, nil
	} else if snapshot.Err != nil {
		return finding{}, snapshot.Err
	}
	return t.folder(ctx, snapshot.Root)
}

func (t *tracer) folder(ctx context.Context, pages []ID) (all finding, err error) {
	for _, id := range pages {
		found, known := t.pages[id]
		if !known {
			if found, err = t.page(ctx, id); err != nil {
				return all, err
			}
			t.pages[id], t.reached[id] = found, true
		}
		all.add(".", found)
	}
	return all, nil
}

func (t *tracer) page(ctx context.Context, id ID) (all finding, err error) {
	if ctx.Err() != nil {
		return all, context.Cause(ctx)
	}
	entries, err := t.store.readListing([]ID{id}, &t.buffers)
	if errors.Is(err, ErrDamaged) {
		return finding{[]string{"./"}, true}, nil
	} else if err != nil {
		return all, err
	}
	for _, entry := range entries {
		var found finding
		switch entry.kind {
		case kindFolder:
			found, err = t.folder(ctx, entry.content)
		case kindRegion:
			found, err = t.region(entry.content[0])
		case kindFile:
			for _, piece := range entry.content {
				t.reach(piece, &found)
			}
		}
		if err != nil {
			return all, err
		}
		all.add(entry.name, found)
	}
	return all, nil
}

func (t *tracer) region(id ID) (finding, error) {
	found, known := t.layouts[id]
	if known {
		return found, nil
	}
	bundles, err := t.store.readBundles(id, &t.buffers)
	if errors.Is(err, ErrDamaged) {
		found = finding{[]string{""}, true}
	} else if err != nil {
		return found, err
	}
	for _, b := range bundles {
		t.reach(b.id, &found)
	}
	t.layouts[id], t.reached[id] = found, true
	return found, nil
}

func (t *tracer) reach(id ID, found *finding) {
	if t.reached[id] = true; !t.store.current().has(id) {
		found.lost = []string{""}
	}
}
