package gamedata

import (
	"slices"
	"strings"
	"testing"
)

// checkNamesExist catches a misspelt name, which would give its trait to nothing.
func checkNamesExist[T ~uint32](t *testing.T, table traitTable[T], names []string) {
	t.Helper()
	for _, listed := range []map[string]T{table.exact, table.excepted} {
		for name := range listed {
			if !slices.Contains(names, name) {
				t.Errorf("nothing is named %s", name)
			}
		}
	}
	for _, ending := range table.endings {
		if !slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, ending.text) }) {
			t.Errorf("no name ends in %s", ending.text)
		}
	}
}

func TestTraitTablesNameWhatTheGameHas(t *testing.T) {
	r, err := ByProtocol(NewestEmbedded)
	if err != nil {
		t.Fatal(err)
	}
	checkNamesExist(t, blockTraits, r.Blocks.Names().All())
	checkNamesExist(t, itemTraits, r.Items.Names().All())
	checkNamesExist(t, entityTraits, r.Entities.Names().All())
	if !r.Blocks.Named("chiseled_bookshelf").Is(HoldsThings) || r.Blocks.Named("bookshelf").Is(HoldsThings) {
		t.Error("an exception must take out its own name and no other")
	}
}

func TestMetadataIndicesFollowTheRelease(t *testing.T) {
	for _, c := range []struct {
		version, entity, entry string
		want                   int
	}{
		{"1.21.1", "zombie", "health", 9},
		{"1.21.4", "pig", "saddle", 17},
		{"1.21.5", "pig", "saddle", -1},
		{"1.21.5", "item_frame", "item", 8},
		{"1.21.6", "item_frame", "item", 9},
		{"26.1", "cow", "baby", 16},
		{"26.1", "no_such_mob", "health", -1},
	} {
		r, err := ByVersion(c.version)
		if err != nil {
			t.Fatal(err)
		}
		if got := r.Entities.Named(c.entity).MetadataIndex(c.entry); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
