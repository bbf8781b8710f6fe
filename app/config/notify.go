package config

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/mcsteward/mcsteward/internal/brief"
)

func (c *Config) checkNotify() (err error) {
	dir, _ := filepath.Abs(c.Dir) // Without a working directory, the name is ".".
	for i, target := range c.Notify {
		if target, err = target.Normalize(); err != nil {
			return c.wrongEntry(err, "notify", i)
		}
		target.Name = cmp.Or(target.Name, brief.Text(filepath.Base(dir), 60))
		c.Notify[i] = target
	}
	return nil
}

// wrongEntry is wrong for an entry of the list under key.
func (c *Config) wrongEntry(problem error, key string, index int) error {
	problem = fmt.Errorf("%s entry %d: %w", key, index+1, problem)
	if _, list, _ := c.source.find(key); list != nil && index < len(list.Content) {
		return fmt.Errorf("line %d: %w", list.Content[index].Line, problem)
	}
	return problem
}

// Tokens returns those of the profiles and the mounts.
func (c *Config) Tokens() (tokens []string) {
	for _, profile := range c.Access {
		tokens = append(tokens, profile.Token)
	}
	for _, mount := range c.Mounts {
		tokens = append(tokens, mount.Token)
	}
	return tokens
}
