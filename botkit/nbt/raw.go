package nbt

import (
	"bytes"
	"iter"
	"math"
)

// Scanner reads a file's NBT in one pass and allocates nothing. After Fields or
// Items yields a kind, the caller must read that value, with exactly one call of
// Fields, Items or Value, and must not leave a loop early unless it gives up on
// the whole file. After an error everything is empty.
type Scanner struct{ r reader }

// Reset starts on data in the form that ReadNamed takes, and returns the root's kind.
func (s *Scanner) Reset(data []byte) Kind {
	s.r = reader{data: data, tagsLeft: math.MaxInt}
	return s.r.root()
}

// Err returns the first error since Reset.
func (s *Scanner) Err() error { return s.r.err }

// Value checks and passes over a value of this kind.
func (s *Scanner) Value(kind Kind) Raw {
	start := s.r.data
	if s.r.skip(kind, 0); s.r.err != nil {
		return Raw{}
	}
	return Raw{kind, start[:len(start)-len(s.r.data)]}
}

// Rest returns the bytes that are yet to be read.
func (s *Scanner) Rest() []byte { return s.r.data }

// SkipRepeat passes over the next value if it has the same bytes as an earlier
// one of its kind, and reports whether it did.
func (s *Scanner) SkipRepeat(earlier []byte) (skipped bool) {
	s.r.data, skipped = bytes.CutPrefix(s.r.data, earlier)
	return skipped && len(earlier) > 0
}

// Fields yields the name and kind of a compound's entries. It passes over a
// value of any other kind. Names are in Java's modified UTF-8.
func (s *Scanner) Fields(kind Kind) iter.Seq2[[]byte, Kind] {
	return func(yield func([]byte, Kind) bool) {
		if kind != KindCompound {
			s.r.skip(kind, 0)
			return
		}
		for field := s.r.kind(); field != KindEnd && yield(s.r.rawText(), field); field = s.r.kind() {
		}
	}
}

// Items yields the kind of each of a list's entries. It passes over a value of any other kind.
func (s *Scanner) Items(kind Kind) iter.Seq[Kind] {
	return func(yield func(Kind) bool) {
		if kind != KindList {
			s.r.skip(kind, 0)
			return
		}
		for item, n := s.r.listHead(); n > 0 && s.r.err == nil && yield(item); n-- {
		}
	}
}

// Raw is a value that has been checked and is still encoded. It refers to the
// bytes that were scanned. As with Tag, the zero Raw stands for "absent", and
// accessors return the zero value for another kind.
type Raw struct {
	kind Kind
	data []byte
}

// Kind returns the value's type.
func (v Raw) Kind() Kind { return v.kind }

// Exists reports whether v is anything but the zero Raw.
func (v Raw) Exists() bool { return v.kind != KindEnd }

// Encoded returns the value's bytes, without its kind and name.
func (v Raw) Encoded() []byte { return v.data }

// Tag decodes the value into a tag that no longer refers to the scanned bytes.
// It fails if the value holds more tags than ReadNamed accepts.
func (v Raw) Tag() (Tag, error) {
	r := reader{data: v.data, tagsLeft: maxFileTags}
	tag := r.payload(v.kind, 0)
	return r.result(tag), r.err
}

func (v Raw) number() Tag {
	if v.kind.width() == 0 {
		return Tag{}
	}
	return number(v.kind, v.data)
}

// Int returns any number as an integer, rounded down.
func (v Raw) Int() int64 { return v.number().Int() }

// Float returns any number as a float64.
func (v Raw) Float() float64 { return v.number().Float() }

// Text returns a copy of a string.
func (v Raw) Text() string {
	if v.kind != KindString {
		return ""
	}
	return decodeModifiedUTF8(v.Bytes())
}

// Bytes returns, without copying, an array's big-endian content or a string's modified UTF-8.
func (v Raw) Bytes() []byte {
	switch {
	case v.kind == KindString:
		return v.data[2:]
	case v.kind.element() != KindEnd:
		return v.data[4:]
	}
	return nil
}

// Len returns the number of entries in a list or array.
func (v Raw) Len() int {
	if width := v.kind.element().width(); width > 0 {
		return len(v.Bytes()) / width
	}
	if v.kind != KindList {
		return 0
	}
	s := v.scanner()
	_, n := s.r.listHead()
	return n
}

func (v Raw) scanner() Scanner { return Scanner{reader{data: v.data, tagsLeft: math.MaxInt}} }

// Fields yields the entries of a compound, in order. Names are in Java's modified UTF-8.
func (v Raw) Fields() iter.Seq2[[]byte, Raw] {
	return func(yield func([]byte, Raw) bool) {
		s := v.scanner()
		for name, kind := range s.Fields(v.kind) {
			if !yield(name, s.Value(kind)) {
				return
			}
		}
	}
}

// Items yields the entries of a list.
func (v Raw) Items() iter.Seq[Raw] {
	return func(yield func(Raw) bool) {
		s := v.scanner()
		for kind := range s.Items(v.kind) {
			if !yield(s.Value(kind).Unwrapped()) {
				return
			}
		}
	}
}

// Unwrapped returns the entry of a mixed list, which the format wraps in a
// compound whose only name is empty. Any other value is returned as it is.
func (v Raw) Unwrapped() Raw {
	if v.kind != KindCompound || len(v.data) < 4 || v.data[1] != 0 || v.data[2] != 0 {
		return v
	}
	s := Raw{data: v.data[3:]}.scanner()
	if inner := s.Value(Kind(v.data[0])); len(s.r.data) == 1 {
		return inner
	}
	return v
}

// Get follows a path of names through nested compounds, as Tag.Get does. Each
// step passes over the whole compound, so use Fields to read many of its entries.
func (v Raw) Get(path ...string) Raw {
	for _, wanted := range path {
		var found Raw
		for name, value := range v.Fields() {
			if string(name) == wanted {
				found = value
			}
		}
		v = found
	}
	return v
}
