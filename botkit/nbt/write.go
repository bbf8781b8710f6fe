package nbt

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/gzip"
)

// Append appends tag in the network form. It fails if a string takes more
// than 65,535 bytes, which the format cannot express.
func Append(dst []byte, tag Tag) ([]byte, error) {
	w := writer{data: append(dst, byte(tag.kind))}
	w.payload(tag)
	return w.data, w.err
}

// AppendNamed appends tag in the uncompressed form used in files, with an empty name.
func AppendNamed(dst []byte, tag Tag) ([]byte, error) {
	w := writer{data: append(dst, byte(tag.kind), 0, 0)}
	w.payload(tag)
	return w.data, w.err
}

// WriteGzip writes tag as the file that ReadGzip reads.
func WriteGzip(file io.Writer, tag Tag) error {
	data, err := AppendNamed(nil, tag)
	if err != nil {
		return err
	}
	deflater := gzip.NewWriter(file)
	if _, err := deflater.Write(data); err != nil {
		return err
	}
	return deflater.Close()
}

type writer struct {
	data []byte
	err  error
}

func (w *writer) payload(t Tag) {
	switch t.kind {
	case KindString:
		w.text(t.text)
	case KindByteArray, KindIntArray, KindLongArray:
		w.data = append(binary.BigEndian.AppendUint32(w.data, uint32(t.Len())), t.text...)
	case KindList:
		w.list(t.children)
	case KindCompound:
		w.compound(t.children)
	case KindFloat:
		w.data = binary.BigEndian.AppendUint32(w.data, math.Float32bits(float32(t.Float())))
	default:
		w.data = appendInteger(w.data, t.kind, t.bits)
	}
}

func appendInteger(dst []byte, kind Kind, bits uint64) []byte {
	for i := kind.width() - 1; i >= 0; i-- {
		dst = append(dst, byte(bits>>(8*i)))
	}
	return dst
}

func (w *writer) text(s string) {
	start := len(w.data)
	w.data = appendModifiedUTF8(append(w.data, 0, 0), s)
	size := len(w.data) - start - 2
	if size > math.MaxUint16 {
		w.err = fmt.Errorf("a string of %d bytes is too long for NBT", size)
	}
	binary.BigEndian.PutUint16(w.data[start:], uint16(size))
}

func (w *writer) list(items []Field) {
	kind := KindEnd
	for i, item := range items {
		if i == 0 {
			kind = item.Value.kind
		} else if item.Value.kind != kind {
			kind = KindCompound
		}
	}
	w.data = binary.BigEndian.AppendUint32(append(w.data, byte(kind)), uint32(len(items)))
	for i, item := range items {
		if item.Value.kind != kind || item.Value.isWrapper() {
			w.compound(items[i : i+1])
		} else {
			w.payload(item.Value)
		}
	}
}

func (w *writer) compound(fields []Field) {
	for _, field := range fields {
		w.data = append(w.data, byte(field.Value.kind))
		w.text(field.Name)
		w.payload(field.Value)
	}
	w.data = append(w.data, byte(KindEnd))
}
