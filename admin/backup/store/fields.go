package store

import (
	"encoding/binary"
	"errors"
)

var errMalformed = errors.New("it is malformed")

// A fieldReader takes a blob apart. After the first fault every field is zero, and end reports it.
type fieldReader struct {
	rest   []byte
	failed bool
}

func (r *fieldReader) require(ok bool) {
	if !ok {
		r.rest, r.failed = nil, true
	}
}

// number reads an unsigned varint of at most limit.
func (r *fieldReader) number(limit int64) int64 {
	value, length := binary.Uvarint(r.rest)
	if r.require(length > 0 && value <= uint64(limit)); r.failed {
		return 0
	}
	r.rest = r.rest[length:]
	return int64(value)
}

func (r *fieldReader) signed() int64 {
	value, length := binary.Varint(r.rest)
	if r.require(length > 0); r.failed {
		return 0
	}
	r.rest = r.rest[length:]
	return value
}

// count reads how many things follow, each of at least each bytes.
func (r *fieldReader) count(each int) int { return int(r.number(int64(len(r.rest) / each))) }

func (r *fieldReader) fill(field []byte) {
	if r.require(len(field) <= len(r.rest)); !r.failed {
		r.rest = r.rest[copy(field, r.rest):]
	}
}

func (r *fieldReader) text() string {
	field := make([]byte, r.count(1))
	r.fill(field)
	return string(field)
}

func (r *fieldReader) end() error {
	if r.failed || len(r.rest) > 0 {
		return errMalformed
	}
	return nil
}

func appendNumber[N int | int64 | uint32 | uint8](dst []byte, n N) []byte {
	return binary.AppendUvarint(dst, uint64(n))
}

func appendText(dst []byte, text string) []byte {
	return append(appendNumber(dst, len(text)), text...)
}
