package program

import (
	"strings"
	"testing"
)

func TestTemporary(t *testing.T) {
	for path, want := range map[string]bool{
		"/tmp/go-build1234/b001/exe/mcsteward":                       true,
		"/any/cache/ab/" + strings.Repeat("ab", 32) + "-d/mcsteward": true,
		"/home/ann/go-builds/mcsteward":                              false,
		"/usr/bin/mcsteward":                                         false,
	} {
		if Temporary(path) != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
}
