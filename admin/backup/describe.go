package backup

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/brief"
)

// mostNamed bounds each list of names in a result.
const mostNamed = 12

// Made is the result of a backup.
type Made struct {
	Snapshot store.Snapshot
	// Unchanged is set if a scheduled backup found nothing new. Snapshot is then the latest.
	Unchanged       bool
	Took, SavingOff time.Duration
	// Notes are sentences on what is doubtful but not missing.
	Notes []string
	// Removed names the snapshots that retention then removed.
	Removed []string

	// holdsAll is set if every file that was wanted and exists is in the snapshot.
	holdsAll bool
}

func (m Made) String() string {
	s := m.Snapshot
	lines := []string{fmt.Sprintf("Nothing has changed since backup %s.", s.Name)}
	if !m.Unchanged {
		lines = m.describeNew()
	}
	if len(m.Removed) > 0 {
		lines = append(lines, fmt.Sprintf("Thinned out by age: %s.", brief.List(m.Removed, mostNamed)))
	}
	return strings.Join(append(lines, m.Notes...), "\n")
}

func (m Made) describeNew() []string {
	s := m.Snapshot
	verb, label, held := "Made and verified", "", "no world"
	if len(s.Warnings) > 0 {
		verb = "Made an incomplete"
	}
	if s.Label != "" {
		label = fmt.Sprintf(" Its label %q keeps it until the owner removes it.", s.Label)
	}
	if len(s.Worlds) > 0 {
		held = brief.List(worldNames(s.Worlds), mostNamed)
	}
	lines := []string{fmt.Sprintf("%s backup %s in %s: the server folder with %s, %d files, %s. It added %s.%s",
		verb, s.Name, m.Took.Round(10*time.Millisecond), held, s.Files, size(s.Bytes), size(s.Added), label)}
	lines = append(lines, s.Warnings...)
	if s.Loss != "" {
		lines = append(lines, describeLoss(s))
	}
	if m.SavingOff > 0 {
		lines = append(lines, fmt.Sprintf("Saving was off for %s.", m.SavingOff.Round(time.Millisecond)))
	}
	return append(lines, fmt.Sprintf("Left out: %s.", strings.Join(s.LeftOut, "; ")))
}

func worldNames(all []store.World) (names []string) {
	for _, world := range all {
		names = append(names, world.Name)
	}
	return names
}

// describe completes c.about from the last pass.
func (c *creation) describe() {
	earlier := c.writer.Earlier()
	c.about.Time = time.Now().UTC().Truncate(time.Millisecond)
	c.about.Name = newName(c.about, earlier)
	c.about.Elapsed = elapsedAt(c.about.Time, earlier, c.config.Every)
	c.about.Linked, c.about.Warnings = c.found.linked, c.found.missing
	for _, why := range slices.Sorted(maps.Keys(c.found.leftOut)) {
		c.about.LeftOut = append(c.about.LeftOut, fmt.Sprintf("%s (%s)", brief.List(c.found.leftOut[why], mostNamed), why))
	}
	c.about.LeftOut = append(c.about.LeftOut, folder.StateDir+" (mcsteward's own settings and keys)")
	for _, name := range slices.Sorted(maps.Keys(c.captured.Unreadable)) {
		c.warn("%s cannot be read: %v.", name, reasonOf(c.captured.Unreadable[name]))
	}
	c.made.holdsAll = !c.found.hasUnreadable && len(c.captured.Unreadable) == 0
	c.describeWorlds()
	c.addBotLists()
	if extra := len(c.about.Warnings) - mostNamed; extra > 0 {
		c.about.Warnings = append(c.about.Warnings[:mostNamed], fmt.Sprintf("%d more are missing or damaged.", extra))
	}
	for _, name := range slices.Sorted(maps.Keys(c.databases.failed)) {
		c.note("The database %s was copied as plain files, and may be torn: %v.", name, c.databases.failed[name])
	}
	if unsteady := c.captured.Unsteady; len(unsteady) > 0 {
		c.note("These kept changing while they were read, and may be torn: %s.", brief.List(unsteady, mostNamed))
	}
	ours := slices.DeleteFunc(slices.Clone(earlier), func(s store.Snapshot) bool { return s.Err != nil })
	c.about.Loss = findLoss(ours, store.Snapshot{About: c.about, Totals: c.writer.Totals(".")}, c.isExcluded)
	if c.about.Loss == "" {
		was, is := c.writer.ChunksByFolder()
		c.about.Loss = dimensionLoss(was, is, c.isExcluded)
	}
}

func (c *creation) isExcluded(name string) bool {
	return slices.ContainsFunc(c.found.leftOut[byOwner], func(dir string) bool { return isBelow(name, dir) })
}

func (c *creation) warn(format string, args ...any) {
	c.about.Warnings = append(c.about.Warnings, fmt.Sprintf(format, args...))
}

func (c *creation) note(format string, args ...any) {
	c.made.Notes = append(c.made.Notes, fmt.Sprintf(format, args...))
}

func newName(about store.About, earlier []store.Snapshot) string {
	suffix := strings.TrimSuffix(about.Kind+"-"+strings.Join(strings.Fields(about.Reason), "-"), "-")
	for at := about.Time; ; at = at.Add(time.Millisecond) {
		name := at.Format(timeLayout) + "-" + suffix
		if !slices.ContainsFunc(earlier, func(s store.Snapshot) bool { return s.Name == name }) {
			return name
		}
	}
}

func (c *creation) describeWorlds() {
	for i, present := range c.found.present {
		world := store.World{Name: present.Name, Totals: c.writer.Totals(present.Name)}
		place := resolveLinks(present.Path)
		if world.Files == 0 || c.found.isSecondName(present.Name, place) || slices.Contains(worldNames(c.about.Worlds), world.Name) {
			if i == 0 && !c.isProxy() {
				c.warn("The main world, %s, is missing or empty.", world.Name)
			}
			continue
		}
		if c.isOutside(present) {
			world.Outside = present.Path
		}
		world.Target = c.targetOf(present)
		err := readLevel(place, &world)
		switch world.Level = err == nil; {
		case errors.Is(err, errLevelDamaged):
			c.warn("%s/level.dat is damaged: it is empty, or cut short.", world.Name)
		case err != nil && (i == 0 || worlds.HasLevel(place)):
			c.note("%s has no level.dat that the game could read.", world.Name)
		}
		c.about.Worlds = append(c.about.Worlds, world)
	}
}

// targetOf returns where a world really is, or "" unless a link leads there.
func (m *Manager) targetOf(world worlds.World) string {
	plain := m.longPath(m.shortPath(world.Path))
	if place := resolveLinks(world.Path); place != plain {
		return m.shortPath(place)
	}
	return ""
}

var errLevelDamaged = errors.New("level.dat is damaged")

// readLevel fills in what the level.dat of the world at place says.
func readLevel(place string, world *store.World) error {
	level, err := readNBT(filepath.Join(place, "level.dat"))
	if err != nil {
		return err
	}
	seed := level.Get("Data", "WorldGenSettings", "seed")
	// From 26.1 it has a file of its own, which Paper keeps with the overworld.
	for _, dir := range []string{"data", "dimensions/minecraft/overworld/data"} {
		if settings, err := readNBT(filepath.Join(place, dir, "minecraft", "world_gen_settings.dat")); err == nil {
			seed = settings.Get("data", "seed")
		}
	}
	if world.Ticks = level.Get("Data", "Time").Int(); seed.Exists() {
		world.Seed = fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, seed.Int())))
	}
	return nil
}

func readNBT(path string) (nbt.Tag, error) {
	file, _, err := folder.OpenRegular(os.OpenFile, path)
	if err != nil {
		return nbt.Tag{}, err
	}
	defer file.Close()
	tag, err := nbt.ReadGzip(file)
	if err != nil {
		start := make([]byte, 2)
		if _, readErr := file.ReadAt(start, 0); errors.Is(readErr, io.EOF) || bytes.Equal(start, []byte{0, 0}) || bytes.Equal(start, []byte{0x1f, 0x8b}) {
			return tag, errLevelDamaged
		}
	}
	return tag, err
}
