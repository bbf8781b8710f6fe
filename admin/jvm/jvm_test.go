package jvm

import (
	"errors"
	"os"
	"testing"
)

func TestParseUsed(t *testing.T) {
	for text, want := range map[string]int64{
		"garbage-first heap   total reserved 204800K, committed 204800K, used 16638K [0x0, 0x1)\n region size 1024K, 16 young (16384K)":                          16638 << 10,
		" def new generation   total 61440K, used 100K [0x0)\n  eden space 54656K,  32% used [0x0)\n tenured generation   total 9K, used 5K\n Metaspace used 1K": 105 << 10,
		"ZHeap            used 26M, capacity 200M, max capacity 200M":                                                                                            26 << 20,
		"Shenandoah Heap\n 200M max, 200M soft max, 200M committed, 4096K used\n 800 x 256K regions":                                                             4 << 20,
	} {
		if got := parseUsed(text); got != want {
			t.Errorf("got %d from %q", got, text)
		}
	}
}

// The signal that opens a JVM's socket would end most other programs.
func TestOtherProgramsAreNotTakenForAJVM(t *testing.T) {
	if _, err := Open(os.Getpid()); !errors.Is(err, ErrNotJVM) {
		t.Errorf("got %v", err)
	}
}

func FuzzParseDump(f *testing.F) {
	f.Add("\"a\" #1\n\tat b.c(D:1)\n\t- locked <0x1>\nused 5K")
	f.Fuzz(func(t *testing.T, text string) {
		if parseUsed(text); len(ParseDump(text).Threads) > len(text) {
			t.Error("threads came from nowhere")
		}
	})
}
