package store

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/klauspost/compress/zstd"
)

// maxBlobBytes bounds what a damaged or forged index can make a reader allocate.
// The largest real blob is a page that lists a huge file: 64 MiB of ids cover 1 TiB.
const maxBlobBytes = 64 << 20

// ID is the SHA-256 of a blob's content, or of a whole pack.
type ID [sha256.Size]byte

func idOf(data []byte) ID { return sha256.Sum256(data) }

func (id ID) String() string { return hex.EncodeToString(id[:]) }

// MarshalText writes the id in hexadecimal.
func (id ID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }

// UnmarshalText is the reverse of MarshalText.
func (id *ID) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(id)) {
		return fmt.Errorf("%.80q is not a SHA-256", text)
	}
	_, err := hex.Decode(id[:], text)
	return err
}

func parseID(text string) (id ID, ok bool) {
	err := id.UnmarshalText([]byte(text))
	return id, err == nil && id.String() == text
}

// The coders are pooled, so that an idle process gives their memory back.
var (
	encoders = pool[zstd.Encoder]{create: func() *zstd.Encoder {
		// Blobs are checked by their ids, so frames need no checksum. The options are valid.
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
		return encoder
	}}
	decoders = pool[zstd.Decoder]{create: func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxMemory(maxBlobBytes))
		return decoder
	}}
)

// compress returns a blob as a pack holds it: a zstd frame if that is shorter, or else data itself.
func compress(data []byte, buffer *[]byte) []byte {
	encoder := encoders.get()
	defer encoders.put(encoder)
	if *buffer = encoder.EncodeAll(data, (*buffer)[:0]); len(*buffer) < len(data) {
		return *buffer
	}
	return data
}

// decompress is the reverse of compress, for a blob of size bytes. The result is stored itself or lies in *buffer.
func decompress(stored []byte, size int, buffer *[]byte) ([]byte, error) {
	if len(stored) == size {
		return stored, nil
	}
	decoder := decoders.get()
	defer decoders.put(decoder)
	data, err := decoder.DecodeAll(stored, resize(buffer, size)[:0])
	if err == nil && len(data) != size {
		err = fmt.Errorf("it has %d bytes instead of %d", len(data), size)
	}
	return data, err
}

// resize gives *buffer that length, without keeping its content.
func resize(buffer *[]byte, size int) []byte {
	if cap(*buffer) < size {
		*buffer = make([]byte, size, size+size/8)
	}
	*buffer = (*buffer)[:size]
	return *buffer
}

// buffers are what one goroutine reuses from blob to blob.
type buffers struct{ stored, plain []byte }
