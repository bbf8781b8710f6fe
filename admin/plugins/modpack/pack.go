// Package modpack puts the server's side of a Modrinth pack (.mrpack) into a server folder.
package modpack

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/download"
)

const (
	maxIndexBytes = 16 << 20
	maxFiles      = 100_000
	maxTotalBytes = 16 << 30
)

// Pack is an open pack whose paths have been checked. One goroutine uses it, and closes it.
type Pack struct {
	Index
	file *os.File
	// digest tells this pack from others.
	digest string
	// entries are in the order of their paths.
	entries []entry
	// withheld are the paths that no pack may bring.
	withheld []string
}

// entry is one file that the server gets: from the archive if packed is set, and otherwise downloaded.
type entry struct {
	listedFile
	packed *zip.File
}

// Open reads the pack at name.
func Open(name string) (*Pack, error) {
	file, info, err := folder.OpenRegular(os.OpenFile, name)
	if err != nil {
		return nil, err
	}
	p := &Pack{file: file}
	if err := p.read(info.Size()); err != nil {
		file.Close()
		return nil, fmt.Errorf("%s cannot be used: %w", name, err)
	}
	return p, nil
}

// Close releases the pack's file.
func (p *Pack) Close() { p.file.Close() }

func (p *Pack) read(size int64) error {
	archive, err := zip.NewReader(p.file, size)
	if archive == nil {
		return fmt.Errorf("it is not a whole .mrpack, which is a zip (%w)", err)
	}
	if err := p.readIndex(archive); err != nil {
		return err
	}
	digest := sha256.New()
	if _, err := io.Copy(digest, io.NewSectionReader(p.file, 0, size)); err != nil {
		return err
	}
	p.digest = fmt.Sprintf("%x", digest.Sum(nil))
	return p.layer(archive)
}

func (p *Pack) readIndex(archive *zip.Reader) error {
	find := func(name string) int {
		return slices.IndexFunc(archive.File, func(f *zip.File) bool { return f.Name == name })
	}
	at := find(indexName)
	switch {
	case at < 0 && find("manifest.json") >= 0:
		return errors.New("it is a CurseForge pack, and only Modrinth's are read")
	case at < 0:
		return errors.New("it has no " + indexName + " at its top")
	case archive.File[at].UncompressedSize64 > maxIndexBytes:
		return fmt.Errorf("its %s is over the limit of %d bytes", indexName, maxIndexBytes)
	}
	content, err := archive.File[at].Open()
	if err != nil {
		return err
	}
	defer content.Close()
	data, err := io.ReadAll(content)
	if err == nil {
		p.Index, err = parseIndex(data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", indexName, err)
	}
	return nil
}

// layer lays overrides/ over the listed files, and server-overrides/ over both.
func (p *Pack) layer(archive *zip.Reader) error {
	byPath := map[string]entry{}
	for _, listed := range p.downloads {
		if earlier, twice := byPath[listed.path]; twice && !strings.EqualFold(earlier.checksum.Hex, listed.checksum.Hex) {
			return fmt.Errorf("it lists two different files as %q", listed.path)
		}
		byPath[listed.path] = entry{listedFile: listed}
	}
	for _, prefix := range []string{"overrides/", "server-overrides/"} {
		for _, packed := range archive.File {
			name, within := strings.CutPrefix(strings.ReplaceAll(packed.Name, `\`, "/"), prefix)
			if !within || name == "" || strings.HasSuffix(name, "/") || packed.Mode().IsDir() {
				continue
			}
			name, err := cleanPath(name)
			if err != nil {
				return err
			} else if packed.Mode().Type() == fs.ModeSymlink || packed.UncompressedSize64 > download.MaxFileBytes {
				return fmt.Errorf("%q is a link, or over the limit of %d bytes", name, download.MaxFileBytes)
			}
			byPath[name] = entry{listedFile{path: name, size: int64(packed.UncompressedSize64)}, packed}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byPath)) {
		for parent := path.Dir(name); parent != "."; parent = path.Dir(parent) {
			if _, isFile := byPath[parent]; isFile {
				return fmt.Errorf("%q is both a file and a folder", parent)
			}
		}
		if isWithheld(name) {
			p.withheld = append(p.withheld, name)
		} else {
			p.entries = append(p.entries, byPath[name])
		}
	}
	if len(p.entries) > maxFiles || totalBytes(p.entries) > maxTotalBytes {
		return fmt.Errorf("it is over the limit of %d files or %d GiB", maxFiles, maxTotalBytes>>30)
	}
	return nil
}

func totalBytes(entries []entry) (total int64) {
	for _, e := range entries {
		total += e.size
	}
	return total
}

// isWithheld tells the files that would speak for the owner, make strangers operators, or be taken for the server to start.
func isWithheld(name string) bool {
	name = strings.ToLower(name)
	return !strings.Contains(name, "/") &&
		(slices.Contains([]string{"eula.txt", "ops.json", "ops.txt"}, name) || slices.Contains([]string{".jar", ".sh", ".bat", ".cmd", ".command", ".ps1"}, path.Ext(name)))
}
