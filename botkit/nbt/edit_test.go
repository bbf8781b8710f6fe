package nbt

import (
	"bytes"
	"slices"
	"testing"
)

func TestEditsOfRawValuesGiveWhatTheWriterDoes(t *testing.T) {
	encode := func(text string) []byte {
		tag, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		data, _ := AppendNamed(nil, tag) // Its strings are short.
		return data
	}
	root, err := RawNamed(encode(`{a:1,b:[{x:1},"s",{"":2}],c:3,d:4}`))
	if err != nil {
		t.Fatal(err)
	}
	mixed := RawList(append(slices.Collect(root.Get("b").Items()), RawLongArray([]int64{-1})))
	got := root.With("a", RawString("é")).With("b", mixed).With("c", Raw{}).With("e", RawByte(-1)).With("f", RawList(nil)).Without("d", "z")
	if want := encode(`{a:"é",b:[{x:1},"s",{"":2},[L;-1L]],e:-1b,f:[]}`); !bytes.Equal(got.AppendNamed(nil), want) {
		t.Errorf("got %q, want %q", got.AppendNamed(nil), want)
	}
}
