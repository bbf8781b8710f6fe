package bothost

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/internal/textfile"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

const (
	whitelistFile     = "whitelist.json"
	maxWhitelistBytes = 32 << 20
)

// whitelist keeps an entry for each bot. It edits the file, because "whitelist
// add" would look the name up at Mojang and list a stranger.
type whitelist struct {
	Config

	mu     sync.Mutex
	wanted map[string]bool
	// unloaded says that the file may differ from what the server has in memory.
	unloaded bool
}

func (w *whitelist) addBot(ctx context.Context, name string) error {
	settings, err := properties.LoadServer(w.Folder.Dir())
	if err != nil {
		return err
	}
	// Whether it is on by default depends on the release.
	_, absent := w.Folder.Stat(whitelistFile)
	w.mu.Lock()
	defer w.mu.Unlock()
	if on, _ := settings.Bool("white-list", absent == nil || w.unloaded); !on {
		return nil
	}
	w.wanted[name] = true
	if err := w.reconcile(ctx); err != nil {
		return fmt.Errorf("cannot put the bot on the whitelist: %w", err)
	}
	return nil
}

// removeBots removes the entries of these bots, and of any that an earlier run left.
func (w *whitelist) removeBots(names ...string) {
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, name := range names {
		delete(w.wanted, name)
	}
	if err := w.reconcile(ctx); err != nil {
		slog.Warn("a bot that has left may still be whitelisted", "cause", err)
	}
}

// refused notes that the server does not see an entry that it should.
func (w *whitelist) refused() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unloaded = true
}

// reconcile leaves our entries for the wanted bots and no others. An entry is
// on record before it is written and until the server has dropped it, so that
// after a crash it is still known to be ours.
func (w *whitelist) reconcile(ctx context.Context) error {
	added, err := w.readAdded()
	if err != nil || len(added)+len(w.wanted) == 0 {
		return err
	}
	if err := w.edit(added); err != nil {
		return err
	}
	if err := w.reload(ctx); err != nil {
		return err
	}
	before := len(added)
	if maps.DeleteFunc(added, func(name string, _ bool) bool { return !w.wanted[name] }); len(added) == before {
		return nil
	}
	return w.writeAdded(added)
}

// edit rewrites the file if need be, and notes new entries in added.
func (w *whitelist) edit(added map[string]bool) error {
	place, err := w.Folder.Locate(whitelistFile)
	if err != nil {
		return err
	}
	defer place.Close()
	original, err := place.ReadFile(maxWhitelistBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, form := textfile.Decode(original)
	list, err := parseList(text)
	if err != nil {
		return fmt.Errorf("%s is not a valid list, and was left alone: %w", whitelistFile, err)
	}
	changed := false
	for name := range added {
		changed = !w.wanted[name] && list.remove(join.OfflineProfile(name).UUID) || changed
	}
	for _, name := range slices.Sorted(maps.Keys(w.wanted)) {
		if list.add(join.OfflineProfile(name)) {
			added[name], changed = true, true
		}
	}
	if !changed {
		return nil
	}
	if err := w.writeAdded(added); err != nil {
		return err
	}
	w.unloaded = true
	return place.Write(form.Encode(list.String()), place.Mode())
}

func (w *whitelist) reload(ctx context.Context) error {
	if !w.Attached && w.Server.Status().State.Down() {
		w.unloaded = false // A start reads the file.
	}
	if !w.unloaded {
		return nil
	}
	if err := w.checkNobodyIsThrownOut(ctx); err != nil {
		return err
	}
	_, err := w.Server.Run(ctx, "whitelist reload", console.Options{Background: true, Timeout: commandTimeout})
	if errors.Is(err, console.ErrNotRunning) && len(w.wanted) == 0 {
		return nil
	}
	w.unloaded = err != nil
	return err
}

// With enforce-whitelist, a reload kicks whoever is not listed, operators too.
func (w *whitelist) checkNobodyIsThrownOut(ctx context.Context) error {
	settings, err := properties.LoadServer(w.Folder.Dir())
	if enforced, _ := settings.Bool("enforce-whitelist", false); !enforced {
		return err
	}
	for _, player := range w.Players.List(ctx).Everyone {
		if player.Online && !player.Whitelisted && !player.Bot {
			return fmt.Errorf("enforce-whitelist is on, so reloading the list would kick %s, who is online but not on it; whitelist them first", player.Label())
		}
	}
	return nil
}

func (w *whitelist) addedPath() string {
	return filepath.Join(w.Folder.Dir(), folder.StateDir, folder.WhitelistedBotsFile)
}

func (w *whitelist) readAdded() (map[string]bool, error) {
	data, err := os.ReadFile(w.addedPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	added := map[string]bool{}
	for name := range strings.FieldsSeq(string(data)) {
		added[name] = true
	}
	return added, nil
}

func (w *whitelist) writeAdded(added map[string]bool) error {
	if err := os.MkdirAll(filepath.Dir(w.addedPath()), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(w.addedPath(), []byte(strings.Join(slices.Sorted(maps.Keys(added)), "\n")+"\n"), 0o600)
}
