// Package reports imports game data from the output of a server jar's own data
// generator, for releases that are newer than the embedded tables. The output
// gives ids, item defaults, recipes and tags. What it lacks, such as hardness
// and shapes, is carried over from the newest embedded release.
package reports

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/gamedata/internal/jsonfile"
)

// The parts of the generator's output that are read.
const (
	blocksFile      = "reports/blocks.json"
	registriesFile  = "reports/registries.json"
	packetsFile     = "reports/packets.json"
	itemsFile       = "reports/items.json"                // until 1.21.11
	itemFolder      = "reports/minecraft/components/item" // from 26.1
	recipeFolder    = "data/minecraft/recipe"
	tagFolder       = "data/minecraft/tags"
	biomeFolder     = "data/minecraft/worldgen/biome"
	enchantedFolder = "data/minecraft/enchantment"
)

// Load imports the generator's output from dir, which is the folder given to
// --output or the one in which the generator ran. Protocol is that of the
// server; 0 means the known release that the reports fit.
func Load(dir string, protocol int) (*gamedata.Release, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("reports: %w", err)
	}
	// People also name the "reports" folder itself, whose parent holds the rest.
	for _, below := range []string{".", "generated", "out", ".."} {
		files := os.DirFS(dir + string(os.PathSeparator) + below)
		if _, err := fs.Stat(files, blocksFile); err != nil {
			continue
		}
		release, err := Read(files, protocol)
		if err != nil {
			return nil, fmt.Errorf("reports in %s: %w", dir, err)
		}
		return release, nil
	}
	return nil, fmt.Errorf("%s holds no %s; make it with: java -DbundlerMainClass=%s -jar server.jar --reports --server",
		dir, blocksFile, generatorClass)
}

// Read is Load for output that lies at the root of files.
func Read(files fs.FS, protocol int) (*gamedata.Release, error) {
	base, err := gamedata.ByProtocol(gamedata.NewestEmbedded)
	if err != nil {
		return nil, err
	}
	im := &importer{files: files, base: base, facts: gamedata.Facts{Protocol: protocol}}
	for _, step := range []func() error{
		im.readRegistries, im.readPackets, im.readTags, im.readBlocks, im.identify, im.readItems, im.readRecipes,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	im.carryEntities()
	return gamedata.New(im.facts)
}

// importer reads one release. Its steps run in order, each adding to facts.
type importer struct {
	files fs.FS
	base  *gamedata.Release
	facts gamedata.Facts

	registries map[string]registry
	states     int
}

// registry is the names of one registry, by id and back.
type registry struct {
	names []string
	ids   map[string]int32
}

// numbered is how the reports list a registry or a phase's packets.
type numbered map[string]struct {
	ID int `json:"protocol_id"`
}

func (n numbered) registry() (registry, error) {
	r := registry{make([]string, len(n)), make(map[string]int32, len(n))}
	for name, entry := range n {
		if entry.ID < 0 || entry.ID >= len(n) || r.names[entry.ID] != "" {
			return r, fmt.Errorf("the id %d of %s is repeated or leaves a gap", entry.ID, name)
		}
		r.names[entry.ID], r.ids[gamedata.Bare(name)] = gamedata.Bare(name), int32(entry.ID)
	}
	return r, nil
}

// listJSON names the JSON files below a folder, sorted, without folder or extension.
func listJSON(files fs.FS, folder string) ([]string, error) {
	var names []string
	err := fs.WalkDir(files, folder, func(file string, _ fs.DirEntry, err error) error {
		if name, ok := strings.CutSuffix(file, ".json"); ok {
			names = append(names, strings.TrimPrefix(name, folder+"/"))
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; the generator needs --server as well as --reports", err)
	}
	return names, err
}

func jsonFile(folder, name string) string { return path.Join(folder, name+".json") }

func (im *importer) readRegistries() error {
	file, err := jsonfile.Read[map[string]struct{ Entries numbered }](im.files, registriesFile)
	if err != nil {
		return err
	}
	im.registries = map[string]registry{}
	for name := range strings.FieldsSeq("block item entity_type fluid mob_effect attribute menu data_component_type particle_type") {
		entries := file["minecraft:"+name].Entries
		if len(entries) == 0 {
			return fmt.Errorf("%s lacks the %s registry", registriesFile, name)
		}
		if im.registries[name], err = entries.registry(); err != nil {
			return fmt.Errorf("%s: %w", registriesFile, err)
		}
	}
	f := &im.facts
	f.Fluids, f.Effects, f.Menus = im.registries["fluid"].names, im.registries["mob_effect"].names, im.registries["menu"].names
	f.Components, f.Particles = im.registries["data_component_type"].names, im.registries["particle_type"].names
	for _, name := range im.registries["attribute"].names {
		f.Attributes = append(f.Attributes, name[strings.LastIndex(name, ".")+1:])
	}
	f.Biomes, f.Enchantments = im.packNames(biomeFolder, &im.base.Biomes), im.packNames(enchantedFolder, &im.base.Enchantments)
	return nil
}

// packNames lists a registry that data packs fill. Servers send those anyway,
// so where the output leaves one out the older list will do.
func (im *importer) packNames(folder string, older *gamedata.Names) []string {
	if names, err := listJSON(im.files, folder); err == nil && len(names) > 0 {
		return names
	}
	return older.All()
}

func (im *importer) readPackets() error {
	file, err := jsonfile.Read[map[string]map[string]numbered](im.files, packetsFile)
	if err != nil {
		return err
	}
	for phase, phaseName := range []string{"handshake", "status", "login", "configuration", "play"} {
		if len(file[phaseName]) == 0 {
			return fmt.Errorf("%s lacks the %s phase", packetsFile, phaseName)
		}
		for direction, directionName := range []string{"clientbound", "serverbound"} {
			packets, err := file[phaseName][directionName].registry()
			if err != nil {
				return fmt.Errorf("%s: %w", packetsFile, err)
			}
			im.facts.Packets[phase][direction] = packets.names
		}
	}
	return nil
}

// stateCount tells known releases apart, since reports do not name theirs. It is 0 for an unknown one.
func stateCount(protocol int) int {
	if release, err := gamedata.ByProtocol(protocol); err == nil {
		return release.States()
	}
	return map[int]int{776: 32366, 777: 35723}[protocol]
}

// identify settles the protocol. Another release's ids would have a bot dig and place the wrong blocks.
func (im *importer) identify() error {
	f := &im.facts
	if f.Protocol == 0 {
		for f.Protocol = gamedata.NewestKnown; stateCount(f.Protocol) != im.states; f.Protocol-- {
			if f.Protocol < gamedata.OldestProtocol {
				return fmt.Errorf("no known release has their %d block states", im.states)
			}
		}
	}
	f.Version = gamedata.VersionOf(f.Protocol)
	if want := stateCount(f.Protocol); want != 0 && want != im.states {
		return fmt.Errorf("they are from another release: %s has %d block states and they have %d", f.Version, want, im.states)
	}
	if f.Version == "" {
		f.Version = fmt.Sprintf("protocol %d", f.Protocol)
	}
	return nil
}
