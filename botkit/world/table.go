package world

import "github.com/mcsteward/mcsteward/botkit/cube"

// table is a persistent map of columns: a change copies two small arrays and
// shares the rest. It is a grid that wraps every 64 columns, wider than most
// view distances, so a chain seldom holds more than one column.
type table [64]*page

type page [64]*link

type link struct {
	pos      cube.ColumnPos
	sections Column
	next     *link
}

func slots(pos cube.ColumnPos) (outer, inner int32) {
	return pos.X>>3&7 | pos.Z&0o70, pos.X&7 | pos.Z&7<<3
}

func (t *table) get(pos cube.ColumnPos) Column {
	outer, inner := slots(pos)
	if page := t[outer]; page != nil {
		for l := page[inner]; l != nil; l = l.next {
			if l.pos == pos {
				return l.sections
			}
		}
	}
	return nil
}

// set changes this copy of the table only. The entry has no next, and without sections it removes the column.
// Links never change, so the entry itself ends the chain, and any number of tables can share it.
func (t *table) set(entry *link) {
	outer, inner := slots(entry.pos)
	var fresh page
	if t[outer] != nil {
		fresh = *t[outer]
	}
	var chain *link
	if entry.sections != nil {
		chain = entry
	}
	for l := fresh[inner]; l != nil; l = l.next {
		if l.pos != entry.pos {
			chain = &link{l.pos, l.sections, chain}
		}
	}
	fresh[inner] = chain
	t[outer] = &fresh
}

func (t *table) all(yield func(cube.ColumnPos, Column) bool) {
	for _, page := range t {
		if page == nil {
			continue
		}
		for _, l := range page {
			for ; l != nil; l = l.next {
				if !yield(l.pos, l.sections) {
					return
				}
			}
		}
	}
}
