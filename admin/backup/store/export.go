package store

import (
	"archive/tar"
	"context"
	"io"
	"time"

	"github.com/klauspost/compress/zstd"
)

// Export writes the snapshot as an ordinary tar archive under zstd. advance may be nil.
// After an error the archive has no end, so that no reader takes it for whole.
func (v *View) Export(ctx context.Context, out io.Writer, advance func(bytes int64)) error {
	compressed, err := zstd.NewWriter(out, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(workers()))
	if err != nil {
		return err
	}
	defer compressed.Reset(nil) // It waits for a write that is still under way.
	archive := tar.NewWriter(compressed)
	err = v.Walk(".", func(name string, entry Entry) error {
		header := &tar.Header{Name: name, Mode: int64(entry.perm), Size: entry.size, ModTime: entry.ModTime().Truncate(time.Second)}
		switch {
		case name == ".":
			return nil
		case entry.IsDir():
			header.Typeflag, header.Name = tar.TypeDir, name+"/"
			return archive.WriteHeader(header)
		case entry.kind == kindLink:
			header.Typeflag, header.Linkname = tar.TypeSymlink, entry.target
			return archive.WriteHeader(header)
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		return v.copyTo(ctx, archive, name, entry, advance)
	})
	if err == nil {
		err = archive.Close()
	}
	if err != nil {
		return err
	}
	return compressed.Close()
}
