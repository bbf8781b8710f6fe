package logs

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/mcsteward/mcsteward/internal/sorting"
)

// needle is text that a match must contain. Looking for it first spares nearly
// every line from being masked and run through a regular expression.
// It ignores letter case, and so finds a little more than it must.
type needle struct {
	folded string
	// rare are the places in folded of the two bytes that the log has least of.
	rare [2]int
}

// caseBit set in both of two ASCII letters makes them equal whatever their case.
const caseBit = 0x20

// requiredText returns strings of which every match of re holds one, or nil if it knows none.
func requiredText(re *syntax.Regexp) []string {
	switch re.Op {
	case syntax.OpLiteral:
		// Case is folded by the byte, and invalid bytes are replaced before matching.
		unreliable := func(c rune) bool { return c == utf8.RuneError || c >= utf8.RuneSelf && re.Flags&syntax.FoldCase != 0 }
		runs := strings.FieldsFunc(string(re.Rune), func(c rune) bool { return c < ' ' || unreliable(c) })
		if len(runs) > 0 {
			return []string{slices.MaxFunc(runs, func(a, b string) int { return len(a) - len(b) })}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return requiredText(re.Sub[0])
	case syntax.OpConcat:
		var best []string
		for _, part := range re.Sub {
			if texts := requiredText(part); shortest(texts) > shortest(best) {
				best = texts
			}
		}
		return best
	case syntax.OpAlternate:
		var all []string
		for _, choice := range re.Sub {
			texts := requiredText(choice)
			if texts == nil {
				return nil
			}
			all = append(all, texts...)
		}
		return all
	}
	return nil
}

func shortest(texts []string) int {
	if len(texts) == 0 {
		return 0
	}
	return len(slices.MinFunc(texts, func(a, b string) int { return len(a) - len(b) }))
}

// mayOverlap tells whether text could match across or inside an inserted mask,
// in which case the raw log need not contain it.
func mayOverlap(text, mask string) bool {
	text = strings.ToLower(text)
	for shift := 1 - len(text); shift < len(mask); shift++ {
		inText, inMask := text[max(-shift, 0):], mask[max(shift, 0):]
		if strings.HasPrefix(inText, inMask) || strings.HasPrefix(inMask, inText) {
			return true
		}
	}
	return false
}

// newNeedle prepares a search for text in logs that resemble sample.
func newNeedle(text, sample string) needle {
	var counts [256]int
	for i := range len(sample) {
		counts[sample[i]|caseBit]++
	}
	folded := []byte(text)
	places := make([]int, len(text))
	for i := range folded {
		folded[i] |= caseBit
		places[i] = i
	}
	sorting.Stable(places, func(a, b int) int { return counts[folded[a]] - counts[folded[b]] })
	return needle{folded: string(folded), rare: [2]int{places[0], places[min(1, len(places)-1)]}}
}

// index returns the first place at or after from where text holds the needle, or len(text).
func (n needle) index(text string, from int) int {
	const stride = 32
	last := len(text) - len(n.folded)
	for at := from; at <= last; {
		at += skipMisses(text[at+n.rare[0]:last+n.rare[0]], text[at+n.rare[1]:], n.folded[n.rare[0]], n.folded[n.rare[1]])
		for stop := min(at+stride, last+1); at < stop; at++ {
			if n.isAt(text, at) {
				return at
			}
		}
	}
	return len(text)
}

func (n needle) isAt(text string, at int) bool {
	for i := range len(n.folded) {
		if text[at+i]|caseBit != n.folded[i] {
			return false
		}
	}
	return true
}

// skipMisses returns a length of a and b within which no place has both x in a
// and y in b. It tests 32 places at a time, and sets the speed of a search.
func skipMisses(a, b string, x, y byte) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	left, right := unsafe.Slice(unsafe.StringData(a), len(a)), unsafe.Slice(unsafe.StringData(b), len(b))
	xs, ys := ones*uint64(x), ones*uint64(y)
	hits := func(l, r []byte) uint64 {
		differs := ((binary.LittleEndian.Uint64(l) ^ xs) | (binary.LittleEndian.Uint64(r) ^ ys)) &^ (ones * caseBit)
		return (differs - ones) &^ differs
	}
	at := 0
	for ; at+32 <= len(left); at += 32 {
		l, r := (*[32]byte)(left[at:at+32]), (*[32]byte)(right[at:at+32])
		if (hits(l[:], r[:])|hits(l[8:], r[8:])|hits(l[16:], r[16:])|hits(l[24:], r[24:]))&highBits != 0 {
			break
		}
	}
	return at
}
