package worlds

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// flags are what the server's command line says about its worlds.
type flags struct {
	Universe string `json:"universe,omitempty"`
	World    string `json:"world,omitempty"`
}

func flagsPath(server *folder.Folder) string {
	return filepath.Join(server.Dir(), folder.StateDir, "world-flags.json")
}

func loadFlags(server *folder.Folder) (f flags) {
	if data, err := os.ReadFile(flagsPath(server)); err == nil {
		_ = json.Unmarshal(data, &f) // The next start writes it again.
	}
	return f
}

// NoteCommand remembers where the command line of the running server puts its worlds, so that Find knows while it is stopped too.
func NoteCommand(server *folder.Folder, args []string) error {
	var f flags
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		switch name {
		case "--universe", "--world-dir", "--world-container", "-W":
			f.Universe = value
		case "--world", "--level-name", "-w":
			f.World = value
		}
	}
	// A path from the server folder stays true when that is moved or copied.
	if inside, err := filepath.Rel(server.Dir(), f.Universe); err == nil && filepath.IsLocal(inside) {
		f.Universe = inside
	}
	data, err := json.Marshal(f)
	if old, _ := os.ReadFile(flagsPath(server)); err != nil || bytes.Equal(old, data) {
		return err
	}
	return atomicfile.Write(flagsPath(server), data, 0o600)
}
