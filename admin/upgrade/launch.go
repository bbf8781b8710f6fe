package upgrade

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

// A worldRelease is the release that last saved the main world. What is unknown is empty.
type worldRelease struct {
	world, release string
	dataVersion    int
}

func (u *Upgrader) readWorldRelease() worldRelease {
	present, err := worlds.Find(u.Folder)
	if err != nil {
		return worldRelease{}
	}
	for _, name := range []string{"level.dat", "level.dat_old"} {
		file, _, err := folder.OpenRegular(os.OpenFile, filepath.Join(present[0].Path, name))
		if err != nil {
			continue
		}
		level, err := nbt.ReadGzip(file)
		if file.Close(); err == nil {
			return worldRelease{present[0].Name, fmt.Sprintf("%.40s", level.Get("Data", "Version", "Name").Text()), int(level.Get("Data", "DataVersion").Int())}
		}
	}
	if worlds.HasLevel(present[0].Path) {
		return worldRelease{world: present[0].Name}
	}
	return worldRelease{}
}

// isUnknown tells a world that is there, but is damaged or too old to name its release.
func (w worldRelease) isUnknown() bool { return w.world != "" && w.release == "" }

// compare is positive if a server would convert the world, negative if it is too old for it, and else zero.
func (w worldRelease) compare(release string, dataVersion int) int {
	if dataVersion > 0 && w.dataVersion > 0 {
		return cmp.Compare(dataVersion, w.dataVersion)
	}
	order, _ := launch.CompareReleases(release, w.release)
	return order
}

// BeforeLaunch comes before each launch of the server, which its error forbids. It refuses a jar that
// is older than the world, and has a backup made of a world that the jar will convert.
func (u *Upgrader) BeforeLaunch(ctx context.Context) error {
	if err := u.checkNoneUnfinished(); err != nil {
		return err
	}
	var target launch.Target
	if u.Setup != nil {
		target, _ = launch.FindTarget(u.Folder.Dir(), u.Setup().Launch) // The launch itself reports a jar that cannot be used.
	}
	saved := u.readWorldRelease()
	order := saved.compare(target.Release, target.DataVersion)
	if order < 0 {
		return fmt.Errorf("%s is release %s, but %s was last saved by the newer release %s, and an older one would damage it. "+
			`Put a jar of %[4]s or later in its place, or restore the world from a backup made before it was converted ("mcsteward backup list" shows them)`,
			target.Jar, target.Release, saved.world, saved.release)
	}
	if order > 0 {
		slog.Warn(fmt.Sprintf("%s is release %s, and %s was last saved by %s. This start converts the world, and only a backup can take that back",
			target.Jar, target.Release, saved.world, cmp.Or(saved.release, "an older one")))
	}
	if u.jarsCovered.Load() {
		u.Backups.NoteJars()
	}
	if err := u.Backups.BeforeStart(ctx, order > 0); err != nil {
		return fmt.Errorf("the world would be converted for good, and %w. To start without a backup, set backups.every to 0", err)
	}
	return nil
}
