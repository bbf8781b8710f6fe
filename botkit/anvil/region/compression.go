package region

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
)

// Compression is how a chunk is compressed, numbered as in the file.
type Compression uint8

// The compressions that the game knows. Zlib is its default.
const (
	Gzip Compression = 1 + iota
	Zlib
	None
	LZ4
)

func (c Compression) String() string {
	if c < Gzip || c > LZ4 {
		return fmt.Sprintf("compression %d", uint8(c))
	}
	return [...]string{Gzip: "gzip", Zlib: "zlib", None: "uncompressed", LZ4: "LZ4"}[c]
}

// Reader decompresses chunks into buffers that it reuses, so a result is valid
// only until its next call. The zero value is ready. One goroutine owns it.
type Reader struct {
	stored, plain []byte
	source        bytes.Reader
	zlib          io.ReadCloser
	gzip          gzip.Reader
}

// Read returns the chunk at an index, as stored and as uncompressed NBT, or
// ErrAbsent. The Data of an external chunk is the content of its file.
func (r *Reader) Read(f *File, index int) (stored Chunk, plain []byte, err error) {
	if stored, err = f.Stored(index, &r.stored); err != nil {
		return stored, nil, err
	}
	if stored.External {
		if err := f.external(f.Pos.Chunk(index), &r.stored); err != nil {
			return stored, nil, err
		}
		stored.Data = r.stored
	}
	plain, err = r.Decompress(stored.Compression, stored.Data)
	return stored, plain, err
}

// Decompress returns a chunk's NBT, and checks the checksum that came with it.
func (r *Reader) Decompress(method Compression, data []byte) (plain []byte, err error) {
	r.source.Reset(data)
	switch method {
	case None:
		return data, nil
	case LZ4:
		r.plain, err = appendFromLZ4(r.plain[:0], data)
	case Gzip:
		if err = r.gzip.Reset(&r.source); err == nil {
			r.gzip.Multistream(false)
			r.plain, err = readAll(r.plain[:0], &r.gzip)
		}
	case Zlib:
		if err = r.resetZlib(); err == nil {
			r.plain, err = readAll(r.plain[:0], r.zlib)
		}
	default:
		return nil, fmt.Errorf("the chunk has the unknown %s", method)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot unpack the chunk's %s data: %w", method, err)
	}
	return r.plain, nil
}

func (r *Reader) resetZlib() (err error) {
	if reusable, ok := r.zlib.(zlib.Resetter); ok {
		return reusable.Reset(&r.source, nil)
	}
	r.zlib, err = zlib.NewReader(&r.source)
	return err
}

// readAll appends what source holds, up to MaxChunkBytes.
func readAll(dst []byte, source io.Reader) ([]byte, error) {
	for {
		dst = slices.Grow(dst, 32<<10)
		count, err := source.Read(dst[len(dst):cap(dst)])
		switch dst = dst[:len(dst)+count]; {
		case len(dst) > MaxChunkBytes:
			return nil, errTooLarge
		case errors.Is(err, io.EOF):
			return dst, nil
		case err != nil:
			return dst, err
		}
	}
}

// Compress returns a chunk's NBT as a region stores it.
func Compress(method Compression, plain []byte) ([]byte, error) {
	var (
		packed bytes.Buffer
		writer io.WriteCloser
	)
	switch method {
	case None:
		return slices.Clone(plain), nil
	case LZ4:
		return toLZ4(plain)
	case Gzip:
		writer = gzip.NewWriter(&packed)
	case Zlib:
		writer = zlib.NewWriter(&packed)
	default:
		return nil, fmt.Errorf("unknown %s", method)
	}
	_, err := writer.Write(plain)
	err = errors.Join(err, writer.Close())
	return packed.Bytes(), err
}
