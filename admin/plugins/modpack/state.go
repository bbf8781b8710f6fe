package modpack

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// record says which pack a folder was set up from. It is written before the first file, and again after the last.
type record struct {
	Name, Version, SHA256 string
	Complete              bool
}

func recordPath(dir string) string { return filepath.Join(dir, folder.StateDir, "modpack.json") }

func (p *Pack) writeRecord(dir string, complete bool) error {
	data, err := json.Marshal(record{p.Name, p.Version, p.digest, complete})
	if err != nil {
		return err
	}
	return atomicfile.Write(recordPath(dir), data, 0o600)
}

// InstalledIn reports whether dir has been set up from this pack, so that what its owner has
// since removed stays away. It fails if dir holds another, since the mods of two would mix.
func (p *Pack) InstalledIn(dir string) (bool, error) {
	data, err := os.ReadFile(recordPath(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	var earlier record
	if err == nil {
		err = json.Unmarshal(data, &earlier)
	}
	if err != nil {
		return false, fmt.Errorf("reading %s: %w", recordPath(dir), err)
	} else if earlier.SHA256 != p.digest {
		return false, fmt.Errorf("this folder was set up from another pack or version (%.80q %.40q). Leave --modpack out to run that one, "+
			"or set this one up in a new folder with --dir and copy the world there", earlier.Name, earlier.Version)
	}
	return earlier.Complete, nil
}

// ServerType returns the kind of server to download for the pack. It fails for a loader that only its own installer can set up.
func (p *Pack) ServerType() (string, error) {
	switch p.Loader {
	case "":
		return "vanilla", nil
	case plugins.Fabric:
		return "fabric", nil
	}
	return "", fmt.Errorf("this pack needs %s, which only its own installer can set up. Install that server in this folder, and then run the same command again", p.needs())
}

func (p *Pack) needs() string {
	if p.Loader == "" {
		return "Minecraft " + p.Release + " with no loader"
	}
	return fmt.Sprintf("%s %s for Minecraft %s", p.Loader, p.LoaderVersion, p.Release)
}

// CheckServer fails unless the server that dir holds already has the pack's loader, as that loader's installer leaves it.
// release is the server's, or "" if that is unknown.
func (p *Pack) CheckServer(dir, release string) error {
	version := strings.TrimPrefix(p.LoaderVersion, p.Release+"-")
	libraries := map[plugins.Loader][]string{
		plugins.Fabric:   {"net/fabricmc/fabric-loader/" + version},
		plugins.Quilt:    {"org/quiltmc/quilt-loader/" + version},
		plugins.Forge:    {"net/minecraftforge/forge/" + p.Release + "-" + version, "net/minecraftforge/forge/" + p.Release + "-" + version + "-" + p.Release},
		plugins.NeoForge: {"net/neoforged/neoforge/" + version, "net/neoforged/forge/" + p.Release + "-" + version},
	}
	for _, library := range libraries[p.Loader] {
		if _, err := os.Stat(filepath.Join(dir, "libraries", library)); err == nil && (release == "" || release == p.Release) {
			return nil
		}
	}
	return fmt.Errorf("this pack needs %s, and this folder has a server that does not show that. Choose an empty folder with --dir", p.needs())
}
