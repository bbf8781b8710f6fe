package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// MaxFileBytes bounds every file.
const MaxFileBytes = 1 << 30

// File is something to download.
type File struct {
	// Title names it in messages.
	Title string
	URL   string
	// Size is in bytes, and 0 if it is not published.
	Size     int64
	Checksum Checksum
}

// Progress is told how many bytes have come, first with none. The total is not positive if it is unknown.
type Progress func(done, total int64)

// Save returns the path of a verified copy of f, under a new name in dir. After
// a failure, nothing of it is left there. progress may be nil.
func (c *Client) Save(ctx context.Context, f File, dir string, progress Progress) (string, error) {
	path, err := c.save(ctx, f, dir, progress)
	if err != nil {
		return "", fmt.Errorf("downloading %s failed, and nothing of it was kept: %w", f.Title, err)
	}
	return path, nil
}

func (c *Client) save(ctx context.Context, f File, dir string, progress Progress) (string, error) {
	if f.Size < 0 || f.Size > MaxFileBytes {
		return "", fmt.Errorf("its size is given as %d bytes, and the limit is %d", f.Size, MaxFileBytes)
	}
	out, err := os.CreateTemp(dir, atomicfile.TempPrefix)
	if err != nil {
		return "", err
	}
	err = c.fetch(ctx, f.URL, nil, func(body io.Reader, length int64) error {
		counted := &counter{Writer: out, total: cmp.Or(f.Size, length), progress: progress}
		counted.report()
		return f.Checksum.copyChecked(counted, body, f.Size, cmp.Or(f.Size, MaxFileBytes))
	})
	if err = errors.Join(err, out.Chmod(0o644), out.Sync(), out.Close()); err != nil {
		return "", errors.Join(err, os.Remove(out.Name()))
	}
	return out.Name(), nil
}

type counter struct {
	io.Writer
	done, total int64
	progress    Progress
}

func (c *counter) Write(p []byte) (int, error) {
	n, err := c.Writer.Write(p)
	c.done += int64(n)
	c.report()
	return n, err
}

func (c *counter) report() {
	if c.progress != nil {
		c.progress(c.done, c.total)
	}
}
