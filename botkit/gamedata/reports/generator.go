package reports

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/internal/affix"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

const (
	generatorClass = "net.minecraft.data.Main"
	// generatorLimit is long, because the generator yields to a busy game server.
	generatorLimit = 15 * time.Minute
	// shownOutput is how many bytes of a failed generator's last words are reported.
	shownOutput = 600
)

// fromJar reads a jar's output from the cache, running its generator if need
// be. The cache holds Mojang's files as they are, so any later build can read it.
func (s *Source) fromJar(protocol int) (*gamedata.Release, error) {
	jar, err := s.config.findJar(protocol)
	if err != nil {
		return nil, err
	}
	hash, err := hashFile(jar)
	if err != nil {
		return nil, err
	}
	cached := filepath.Join(s.config.CacheDir, hash+".zip")
	if packed, err := os.ReadFile(cached); err == nil {
		if release, err := readPacked(packed, protocol); err == nil {
			return release, nil
		}
	}
	slog.Info("reading game data from the server's jar; this happens once", "jar", jar)
	packed, err := s.generate(jar)
	if err != nil {
		return nil, fmt.Errorf("the data generator of %s: %w", jar, err)
	}
	release, err := readPacked(packed, protocol)
	if err != nil {
		return nil, fmt.Errorf("the output of the data generator of %s: %w", jar, err)
	}
	if err := atomicfile.Write(cached, packed, 0o600); err != nil {
		slog.Warn("game data could not be cached", "error", err)
	}
	return release, nil
}

func readPacked(packed []byte, protocol int) (*gamedata.Release, error) {
	files, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, err
	}
	return Read(files, protocol)
}

// generate runs the generator in a scratch folder, since it unpacks its
// libraries and writes logs wherever it runs, and returns its output as a zip.
func (s *Source) generate(jar string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(s.lifetime, generatorLimit)
	defer cancel()
	jar, err := filepath.Abs(jar)
	if err != nil {
		return nil, err
	}
	java := "java"
	if s.config.Java != nil {
		if java, err = s.config.Java(ctx); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(s.config.CacheDir, 0o700); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(s.config.CacheDir, "generating-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)

	command := exec.CommandContext(ctx, java, "-Xmx1G", "-XX:+UseSerialGC", "-DbundlerMainClass="+generatorClass,
		"-jar", jar, "--reports", "--server", "--output", "out")
	var output bytes.Buffer
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = scratch, &output, &output, time.Second
	command.Env = slices.DeleteFunc(command.Environ(), isJavaOptions)
	if err := runAtLowPriority(command); err != nil {
		said := output.Bytes()[max(0, output.Len()-shownOutput):]
		return nil, fmt.Errorf("%w; its last output: %q", errors.Join(ctx.Err(), err), said)
	}
	return pack(os.DirFS(filepath.Join(scratch, "out")))
}

// isJavaOptions picks out the variables that carry the game server's heap size and agents.
func isJavaOptions(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return name == "JDK_JAVA_OPTIONS" || name == "JAVA_TOOL_OPTIONS" || name == "_JAVA_OPTIONS"
}

// pack zips the parts of the output that Read uses.
func pack(output fs.FS) ([]byte, error) {
	used := []string{blocksFile, registriesFile, packetsFile, itemsFile, itemFolder, recipeFolder, tagFolder, biomeFolder, enchantedFolder}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	err := fs.WalkDir(output, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !affix.HasPrefix(name, used...) {
			return err
		}
		content, err := fs.ReadFile(output, name)
		if err != nil {
			return err
		}
		file, err := archive.Create(name)
		if err == nil {
			_, err = file.Write(content)
		}
		return err
	})
	err = errors.Join(err, archive.Close())
	return packed.Bytes(), err
}
