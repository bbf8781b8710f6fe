package nbt

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// String returns t as SNBT on one line, spaced like the reply to `data get`.
// Control characters are escaped, so the text cannot forge a log line.
func (t Tag) String() string {
	var p printer
	p.tag(t, 0)
	return p.String()
}

// Indented returns t as SNBT with a line for each field, for reading.
func (t Tag) Indented() string {
	p := printer{indent: true}
	p.tag(t, 0)
	return p.String()
}

type printer struct {
	strings.Builder
	indent bool
}

func (p *printer) tag(t Tag, depth int) {
	switch t.kind {
	case KindEnd:
	case KindByte, KindShort, KindInt, KindLong:
		p.WriteString(strconv.FormatInt(t.Int(), 10) + [...]string{"b", "s", "", "L"}[t.kind-KindByte])
	case KindFloat:
		p.WriteString(javaFloat(t.Float(), 32) + "f")
	case KindDouble:
		p.WriteString(javaFloat(t.Float(), 64) + "d")
	case KindString:
		p.quoted(t.text)
	case KindList:
		p.children(t, '[', ']', depth)
	case KindCompound:
		p.children(t, '{', '}', depth)
	default:
		p.array(t)
	}
}

func (p *printer) array(t Tag) {
	p.WriteString([...]string{KindByteArray: "[B;", KindIntArray: "[I;", KindLongArray: "[L;"}[t.kind])
	for i := range t.Len() {
		if i > 0 {
			p.WriteByte(',')
		}
		p.WriteByte(' ')
		p.tag(t.Index(i), 0)
	}
	p.WriteByte(']')
}

func (p *printer) children(t Tag, opening, closing byte, depth int) {
	broken := p.indent && t.Len() > 0 && (t.kind == KindCompound || !t.Index(0).IsNumber())
	p.WriteByte(opening)
	for i, child := range t.children {
		if i > 0 {
			p.WriteByte(',')
		}
		if broken {
			p.newline(depth + 1)
		} else if i > 0 {
			p.WriteByte(' ')
		}
		if t.kind == KindCompound {
			p.name(child.Name)
		}
		p.tag(child.Value, depth+1)
	}
	if broken {
		p.newline(depth)
	}
	p.WriteByte(closing)
}

func (p *printer) newline(depth int) {
	p.WriteByte('\n')
	for range min(depth, 32) { // Else deep nesting multiplies the output's size.
		p.WriteString("  ")
	}
}

func (p *printer) name(name string) {
	if name != "" && wordLength(name) == len(name) {
		p.WriteString(name)
	} else {
		p.quoted(name)
	}
	p.WriteString(": ")
}

func (p *printer) quoted(s string) {
	quote := '"'
	if i := strings.IndexAny(s, `"'`); i >= 0 && s[i] == '"' {
		quote = '\''
	}
	p.WriteRune(quote)
	for _, r := range s {
		switch {
		case r == quote || r == '\\':
			p.WriteByte('\\')
			p.WriteRune(r)
		case r == '\n':
			p.WriteString(`\n`)
		case unicode.IsControl(r):
			fmt.Fprintf(p, `\x%02X`, r)
		default:
			p.WriteRune(r)
		}
	}
	p.WriteRune(quote)
}

// javaFloat formats v as Java's Double.toString does.
func javaFloat(v float64, bitSize int) string {
	if math.IsInf(v, 0) || math.IsNaN(v) {
		return strings.NewReplacer("+", "", "Inf", "Infinity").Replace(fmt.Sprint(v))
	}
	format := byte('f')
	if size := math.Abs(v); v != 0 && (size < 1e-3 || size >= 1e7) {
		format = 'E'
	}
	digits, exponent, scientific := strings.Cut(strconv.FormatFloat(v, format, -1, bitSize), "E")
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	if !scientific {
		return digits
	}
	power, _ := strconv.Atoi(exponent) // FormatFloat wrote it.
	return digits + "E" + strconv.Itoa(power)
}
