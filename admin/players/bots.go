package players

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/Tnze/go-mc/offline"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/textfile"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

var botsFile = path.Join(folder.StateDir, folder.BotNamesFile)

const botsHeading = "# Names that mcsteward's bots may use although the server knows them, one a line.\n"

// AdmitBot refuses a name that belongs to a player, saying why: a bot under it
// would get that player's rights and items. A name that it admits is recorded as
// a bot's and admitted ever after, unless it becomes an operator's or is banned.
func (d *Directory) AdmitBot(name string) error {
	if !logline.IsPlayerName(name) {
		return fmt.Errorf("%.40q cannot be a player's name", name)
	}
	d.admitting.Lock()
	defer d.admitting.Unlock()
	lists := loadRoster(d.dir.FS())
	recorded, err := d.readBots()
	bots := botNames(recorded)
	ours := slices.Contains(bots, name)
	if err = errors.Join(append(lists.problems, err)...); err != nil {
		return fmt.Errorf("cannot tell whether the name %s is a player's: %w", name, err)
	}
	switch {
	case lists.operators.claims(name):
		return fmt.Errorf("the name %s belongs to an operator (ops.json), and no bot may have those rights; choose another name", name)
	case lists.bans.claims(name) && (!ours || lists.banOf(Identity{Name: name}, time.Now()) != nil):
		return fmt.Errorf("the name %s is banned (banned-players.json); pardon it or choose another name", name)
	case ours:
		return nil
	}
	trace, err := d.whereKnown(name, lists)
	if err != nil {
		return fmt.Errorf("cannot tell whether the name %s is a player's: %w", name, err)
	}
	if trace == "" {
		return d.recordBot(recorded, name)
	}
	if at := slices.IndexFunc(bots, func(bot string) bool { return strings.EqualFold(bot, name) }); at >= 0 {
		return fmt.Errorf("the server knows that bot as %s, and would take %s for someone else; spell it that way", bots[at], name)
	}
	return fmt.Errorf("the name %s belongs to a player (%s); choose another name, or, if it is meant for a bot, the owner can add it to %s", name, trace, botsFile)
}

// BotGate returns AdmitBot for a server of which only the files can be seen.
func BotGate(dir *folder.Folder) func(name string) error { return (&Directory{dir: dir}).AdmitBot }

// whereKnown says where the server knows a player of that name from, or returns "".
func (d *Directory) whereKnown(name string, lists roster) (string, error) {
	if lists.whitelist.claims(name) {
		return "it is in whitelist.json", nil
	}
	if lists.cache.claims(name) {
		return "it is in the user cache", nil
	}
	if _, online := findName(d.tracker.snapshot(), name); online {
		return "who is online", nil
	}
	files, err := openSaves(d.dir)
	if err != nil {
		return "", err
	}
	defer files.close()
	_, saved := files.find(offline.NameToUUID(name))
	if !saved {
		_, saved = d.savedNames.search(files, name)
	}
	if saved {
		return "the world has player data for it", nil
	}
	return "", nil
}

func (d *Directory) botsPath() string {
	return filepath.Join(d.dir.Dir(), filepath.FromSlash(botsFile))
}

func (d *Directory) readBots() (string, error) {
	data, err := os.ReadFile(d.botsPath())
	if errors.Is(err, fs.ErrNotExist) {
		return botsHeading, nil
	}
	text, _ := textfile.Decode(data)
	return text, err
}

func botNames(recorded string) []string {
	var names []string
	for line := range strings.Lines(recorded) {
		if name := strings.TrimSpace(line); name != "" && name[0] != '#' {
			names = append(names, name)
		}
	}
	return names
}

func (d *Directory) recordBot(recorded, name string) error {
	err := os.MkdirAll(filepath.Dir(d.botsPath()), 0o700)
	if err == nil {
		err = atomicfile.Write(d.botsPath(), []byte(strings.TrimSuffix(recorded, "\n")+"\n"+name+"\n"), 0o600)
	}
	if err != nil {
		return fmt.Errorf("cannot record %s as a bot's name, without which it could not rejoin: %w", name, err)
	}
	return nil
}
