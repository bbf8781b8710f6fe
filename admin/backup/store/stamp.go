package store

import (
	"crypto/sha256"
	"encoding/binary"
	"io/fs"
	"time"
)

const (
	// fineGrain and coarseGrain are how far apart two writes must be to show in a file's times.
	// A file system that keeps whole seconds, or pairs of them, is coarse.
	fineGrain   = 20 * time.Millisecond
	coarseGrain = 2 * time.Second
)

// A stamp sums up the sizes, times and inodes of files. While it stays the same, so do they.
type stamp [8]byte

func stampOf(files ...fs.FileInfo) stamp {
	var facts []byte
	for _, info := range files {
		inode, changed := Identity(info)
		for _, fact := range []int64{info.Size(), info.ModTime().UnixNano(), changed.UnixNano(), int64(inode)} {
			facts = binary.BigEndian.AppendUint64(facts, uint64(fact))
		}
	}
	sum := sha256.Sum256(facts)
	return stamp(sum[:])
}

// settlesIn returns how long it is until a write is sure to change the file's stamp.
func settlesIn(info fs.FileInfo) time.Duration {
	_, changed := Identity(info)
	grain := fineGrain
	if changed.Nanosecond() == 0 {
		grain = coarseGrain
	}
	if age := time.Since(changed); age.Abs() < grain {
		return min(grain-age, grain)
	}
	return 0
}
