// Package syntax reads the arguments of console commands, and words its errors
// as the game does. It knows nothing of the world.
package syntax

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/sandbox/lang"
)

// Error is a command that does not parse.
type Error struct {
	lang.Message
	// Before is up to ten characters ahead of the fault, and After all that follows.
	Before, After string
}

// Context returns the line that points at the fault.
func (e *Error) Context() string { return e.Before + e.After + "<--[HERE]" }

// Reader walks one command. The first error sticks: later reads return zero
// values, so a parser checks once, with Finish.
type Reader struct {
	input  string
	cursor int
	err    *Error
}

// NewReader returns a reader at the start of a command that has no leading slash.
func NewReader(command string) *Reader { return &Reader{input: command} }

// Failed reports whether an error has been met.
func (r *Reader) Failed() bool { return r.err != nil }

// Cursor returns the offset in bytes, for FailAt.
func (r *Reader) Cursor() int { return r.cursor }

// FailAt records an error at an offset, unless there is one already.
func (r *Reader) FailAt(cursor int, why lang.Message) {
	if r.err != nil {
		return
	}
	before := []rune(r.input[:cursor])
	r.err = &Error{Message: why, Before: string(before), After: r.input[cursor:]}
	if len(before) > 10 {
		r.err.Before = "..." + string(before[len(before)-10:])
	}
	r.cursor = len(r.input)
}

// Unknown records that the command at cursor is unknown or incomplete.
func (r *Reader) Unknown(cursor int) {
	r.FailAt(cursor, lang.New("command.unknown.command", "Unknown or incomplete command. See below for error"))
}

// Incorrect records that no argument of this kind belongs at cursor.
func (r *Reader) Incorrect(cursor int) {
	r.FailAt(cursor, lang.New("command.unknown.argument", "Incorrect argument for command"))
}

// Finish returns the first error, counting leftover input as one.
func (r *Reader) Finish() *Error {
	if r.cursor < len(r.input) {
		r.Incorrect(r.Begin())
	}
	return r.err
}

// More reports whether another argument follows.
func (r *Reader) More() bool { return r.cursor+1 < len(r.input) }

// Begin steps over the space before an argument and returns where it starts.
func (r *Reader) Begin() int {
	switch {
	case r.cursor == 0:
	case r.cursor == len(r.input):
		r.Unknown(r.cursor)
	case r.peek() != ' ':
		r.FailAt(r.cursor, lang.New("command.expected.separator", "Expected whitespace to end one argument, but found trailing data"))
	case !r.More():
		r.Incorrect(r.cursor)
	default:
		r.cursor++
	}
	return r.cursor
}

// Peek returns the next argument up to a space, without taking it.
func (r *Reader) Peek() string {
	word, _, _ := strings.Cut(strings.TrimPrefix(r.input[r.cursor:], " "), " ")
	return word
}

// Word reads an argument up to the next space, and returns where it began.
func (r *Reader) Word() (word string, start int) {
	start = r.Begin()
	return r.takeWhile(func(c byte) bool { return c != ' ' }), start
}

// Literal reads one of the given words.
func (r *Reader) Literal(choices ...string) string {
	word, start := r.Word()
	if !slices.Contains(choices, word) {
		r.Incorrect(start)
		return ""
	}
	return word
}

// Accept takes the next argument if it is this word.
func (r *Reader) Accept(word string) bool {
	if r.Peek() != word {
		return false
	}
	r.Word()
	return true
}

// Rest reads everything to the end.
func (r *Reader) Rest() string {
	start := r.Begin()
	r.cursor = len(r.input)
	return r.input[start:]
}

// Int reads a whole number from low to high.
func (r *Reader) Int(low, high int) int {
	start := r.Begin()
	n := r.integer()
	if n < low {
		r.FailAt(start, lang.New("argument.integer.low", "Integer must not be less than %s: found %s", low, n))
	} else if n > high {
		r.FailAt(start, lang.New("argument.integer.big", "Integer must not be more than %s: found %s", high, n))
	}
	return n
}

// OptionalInt is Int for a last argument that may be left out.
func (r *Reader) OptionalInt(low, high, absent int) int {
	if !r.More() {
		return absent
	}
	return r.Int(low, high)
}

// Float reads a number.
func (r *Reader) Float() float64 {
	r.Begin()
	return r.double()
}

// Bool reads true or false.
func (r *Reader) Bool() bool {
	word, start := r.Word()
	if word != "true" && word != "false" {
		r.FailAt(start, lang.New("parsing.bool.invalid", "Invalid boolean: expected 'true' or 'false' but found '%s'", word))
	}
	return word == "true"
}

// Ticks reads a length of time, in ticks or with the unit t, s or d.
func (r *Reader) Ticks() int {
	amount := r.Float()
	perUnit, known := map[string]float64{"": 1, "t": 1, "s": 20, "d": 24000}[r.takeWhile(isNameByte)]
	if !known {
		r.FailAt(r.cursor, lang.New("argument.time.invalid_unit", "Invalid unit"))
	}
	ticks := int(math.Round(min(amount*perUnit, math.MaxInt32)))
	if ticks < 0 {
		r.FailAt(r.cursor, lang.New("argument.time.tick_count_too_low", "The tick count must not be less than %s: found %s", 0, ticks))
	}
	return ticks
}

func (r *Reader) peek() byte {
	if r.cursor == len(r.input) {
		return 0
	}
	return r.input[r.cursor]
}

func (r *Reader) take(c byte) bool {
	if r.peek() != c {
		return false
	}
	r.cursor++
	return true
}

func (r *Reader) takeWhile(wanted func(byte) bool) string {
	start := r.cursor
	for r.cursor < len(r.input) && wanted(r.input[r.cursor]) {
		r.cursor++
	}
	return r.input[start:r.cursor]
}

func (r *Reader) integer() int {
	start := r.cursor
	digits := r.takeWhile(isNumberByte)
	n, err := strconv.ParseInt(digits, 10, 32)
	if digits == "" {
		r.FailAt(start, lang.New("parsing.int.expected", "Expected integer"))
	} else if err != nil {
		r.FailAt(start, lang.New("parsing.int.invalid", "Invalid integer '%s'", digits))
	}
	return int(n)
}

func (r *Reader) double() float64 {
	start := r.cursor
	digits := r.takeWhile(isNumberByte)
	v, err := strconv.ParseFloat(digits, 64)
	if digits == "" {
		r.FailAt(start, lang.New("parsing.double.expected", "Expected double"))
	} else if err != nil {
		r.FailAt(start, lang.New("parsing.double.invalid", "Invalid double '%s'", digits))
	}
	return v
}

func isNumberByte(c byte) bool { return c >= '0' && c <= '9' || c == '.' || c == '-' }

func isIDByte(c byte) bool {
	return isNumberByte(c) || c >= 'a' && c <= 'z' || c == '_' || c == ':' || c == '/'
}

func isNameByte(c byte) bool {
	return isNumberByte(c) || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c == '_' || c == '+'
}
