package config

import (
	"errors"
	"io/fs"
	"regexp"
	"strconv"

	"github.com/mcsteward/mcsteward/internal/textfile"
)

// LoadOrNew is Load, but returns the commented template with new tokens if there is no file. It writes nothing.
func LoadOrNew(dir string) (config *Config, isNew bool, err error) {
	if config, err = Load(dir); !errors.Is(err, fs.ErrNotExist) {
		return config, false, err
	}
	text := regexp.MustCompile(`NEW_TOKEN`).ReplaceAllStringFunc(template, func(string) string { return NewToken() })
	config, err = parse(dir, text, textfile.Form{})
	return config, err == nil, err
}

// WithText returns c with the key at path set to a string.
func (c *Config) WithText(text string, path ...string) (*Config, error) {
	return c.with(strconv.Quote(text), text, path...)
}
