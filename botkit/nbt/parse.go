package nbt

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// foldMark stands for the entries that a reply to `data get` leaves out.
const foldMark = "<...>"

// SyntaxError says where SNBT is malformed.
type SyntaxError struct {
	// Offset counts bytes from the start of the input.
	Offset  int
	Problem string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("SNBT: %s at byte %d", e.Problem, e.Offset) }

// Parse reads SNBT that makes up the whole of text. A list that the game has
// folded with <...> yields the entries that were shown.
func Parse(text string) (Tag, error) {
	tag, rest, err := ParsePrefix(text)
	if err == nil && strings.TrimSpace(rest) != "" {
		return Tag{}, &SyntaxError{len(text) - len(rest), "unexpected trailing text"}
	}
	return tag, err
}

// ParsePrefix reads one value and returns the text after it, as for an
// argument of a command. Its error is a *SyntaxError.
func ParsePrefix(text string) (tag Tag, rest string, err error) {
	p := parser{rest: text, size: len(text), tagsLeft: maxFileTags}
	if tag = p.value(0); p.err != nil {
		return Tag{}, "", p.err
	}
	return tag, p.rest, nil
}

// parser keeps its first error; after one, the input appears to have ended.
type parser struct {
	rest     string
	size     int
	tagsLeft int
	err      error
}

func (p *parser) fail(problem string) {
	if p.err == nil {
		p.err = &SyntaxError{p.size - len(p.rest), problem}
	}
	p.rest = ""
}

// accept skips white space, then token if it comes next.
func (p *parser) accept(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, " \t\r\n"), token)
	return found
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail("expected " + token)
	}
}

func (p *parser) value(depth int) Tag {
	if p.tagsLeft--; p.tagsLeft < 0 {
		p.fail("too many values")
	}
	if p.accept("{") {
		return p.compound(depth + 1)
	}
	if p.accept("[") {
		return p.list(depth + 1)
	}
	text, quoted := p.text("a value")
	if quoted {
		return String(text)
	}
	return literal(text)
}

// entries calls read for each comma-separated entry up to closing.
func (p *parser) entries(closing string, depth int, read func()) {
	if depth > MaxDepth {
		p.fail("nested too deep")
	}
	for p.err == nil && !p.accept(closing) {
		if !p.accept(foldMark) {
			read()
			p.accept(foldMark)
		}
		if !p.accept(",") {
			p.expect(closing)
			return
		}
	}
}

func (p *parser) compound(depth int) Tag {
	compound := Tag{kind: KindCompound}
	p.entries("}", depth, func() {
		name, _ := p.text("a name")
		p.expect(":")
		compound.children = append(compound.children, Field{name, p.value(depth)})
	})
	return compound
}

func (p *parser) list(depth int) Tag {
	switch {
	case p.accept("B;"):
		return p.array(KindByteArray)
	case p.accept("I;"):
		return p.array(KindIntArray)
	case p.accept("L;"):
		return p.array(KindLongArray)
	}
	list := Tag{kind: KindList}
	p.entries("]", depth, func() { list.children = append(list.children, Field{Value: p.value(depth)}) })
	return list
}

func (p *parser) array(kind Kind) Tag {
	var data []byte
	p.entries("]", 0, func() {
		word, quoted := p.text("a number")
		entry := literal(word)
		data = appendInteger(data, kind.element(), entry.bits)
		stored := number(kind.element(), data[len(data)-kind.element().width():])
		if quoted || !entry.IsNumber() || entry.isFloat() || stored.bits != entry.bits {
			p.fail("expected an integer that fits the array")
		}
	})
	return Tag{kind: kind, text: string(data)}
}

// text reads a quoted string or a bare word.
func (p *parser) text(what string) (text string, quoted bool) {
	for _, quote := range [2]string{`"`, `'`} {
		if p.accept(quote) {
			return p.quoted(rune(quote[0])), true
		}
	}
	n := wordLength(p.rest)
	if n == 0 {
		p.fail("expected " + what)
	}
	text, p.rest = p.rest[:n], p.rest[n:]
	return text, false
}

func wordLength(s string) int {
	for i, c := range []byte(s) {
		letter := c|0x20 >= 'a' && c|0x20 <= 'z'
		if digit := c >= '0' && c <= '9'; !letter && !digit && strings.IndexByte("_-.+", c) < 0 {
			return i
		}
	}
	return len(s)
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	if size == 0 {
		p.fail("unclosed string")
	}
	p.rest = p.rest[size:]
	return r
}

func (p *parser) quoted(quote rune) string {
	var text strings.Builder
	for r := p.next(); r != quote && p.err == nil; r = p.next() {
		if r == '\\' {
			r = p.escape()
		}
		if utf16.IsSurrogate(r) && strings.HasPrefix(p.rest, `\u`) {
			p.rest = p.rest[2:]
			r = utf16.DecodeRune(r, p.hex(4))
		}
		text.WriteRune(r)
	}
	return text.String()
}

func (p *parser) escape() rune {
	r := p.next()
	if i := strings.IndexRune(`\"'/bfnrst`, r); i >= 0 {
		return rune("\\\"'/\b\f\n\r \t"[i])
	}
	if i := strings.IndexRune("xuU", r); i >= 0 {
		return p.hex(2 << i)
	}
	p.fail("unknown escape")
	return 0
}

func (p *parser) hex(digits int) rune {
	code, err := strconv.ParseUint(p.rest[:min(digits, len(p.rest))], 16, 31)
	if err != nil || digits > len(p.rest) {
		p.fail("malformed escape")
		return 0
	}
	p.rest = p.rest[digits:]
	return rune(code)
}

// literal interprets a bare word. One that is no number is a string.
func literal(word string) Tag {
	if strings.EqualFold(word, "true") || strings.EqualFold(word, "false") {
		return Bool(len(word) == len("true"))
	}
	if word == "" {
		return String(word)
	}
	if v, err := strconv.ParseInt(word, 10, 32); err == nil {
		return Int(int32(v))
	}
	digits, suffix := word[:len(word)-1], word[len(word)-1]|0x20
	if i := strings.IndexByte("bs-l", suffix); i >= 0 && suffix != '-' {
		kind := KindByte + Kind(i)
		if v, err := strconv.ParseInt(digits, 10, 8*kind.width()); err == nil {
			return Tag{kind: kind, bits: uint64(v)}
		}
	}
	if v, ok := parseFloat(digits, 32); ok && suffix == 'f' {
		return Float(float32(v))
	}
	if v, ok := parseFloat(digits, 64); ok && suffix == 'd' {
		return Double(v)
	}
	if v, ok := parseFloat(word, 64); ok && strings.ContainsAny(word, ".eE") {
		return Double(v)
	}
	return String(word)
}

func parseFloat(digits string, bitSize int) (float64, bool) {
	if digits == "NaN" {
		return math.NaN(), true
	}
	if strings.TrimPrefix(digits, "-") != "Infinity" && strings.Trim(digits, "0123456789+-.eE") != "" {
		return 0, false
	}
	v, err := strconv.ParseFloat(digits, bitSize)
	return v, err == nil
}
