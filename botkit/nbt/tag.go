// Package nbt reads and writes the game's Named Binary Tag format and its text
// form, SNBT. Input comes from servers and from files that players influence,
// so every reader bounds depth and memory.
//
// Accessors never fail: on a tag that is absent or of another kind they return
// the zero value, as the game's own do. Use Exists to tell the two apart.
package nbt

import (
	"encoding/binary"
	"iter"
	"math"
)

// Kind is a tag's type, numbered as in the binary format.
type Kind uint8

// The kinds of tag. KindEnd is that of the zero Tag, which stands for "absent".
const (
	KindEnd Kind = iota
	KindByte
	KindShort
	KindInt
	KindLong
	KindFloat
	KindDouble
	KindByteArray
	KindString
	KindList
	KindCompound
	KindIntArray
	KindLongArray
)

// width returns the size in bytes of a number, or zero for other kinds.
func (k Kind) width() int {
	switch k {
	case KindByte:
		return 1
	case KindShort:
		return 2
	case KindInt, KindFloat:
		return 4
	case KindLong, KindDouble:
		return 8
	}
	return 0
}

// element returns the kind of an array's entries, or KindEnd for other kinds.
func (k Kind) element() Kind {
	switch k {
	case KindByteArray:
		return KindByte
	case KindIntArray:
		return KindInt
	case KindLongArray:
		return KindLong
	}
	return KindEnd
}

// Tag is an immutable value of any kind.
type Tag struct {
	kind     Kind
	bits     uint64  // a sign-extended integer, or the bits of a float64
	text     string  // a string, or an array's big-endian bytes
	children []Field // nameless in a list
}

// Field is an entry of a compound.
type Field struct {
	Name  string
	Value Tag
}

// F returns a Field; it keeps nested calls of Compound short.
func F(name string, value Tag) Field { return Field{name, value} }

// Byte returns a byte tag.
func Byte(v int8) Tag { return Tag{kind: KindByte, bits: uint64(v)} }

// Bool returns the byte tag 1 or 0.
func Bool(v bool) Tag {
	if v {
		return Byte(1)
	}
	return Byte(0)
}

// Short returns a short tag.
func Short(v int16) Tag { return Tag{kind: KindShort, bits: uint64(v)} }

// Int returns an int tag.
func Int(v int32) Tag { return Tag{kind: KindInt, bits: uint64(v)} }

// Long returns a long tag.
func Long(v int64) Tag { return Tag{kind: KindLong, bits: uint64(v)} }

// Float returns a float tag.
func Float(v float32) Tag { return Tag{kind: KindFloat, bits: math.Float64bits(float64(v))} }

// Double returns a double tag.
func Double(v float64) Tag { return Tag{kind: KindDouble, bits: math.Float64bits(v)} }

// String returns a string tag.
func String(v string) Tag { return Tag{kind: KindString, text: v} }

// ByteArray returns a byte array tag with a copy of values.
func ByteArray(values []byte) Tag { return Tag{kind: KindByteArray, text: string(values)} }

// IntArray returns an int array tag.
func IntArray(values ...int32) Tag {
	data := make([]byte, 0, 4*len(values))
	for _, v := range values {
		data = binary.BigEndian.AppendUint32(data, uint32(v))
	}
	return Tag{kind: KindIntArray, text: string(data)}
}

// LongArray returns a long array tag.
func LongArray(values ...int64) Tag {
	data := make([]byte, 0, 8*len(values))
	for _, v := range values {
		data = binary.BigEndian.AppendUint64(data, uint64(v))
	}
	return Tag{kind: KindLongArray, text: string(data)}
}

// List returns a list of the items that exist. They may differ in kind.
func List(items ...Tag) Tag {
	list := Tag{kind: KindList}
	for _, item := range items {
		if item.Exists() {
			list.children = append(list.children, Field{Value: item})
		}
	}
	return list
}

// Compound returns a compound of the fields whose values exist, in order.
func Compound(fields ...Field) Tag {
	compound := Tag{kind: KindCompound}
	for _, field := range fields {
		if field.Value.Exists() {
			compound.children = append(compound.children, field)
		}
	}
	return compound
}

// Kind returns the tag's type.
func (t Tag) Kind() Kind { return t.kind }

// Exists reports whether t is anything but the zero Tag.
func (t Tag) Exists() bool { return t.kind != KindEnd }

// IsNumber reports whether t is an integer or a floating-point number.
func (t Tag) IsNumber() bool { return t.kind.width() > 0 }

func (t Tag) isFloat() bool { return t.kind == KindFloat || t.kind == KindDouble }

// Int returns any number as an integer, rounded down.
func (t Tag) Int() int64 {
	if t.isFloat() {
		return int64(math.Floor(t.Float()))
	}
	return int64(t.bits)
}

// Float returns any number as a float64.
func (t Tag) Float() float64 {
	if t.isFloat() {
		return math.Float64frombits(t.bits)
	}
	return float64(int64(t.bits))
}

// Bool reports whether t is a number other than zero.
func (t Tag) Bool() bool { return t.Int() != 0 }

// Text returns the content of a string tag.
func (t Tag) Text() string {
	if t.kind != KindString {
		return ""
	}
	return t.text
}

// Bytes returns a copy of an array's content, big-endian.
func (t Tag) Bytes() []byte {
	if t.kind.element() == KindEnd {
		return nil
	}
	return []byte(t.text)
}

// Len returns the number of entries in a list, array or compound.
func (t Tag) Len() int {
	if width := t.kind.element().width(); width > 0 {
		return len(t.text) / width
	}
	return len(t.children)
}

// Index returns entry i of a list, array or compound.
func (t Tag) Index(i int) Tag {
	if i < 0 || i >= t.Len() {
		return Tag{}
	}
	if element := t.kind.element(); element != KindEnd {
		return number(element, t.text[i*element.width():])
	}
	return t.children[i].Value
}

// Get follows a path of names through nested compounds. Where a name is
// repeated the last one counts, as in the game.
func (t Tag) Get(path ...string) Tag {
	for _, name := range path {
		t = t.field(name)
	}
	return t
}

func (t Tag) field(name string) Tag {
	if t.kind == KindCompound {
		for i := len(t.children) - 1; i >= 0; i-- {
			if t.children[i].Name == name {
				return t.children[i].Value
			}
		}
	}
	return Tag{}
}

// Items yields the entries of a list or array.
func (t Tag) Items() iter.Seq[Tag] {
	return func(yield func(Tag) bool) {
		for i := 0; t.kind != KindCompound && i < t.Len() && yield(t.Index(i)); i++ {
		}
	}
}

// Fields yields the entries of a compound, in order.
func (t Tag) Fields() iter.Seq2[string, Tag] {
	return func(yield func(string, Tag) bool) {
		for i := 0; t.kind == KindCompound && i < len(t.children); i++ {
			if !yield(t.children[i].Name, t.children[i].Value) {
				return
			}
		}
	}
}

// Equal reports whether the tags hold the same value. The order of a
// compound's fields does not matter.
func (t Tag) Equal(other Tag) bool {
	if t.kind != other.kind || t.bits != other.bits || t.text != other.text || len(t.children) != len(other.children) {
		return false
	}
	for i, child := range t.children {
		match := other.children[i].Value
		if child.Name != other.children[i].Name {
			match = other.field(child.Name)
		}
		if !child.Value.Equal(match) {
			return false
		}
	}
	return true
}

// number decodes the big-endian number at the start of data.
func number[Bytes string | []byte](kind Kind, data Bytes) Tag {
	width := kind.width()
	var bits uint64
	for i := range width {
		bits = bits<<8 | uint64(data[i])
	}
	if kind == KindFloat {
		return Float(math.Float32frombits(uint32(bits)))
	}
	shift := 64 - 8*width
	return Tag{kind: kind, bits: uint64(int64(bits<<shift) >> shift)}
}

// isWrapper reports whether t has the shape in which the binary format stores
// an entry of a mixed list: a compound whose only name is empty.
func (t Tag) isWrapper() bool {
	return t.kind == KindCompound && len(t.children) == 1 && t.children[0].Name == ""
}
