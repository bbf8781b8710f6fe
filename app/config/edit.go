package config

import (
	"crypto/rand"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

//go:embed template.yml
var template string

// NewToken returns 256 random bits as 64 hex digits.
func NewToken() string {
	secret := make([]byte, 32)
	rand.Read(secret)
	return hex.EncodeToString(secret)
}

// MakeStateDir creates the state folder if need be, and closes it to other users.
func MakeStateDir(dir string) error {
	if err := RefuseRoot(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := os.Mkdir(StateDir(dir), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if info, err := os.Stat(StateDir(dir)); err != nil || info.Mode().Perm() == 0o700 {
		return err
	}
	return os.Chmod(StateDir(dir), 0o700)
}

// LoadOrCreate is LoadOrNew, and writes a new configuration to its file.
func LoadOrCreate(dir string) (config *Config, created bool, err error) {
	if config, created, err = LoadOrNew(dir); !created {
		return config, false, err
	}
	if err := MakeStateDir(dir); err != nil {
		return nil, false, err
	}
	return config, true, config.Save()
}

// Save writes the file that c was read or edited from. A link to it stays a link.
func (c *Config) Save() error {
	path := Path(c.Dir)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return atomicfile.Write(path, c.source.form.Encode(c.source.text), 0o600)
}

// WithToken returns c with the profile's token replaced; "" switches the profile off.
func (c *Config) WithToken(profile, token string) (*Config, error) {
	return c.WithText(token, "access", profile, "token")
}

// WithPort returns c with another port.
func (c *Config) WithPort(port int) (*Config, error) {
	return c.with(strconv.Itoa(port), strconv.Itoa(port), "port")
}

// WithBindAddress returns c with another address.
func (c *Config) WithBindAddress(address string) (*Config, error) {
	return c.WithText(address, "bindAddress")
}

// WithVouching returns c with bots.vouch turned on.
func (c *Config) WithVouching() (*Config, error) { return c.with("true", "true", "bots", "vouch") }

// with splices literal in at path, because encoding the tree again would lose
// the owner's layout. The result must read back as value, or nothing is changed.
func (c *Config) with(literal, value string, path ...string) (*Config, error) {
	if text, ok := c.source.splice(literal, path); ok {
		edited := source{text: text}
		if edited.decode(defaults(c.Dir)) == nil {
			if _, node, depth := edited.find(path...); depth == len(path) && node.Value == value {
				return parse(c.Dir, text, c.source.form)
			}
		}
	}
	return nil, fmt.Errorf("%s is laid out in a way that cannot be edited safely; change %s there by hand", Path(c.Dir), strings.Join(path, "."))
}

func (s *source) splice(literal string, path []string) (text string, ok bool) {
	key, value, depth := s.find(path...)
	lines := strings.SplitAfter(s.text, "\n")
	switch missing := path[depth:]; {
	case len(missing) == 0:
		return replaceValue(lines, key, value, literal)
	case key == nil:
		// A new top-level key goes at the end, with any inner ones in braces.
		for _, inner := range slices.Backward(missing[1:]) {
			literal = "{" + inner + ": " + literal + "}"
		}
		return strings.TrimSuffix(s.text, "\n") + "\n" + missing[0] + ": " + literal + "\n", true
	case len(missing) > 1:
		return "", false
	case value.ShortTag() == "!!null":
		lines[key.Line-1] = strings.TrimSuffix(lines[key.Line-1], "\n") + "\n"
		return strings.Join(slices.Insert(lines, key.Line, strings.Repeat(" ", key.Column+1)+missing[0]+": "+literal+"\n"), ""), true
	case value.Kind != yaml.MappingNode || len(value.Content) == 0:
		return "", false
	default:
		first, separator := value.Content[0], ", "
		if value.Style != yaml.FlowStyle {
			separator = "\n" + strings.Repeat(" ", first.Column-1)
		}
		line := []rune(lines[first.Line-1])
		lines[first.Line-1] = string(line[:first.Column-1]) + missing[0] + ": " + literal + separator + string(line[first.Column-1:])
		return strings.Join(lines, ""), true
	}
}

// replaceValue swaps a scalar that stands on its key's line.
func replaceValue(lines []string, key, value *yaml.Node, literal string) (text string, ok bool) {
	if value.Kind != yaml.ScalarNode || value.Line != key.Line || key.Line > len(lines) {
		return "", false
	}
	line := []rune(lines[key.Line-1])
	before, rest := string(line[:key.Column-1]), string(line[key.Column-1:])
	pair := regexp.MustCompile(`^([^:]*:)(?:[ \t]+(?:"[^"]*"|'[^']*'|[^\s,}#]+))?`).FindStringSubmatch(rest)
	if pair == nil {
		return "", false
	}
	lines[key.Line-1] = before + pair[1] + " " + literal + rest[len(pair[0]):]
	return strings.Join(lines, ""), true
}
