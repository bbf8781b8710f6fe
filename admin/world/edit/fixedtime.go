package edit

import (
	"fmt"
	"io/fs"
	"path"

	"go.yaml.in/yaml/v3"

	"github.com/mcsteward/mcsteward/admin/world"
)

// checkTimeIsCounted fails if Paper saves one fixed time in every chunk, so that a town looks like land that nobody has seen.
func checkTimeIsCounted(server fs.FS, d *world.Dimension) error {
	const own = "paper-world.yml"
	home := d.Dir
	if name := path.Base(home); name == "DIM-1" || name == "DIM1" {
		home = path.Dir(home)
	}
	// A world's own setting overrides the default.
	for _, file := range []struct {
		fs.FS
		name string
	}{{d.FS, path.Join(home, own)}, {server, "config/paper-world-defaults.yml"}} {
		var settings struct {
			Chunks struct {
				Fixed *int64 `yaml:"fixed-chunk-inhabited-time"`
			}
		}
		// Paper does not start with a file that it cannot read.
		data, err := fs.ReadFile(file.FS, file.name)
		if err != nil || yaml.Unmarshal(data, &settings) != nil || settings.Chunks.Fixed == nil {
			continue
		} else if *settings.Chunks.Fixed < 0 {
			break
		}
		return fmt.Errorf("%s cannot be pruned: %s sets fixed-chunk-inhabited-time, so its chunks do not record where players have lived. "+
			"With -1 the server counts again, but the earlier time is lost", d.Label, file.name)
	}
	return nil
}
