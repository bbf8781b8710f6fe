package backups

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/properties"
)

const mostLinksNamed = 12

// caveats are sentences on how a whole server that is restored into dir differs from the one that was backed up.
func (b *Backups) caveats(found Found, view *store.View, dir string) []string {
	lines := slices.Concat(found.Snapshot.Warnings, b.Library.LossesBefore(*found.Snapshot, found.group.Backups), worldCaveats(view, dir))
	if links := linksThatLeadOut(view); len(links) > 0 {
		lines = append(lines, "Before you start it, check these links. They lead out of the new folder, to files that may be missing or another server's: "+
			brief.List(links, mostLinksNamed)+".")
	}
	if len(found.Snapshot.LeftOut) > 0 {
		lines = append(lines, "The backup left out: "+strings.Join(found.Snapshot.LeftOut, "; ")+".")
	}
	return lines
}

// worldCaveats name the worlds that the server would not find, and so would make anew.
func worldCaveats(view *store.View, dir string) (lines []string) {
	for i, world := range view.Snapshot.Worlds {
		if world.Outside != "" {
			lines = append(lines, fmt.Sprintf("The server kept the world %s outside its folder. Before you start it, change that setting, or move the world to where it points, which was: %s && %s",
				world.Name, shellescape.QuoteCommand([]string{"mkdir", "-p", filepath.Dir(world.Outside)}),
				shellescape.QuoteCommand([]string{"mv", "-T", filepath.Join(dir, world.Name), world.Outside})))
		} else if level := levelName(view); i == 0 && world.Name != level {
			lines = append(lines, fmt.Sprintf("The main world is %s, but level-name is %s. Unless world-container in bukkit.yml makes up the difference, "+
				"start the server with the same --universe or --world as before, or it makes a new world.", world.Name, level))
		}
	}
	return lines
}

func levelName(view *store.View) string {
	data, _ := fs.ReadFile(view, "server.properties")          // Then the server takes the default too.
	settings, _ := properties.Parse("server.properties", data) // The server reports that itself.
	return path.Clean(filepath.ToSlash(settings.String("level-name", "world")))
}

func linksThatLeadOut(view *store.View) (links []string) {
	_ = view.Walk(".", func(name string, entry store.Entry) error { // The restore itself reports damage.
		if target := entry.Target(); target != "" && (filepath.IsAbs(target) || !filepath.IsLocal(path.Join(path.Dir(name), target))) {
			links = append(links, name+" -> "+target)
		}
		return nil
	})
	return links
}
