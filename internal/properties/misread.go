package properties

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/internal/affix"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// Meant returns an entry of server.properties as its author meant it. The game takes "25570" with its
// quotes for no number and falls back on the default, and true with a space after it for false.
func (e Entry) Meant() string {
	bare, _, _ := strings.Cut(e.Value, " #")
	bare = unquote(bare)
	_, err := strconv.Atoi(bare)
	if e.Key == "server-ip" || choices(e.Key) != nil || !e.isText() && (err == nil || isBool(bare)) {
		return bare
	}
	return e.Value
}

func (e Entry) isText() bool {
	return affix.HasSuffix(e.Key, "motd", "name", "seed", "password", "secret", "prompt")
}

// choices returns the words that the game takes for a key, in lower case only, beside their numbers.
func choices(key string) []string {
	switch key {
	case "difficulty":
		return []string{"peaceful", "easy", "normal", "hard"}
	case "gamemode":
		return []string{"survival", "creative", "adventure", "spectator"}
	}
	return nil
}

// Wanted says what the value must be, if the game would silently drop it, and is otherwise "".
// former, the key's value before, tells its kind: the game writes every key, in a form that it reads.
func (e Entry) Wanted(former string) string {
	bits := 32
	if e.Key == "max-tick-time" { // This is the only key that the game reads as a long.
		bits = 64
	}
	_, notNumber := strconv.ParseInt(e.Value, 10, bits)
	_, wasNotNumber := strconv.ParseInt(former, 10, bits)
	switch words := choices(e.Key); {
	case e.isText(), slices.Contains(words, e.Value):
	case words != nil && notNumber != nil:
		return "one of " + strings.Join(words, ", ")
	case isBool(former) && !isBool(e.Value):
		return "true or false"
	case wasNotNumber == nil && notNumber != nil:
		return fmt.Sprint("a whole number of at most ", uint64(1)<<(bits-1)-1)
	}
	return ""
}

func isBool(value string) bool {
	return strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
}

// Misreadings names each line of the server.properties in dir that the game reads otherwise than it
// looks, and what to type. Ask before a start: the game then rewrites the file with what it understood.
func Misreadings(dir string) (faults []string) {
	file, err := LoadServer(dir)
	if err != nil {
		return []string{err.Error()}
	}
	if len(file.unseen) > 0 {
		faults = append(faults, file.unseenError(file.unseen[0]).Error())
	}
	for _, entry := range sorting.Sorted(maps.Values(file.entries), func(a, b Entry) int { return cmp.Compare(a.Line, b.Line) }) {
		switch meant := entry.Meant(); {
		case strings.EqualFold(meant, "false"):
			// The game takes it for false, however it is written.
		case meant != entry.Value:
			faults = append(faults, file.badValue(entry.Key, "").Error())
		case entry.Value != "" && entry.Wanted("") != "":
			faults = append(faults, file.badValue(entry.Key, entry.Wanted("")).Error())
		case entry.Key == "online-mode" || entry.Key == "white-list":
			if _, err := file.Bool(entry.Key, false); err != nil {
				faults = append(faults, err.Error()+"; the game takes it for false")
			}
		case entry.Key == "server-port":
			if _, err := file.Port(entry.Key, 0); err != nil {
				faults = append(faults, err.Error())
			}
		}
	}
	return faults
}

func (f File) unseenError(entry Entry) error {
	return fmt.Errorf("%s line %d: a byte-order mark hides %s from the game; save the file as UTF-8 without one", f.name, entry.Line, entry.Key)
}

func (f File) badValue(key, want string) error {
	entry := f.entries[key]
	if meant := entry.Meant(); meant != entry.Value {
		outcome := "does not understand it"
		if isBool(meant) {
			outcome = "takes it for false"
		}
		return fmt.Errorf("%s line %d: %s is %#q, and the game %s; write %[3]s=%[6]s with no quotes, spaces or comment", f.name, entry.Line, key, entry.Value, outcome, meant)
	}
	return fmt.Errorf("%s line %d: %s must be %s, not %q", f.name, entry.Line, key, want, entry.Value)
}
