package gamedata

import "testing"

// The codec reads these entries at one index for every kind.
func TestKindsAgreeOnWhereTheirTemperAndTamenessAre(t *testing.T) {
	for _, protocol := range Protocols() {
		release, err := ByProtocol(protocol)
		if err != nil {
			t.Fatal(err)
		}
		temper, tameness := release.Entities.Named("zombie").MetadataIndex("mob_flags"), release.Entities.Named("wolf").MetadataIndex("flags")
		for _, kind := range release.Entities.All() {
			if kind.Category == Hostile && kind.MetadataIndex("mob_flags") != temper || kind.Is(Pet|Mount) && kind.MetadataIndex("flags") != tameness {
				t.Errorf("%s: %s has %v", release.Version, kind.Name, kind.Metadata)
			}
		}
	}
}
