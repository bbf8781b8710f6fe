// Package backuptest writes and compares the folders that tests of backups work on.
// It has its own idea of a region file, so that it checks the product's.
package backuptest

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const sector = 4096

// Must ends the test if err is set.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Random returns a seeded source.
func Random(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

// Noise returns bytes that do not compress.
func Noise(random *rand.Rand, size int) []byte {
	data := make([]byte, 0, size+8)
	for len(data) < size {
		data = binary.LittleEndian.AppendUint64(data, random.Uint64())
	}
	return data[:size]
}

// Write writes a file, and the folders above it.
func Write(t testing.TB, dir, name string, data []byte) {
	t.Helper()
	path := filepath.Join(dir, name)
	Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(t, os.WriteFile(path, data, 0o644))
}

// SaveChunks saves chunks of noise as the game does: each in the first free sectors, with the old ones left as they were.
func SaveChunks(t testing.TB, random *rand.Rand, dir, name string, maxBytes int, indexes ...int) {
	t.Helper()
	file, _ := os.ReadFile(filepath.Join(dir, name)) // Then it is new.
	file = append(file, make([]byte, max(0, 2*sector-len(file)))...)
	for _, index := range indexes {
		used := map[int]bool{}
		for other := range 1024 {
			entry := int(binary.BigEndian.Uint32(file[4*other:]))
			for i := range entry & 0xff {
				used[entry>>8+i] = true
			}
		}
		data := Noise(random, 1+random.IntN(maxBytes))
		start, count := 2, (len(data)+5+sector-1)/sector
		for at := start; at < start+count; at++ {
			if used[at] {
				start = at + 1
			}
		}
		file = append(file, make([]byte, max(0, (start+count)*sector-len(file)))...)
		copy(file[start*sector:], append(append(binary.BigEndian.AppendUint32(nil, uint32(len(data)+1)), 2), data...))
		binary.BigEndian.PutUint32(file[4*index:], uint32(start<<8|count))
		binary.BigEndian.PutUint32(file[sector+4*index:], 1_800_000_000+random.Uint32N(1000))
	}
	Write(t, dir, name, file)
}

// Indexes returns 0 to count-1.
func Indexes(count int) []int {
	indexes := make([]int, count)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// withoutSlack zeroes the bytes of a sound region that belong to no chunk.
func withoutSlack(file []byte) []byte {
	if len(file) < 2*sector {
		return file
	}
	clean := make([]byte, len(file))
	copy(clean, file[:2*sector])
	for index := range 1024 {
		start := int(binary.BigEndian.Uint32(file[4*index:])>>8) * sector
		if start == 0 {
			continue
		}
		if start+4 > len(file) || start+4+int(binary.BigEndian.Uint32(file[start:])) > len(file) {
			return file
		}
		copy(clean[start:], file[start:start+4+int(binary.BigEndian.Uint32(file[start:]))])
	}
	return clean
}

// Tree describes everything below dir by its path, leaving out mcsteward's own folders.
// Two regions are equal if their headers, sizes and chunks are.
func Tree(t testing.TB, dir string) map[string]string { t.Helper(); return TreeFS(t, os.DirFS(dir)) }

// TreeFS is Tree for any file system.
func TreeFS(t testing.TB, files fs.FS) map[string]string {
	t.Helper()
	tree := map[string]string{}
	Must(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && strings.HasPrefix(entry.Name(), ".mcsteward"):
			return fs.SkipDir
		case entry.IsDir():
			tree[name] = "folder"
			return nil
		case entry.Type() == fs.ModeSymlink:
			target, err := fs.ReadLink(files, name)
			tree[name] = "link to " + target
			return err
		case !entry.Type().IsRegular():
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		data, err := fs.ReadFile(files, name)
		if strings.HasSuffix(name, ".mca") {
			data = withoutSlack(data)
		}
		tree[name] = fmt.Sprintf("%v, %d bytes, %.8x", info.Mode(), len(data), sha256.Sum256(data))
		return err
	}))
	return tree
}

// DiskUsage adds up the sizes of the files below dir.
func DiskUsage(t testing.TB, dir string) (bytes int64) {
	t.Helper()
	Must(t, filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			bytes += info.Size()
		}
		return err
	}))
	return bytes
}
