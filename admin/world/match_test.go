package world

import "testing"

func TestANameMayComeWithItsKind(t *testing.T) {
	for words, matches := range map[string]bool{
		"excalibur": true, "sword excalibur": true, "excalibur iron_sword": true, "axe excalibur": false, "sword": false, "sword sting": false,
	} {
		if (&matcher{words: words}).matchesName("Old Excalibur", "iron_sword") != matches {
			t.Errorf("%q matches: %v", words, !matches)
		}
	}
}
