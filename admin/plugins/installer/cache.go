package installer

import (
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/plugins/repository"
	"github.com/mcsteward/mcsteward/internal/download"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

const (
	// cacheLife outlasts a request for approval, so that a jar is downloaded once.
	cacheLife = 2 * time.Hour
	// maxCacheBytes bounds what plans that nobody approves can leave on the disk, give or take one jar.
	maxCacheBytes = 1 << 30
)

// cache holds verified jars, named by their checksums, from when a plan is made until it is applied.
type cache struct{ dir string }

// path takes a checksum that is well formed.
func (c cache) path(file download.File) string {
	return filepath.Join(c.dir, strings.ToLower(file.Checksum.Hex))
}

// fetch returns the path of a verified copy of file.
func (c cache) fetch(ctx context.Context, source repository.Source, file download.File) (string, error) {
	if c.holds(file) {
		return c.path(file), nil
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return "", err
	}
	c.prune()
	const reserve = 256 << 20 // The world must still be saved.
	if free, err := folder.FreeSpace(c.dir); err == nil && free < file.Size+reserve {
		return "", fmt.Errorf("the disk has too little free space to download %s", file.Title)
	}
	saved, err := source.Client().Save(ctx, file, c.dir, nil)
	if err != nil {
		return "", err
	}
	return c.path(file), os.Rename(saved, c.path(file))
}

func (c cache) holds(file download.File) bool {
	jar, err := os.Open(c.path(file))
	if err != nil {
		return false
	}
	defer jar.Close()
	digests, err := digestsOf(jar)
	return err == nil && digests.Match(file.Checksum)
}

// prune removes what is old, and the oldest of what is too much. What it cannot remove stays for the next time.
func (c cache) prune() {
	entries, _ := os.ReadDir(c.dir)
	var files []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	sorting.Sort(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, info := range files {
		if total += info.Size(); total > maxCacheBytes || time.Since(info.ModTime()) > cacheLife {
			_ = os.Remove(filepath.Join(c.dir, info.Name()))
		}
	}
}

// take moves a verified copy of file into dir.
func (c cache) take(ctx context.Context, source repository.Source, file download.File, dir string) (string, error) {
	// It is moved before it is checked, so that what was checked is what is installed.
	moved := cache{dir}
	if err := os.Rename(c.path(file), moved.path(file)); err == nil && moved.holds(file) {
		return moved.path(file), nil
	}
	if err := os.Remove(moved.path(file)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", err
	}
	return source.Client().Save(ctx, file, dir, nil)
}

func digestsOf(jar io.Reader) (repository.Digests, error) {
	short, long := sha256.New(), sha512.New()
	_, err := io.Copy(io.MultiWriter(short, long), jar)
	return repository.Digests{SHA256: hex.EncodeToString(short.Sum(nil)), SHA512: hex.EncodeToString(long.Sum(nil))}, err
}
