package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/internal/download"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

const adoptiumAssets = "https://api.adoptium.net/v3/assets/latest"

// Find is Command without the download: it fails if no installed Java suits.
func (s Setup) Find(ctx context.Context) (launch.Command, error) {
	return launch.Find(ctx, s.Dir, s.launchOptions())
}

// installJava puts an Eclipse Temurin runtime among our own.
func (s Setup) installJava(ctx context.Context, from *source, missing *launch.NoJavaError) error {
	release := longTermRelease(missing.Needed)
	err := fetchJava(ctx, from, release, filepath.Join(s.launchOptions().Runtimes, "temurin-"+strconv.Itoa(release)))
	if err != nil {
		return fmt.Errorf("%w. Install it, or try again: %w", missing, err)
	}
	return nil
}

// longTermRelease rounds up to a release of Java that is kept up to date.
func longTermRelease(needed int) int {
	supported := []int{8, 11, 17, 21, 25}
	if needed == 0 {
		return supported[len(supported)-1]
	}
	if index := slices.IndexFunc(supported, func(release int) bool { return release >= needed }); index >= 0 {
		return supported[index]
	}
	return needed
}

func fetchJava(ctx context.Context, from *source, release int, destination string) error {
	system, architecture := adoptiumPlatform()
	assets, err := list[[]struct {
		Name   string `json:"release_name"`
		Binary struct {
			Package struct {
				Name, Link, Checksum string
				Size                 int64
			}
		}
	}](ctx, from, fmt.Sprintf("%s/%d/hotspot?os=%s&architecture=%s&image_type=jre", adoptiumAssets, release, system, architecture))
	if err != nil {
		return err
	}
	if len(assets) == 0 {
		return fmt.Errorf("there is no Temurin %d for %s on %s", release, system, architecture)
	}
	bundle := assets[0].Binary.Package
	archive, err := from.download(ctx, download.File{
		Title: "Java, Temurin " + assets[0].Name, URL: bundle.Link, Size: bundle.Size,
		Checksum: download.Checksum{Algorithm: download.SHA256, Hex: bundle.Checksum},
	})
	if err != nil {
		return err
	}
	unpacked := filepath.Join(from.staging, "java")
	if err := unpack(ctx, archive, strings.HasSuffix(bundle.Name, ".zip"), unpacked); err != nil {
		return fmt.Errorf("unpacking %s: %w", bundle.Name, err)
	}
	return moveRuntime(unpacked, destination)
}

// moveRuntime moves the runtime that an archive held in a folder of its own.
func moveRuntime(unpacked, destination string) error {
	entries, err := os.ReadDir(unpacked)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		home := filepath.Join(unpacked, entry.Name())
		if _, ok := launch.JavaOfRuntime(home); ok && entry.IsDir() {
			// Whatever is there already did not work, or we would not be here.
			if err := errors.Join(os.RemoveAll(destination), os.MkdirAll(filepath.Dir(destination), 0o700)); err != nil {
				return err
			}
			return os.Rename(home, destination)
		}
	}
	return errors.New("the download holds no java program")
}

func adoptiumPlatform() (system, architecture string) {
	system, architecture = runtime.GOOS, runtime.GOARCH
	if name, ok := map[string]string{"amd64": "x64", "arm64": "aarch64", "386": "x86"}[architecture]; ok {
		architecture = name
	}
	if _, err := os.Stat("/etc/alpine-release"); err == nil {
		system = "alpine-linux"
	} else if system == "darwin" {
		system = "mac"
	}
	return system, architecture
}
