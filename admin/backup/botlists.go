package backup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/textfile"
)

// maxBotListBytes holds over ten thousand names, and keeps a snapshot's record small.
const maxBotListBytes = 256 << 10

var botLists = []string{folder.BotNamesFile, folder.WhitelistedBotsFile}

func (c *creation) addBotLists() {
	c.about.BotLists = map[string]string{}
	for _, name := range botLists {
		switch data, err := os.ReadFile(filepath.Join(c.stateDir(), name)); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			c.note("%s/%s is left out: %v.", folder.StateDir, name, reasonOf(err))
		case len(data) > maxBotListBytes:
			c.note("%s/%s is left out, since it is over %s.", folder.StateDir, name, size(maxBotListBytes))
		default:
			c.about.BotLists[name], _ = textfile.Decode(data)
		}
	}
}

// RestoreBotLists writes those that stateDir lacks. Without them a restored server
// would take its bots for players, and leave their names on its whitelist.
func RestoreBotLists(about store.About, stateDir string) error {
	for _, name := range botLists {
		path := filepath.Join(stateDir, name)
		if text, held := about.BotLists[name]; held && !exists(path) {
			if err := atomicfile.Write(path, []byte(text), 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}
