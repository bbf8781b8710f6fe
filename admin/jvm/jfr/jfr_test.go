package jfr

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"time"
)

// madeUp writes a chunk with one event, which has a duration and a list of pooled names.
// Recordings of real JVMs are read by the end-to-end tests with the peers tag.
func madeUp() []byte {
	var table []string
	element := func(text string, children ...[]byte) (data []byte) {
		words := strings.Fields(text)
		for i, word := range words {
			if !slices.Contains(table, word) {
				table = append(table, word)
			}
			if data = append(data, byte(slices.Index(table, word))); i == 0 {
				data = append(data, byte(len(words)/2))
			}
		}
		return slices.Concat(data, []byte{byte(len(children))}, slices.Concat(children...))
	}
	tree := element("root", element("class name long id 2"), element("class name java.lang.String id 3"),
		element("class name Symbol id 4", element("field name string class 3")),
		element("class name Wait id 5", element("field name names class 4 constantPool true dimension 1"), element("field name duration class 2")))
	types := []byte{metadataEvent, 0, 0, 0, byte(len(table))}
	for _, word := range table {
		types = append(append(types, 3, byte(len(word))), word...)
	}
	sized := func(body []byte) []byte {
		return append([]byte{byte(len(body)+2) | 0x80, byte((len(body) + 2) >> 7)}, body...)
	}
	body := slices.Concat(sized(append(types, tree...)), sized([]byte{5, 3, 8, 99, 7, 0xe8, 0x07}),
		sized([]byte{poolEvent, 0, 0, 0, 0, 1, 4, 2, 7, 5, 1, 0xe9, 8, 4, 2, 'o', 'k'}))
	header := []byte("FLR\x00\x00\x02\x00\x01")
	for _, word := range []int{headerBytes + len(body), 0, headerBytes, 0, 0, 0, 500} {
		header = binary.BigEndian.AppendUint64(header, uint64(word))
	}
	return slices.Concat(header, []byte{0, 0, 0, 1}, body)
}

func describe(data []byte) (got []string, err error) {
	err = Read(data, func(kind string, event Value) {
		got = append(got, kind, event.Get("duration").Duration().String(), event.Get("no", "such").Text())
		for name := range event.Each("names") {
			got = append(got, name.Text())
		}
	})
	return got, err
}

func TestRead(t *testing.T) {
	one := []string{"Wait", (2 * time.Second).String(), "", "ok", "", "é"}
	if got, err := describe(slices.Repeat(madeUp(), 2)); err != nil || !slices.Equal(got, slices.Repeat(one, 2)) {
		t.Errorf("got %q, %v", got, err)
	}
	for length := range madeUp() {
		if _, err := describe(madeUp()[:length]); err == nil {
			t.Errorf("the first %d bytes pass for a recording", length)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(madeUp())
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := describe(data); err == nil && len(data) < headerBytes {
			t.Error("a scrap passes for a recording")
		}
	})
}
