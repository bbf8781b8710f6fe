// Package jsonfile reads the JSON files that game data is imported from.
package jsonfile

import (
	"encoding/json"
	"fmt"
	"io/fs"
)

// Read decodes a file. Its errors name the file.
func Read[T any](files fs.FS, name string) (T, error) {
	var value T
	text, err := fs.ReadFile(files, name)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(text, &value); err != nil {
		return value, fmt.Errorf("%s: %w", name, err)
	}
	return value, nil
}
