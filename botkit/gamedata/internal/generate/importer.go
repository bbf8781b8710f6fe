package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/gamedata/internal/jsonfile"
)

// importer reads one release from minecraft-data. Its steps run in order, each
// adding to facts.
type importer struct {
	files   fs.FS
	folders map[string]string // where each kind of file lies for this release
	facts   gamedata.Facts

	blocks    []blockEntry
	itemIDs   map[string]gamedata.ItemID
	itemNames []string
}

func importRelease(dir string, protocol int) (gamedata.Facts, error) {
	im := &importer{files: os.DirFS(dir), facts: gamedata.Facts{Protocol: protocol, Version: gamedata.VersionOf(protocol)}}
	for _, step := range []func() error{
		im.readPaths, im.readBlocks, im.readItems, im.readEntities, im.readRegistries, im.readProtocol,
		im.deriveTags, im.readRecipes, im.addSmelting,
	} {
		if err := step(); err != nil {
			return gamedata.Facts{}, err
		}
	}
	return im.facts, nil
}

func read[T any](im *importer, kind string) (T, error) {
	return jsonfile.Read[T](im.files, path.Join(im.folders[kind], kind+".json"))
}

func (im *importer) readPaths() error {
	paths, err := jsonfile.Read[struct{ PC map[string]map[string]string }](im.files, "dataPaths.json")
	if err != nil {
		return err
	}
	if im.folders = paths.PC[im.facts.Version]; im.folders == nil {
		return fmt.Errorf("minecraft-data lacks %s", im.facts.Version)
	}
	versions, err := jsonfile.Read[[]struct {
		MinecraftVersion string
		DataVersion      int
	}](im.files, "pc/common/protocolVersions.json")
	for _, version := range versions {
		if version.MinecraftVersion == im.facts.Version {
			im.facts.DataVersion = version.DataVersion
		}
	}
	return err
}

// switchedOff reports whether a block or item has an id but, short of an
// experimental data pack, no tags or recipes: 1.21.2's preview of the pale garden.
func (im *importer) switchedOff(name string) bool {
	return im.facts.Protocol == 768 && (strings.Contains(name, "pale_") || name == "creaking_heart")
}

func (im *importer) readItems() error {
	items, err := read[[]struct {
		Name                     string
		StackSize, MaxDurability int
	}](im, "items")
	if err != nil {
		return err
	}
	foods, err := im.readFoods()
	im.itemIDs = map[string]gamedata.ItemID{}
	for id, item := range items {
		im.itemIDs[item.Name] = gamedata.ItemID(id)
		im.itemNames = append(im.itemNames, item.Name)
		im.facts.Items = append(im.facts.Items, gamedata.ItemFacts{
			Name: item.Name, StackSize: item.StackSize, Durability: item.MaxDurability, Food: foods[item.Name],
		})
	}
	return err
}

func (im *importer) readFoods() (map[string]gamedata.Food, error) {
	entries, err := read[[]struct {
		Name                   string
		FoodPoints, Saturation float32
	}](im, "foods")
	// Some releases give saturation times twice the points. No real apple saturates more than it feeds.
	inflated := len(entries) > 0 && entries[0].Name == "apple" && entries[0].Saturation > entries[0].FoodPoints
	foods := map[string]gamedata.Food{}
	for _, entry := range entries {
		if inflated {
			entry.Saturation /= 2 * entry.FoodPoints
		}
		// Buckets of fish carry food values only for animals, and the bottle lost its own after 1.21.1.
		if !strings.HasSuffix(entry.Name, "_bucket") && (entry.Name != "ominous_bottle" || im.facts.Protocol == 767) {
			foods[entry.Name] = gamedata.Food{Points: int(entry.FoodPoints), Saturation: entry.Saturation}
		}
	}
	return foods, err
}

func (im *importer) readEntities() error {
	entities, err := read[[]struct {
		Name, Type, Category string
		Width, Height        float64
		MetadataKeys         []string
	}](im, "entities")
	for _, entity := range entities {
		category := gamedata.Passive
		switch {
		case entity.Type == "player":
			category = gamedata.Player
		case entity.Type == "projectile":
			category = gamedata.Projectile
		case entity.Type == "other" || entity.Type == "living":
			category = gamedata.Object
		case strings.HasSuffix(entity.Name, "_horse"): // The undead ones are listed as monsters, but are mounts.
			category = gamedata.Passive
		case entity.Type == "hostile" || entity.Category == "Hostile mobs" && entity.Name != "strider":
			category = gamedata.Hostile
		}
		im.facts.Entities = append(im.facts.Entities, gamedata.EntityFacts{
			Name: entity.Name, Width: entity.Width, Height: entity.Height, Category: category, Metadata: entity.MetadataKeys,
		})
	}
	return err
}

var wordStart = regexp.MustCompile(`\B[A-Z]`)

func (im *importer) readRegistries() error {
	f := &im.facts
	for kind, names := range map[string]*[]string{
		"effects": &f.Effects, "attributes": &f.Attributes, "enchantments": &f.Enchantments,
		"biomes": &f.Biomes, "particles": &f.Particles,
	} {
		entries, err := read[[]struct {
			ID             *int
			Name, Resource string
		}](im, kind)
		if err != nil {
			return err
		}
		*names = make([]string, len(entries))
		for id, entry := range entries {
			if entry.ID != nil {
				id = *entry.ID
			}
			name := strings.ToLower(wordStart.ReplaceAllString(entry.Name, "_$0"))
			if entry.Resource != "" {
				name = entry.Resource[strings.LastIndexAny(entry.Resource, ":.")+1:]
			}
			(*names)[id] = strings.Replace(name, "bad_luck", "unluck", 1)
		}
	}
	// minecraft-data lists neither of these; both are the same in all its releases.
	f.Fluids = []string{"empty", "flowing_water", "water", "flowing_lava", "lava"}
	f.Menus = strings.Fields(`generic_9x1 generic_9x2 generic_9x3 generic_9x4 generic_9x5 generic_9x6 generic_3x3
		crafter_3x3 anvil beacon blast_furnace brewing_stand crafting enchantment furnace grindstone hopper lectern loom
		merchant shulker_box smithing smoker cartography_table stonecutter`)
	return nil
}
