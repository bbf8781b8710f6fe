package gamedata

import "strings"

// traitTable gives traits to names. Each row lists its names apart by spaces:
// "*_bed" matches by the ending, and "!bookshelf" takes a name out again.
//
// Code outside this package asks for a trait instead of comparing names, so a
// release that adds a kind needs at most a word in a table.
type traitTable[T ~uint32] struct {
	exact, excepted map[string]T
	endings         []ending[T]
}

type ending[T any] struct {
	text  string
	trait T
}

func newTraitTable[T ~uint32](rows map[T]string) traitTable[T] {
	table := traitTable[T]{exact: map[string]T{}, excepted: map[string]T{}}
	for trait, names := range rows {
		for name := range strings.FieldsSeq(names) {
			switch name[0] {
			case '*':
				table.endings = append(table.endings, ending[T]{name[1:], trait})
			case '!':
				table.excepted[name[1:]] |= trait
			default:
				table.exact[name] |= trait
			}
		}
	}
	return table
}

func (t traitTable[T]) of(name string) T {
	traits := t.exact[name]
	for _, ending := range t.endings {
		if strings.HasSuffix(name, ending.text) {
			traits |= ending.trait
		}
	}
	return traits &^ t.excepted[name]
}
