package cube

import (
	"slices"
	"testing"
)

// FuzzParseFace checks that exactly the six names are taken, and that even a refusal gives a face that can be used.
func FuzzParseFace(f *testing.F) {
	for _, name := range []string{"down", "east", "North", " up", ""} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		face, ok := ParseFace(name)
		isName := slices.Contains([]string{"down", "up", "north", "south", "west", "east"}, name)
		if ok != isName || !slices.Contains(Faces[:], face) || ok && face.String() != name {
			t.Errorf("%q gave %d, %v", name, face, ok)
		}
	})
}
