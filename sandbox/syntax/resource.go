package syntax

import (
	"strings"

	"github.com/mcsteward/mcsteward/sandbox/lang"
)

// Resource is an id with its optional [key=value] list and {data}, as in
// "oak_log[axis=x]" or "#logs".
type Resource struct {
	// Name has no namespace if that is "minecraft".
	Name string
	Tag  bool
	// Start is where the argument began, for errors.
	Start   int
	Options []Option
	// Data is the SNBT in braces, unparsed.
	Data string
}

// Option is one key=value in square brackets. The value is unparsed.
type Option struct {
	Key, Value           string
	KeyStart, ValueStart int
}

// ID returns the name with its namespace.
func (r Resource) ID() string {
	if strings.Contains(r.Name, ":") {
		return r.Name
	}
	return "minecraft:" + r.Name
}

// Resource reads a block, an item or another id.
func (r *Reader) Resource() Resource {
	resource := Resource{Start: r.Begin(), Tag: r.take('#')}
	resource.Name = strings.TrimPrefix(r.takeWhile(isIDByte), "minecraft:")
	resource.Options = r.options(lang.New("argument.block.property.unclosed", "Expected closing ] for block state properties"))
	if r.peek() == '{' {
		resource.Data = r.nested("")
	}
	return resource
}

// Data reads one SNBT or JSON value, unparsed, and returns where it began.
func (r *Reader) Data() (text string, start int) {
	start = r.Begin()
	return r.nested(" "), start
}

func (r *Reader) options(unclosed lang.Message) []Option {
	if !r.take('[') {
		return nil
	}
	var options []Option
	for r.skipSpaces(); r.peek() != ']' && r.peek() != 0; r.skipSpaces() {
		option := Option{KeyStart: r.cursor}
		option.Key = strings.TrimPrefix(r.takeWhile(isIDByte), "minecraft:")
		if r.skipSpaces(); !r.take('=') {
			r.FailAt(r.cursor, lang.New("parsing.expected", "Expected '%s'", "="))
		}
		r.skipSpaces()
		option.ValueStart = r.cursor
		option.Value = r.nested(" ,]")
		options = append(options, option)
		if r.skipSpaces(); !r.take(',') {
			break
		}
	}
	if !r.take(']') {
		r.FailAt(r.cursor, unclosed)
	}
	return options
}

func (r *Reader) skipSpaces() { r.takeWhile(func(c byte) bool { return c == ' ' }) }

// nested reads a bracketed value, or else up to a byte of enders outside quotes.
func (r *Reader) nested(enders string) string {
	start, depth := r.cursor, 0
	for r.cursor < len(r.input) && (depth > 0 || strings.IndexByte(enders, r.peek()) < 0) {
		c := r.peek()
		r.cursor++
		switch c {
		case '"', '\'':
			r.skipQuoted(c)
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth <= 0 && strings.IndexByte("{[", r.input[start]) >= 0 {
				return r.input[start:r.cursor]
			}
		}
	}
	return r.input[start:r.cursor]
}

func (r *Reader) skipQuoted(quote byte) {
	for r.cursor < len(r.input) {
		if r.take(quote) {
			return
		}
		r.take('\\')
		r.cursor = min(r.cursor+1, len(r.input))
	}
	r.FailAt(r.cursor, lang.New("parsing.quote.expected.end", "Unclosed quoted string"))
}
