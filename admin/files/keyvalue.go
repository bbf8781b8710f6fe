package files

import (
	"regexp"
	"strings"
	"sync"
)

// keyValueLine matches "key = value", "key: value", Forge's "I:key=value" and Carpet's "key value".
var keyValueLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:[BIDS]:)?("[^"]*"|[\w.-][\w. -]*?)\s*[=:]\s*(.*?),?|([\w.-]+) (\S+))$`)
})

// keyValueText adds a setting for each line. A line that has no key is text under the section that it stands in.
func (f *flattener) keyValueText(text string) error {
	var sections []string
	inTextList := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		path := strings.Join(sections, ".")
		if err := f.spend(path, len(sections)); err != nil {
			return err
		}
		switch {
		case line == "", line[0] == '#', line[0] == ';', strings.HasPrefix(line, "//"):
		case inTextList && line != ">":
			f.settings = append(f.settings, setting{path: path, value: line, isQuoted: true})
		case strings.Trim(line, "}]>,") == "":
			sections, inTextList = sections[:max(len(sections)-1, 0)], false
		case line[0] == '[' && line[len(line)-1] == ']':
			sections = []string{strings.Trim(line, "[]")}
		case strings.ContainsAny(line[len(line)-1:], "{[<"):
			sections, inTextList = append(sections, strings.Trim(line[:len(line)-1], ` :="`)), line[len(line)-1] == '<'
		default:
			next := setting{path: path, value: line, isQuoted: true}
			if parts := keyValueLine().FindStringSubmatch(line); parts != nil {
				next = setting{path: below(path, parts[1]+parts[3]), value: parts[2] + parts[4], isQuoted: strings.HasPrefix(line, "S:")}
			}
			f.settings = append(f.settings, next)
		}
	}
	return nil
}
