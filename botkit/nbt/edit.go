package nbt

import (
	"encoding/binary"
	"slices"
)

// The functions here build a Raw from others. What they do not change keeps its very bytes, which a
// Tag does not promise for broken text, the kind of an empty list or a file of very many tags.

// RawNamed checks data in the form that ReadNamed takes, and returns its root. The result refers to data.
func RawNamed(data []byte) (Raw, error) {
	var s Scanner
	root := s.Value(s.Reset(data))
	return root, s.Err()
}

// AppendNamed appends v in the uncompressed form used in files, with an empty name.
func (v Raw) AppendNamed(dst []byte) []byte {
	return append(append(dst, byte(v.kind), 0, 0), v.data...)
}

// RawByte returns a byte.
func RawByte(v int8) Raw { return Raw{KindByte, []byte{byte(v)}} }

// RawString returns a string, which must take at most 65,535 bytes.
func RawString(v string) Raw {
	var w writer
	w.text(v)
	return Raw{KindString, w.data}
}

// RawLongArray returns a long array.
func RawLongArray(values []int64) Raw {
	data := binary.BigEndian.AppendUint32(make([]byte, 0, 4+8*len(values)), uint32(len(values)))
	for _, v := range values {
		data = binary.BigEndian.AppendUint64(data, uint64(v))
	}
	return Raw{KindLongArray, data}
}

// RawList returns a list of items, which must exist. They may differ in kind.
func RawList(items []Raw) Raw {
	kind, size := KindEnd, 5
	for i, item := range items {
		if size += len(item.data); i == 0 {
			kind = item.kind
		} else if item.kind != kind {
			kind = KindCompound
		}
	}
	data := binary.BigEndian.AppendUint32(append(make([]byte, 0, size), byte(kind)), uint32(len(items)))
	for _, item := range items {
		if isWrapper := len(item.Unwrapped().data) != len(item.data); isWrapper || item.kind != kind {
			item = Raw{}.With("", item)
		}
		data = append(data, item.data...)
	}
	return Raw{KindList, data}
}

// With returns a copy of a compound in which name has this value, in its former place or else at
// the end. The zero value removes the entry. Anything but a compound counts as an empty one.
func (v Raw) With(name string, value Raw) Raw {
	data, wanted := make([]byte, 0, len(v.data)+len(value.data)), appendModifiedUTF8(nil, name)
	for field, former := range v.Fields() {
		if !slices.Equal(field, wanted) {
			data = appendField(data, field, former)
			continue
		}
		data, value = appendField(data, field, value), Raw{}
	}
	return Raw{KindCompound, append(appendField(data, wanted, value), byte(KindEnd))}
}

// Without returns a copy of a compound that lacks the entries with these ASCII names.
func (v Raw) Without(names ...string) Raw {
	data := make([]byte, 0, len(v.data))
	for field, value := range v.Fields() {
		if !slices.Contains(names, string(field)) {
			data = appendField(data, field, value)
		}
	}
	return Raw{KindCompound, append(data, byte(KindEnd))}
}

func appendField(dst, name []byte, value Raw) []byte {
	if !value.Exists() {
		return dst
	}
	dst = binary.BigEndian.AppendUint16(append(dst, byte(value.kind)), uint16(len(name)))
	return append(append(dst, name...), value.data...)
}
