package proto

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	pk "github.com/Tnze/go-mc/net/packet"
	"github.com/klauspost/compress/zlib"
)

// The game's own limits.
const (
	// MaxFrameSize is the most that a three-byte length can say.
	MaxFrameSize = 1<<21 - 1
	// MaxPacketSize bounds a packet after decompression.
	MaxPacketSize = 8 << 20
)

// scratch holds what only large or compressed frames need. It is pooled so
// that an idle connection keeps none of it.
type scratch struct {
	frame, inflated []byte
	source          bytes.Reader
	inflater        io.ReadCloser
}

var scratchPool = sync.Pool{New: func() any { return new(scratch) }}

// frameReader splits a stream into packets. go-mc's own reader is unbuffered,
// does not cap a compressed frame, and refuses packets that the game allows.
type frameReader struct {
	source   *bufio.Reader
	borrowed *scratch
}

// unpack returns the packet in a frame. Its bytes are valid until release.
func (r *frameReader) unpack(frame []byte, compressed bool) (_ pk.Packet, err error) {
	w := wire{data: frame}
	if compressed {
		if size := w.number(0); size != 0 {
			if w.data, err = r.scratch().inflate(w.data, size); err != nil {
				return pk.Packet{}, fmt.Errorf("malformed compressed frame: %w", err)
			}
		}
	}
	id := w.number(0)
	if w.err != nil {
		return pk.Packet{}, fmt.Errorf("malformed frame: %w", w.err)
	}
	return pk.Packet{ID: int32(id), Data: w.data}, nil
}

func (r *frameReader) scratch() *scratch {
	if r.borrowed == nil {
		r.borrowed = scratchPool.Get().(*scratch)
	}
	return r.borrowed
}

func (r *frameReader) release() {
	if r.borrowed != nil {
		scratchPool.Put(r.borrowed)
		r.borrowed = nil
	}
}

// frame returns bytes that are valid until release. An error leaves the stream unusable.
func (r *frameReader) frame() ([]byte, error) {
	size, err := r.length()
	if err != nil {
		return nil, err
	}
	var frame []byte
	if size <= r.source.Size() {
		frame, err = r.source.Peek(size)
		r.source.Discard(len(frame)) //nolint:errcheck // These bytes are buffered.
	} else {
		s := r.scratch()
		s.frame = slices.Grow(s.frame[:0], size)[:size]
		frame = s.frame
		_, err = io.ReadFull(r.source, frame)
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return frame, err
}

func (r *frameReader) length() (int, error) {
	size := 0
	for shift := 0; shift < 21; shift += 7 {
		b, err := r.source.ReadByte()
		if err != nil {
			return 0, err
		}
		if size |= int(b&0x7F) << shift; b < 0x80 {
			return size, nil
		}
	}
	return 0, fmt.Errorf("a frame is longer than the limit of %d bytes", MaxFrameSize)
}

func (s *scratch) inflate(deflated []byte, size int) (packet []byte, err error) {
	if size < 0 || size > MaxPacketSize {
		return nil, fmt.Errorf("it claims %d bytes, and the limit is %d", size, MaxPacketSize)
	}
	s.source.Reset(deflated)
	if s.inflater == nil {
		s.inflater, err = zlib.NewReader(&s.source)
	} else {
		err = s.inflater.(zlib.Resetter).Reset(&s.source, nil)
	}
	if err != nil {
		s.inflater = nil
		return nil, err
	}
	s.inflated = slices.Grow(s.inflated[:0], size)[:size]
	if _, err := io.ReadFull(s.inflater, s.inflated); err != nil {
		return nil, fmt.Errorf("it does not hold the %d bytes that it claims: %w", size, err)
	}
	return s.inflated, nil
}

// writeFrame appends raw to out. A negative threshold means no compression.
func writeFrame(out *bytes.Buffer, raw pk.Packet, threshold int) error {
	start := out.Len()
	if err := raw.Pack(out, threshold); err != nil {
		return err
	}
	if out.Len()-start > MaxFrameSize || len(raw.Data) >= MaxPacketSize {
		out.Truncate(start)
		return fmt.Errorf("a packet of %d bytes is too large to send", len(raw.Data))
	}
	return nil
}
