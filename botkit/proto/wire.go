package proto

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf16"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

const (
	// maxString is the game's usual limit, in UTF-16 units.
	maxString = 32767
	// maxListEntries bounds the entries of all the lists in one packet, since
	// one byte on the wire can become a hundred in memory.
	maxListEntries = 1 << 16
)

var errTruncated = errors.New("the packet ends early")

// wire reads or writes one packet, so that one layout method serves both ways.
// Each method takes a pointer, which it fills when reading and only looks at
// when writing. A pointer to a new value writes that value and skips on reading.
//
// It keeps its first error; after one, every read yields zero.
type wire struct {
	*Codec
	phase     gamedata.Phase
	direction gamedata.Direction
	name      string // Mojang's name for the packet
	writing   bool
	data      []byte // what is left to read, or what has been written
	err       error
	entries   int  // in lists so far
	depth     int  // of stacks and effects within each other
	lost      bool // an item could not be read, so neither can anything after it
}

func (w *wire) fail(err error) {
	if w.err == nil {
		w.err = err
	}
	if !w.writing {
		w.data = nil
	}
}

func (w *wire) failf(format string, args ...any) {
	if w.err == nil {
		w.fail(fmt.Errorf(format, args...))
	}
}

// take returns the next n bytes without copying them, or nil after failing.
func (w *wire) take(n int) []byte {
	if n < 0 || n > len(w.data) {
		w.fail(errTruncated)
		return nil
	}
	taken := w.data[:n:n]
	w.data = w.data[n:]
	return taken
}

// ignoreRest drops a tail that no bot needs. Writing must still supply it.
func (w *wire) ignoreRest() { w.data = nil }

// padding is n bytes that are written as zeros and not read.
func (w *wire) padding(n int) {
	if w.writing {
		w.data = append(w.data, make([]byte, n)...)
	} else {
		w.take(n)
	}
}

// fixed is a big-endian integer of size bytes. It returns the value read or written.
func (w *wire) fixed(v uint64, size int) uint64 {
	if w.writing {
		for i := size - 1; i >= 0; i-- {
			w.data = append(w.data, byte(v>>(8*i)))
		}
		return v
	}
	v = 0
	for _, b := range w.take(size) {
		v = v<<8 | uint64(b)
	}
	return v
}

// variable is an integer in groups of seven bits, at most maxBytes of them.
func (w *wire) variable(v uint64, maxBytes int) uint64 {
	if w.writing {
		w.data = binary.AppendUvarint(w.data, v)
		return v
	}
	v = 0
	for i, b := range w.data[:min(maxBytes, len(w.data))] {
		if v |= uint64(b&0x7F) << (7 * i); b < 0x80 {
			w.data = w.data[i+1:]
			return v
		}
	}
	if len(w.data) >= maxBytes {
		w.failf("a number runs over %d bytes", maxBytes)
	}
	w.fail(errTruncated)
	return 0
}

// store assigns only when reading: a packet being written may be shared.
func store[T any](w *wire, to *T, value T) {
	if !w.writing {
		*to = value
	}
}

type integer interface {
	~int | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32
}

// varInt is a VarInt held in any integer type that it fits.
func varInt[T integer](w *wire, v *T) {
	n := int32(w.variable(uint64(uint32(*v)), 5))
	if int64(T(n)) != int64(n) {
		w.failf("the number %d is out of range", n)
		n = 0
	}
	store(w, v, T(n))
}

// enum is a VarInt from zero to last.
func enum[T integer](w *wire, v *T, last T) {
	if varInt(w, v); *v < 0 || *v > last {
		w.failf("%d is not one of the values 0 to %d", int64(*v), int64(last))
		store(w, v, 0)
	}
}

func (w *wire) varInt(v *int)    { varInt(w, v) }
func (w *wire) entity(v *int32)  { varInt(w, v) }
func (w *wire) varLong(v *int64) { store(w, v, int64(w.variable(uint64(*v), 10))) }
func (w *wire) byte(v *byte)     { store(w, v, byte(w.fixed(uint64(*v), 1))) }
func (w *wire) int8(v *int)      { store(w, v, int(int8(w.fixed(uint64(*v), 1)))) }
func (w *wire) int16(v *int)     { store(w, v, int(int16(w.fixed(uint64(*v), 2)))) }
func (w *wire) int32(v *int32)   { store(w, v, int32(w.fixed(uint64(*v), 4))) }
func (w *wire) int64(v *int64)   { store(w, v, int64(w.fixed(uint64(*v), 8))) }
func (w *wire) bool(v *bool)     { store(w, v, w.flag(*v)) }
func (w *wire) string(v *string) { w.limitedString(v, maxString) }

func (w *wire) float32(v *float32) {
	store(w, v, math.Float32frombits(uint32(w.fixed(uint64(math.Float32bits(*v)), 4))))
}

func (w *wire) float64(v *float64) {
	store(w, v, math.Float64frombits(w.fixed(math.Float64bits(*v), 8)))
}

// number is a VarInt by value. It returns what was read or written.
func (w *wire) number(n int) int {
	w.varInt(&n)
	return n
}

// flag is a boolean by value, usually one that says whether a field follows.
func (w *wire) flag(set bool) bool {
	var b uint64
	if set {
		b = 1
	}
	return w.fixed(b, 1) != 0
}

// bits is one byte of booleans, lowest bit first.
func (w *wire) bits(flags ...*bool) {
	var b byte
	for i, flag := range flags {
		if *flag {
			b |= 1 << i
		}
	}
	w.byte(&b)
	for i, flag := range flags {
		store(w, flag, b>>i&1 != 0)
	}
}

// count is the length of something whose entries take at least a byte each.
func (w *wire) count(n int) int {
	if n = w.number(n); !w.writing && (n < 0 || n > len(w.data)) {
		w.failf("a length of %d where %d bytes are left", n, len(w.data))
		return 0
	}
	return n
}

// list is a counted sequence.
func list[T any](w *wire, items *[]T, layout func(*wire, *T)) {
	n := w.count(len(*items))
	if !w.writing && n > 0 {
		if w.entries += n; w.entries > maxListEntries {
			w.failf("more than %d entries", maxListEntries)
			return
		}
		*items = make([]T, n)
	}
	for i := 0; i < n && w.err == nil; i++ {
		layout(w, &(*items)[i])
	}
}

// optional is a value behind a boolean.
func optional[T any](w *wire, v **T, layout func(*wire, *T)) {
	if w.flag(*v != nil) {
		if !w.writing {
			*v = new(T)
		}
		layout(w, *v)
	}
}

// bytes is a counted byte array.
func (w *wire) bytes(v *[]byte) {
	if n := w.count(len(*v)); w.writing {
		w.data = append(w.data, *v...)
	} else {
		*v = bytes.Clone(w.take(n))
	}
}

// rest is all the bytes up to the packet's end.
func (w *wire) rest(v *[]byte) {
	if w.writing {
		w.data = append(w.data, *v...)
	} else {
		*v = append([]byte{}, w.take(len(w.data))...)
	}
}

// limitedString is a string of at most limit UTF-16 units.
func (w *wire) limitedString(v *string, limit int) {
	if n := w.count(len(*v)); w.writing {
		w.data = append(w.data, *v...)
	} else if n <= 3*limit {
		*v = strings.ToValidUTF8(string(w.take(n)), "\uFFFD")
	} else {
		w.failf("a string of %d bytes exceeds the limit of %d characters", n, limit)
	}
	if len(*v) > limit && len(utf16.Encode([]rune(*v))) > limit {
		w.failf("a string exceeds the limit of %d characters", limit)
	}
}

const namespace = "minecraft:"

// identifier is a namespaced name. Callers see it without "minecraft:".
func (w *wire) identifier(v *string) {
	full := *v
	if w.writing && !strings.Contains(full, ":") {
		full = namespace + full
	}
	w.string(&full)
	store(w, v, strings.TrimPrefix(full, namespace))
}

func (w *wire) uuid(v *uuid.UUID) {
	if w.writing {
		w.data = append(w.data, v[:]...)
	} else {
		copy(v[:], w.take(len(v)))
	}
}

func (w *wire) nbt(v *nbt.Tag) {
	var err error
	if w.writing {
		w.data, err = nbt.Append(w.data, *v)
	} else {
		*v, w.data, err = nbt.Read(w.data)
	}
	if err != nil {
		w.fail(err)
	}
}

// skipNBT passes over a tag and returns its bytes, not copied.
func (w *wire) skipNBT() []byte {
	rest, err := nbt.Skip(w.data)
	if err != nil {
		w.fail(err)
		return nil
	}
	return w.take(len(w.data) - len(rest))
}
