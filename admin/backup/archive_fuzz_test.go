package backup

import (
	"archive/tar"
	"bytes"
	"io"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// FuzzArchive reads an earlier release's archive. Whatever its manifest and its names say, no entry lands
// outside its own world or in mcsteward's folder, and one that passes has as many files as it claims.
func FuzzArchive(f *testing.F) {
	f.Add(`{"format":1,"worlds":["world","worlds/arena"]}`, "world/level.dat", "worlds/arena/", "1")
	f.Add(`{"format":1,"worlds":["world","world/DIM1"]}`, "world/../x", "world//y", "2")
	f.Add(`{"worlds":[".MCSTEWARD",".."]}`, ".MCSTEWARD/config.yml", "/etc/passwd", "")
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	testkit.Check(f, err)
	defer decoder.Close()
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
	testkit.Check(f, err)
	f.Fuzz(func(t *testing.T, manifestText, first, second, count string) {
		var plain bytes.Buffer
		entries := tar.NewWriter(&plain)
		for _, entry := range [][2]string{{manifestName, manifestText}, {first, ""}, {second, ""}, {endName, count}} {
			if entries.WriteHeader(&tar.Header{Name: entry[0], Size: int64(len(entry[1]))}) != nil {
				return
			}
			_, _ = io.WriteString(entries, entry[1]) // It writes to memory.
		}
		testkit.Check(t, entries.Close())
		testkit.Check(t, decoder.Reset(bytes.NewReader(encoder.EncodeAll(plain.Bytes(), nil))))
		a := &archive{decoder: decoder, entries: tar.NewReader(decoder)}
		if a.readManifest() != nil {
			return
		}
		files := 0
		err := a.walk(t.Context(), func(int64) {}, func(world int, name string, header *tar.Header, _ io.Reader) error {
			place := path.Join(a.Worlds[world], name)
			if top, _, _ := strings.Cut(place, "/"); !filepath.IsLocal(place) || !isBelow(place, a.Worlds[world]) || folder.IsPrivateName(top) {
				t.Errorf("%q lands at %q", header.Name, place)
			}
			if header.Typeflag == tar.TypeReg {
				files++
			}
			return nil
		})
		if err == nil && count != string(rune('0'+files)) {
			t.Errorf("%d files pass for %q", files, count)
		}
	})
}
