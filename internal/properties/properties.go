// Package properties reads Java properties files, such as server.properties and eula.txt.
package properties

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/mcsteward/mcsteward/internal/textfile"
)

const (
	serverFile  = "server.properties"
	maxFileSize = 4 << 20
)

// File is the settings of one file. It is immutable, and its zero value has no keys.
type File struct {
	name    string
	entries map[string]Entry
	// unseen are those that Java misses: one right behind a byte-order mark, and all of a file in UTF-16.
	unseen []Entry
}

// LoadServer reads server.properties in the server folder dir.
func LoadServer(dir string) (File, error) {
	return Load(filepath.Join(dir, serverFile))
}

// Load reads the file at path. A missing file has no keys, as for the game.
func Load(path string) (File, error) {
	data, err := read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return File{}, err
	}
	return Parse(filepath.Base(path), data)
}

func read(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", info.Name())
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is over %d MiB, too large for a settings file", info.Name(), maxFileSize>>20)
	}
	return os.ReadFile(path)
}

// Parse reads data, which errors call name. Of repeated keys the last one counts.
func Parse(name string, data []byte) (File, error) {
	text, form := textfile.Decode(data)
	if form.HasStrayBytes() && !form.HasBOM() {
		// One byte that is not UTF-8 makes the game read the whole file as Latin-1.
		text, _ = charmap.ISO8859_1.NewDecoder().String(textfile.UnixLines(string(data))) // Every byte is a character.
	}
	entries, err := Scan(text)
	if err != nil {
		return File{}, fmt.Errorf("%s %w", name, err)
	}
	file := File{name: name, entries: make(map[string]Entry, len(entries))}
	for _, entry := range entries {
		if form.HasBOM() && (entry.Line == 1 || !bytes.HasPrefix(data, []byte("\uFEFF"))) {
			file.unseen = append(file.unseen, entry)
		} else {
			file.entries[entry.Key] = entry
		}
	}
	return file, nil
}

// String returns the value of key as the game reads it, or fallback if it is missing or empty.
func (f File) String(key, fallback string) string {
	if value := f.entries[key].Value; value != "" {
		return value
	}
	return fallback
}

// Word is String for a value such as an address or a game mode: spaces and quotes around it are dropped.
func (f File) Word(key, fallback string) string {
	return cmp.Or(unquote(f.entries[key].Value), fallback)
}

// Empty reports whether there is no file, or no key in it.
func (f File) Empty() bool { return len(f.entries) == 0 }

func unquote(value string) string {
	value = strings.TrimSpace(value)
	if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
		return strings.TrimSpace(value[1:last])
	}
	return value
}

// Int returns key as a whole number. Like the game it returns fallback if the
// key is missing or empty, and for anything but digits, which is an error too.
func (f File) Int(key string, fallback int) (int, error) {
	number, err := strconv.ParseInt(f.String(key, strconv.Itoa(fallback)), 10, 32)
	if err != nil {
		return fallback, f.badValue(key, "a whole number")
	}
	return int(number), f.checkSeen(key)
}

// Port is Int for a TCP port.
func (f File) Port(key string, fallback int) (int, error) {
	port, err := f.Int(key, fallback)
	if port < 0 || port > 65535 {
		return fallback, f.badValue(key, "a port number up to 65535")
	}
	return port, err
}

// Bool returns key as true or false, in any letter case, or fallback if the key is missing.
// As for the game, any other value is false. Unless it is empty or means false, that is an error too.
func (f File) Bool(key string, fallback bool) (bool, error) {
	switch entry, ok := f.entries[key]; {
	case !ok:
		return fallback, f.checkSeen(key)
	case strings.EqualFold(entry.Value, "true"):
		return true, nil
	case entry.Value == "" || strings.EqualFold(entry.Meant(), "false"):
		return false, nil
	}
	return false, f.badValue(key, "true or false")
}

func (f File) checkSeen(key string) error {
	_, isSeen := f.entries[key]
	if at := slices.IndexFunc(f.unseen, func(entry Entry) bool { return entry.Key == key }); at >= 0 && !isSeen {
		return f.unseenError(f.unseen[at])
	}
	return nil
}
