package cmd

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestSystemOfABinary(t *testing.T) {
	path, err := os.Executable()
	testkit.Check(t, err)
	binary, err := os.Open(path)
	testkit.Check(t, err)
	defer binary.Close()
	if system, err := systemOf(binary); system != runtime.GOOS {
		t.Errorf("this test's binary is for %q, %v", system, err)
	}
	if system, err := systemOf(strings.NewReader("#!/bin/sh\nGOOS=linux\n")); err == nil {
		t.Errorf("a script is for %q", system)
	}
}
