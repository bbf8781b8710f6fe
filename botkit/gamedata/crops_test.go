package gamedata

import "testing"

func TestCropsAndFarmAnimalsExistInEveryRelease(t *testing.T) {
	for _, version := range []string{"1.21.1", "1.21.5", "26.1"} {
		r, err := ByVersion(version)
		if err != nil {
			t.Fatal(err)
		}
		for _, crop := range r.Crops() {
			if crop.Seed == nil || crop.Seed.Places != crop.Plant || crop.Habit == Fruiting && crop.Bearing == nil {
				t.Errorf("%s: %s cannot be sown: %+v", version, crop.Name(), crop)
			}
		}
		for animal := range breedingFoods {
			if len(r.Rules(nil).BreedingFood(r.Entities.Named(animal))) == 0 {
				t.Errorf("%s: nothing makes a %s breed", version, animal)
			}
		}
		// The codec reads a sheep's wool at the index of a wolf's flags.
		if wool, flags := r.Entities.Named("sheep").MetadataIndex("wool"), r.Entities.Named("wolf").MetadataIndex("flags"); wool != flags {
			t.Errorf("%s: wool is entry %d, and a wolf's flags are entry %d", version, wool, flags)
		}
		if r.Entities.Named("fishing_bobber").MetadataIndex("biting") != 9 {
			t.Errorf("%s: a hook's bite is not entry 9", version)
		}
	}
}
