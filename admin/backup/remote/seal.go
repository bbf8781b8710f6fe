package remote

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"filippo.io/age"
)

// An age file for one X25519 key is a header of fixed size, and then chunks that each end in a tag.
const (
	headerBytes      = 168 + 16
	chunkBytes       = 64 << 10
	tagBytes         = 16
	sealedChunkBytes = chunkBytes + tagBytes
)

func sealedSize(plain int64) int64 {
	return headerBytes + plain + tagBytes*max(1, (plain+chunkBytes-1)/chunkBytes)
}

// plainSize is the reverse of sealedSize. For a size that no file can have, it gives a near one.
func plainSize(sealed int64) int64 {
	body := max(0, sealed-headerBytes)
	return body/sealedChunkBytes*chunkBytes + max(0, body%sealedChunkBytes-tagBytes)
}

// seal encrypts all of from into out.
func (k Key) seal(out *bytes.Buffer, from io.Reader) error {
	sealer, err := age.Encrypt(out, k.identity.Recipient())
	if err != nil {
		return err
	}
	if _, err := io.Copy(sealer, from); err != nil {
		return err
	}
	return sealer.Close()
}

// A span is some bytes of a remote file.
type span struct {
	offset int64
	data   []byte
}

// spans give age the parts of a file that have been fetched.
type spans []span

func (all spans) ReadAt(data []byte, offset int64) (count int, err error) {
	for _, s := range all {
		if at := offset - s.offset; 0 <= at && at < int64(len(s.data)) {
			if count = max(count, copy(data, s.data[at:])); count == len(data) {
				return count, nil
			}
		}
	}
	return count, io.EOF
}

// A sealedFile decrypts any part of a remote file with one request.
type sealedFile struct {
	key   Key
	size  int64
	fetch func(ctx context.Context, data []byte, offset int64) error

	// recent is the last short span. Small files lie side by side in a pack, and would each fetch the same chunk.
	recent atomic.Pointer[span]

	mu sync.Mutex
	// ends are the header and the last chunk, which age needs for any read.
	ends spans
}

func (f *sealedFile) fetchSpan(ctx context.Context, from, to int64) (span, error) {
	s := span{from, make([]byte, max(0, min(to, f.size)-from))}
	return s, f.fetch(ctx, s.data, from)
}

func (f *sealedFile) fetchChunks(ctx context.Context, from, to int64) (span, error) {
	if from >= to {
		return span{}, nil
	} else if s := f.recent.Load(); s != nil && s.offset <= from && to <= s.offset+int64(len(s.data)) {
		return *s, nil
	}
	s, err := f.fetchSpan(ctx, from, to)
	if err == nil && len(s.data) <= 2*sealedChunkBytes {
		f.recent.Store(&s)
	}
	return s, err
}

// lastChunk returns where the last chunk starts, or zero if it is the only one.
func (f *sealedFile) lastChunk() int64 {
	if f.size <= headerBytes+sealedChunkBytes {
		return 0
	}
	return headerBytes + (f.size-headerBytes-1)/sealedChunkBytes*sealedChunkBytes
}

func (f *sealedFile) fetchEnds(ctx context.Context) (spans, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ends != nil {
		return f.ends, nil
	}
	tail, err := f.fetchSpan(ctx, f.lastChunk(), f.size)
	var head span
	if err == nil && tail.offset > 0 {
		head, err = f.fetchSpan(ctx, 0, headerBytes)
	}
	if err == nil {
		f.ends = spans{head, tail}
	}
	return f.ends, err
}

// readAt fills data, which must lie within the file. Bytes that fail their check are given as zeros,
// and authentic is then false. The store takes them for damage, and can still use the rest of the file.
func (f *sealedFile) readAt(ctx context.Context, data []byte, offset int64) (authentic bool, err error) {
	ends, err := f.fetchEnds(ctx)
	if err != nil {
		return false, err
	}
	known := append(spans{{}}, ends...)
	plain, size, failed := age.DecryptReaderAt(&known, f.size, f.key.identity)
	if failed != nil || size != plainSize(f.size) {
		clear(data)
		return false, nil //nolint:nilerr // The file is damaged, and the remote has not failed.
	}
	first, last := offset/chunkBytes, (offset+int64(len(data))+chunkBytes-1)/chunkBytes
	if known[0], err = f.fetchChunks(ctx, headerBytes+first*sealedChunkBytes, min(headerBytes+last*sealedChunkBytes, f.lastChunk())); err != nil {
		return false, err
	}
	for authentic = true; len(data) > 0; {
		count, err := plain.ReadAt(data, offset)
		if count < len(data) && (count == 0 || !errors.Is(err, io.EOF)) {
			next := min(len(data), count+int(chunkBytes-(offset+int64(count))%chunkBytes))
			clear(data[count:next])
			count, authentic = next, false
		}
		data, offset = data[count:], offset+int64(count)
	}
	return authentic, nil
}
