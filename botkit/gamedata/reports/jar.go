package reports

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcsteward/mcsteward/botkit/gamedata/internal/jsonfile"
)

// jarPlaces are where each flavour of server keeps Mojang's own jar.
var jarPlaces = [...]string{
	"*.jar",                                  // vanilla, and beside Fabric's installer
	"cache/mojang_*.jar",                     // Paper and its forks
	".fabric/server/*.jar",                   // Fabric's launcher
	"libraries/net/minecraft/server/*/*.jar", // Forge and NeoForge
}

// findJar returns Mojang's jar for a protocol. The data generator is not run
// from any other, since patched code may generate other data or start a server.
func (c Config) findJar(protocol int) (string, error) {
	dir := c.ServerDir
	var refusal error
	if c.Jar != "" {
		if refusal = checkJar(c.Jar, protocol); !errors.Is(refusal, errNotMojangs) {
			return c.Jar, refusal
		}
		dir = filepath.Dir(c.Jar)
	}
	for _, pattern := range jarPlaces {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // fails only on a malformed pattern
		for _, name := range names {
			if jar := filepath.Join(dir, name); checkJar(jar, protocol) == nil {
				return jar, nil
			}
		}
	}
	return "", errors.Join(refusal, fmt.Errorf(
		"found no Mojang server jar for protocol %d in %s (Paper fetches one at its first start); put one there or give --jar",
		protocol, dir))
}

var errNotMojangs = errors.New("is not Mojang's own server jar")

func checkJar(path string, protocol int) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // opening a pipe would hang
		return fmt.Errorf("%s is not a file", path)
	}
	jar, err := zip.OpenReader(path)
	if err != nil {
		return fmt.Errorf("reading the jar %s: %w", path, err)
	}
	defer jar.Close()
	if _, err := fs.Stat(jar, "net/minecraft/bundler/Main.class"); err != nil {
		return fmt.Errorf("%s %w", path, errNotMojangs)
	}
	version, err := jsonfile.Read[struct {
		Name     string
		Protocol int `json:"protocol_version"`
	}](jar, "version.json")
	if err != nil {
		return fmt.Errorf("reading the jar %s: %w", path, err)
	}
	if version.Protocol != protocol {
		return fmt.Errorf("%s is %s (protocol %d), but the server speaks protocol %d", path, version.Name, version.Protocol, protocol)
	}
	return nil
}

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
