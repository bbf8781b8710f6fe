package region

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"slices"

	"github.com/pierrec/lz4/v4"
)

// The game uses the framing of lz4-java's LZ4BlockOutputStream, not the standard
// LZ4 frame. Each block has the magic, a byte of method and size class, and
// three little-endian words: stored length, plain length and checksum. An empty
// block ends the stream.
const (
	lz4Magic       = "LZ4Block"
	lz4HeaderBytes = len(lz4Magic) + 1 + 3*4
	lz4Raw         = 0x10
	lz4Compressed  = 0x20
	// A block of size class n holds at most 1 KiB << n. The game writes class 6.
	lz4SizeClass = 6
)

func appendFromLZ4(dst, data []byte) ([]byte, error) {
	for {
		if len(data) < lz4HeaderBytes {
			return dst, io.ErrUnexpectedEOF
		}
		fields, ok := bytes.CutPrefix(data, []byte(lz4Magic))
		if !ok {
			return dst, errors.New("a block does not start with " + lz4Magic)
		}
		method, limit := fields[0]&0xf0, uint32(1024)<<(fields[0]&0x0f)
		stored, plain := binary.LittleEndian.Uint32(fields[1:]), binary.LittleEndian.Uint32(fields[5:])
		switch data = data[lz4HeaderBytes:]; {
		case stored == 0 && plain == 0:
			return dst, nil
		case int64(stored) > int64(len(data)):
			return dst, io.ErrUnexpectedEOF
		case plain > limit, method == lz4Raw && stored != plain, method != lz4Raw && method != lz4Compressed:
			return dst, errors.New("a block's header is invalid")
		case len(dst)+int(plain) > MaxChunkBytes:
			return nil, errTooLarge
		}
		dst = slices.Grow(dst, int(plain))
		block := dst[len(dst) : len(dst)+int(plain)]
		if method == lz4Raw {
			copy(block, data)
		} else if count, err := lz4.UncompressBlock(data[:stored], block); err != nil || count != len(block) {
			return dst, errors.New("a block is corrupt")
		}
		if lz4Checksum(block) != binary.LittleEndian.Uint32(fields[9:]) {
			return dst, errors.New("a block's checksum is wrong")
		}
		dst, data = dst[:len(dst)+len(block)], data[stored:]
	}
}

func toLZ4(plain []byte) ([]byte, error) {
	var (
		out        []byte
		compressor lz4.Compressor
	)
	header := func(method byte, stored, plain int, checksum uint32) {
		out = append(append(out, lz4Magic...), method|lz4SizeClass)
		for _, word := range [...]uint32{uint32(stored), uint32(plain), checksum} {
			out = binary.LittleEndian.AppendUint32(out, word)
		}
	}
	room := make([]byte, lz4.CompressBlockBound(1024<<lz4SizeClass))
	for block := range slices.Chunk(plain, 1024<<lz4SizeClass) {
		count, err := compressor.CompressBlock(block, room)
		if err != nil {
			return nil, err
		}
		method, stored := byte(lz4Compressed), room[:count]
		if count == 0 || count >= len(block) {
			method, stored = lz4Raw, block
		}
		header(method, len(stored), len(block), lz4Checksum(block))
		out = append(out, stored...)
	}
	header(lz4Raw, 0, 0, 0)
	return out, nil
}

// lz4Checksum is the low 28 bits of XXH32 under lz4-java's seed. The LZ4 module
// keeps its own XXH32 private, and fixed to the seed zero.
func lz4Checksum(data []byte) uint32 {
	const p1, p2, p3, p4, p5 = 2654435761, 2246822519, 3266489917, 668265263, 374761393
	seed, size := uint32(0x9747b28c), uint32(len(data))
	sum := seed + p5
	if len(data) >= 16 {
		mix := func(lane uint32, word []byte) uint32 {
			return bits.RotateLeft32(lane+binary.LittleEndian.Uint32(word)*p2, 13) * p1
		}
		a, b, c, d := seed+p1+p2, seed+p2, seed, seed-p1
		for ; len(data) >= 16; data = data[16:] {
			a, b, c, d = mix(a, data), mix(b, data[4:]), mix(c, data[8:]), mix(d, data[12:])
		}
		sum = bits.RotateLeft32(a, 1) + bits.RotateLeft32(b, 7) + bits.RotateLeft32(c, 12) + bits.RotateLeft32(d, 18)
	}
	for sum += size; len(data) >= 4; data = data[4:] {
		sum = bits.RotateLeft32(sum+binary.LittleEndian.Uint32(data)*p3, 17) * p4
	}
	for _, b := range data {
		sum = bits.RotateLeft32(sum+uint32(b)*p5, 11) * p1
	}
	sum = (sum ^ sum>>15) * p2
	sum = (sum ^ sum>>13) * p3
	return (sum ^ sum>>16) & (1<<28 - 1)
}
