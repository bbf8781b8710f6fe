package syntax

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
)

func TestPositionsAreReadAsInTheGame(t *testing.T) {
	origin, east := cube.Vec{X: 10.25, Y: 64, Z: -3}, cube.Rotation{Yaw: -90}
	for text, want := range map[string]cube.Vec{
		"1 2 -3":       {X: 1.5, Y: 2, Z: -2.5},
		"1.0 2.5 -3.":  {X: 1, Y: 2.5, Z: -3},
		"~ ~-1 ~.5":    {X: 10.25, Y: 63, Z: -2.5},
		"^1 ^2 ^3":     {X: 13.25, Y: 66, Z: -4},
		"~1 70 -0.125": {X: 11.25, Y: 70, Z: -0.125},
	} {
		r := NewReader(text)
		if got := r.Position().From(origin, east); got.Distance(want) > 1e-9 || r.Finish() != nil {
			t.Errorf("%s is %v (%v), want %v", text, got, r.Finish(), want)
		}
	}
}

func TestErrorsPointAtTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"@a 1 2":                   "Incomplete (expected 3 coordinates): @a 1 2<--[HERE]",
		"@a ^ ~ ^":                 "Cannot mix",
		"@x":                       "Unknown selector type '@x'",
		"@e[colour=red]":           "Unknown option 'colour'",
		"@e[limit=1":               "Expected end of options",
		"SeventeenLetters_":        "Invalid name or UUID",
		"@a 1 2 3 stone[a=\"]":     "Unclosed quoted string",
		"@a 1 2 3 stone{} and üüü": "Incorrect argument for command: ...3 stone{} and üüü<--[HERE]",
	} {
		r := NewReader(text)
		r.Selector(Entities)
		r.BlockPosition()
		r.Resource()
		if fault := r.Finish(); fault == nil || !strings.HasPrefix(fault.English+": "+fault.Context(), want) {
			t.Errorf("%s: got %+v, want %s", text, fault, want)
		}
	}
}

// FuzzReader reads any text as any sequence of arguments.
func FuzzReader(f *testing.F) {
	f.Add(`@e[type=!pig,distance=..3] ~ ^1 2 chest[facing=east]{a:"}\""} 5d true`, []byte{0, 1, 2, 3, 4})
	f.Fuzz(func(t *testing.T, text string, kinds []byte) {
		r := NewReader(text)
		reads := []func(){
			func() { r.Selector(Entities) }, func() { r.Position() }, func() { r.Resource() }, func() { r.Ticks() },
			func() { r.Bool() }, func() { r.BlockPosition() }, func() { r.Rotation() }, func() { r.Data() },
			func() { r.OptionalInt(0, 9, 0) }, func() { r.Accept("x") }, func() { r.Rest() },
		}
		for _, kind := range kinds {
			reads[int(kind)%len(reads)]()
		}
		if fault := r.Finish(); fault != nil && !strings.HasSuffix(text, fault.After) {
			t.Errorf("the error quotes %q, which is not the end of %q", fault.After, text)
		}
	})
}
