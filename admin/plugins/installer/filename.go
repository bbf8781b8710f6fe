package installer

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/plugins/repository"
	"github.com/mcsteward/mcsteward/internal/download"
)

// maxJarBytes is well above the largest mods, which have a few hundred megabytes.
const maxJarBytes = 512 << 20

// checkFile refuses a build whose file could not be verified, or would land anywhere but among the jars.
func checkFile(source repository.Source, version repository.Version) error {
	name, file := version.FileName, version.File
	switch {
	case file.URL == "":
		return fmt.Errorf("%s does not hold its jar, so nothing can verify it; the owner can get it from %.200q", source.Service(), version.Elsewhere)
	case !plugins.IsPlainName(name) || strings.HasPrefix(name, ".") || !strings.HasSuffix(name, ".jar"):
		return fmt.Errorf("its file name %.120q is not the plain name of a jar", name)
	case !file.Checksum.WellFormed():
		return fmt.Errorf("%s gives no valid %s checksum for it", source.Service(), file.Checksum.Algorithm)
	case file.Size <= 0 || file.Size > maxJarBytes:
		return fmt.Errorf("its size is given as %d bytes, and the limit is %d", file.Size, min(maxJarBytes, download.MaxFileBytes))
	}
	if err := source.Client().Allows(file.URL); err != nil {
		return fmt.Errorf("its file is not on %s's own hosts: %w", source.Service(), err)
	}
	return nil
}

// freePath returns the path for a change's jar. It is numbered if another file has, or will have, that name.
func (in *Installer) freePath(plan Plan, c Change) string {
	taken := map[string]bool{}
	entries, _ := in.installed.Folder().ReadDir(plan.Server.Folder()) // A missing folder holds nothing.
	for _, entry := range entries {
		name := path.Join(plan.Server.Folder(), entry.Name())
		taken[folder.Fold(name)] = !slices.ContainsFunc(c.Replaces, func(old Replaced) bool { return old.Path == name && entry.Name() == c.Version.FileName })
	}
	for _, other := range plan.Changes {
		taken[folder.Fold(other.Path)] = true
	}
	wanted := path.Join(plan.Server.Folder(), c.Version.FileName)
	free := wanted
	for n := 2; taken[folder.Fold(free)]; n++ {
		free = fmt.Sprintf("%s-%d.jar", strings.TrimSuffix(wanted, ".jar"), n)
	}
	return free
}

// replacing lists the files that go when p is updated. An update that waits would otherwise replace the approved jar.
func replacing(p plugins.Plugin) []Replaced {
	old := []Replaced{{p.File, p.Version}}
	if p.Update != nil {
		old = append(old, Replaced{p.Update.File, p.Update.Version})
	}
	return old
}
