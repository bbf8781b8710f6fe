package store

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// An index says where each blob is. It does not change; the store replaces it.
// It stays small because a blob holds up to a mebibyte of chunks, not one.
type index struct {
	packs map[ID]*pack
	// damage has an entry for each pack that is known to be damaged: the blobs that are affected, if any.
	damage map[ID][]ID
	// sound has one copy of each blob that is not known to be damaged. spare has all other copies.
	sound map[ID]location
	spare map[ID][]location
}

type location struct {
	pack *pack
	at   int
}

func (l location) place() blobPlace { return l.pack.blobs[l.at] }

func newIndex(packs map[ID]*pack) *index { return buildIndex(packs, map[ID][]ID{}) }

func buildIndex(packs map[ID]*pack, damage map[ID][]ID) *index {
	x := &index{packs: packs, damage: damage, sound: map[ID]location{}, spare: map[ID][]location{}}
	for _, p := range x.sortedPacks() {
		bad := damage[p.name]
		for at, blob := range p.blobs {
			if x.has(blob.id) || slices.Contains(bad, blob.id) {
				x.spare[blob.id] = append(x.spare[blob.id], location{p, at})
			} else {
				x.sound[blob.id] = location{p, at}
			}
		}
	}
	return x
}

func (x *index) sortedPacks() []*pack {
	return slices.SortedFunc(maps.Values(x.packs), func(a, b *pack) int { return bytes.Compare(a.name[:], b.name[:]) })
}

func (x *index) has(id ID) bool {
	_, ok := x.sound[id]
	return ok
}

// copies returns every copy of a blob, the best first.
func (x *index) copies(id ID) []location {
	if best, ok := x.sound[id]; ok {
		return append([]location{best}, x.spare[id]...)
	}
	return x.spare[id]
}

func (x *index) isDamaged(p *pack) bool {
	_, marked := x.damage[p.name]
	return marked || p.tableLost
}

func (s *Store) current() *index {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.index
}

func (s *Store) replace(x *index) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.index = x
}

// refresh brings the index up to date. It reads the tables of new packs only.
func (s *Store) refresh() error {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	old := s.current()
	packs, err := s.loadPacks(old.packs)
	// A pack that vanishes has been swept, and its blobs are in one that the listing may have missed.
	for try := 0; errors.Is(err, fs.ErrNotExist) && try < 20; try++ {
		packs, err = s.loadPacks(old.packs)
	}
	if err != nil {
		return err
	}
	damage := s.loadDamage()
	// What could not be noted on the disk is still known.
	for name, bad := range old.damage {
		if _, noted := damage[name]; !noted && packs[name] == old.packs[name] {
			damage[name] = bad
		}
	}
	maps.DeleteFunc(damage, func(name ID, _ []ID) bool { return packs[name] == nil })
	if !maps.Equal(packs, old.packs) || !maps.EqualFunc(damage, old.damage, slices.Equal) {
		s.replace(buildIndex(packs, damage))
	}
	return nil
}

func (s *Store) loadPacks(known map[ID]*pack) (map[ID]*pack, error) {
	entries, err := readDir(s.files, packsDir)
	if err != nil {
		return nil, err
	}
	packs := make(map[ID]*pack, len(entries))
	var loads errgroup.Group
	loads.SetLimit(8)
	for _, entry := range entries {
		name, ok := parseID(entry.Name())
		if !ok {
			continue
		}
		info, err := entry.Info()
		if err != nil {
			return nil, errors.Join(err, loads.Wait())
		}
		if p := known[name]; p != nil && p.size == info.Size() && p.modified.Equal(info.ModTime()) {
			packs[name] = p
			continue
		}
		p := &pack{name: name, size: info.Size(), modified: info.ModTime()}
		packs[name] = p
		loads.Go(func() error { return s.loadTable(p) })
	}
	return packs, loads.Wait()
}

func (s *Store) loadTable(p *pack) error {
	file, err := s.openPack(p.name)
	if err != nil {
		return err
	}
	defer file.Close()
	err = p.readTable(file)
	// On a disk, a read that fails is a bad sector. Elsewhere it may be a broken connection.
	if p.tableLost = err != nil; s.dir == "" && !errors.Is(err, errMalformed) {
		return err
	}
	return nil
}

// loadDamage reads the notes that markDamaged left. A note that is lost is made again by the next read.
func (s *Store) loadDamage() map[ID][]ID {
	damage := map[ID][]ID{}
	entries, _ := readDir(s.files, damagedDir)
	for _, entry := range entries {
		if name, ok := parseID(entry.Name()); ok {
			note, _ := fs.ReadFile(s.files, damagedDir+"/"+entry.Name())
			damage[name] = nil
			for line := range strings.FieldsSeq(string(note)) {
				if id, ok := parseID(line); ok {
					damage[name] = append(damage[name], id)
				}
			}
		}
	}
	return damage
}

// markDamaged notes which blobs of a pack are bad, so that the next snapshot stores them again.
func (s *Store) markDamaged(name ID, bad []ID) {
	s.changeDamage(func(damage map[ID][]ID) { damage[name] = bad })
	if s.dir != "" && os.MkdirAll(s.path(damagedDir), 0o700) == nil {
		var note []byte
		for _, id := range bad {
			note = append(append(note, id.String()...), '\n')
		}
		_ = atomicfile.Write(s.path(damagedDir+"/"+name.String()), note, 0o600) // This process knows it in any case.
	}
}

func (s *Store) clearDamage(name ID) {
	if s.dir != "" {
		_ = os.Remove(s.path(damagedDir + "/" + name.String())) // A note too many only has blobs stored again.
	}
	if _, marked := s.current().damage[name]; marked {
		s.changeDamage(func(damage map[ID][]ID) { delete(damage, name) })
	}
}

func (s *Store) changeDamage(change func(map[ID][]ID)) {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	old := s.current()
	damage := maps.Clone(old.damage)
	change(damage)
	s.replace(buildIndex(old.packs, damage))
}

// readBlob returns a blob's content, which lies in b. It is checked against the id.
func (s *Store) readBlob(id ID, b *buffers) ([]byte, error) {
	for {
		x := s.current()
		data, err := s.readAny(x.copies(id), b)
		if !errors.Is(err, fs.ErrNotExist) {
			return data, err
		}
		// A sweep may have moved it.
		if err := s.refresh(); err != nil {
			return nil, err
		}
		if s.current() == x {
			return nil, damaged("blob %.12s is missing", id)
		}
	}
}

func (s *Store) readAny(copies []location, b *buffers) (data []byte, err error) {
	err = fs.ErrNotExist
	for _, copy := range copies {
		if data, err = s.readCopy(copy, b); err == nil {
			break
		}
	}
	return data, err
}

func (s *Store) readCopy(l location, b *buffers) ([]byte, error) {
	file, err := s.openPack(l.pack.name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	place := l.place()
	var data []byte
	if err = readFullAt(file, resize(&b.stored, int(place.stored)), int64(place.offset)); err == nil {
		data, err = place.decode(b)
	} else if s.dir == "" {
		return nil, err
	}
	if err == nil {
		return data, nil
	}
	if bad := s.current().damage[l.pack.name]; !slices.Contains(bad, place.id) {
		s.markDamaged(l.pack.name, append(slices.Clone(bad), place.id))
	}
	return nil, damaged("blob %.12s in %s: %v", place.id, packPath(l.pack.name), err)
}

// salvage fills data with whatever a damaged copy of a blob still gives, unchecked.
func (s *Store) salvage(id ID, data []byte) {
	var b buffers
	for _, l := range s.current().copies(id) {
		file, err := s.openPack(l.pack.name)
		if err != nil {
			continue
		}
		part, _ := l.place().read(file, &b) // It is known to be damaged.
		file.Close()
		copy(data, part)
	}
}
