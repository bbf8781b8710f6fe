package versions

import (
	"strings"
	"testing"
)

func TestContains(t *testing.T) {
	for _, c := range []struct {
		syntax                Syntax
		text, in, out, unsure string
	}{
		{Fabric, ">=0.16.0", "0.16 0.16.0+build.3 0.100.1", "0.16.0-beta.1 0.9 v1", ""},
		{Fabric, ">=1.21- <1.21.2-", "1.21-alpha.24.18.a 1.21.1", "1.20.6 1.21.2-rc.1", ""},
		{Fabric, "1.21", "1.21.0", "1.21.1", ""},
		{Fabric, "1.21.x", "1.21-rc.1 1.21.11", "1.22-alpha 1.20", ""},
		{Fabric, "1.X.*", "1.0 1.99", "2.0", ""},
		{Fabric, "~1.20.2", "1.20.6", "1.20.1 1.21-rc.1", ""},
		{Fabric, "^0.5.1", "0.9", "1.0 0.5", ""},
		{Fabric, ">1.0-beta.2", "1.0-beta.10 1.0-beta.2.1 1.0-beta.a 1.0", "1.0-beta 1.0-9", ""},
		{Fabric, ">=mc1.2", "mc1.2", "mc1.3 1.2", ""},
		{Fabric, ">mc1.2", "", "", "mc1.3"},
		{Fabric, ">=1.x", "", "", "1.2"},
		{Quilt, "1.20.1", "1.20.1 1.21 2.0-rc", "1.20 2.0", "word"},
		{Quilt, "=1.20.1", "1.20.1", "1.20.2", ""},
		{Quilt, "~1.20", "1.20.6", "1.21", ""},
		{Quilt, "1.20.x", "1.20.6", "1.20-rc 1.21", ""},
		{Maven, "[1.21,1.21.2)", "1.21.0 1.21.1 1.21.2-rc1", "1.21.2 1.21-beta 1.20.6", ""},
		{Maven, "(,1.0],[1.2,)", "0.9 1-final 1.10", "1.1 1.0-sp 1.0-other", ""},
		{Maven, "[21.0.0-beta,)", "21.0.0-b1 21.0.167 21-RC", "21.0.0-alpha 20.6", ""},
		{Maven, "[1.20.1-4.2,)", "1.20.1-4.10 1.20.2", "1.20.1 1.20.1-forge-9", ""},
		{Maven, "[1.0]", "1 1.0.0.ga", "1.0.1", ""},
		{Maven, "9.0", "1.0 word", "", ""},
		{Maven, "[2,1]", "", "", "1.5"},
		{Maven, "[1,", "", "", "1.5"},
		{Maven, "(1)", "", "", "1"},
	} {
		for want, list := range map[Answer]string{Yes: c.in, No: c.out, Unknown: c.unsure} {
			for version := range strings.FieldsSeq(list) {
				if got := (Range{Syntax: c.syntax, Text: c.text}).Contains(version); got != want {
					t.Errorf("%q contains %q: got %d, want %d", c.text, version, got, want)
				}
			}
		}
	}
}

func TestCombinations(t *testing.T) {
	term := func(text string) Range { return Range{Syntax: Quilt, Text: text} }
	r := Range{AnyOf: []Range{term("=1"), {AllOf: []Range{term(">=3"), term("<4")}}}}
	for version, want := range map[string]Answer{"1": Yes, "2": No, "3.5": Yes, "4": No, "": Unknown} {
		if got := r.Contains(version); got != want || r.String() != "=1 or >=3 <4" {
			t.Errorf("%s contains %q: got %d, want %d", r, version, got, want)
		}
	}
}

func FuzzContains(f *testing.F) {
	f.Add(">=1.2-rc.1 <2.x", "1.3+4")
	f.Add("[1.0-a1,2.0),(3,]", "1.0.RC-2")
	f.Fuzz(func(t *testing.T, text, version string) {
		for _, syntax := range []Syntax{Fabric, Quilt, Maven} {
			Range{Syntax: syntax, Text: text}.Contains(version)
		}
		if a, b := parseMaven(text), parseMaven(version); a.compare(a) != 0 || a.compare(b) != -b.compare(a) {
			t.Error("Maven's order is not symmetric")
		}
		a, _ := parseSemantic(text)
		if b, _ := parseSemantic(version); a.compare(a) != 0 || a.compare(b) != -b.compare(a) {
			t.Error("the semantic order is not symmetric")
		}
	})
}
