package files

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// hoconReserved may not stand in text without quotes.
const hoconReserved = "$\"{}[]:=,+#`^?!@*&\\"

var (
	hoconNumber  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?\d[\d.]*[eE]\+\d+`) })
	hoconInclude = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^include\s+(?:required\(\s*)?(?:(?:url|file|classpath)\(\s*)?` + jsonString + `(?:[ \t]*\)){0,2}`)
	})
)

// hoconParser reads the syntax of HOCON. It resolves neither substitutions nor includes, so it
// opens no other file and reads no environment variable; it keeps both as text.
type hoconParser struct {
	*flattener
	text, rest string
}

func (f *flattener) hoconText(text string) error {
	p := &hoconParser{f, text, text}
	p.skipLines()
	if !p.at("{") && !p.at("[") {
		return p.items("", "", 0)
	}
	if err := p.value("", 0); err != nil {
		return err
	}
	if p.skipLines(); p.rest != "" {
		return p.unexpected("the end of the file")
	}
	return nil
}

func (p *hoconParser) at(prefix string) bool { return strings.HasPrefix(p.rest, prefix) }

func (p *hoconParser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *hoconParser) unexpected(wanted string) error {
	line := lineAt(p.text, len(p.text)-len(p.rest))
	if p.rest == "" {
		return fmt.Errorf("line %d: expected %s before the end of the file", line, wanted)
	}
	return fmt.Errorf("line %d: expected %s, not %.1q; text with such a character needs double quotes", line, wanted, p.rest)
}

// skipBlanks passes over spaces and a comment, up to the end of the line.
func (p *hoconParser) skipBlanks() {
	p.rest = strings.TrimLeftFunc(p.rest, func(c rune) bool { return c != '\n' && unicode.IsSpace(c) })
	if p.at("#") || p.at("//") {
		line, _, _ := strings.Cut(p.rest, "\n")
		p.rest = p.rest[len(line):]
	}
}

func (p *hoconParser) skipLines() (sawLineEnd bool) {
	for p.skipBlanks(); p.take("\n"); p.skipBlanks() {
		sawLineEnd = true
	}
	return sawLineEnd
}

// items reads the fields of an object or the elements of an array, up to closer or, if that is "", the end.
func (p *hoconParser) items(path, closer string, depth int) error {
	item := p.field
	if closer == "]" {
		item = p.value
	}
	for isSeparated := true; ; {
		p.skipLines()
		switch {
		case closer == "" && p.rest == "", closer != "" && p.take(closer):
			return nil
		case p.rest == "":
			return p.unexpected(closer)
		case !isSeparated:
			return p.unexpected("a comma or a new line")
		}
		if err := item(path, depth+1); err != nil {
			return err
		}
		sawLineEnd := p.skipLines()
		isSeparated = p.take(",") || sawLineEnd
	}
}

func (p *hoconParser) field(path string, depth int) error {
	if p.at("include") {
		if include := hoconInclude().FindString(p.rest); p.take(include) && include != "" {
			p.settings = append(p.settings, setting{path: below(path, "include"), value: include, isQuoted: true})
			return nil
		}
	}
	start := p.rest
	key, isQuoted, err := p.words()
	if err != nil {
		return err
	}
	if !isQuoted && strings.Contains("."+key+".", "..") || strings.Contains(start[:len(start)-len(p.rest)], "${") && !strings.HasPrefix(start, `"`) {
		p.rest = start
		return p.unexpected("a key")
	}
	if p.skipLines(); !p.at("{") && !p.take("=") && !p.take(":") && !p.take("+=") {
		return p.unexpected(fmt.Sprintf("=, : or { after the key %.80q", key))
	}
	p.skipLines()
	return p.value(below(path, key), depth)
}

// value reads what stands together on a line: words, or objects, or arrays, with substitutions among them.
func (p *hoconParser) value(path string, depth int) error {
	if err := p.spend(path, depth); err != nil {
		return err
	}
	for kind, isEmpty := "", true; ; isEmpty = false {
		p.skipBlanks()
		start, next := p.rest, "text"
		var err error
		switch {
		case p.take("{"):
			next, err = "an object", p.items(path, "}", depth)
		case p.take("["):
			next, err = "a list", p.items(path, "]", depth)
		default:
			s := setting{path: path}
			if s.value, s.isQuoted, err = p.words(); err == nil && len(p.rest) == len(start) {
				if isEmpty {
					return p.unexpected("a value")
				}
				return nil
			}
			p.settings = append(p.settings, s)
			if strings.HasPrefix(start, "${") {
				next = kind
			}
		}
		if err != nil {
			return err
		}
		if kind != "" && next != kind {
			return fmt.Errorf("line %d: %s cannot follow %s in one value", lineAt(p.text, len(p.text)-len(start)), next, kind)
		}
		kind = next
	}
}

// words reads strings, bare words and substitutions up to the next mark of the syntax, and joins them.
func (p *hoconParser) words() (text string, isQuoted bool, err error) {
	var joined strings.Builder
	for p.rest != "" && !p.at("\n") && !p.at("//") {
		length := 1
		switch {
		case p.at(`"`):
			part, err := p.quoted()
			if err != nil {
				return "", false, err
			}
			joined.WriteString(part)
			length, isQuoted = 0, true
		case p.at("${"):
			if length = strings.IndexAny(p.rest, "}\n") + 1; length < len("${a}") || p.rest[length-1] != '}' {
				return "", false, p.unexpected("a substitution such as ${key}")
			}
			isQuoted = true
		case strings.Contains(hoconReserved, p.rest[:1]):
			return strings.TrimSpace(joined.String()), isQuoted, nil
		case joined.Len() == 0:
			length = max(1, len(hoconNumber().FindString(p.rest[:min(len(p.rest), maxLiteralBytes)])))
		}
		joined.WriteString(p.rest[:length])
		p.rest = p.rest[length:]
	}
	return strings.TrimSpace(joined.String()), isQuoted, nil
}

func (p *hoconParser) quoted() (text string, err error) {
	if p.take(`"""`) {
		text, rest, isClosed := strings.Cut(p.rest, `"""`)
		if !isClosed {
			return "", fmt.Errorf(`line %d: this """ is never closed`, lineAt(p.text, len(p.text)-len(p.rest)))
		}
		p.rest = strings.TrimLeft(rest, `"`)
		return text, nil
	}
	end := 1
	for ; end < len(p.rest) && p.rest[end] != '"' && p.rest[end] != '\n'; end++ {
		if p.rest[end] == '\\' {
			end++
		}
	}
	end = min(end+1, len(p.rest))
	if json.Unmarshal([]byte(p.rest[:end]), &text) != nil {
		return "", fmt.Errorf("line %d: a string is not closed on its line, or holds a tab or an unknown escape", lineAt(p.text, len(p.text)-len(p.rest)))
	}
	p.rest = p.rest[end:]
	return text, nil
}
