package world

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/sorting"
	"github.com/mcsteward/mcsteward/internal/version"
)

const (
	// cacheDir is in the state folder, which no tool reads and no backup holds.
	cacheDir       = "map-cache"
	mostCacheBytes = 512 << 20
	// leastFreeBytes is the room on the disk that the cache leaves to the game.
	leastFreeBytes = 1 << 30
	// sheetFormat changes with the layout of a sheet's file. A new release draws anew anyway, since its colours may differ.
	sheetFormat = 1
)

// fileStamp identifies one state of a region file. The zero value matches none.
type fileStamp [16]byte

// stampOf returns the zero stamp for a file that was written so lately that another write might leave its times as they are.
func stampOf(file regionFile) (stamp fileStamp) {
	info, err := fs.Stat(file.dimension.FS, file.Path)
	if err != nil || time.Since(info.ModTime()).Abs() < 2*time.Second {
		return stamp
	}
	inode, changed := store.Identity(info)
	sum := sha256.Sum256(fmt.Append(nil, info.Size(), info.ModTime().UnixNano(), inode, changed.UnixNano()))
	return fileStamp(sum[:len(stamp)])
}

func (s fileStamp) settled() bool { return s != fileStamp{} }

// sheetCache keeps sheets on disk. A file that is missing or damaged only has to be drawn again,
// so nothing is synced. It is safe for concurrent use.
//
// A file is the region's stamp if the whole sheet is current, or else zeros. A zstd frame follows,
// with the stamp, the notes and the samples.
type sheetCache struct {
	dir       string
	mostBytes int64
	decoder   func() *zstd.Decoder
	release   func() string

	mu sync.Mutex
	// room is how much may be written before the folder is measured again.
	room int64
}

func newSheetCache(dir string) *sheetCache {
	return &sheetCache{dir: dir, mostBytes: mostCacheBytes, release: sync.OnceValue(version.String), decoder: sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(2), zstd.WithDecoderMaxMemory(4<<20)) // The options are valid.
		return decoder
	})}
}

func (c *sheetCache) path(file regionFile, kind sheetKind) string {
	d := file.dimension
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %q %q %q", sheetFormat, c.release(), d.Dir, d.Name))
	return filepath.Join(c.dir, fmt.Sprintf("%x.%d.%d.%s", sum[:8], file.Pos.X, file.Pos.Z, kind.name))
}

// hasWhole reports, by reading a few bytes, whether a sheet is current for all of its region.
func (c *sheetCache) hasWhole(file regionFile, kind sheetKind, stamp fileStamp) bool {
	f, err := os.Open(c.path(file, kind))
	if err != nil {
		return false
	}
	defer f.Close()
	var kept fileStamp
	_, err = io.ReadFull(f, kept[:])
	return err == nil && kept == stamp && stamp.settled()
}

// sheetCodec has the buffers with which one goroutine loads and saves sheets.
type sheetCodec struct {
	plain, packed []byte
	encoder       *zstd.Encoder
}

// load fills s from the cache, or else empties it.
func (c *sheetCache) load(codec *sheetCodec, file regionFile, s *sheet) {
	packed, err := os.ReadFile(c.path(file, s.kind))
	if err == nil {
		codec.plain, err = c.decoder().DecodeAll(packed[min(len(packed), len(s.source)):], codec.plain[:0])
	}
	rest, size := codec.plain[min(len(codec.plain), len(s.source)):], 0
	if err == nil {
		size, err = binary.Decode(rest, binary.LittleEndian, &s.notes)
	}
	if err != nil || len(rest) != size+len(s.samples) {
		s.reset()
		return
	}
	copy(s.source[:], codec.plain)
	copy(s.samples, rest[size:])
}

func (c *sheetCache) save(codec *sheetCodec, file regionFile, s *sheet) (err error) {
	if codec.encoder == nil {
		if codec.encoder, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<18)); err != nil {
			return err
		}
	}
	if codec.plain, err = binary.Append(append(codec.plain[:0], s.source[:]...), binary.LittleEndian, &s.notes); err != nil {
		return err
	}
	codec.plain = append(codec.plain, s.samples...)
	var whole fileStamp
	if s.covers(file.Pos, Everywhere, s.source) {
		whole = s.source
	}
	codec.packed = codec.encoder.EncodeAll(codec.plain, append(codec.packed[:0], whole[:]...))
	if err := c.makeRoom(int64(len(codec.packed))); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(c.dir, atomicfile.TempPrefix)
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(codec.packed)
	if err = errors.Join(err, temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), c.path(file, s.kind))
}

// makeRoom keeps the cache within its bound. It removes fine sheets first, and of those the oldest.
func (c *sheetCache) makeRoom(size int64) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	if c.room -= size; c.room >= 0 {
		return nil
	}
	if free, err := folder.FreeSpace(c.dir); err == nil && free < leastFreeBytes {
		return errors.New("the disk is nearly full")
	}
	entries, err := os.ReadDir(c.dir)
	if err != nil {
		return err
	}
	var files []fs.FileInfo
	c.room = c.mostBytes / 32
	needed := c.room + size
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files, needed = append(files, info), needed+info.Size()
		}
	}
	worth := func(file fs.FileInfo) int {
		if strings.HasSuffix(file.Name(), fineSheet.name) {
			return 0
		}
		return 1
	}
	sorting.Sort(files, func(a, b fs.FileInfo) int { return cmp.Or(worth(a)-worth(b), a.ModTime().Compare(b.ModTime())) })
	for _, file := range files {
		if needed > c.mostBytes && os.Remove(filepath.Join(c.dir, file.Name())) == nil {
			needed -= file.Size()
		}
	}
	return nil
}
