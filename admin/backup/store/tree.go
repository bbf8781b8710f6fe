package store

import (
	"crypto/sha256"
	"encoding/binary"
	"io/fs"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	// pieceBytes is the size of each blob of an ordinary file but the last.
	pieceBytes = 512 << 10
	// A folder's listing is cut after about one name in pageNames, so that one changed file among thousands costs one page.
	pageNames = 64
)

type kind uint8

const (
	kindFolder kind = iota
	kindFile
	kindRegion
	kindLink
)

// Entry is a file, folder or link in a snapshot. It implements fs.FileInfo and fs.DirEntry.
type Entry struct {
	name string
	kind kind
	perm fs.FileMode
	size int64
	// modified is in Unix nanoseconds. Folders and links have none, so that an unchanged tree keeps its ids.
	modified int64
	// stamp is of the file on disk when it was read, or zero if a later change might not show in it.
	stamp  stamp
	chunks int
	target string
	// content is a folder's pages, a file's pieces, or a region's layout.
	content []ID
}

// Name returns the last part of the path.
func (e Entry) Name() string { return e.name }

// Size returns the bytes of a file.
func (e Entry) Size() int64 { return e.size }

// Mode returns the type and the permissions.
func (e Entry) Mode() fs.FileMode { return e.Type() | e.perm }

// Type returns the type bits of Mode.
func (e Entry) Type() fs.FileMode {
	switch e.kind {
	case kindFolder:
		return fs.ModeDir
	case kindLink:
		return fs.ModeSymlink
	}
	return 0
}

// ModTime returns when a file was last changed. For a folder or a link it is the snapshot's time.
func (e Entry) ModTime() time.Time { return time.Unix(0, e.modified) }

// IsDir reports whether e is a folder.
func (e Entry) IsDir() bool { return e.kind == kindFolder }

// Sys returns nil.
func (e Entry) Sys() any { return nil }

// Info returns e.
func (e Entry) Info() (fs.FileInfo, error) { return e, nil }

// Target returns where a link leads.
func (e Entry) Target() string { return e.target }

// Chunks returns how many chunks a region file holds. It is zero for one that was stored whole.
func (e Entry) Chunks() int { return e.chunks }

// SameContent reports, without reading, that two entries are sure to hold the same. Folders
// and regions for which it is false may still be equal, but have been written in between.
func (e Entry) SameContent(other Entry) bool {
	return e.kind == other.kind && e.size == other.size && e.target == other.target && slices.Equal(e.content, other.content)
}

// Untouched reports that the file on disk, of which info is the result of Stat, has not been written since e was read from it.
func (e Entry) Untouched(info fs.FileInfo) bool {
	return e.stamp != stamp{} && e.stamp == stampOf(info)
}

func appendEntry(dst []byte, e Entry) []byte {
	dst = appendNumber(append(appendText(dst, e.name), byte(e.kind)), uint32(e.perm))
	switch e.kind {
	case kindLink:
		return appendText(dst, e.target)
	case kindFile, kindRegion:
		dst = append(binary.AppendVarint(appendNumber(dst, e.size), e.modified), e.stamp[:]...)
		dst = appendNumber(dst, e.chunks)
	}
	dst = appendNumber(dst, len(e.content))
	for _, id := range e.content {
		dst = append(dst, id[:]...)
	}
	return dst
}

func isPlainName(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.ContainsAny(name, "/\x00")
}

// parsePage appends a page's entries to those of the pages before it.
func parsePage(entries []Entry, page []byte) ([]Entry, error) {
	fields := fieldReader{rest: page}
	for len(fields.rest) > 0 {
		e := Entry{name: fields.text(), kind: kind(fields.number(int64(kindLink))), perm: fs.FileMode(fields.number(int64(fs.ModePerm)))}
		fields.require(isPlainName(e.name) && (len(entries) == 0 || entries[len(entries)-1].name < e.name))
		if e.kind == kindFile || e.kind == kindRegion {
			e.size, e.modified = fields.number(math.MaxInt64-pieceBytes), fields.signed()
			fields.fill(e.stamp[:])
			e.chunks = int(fields.number(region.Chunks))
		}
		if e.kind == kindLink {
			e.target = fields.text()
		} else {
			e.content = make([]ID, fields.count(len(ID{})))
		}
		for i := range e.content {
			fields.fill(e.content[i][:])
		}
		fields.require(e.kind != kindRegion || len(e.content) == 1)
		fields.require(e.kind != kindFile || int64(len(e.content)) == (e.size+pieceBytes-1)/pieceBytes)
		entries = append(entries, e)
	}
	return entries, fields.end()
}

// putListing stores a folder's entries, and returns its pages.
func (p *packer) putListing(entries []Entry, b *buffers) (pages []ID, err error) {
	sorting.Sort(entries, func(a, b Entry) int { return strings.Compare(a.name, b.name) })
	var page []byte
	for i, entry := range entries {
		page = appendEntry(page, entry)
		if i == len(entries)-1 || len(page) >= pieceBytes || sha256.Sum256([]byte(entry.name))[0]%pageNames == 0 {
			id, err := p.put(page, b)
			if err != nil {
				return nil, err
			}
			pages, page = append(pages, id), page[:0]
		}
	}
	return pages, nil
}

func (s *Store) readListing(pages []ID, b *buffers) (entries []Entry, err error) {
	for _, id := range pages {
		page, err := s.readBlob(id, b)
		if err != nil {
			return nil, err
		}
		if entries, err = parsePage(entries, page); err != nil {
			return nil, damaged("listing %.12s: %v", id, err)
		}
	}
	return entries, nil
}
