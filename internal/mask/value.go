package mask

import (
	"strings"

	"github.com/mcsteward/mcsteward/internal/affix"
)

// maxLookahead bounds how far one value is followed, so that odd text cannot make the work quadratic.
const maxLookahead = 64 << 10

// A position is how a key stands in its line, which tells where a bare value ends.
type position int

const (
	// leading keys start their line: "password: a b".
	leading position = iota
	// listed keys are inside braces: "{password: a b, user: c}".
	listed
	// inline keys are part of a URL, a command line or a sentence: "?password=a&user=c".
	inline
)

func positionOf(text string, keyStart int) position {
	if strings.HasPrefix(text[keyStart:], "-") {
		return inline
	}
	before := text[max(0, keyStart-256):keyStart]
	stop := strings.LastIndexAny(before, "\n:=,{[?&")
	switch {
	case stop < 0 || before[stop] == '\n':
		return leading
	case before[stop] == ':' && len(strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:stop])) == 1:
		return leading // Forge writes S:password=…
	case before[stop] == ',' || before[stop] == '{':
		return listed
	}
	return inline
}

// valueAfter returns the value of the key before separator. Where its end is unclear, the longer reading is taken.
func (f Finder) valueAfter(text, key string, keyStart, separator int) Span {
	where := positionOf(text, keyStart)
	start := f.valueStart(text, separator+1)
	if where == inline && affix.HasPrefix(text[start:], "Bearer ", "Basic ", "Bot ") {
		start += strings.IndexByte(text[start:], ' ') + 1
	}
	rest := text[start:min(len(text), start+maxLookahead)]
	line := rest[:lineEnd(rest, 0)]
	if f.Syntax == Log {
		line = strings.TrimSuffix(line, "\r")
		rest = line
		if where == inline && strings.HasPrefix(text[separator:], ": ") && secrecyOf(key) == password {
			where = leading // A password may hold spaces.
		}
	}
	isGroup := secrecyOf(key) == secretGroup
	found := Span{Start: start, End: start, Key: key}
	if f.Syntax == JSON || f.Syntax == TOML {
		found.Quote = `"`
	}
	inComment := isCommented(text, keyStart)
	switch {
	case f.Syntax == YAML && where == leading && !inComment && (line == "" || line[0] == '#'):
		return nestedYAML(text, key, keyStart, lineEnd(text, start), isGroup)
	case line == "", line[0] == '{' && !isGroup && f.Syntax != Properties && opensMap(rest):
	case f.Syntax == Properties && where == leading:
		found.End += len(line)
	case strings.HasPrefix(line, `\"`):
		value, _, _ := strings.Cut(line[2:], `\"`)
		return Span{Start: start + 2, End: start + 2 + len(value), Key: key}
	case line[0] == '"' || line[0] == '\'':
		reach := line
		if !inComment && (strings.HasPrefix(line, `"""`) || strings.HasPrefix(line, "'''")) {
			reach = rest
		} else if !inComment && f.Syntax == YAML && where != inline {
			reach = rest[:continuedYAML(rest, indentAt(text, keyStart), true)]
		}
		if length := quotedLength(reach, f.Syntax); length > 0 || where == inline {
			found.End, found.Quote = start+length, line[:1]
		} else {
			found.End += len(line)
		}
	case (line[0] == '[' || line[0] == '{') && where != inline && !inComment:
		length := bracketedLength(rest, f.Syntax)
		if length == 0 && len(rest) == maxLookahead {
			length = len(rest)
		}
		found.End += length + f.bareLength(rest[length:lineEnd(rest, length)], where)
	case f.Syntax == YAML && where == leading && !inComment:
		length := continuedYAML(rest, indentAt(text, keyStart), line[0] == '|' || line[0] == '>')
		if length == len(line) {
			length = f.bareLength(line, where)
		}
		found.End += length
	default:
		found.End += f.bareLength(line, where)
		if where == inline {
			found.Quote = ""
		}
	}
	return found
}

// valueStart skips blanks, and the YAML anchors and tags that are no part of the value.
func (f Finder) valueStart(text string, at int) int {
	blanks := " \t"
	if f.Syntax == JSON {
		blanks += "\n"
	}
	rest := strings.TrimLeft(text[at:], blanks)
	if f.Syntax == YAML && (strings.HasPrefix(rest, "&") || strings.HasPrefix(rest, "!!")) {
		// Alone on its line, it is more likely a password that needed quotes.
		if end := strings.IndexAny(rest[:min(len(rest), 128)], " \n"); end > 0 && rest[end] == ' ' {
			rest = strings.TrimLeft(rest[end:], blanks)
		}
	}
	return len(text) - len(rest)
}

func (f Finder) bareLength(line string, where position) int {
	stops := ""
	switch {
	case where == inline:
		stops = " \t&\"'"
	case where == listed, f.Syntax == JSON:
		stops = ",}"
	}
	if end := strings.IndexAny(line, stops); end >= 0 {
		line = line[:end]
	}
	if f.Syntax == YAML || f.Syntax == TOML {
		line, _, _ = strings.Cut(line, " #")
	}
	return len(strings.TrimRight(line, " \t"))
}

func linePrefix(text string, at int) string {
	before := text[max(0, at-256):at]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

func isCommented(text string, at int) bool {
	prefix := strings.TrimSpace(linePrefix(text, at))
	return strings.HasPrefix(prefix, "#") || strings.HasPrefix(prefix, "//")
}

// indentAt returns the column of the YAML key on the line of at.
func indentAt(text string, at int) int {
	prefix := linePrefix(text, at)
	return len(prefix) - len(strings.TrimLeft(prefix, " \t-"))
}

// opensMap tells "{ user: a }", whose keys are judged one by one, from "{noop}password".
func opensMap(text string) bool {
	end := strings.IndexAny(text, ":=}")
	return end >= 0 && text[end] != '}'
}

// quotedLength returns the length of the string that opens text, quotes included, or 0 if it is not closed.
func quotedLength(text string, syntax Syntax) int {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); syntax != YAML && strings.HasPrefix(text, triple) {
		quote = triple
	}
	for i := len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\' && (quote[0] == '"' || syntax != YAML && syntax != TOML):
			i++
		case quote == "'" && strings.HasPrefix(text[i:], "''"):
			i++
		case strings.HasPrefix(text[i:], quote):
			return len(text) - len(strings.TrimLeft(text[i:], quote[:1]))
		}
	}
	return 0
}

// bracketedLength returns the length of the list or map that opens text, or 0 if it is not closed.
func bracketedLength(text string, syntax Syntax) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"', '\'':
			i += max(1, quotedLength(text[i:lineEnd(text, i)], syntax)) - 1
		case '[', '{':
			depth++
		case ']', '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// continuedYAML returns the length of the first line of text and of those below it that are indented further.
// Unless they are known to be text, a line that looks like a key ends the value: it is a wrongly indented line, which the reader must see to mend it.
func continuedYAML(text string, indent int, isText bool) int {
	end := lineEnd(text, 0)
	for at := end; at < len(text); {
		next := lineEnd(text, at+1)
		line := text[at+1 : next]
		if content := strings.TrimLeft(line, " \t"); content != "" {
			if len(line)-len(content) <= indent || !isText && (content[0] == '#' || looksLikeKey(content)) {
				break
			}
			end = next
		}
		at = next
	}
	return end
}

func looksLikeKey(line string) bool {
	return line != "" && line[0] != '"' && line[0] != '\'' && strings.Contains(line+" ", ": ") ||
		strings.Contains(line+" ", `": `) || strings.Contains(line+" ", `': `)
}

// nestedYAML returns a value that starts below its key, at or after the line end at.
// A map counts only under a group's key; otherwise its own keys are judged one by one.
func nestedYAML(text, key string, keyStart, at int, isGroup bool) Span {
	indent := indentAt(text, keyStart)
	found := Span{Start: at, End: at, Key: key}
	for limit := at + maxLookahead; at < min(len(text), limit); {
		next := lineEnd(text, at+1)
		line := text[at+1 : next]
		at = next
		content := strings.TrimLeft(line, " \t")
		if content == "" || content[0] == '#' {
			continue
		}
		depth, isFirst := len(line)-len(content), found.Start == found.End
		isItem := strings.HasPrefix(content, "- ")
		if depth < indent || depth == indent && !isItem || isFirst && !isGroup && looksLikeKey(content) {
			break
		}
		if isFirst {
			found.Start = next - len(content)
			if isItem {
				found.Start += len("- ")
			}
		}
		found.End = next
	}
	return found
}
