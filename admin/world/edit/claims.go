package edit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
)

const (
	worldGuardDir      = "plugins/WorldGuard/worlds"
	griefPreventionDir = "plugins/GriefPreventionData/ClaimData"
	// maxClaimBytes bounds a file of claims, which takes many times its size once parsed.
	maxClaimBytes = 16 << 20
)

// spareClaims reads the areas that WorldGuard and GriefPrevention keep in files.
func (p *PrunePlan) spareClaims(server fs.FS) {
	for _, entry := range p.listClaims(server, worldGuardDir) {
		if isBukkitName(p.dimension, entry.Name()) {
			p.spareWorldGuard(server, path.Join(worldGuardDir, entry.Name(), "regions.yml"))
		}
	}
	for _, entry := range p.listClaims(server, griefPreventionDir) {
		if path.Ext(entry.Name()) == ".yml" {
			p.spareGriefPrevention(server, path.Join(griefPreventionDir, entry.Name()))
		}
	}
}

func (p *PrunePlan) listClaims(server fs.FS, dir string) []fs.DirEntry {
	entries, err := fs.ReadDir(server, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		p.noteUnread(dir, err)
	}
	return entries
}

// isBukkitName reports whether plugins may call the dimension by this name.
func isBukkitName(d *world.Dimension, name string) bool {
	home, own := path.Base(d.World().Dir), d.Name[strings.IndexByte(d.Name, ':')+1:]
	suffix, isUsual := map[string]string{anvil.Overworld: "", anvil.Nether: "_nether", anvil.End: "_the_end"}[d.Name]
	if !isUsual {
		return strings.EqualFold(name, own) || strings.EqualFold(name, home+"_"+strings.NewReplacer(":", "_", "/", "_").Replace(d.Name))
	}
	return strings.EqualFold(name, home+suffix) || strings.EqualFold(name, home) && len(d.World().Dimensions) == 1
}

// readClaims reports whether it has filled into.
func (p *PrunePlan) readClaims(server fs.FS, name string, into any) bool {
	var data []byte
	file, err := server.Open(name)
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(file, maxClaimBytes+1))
		file.Close()
	}
	if len(data) > maxClaimBytes {
		err = fmt.Errorf("it is larger than %d MiB", maxClaimBytes>>20)
	} else if err == nil && yaml.Unmarshal(data, into) != nil {
		err = errors.New("it is not YAML of the expected form") // The parser's own words may quote the file.
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		p.noteUnread(name, err)
	}
	return err == nil
}

func (p *PrunePlan) spareWorldGuard(server fs.FS, name string) {
	type point struct{ X, Z float64 }
	var file struct {
		Regions map[string]struct {
			Min, Max *point
			Points   []point
		}
	}
	p.readClaims(server, name, &file)
	for _, claim := range file.Regions {
		corners := claim.Points
		if claim.Min != nil && claim.Max != nil {
			corners = []point{*claim.Min, *claim.Max}
		}
		// The global region has no corners. A polygon counts as the rectangle round it.
		if len(corners) == 0 {
			continue
		}
		low, high := corners[0], corners[0]
		for _, c := range corners {
			low, high = point{min(low.X, c.X), min(low.Z, c.Z)}, point{max(high.X, c.X), max(high.Z, c.Z)}
		}
		// WorldGuard's coordinates have 32 bits. The comparison is also false for a NaN, which min and max pass on.
		if inRange := max(-low.X, -low.Z, high.X, high.Z) <= 1<<31; !inRange {
			p.noteUnread(name, errors.New("a region has a corner that is no place in a world"))
			continue
		}
		p.spareBetween(cube.Vec{X: low.X, Z: low.Z}.Pos(), cube.Vec{X: high.X, Z: high.Z}.Pos(), Protected)
		p.Claims++
	}
}

func (p *PrunePlan) spareGriefPrevention(server fs.FS, name string) {
	var claim struct {
		Lesser  string `yaml:"Lesser Boundary Corner"`
		Greater string `yaml:"Greater Boundary Corner"`
	}
	if !p.readClaims(server, name, &claim) {
		return
	}
	home, low, err := parseCorner(claim.Lesser)
	_, high, highErr := parseCorner(claim.Greater)
	if err != nil || highErr != nil {
		p.noteUnread(name, errors.New("its corners are not of the form world;x;y;z"))
	} else if isBukkitName(p.dimension, home) {
		p.spareBetween(low, high, Protected)
		p.Claims++
	}
}

func parseCorner(text string) (home string, at cube.Pos, err error) {
	parts := strings.Split(text, ";")
	if len(parts) < 4 {
		return "", at, strconv.ErrSyntax
	}
	x, err := strconv.Atoi(parts[1])
	z, zErr := strconv.Atoi(parts[3])
	return parts[0], cube.Pos{X: x, Z: z}, errors.Join(err, zErr)
}
