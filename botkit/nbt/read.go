package nbt

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
)

const (
	// MaxDepth is how deep lists and compounds may nest; it is the game's limit too.
	MaxDepth = 512
	// MaxFileSize bounds a file's size after decompression.
	MaxFileSize = 64 << 20

	// The game charges at least 8 bytes a tag against a quota of 2 MiB.
	maxNetworkTags = 1 << 18
	maxFileTags    = 1 << 20
)

var (
	errTruncated = errors.New("NBT ends early")
	errTooDeep   = fmt.Errorf("NBT is nested more than %d deep", MaxDepth)
	errTooMany   = errors.New("NBT holds too many tags")
)

// Read decodes one tag in the network form, whose root has no name, and
// returns the bytes after it. The tag does not refer to data.
func Read(data []byte) (tag Tag, rest []byte, err error) {
	r := reader{data: data, tagsLeft: maxNetworkTags}
	tag = r.payload(r.kind(), 0)
	return r.result(tag), r.data, r.err
}

// Skip is Read without building the tag. It allocates nothing.
func Skip(data []byte) (rest []byte, err error) {
	r := reader{data: data, tagsLeft: maxNetworkTags}
	r.skip(r.kind(), 0)
	return r.data, r.err
}

// ReadNamed decodes the uncompressed form used in files and drops the root's name.
func ReadNamed(data []byte) (Tag, error) {
	r := reader{data: data, tagsLeft: maxFileTags}
	tag := r.payload(r.root(), 0)
	return r.result(tag), r.err
}

// ReadGzip decodes a gzipped file, such as level.dat, player data or a schematic.
func ReadGzip(file io.Reader) (Tag, error) {
	inflated, err := gzip.NewReader(file)
	if err != nil {
		return Tag{}, fmt.Errorf("not a gzipped NBT file: %w", err)
	}
	inflated.Multistream(false) // The game ignores whatever follows.
	data, err := io.ReadAll(io.LimitReader(inflated, MaxFileSize+1))
	if err != nil {
		return Tag{}, fmt.Errorf("damaged NBT file: %w", err)
	}
	if len(data) > MaxFileSize {
		return Tag{}, fmt.Errorf("NBT file is larger than %d MiB", MaxFileSize>>20)
	}
	return ReadNamed(data)
}

// reader keeps its first error; after one, every read yields zero.
type reader struct {
	data     []byte
	tagsLeft int
	err      error
}

func (r *reader) result(tag Tag) Tag {
	if r.err != nil {
		return Tag{}
	}
	return tag
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.data = nil
}

func (r *reader) take(n int) []byte {
	if n > len(r.data) {
		r.fail(errTruncated)
		return nil
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) kind() Kind {
	if len(r.data) == 0 || Kind(r.data[0]) > KindLongArray {
		r.failKind()
		return KindEnd
	}
	kind := Kind(r.data[0])
	r.data = r.data[1:]
	return kind
}

func (r *reader) failKind() {
	if len(r.data) == 0 {
		r.fail(errTruncated)
	} else {
		r.fail(fmt.Errorf("NBT has the unknown tag type %d", r.data[0]))
	}
}

// count reads a length and checks that so many entries of width bytes can follow.
func (r *reader) count(width int) int {
	b := r.take(4)
	if r.err != nil {
		return 0
	}
	n := int64(int32(binary.BigEndian.Uint32(b)))
	if n < 0 || n*int64(width) > int64(len(r.data)) {
		r.fail(fmt.Errorf("NBT claims %d entries where %d bytes are left", n, len(r.data)))
		return 0
	}
	return int(n)
}

// root reads the kind and the name with which a file starts.
func (r *reader) root() Kind {
	kind := r.kind()
	if kind == KindEnd {
		r.fail(errors.New("NBT file has no root tag"))
	}
	r.rawText()
	return kind
}

func (r *reader) text() string { return decodeModifiedUTF8(r.rawText()) }

func (r *reader) rawText() []byte {
	if len(r.data) < 2 {
		r.fail(errTruncated)
		return nil
	}
	end := 2 + int(binary.BigEndian.Uint16(r.data))
	if end > len(r.data) {
		r.fail(errTruncated)
		return nil
	}
	text := r.data[2:end]
	r.data = r.data[end:]
	return text
}

func (r *reader) payload(kind Kind, depth int) Tag {
	if r.tagsLeft--; r.tagsLeft < 0 {
		r.fail(errTooMany)
	}
	switch kind {
	case KindEnd:
		return Tag{}
	case KindString:
		return String(r.text())
	case KindByteArray, KindIntArray, KindLongArray:
		width := kind.element().width()
		return Tag{kind: kind, text: string(r.take(width * r.count(width)))}
	case KindList, KindCompound:
		if depth >= MaxDepth {
			r.fail(errTooDeep)
			return Tag{}
		}
		if kind == KindList {
			return r.list(depth + 1)
		}
		return r.compound(depth + 1)
	}
	if b := r.take(kind.width()); r.err == nil {
		return number(kind, b)
	}
	return Tag{}
}

// listHead reads the kind and the number of a list's entries.
func (r *reader) listHead() (kind Kind, n int) {
	kind = r.kind()
	n = r.count(max(kind.width(), 1))
	if n > 0 && kind == KindEnd {
		r.fail(errors.New("NBT list has entries but no type"))
	}
	if n > r.tagsLeft {
		r.fail(errTooMany)
	}
	if r.err != nil {
		return KindEnd, 0
	}
	return kind, n
}

func (r *reader) list(depth int) Tag {
	kind, n := r.listHead()
	list := Tag{kind: KindList}
	if n > 0 {
		// Nested lists can each claim all the bytes left, so n is only a hint.
		list.children = make([]Field, 0, min(n, 64))
	}
	for i := 0; i < n && r.err == nil; i++ {
		item := r.payload(kind, depth)
		if item.isWrapper() {
			item = item.children[0].Value
		}
		list.children = append(list.children, Field{Value: item})
	}
	return list
}

func (r *reader) compound(depth int) Tag {
	compound := Tag{kind: KindCompound}
	for kind := r.kind(); kind != KindEnd; kind = r.kind() {
		name := r.text()
		compound.children = append(compound.children, Field{name, r.payload(kind, depth)})
	}
	return compound
}

// skip passes over a payload, with the same checks as payload makes.
func (r *reader) skip(kind Kind, depth int) {
	if r.tagsLeft--; r.tagsLeft < 0 {
		r.fail(errTooMany)
	}
	switch {
	case kind == KindString:
		r.rawText()
	case kind.element() != KindEnd:
		width := kind.element().width()
		r.take(width * r.count(width))
	case kind != KindList && kind != KindCompound:
		r.take(kind.width())
	case depth >= MaxDepth:
		r.fail(errTooDeep)
	case kind == KindList:
		for item, n := r.listHead(); n > 0 && r.err == nil; n-- {
			r.skip(item, depth+1)
		}
	default:
		for field := r.kind(); field != KindEnd; field = r.kind() {
			r.rawText()
			r.skip(field, depth+1)
		}
	}
}
