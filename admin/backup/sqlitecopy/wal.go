package sqlitecopy

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/bits"
)

const (
	logHeaderBytes   = 32
	frameHeaderBytes = 24
	// The magic's last bit is set if the checksums read big-endian words.
	logMagic   = 0x377f0682
	logVersion = 3007000
)

// A checksum runs through the log's header and then through every frame.
type checksum struct {
	order binary.ByteOrder
	a, b  uint32
}

func (c *checksum) add(data []byte) {
	for ; len(data) >= 8; data = data[8:] {
		c.a += c.order.Uint32(data) + c.b
		c.b += c.order.Uint32(data[4:]) + c.a
	}
}

func (c *checksum) matches(stored []byte) bool {
	return c.a == binary.BigEndian.Uint32(stored) && c.b == binary.BigEndian.Uint32(stored[4:])
}

// commits is what a write-ahead log holds, up to its last whole commit.
type commits struct {
	pageBytes int64
	// pages are the offsets in the log of each page's latest content, by page number from 1.
	pages map[uint32]int64
	// total is the database's count of pages. It is zero if nothing was committed.
	total uint32
}

// readLog stops at the first frame that is unfinished or left from an earlier use of the log, as SQLite does.
func readLog(header []byte, frames io.Reader) (commits, error) {
	field := func(data []byte, at int) uint32 { return binary.BigEndian.Uint32(data[at:]) }
	sum := checksum{order: binary.LittleEndian}
	if field(header, 0)&1 == 1 {
		sum.order = binary.BigEndian
	}
	sum.add(header[:24])
	size := field(header, 8)
	if field(header, 0)&^1 != logMagic || !sum.matches(header[24:]) || size < 512 || size > 1<<16 || bits.OnesCount32(size) != 1 {
		return commits{}, nil
	}
	if version := field(header, 4); version != logVersion {
		return commits{}, fmt.Errorf("its log has the unknown version %d", version)
	}
	done, pending := commits{pageBytes: int64(size), pages: map[uint32]int64{}}, map[uint32]int64{}
	frame := make([]byte, frameHeaderBytes+size)
	for offset := int64(logHeaderBytes); ; offset += int64(len(frame)) {
		if _, err := io.ReadFull(frames, frame); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return done, nil
		} else if err != nil {
			return done, err
		}
		sum.add(frame[:8])
		sum.add(frame[frameHeaderBytes:])
		if field(frame, 0) == 0 || !bytes.Equal(frame[8:16], header[16:24]) || !sum.matches(frame[16:]) {
			return done, nil
		}
		if pending[field(frame, 0)] = offset + frameHeaderBytes; field(frame, 4) != 0 {
			maps.Copy(done.pages, pending)
			pending, done.total = map[uint32]int64{}, field(frame, 4)
		}
	}
}

// A target is the copy of a database.
type target interface {
	io.WriterAt
	Truncate(size int64) error
}

// applyLog does to out what a checkpoint would do to the database.
func applyLog(log io.ReaderAt, out target) error {
	header, again := make([]byte, logHeaderBytes), make([]byte, logHeaderBytes)
	if _, err := log.ReadAt(header, 0); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	done, err := readLog(header, bufio.NewReaderSize(io.NewSectionReader(log, logHeaderBytes, math.MaxInt64-logHeaderBytes), 1<<18))
	page := make([]byte, done.pageBytes)
	for number, offset := range done.pages {
		if err == nil && number <= done.total {
			if _, err = log.ReadAt(page, offset); err == nil {
				_, err = out.WriteAt(page, int64(number-1)*done.pageBytes)
			}
		}
	}
	// A log that had been checkpointed before we came may be begun again, once. Its header changes first.
	if _, _ = log.ReadAt(again, 0); !bytes.Equal(header, again) {
		return errMoved
	}
	if err != nil || done.total == 0 {
		return err
	}
	return out.Truncate(int64(done.total) * done.pageBytes)
}
