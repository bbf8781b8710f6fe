package backup

import (
	"errors"
	"io"
	"runtime"

	"github.com/klauspost/compress/zstd"

	"github.com/mcsteward/mcsteward/internal/safe"
)

const (
	frameBytes = 1 << 20
	// maxWorkers outruns any disk, and leaves the other cores to the game.
	maxWorkers = 4
)

// A frameWriter compresses on several cores, as a run of checksummed zstd frames.
// One goroutine owns it and must close it.
type frameWriter struct {
	out io.Writer
	// quick only finds repeats, such as the padding between chunks that are compressed already.
	quick, thorough *zstd.Encoder
	// ring holds the frames in flight; ring[next] is being filled.
	ring []frame
	next int
	err  error
}

type frame struct {
	plain, packed []byte
	// done is nil unless the frame is being compressed or waits to be written.
	done chan error
}

func newFrameWriter(out io.Writer) (*frameWriter, error) {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	options := []zstd.EOption{zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(workers), zstd.WithWindowSize(frameBytes)}
	thorough, err := zstd.NewWriter(nil, options...)
	if err != nil {
		return nil, err
	}
	quick, err := zstd.NewWriter(nil, append(options, zstd.WithNoEntropyCompression(true))...)
	return &frameWriter{out: out, quick: quick, thorough: thorough, ring: make([]frame, 2*workers)}, err
}

func (w *frameWriter) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0 && w.err == nil; {
		current := &w.ring[w.next]
		count := min(len(rest), frameBytes-len(current.plain))
		current.plain, rest = append(current.plain, rest[:count]...), rest[count:]
		if len(current.plain) == frameBytes {
			w.advance()
		}
	}
	return len(data), w.err
}

// advance starts on the current frame, and writes out the oldest to make room for the next.
func (w *frameWriter) advance() {
	if current := &w.ring[w.next]; len(current.plain) > 0 {
		done := make(chan error, 1)
		current.done = done
		go func() { done <- safe.Call("backup compression", func() error { w.compress(current); return nil }) }()
	}
	w.next = (w.next + 1) % len(w.ring)
	if oldest := &w.ring[w.next]; oldest.done != nil {
		if w.err = errors.Join(w.err, <-oldest.done); w.err == nil {
			_, w.err = w.out.Write(oldest.packed)
		}
		oldest.plain, oldest.done = oldest.plain[:0], nil
	}
}

func (w *frameWriter) compress(f *frame) {
	f.packed = w.quick.EncodeAll(f.plain, f.packed[:0])
	if isMostlyPlain(f.packed) {
		f.packed = w.thorough.EncodeAll(f.plain, f.packed[:0])
	}
}

// isMostlyPlain samples data for an uneven spread of byte values, from which entropy coding would gain.
func isMostlyPlain(data []byte) bool {
	const samples = 1024
	low := 0
	for i := range samples {
		if data[i*len(data)/samples] < 0x80 {
			low++
		}
	}
	return low > samples*6/10
}

// Close writes what is left, and waits for every worker.
func (w *frameWriter) Close() error {
	for range w.ring {
		w.advance()
	}
	return w.err
}
