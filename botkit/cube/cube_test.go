package cube

import (
	"math/rand/v2"
	"testing"
)

func TestRotationsAndDirectionsAgree(t *testing.T) {
	for yaw, want := range map[float32]Face{0: South, 90: West, 180: North, -90: East, 270: East, -170: North, 400: South} {
		rotation := Rotation{Yaw: yaw}
		if got := rotation.Facing(); got != want || rotation.Direction().Dot(want.Normal()) < 0.7 {
			t.Errorf("yaw %v faces %v, along %v", yaw, got, rotation.Direction())
		}
	}
	if pitch := Towards(Up.Normal()).Pitch; pitch != -90 {
		t.Errorf("up has the pitch %v", pitch)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		direction := Vec{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Unit()
		if back := Towards(direction).Direction(); back.Distance(direction) > 1e-6 {
			t.Errorf("%v came back as %v", direction, back)
		}
	}
}

func TestARayEntersByTheFaceTurnedToIt(t *testing.T) {
	block := Pos{-3, 5, 0}
	for _, face := range Faces {
		origin := block.Centre().Add(face.Normal().Scale(3))
		if at, entered, ok := block.Box().Intersect(origin, face.Opposite().Normal()); !ok || entered != face || at != 2.5 {
			t.Errorf("from %v: %v, %v, %v", face, at, entered, ok)
		}
		if _, _, ok := block.Box().Intersect(origin, face.Normal()); ok {
			t.Errorf("a ray away from the %v face hits", face)
		}
	}
}
