package properties

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/textfile"
)

// Meant returns an entry of server.properties as its author meant it. The game takes "25570" with its
// quotes for no number and falls back on the default, and true with a space after it for false.
func (e Entry) Meant() string {
	bare, _, _ := strings.Cut(e.Value, " #")
	bare = unquote(bare)
	_, err := strconv.Atoi(bare)
	switch {
	case slices.Contains([]string{"server-ip", "gamemode", "difficulty"}, e.Key) && !strings.ContainsAny(bare, "\\\n\r"):
	case slices.ContainsFunc([]string{"motd", "name", "seed", "password", "secret", "prompt"}, func(text string) bool { return strings.HasSuffix(e.Key, text) }),
		err != nil && !strings.EqualFold(bare, "true") && !strings.EqualFold(bare, "false"):
		return e.Value
	}
	return bare
}

// MendServer has the game read the server.properties in dir as we do, and logs what that took. Call it
// before a start: the game then rewrites the file with what it understood, and the rest is lost.
func MendServer(dir string) {
	path, err := filepath.EvalSymlinks(filepath.Join(dir, serverFile))
	if err != nil {
		return // The game makes one.
	}
	data, err := read(path)
	if err != nil {
		return // Whoever needs a setting reports it.
	}
	text, faults := mend(data)
	if len(faults) > 0 {
		if err := replace(path, text); err != nil {
			slog.Warn(fmt.Sprintf("The game will misread %s (%s), and it could not be corrected: %v.", serverFile, strings.Join(faults, "; "), err))
		} else {
			slog.Warn(fmt.Sprintf("Corrected %s, which the game would have misread: %s.", serverFile, strings.Join(faults, "; ")))
		}
	}
	file, _ := Parse(serverFile, []byte(text)) // The game names a malformed escape itself.
	if _, err := file.Port("server-port", 0); err != nil {
		slog.Warn(err.Error() + ". The game may listen on another port.")
	}
	for _, key := range []string{"online-mode", "white-list"} {
		if _, err := file.Bool(key, false); err != nil {
			slog.Warn(err.Error() + ". The game takes it for false.")
		}
	}
}

func mend(data []byte) (text string, faults []string) {
	text, form := textfile.Decode(data)
	entries, _ := Scan(text) // The entries are whole even then.
	for _, entry := range slices.Backward(entries) {
		if meant := entry.Meant(); meant != entry.Value {
			text = text[:entry.Start] + meant + text[entry.End:]
			faults = append(faults, fmt.Sprintf("line %d had %s=%q for %s", entry.Line, entry.Key, entry.Value, meant))
		}
	}
	if form.HasBOM() {
		faults = append(faults, "it began with a byte-order mark")
	}
	slices.Reverse(faults)
	return text, faults
}

func replace(path, text string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Mode()&0o222 == 0 {
		return os.ErrPermission
	}
	return atomicfile.Write(path, []byte(text), info.Mode().Perm())
}
