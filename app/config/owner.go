package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"

	"github.com/mcsteward/mcsteward/systemd"
)

// AllowRootVariable, set to 1, lets root write in another account's folder, as a container's root may have to.
const AllowRootVariable = "MCSTEWARD_ALLOW_ROOT"

// RefuseRoot fails if root is about to write in another account's folder, whose
// own runs would then fail on root's files. Call it before anything is written.
func RefuseRoot(dir string) error {
	if os.Geteuid() != 0 || os.Getenv(AllowRootVariable) == "1" {
		return nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	for _, path := range []string{nearestExisting(dir), StateDir(dir)} {
		if owner, err := systemd.Owner(path); err == nil && owner != systemd.Root {
			return fmt.Errorf("%s belongs to the user %s, who could not change the files that root would make there. Nothing was written.\n"+
				"Run this as that user: without sudo, with sudo -u %[2]s, or in a container with --user.\n"+
				"If only root will ever run this server, set %s=1", path, owner, AllowRootVariable)
		}
	}
	return nil
}

// nearestExisting returns dir, or the folder in which it would be made.
func nearestExisting(dir string) string {
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// RootLeftovers says how to take back a folder in which an earlier run as root has left files. It returns "" if there are none.
func RootLeftovers(dir string) string {
	dir, err := filepath.Abs(dir)
	if err != nil || os.Geteuid() == 0 {
		return ""
	}
	owner, err := systemd.Owner(dir)
	if err != nil || owner == systemd.Root {
		return ""
	}
	names, _ := fs.Glob(os.DirFS(dir), "*") // A pattern without faults gives no error.
	private, _ := fs.Glob(os.DirFS(dir), filepath.Base(StateDir(dir))+"/*")
	for _, name := range append(names, private...) {
		if other, _ := systemd.Owner(filepath.Join(dir, name)); other == systemd.Root {
			return fmt.Sprintf("%s belongs to root, as after a run with sudo. To give the folder back: sudo chown -R %s %s", name, owner, shellescape.Quote(dir))
		}
	}
	return ""
}
