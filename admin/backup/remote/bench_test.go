package remote_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/remotetest"
)

// With the peers tag, this includes MinIO and OpenSSH.
func BenchmarkTransfer(b *testing.B) {
	const size = 128 << 20
	for _, kind := range remotetest.Kinds() {
		b.Run(kind.Name, func(b *testing.B) {
			f := newFixture(b, kind.Start(b))
			for i := range size >> 23 {
				backuptest.Write(b, f.dir, fmt.Sprint("file", i), backuptest.Noise(f.random, 1<<23))
			}
			snapshot := f.snapshot(1)
			b.Run("upload", func(b *testing.B) {
				for b.SetBytes(size); b.Loop(); {
					f.Server += "+" // Another server's copy starts from nothing.
					f.sync()
				}
			})
			b.Run("restore", func(b *testing.B) {
				for b.SetBytes(size); b.Loop(); {
					copies, err := f.remote.Copies(b.Context())
					check(b, err)
					view, err := copies[0].Store.View(snapshot)
					check(b, err)
					root, err := os.OpenRoot(b.TempDir())
					check(b, err)
					check(b, view.Extract(b.Context(), ".", root, ".", store.ExtractOptions{}))
					root.Close()
				}
			})
		})
	}
}
