package modpack

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/internal/download"
	"github.com/mcsteward/mcsteward/internal/textfile"
)

const indexName = "modrinth.index.json"

// Index is what a pack says of itself, for a server.
type Index struct {
	Name, Version string
	// Release is the game's. Loader is "" for a pack without mods.
	Release       string
	Loader        plugins.Loader
	LoaderVersion string

	downloads []listedFile
	// forClients counts the files that a server does not get, and optional those that it gets though it need not.
	forClients, optional int
}

// listedFile is a file to download from the first of its addresses that works.
type listedFile struct {
	path      string
	addresses []string
	size      int64
	checksum  download.Checksum
}

func parseIndex(data []byte) (Index, error) {
	var file struct {
		FormatVersion         json.Number
		Game, Name, VersionID string
		Dependencies          map[string]string
		Files                 []struct {
			Path      string
			Hashes    struct{ SHA512 string }
			Env       struct{ Server string }
			Downloads []string
			FileSize  json.Number
		}
	}
	text, _ := textfile.Decode(data)
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return Index{}, explainJSON(text, err)
	}
	if version, _ := file.FormatVersion.Float64(); version != 1 || file.Game != "minecraft" {
		return Index{}, fmt.Errorf("it has the formatVersion %.20q and the game %.40q; only 1 and minecraft are known", file.FormatVersion, file.Game)
	}
	index := Index{Name: cmp.Or(file.Name, "the pack"), Version: file.VersionID}
	if err := index.readDependencies(file.Dependencies); err != nil {
		return Index{}, err
	}
	for _, entry := range file.Files {
		switch entry.Env.Server {
		case "unsupported":
			index.forClients++
			continue
		case "optional":
			index.optional++
		case "", "required", "unknown":
		default:
			return Index{}, fmt.Errorf("%.200q has the env.server %.40q; it must be required, optional or unsupported", entry.Path, entry.Env.Server)
		}
		name, err := cleanPath(entry.Path)
		if err != nil {
			return Index{}, err
		}
		size, _ := entry.FileSize.Float64() // Without one, the checksum still holds.
		listed := listedFile{name, entry.Downloads, int64(size), download.Checksum{Algorithm: download.SHA512, Hex: entry.Hashes.SHA512}}
		switch {
		case !listed.checksum.WellFormed():
			return Index{}, fmt.Errorf("%q has no valid sha512", name)
		case len(listed.addresses) == 0:
			return Index{}, fmt.Errorf("%q has no address to download it from", name)
		case size < 0 || size > download.MaxFileBytes:
			return Index{}, fmt.Errorf("%q is given as %.20s bytes, and the limit is %d", name, entry.FileSize, download.MaxFileBytes)
		}
		index.downloads = append(index.downloads, listed)
	}
	return index, nil
}

// explainJSON gives the line of a mistake, and keeps Go's types out of the message.
func explainJSON(text string, err error) error {
	line := func(offset int64) int { return 1 + strings.Count(text[:min(int(offset), len(text))], "\n") }
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s cannot be a JSON %s", line(wrong.Offset), cmp.Or(wrong.Field, "the whole"), wrong.Value)
	} else if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not JSON: %w", line(broken.Offset), err)
	}
	return err
}

func (index *Index) readDependencies(dependencies map[string]string) error {
	loaders := map[string]plugins.Loader{"fabric-loader": plugins.Fabric, "quilt-loader": plugins.Quilt, "forge": plugins.Forge, "neoforge": plugins.NeoForge}
	isVersion := regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z ._+-]{0,63}$`).MatchString
	for _, id := range slices.Sorted(maps.Keys(dependencies)) {
		switch version := dependencies[id]; {
		case id != "minecraft" && loaders[id] == "":
			return fmt.Errorf("it needs %.40q, which is no loader that mcsteward knows", id)
		case !isVersion(version) || version == "latest":
			return fmt.Errorf("%.80q is no version of %s", version, id)
		case id == "minecraft":
			index.Release = version
		case index.Loader != "":
			return fmt.Errorf("it needs both %s and %s", index.Loader, loaders[id])
		default:
			index.Loader, index.LoaderVersion = loaders[id], version
		}
	}
	if index.Release == "" {
		return errors.New("it names no release of Minecraft among its dependencies")
	}
	return nil
}

// cleanPath returns a pack's path with forward slashes. It refuses one that is not plainly inside the server folder.
func cleanPath(name string) (string, error) {
	const maxBytes = 1024
	parts := strings.Split(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "./"), "/")
	if len(name) > maxBytes || slices.ContainsFunc(parts, func(part string) bool { return !plugins.IsPlainName(part) || folder.IsPrivateName(part) }) {
		return "", fmt.Errorf("the path %.200q is not a plain one inside the server folder", name)
	}
	return strings.Join(parts, "/"), nil
}
